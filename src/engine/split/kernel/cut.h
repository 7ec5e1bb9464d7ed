/* One step of the double description method: a cone and a lane that cuts it give two cones. */
#ifndef CREASE_ENGINE_SPLIT_KERNEL_CUT_H
#define CREASE_ENGINE_SPLIT_KERNEL_CUT_H

#include "base/memory.h"
#include "engine/split/kernel/settle.h"

/* Lists the edges between the two sides in worker->edges, as near << 32 | far. */
INLINE slong find_edges(split_worker *worker, const split_cone *cone, const split_cone *near,
                        const split_cone *far, slong words)
{
    const slong simple = worker->size - 1, near_count = near->count, far_count = far->count;
    const uint64_t *near_on = near->on, *far_on = far->on;
    slong count = 0;
    for (slong a = 0; a < near_count; a++) {
        if (UNLIKELY(count + far_count + LANES > worker->edge_capacity))
            worker->edges = crease_reserve(worker->edges, &worker->edge_capacity,
                                           count + far_count + LANES, sizeof(uint64_t));
        uint64_t *edges = worker->edges + count, base = (uint64_t)a << 32;
        if (UNLIKELY(words > 1 || bit_count(near_on[a]) != simple))
            count += crease_cone_edges(edges, base, cone, near_on + a * words, far, simple,
                                       &worker->arena);
        else
            count += list_neighbours(edges, base, near_on[a], far_on, far_count);
    }
    return count;
}

/* Gives a new vertex its coordinates and its zeros. */
INLINE void place_vertex(split_worker *worker, slong vertex, slong probe_a, slong probe_b,
                         crossing at, slong neuron)
{
    const slong a = worker->vertex_of[probe_a], b = worker->vertex_of[probe_b];
    const slong padded = worker->padded;
    slong c = 0;
    do
        interpolate(worker_ball(worker, vertex) + c, worker_ball(worker, a) + c,
                    worker_ball(worker, b) + c, padded, at, coordinate_floor(worker));
    while (UNLIKELY((c += LANES) < padded));
    for (slong k = 0; k < worker->zero_words; k++)
        worker_zeros(worker, vertex)[k] = worker_zeros(worker, a)[k] & worker_zeros(worker, b)[k];
    worker_mark_zero(worker, vertex, neuron, true);
    worker->vertex_of[vertex] = (int32_t)vertex;
    worker->state[vertex] = VERTEX_INTERPOLATED;
}

/* Gives a vertex of a final batch the ball that says nothing, for settle_signs to improve. */
OUT_OF_LINE void place_anywhere(split_worker *worker, slong vertex)
{
    double *ball = worker_ball(worker, vertex);
    for (slong k = 0; k < worker->padded; k++) {
        ball[k] = 0;
        ball[worker->padded + k] = 1;
    }
    worker->vertex_of[vertex] = (int32_t)vertex;
    worker->state[vertex] = VERTEX_INTERPOLATED;
}

/* What new vertices need: values while another lane of the batch cuts the cone, and coordinates
 * unless the batch is final. */
enum { NEED_VALUES = 1, NEED_COORDINATES = 2 };

/* Appends a new vertex for each edge to both sides. A lane needs arithmetic there only if the ends
 * have opposite signs; otherwise it has whatever sign either end has. */
INLINE void cross_edges(split_worker *worker, split_batch *batch, split_cone *near, split_cone *far,
                        slong count, int lane, slong slot, slong words, int needs)
{
    const uint64_t *edges = worker->edges, others = both_signs(ALL_LANES) ^ tag_lane(lane);
    uint64_t *near_on = near->on, *near_tag = near->tag, *far_on = far->on, *far_tag = far->tag;
    const slong near_count = near->count, far_count = far->count, top = worker->top;
    split_probe *probes = worker->probes;
    const lanes floor = lanes_load(batch->floor);
    uint64_t seen = 0;
    for (slong e = 0; e < count; e++) {
        const slong a = (slong)(edges[e] >> 32), b = (uint32_t)edges[e], probe = top + e;
        const uint64_t tag_a = near_tag[a], tag_b = far_tag[b];
        uint64_t *on = near_on + (near_count + e) * words;
        for (slong k = 0; k < words; k++) {
            const uint64_t along_edge = near_on[a * words + k] & far_on[b * words + k];
            const uint64_t new_facet = (uint64_t)(words == 1 || k == slot / 64) << (slot & 63);
            far_on[(far_count + e) * words + k] = on[k] = along_edge | new_facet;
        }

        const split_probe *from = probes + tag_probe(tag_a), *to = probes + tag_probe(tag_b);
        crossing at = find_crossing(from, to, lane);
        uint64_t certain = 0;
        if (needs & NEED_VALUES) {
            interpolate((double *)(probes + probe), (const double *)from, (const double *)to, LANES,
                        at, floor);
            certain =
                certain_signs(lanes_load(probes[probe].value), lanes_load(probes[probe].radius));
        }
        if (needs & NEED_COORDINATES)
            place_vertex(worker, probe, tag_probe(tag_a), tag_probe(tag_b), at,
                         batch->lanes.neurons[lane]);

        const uint64_t at_either_end = (tag_a | tag_b) & others;
        const unsigned opposite = needs & NEED_VALUES ? crossing_lanes(at_either_end) : 0;
        const unsigned open = opposite & ~lanes_with_sign(certain);
        const uint64_t signs = at_either_end & (certain | ~both_signs(opposite));
        uint64_t tag = signs | tag_new(probe, tag_a & tag_b);
        if (UNLIKELY(open)) {
            if (!(needs & NEED_COORDINATES))
                place_anywhere(worker, probe);
            tag = settle_signs(worker, batch, tag, open, on, words);
        }
        seen |= near_tag[near_count + e] = far_tag[far_count + e] = tag;
    }
    worker->top += count;
    near->count += count;
    far->count += count;
    near->seen |= seen;
    far->seen |= seen;
}

/* Fills side[TURN_POSITIVE] and side[TURN_NEGATIVE]. An old facet stays a facet of a side exactly
 * when it has a vertex strictly on that side. Returns false if the walk has run out of room. */
INLINE bool cut_words(split_cone *side, split_worker *worker, split_batch *batch,
                      const split_cone *cone, int lane, slong slot, slong words)
{
    slong room = 2 * cone->count + LANES;
    for (int turn = 0; turn < 2; turn++) {
        uint64_t bit = tag_side(lane, turn);
        side[turn] = cone_new(&worker->arena, room, words);
        if (words == 1)
            select_side(side + turn, cone, bit, true);
        else
            crease_cone_gather(side + turn, cone, bit);
        side[turn].facets |= UINT64_C(1) << (slot & 63);
    }
    bool flat = side[0].count + side[1].count < cone->count; /* the lane vanishes at a vertex */
    bool fewer = side[1].count < side[0].count;
    split_cone *near = side + fewer, *far = side + !fewer;
    slong count = find_edges(worker, cone, near, far, words);
    if (!worker_reserve(worker, count))
        return false;
    for (int turn = 0; UNLIKELY(cone->count + count > room) && turn < 2; turn++)
        crease_cone_grow(side + turn, &worker->arena, cone->count + count, words);
    if (batch->final)
        cross_edges(worker, batch, near, far, count, lane, slot, words, NEED_VALUES);
    else if (!without_first(crossing_lanes(cone->seen)))
        cross_edges(worker, batch, near, far, count, lane, slot, words, NEED_COORDINATES);
    else
        cross_edges(worker, batch, near, far, count, lane, slot, words,
                    NEED_VALUES | NEED_COORDINATES);
    for (int turn = 0; UNLIKELY(flat) && turn < 2; turn++)
        crease_cone_add_zeros(side + turn, cone, lane, slot, &worker->arena);
    return true;
}

OUT_OF_LINE bool cut_wide(split_cone *side, split_worker *worker, split_batch *batch,
                          const split_cone *cone, int lane, slong slot)
{
    worker->degree_limit = FLINT_MAX(worker->degree_limit, slot + 1);
    return cut_words(side, worker, batch, cone, lane, slot, cone->words);
}

#endif
