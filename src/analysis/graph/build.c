/* From the regions and their facets to the graph.
 *
 * A cell lies in a region's closure exactly when each of its non-zero signs is the region's. So if
 * a facet adds one zero to its region, and flipping that sign gives a region, that is the
 * neighbour. Every other facet is "loose": it is listed under its own signs, which turn up exactly
 * twice, and the two regions are joined. */
#include <crease/graph.h>
#include <crease/walk.h>

#include <assert.h>
#include <string.h>

#include "analysis/graph/nodes.h"
#include "base/fail.h"
#include "base/memory.h"
#include "base/threads.h"

#define NO_NODE UINT32_MAX
enum { LINK_CHUNK = 1 << 14, UNREPORTED_BYTES = 1 << 20 };

/* A region's record is its signs, then a mask with the bit that flips the sign set for each facet
 * that adds one zero. A loose facet's record is its signs, then its region's. */
typedef struct {
    crease_records regions, loose;
    int64_t bytes;    /* not yet added to the builder's total */
    char padding[64]; /* keeps workers off each other's cache lines */
} worker_lists;

typedef struct {
    crease_graph *graph;
    const crease_run *run;
    slong words;
    int threads;
    worker_lists *lists; /* one per worker */
    crease_records regions, loose;
    _Atomic int64_t bytes;
    atomic_long next_node;
} builder;

void crease_graph_init(crease_graph *graph)
{
    *graph = (crease_graph){0};
}

void crease_graph_clear(crease_graph *graph)
{
    flint_free(graph->start);
    flint_free(graph->neighbour);
    flint_free(graph->packed_signs);
}

void crease_graph_signs(int8_t *signs, const crease_graph *graph, slong node)
{
    if (!signs || !graph || node < 0 || node >= graph->nodes)
        return;
    const uint64_t *packed = graph->packed_signs + node * crease_packed_words(graph->neurons);
    crease_unpack(signs, packed, graph->neurons);
}

slong crease_graph_find(const crease_graph *graph, const int8_t *signs)
{
    if (!graph || !signs)
        return -1;
    crease_records nodes = crease_graph_records(graph);
    uint64_t *key = crease_alloc(nodes.words, sizeof(uint64_t));
    crease_pack(key, signs, graph->neurons);
    slong node = crease_records_seek(&nodes, key, 0);
    bool found = crease_records_match(&nodes, node, key);
    flint_free(key);
    return found ? node : -1;
}

static void add_loose(crease_records *loose, const uint64_t *region, const slong *zeros,
                      slong count)
{
    uint64_t *facet = crease_records_push(loose);
    for (slong w = 0; w < loose->words; w++)
        facet[w] = facet[loose->words + w] = region[w];
    for (slong z = 0; z < count; z++)
        crease_packed_set(facet, zeros[z], 0);
}

static crease_status collect(void *context, crease_cursor *cursor, crease_error *err)
{
    builder *b = context;
    const crease_region *region = crease_cursor_region(cursor);
    worker_lists *lists = b->lists + crease_cursor_worker(cursor);
    uint64_t *record = crease_records_push(&lists->regions);
    slong records = 1;
    crease_pack(record, region->signs, b->graph->neurons);
    for (slong f = 0; f < region->degree; f++) {
        const slong *zeros = region->facet_zeros + region->facet_start[f];
        slong count = region->facet_start[f + 1] - region->facet_start[f];
        if (count == 1 && region->signs[*zeros] != 0) {
            record[b->words + *zeros / 32] |= UINT64_C(2) << crease_packed_shift(*zeros);
        } else {
            add_loose(&lists->loose, record, zeros, count);
            records++;
        }
    }
    lists->bytes += records * 16 * b->words + 8 + 4 * region->degree;
    if (lists->bytes < UNREPORTED_BYTES)
        return CREASE_OK;
    b->bytes += lists->bytes;
    lists->bytes = 0;
    if (b->bytes <= CREASE_MAX_GRAPH_BYTES)
        return CREASE_OK;
    return crease_fail(err, CREASE_ELIMIT,
                       "the graph needs more than the limit of %d GB; use a smaller box",
                       (int)(CREASE_MAX_GRAPH_BYTES >> 30));
}

static void gather_loose(builder *b)
{
    for (int t = 0; t < b->threads; t++)
        crease_records_take(&b->loose, &b->lists[t].loose);
}

static slong loose_region(const builder *b, slong index)
{
    return crease_records_seek(&b->regions, crease_record(&b->loose, index) + b->words, 0);
}

/* Gives each node as many empty slots as it has facets. */
static void lay_out(builder *b)
{
    crease_graph *graph = b->graph;
    graph->nodes = b->regions.count;
    graph->start = crease_alloc(graph->nodes + 1, sizeof(slong));
    for (slong i = 0; i < b->loose.count; i++)
        graph->start[loose_region(b, i) + 1]++;
    for (slong v = 0; v < graph->nodes; v++) {
        const uint64_t *mask = crease_record(&b->regions, v) + b->words;
        graph->start[v + 1] += graph->start[v];
        for (slong w = 0; w < b->words; w++)
            graph->start[v + 1] += __builtin_popcountll(mask[w]);
    }
    slong slots = graph->start[graph->nodes];
    graph->edges = slots / 2;
    graph->neighbour = crease_alloc(slots, sizeof(uint32_t));
    memset(graph->neighbour, 0xFF, (size_t)slots * sizeof(uint32_t));
}

/* Empty slots hold the largest value, so they stay last while the list is kept sorted. */
static void add_neighbour(crease_graph *graph, slong node, slong neighbour)
{
    uint32_t *first = graph->neighbour + graph->start[node];
    uint32_t *slot = graph->neighbour + graph->start[node + 1] - 1;
    assert(slot >= first && *slot == NO_NODE);
    for (; slot > first && slot[-1] > neighbour; slot--)
        slot[0] = slot[-1];
    *slot = (uint32_t)neighbour;
}

/* Flipping one neuron in one direction keeps the order of the nodes, so each of these has a cursor
 * that only moves forward. */
static void link_flips(builder *b, crease_records *loose, slong node, slong *cursors, uint64_t *key)
{
    const uint64_t *record = crease_record(&b->regions, node);
    memcpy(key, record, (size_t)b->words * sizeof(uint64_t));
    for (slong w = 0; w < b->words; w++)
        for (uint64_t mask = record[b->words + w]; mask; mask &= mask - 1) {
            uint64_t bit = mask & -mask;
            slong neuron = 32 * w + __builtin_clzll(bit) / 2;
            slong *cursor = cursors + 2 * neuron + ((key[w] & bit) != 0);
            key[w] ^= bit;
            *cursor = crease_records_seek(&b->regions, key, *cursor);
            if (crease_records_match(&b->regions, *cursor, key))
                add_neighbour(b->graph, node, *cursor);
            else
                add_loose(loose, record, &neuron, 1);
            key[w] ^= bit;
        }
}

static void link_chunks(void *context, int worker)
{
    builder *b = context;
    slong *cursors = crease_alloc(2 * b->graph->neurons, sizeof(slong)), first;
    uint64_t *key = crease_alloc(b->words, sizeof(uint64_t));
    while (!crease_run_stopped(b->run) &&
           (first = atomic_fetch_add(&b->next_node, LINK_CHUNK)) < b->graph->nodes)
        for (slong v = first; v < FLINT_MIN(first + LINK_CHUNK, b->graph->nodes); v++)
            link_flips(b, &b->lists[worker].loose, v, cursors, key);
    flint_free(cursors);
    flint_free(key);
}

static void link_loose(builder *b)
{
    crease_records_sort(&b->loose);
    for (slong i = 0; i < b->loose.count; i += 2) {
        assert(crease_records_match(&b->loose, i + 1, crease_record(&b->loose, i)));
        slong u = loose_region(b, i), v = loose_region(b, i + 1);
        add_neighbour(b->graph, u, v);
        add_neighbour(b->graph, v, u);
    }
}

/* Hands the regions' signs, without their masks, over to the graph. */
static void keep_signs(builder *b)
{
    size_t size = (size_t)b->words * sizeof(uint64_t);
    for (slong v = 1; v < b->regions.count; v++)
        memcpy(b->regions.items + v * b->words, crease_record(&b->regions, v), size);
    b->graph->packed_signs = flint_realloc(b->regions.items, (size_t)b->regions.count * size);
    b->regions.items = NULL;
}

/* Returns false after a stop. */
static bool assemble(builder *b)
{
    for (int t = 0; t < b->threads; t++)
        crease_records_take(&b->regions, &b->lists[t].regions);
    crease_records_sort(&b->regions);
    gather_loose(b);
    lay_out(b);
    crease_in_parallel(b->regions.count > LINK_CHUNK ? b->threads : 1, link_chunks, b);
    if (crease_run_stopped(b->run))
        return false;
    gather_loose(b);
    link_loose(b);
    keep_signs(b);
    return true;
}

crease_status crease_graph_build(crease_graph *graph, crease_counts *counts, const crease_net *net,
                                 const crease_count_options *options, crease_error *err)
{
    const crease_count_options chosen = options ? *options : (crease_count_options){0};
    CREASE_REQUIRE(graph && net && !chosen.visit && !chosen.checkpoint, err);
    crease_graph_clear(graph);
    *graph = (crease_graph){.neurons = net->neurons};
    slong words = crease_packed_words(net->neurons);
    crease_records empty = crease_records_new(net->neurons, words);
    builder b = {.graph = graph,
                 .run = chosen.run,
                 .words = words,
                 .threads = crease_run_threads(chosen.run),
                 .regions = empty,
                 .loose = empty};
    b.lists = crease_alloc(b.threads, sizeof(worker_lists));
    for (int t = 0; t < b.threads; t++)
        b.lists[t].regions = b.lists[t].loose = empty;
    const crease_walk_options walk = {.box = chosen.box,
                                      .engine = chosen.engine,
                                      .run = chosen.run,
                                      .cells = chosen.cells,
                                      .leaf = collect,
                                      .context = &b};
    crease_status status = crease_walk(counts, net, &walk, err);
    if (status == CREASE_OK && !assemble(&b)) {
        status = crease_fail(err, CREASE_ESTOPPED, "stopped before the graph was complete");
        crease_graph_clear(graph);
        crease_graph_init(graph);
    }

    for (int t = 0; t < b.threads; t++) {
        crease_records_clear(&b.lists[t].regions);
        crease_records_clear(&b.lists[t].loose);
    }
    flint_free(b.lists);
    crease_records_clear(&b.regions);
    crease_records_clear(&b.loose);
    return status;
}
