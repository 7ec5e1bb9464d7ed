/* Settling the signs that a vertex's balls leave open. */
#ifndef CREASE_ENGINE_SPLIT_KERNEL_SETTLE_H
#define CREASE_ENGINE_SPLIT_KERNEL_SETTLE_H

#include "engine/split/kernel/solve.h"

/* Evaluates the batch afresh at a probe's vertex, and returns the signs that are then certain. */
static uint64_t evaluate_again(split_worker *worker, const split_batch *batch, slong probe)
{
    lanes row[SPLIT_MAX_SIZE];
    const double *ball = worker_ball(worker, worker->vertex_of[probe]);
    load_rows(row, batch->lanes.rows, worker->size);
    lanes value = value_at(row, ball, worker->size);
    lanes radius = value_radius(row, lanes_load(batch->lanes.rows + worker->size * LANES),
                                ball + worker->padded, worker->size);
    lanes_store(worker->probes[probe].value, value);
    lanes_store(worker->probes[probe].radius, radius);
    return certain_signs(value, radius);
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
    while (open) {
        tag |= evaluate_again(worker, batch, probe) & both_signs(open);
        open &= ~lanes_with_sign(tag);
        if (!open || worker->state[vertex] == VERTEX_EXACT)
            break;
        if (worker->state[vertex] == VERTEX_INTERPOLATED)
            solve_vertex(worker, vertex, on, words);
        else
            crease_split_make_exact(worker, vertex, on, words);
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

#endif
