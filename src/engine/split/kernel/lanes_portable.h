/* The kernel's primitives in plain C. This file states what each one does; the other instruction
 * sets may differ from it only by fusing the two roundings of lanes_fma into one. */
#ifndef CREASE_ENGINE_SPLIT_KERNEL_LANES_PORTABLE_H
#define CREASE_ENGINE_SPLIT_KERNEL_LANES_PORTABLE_H

#include <math.h>
#include <string.h>

#include "engine/split/kernel/inline.h"

typedef struct {
    double at[LANES];
} lanes;
enum { LANES_IN_REGISTERS = 4 };

#define EACH_LANE(expression)                                                                      \
    lanes result;                                                                                  \
    EACH_BELOW (i, LANES)                                                                          \
        result.at[i] = (expression);                                                               \
    return result

INLINE lanes lanes_load(const double *from)
{
    EACH_LANE(from[i]);
}

INLINE void lanes_store(double *to, lanes a)
{
    memcpy(to, a.at, sizeof a.at);
}

INLINE lanes lanes_all(double x)
{
    EACH_LANE(x);
}

INLINE lanes lanes_add(lanes a, lanes b)
{
    EACH_LANE(a.at[i] + b.at[i]);
}

INLINE lanes lanes_sub(lanes a, lanes b)
{
    EACH_LANE(a.at[i] - b.at[i]);
}

INLINE lanes lanes_mul(lanes a, lanes b)
{
    EACH_LANE(a.at[i] * b.at[i]);
}

INLINE lanes lanes_fma(lanes a, lanes b, lanes c)
{
    EACH_LANE(a.at[i] * b.at[i] + c.at[i]);
}

INLINE lanes lanes_abs(lanes a)
{
    EACH_LANE(fabs(a.at[i]));
}

INLINE lanes lanes_min(lanes a, lanes b)
{
    EACH_LANE(a.at[i] < b.at[i] ? a.at[i] : b.at[i]);
}

INLINE lanes lanes_max(lanes a, lanes b)
{
    EACH_LANE(a.at[i] > b.at[i] ? a.at[i] : b.at[i]);
}

/* Bit i is set when a > b in lane i. */
INLINE unsigned lanes_greater(lanes a, lanes b)
{
    unsigned mask = 0;
    for (int i = 0; i < LANES; i++)
        mask |= (unsigned)(a.at[i] > b.at[i]) << i;
    return mask;
}

/* The bits of word that mask selects, packed at the low end. */
INLINE uint64_t pack_bits(uint64_t word, uint64_t mask)
{
    uint64_t packed = 0;
    for (word &= mask; word; word &= word - 1)
        packed |= UINT64_C(1) << bit_count(mask & ((word & -word) - 1));
    return packed;
}

/* Sets side's facets and seen from the vertices of a one-word cone whose tags have `bit`. If
 * `keep`, also fills side with them, and may write LANES entries more. */
INLINE void select_side(split_cone *side, const split_cone *cone, uint64_t bit, bool keep)
{
    uint64_t facets = 0, seen = 0;
    slong count = 0;
    for (slong v = 0, end = cone->count; v < end; v++) {
        uint64_t on = cone->on[v], tag = cone->tag[v], chosen = (tag & bit) != 0;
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

/* Writes base + b for each b < count such that others[b] lacks at most one bit of `on`, and returns
 * how many there are. May write LANES entries more. */
INLINE slong list_neighbours(uint64_t *edges, uint64_t base, uint64_t on, const uint64_t *others,
                             slong count)
{
    slong found = 0;
    for (slong b = 0; b < count; b++) {
        uint64_t lacking = on & ~others[b];
        edges[found] = base + (uint64_t)b;
        found += (lacking & (lacking - 1)) == 0;
    }
    return found;
}

#endif
