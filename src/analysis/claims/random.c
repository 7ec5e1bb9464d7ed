#include "analysis/claims/random.h"

#include <flint/ulong_extras.h>

#include "analysis/claims/cube.h"
#include "base/fail.h"
#include "base/memory.h"

#define ONE (WORD(1) << CREASE_FRACTION_BITS)
enum { SMALL_INTEGER = 3, COPY_NOISE = 32 };

const char *crease_family_name(crease_family family)
{
    static const char *const names[CREASE_FAMILY_END] = {
        "gaussian",        "pytorch", "small-integers", "zero-biases",
        "nearly-parallel", "unknown", "cube",           "cube-plain"};
    return (unsigned)family < CREASE_FAMILY_END ? names[family] : "unknown";
}

/* Von Neumann's method: a falling run of uniform numbers that starts at x has odd length with
 * probability exp(-x), and each rejection adds 1. */
static slong exponential(crease_rng *rng)
{
    for (slong whole = 0;; whole += ONE) {
        uint64_t first = crease_rng_next(rng), last = first, next;
        bool odd = true;
        for (; (next = crease_rng_next(rng)) < last; last = next)
            odd = !odd;
        if (odd)
            return whole + (slong)(first >> (64 - CREASE_FRACTION_BITS));
    }
}

/* An exponential x, kept with probability exp(-(x - 1)^2 / 2), is half-normal. No logarithm is
 * taken, since libm's last bit differs between machines. */
slong crease_gaussian(crease_rng *rng)
{
    for (;;) {
        slong x = exponential(rng);
        if (x < 64 * ONE && exponential(rng) >= (x - ONE) * (x - ONE) / (2 * ONE))
            return crease_rng_next(rng) & 1 ? x : -x;
    }
}

static slong draw_number(crease_rng *rng, crease_family family, slong inputs, bool bias)
{
    if (family == CREASE_SMALL_INTEGERS)
        return ONE * crease_rng_between(rng, -SMALL_INTEGER, SMALL_INTEGER);
    if (family == CREASE_PYTORCH) {
        slong bound = (slong)n_sqrt((ulong)(ONE * ONE / FLINT_MAX(inputs, 1)));
        return crease_rng_between(rng, -bound, bound);
    }
    return family == CREASE_ZERO_BIASES && bias ? 0 : crease_gaussian(rng);
}

/* Rows of `inputs` weights and a bias. */
static slong *draw_rows(crease_rng *rng, crease_family family, slong inputs, slong width)
{
    slong *rows = crease_alloc(width * (inputs + 1), sizeof(slong));
    for (slong i = 0; i < width; i++) {
        bool copy = family == CREASE_NEARLY_PARALLEL && i > 0 && crease_rng_next(rng) & 1;
        const slong *model = copy ? rows + crease_rng_between(rng, 0, i - 1) * (inputs + 1) : NULL;
        for (slong j = 0; j <= inputs; j++) {
            slong number = draw_number(rng, family, inputs, j == inputs);
            rows[i * (inputs + 1) + j] = copy ? model[j] + number / COPY_NOISE : number;
        }
    }
    return rows;
}

static crease_form *draw_layer(crease_rng *rng, crease_family family, const crease_net *net,
                               slong width)
{
    slong inputs = net->layers ? crease_net_width(net, net->layers - 1) : net->dim;
    slong *rows = draw_rows(rng, family, inputs, width);
    crease_form *forms = crease_forms_new(width);
    for (slong i = 0; i < width; i++)
        for (slong j = 0; j <= inputs; j++) {
            /* The bias, which comes last, holds each weight on its way in. */
            fmpq_set_si(forms[i].bias, rows[i * (inputs + 1) + j], ONE);
            if (j < inputs)
                crease_form_push(forms + i, net->dim + net->neurons - inputs + j, forms[i].bias);
        }
    flint_free(rows);
    return forms;
}

static bool has_family(const crease_sampler *sampler, crease_family family)
{
    return sampler->families >> family & 1 &&
           (family < CREASE_FAMILIES || !(sampler->families >> CREASE_FAMILIES & 1));
}

static crease_family draw_family(crease_rng *rng, const crease_sampler *sampler)
{
    crease_family listed[CREASE_FAMILY_END] = {CREASE_GAUSSIAN};
    int count = 0;
    for (crease_family f = 0; f < CREASE_FAMILY_END; f++)
        if (has_family(sampler, f))
            listed[count++] = f;
    return listed[crease_rng_between(rng, 0, FLINT_MAX(count, 1) - 1)];
}

static crease_status check_size(const crease_architecture *shape, crease_error *err)
{
    fmpz_t weights;
    fmpz_init(weights);
    crease_parameter_count(weights, shape, 1);
    bool fits = fmpz_cmp_si(weights, CREASE_MAX_RANDOM_WEIGHTS) <= 0;
    fmpz_clear(weights);
    slong neurons = 0;
    for (slong l = 0; fits && l < shape->layers; l++)
        neurons += shape->widths[l];
    if (fits && neurons <= CREASE_MAX_NEURONS)
        return CREASE_OK;
    return crease_fail(err, CREASE_ELIMIT,
                       "the shape has more than the limit of %d weights or %d neurons",
                       CREASE_MAX_RANDOM_WEIGHTS, CREASE_MAX_NEURONS);
}

static crease_status check_cube_shape(const crease_architecture *shape, crease_error *err)
{
    if (shape->layers != 1)
        return crease_fail(err, CREASE_ESHAPE,
                           "a cube family takes one hidden size: the dimension of the cube");
    return crease_check_cube(shape->dim, shape->widths[0], err);
}

static crease_status check_sampler(const crease_sampler *sampler, crease_error *err)
{
    const crease_architecture *least = &sampler->least, *most = &sampler->most;
    if (!crease_architecture_is_valid(least) || !crease_architecture_is_valid(most))
        return crease_fail(err, CREASE_EINPUT, "a shape needs inputs and widths of at least 1");
    bool ordered = least->layers == most->layers && least->dim <= most->dim;
    for (slong l = 0; ordered && l < most->layers; l++)
        ordered = least->widths[l] <= most->widths[l];
    if (!ordered)
        return crease_fail(err, CREASE_ESHAPE,
                           "`least` needs as many layers as `most`, and no larger size");
    if (!has_family(sampler, CREASE_CUBE) && !has_family(sampler, CREASE_CUBE_PLAIN))
        return check_size(most, err);
    crease_status status = check_cube_shape(least, err);
    return status == CREASE_OK ? check_cube_shape(most, err) : status;
}

crease_status crease_net_random(crease_net *net, const crease_sampler *sampler, slong trial,
                                crease_error *err)
{
    if (!net || !sampler)
        return crease_fail(err, CREASE_EINPUT, "there is no sampler, or no network to fill");
    crease_status status = check_sampler(sampler, err);
    if (status != CREASE_OK)
        return status;
    const crease_architecture *least = &sampler->least, *most = &sampler->most;
    crease_rng rng = crease_trial_rng(sampler->seed, trial);
    crease_family family = draw_family(&rng, sampler);
    slong dim = crease_rng_between(&rng, least->dim, most->dim);
    if (family > CREASE_FAMILIES)
        return crease_net_cube(net, dim,
                               crease_rng_between(&rng, least->widths[0], most->widths[0]),
                               family == CREASE_CUBE_PLAIN, err);
    crease_net drawn;
    crease_net_init(&drawn, dim);
    for (slong l = 0; l <= most->layers && status == CREASE_OK; l++) {
        bool output = l == most->layers;
        slong width = output ? 1 : crease_rng_between(&rng, least->widths[l], most->widths[l]);
        crease_form *forms = draw_layer(&rng, family, &drawn, width);
        status = output ? crease_net_set_outputs(&drawn, forms, width, NULL, err)
                        : crease_net_add_layer(&drawn, forms, NULL, width, NULL, err);
        crease_forms_free(forms, width);
    }
    if (status == CREASE_OK)
        crease_net_swap(net, &drawn);
    crease_net_clear(&drawn);
    return status;
}
