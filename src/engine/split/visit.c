/* From a finished cone to the region that a visitor sees. */
#include "engine/split/worker.h"

#include <string.h>

/* A neuron vanishes on a facet when it does at all its vertices. Fills a set for each slot. */
static void zeros_on_facets(uint64_t *zeros, const split_worker *worker, const split_cone *cone,
                            const uint64_t *facets)
{
    slong words = cone->words, zero_words = worker->zero_words;
    for (slong s = set_next(facets, words, 0); s >= 0; s = set_next(facets, words, s + 1))
        memset(zeros + s * zero_words, 0xFF, (size_t)zero_words * sizeof(uint64_t));
    for (slong v = 0; v < cone->count; v++) {
        const uint64_t *own = worker_zeros(worker, worker->vertex_of[tag_probe(cone->tag[v])]);
        for (slong j = 0; j < words; j++)
            for (uint64_t left = cone->on[v * words + j] & facets[j]; left; left &= left - 1)
                for (slong k = 0; k < zero_words; k++)
                    zeros[(64 * j + lowest_bit(left)) * zero_words + k] &= own[k];
    }
}

/* The first neuron from `from` on that is in zeros but does not vanish on the whole region. */
static slong next_zero(const split_worker *worker, const uint64_t *zeros, slong from)
{
    slong neuron = set_next(zeros, worker->zero_words, from);
    while (neuron >= 0 && worker->signs[neuron] == 0)
        neuron = set_next(zeros, worker->zero_words, neuron + 1);
    return neuron;
}

void crease_split_visit(split_worker *worker, const split_cone *cone, slong degree, bool bounded)
{
    crease_arena *arena = &worker->arena;
    const crease_arena mark = *arena;
    slong words = cone->words, zero_words = worker->zero_words;
    uint64_t *facets = crease_cone_facets(cone, arena);
    facets[0] &= ~worker->wall_slots;
    uint64_t *zeros = arena_take(arena, (size_t)(64 * words * zero_words) * sizeof(uint64_t));
    zeros_on_facets(zeros, worker, cone, facets);

    /* Sorts the slots by their first zeros. A neuron that is not zero on the region vanishes on at
     * most one facet, so there are no ties and the lists fit in `tracked` entries. */
    slong *slots = arena_take(arena, (size_t)(3 * degree + 1 + worker->tracked) * sizeof(slong));
    slong *firsts = slots + degree, *starts = firsts + degree, *listed = starts + degree + 1;
    for (slong f = 0, s = -1; f < degree; f++) {
        s = set_next(facets, words, s + 1);
        slong first = next_zero(worker, zeros + s * zero_words, 0), at = f;
        for (; at > 0 && firsts[at - 1] > first; at--) {
            firsts[at] = firsts[at - 1];
            slots[at] = slots[at - 1];
        }
        firsts[at] = first;
        slots[at] = s;
    }
    starts[0] = 0;
    for (slong f = 0, count = 0; f < degree; f++) {
        const uint64_t *own = zeros + slots[f] * zero_words;
        for (slong neuron = firsts[f]; neuron >= 0; neuron = next_zero(worker, own, neuron + 1))
            listed[count++] = neuron;
        starts[f + 1] = count;
    }
    crease_region region = {worker->signs, bounded && !worker->plan->space.never_bounded, degree,
                            starts, listed};
    if (!worker->visit(worker->context, worker->number, &region))
        crease_worker_abandon(worker, CREASE_ESTOPPED);
    *arena = mark;
}
