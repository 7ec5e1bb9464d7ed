/* A region while it is being split: its vertices, and the facets that each lies on.
 *
 * Every facet holds a slot, a bit that is reused once the facet is gone. The walls keep the lowest
 * slots for good. `on` never names anything but a true facet, so the degree is a popcount. */
#ifndef CREASE_ENGINE_SPLIT_CONE_H
#define CREASE_ENGINE_SPLIT_CONE_H

#include <crease/number.h>

#include "base/arena.h"
#include "base/bits.h"

/* A vertex's tag holds, from the low end: the lanes of the current batch that are positive there;
 * those that are negative; the walls that it lies on, facets or not; and the number of its probe.
 */
enum { TAG_NEGATIVE = 8, TAG_WALLS = 16, TAG_PROBE = 40, ALL_LANES = 0xFF };
#define TAG_WALL_BITS (((UINT64_C(1) << (TAG_PROBE - TAG_WALLS)) - 1) << TAG_WALLS)

typedef struct {
    uint64_t *on;  /* `words` for each vertex */
    uint64_t *tag; /* both arrays may be read for 8 entries past the end */
    slong count, words;
    uint64_t facets; /* the union of `on`, kept only while words is 1 */
    uint64_t seen;   /* the union of the tags */
} split_cone;

/* The tag bits of one lane's two signs. */
static inline uint64_t tag_lane(int lane)
{
    return (UINT64_C(1) | UINT64_C(1) << TAG_NEGATIVE) << lane;
}

/* The tag bit of a lane's positive (turn 0) or negative (turn 1) sign. */
static inline uint64_t tag_side(int lane, int turn)
{
    return UINT64_C(1) << (lane + turn * TAG_NEGATIVE);
}

/* The tag bits of both signs of each lane in a mask. */
static inline uint64_t both_signs(unsigned lane_mask)
{
    return lane_mask | (uint64_t)lane_mask << TAG_NEGATIVE;
}

static inline unsigned positive_lanes(uint64_t tag)
{
    return tag & ALL_LANES;
}

static inline unsigned negative_lanes(uint64_t tag)
{
    return tag >> TAG_NEGATIVE & ALL_LANES;
}

static inline unsigned lanes_with_sign(uint64_t tag)
{
    return (tag | tag >> TAG_NEGATIVE) & ALL_LANES;
}

/* In a union of tags, the lanes that are positive at one vertex and negative at another. */
static inline unsigned crossing_lanes(uint64_t tags)
{
    return tags & tags >> TAG_NEGATIVE & ALL_LANES;
}

static inline slong tag_probe(uint64_t tag)
{
    return (slong)(tag >> TAG_PROBE);
}

/* The tag, without signs, of a probe on the walls that `walls` has as a tag. */
static inline uint64_t tag_new(slong probe, uint64_t walls)
{
    return (walls & TAG_WALL_BITS) | (uint64_t)probe << TAG_PROBE;
}

/* Makes an empty cone with room for `capacity` vertices. */
static inline void cone_init(split_cone *cone, crease_arena *arena, slong capacity, slong words)
{
    size_t entries = ((size_t)capacity + 15) & ~(size_t)7;
    cone->tag = arena_take(arena, entries * (size_t)(words + 1) * sizeof(uint64_t));
    cone->on = cone->tag + entries;
    cone->words = words;
    cone->count = 0;
    cone->facets = cone->seen = 0;
}

/* Moves cone to new arrays with room for `capacity` vertices of `words`, no fewer than it has. */
void crease_cone_grow(split_cone *cone, crease_arena *arena, slong capacity, slong words);

/* The slots of cone's facets, in the arena. */
uint64_t *crease_cone_facets(const split_cone *cone, crease_arena *arena);

/* A slot that no facet and none of the `walls` holds. Widens cone if need be. */
slong crease_cone_free_slot(split_cone *cone, crease_arena *arena, int walls);

/* Appends the vertices of cone whose tags have `bit` to side. */
void crease_cone_gather(split_cone *side, const split_cone *cone, uint64_t bit);

#endif
