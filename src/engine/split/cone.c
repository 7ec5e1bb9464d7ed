/* The steps of a split in their general form, for any number of facets and any degeneracy. */
#include "engine/split/cone.h"

#include <string.h>

static uint64_t *empty_set(crease_arena *arena, slong words)
{
    size_t bytes = (size_t)words * sizeof(uint64_t);
    return memset(arena_take(arena, bytes), 0, bytes);
}

void crease_cone_grow(split_cone *cone, crease_arena *arena, slong capacity, slong words)
{
    split_cone grown = cone_new(arena, capacity, words);
    for (slong v = 0; v < cone->count; v++) {
        grown.tag[v] = cone->tag[v];
        for (slong k = 0; k < words; k++)
            grown.on[v * words + k] = k < cone->words ? cone->on[v * cone->words + k] : 0;
    }
    cone->on = grown.on;
    cone->tag = grown.tag;
    cone->words = words;
}

uint64_t *crease_cone_facets(const split_cone *cone, crease_arena *arena)
{
    uint64_t *facets = empty_set(arena, cone->words);
    for (slong k = 0; k < cone->words; k++)
        for (slong v = 0; v < cone->count; v++)
            facets[k] |= cone->on[v * cone->words + k];
    return facets;
}

slong crease_cone_free_slot(split_cone *cone, crease_arena *arena, int walls)
{
    const uint64_t *facets = crease_cone_facets(cone, arena);
    slong slot = walls;
    while (slot < 64 * cone->words && set_has(facets, slot))
        slot++;
    if (slot == 64 * cone->words)
        crease_cone_grow(cone, arena, cone->count, cone->words + 1);
    return slot;
}

void crease_cone_gather(split_cone *side, const split_cone *cone, uint64_t bit)
{
    slong words = cone->words;
    for (slong v = 0; v < cone->count; v++) {
        if (!(cone->tag[v] & bit))
            continue;
        memcpy(side->on + side->count * words, cone->on + v * words, (size_t)words * 8);
        side->tag[side->count++] = cone->tag[v];
        side->seen |= cone->tag[v];
    }
}

/* Two vertices share an edge when no third lies on all the facets that they share. */
static bool only_two_on(const split_cone *cone, const uint64_t *shared)
{
    slong found = 0;
    for (slong v = 0; v < cone->count && found <= 2; v++)
        found += set_contains(cone->on + v * cone->words, shared, cone->words);
    return found == 2;
}

slong crease_cone_edges(uint64_t *edges, uint64_t base, const split_cone *cone, const uint64_t *on,
                        const split_cone *other, slong simple, crease_arena *arena)
{
    const crease_arena mark = *arena;
    slong words = cone->words, count = 0;
    uint64_t *shared = empty_set(arena, words);
    for (slong b = 0; b < other->count; b++) {
        for (slong k = 0; k < words; k++)
            shared[k] = on[k] & other->on[b * words + k];
        if (set_size(shared, words) < simple - 1)
            continue;
        /* Any simple - 1 facets of a simple vertex meet in an edge. */
        if (set_size(on, words) == simple || set_size(other->on + b * words, words) == simple ||
            only_two_on(cone, shared))
            edges[count++] = base + (uint64_t)b;
    }
    *arena = mark;
    return count;
}

void crease_cone_add_zeros(split_cone *side, const split_cone *cone, int lane, slong slot,
                           crease_arena *arena)
{
    slong words = cone->words;
    const uint64_t *kept = words == 1 ? &side->facets : crease_cone_facets(side, arena);
    for (slong v = 0; v < cone->count; v++) {
        if (cone->tag[v] & tag_lane(lane))
            continue;
        uint64_t *on = side->on + side->count * words;
        for (slong k = 0; k < words; k++)
            on[k] = cone->on[v * words + k] & kept[k];
        set_put(on, slot, true);
        side->tag[side->count++] = cone->tag[v];
        side->seen |= cone->tag[v];
    }
}
