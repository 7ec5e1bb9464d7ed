#include "analysis/graph/sweep.h"

#include <assert.h>
#include <string.h>

#include "base/memory.h"

static slong bitmap_words(const crease_graph *graph)
{
    return (graph->nodes + 63) / 64;
}

void crease_sweep_init(crease_sweep *sweep, const crease_graph *graph)
{
    *sweep = (crease_sweep){.graph = graph,
                            .distance = crease_alloc(graph->nodes, sizeof(uint32_t)),
                            .order = crease_alloc(graph->nodes, sizeof(uint32_t)),
                            .seen = crease_alloc(bitmap_words(graph), sizeof(uint64_t)),
                            .touched = crease_alloc(bitmap_words(graph), sizeof(uint64_t))};
}

void crease_sweep_clear(crease_sweep *sweep)
{
    flint_free(sweep->distance);
    flint_free(sweep->order);
    flint_free(sweep->seen);
    flint_free(sweep->touched);
}

/* Each step appends the unseen neighbours of order[from .. to - 1], and returns the new end. */
static slong narrow_step(crease_sweep *sweep, slong from, slong to)
{
    const crease_graph *graph = sweep->graph;
    slong end = to;
    for (slong i = from; i < to; i++)
        for (slong e = graph->start[sweep->order[i]]; e < graph->start[sweep->order[i] + 1]; e++) {
            uint32_t v = graph->neighbour[e];
            uint64_t bit = UINT64_C(1) << v % 64;
            if (!(sweep->seen[v / 64] & bit))
                sweep->order[end++] = v;
            sweep->seen[v / 64] |= bit;
        }
    return end;
}

/* Marks neighbours without a branch, then reads the new nodes off 64 at a time. They come in
 * increasing order, so the next step moves forward through memory. */
static slong wide_step(crease_sweep *sweep, slong from, slong to)
{
    enum { AHEAD = 8 };
    const slong *start = sweep->graph->start;
    const uint32_t *neighbour = sweep->graph->neighbour;
    uint32_t *order = sweep->order;
    uint64_t *touched = sweep->touched;
    for (slong i = from; i < to; i++) {
        if (i + 2 * AHEAD < to) {
            __builtin_prefetch(start + order[i + 2 * AHEAD]);
            __builtin_prefetch(neighbour + start[order[i + AHEAD]]);
        }
        const uint32_t *last = neighbour + start[order[i] + 1];
        for (const uint32_t *v = neighbour + start[order[i]]; v < last; v++)
            touched[*v / 64] |= UINT64_C(1) << *v % 64;
    }
    slong end = to;
    for (slong w = 0, words = bitmap_words(sweep->graph); w < words; w++) {
        for (uint64_t fresh = touched[w] & ~sweep->seen[w]; fresh; fresh &= fresh - 1)
            order[end++] = (uint32_t)(64 * w + __builtin_ctzll(fresh));
        sweep->seen[w] |= touched[w];
    }
    return end;
}

void crease_sweep_from(crease_sweep *sweep, slong source)
{
    slong words = bitmap_words(sweep->graph), from = 0, to = 1;
    memset(sweep->seen, 0, (size_t)words * sizeof(uint64_t));
    memset(sweep->touched, 0, (size_t)words * sizeof(uint64_t));
    sweep->seen[source / 64] = UINT64_C(1) << source % 64;
    sweep->order[0] = (uint32_t)source;
    for (uint32_t distance = 0; from < to; distance++) {
        for (slong i = from; i < to; i++)
            sweep->distance[sweep->order[i]] = distance;
        slong end =
            8 * (to - from) < words ? narrow_step(sweep, from, to) : wide_step(sweep, from, to);
        from = to;
        to = end;
    }
    assert(to == sweep->graph->nodes);
}
