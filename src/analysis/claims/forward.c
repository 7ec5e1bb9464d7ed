/* Let u = 2^-53, n the most terms in a block, and gamma = 2 (n + 4) u. Each signal x has a computed
 * value x' and a mass m with |x' - x| <= gamma (m - |x'|).
 *
 * A neuron's sum v' meets one rounding in each weight and at most n + 1 more in each term, so
 * |v' - v| <= gamma (|b| + sum of |w| m). The computed sum of masses falls short of that by less
 * than the factor 1 + gamma, and the `spread` s has 1 + 2 gamma, which leaves room for the four
 * roundings that follow. So |v' - v| <= gamma s, and |v'| > gamma s proves the sign.
 *
 * The activation stretches by a gain g: 1 or |slope| where the sign is proved, else the larger. Its
 * product adds two roundings, under gamma g |v'|, so g (s + 2 |v'|) serves as the output's mass.
 *
 * Underflow loses less than gamma TINY in a sum, and TINY is in every spread. No product of a mass
 * underflows, given the range of the weights. A sum of masses bounds the partial sums of the
 * values, so it overflows if they do, and neither an infinite spread nor a NaN proves anything.
 *
 * Doubles prove a zero in two ways only:
 * - The sum of masses is 0. Then there is no bias, and every signal read is exactly 0.
 * - The point was constructed on the neuron's plane, and this pass has proved that each earlier
 *   neuron is 0 or has the region's sign. By induction the neuron then equals the region's affine
 *   function at the point, and that vanishes on the plane. */
#include "analysis/claims/forward.h"

#include <float.h>

#include <flint/fmpz_vec.h>

#include "base/bits.h"
#include "base/memory.h"
#include "exact/lanes/portable.h"
#include "network/forward.h"

#define TINY 0x1p-500
#define LEAST_WEIGHT 0x1p-200

typedef struct {
    double weight[LANES], size[LANES];
    slong signal;
} term;

/* Up to LANES neurons of one layer, with a term for each signal that any of them reads. */
struct crease_forward_block {
    slong first, count, term_count;
    term bias, *terms;
};

static double rounded(crease_forward *forward, const fmpq_t number)
{
    double near = crease_number_get_double(number);
    if (!fmpq_is_zero(number) && !(fabs(near) >= LEAST_WEIGHT && isfinite(near)))
        forward->in_range = false;
    return near;
}

static void set_lane(crease_forward *forward, term *to, slong lane, const fmpq_t weight)
{
    to->weight[lane] = rounded(forward, weight);
    to->size[lane] = fabs(to->weight[lane]);
}

/* Merges the neurons' forms, whose signals increase. */
static void fill_block(crease_forward *forward, crease_forward_block *block)
{
    const crease_form *forms = forward->net->pre + block->first;
    slong next[LANES] = {0}, capacity = 0;
    for (slong lane = 0; lane < block->count; lane++)
        set_lane(forward, &block->bias, lane, forms[lane].bias);
    for (;;) {
        slong signal = WORD_MAX;
        for (slong lane = 0; lane < block->count; lane++)
            if (next[lane] < forms[lane].length)
                signal = FLINT_MIN(signal, forms[lane].signal[next[lane]]);
        if (signal == WORD_MAX)
            return;
        block->terms = crease_reserve(block->terms, &capacity, block->term_count + 1, sizeof(term));
        term *added = block->terms + block->term_count++;
        added->signal = signal;
        for (slong lane = 0; lane < block->count; lane++)
            if (next[lane] < forms[lane].length && forms[lane].signal[next[lane]] == signal)
                set_lane(forward, added, lane, forms[lane].weight + next[lane]++);
    }
}

void crease_forward_init(crease_forward *forward, const crease_net *net)
{
    slong signals = net->dim + net->neurons, most_terms = 0;
    *forward = (crease_forward){
        .net = net,
        .signs = crease_alloc(net->neurons, 1),
        .in_range = true,
        .blocks = crease_alloc(net->neurons / LANES + net->layers, sizeof(crease_forward_block)),
        .factors = crease_alloc(2 * net->neurons, sizeof(double)),
        .values = crease_alloc(signals, sizeof(double)),
        .masses = crease_alloc(signals, sizeof(double))};
    for (slong l = 0; l < net->layers; l++)
        for (slong first = net->first[l]; first < net->first[l + 1]; first += LANES) {
            crease_forward_block *block = forward->blocks + forward->block_count++;
            block->first = first;
            block->count = FLINT_MIN(LANES, net->first[l + 1] - first);
            fill_block(forward, block);
            most_terms = FLINT_MAX(most_terms, block->term_count);
        }
    for (slong i = 0; i < net->neurons; i++) {
        forward->factors[2 * i] = rounded(forward, net->slope + i);
        forward->factors[2 * i + 1] = 1;
    }
    forward->gamma = (double)(most_terms + 4) * DBL_EPSILON;
}

void crease_forward_clear(crease_forward *forward)
{
    for (slong b = 0; b < forward->block_count; b++)
        flint_free(forward->blocks[b].terms);
    if (forward->integers) {
        crease_row_maker_clear(&forward->maker);
        crease_integers_free(forward->integers, 1 + forward->net->dim + forward->net->neurons);
    }
    flint_free(forward->signs);
    flint_free(forward->blocks);
    flint_free(forward->factors);
    flint_free(forward->values);
    flint_free(forward->masses);
}

static double spread_of(double mass, double gamma)
{
    return mass * (1 + 2 * gamma) + TINY;
}

static void sum_block(double *values, double *masses, const crease_forward *forward,
                      const crease_forward_block *block)
{
    /* A signal of mass 0 is zero, whatever its value says. */
    lanes value = lanes_load(block->bias.weight), mass = lanes_load(block->bias.size);
    for (const term *t = block->terms; t != block->terms + block->term_count; t++) {
        if (forward->masses[t->signal] == 0)
            continue;
        value = lanes_fma(lanes_load(t->weight), lanes_all(forward->values[t->signal]), value);
        mass = lanes_fma(lanes_load(t->size), lanes_all(forward->masses[t->signal]), mass);
    }
    lanes_store(values, value);
    lanes_store(masses, mass);
}

/* Sets the signs and outputs of a block's neurons as if each sign were proved, without a branch.
 * Returns the lanes where it is not. */
static unsigned activate(crease_forward *forward, const crease_forward_block *block,
                         const double *sums, const double *masses)
{
    const double gamma = forward->gamma, *factors = forward->factors + 2 * block->first;
    const slong signal = forward->net->dim + block->first, count = block->count;
    double *restrict outputs = forward->values + signal;
    double *restrict output_masses = forward->masses + signal;
    int8_t *restrict signs = forward->signs + block->first;
    unsigned doubtful = 0;
    for (slong lane = 0; lane < count; lane++) {
        int positive = sums[lane] > 0;
        double factor = factors[2 * lane + positive], size = fabs(sums[lane]);
        double spread = spread_of(masses[lane], gamma);
        outputs[lane] = factor * sums[lane];
        output_masses[lane] = fabs(factor) * (spread + 2 * size);
        signs[lane] = (int8_t)(2 * positive - 1);
        doubtful |= (unsigned)!(size > gamma * spread) << lane;
    }
    return doubtful;
}

/* Corrects that for a neuron whose ball holds zero, and returns whether it is proved to be zero. */
static bool settle(crease_forward *forward, slong neuron, double sum, double mass, bool on_plane)
{
    bool zero = mass == 0 || on_plane;
    double gain = FLINT_MAX(1, fabs(forward->factors[2 * neuron]));
    forward->signs[neuron] = zero ? 0 : CREASE_SIGN_OPEN;
    forward->masses[forward->net->dim + neuron] =
        zero ? 0 : gain * (spread_of(mass, forward->gamma) + 2 * fabs(sum));
    return zero;
}

static bool agrees_with(const crease_construction *known, const int8_t *signs, slong from, slong to)
{
    bool agrees = true;
    for (slong i = from; i < to; i++)
        agrees &= (signs[i] == known->signs[i]) | (signs[i] == 0);
    return agrees;
}

bool crease_forward_rough(crease_forward *forward, const crease_ball *point,
                          const crease_construction *known)
{
    if (!forward->in_range) {
        memset(forward->signs, CREASE_SIGN_OPEN, (size_t)forward->net->neurons);
        return false;
    }
    for (slong j = 0; j < forward->net->dim; j++) {
        forward->values[j] = point[j].middle;
        forward->masses[j] = 2 * (fabs(point[j].middle) + point[j].radius / forward->gamma) + TINY;
    }
    bool settled = true, agrees = known != NULL;
    slong compared = 0;
    for (slong b = 0; b < forward->block_count; b++) {
        const crease_forward_block *block = forward->blocks + b;
        double sums[LANES], masses[LANES];
        sum_block(sums, masses, forward, block);
        for (unsigned left = activate(forward, block, sums, masses); left; left &= left - 1) {
            slong lane = lowest_bit(left), i = block->first + lane;
            agrees = agrees && agrees_with(known, forward->signs, compared, i);
            compared = i;
            settled &= settle(forward, i, sums[lane], masses[lane], agrees && known->on_plane[i]);
        }
    }
    return settled;
}

void crease_forward_exact(crease_forward *forward, const fmpz *point)
{
    const crease_net *net = forward->net;
    if (!forward->integers) {
        crease_row_maker_init(&forward->maker, net);
        forward->integers = crease_integers_new(1 + net->dim + net->neurons);
    }
    _fmpz_vec_set(forward->integers, point, 1 + net->dim);
    for (slong i = 0; i < net->neurons; i++) {
        crease_row_product(forward->integers, &forward->maker, i, forward->signs);
        forward->signs[i] = (int8_t)fmpz_sgn(forward->integers + 1 + net->dim + i);
    }
}

crease_status crease_hull_read(crease_hull *hull, crease_cursor *cursor, slong dim,
                               crease_error *err)
{
    *hull = (crease_hull){.dim = dim};
    crease_status status = crease_cursor_generators(&hull->vertices, &hull->vertex_count, cursor,
                                                    CREASE_VERTICES, err);
    return status == CREASE_OK
               ? crease_cursor_generators(&hull->rays, &hull->ray_count, cursor, CREASE_RAYS, err)
               : status;
}

/* Each of the k terms meets at most k + 1 roundings. `slack` is twice their bound, and so covers
 * the roundings of the radius too. */
void crease_hull_point(crease_ball *point, const crease_hull *hull, const slong *chosen,
                       slong count)
{
    slong vertices = chosen ? count : FLINT_MIN(count, hull->vertex_count);
    while (chosen && vertices > 0 && chosen[vertices - 1] >= hull->vertex_count)
        vertices--;
    double share = 1 / (double)vertices, slack = (double)(count + 4) * DBL_EPSILON;
    for (slong j = 0; j < hull->dim; j++) {
        double middle = 0, radius = 0;
        for (slong k = 0; k < count; k++) {
            slong g = chosen ? chosen[k] : k;
            crease_ball part = k < vertices ? hull->vertices[g * hull->dim + j]
                                            : hull->rays[(g - hull->vertex_count) * hull->dim + j];
            double weight = k < vertices ? share : 1;
            middle += weight * part.middle;
            radius += weight * (part.radius + slack * fabs(part.middle));
        }
        point[j] = (crease_ball){middle, radius * (1 + slack) + TINY};
    }
}
