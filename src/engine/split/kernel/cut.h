/* One step of the double description method: a cone and a lane that cuts it give two cones. */
#ifndef CREASE_ENGINE_SPLIT_KERNEL_CUT_H
#define CREASE_ENGINE_SPLIT_KERNEL_CUT_H

#include "base/memory.h"
#include "engine/split/kernel/degenerate.h"
#include "engine/split/kernel/settle.h"

INLINE uint64_t *reserve_edges(split_worker *worker, slong count)
{
    if (UNLIKELY(count + LANES > worker->edge_capacity))
        worker->edges =
            crease_reserve(worker->edges, &worker->edge_capacity, count + LANES, sizeof(uint64_t));
    return worker->edges;
}

/* Lists the edges between the two sides in worker->edges, as near << 32 | far. A simple vertex has
 * `simple` edges in all. */
INLINE slong find_edges(split_worker *worker, const split_cone *cone, const split_cone *near,
                        const split_cone *far, slong words)
{
    const slong simple = worker->size - 1, near_count = near->count;
    const uint64_t *near_on = near->on;
    far_side others;
    far_side_init(&others, far, cone->facets, &worker->arena);
    uint64_t *edges = reserve_edges(worker, near_count * simple);
    slong count = 0;
    for (slong a = 0; a < near_count; a++) {
        const uint64_t base = (uint64_t)a << 32;
        if (UNLIKELY(words > 1 || bit_count(near_on[a]) != simple)) {
            edges = reserve_edges(worker, count + far->count + (near_count - a) * simple);
            count +=
                list_any_edges(edges + count, base, cone, near_on + a * words, far, simple, words);
        } else {
            count += list_neighbours(edges + count, base, near_on[a], &others);
        }
    }
    return count;
}

/* The worker's arrays of vertices. A copy stays in registers, where the worker's own fields would
 * be read again after each store. */
typedef struct {
    int32_t *vertex_of;
    double *balls;
    uint8_t *state;
    uint64_t *zeros;
    slong padded, zero_words;
    slong cutter_word; /* the cutting neuron, as one of a vertex's zeros */
    uint64_t cutter_bit;
} vertex_store;

INLINE vertex_store store_for_cut(const split_worker *worker, slong neuron, bool compact)
{
    const bool tracked = neuron < worker->tracked;
    return (vertex_store){worker->vertex_of,
                          worker->balls,
                          worker->state,
                          worker->zeros,
                          compact ? LANES : worker->padded,
                          worker->zero_words,
                          tracked ? neuron / 64 : 0,
                          (uint64_t)tracked << (neuron & 63)};
}

/* Gives a new vertex its zeros, and `width` coordinates to a vector. */
INLINE void place_vertex(const vertex_store *store, slong vertex, slong probe_a, slong probe_b,
                         crossing at, lanes floor, int width)
{
    const slong a = store->vertex_of[probe_a], b = store->vertex_of[probe_b];
    const slong padded = store->padded, words = store->zero_words;
    slong c = 0, k = 0;
    do
        interpolate(store->balls + vertex * 2 * padded + c, store->balls + a * 2 * padded + c,
                    store->balls + b * 2 * padded + c, padded, at, floor, width);
    while (UNLIKELY((c += LANES) < padded));
    uint64_t *zeros = store->zeros + vertex * words;
    const uint64_t *zeros_a = store->zeros + a * words, *zeros_b = store->zeros + b * words;
    do
        zeros[k] = zeros_a[k] & zeros_b[k];
    while (++k < words);
    zeros[store->cutter_word] |= store->cutter_bit;
    store->vertex_of[vertex] = (int32_t)vertex;
    store->state[vertex] = VERTEX_INTERPOLATED;
}

/* Gives a vertex of a final batch the ball that says nothing, for settle_signs to improve. */
OUT_OF_LINE void place_anywhere(split_worker *worker, slong vertex)
{
    double *ball = worker_ball(worker, vertex);
    for (slong k = 0; k < worker->size; k++) {
        ball[k] = 0;
        ball[worker->padded + k] = 1;
    }
    worker->vertex_of[vertex] = (int32_t)vertex;
    worker->state[vertex] = VERTEX_INTERPOLATED;
}

/* What new vertices need, as widths, or 0 for nothing: values while another lane of the batch cuts
 * the cone, and coordinates unless the batch is final. Those are compact if they fit one vector. */
typedef struct {
    int values, coordinates;
    bool compact;
} vertex_needs;

/* One cut: its lane, the slot of its new facet, and its edges, which are in worker->edges. */
typedef struct {
    split_cone *near, *far;
    slong edges, slot;
    int lane;
} cut_in_hand;

/* Settles the new vertices at which the balls left a lane open. Returns the union of their tags. */
OUT_OF_LINE uint64_t settle_crossings(split_worker *worker, split_batch *batch,
                                      const cut_in_hand *cut)
{
    const split_cone *near = cut->near, *far = cut->far;
    uint64_t seen = 0;
    for (slong e = 0; e < cut->edges; e++) {
        const uint64_t edge = worker->edges[e];
        const uint64_t ends = near->tag[edge >> 32] | far->tag[(uint32_t)edge];
        uint64_t tag = near->tag[near->count + e];
        const unsigned open = crossing_lanes(ends & ~tag_lane(cut->lane)) & ~lanes_with_sign(tag);
        if (!open)
            continue;
        if (batch->final)
            place_anywhere(worker, tag_probe(tag));
        tag = settle_signs(worker, batch, tag, open, near->on + (near->count + e) * near->words,
                           near->words);
        seen |= near->tag[near->count + e] = far->tag[far->count + e] = tag;
    }
    return seen;
}

/* Appends a new vertex for each edge to both sides. A lane needs arithmetic there only if the ends
 * have opposite signs; otherwise it has whatever sign either end has. */
INLINE void cross_edges(split_worker *worker, split_batch *batch, const cut_in_hand *cut,
                        slong words, vertex_needs needs)
{
    split_cone *near = cut->near, *far = cut->far;
    const int lane = cut->lane;
    const slong count = cut->edges, slot = cut->slot, top = worker->top;
    const uint64_t *edges = worker->edges, others = both_signs(ALL_LANES) ^ tag_lane(lane);
    uint64_t *near_on = near->on, *near_tag = near->tag, *far_on = far->on, *far_tag = far->tag;
    const slong near_count = near->count, far_count = far->count;
    split_probe *probes = worker->probes;
    const vertex_store store = store_for_cut(worker, batch->lanes.neurons[lane], needs.compact);
    const lanes floor = lanes_load(batch->floor), least = coordinate_floor(worker);
    uint64_t seen = 0, open = 0;
    for (slong e = 0; e < count; e++) {
        const slong a = (slong)(edges[e] >> 32), b = (uint32_t)edges[e], probe = top + e;
        const uint64_t tag_a = near_tag[a], tag_b = far_tag[b];
        for (slong k = 0; k < words; k++) {
            const uint64_t along_edge = near_on[a * words + k] & far_on[b * words + k];
            const uint64_t new_facet = (uint64_t)(words == 1 || k == slot / 64) << (slot & 63);
            far_on[(far_count + e) * words + k] = near_on[(near_count + e) * words + k] =
                along_edge | new_facet;
        }

        const split_probe *from = probes + tag_probe(tag_a), *to = probes + tag_probe(tag_b);
        const crossing at = find_crossing(from, to, lane);
        uint64_t signs = (tag_a | tag_b) & others;
        if (needs.values) {
            const uint64_t certain =
                interpolate((double *)(probes + probe), (const double *)from, (const double *)to,
                            LANES, at, floor, needs.values);
            const uint64_t opposite = signs & signs >> TAG_NEGATIVE;
            open |= opposite & ~(certain | certain >> TAG_NEGATIVE);
            signs &= certain | ~both_signs((unsigned)opposite);
        }
        if (needs.coordinates)
            place_vertex(&store, probe, tag_probe(tag_a), tag_probe(tag_b), at, least,
                         needs.coordinates);
        seen |= near_tag[near_count + e] = far_tag[far_count + e] =
            signs | tag_new(probe, tag_a & tag_b);
    }
    if (UNLIKELY(open))
        seen |= settle_crossings(worker, batch, cut);
    worker->top += count;
    near->count += count;
    far->count += count;
    near->seen |= seen;
    far->seen |= seen;
}

INLINE void cross_with_values(split_worker *worker, split_batch *batch, const cut_in_hand *cut,
                              slong words, int values)
{
    if (values && batch->final)
        cross_edges(worker, batch, cut, words, (vertex_needs){values, 0, false});
    else if (words == 1 && worker->size <= HALF_LANES)
        cross_edges(worker, batch, cut, 1, (vertex_needs){values, HALF_LANES, true});
    else if (words == 1 && worker->size <= LANES)
        cross_edges(worker, batch, cut, 1, (vertex_needs){values, LANES, true});
    else
        cross_edges(worker, batch, cut, words, (vertex_needs){values, LANES, false});
}

/* Fills side[TURN_POSITIVE] and side[TURN_NEGATIVE]. An old facet stays a facet of a side exactly
 * when it has a vertex strictly on that side. Returns false if the walk has run out of room. */
INLINE bool cut_words(split_cone *side, split_worker *worker, split_batch *batch,
                      const split_cone *cone, int lane, slong slot, slong words)
{
    slong room = 2 * cone->count + LANES;
    EACH_BELOW (turn, 2)
        cone_init(side + turn, &worker->arena, room, words);
    if (words == 1)
        select_pair(side, cone, 0, lane, true);
    EACH_BELOW (turn, 2) {
        if (words > 1)
            crease_cone_gather(side + turn, cone, tag_side(lane, turn));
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
    const cut_in_hand cut = {near, far, count, slot, lane};
    const unsigned later = without_first(crossing_lanes(cone->seen));
    if (!later && !batch->final)
        cross_with_values(worker, batch, &cut, words, 0);
    else if (later >> HALF_LANES)
        cross_with_values(worker, batch, &cut, words, LANES);
    else
        cross_with_values(worker, batch, &cut, words, HALF_LANES);
    if (UNLIKELY(flat))
        add_zeros(side, cone, lane, slot, &worker->arena, words);
    return true;
}

OUT_OF_LINE bool cut_wide(split_cone *side, split_worker *worker, split_batch *batch,
                          const split_cone *cone, int lane, slong slot)
{
    worker->degree_limit = FLINT_MAX(worker->degree_limit, slot + 1);
    return cut_words(side, worker, batch, cone, lane, slot, cone->words);
}

#endif
