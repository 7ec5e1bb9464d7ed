/* Settling the signs that a vertex's balls leave open. */
#ifndef CREASE_ENGINE_SPLIT_KERNEL_SETTLE_H
#define CREASE_ENGINE_SPLIT_KERNEL_SETTLE_H

#include "engine/split/kernel/solve.h"
#include "engine/split/kernel/tighten.h"

/* In the first layers bounds have not grown enough to be worth tightening. The other two are the
 * eagerness that stands for a layer, and that a sign adds by needing tight bounds. */
enum { SHALLOW_LAYERS = 4, EAGER_LAYER = 256, EAGER_STEP = 16 };

/* Evaluates a block afresh at a probe's vertex, and returns the signs that are then certain. */
static uint64_t evaluate_again(split_worker *worker, const double *rows, slong probe)
{
    lanes row[SPLIT_MAX_SIZE];
    const double *ball = worker_ball(worker, worker->vertex_of[probe]);
    load_rows(row, rows, worker->size);
    lanes value = value_at(row, ball, worker->size);
    lanes radius = value_radius(row, lanes_load(rows + worker->size * LANES), ball + worker->padded,
                                worker->size);
    lanes_store(worker->probes[probe].value, value);
    lanes_store(worker->probes[probe].radius, radius);
    return certain_signs(value, radius, LANES);
}

/* Fills a block with the batch's rows, each replaced by the worker's if that has a smaller bound.
 * Its values then stay within what the batch's floor allows for. */
static void take_tighter_rows(double *rows, const split_worker *worker, const split_batch *batch)
{
    const int size = worker->size;
    memcpy(rows, batch->lanes.rows, (size_t)worker->plan->stride * sizeof(double));
    for (slong lane = 0; lane < batch->lanes.count; lane++) {
        const double *home = worker->rows + worker->plan->place[batch->lanes.neurons[lane]];
        for (int k = 0; k <= size && home[size * LANES] < rows[size * LANES + lane]; k++)
            rows[k * LANES + lane] = home[k * LANES];
    }
}

/* Finds the exact signs of the `open` lanes at a vertex, by ever costlier means, and returns its
 * tag with them. Records the lanes that vanish. */
OUT_OF_LINE uint64_t settle_signs(split_worker *worker, split_batch *batch, uint64_t tag,
                                  unsigned open, const uint64_t *on, slong words)
{
    slong probe = tag_probe(tag), vertex = worker->vertex_of[probe];
    const int32_t *neurons = batch->lanes.neurons;
    const unsigned asked = open;
    /* A vertex that this batch made is starved only if both ends of its edge were. */
    for (unsigned left = vertex != probe ? open : 0; left; left &= left - 1)
        if (crease_split_starved(worker, neurons[lowest_bit(left)], vertex, tag))
            open ^= left & -left;
    if (open && crease_split_coarse_signs(&tag, worker, neurons, open, on, words))
        open = 0;
    const double *rows = batch->lanes.rows;
    double tighter[(SPLIT_MAX_SIZE + 1) * LANES];
    bool loose = batch->layer >= SHALLOW_LAYERS && !space_is_huge(&worker->plan->space);
    bool just_tightened = false;
    while (open) {
        tag |= evaluate_again(worker, rows, probe) & both_signs(open);
        open &= ~lanes_with_sign(tag);
        if (just_tightened && !open) {
            worker->eagerness += EAGER_STEP;
            worker->folds_tightly = true;
        }
        just_tightened = false;
        if (!open || (worker->state[vertex] == VERTEX_EXACT && !loose))
            break;
        if (worker->state[vertex] == VERTEX_INTERPOLATED) {
            solve_vertex(worker, vertex, on, words);
        } else if (loose) {
            just_tightened = worker->tight < batch->layer;
            tighten(worker, batch->layer);
            take_tighter_rows(tighter, worker, batch);
            rows = tighter;
            loose = false;
            if (worker->state[vertex] == VERTEX_SOLVED)
                solve_vertex(worker, vertex, on, words);
        } else {
            crease_split_make_exact(worker, vertex, on, words);
        }
    }
    for (; open; open &= open - 1) {
        int sign = crease_split_exact_sign(worker, neurons[lowest_bit(open)], vertex);
        tag |= sign ? tag_side(lowest_bit(open), sign < 0) : 0;
    }
    for (unsigned zero = asked & ~lanes_with_sign(tag); zero; zero &= zero - 1) {
        batch->zero_lanes |= zero & -zero;
        worker_mark_zero(worker, vertex, neurons[lowest_bit(zero)], true);
    }
    return tag;
}

/* A zero is recorded only while its batch lasts: a vertex made later, in a cone where that neuron
 * is not yet linear, must not inherit it. */
OUT_OF_LINE void forget_zeros(split_worker *worker, const split_batch *batch,
                              const split_cone *cone)
{
    for (unsigned left = batch->zero_lanes; left; left &= left - 1) {
        slong neuron = batch->lanes.neurons[lowest_bit(left)];
        for (slong v = 0; neuron < worker->tracked && v < cone->count; v++)
            worker_mark_zero(worker, worker_vertex(worker, cone->tag[v]), neuron, false);
    }
}

#endif
