/* Cones with any number of facets. */
#include "engine/split/cone.h"

#include <string.h>

void crease_cone_grow(split_cone *cone, crease_arena *arena, slong capacity, slong words)
{
    split_cone grown;
    cone_init(&grown, arena, capacity, words);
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
    uint64_t *facets = arena_take(arena, (size_t)cone->words * sizeof(uint64_t));
    memset(facets, 0, (size_t)cone->words * sizeof(uint64_t));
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
