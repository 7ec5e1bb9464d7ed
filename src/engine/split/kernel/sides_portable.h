/* The kernel's primitives on a cone's vertices, in plain C. This file states what each does. */
#ifndef CREASE_ENGINE_SPLIT_KERNEL_SIDES_PORTABLE_H
#define CREASE_ENGINE_SPLIT_KERNEL_SIDES_PORTABLE_H

#include "engine/split/kernel/inline.h"
#include "exact/lanes/portable.h"

/* The bits of word that mask selects, packed at the low end. */
INLINE uint64_t pack_bits(uint64_t word, uint64_t mask)
{
    uint64_t packed = 0;
    for (word &= mask; word; word &= word - 1)
        packed |= UINT64_C(1) << bit_count(mask & ((word & -word) - 1));
    return packed;
}

/* Sets side's facets and seen from the vertices of a one-word cone whose tags have all `bits`. If
 * `keep`, also fills side with them, and may write LANES entries more. */
INLINE void select_side(split_cone *side, const split_cone *cone, uint64_t bits, bool keep)
{
    uint64_t facets = 0, seen = 0;
    slong count = 0;
    for (slong v = 0, end = cone->count; v < end; v++) {
        uint64_t on = cone->on[v], tag = cone->tag[v], chosen = (tag & bits) == bits;
        facets |= on & -chosen;
        seen |= tag & -chosen;
        if (keep) {
            side->on[count] = on;
            side->tag[count] = tag;
            count += (slong)chosen;
        }
    }
    side->count = count;
    side->facets = facets;
    side->seen = seen;
}

/* Does that for both sides of a lane, among the vertices that have all `bits`. */
INLINE void select_pair(split_cone *side, const split_cone *cone, uint64_t bits, int lane,
                        bool keep)
{
    EACH_BELOW (turn, 2)
        select_side(side + turn, cone, bits | tag_side(lane, turn), keep);
}

/* A side of a one-word cone with these facets, made ready for list_neighbours. It may take from the
 * arena. */
typedef struct {
    const uint64_t *on;
    slong count;
} far_side;

INLINE void far_side_init(far_side *far, const split_cone *side, uint64_t facets,
                          crease_arena *arena)
{
    (void)facets, (void)arena;
    *far = (far_side){side->on, side->count};
}

/* Writes base + b for each vertex b of `far` that lacks at most one facet of `on`, and returns how
 * many there are. May write LANES entries more. */
INLINE slong list_neighbours(uint64_t *edges, uint64_t base, uint64_t on, const far_side *far)
{
    const uint64_t *others = far->on;
    const slong count = far->count;
    slong found = 0;
    for (slong b = 0; b < count; b++) {
        uint64_t lacking = on & ~others[b];
        edges[found] = base + (uint64_t)b;
        found += (lacking & (lacking - 1)) == 0;
    }
    return found;
}

#endif
