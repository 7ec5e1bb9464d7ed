#include "engine/split/plan.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/rng.h"

/* Neurons split in a shuffled order: a sorted run of parallel ones would otherwise make the tree as
 * deep as the layer is wide. The basis neurons, which have split already, come last.
 * This order defines the tree, and with it the meaning of a checkpoint. */
static void order_layer(split_plan *plan, slong layer)
{
    const split_space *space = &plan->space;
    slong start = space->net.first[layer], width = crease_net_width(&space->net, layer);
    slong fixed = layer ? 0 : space->basis_count, count = 0;
    int32_t *order = plan->neuron_at + plan->first_block[layer] * LANES;
    crease_rng rng = crease_rng_seeded((uint64_t)layer);
    for (slong i = start; i < start + width; i++) {
        slong k = 0;
        while (k < fixed && space->basis[k] != i)
            k++;
        slong at = k < fixed ? width - fixed + k : crease_rng_between(&rng, 0, count);
        if (k == fixed)
            order[count++] = order[at];
        order[at] = (int32_t)i;
    }
    for (slong at = 0; at < width; at++) {
        slong block = plan->lead + plan->first_block[layer] + at / LANES;
        plan->place[order[at]] = (int32_t)plan_place(plan, block, at % LANES);
        plan->layer_of[order[at]] = (int32_t)layer;
    }
}

/* An e with |value| < 2^e, for a non-zero value. */
static slong exponent_above(const fmpq *value)
{
    return (slong)fmpz_bits(fmpq_numref(value)) - (slong)fmpz_bits(fmpq_denref(value)) + 1;
}

/* value * 2^exponent with a relative error of at most 2^-53, or an absolute one below 2^-1073. */
static double scaled_double(const fmpq *value, slong exponent)
{
    slong own = fmpq_is_zero(value) ? 0 : exponent_above(value);
    if (labs(own) < 1000)
        return scalbln(crease_number_get_double(value), exponent);
    MPFR_DECL_INIT(rounded, 53);
    fmpq_get_mpfr(rounded, value, MPFR_RNDN);
    mpfr_mul_2si(rounded, rounded, exponent, MPFR_RNDN);
    return mpfr_get_d(rounded, MPFR_RNDN);
}

/* A neuron is held as 2^-scale times itself. A signal is at most 2^reach in the 1-norm. */
typedef struct {
    slong *scale, *reach; /* per signal */
    slong *term_of;       /* per signal, within the current block */
} scaling;

static void scale_neuron(scaling *scales, const crease_net *net, slong neuron)
{
    const crease_form *form = net->pre + neuron;
    slong top = fmpq_is_zero(form->bias) ? WORD_MIN : exponent_above(form->bias);
    for (slong k = 0; k < form->length; k++)
        top = FLINT_MAX(top, exponent_above(form->weight + k) + scales->reach[form->signal[k]]);
    top = top == WORD_MIN ? 0 : top;
    double sum = fabs(scaled_double(form->bias, -top));
    for (slong k = 0; k < form->length; k++)
        sum += fabs(scaled_double(form->weight + k, scales->reach[form->signal[k]] - top));
    int excess = 0;
    frexp(sum * (1 + 0x1p-20), &excess); /* the factor covers the sum's own rounding */
    const fmpq *slope = net->slope + neuron;
    bool steep = fmpz_cmpabs(fmpq_numref(slope), fmpq_denref(slope)) > 0;
    scales->scale[net->dim + neuron] = top + excess;
    scales->reach[net->dim + neuron] = top + excess + (steep ? exponent_above(slope) : 0);
}

static int by_value(const void *a, const void *b)
{
    slong x = *(const slong *)a, y = *(const slong *)b;
    return (x > y) - (x < y);
}

static split_term coordinate_term(const split_plan *plan, slong coordinate)
{
    return (split_term){(int32_t)plan_place(plan, coordinate / LANES, coordinate % LANES),
                        (int32_t)plan->space.net.neurons, 0};
}

/* Lists the signals that the block's neurons read, after a term for the biases if there are any. */
static void list_terms(split_block *block, const split_plan *plan, scaling *scales,
                       const int32_t *neurons, slong count)
{
    const crease_net *net = &plan->space.net;
    slong biased = plan->space.kind != SPACE_CENTRAL, capacity = 0, length = 0;
    slong *signals = NULL;
    for (slong lane = 0; lane < count; lane++)
        for (slong k = 0; k < net->pre[neurons[lane]].length; k++)
            scales->term_of[net->pre[neurons[lane]].signal[k]] = 0;
    for (slong lane = 0; lane < count; lane++) {
        const crease_form *form = net->pre + neurons[lane];
        signals = crease_reserve(signals, &capacity, length + form->length, sizeof(slong));
        for (slong k = 0; k < form->length; k++)
            if (scales->term_of[form->signal[k]]++ == 0)
                signals[length++] = form->signal[k];
    }
    qsort(signals, (size_t)length, sizeof(slong), by_value);

    block->term_count = biased + length;
    block->terms = crease_alloc(block->term_count, sizeof(split_term));
    block->terms[0] = coordinate_term(plan, 0);
    for (slong k = 0; k < length; k++) {
        slong source = signals[k] - net->dim;
        split_term *term = block->terms + biased + k;
        *term = source < 0 ? coordinate_term(plan, biased + signals[k])
                           : (split_term){plan->place[source], (int32_t)source,
                                          !fmpq_is_zero(net->slope + source)};
        block->leaky |= term->leaky;
        scales->term_of[signals[k]] = biased + k;
    }
    flint_free(signals);
}

static void fill_block(split_block *block, const split_plan *plan, scaling *scales,
                       const int32_t *neurons, slong count)
{
    const crease_net *net = &plan->space.net;
    list_terms(block, plan, scales, neurons, count);
    size_t bytes = (size_t)(block->term_count * (1 + block->leaky) + 1) * LANES * sizeof(double);
    block->weights = memset(crease_alloc_aligned(bytes), 0, bytes);
    fmpq_t negative;
    fmpq_init(negative);
    for (slong lane = 0; lane < count; lane++) {
        const crease_form *form = net->pre + neurons[lane];
        scale_neuron(scales, net, neurons[lane]);
        slong own = scales->scale[net->dim + neurons[lane]];
        block->weights[lane] = scaled_double(form->bias, -own);
        for (slong k = 0; k < form->length; k++) {
            slong signal = form->signal[k], term = scales->term_of[signal];
            slong exponent = scales->scale[signal] - own;
            block->weights[term * LANES + lane] = scaled_double(form->weight + k, exponent);
            if (!block->terms[term].leaky)
                continue;
            fmpq_mul(negative, form->weight + k, net->slope + (signal - net->dim));
            block->weights[(block->term_count + term) * LANES + lane] =
                scaled_double(negative, exponent);
        }
    }
    fmpq_clear(negative);
}

static void fill_layer(split_plan *plan, scaling *scales, slong layer)
{
    slong left = crease_net_width(&plan->space.net, layer);
    for (slong b = plan->first_block[layer]; left > 0; b++, left -= LANES) {
        split_block *block = plan->blocks + b;
        fill_block(block, plan, scales, plan->neuron_at + b * LANES, FLINT_MIN(left, LANES));
        block->same_terms =
            b > plan->first_block[layer] && block->term_count == block[-1].term_count &&
            memcmp(block->terms, block[-1].terms, (size_t)block->term_count * sizeof(split_term)) ==
                0;
        plan->most_terms = FLINT_MAX(plan->most_terms, block->term_count);
    }
}

void crease_plan_set_epsilon(split_plan *plan, double epsilon)
{
    plan->epsilon = epsilon;
    plan->gamma = (double)(plan->most_terms + 2 * plan->space.size + 4) * epsilon;
}

crease_status crease_plan_init(split_plan *plan, const crease_net *net, const crease_box *box,
                               bool cells, crease_error *err)
{
    *plan = (split_plan){.cells = cells, .isa = crease_best_isa()};
    crease_status status = crease_split_space_init(&plan->space, net, box, err);
    if (status != CREASE_OK)
        return status;
    net = &plan->space.net;
    plan->integers = crease_alloc(1, sizeof(crease_lazy_maker));
    crease_lazy_maker_init(plan->integers, net);
    plan->stride = (plan->space.size + 1) * LANES;
    plan->lead = (plan->space.size + LANES - 1) / LANES;
    plan->first_block = crease_alloc(net->layers + 1, sizeof(slong));
    for (slong l = 0; l < net->layers; l++)
        plan->first_block[l + 1] =
            plan->first_block[l] + (crease_net_width(net, l) + LANES - 1) / LANES;
    plan->block_count = plan->first_block[net->layers];
    plan->blocks = crease_alloc(plan->block_count, sizeof(split_block));
    plan->neuron_at = crease_alloc(plan->block_count * LANES, sizeof(int32_t));
    plan->place = crease_alloc(net->neurons, sizeof(int32_t));
    plan->layer_of = crease_alloc(net->neurons, sizeof(int32_t));

    slong signals = net->dim + net->neurons;
    slong *space = crease_alloc(3 * signals, sizeof(slong));
    scaling scales = {space, space + signals, space + 2 * signals};
    for (slong l = 0; l < net->layers; l++) {
        order_layer(plan, l);
        fill_layer(plan, &scales, l);
    }
    flint_free(space);
    crease_plan_set_epsilon(plan, DBL_EPSILON);
    return CREASE_OK;
}

void crease_plan_clear(split_plan *plan)
{
    for (slong b = 0; b < plan->block_count; b++) {
        flint_free(plan->blocks[b].terms);
        crease_free_aligned(plan->blocks[b].weights);
    }
    flint_free(plan->blocks);
    flint_free(plan->first_block);
    flint_free(plan->neuron_at);
    flint_free(plan->place);
    flint_free(plan->layer_of);
    if (plan->integers)
        crease_lazy_maker_clear(plan->integers);
    flint_free(plan->integers);
    crease_split_space_clear(&plan->space);
}
