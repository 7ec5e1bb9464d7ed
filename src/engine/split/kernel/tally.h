/* Counting finished regions, and the cells that they own. */
#ifndef CREASE_ENGINE_SPLIT_KERNEL_TALLY_H
#define CREASE_ENGINE_SPLIT_KERNEL_TALLY_H

#include "engine/split/kernel/cut.h"

/* At a simple vertex every subset of the facets is a face, of that codimension. So the owned faces
 * of a simple cone are a family of subsets of its owned facets, held as a bitmap over all subsets.
 */
INLINE bool bitmap_is_worthwhile(int facets, int size)
{
    return facets <= 24 && facets <= 8 + 2 * size;
}

/* Adds all the subsets of each member. */
INLINE void close_downward(uint64_t *bitmap, slong words)
{
    static const uint64_t with_facet[6] = {0xAAAAAAAAAAAAAAAA, 0xCCCCCCCCCCCCCCCC,
                                           0xF0F0F0F0F0F0F0F0, 0xFF00FF00FF00FF00,
                                           0xFFFF0000FFFF0000, 0xFFFFFFFF00000000};
    for (slong k = words - 1; k >= 0; k--) {
        if (words > 1 && !bitmap[k])
            continue;
        EACH_BELOW (facet, 6)
            bitmap[k] |= (bitmap[k] & with_facet[facet]) >> (1 << facet);
        for (uint64_t left = (uint64_t)k; left; left &= left - 1)
            bitmap[k ^ (slong)(left & -left)] |= bitmap[k];
    }
}

/* Adds the members of one word of a bitmap to tally, by size. */
INLINE void tally_subsets(uint64_t *tally, uint64_t word)
{
    static const uint64_t of_size[7] = {0x0000000000000001, 0x0000000100010116, 0x0001011601161668,
                                        0x0116166816686880, 0x1668688068808000, 0x6880800080000000,
                                        0x8000000000000000};
    EACH_BELOW (size, 7)
        tally[size] += (uint64_t)bit_count(word & of_size[size]);
}

/* Tallies the owned cells of cone or, if `cutter` holds a lane's tag bits, of both its sides: a
 * face is on each side where it has a vertex, and if on both, also makes a face of the new facet.
 * Every cell has a vertex that is not at infinity. Returns false, tallying nothing, unless all of
 * those are simple, off the cutter, and on no wall but their facets. */
INLINE bool tally_bitmaps(split_worker *worker, const split_cone *cone, uint64_t cutter,
                          uint64_t owned, uint64_t *finite, slong words)
{
    uint64_t *above = finite + words, *below = above + words;
    for (slong k = 0; k < words; k++)
        finite[k] = above[k] = below[k] = 0;
    const uint64_t infinity = worker->plan->space.kind == SPACE_ORTHANTS ? TAG_WALL_BITS : 0;
    const uint64_t walls = worker->wall_slots;
    const int simple = worker->size - 1;
    bool irregular = false;
    for (slong v = 0; v < cone->count; v++) {
        uint64_t on = cone->on[v], tag = cone->tag[v], subset = pack_bits(on, owned);
        slong k = words == 1 ? 0 : (slong)(subset / 64);
        uint64_t counts = !(tag & infinity);
        const bool degenerate = bit_count(on) != simple, on_cutter = cutter && !(tag & cutter);
        const bool touches_wall = ((tag >> TAG_WALLS ^ on) & walls) != 0;
        irregular |= counts & (degenerate | touches_wall | on_cutter);
        finite[k] |= counts << (subset & 63);
        above[k] |= (uint64_t)(positive_lanes(tag & cutter) != 0) << (subset & 63);
        below[k] |= (uint64_t)(negative_lanes(tag & cutter) != 0) << (subset & 63);
    }
    if (irregular)
        return false;
    close_downward(finite, words);
    if (cutter) {
        close_downward(above, words);
        close_downward(below, words);
    }
    for (slong k = 0; k < words; k++) {
        if (words > 1 && !finite[k])
            continue;
        uint64_t *tally = worker->codimensions + bit_count((uint64_t)k);
        tally_subsets(tally, finite[k]);
        if (cutter) {
            tally_subsets(tally, finite[k] & above[k] & below[k]);
            tally_subsets(tally + 1, finite[k] & above[k] & below[k]);
        }
    }
    return true;
}

OUT_OF_LINE bool tally_simple_faces(split_worker *worker, const split_cone *cone, uint64_t cutter)
{
    uint64_t owned = worker->owned[0] & cone->facets;
    int count = bit_count(owned);
    if (cone->words > 1 || !bitmap_is_worthwhile(count, worker->size))
        return false;
    if (count <= 6) {
        uint64_t bitmaps[3];
        return cutter ? tally_bitmaps(worker, cone, cutter, owned, bitmaps, 1)
                      : tally_bitmaps(worker, cone, 0, owned, bitmaps, 1);
    }
    const crease_arena mark = worker->arena;
    slong words = WORD(1) << (count - 6);
    uint64_t *bitmaps = arena_take(&worker->arena, 3 * (size_t)words * sizeof(uint64_t));
    bool done = tally_bitmaps(worker, cone, cutter, owned, bitmaps, words);
    worker->arena = mark;
    return done;
}

OUT_OF_LINE slong wide_degree(split_worker *worker, const split_cone *cone)
{
    const crease_arena mark = worker->arena;
    uint64_t *facets = crease_cone_facets(cone, &worker->arena);
    facets[0] &= ~worker->wall_slots;
    slong degree = set_size(facets, cone->words);
    worker->arena = mark;
    return degree;
}

INLINE void tally_region(split_worker *worker, const split_cone *cone)
{
    slong degree = UNLIKELY(cone->words > 1) ? wide_degree(worker, cone)
                                             : bit_count(cone->facets & ~worker->wall_slots);
    bool bounded = !(cone->seen & worker->far_walls);
    worker->degrees[degree]++;
    worker->bounded += bounded;
    if (worker->plan->cells && !tally_simple_faces(worker, cone, 0))
        crease_split_tally_faces(worker, cone);
    if (worker->cursor)
        crease_split_leaf(worker, cone);
}

/* Tallies the two sides of the last cut of a one-word cone, without making its vertices. Returns
 * false, tallying nothing, if they are needed after all. */
INLINE bool tally_last_cut(split_worker *worker, const split_batch *batch, const split_cone *cone,
                           int lane)
{
    if (worker->plan->cells && !tally_simple_faces(worker, cone, tag_lane(lane)))
        return false;
    uint64_t shared = 0;
    for (slong v = 0; UNLIKELY(batch->zero_lanes >> lane & 1) && v < cone->count; v++)
        shared |= cone->tag[v] & tag_lane(lane) ? 0 : cone->tag[v];
    split_cone side[2];
    select_pair(side, cone, 0, lane, false);
    EACH_BELOW (turn, 2) {
        worker->degrees[bit_count(side[turn].facets & ~worker->wall_slots) + 1]++;
        worker->bounded += !((side[turn].seen | shared) & worker->far_walls);
    }
    return true;
}

/* Two lanes make four quadrants, numbered 2 * (turn of the first) + (turn of the second). An edge
 * between opposite ones passes through a third, which has the edge's facets and walls. Returns
 * whether the balls say which, for all the edges from quadrant `from`, which is 0 or 1. */
INLINE bool pass_through_quadrants(split_cone *quadrants, split_worker *worker,
                                   const split_cone *cone, int from, int lane, int other)
{
    const bool fewer = quadrants[3 - from].count < quadrants[from].count;
    const split_cone *near = quadrants + (fewer ? 3 - from : from);
    const split_cone *far = quadrants + (fewer ? from : 3 - from);
    const slong count = find_edges(worker, cone, near, far, 1);
    bool certain = true;
    for (slong e = 0; e < count; e++) {
        const slong a = (slong)(worker->edges[e] >> 32), b = (uint32_t)worker->edges[e];
        double radius = 0;
        const double value = value_at_crossing(&radius, worker->probes + tag_probe(near->tag[a]),
                                               worker->probes + tag_probe(far->tag[b]), lane, other,
                                               worker->plan->epsilon);
        certain &= fabs(value) > radius;
        const int turn = value < 0;
        split_cone *passed = quadrants + (turn == from ? 2 + turn : turn);
        passed->facets |= near->on[a] & far->on[b];
        passed->seen |= (near->tag[a] & far->tag[b]) | tag_lane(lane);
    }
    return certain;
}

/* Tallies the regions that the last two cuts of a one-word cone make, without making vertices. A
 * quadrant is a region if it holds a vertex or part of an edge, and has a new facet towards each
 * neighbour that is one too. Returns false, tallying nothing, if the vertices are needed. */
OUT_OF_LINE bool tally_last_two_cuts(split_worker *worker, const split_cone *cone, unsigned cutting)
{
    const crease_arena mark = worker->arena;
    const int lane = lowest_bit(cutting), other = highest_bit(cutting);
    split_cone quadrants[4];
    slong strictly_inside = 0;
    EACH_BELOW (q, 4)
        cone_init(quadrants + q, &worker->arena, cone->count, 1);
    EACH_BELOW (turn, 2)
        select_pair(quadrants + 2 * turn, cone, tag_side(lane, turn), other, true);
    EACH_BELOW (q, 4)
        strictly_inside += quadrants[q].count;
    const bool done = strictly_inside == cone->count &&
                      pass_through_quadrants(quadrants, worker, cone, 0, lane, other) &&
                      pass_through_quadrants(quadrants, worker, cone, 1, lane, other);
    worker->arena = mark;
    if (!done)
        return false;
    EACH_BELOW (q, 4) {
        const bool region = quadrants[q].seen != 0;
        const int new_facets = (quadrants[q ^ 1].seen != 0) + (quadrants[q ^ 2].seen != 0);
        worker->degrees[bit_count(quadrants[q].facets & ~worker->wall_slots) + new_facets] +=
            region;
        worker->bounded += region & !(quadrants[q].seen & worker->far_walls);
    }
    worker->credit -= cone->count;
    return true;
}

#endif
