#include "engine/split/plan.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/bits.h"
#include "base/memory.h"
#include "base/rng.h"

/* Folding is tried when a pass through the later layers, and all the passes that the open neurons
 * are likely to cause, cost this much. The first terms of each of the plan's layers do not count:
 * a narrow layer is too cheap to gain. */
enum { FOLD_LAYER_WORK = 45, FOLD_LEAST_PASS = 600, FOLD_LEAST_WORK = 40000 };

/* Neurons split in a shuffled order: a sorted run of parallel ones would otherwise make the tree as
 * deep as the layer is wide. The basis neurons, which have split already, come last.
 * This order defines the tree, and with it the meaning of a checkpoint. */
static void order_layer(split_plan *plan, slong layer, slong first_block)
{
    const split_space *space = &plan->space;
    slong start = space->net.first[layer], width = crease_net_width(&space->net, layer);
    slong fixed = layer ? 0 : space->basis_count, count = 0;
    int32_t *order = plan->neuron_at + first_block * LANES;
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
        slong block = plan->lead + first_block + at / LANES;
        plan->place[order[at]] = (int32_t)plan_place(plan, block, at % LANES);
        plan->layer_of[order[at]] = (int32_t)layer;
        plan->leaky[order[at]] = !fmpq_is_zero(space->net.slope + order[at]);
    }
}

static slong bit_length(const fmpz *integer)
{
    return COEFF_IS_MPZ(*integer) ? (slong)fmpz_bits(integer)
                                  : highest_bit((uint64_t)FLINT_ABS(*integer) | 1) + 1;
}

/* An e with |value| < 2^e, for a non-zero value. */
static slong exponent_above(const fmpq *value)
{
    return bit_length(fmpq_numref(value)) - bit_length(fmpq_denref(value)) + 1;
}

/* value * 2^exponent with a relative error of at most 2^-53, or an absolute one below 2^-1073. */
static double scaled_double(const fmpq *value, slong exponent)
{
    const fmpz *top = fmpq_numref(value), *bottom = fmpq_denref(value);
    if (bit_length(top) <= DBL_MANT_DIG && bit_length(bottom) <= DBL_MANT_DIG)
        return scalbln((double)*top / (double)*bottom, exponent);
    MPFR_DECL_INIT(rounded, 53);
    fmpq_get_mpfr(rounded, value, MPFR_RNDN);
    mpfr_mul_2si(rounded, rounded, exponent, MPFR_RNDN);
    return mpfr_get_d(rounded, MPFR_RNDN);
}

/* A neuron is held as 2^-scale times itself. A signal is at most 2^reach in the 1-norm. */
typedef struct {
    slong *scale, *reach; /* per signal */
    slong *term_of;       /* per signal, within the current block */
    uint64_t *read;       /* the signals of the current block, and none between blocks */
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

/* A sparse layer is better off with each block's own terms. */
static bool is_chained(const split_plan *plan, slong layer)
{
    const crease_net *net = &plan->space.net;
    if (layer == 0 || crease_net_width(net, layer - 1) > 64 - (plan->space.kind != SPACE_CENTRAL))
        return false;
    for (slong i = net->first[layer - 1]; i < net->first[layer]; i++)
        if (plan->leaky[i])
            return false;
    slong weights = 0;
    for (slong i = net->first[layer]; i < net->first[layer + 1]; i++) {
        if (net->pre[i].length > 0 && net->pre[i].signal[0] < net->dim + net->first[layer - 1])
            return false;
        weights += net->pre[i].length;
    }
    return 4 * weights >= crease_net_width(net, layer - 1) * crease_net_width(net, layer);
}

static void chain_terms(split_block *block, split_plan *plan, scaling *scales, int32_t layer)
{
    const split_layer *before = plan->layers + layer - 1;
    const slong biased = plan->space.kind != SPACE_CENTRAL;
    block->term_count = biased + before->width;
    block->terms = crease_alloc(block->term_count, sizeof(split_term));
    block->terms[0] = plan_coordinate_term(plan, 0);
    for (slong k = 0; k < before->width; k++) {
        const int32_t source = before->neurons[k];
        scales->term_of[plan->space.net.dim + source] = biased + k;
        plan->last_reader[source] = layer;
        block->terms[biased + k] = (split_term){plan->place[source], source, 1};
    }
}

/* Lists the signals that the block's neurons read, after a term for the biases if there are any. */
static void list_terms(split_block *block, split_plan *plan, scaling *scales,
                       const int32_t *neurons, slong count)
{
    const crease_net *net = &plan->space.net;
    const slong biased = plan->space.kind != SPACE_CENTRAL;
    const int32_t layer = plan->layer_of[neurons[0]];
    slong least = net->dim + net->neurons, most = -1;
    for (slong lane = 0; lane < count; lane++) {
        const crease_form *form = net->pre + neurons[lane];
        for (slong k = 0; k < form->length; k++) {
            set_put(scales->read, form->signal[k], true);
            least = FLINT_MIN(least, form->signal[k]);
            most = FLINT_MAX(most, form->signal[k]);
        }
    }
    const slong words = most / 64 + 1, start = FLINT_MIN(least / 64, words);
    const slong signals = set_size(scales->read + start, words - start);
    split_term *terms = block->terms = crease_alloc(1 + 2 * signals, sizeof(split_term));
    terms[0] = plan_coordinate_term(plan, 0);
    slong length = biased;
    for (slong s = least; (s = set_next(scales->read, words, s)) >= 0;) {
        set_put(scales->read, s, false);
        scales->term_of[s] = length;
        const int32_t source = (int32_t)(s - net->dim);
        if (source < 0) {
            terms[length++] = plan_coordinate_term(plan, biased + s);
            continue;
        }
        plan->last_reader[source] = layer;
        terms[length++] = (split_term){plan->place[source], source, 1};
        if (plan->leaky[source])
            terms[length++] = (split_term){plan->place[source], source, -1};
    }
    block->term_count = length;
}

static void fill_block(split_block *block, split_plan *plan, scaling *scales,
                       const int32_t *neurons, slong count)
{
    const crease_net *net = &plan->space.net;
    const int32_t layer = plan->layer_of[neurons[0]];
    if (plan->layers[layer].chained)
        chain_terms(block, plan, scales, layer);
    else
        list_terms(block, plan, scales, neurons, count);
    size_t bytes = (size_t)(block->term_count + 1) * LANES * sizeof(double);
    block->weights = crease_zeros_aligned(bytes);
    fmpq_t negative;
    fmpq_init(negative);
    for (slong lane = 0; lane < count; lane++) {
        const crease_form *form = net->pre + neurons[lane];
        scale_neuron(scales, net, neurons[lane]);
        slong own = scales->scale[net->dim + neurons[lane]], terms = 1 + form->length;
        plan->scale[neurons[lane]] = scalbln(1, own);
        block->floor[lane] = SPLIT_TINY;
        block->weights[lane] = scaled_double(form->bias, -own);
        for (slong k = 0; k < form->length; k++) {
            slong signal = form->signal[k], exponent = scales->scale[signal] - own;
            double *weight = block->weights + scales->term_of[signal] * LANES + lane;
            *weight = scaled_double(form->weight + k, exponent);
            if (signal < net->dim || !plan->leaky[signal - net->dim])
                continue;
            fmpq_mul(negative, form->weight + k, net->slope + (signal - net->dim));
            weight[LANES] = scaled_double(negative, exponent);
            terms++;
        }
        plan->fan_in = FLINT_MAX(plan->fan_in, terms);
    }
    fmpq_clear(negative);
}

static void fill_layer(split_plan *plan, scaling *scales, slong layer, slong first_block)
{
    slong left = crease_net_width(&plan->space.net, layer);
    plan->layers[layer] = (split_layer){.blocks = plan->blocks + first_block,
                                        .neurons = plan->neuron_at + first_block * LANES,
                                        .width = left,
                                        .place = plan_place(plan, plan->lead + first_block, 0),
                                        .chained = is_chained(plan, layer)};
    for (slong b = first_block; left > 0; b++, left -= LANES) {
        split_block *block = plan->blocks + b;
        fill_block(block, plan, scales, plan->neuron_at + b * LANES, FLINT_MIN(left, LANES));
        block->same_terms = b > first_block && block->term_count == block[-1].term_count &&
                            memcmp(block->terms, block[-1].terms,
                                   (size_t)block->term_count * sizeof(split_term)) == 0;
        plan->most_terms = FLINT_MAX(plan->most_terms, block->term_count);
    }
}

static slong layer_work(const split_layer *layer)
{
    slong work = 0;
    for (slong b = 0; b * LANES < layer->width; b++)
        work += layer->blocks[b].term_count + SIFTING_WORK;
    return work;
}

/* A guess at the passes through the later layers when `open` neurons of this one may cut a cone. A
 * dozen layers are taken to double the cuts. */
static slong likely_passes(slong open, slong layers)
{
    const slong cuts = open * (1 + layers / 12);
    return 1 + cuts + cuts * cuts / 4;
}

static slong fewest_to_fold(const split_plan *plan, slong layer, slong later_work)
{
    if (plan->folding == FOLD_ALWAYS && later_work > 0)
        return 1;
    if (plan->folding == FOLD_NEVER || later_work < FOLD_LEAST_PASS)
        return WORD_MAX;
    slong open = 1;
    while (likely_passes(open, plan->space.net.layers - layer) * later_work < FOLD_LEAST_WORK)
        open++;
    return open;
}

void crease_layers_measure(split_layer *layers, const split_plan *plan, slong first)
{
    for (slong l = plan->space.net.layers - 1, later = 0; l >= first; l--) {
        const slong spared = layers == plan->layers && plan->folding != FOLD_ALWAYS
                                 ? later - FOLD_LAYER_WORK * (plan->space.net.layers - 1 - l)
                                 : later;
        layers[l].fold_from = fewest_to_fold(plan, l, spared);
        layers[l].work = later += layer_work(layers + l);
    }
}

void crease_plan_set_folding(split_plan *plan, split_folding folding)
{
    plan->folding = folding;
    crease_layers_measure(plan->layers, plan, 0);
}

void crease_plan_set_epsilon(split_plan *plan, double epsilon)
{
    plan->epsilon = epsilon;
    plan->gamma = (double)(plan->fan_in + 2 * plan->space.size + 4) * epsilon;
}

static void fill_plan(split_plan *plan)
{
    const crease_net *net = &plan->space.net;
    plan->integers = crease_alloc(1, sizeof(crease_lazy_maker));
    crease_lazy_maker_init(plan->integers, net);
    plan->stride = (plan->space.size + 1) * LANES;
    plan->lead = (plan->space.size + LANES - 1) / LANES;
    for (slong l = 0; l < net->layers; l++)
        plan->block_count += whole_lanes(crease_net_width(net, l)) / LANES;
    plan->blocks = crease_alloc(plan->block_count, sizeof(split_block));
    plan->layers = crease_alloc(net->layers, sizeof(split_layer));
    plan->neuron_at = crease_alloc(plan->block_count * LANES, sizeof(int32_t));
    plan->place = crease_alloc(net->neurons, sizeof(int32_t));
    plan->layer_of = crease_alloc(net->neurons, sizeof(int32_t));
    plan->last_reader = crease_alloc(net->neurons, sizeof(int32_t));
    plan->leaky = crease_alloc(net->neurons, sizeof(bool));
    plan->scale = crease_alloc(net->neurons, sizeof(double));

    slong signals = net->dim + net->neurons;
    slong *space = crease_alloc(3 * signals, sizeof(slong));
    scaling scales = {space, space + signals, space + 2 * signals,
                      crease_alloc(signals / 64 + 1, sizeof(uint64_t))};
    for (slong l = 0, block = 0; l < net->layers; l++) {
        order_layer(plan, l, block);
        fill_layer(plan, &scales, l, block);
        block += whole_lanes(plan->layers[l].width) / LANES;
    }
    flint_free(space);
    flint_free(scales.read);
    crease_plan_set_folding(plan, space_is_huge(&plan->space) ? FOLD_NEVER : FOLD_IF_IT_PAYS);
    plan->most_terms = FLINT_MAX(plan->most_terms, plan->space.size + net->neurons);
    crease_plan_set_epsilon(plan, DBL_EPSILON);
}

crease_status crease_plan_init(split_plan *plan, const crease_net *net, const crease_box *box,
                               bool cells, crease_error *err)
{
    *plan = (split_plan){.cells = cells, .isa = crease_best_isa()};
    crease_status status = crease_split_space_init(&plan->space, net, box, err);
    if (status == CREASE_OK)
        fill_plan(plan);
    return status;
}

crease_status crease_plan_init_for_trace(split_plan *plan, const crease_net *net,
                                         const crease_box *box, crease_error *err)
{
    *plan = (split_plan){.cells = true, .isa = crease_best_isa()};
    crease_status status = crease_split_space_init(&plan->space, net, box, err);
    crease_split_space_keep_apex(&plan->space);
    if (status == CREASE_OK)
        fill_plan(plan);
    return status;
}

void crease_plan_clear(split_plan *plan)
{
    for (slong b = 0; b < plan->block_count; b++) {
        flint_free(plan->blocks[b].terms);
        crease_free_aligned(plan->blocks[b].weights);
    }
    flint_free(plan->blocks);
    flint_free(plan->layers);
    flint_free(plan->last_reader);
    flint_free(plan->leaky);
    flint_free(plan->scale);
    flint_free(plan->neuron_at);
    flint_free(plan->place);
    flint_free(plan->layer_of);
    if (plan->integers)
        crease_lazy_maker_clear(plan->integers);
    flint_free(plan->integers);
    crease_split_space_clear(&plan->space);
}
