/* Folding away, for a whole subtree, the neurons of later layers that keep their sign on its cone.
 *
 * Give each neuron the sign that it seems to have on most of the cone. Its excess is its value
 * where it has the other sign, and 0 elsewhere. Every neuron is then exactly a linear form, its row
 * under those signs, plus multiples of the excesses of earlier neurons.
 *
 * Each neuron gets a lower and an upper bound at every vertex, such that their convex combinations
 * bound it at the same combination of the vertices. The size of an excess is a convex function of
 * its neuron, so it gets such bounds too, its extents, and passes them on. A neuron whose bounds
 * exclude 0 has no excess, and drops out. The others are the open neurons, which form a far smaller
 * network with the same rows, so the tree does not change.
 *
 * The multiples are so many more coordinates of a row. Each is weighted by a bound on the norm of
 * its excess's row under any signs, and a row's error bound covers them all in that weighted
 * 1-norm. So make_rows and follow_layer carry it on as usual, once it includes the multiples'
 * roundings. */
#ifndef CREASE_ENGINE_SPLIT_KERNEL_FOLD_H
#define CREASE_ENGINE_SPLIT_KERNEL_FOLD_H

#include <string.h>

#include "engine/split/fold.h"
#include "engine/split/kernel/tighten.h"

/* Covers the roundings in a sum of fewer than 2^20 terms of one sign. */
#define SUM_MARGIN (1 + 0x1p-30)

/* So many last layers do without tight bounds. */
enum { LOOSE_LAYERS = 3 };

INLINE void add_multiple(double *sums, slong column, lanes weight, double factor)
{
    double *sum = sums + column * LANES;
    lanes_store(sum, lanes_fma(weight, lanes_all(factor), lanes_load(sum)));
}

/* Sums the multiples of each excess in fold->sums, over fold->terms. Returns a bound on the
 * roundings, with a factor of 2 to spare: a term's size is at most twice its neuron's norm. */
INLINE lanes sum_multiples(split_fold *fold, const split_plan *plan, const split_block *block)
{
    double *sums = memset(fold->sums, 0, (size_t)fold->earlier * LANES * sizeof(double));
    lanes mass = lanes_all(0);
    for (const fold_term *term = fold->terms, *end = term + fold->term_count; term < end; term++) {
        const lanes weight = lanes_load(block->weights + term->weights);
        mass = lanes_fma(lanes_abs(weight), lanes_all(term->norm), mass);
        for (const fold_multiple *m = term->multiples, *last = m + term->count; m < last; m++)
            add_multiple(sums, m->column, weight, m->factor);
    }
    const slong terms =
        fold->from_plan ? FLINT_MIN(fold->term_count, plan->fan_in) : fold->term_count;
    return lanes_fma(mass, lanes_all(2 * (double)(terms + 2) * plan->epsilon),
                     lanes_all(SPLIT_TINY));
}

/* Bounds a block's neurons at each vertex. Of the excesses, only those that push the wrong way
 * count: half of the sum of their sizes, less or plus their sum. The last addition rounds only its
 * own result, and so keeps the sign. */
INLINE void bound_values(fold_block *found, split_fold *fold, const lanes *row, lanes radius,
                         const cone_points *at, int size)
{
    const slong vertices = fold->vertices;
    lanes least = lanes_all(INFINITY), most = lanes_all(-INFINITY);
    for (slong v = 0; v < vertices; v++) {
        lanes sum = lanes_all(0), mass = sum;
        for (slong c = 0; c < fold->earlier; c++) {
            const lanes push = lanes_mul(lanes_load(fold->sums + c * LANES),
                                         lanes_all(fold->extents[c * vertices + v]));
            sum = lanes_add(sum, push);
            mass = lanes_add(mass, lanes_abs(push));
        }
        mass = lanes_mul(mass, lanes_all(SUM_MARGIN));
        const lanes value = value_at(row, at->points[v], size), half = lanes_all(0.5);
        const lanes low = lanes_sub(value, lanes_fma(lanes_sub(mass, sum), half, radius));
        const lanes high = lanes_add(value, lanes_fma(lanes_add(mass, sum), half, radius));
        lanes_store(found->low[v], low);
        lanes_store(found->high[v], high);
        least = lanes_min(least, low);
        most = lanes_max(most, high);
    }
    lanes_store(found->least, least);
    lanes_store(found->most, most);
}

INLINE void bound_sized(fold_block *found, split_fold *fold, const double *rows,
                        const cone_points *at, int size)
{
    lanes row[SPLIT_MAX_SIZE], norm = lanes_all(0);
    load_rows(row, rows, size);
    const lanes error = lanes_load(rows + size * LANES);
    bound_values(found, fold, row,
                 lanes_mul(value_radius(row, error, at->radii, size), lanes_all(SUM_MARGIN)), at,
                 size);
    EACH_BELOW (k, size)
        norm = lanes_add(norm, lanes_abs(row[k]));
    lanes_store(found->row_norm, norm);
    for (slong c = 0; c < fold->earlier; c++)
        norm = lanes_fma(lanes_abs(lanes_load(fold->sums + c * LANES)),
                         lanes_all(fold->excesses[c].norm), norm);
    lanes_store(found->norm, lanes_add(norm, error));
    lanes_store(found->error, error);
}

/* Bounds the first `count` neurons of a block, whose multiples are in fold->sums, and records them.
 */
static void bound_block(split_fold *fold, split_worker *worker, const double *rows,
                        const int32_t *neurons, slong count, const cone_points *at)
{
    fold_block found;
    if (worker->size == 3)
        bound_sized(&found, fold, rows, at, 3);
    else
        bound_sized(&found, fold, rows, at, worker->size);
    crease_fold_record(fold, worker, &found, neurons, count);
}

/* Returns whether folding is still worthwhile. */
INLINE bool fold_layer(split_fold *fold, split_worker *worker, const split_layer *layer,
                       const cone_points *at)
{
    const slong blocks = whole_lanes(layer->width) / LANES, stride = worker->plan->stride;
    const slong number = fold->layer;
    double *rows = layer->place >= 0
                       ? worker->rows + layer->place
                       : arena_take(&fold->scratch, (size_t)(blocks * stride) * sizeof(double));
    double *roundings = arena_take(&fold->scratch, (size_t)blocks * LANES * sizeof(double));
    make_any_layer(worker, layer, rows);
    for (slong b = 0; b < blocks; b++) {
        if (fold_is_too_large(fold))
            return false;
        if (!layer->blocks[b].same_terms)
            crease_fold_list_terms(fold, worker, layer->blocks + b);
        const lanes rounding = sum_multiples(fold, worker->plan, layer->blocks + b);
        double *error = rows + b * stride + worker->size * LANES;
        lanes_store(roundings + b * LANES, rounding);
        lanes_store(error, lanes_add(lanes_load(error), rounding));
        bound_block(fold, worker, rows + b * stride, layer->neurons + b * LANES,
                    layer->width - b * LANES, at);
    }
    if (layer->place < 0)
        send_rows_home(worker, layer, rows, worker->size);
    if (!crease_fold_end_layer(fold, worker))
        return false;
    if (fold->tight && number + LOOSE_LAYERS < worker->plan->space.net.layers)
        follow_layer(worker, number, roundings);
    return true;
}

/* Tries to replace the layers after the batch's, whose own open neurons are `list`. */
OUT_OF_LINE void fold_later_layers(split_worker *worker, split_batch *batch, const split_list *list,
                                   const split_cone *cone, const cone_points *at)
{
    const split_plan *plan = worker->plan;
    split_fold *fold = crease_fold_start(worker, batch, list->count, cone->count);
    if (fold->tight)
        tighten(worker, batch->layer);
    for (slong b = 0; b * LANES < list->count; b++)
        bound_block(fold, worker, list->rows + b * plan->stride, list->neurons + b * LANES,
                    list->count - b * LANES, at);
    bool worthwhile = crease_fold_end_layer(fold, worker);
    if (worthwhile && fold->tight)
        follow_layer(worker, batch->layer, NULL);
    for (slong l = batch->layer + 1; worthwhile && l < plan->space.net.layers; l++)
        worthwhile = fold_layer(fold, worker, batch->layers + l, at);
    crease_fold_finish(fold, worker, batch, cone, worthwhile);
}

#endif
