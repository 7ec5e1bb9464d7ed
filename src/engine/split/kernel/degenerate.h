/* The steps of a split in their general form, for any number of facets and any degeneracy. */
#ifndef CREASE_ENGINE_SPLIT_KERNEL_DEGENERATE_H
#define CREASE_ENGINE_SPLIT_KERNEL_DEGENERATE_H

#include "engine/split/kernel/inline.h"

/* Two vertices share an edge when no third lies on all the facets that they share. */
INLINE bool only_two_on(const split_cone *cone, const uint64_t *a, const uint64_t *b, slong words)
{
    slong found = 0;
    for (slong v = 0; v < cone->count && found <= 2; v++) {
        uint64_t lacking = 0;
        for (slong k = 0; k < words; k++)
            lacking |= a[k] & b[k] & ~cone->on[v * words + k];
        found += !lacking;
    }
    return found == 2;
}

/* Writes base + b for each vertex b of `other` that shares an edge of cone with the vertex `on`,
 * and returns how many there are. A simple vertex lies on `simple` facets. */
INLINE slong list_any_edges(uint64_t *edges, uint64_t base, const split_cone *cone,
                            const uint64_t *on, const split_cone *other, slong simple, slong words)
{
    slong count = 0;
    for (slong b = 0; b < other->count; b++) {
        const uint64_t *end = other->on + b * words;
        slong shared = 0;
        for (slong k = 0; k < words; k++)
            shared += bit_count(on[k] & end[k]);
        if (shared < simple - 1)
            continue;
        /* Any simple - 1 facets of a simple vertex meet in an edge. */
        if (set_size(on, words) == simple || set_size(end, words) == simple ||
            only_two_on(cone, on, end, words))
            edges[count++] = base + (uint64_t)b;
    }
    return count;
}

/* Appends the vertices of cone at which `lane` vanishes to both sides, which have all their others.
 * They gain `slot`, and lose the facets that have no vertex strictly on that side. */
INLINE void add_zeros(split_cone *side, const split_cone *cone, int lane, slong slot,
                      crease_arena *arena, slong words)
{
    const uint64_t *kept[2], *tags = cone->tag, nonzero = tag_lane(lane);
    EACH_BELOW (turn, 2)
        kept[turn] = words == 1 ? &side[turn].facets : crease_cone_facets(side + turn, arena);
    for (slong v = 0, end = cone->count; v < end; v++) {
        if (tags[v] & nonzero)
            continue;
        EACH_BELOW (turn, 2) {
            uint64_t *on = side[turn].on + side[turn].count * words;
            for (slong k = 0; k < words; k++)
                on[k] = cone->on[v * words + k] & kept[turn][k];
            set_put(on, slot, true);
            side[turn].tag[side[turn].count++] = tags[v];
            side[turn].seen |= tags[v];
        }
    }
}

#endif
