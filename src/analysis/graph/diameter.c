/* The diameter, from few searches.
 *
 * `lower` is the longest distance seen. A node is "open" until it is proved to be within `lower` of
 * every open node, so any longer distance is between two open nodes. A search from s closes each v
 * with d(v, s) + d(s, farthest open node) <= lower, and makes s a landmark. The landmarks together
 * bound every open pair, which gives `upper` and closes far more.
 *
 * Searches come in rounds of two, whatever the threads. The opening rounds start from a remote node
 * and a central one. Later rounds start from the pair with the highest bound: either it is a longer
 * pair, or it is where the landmarks know least. */
#include <crease/graph.h>

#include <string.h>

#include "analysis/graph/landmarks.h"
#include "analysis/graph/sweep.h"
#include "base/memory.h"
#include "base/threads.h"

/* In searches: a round, the opening, and when the landmarks close nodes. */
enum { ROUND = 2, OPENING = 8, FIRST_CLOSING = 16, CLOSING_INTERVAL = 8 };
enum { MIN_SHARED_NODES = 1 << 14, MIN_ROOM = 1 << 25 };

typedef struct {
    const crease_graph *graph;
    crease_diameter_options options;
    double deadline;
    crease_diameter *result;
    uint32_t *reach; /* per node: its longest distance to a source, or the maximum if it was one */
    uint32_t *open, *ceiling; /* the open nodes, and a bound on each one's distance to the others */
    crease_landmark_rows rows; /* one per open node */
    slong column;              /* of the last landmark */
    slong sources[ROUND];
    int source_count;
    atomic_int next_source;
    crease_sweep sweeps[ROUND];
} state;

static bool out_of_time(const void *context)
{
    const state *s = context;
    return crease_run_stopped(s->options.run) ||
           (s->options.time_limit > 0 && crease_seconds() >= s->deadline);
}

static void run_searches(void *context, int worker)
{
    state *s = context;
    (void)worker;
    for (int i; (i = atomic_fetch_add(&s->next_source, 1)) < s->source_count;)
        crease_sweep_from(s->sweeps + i, s->sources[i]);
}

static void raise_lower(state *s, const crease_sweep *sweep)
{
    slong nodes = s->graph->nodes, farthest = sweep->order[nodes - 1];
    if (sweep->distance[farthest] > s->result->lower) {
        s->result->lower = sweep->distance[farthest];
        s->result->ends[0] = sweep->order[0];
        s->result->ends[1] = farthest;
    }
    for (slong v = 0; v < nodes; v++)
        s->reach[v] = FLINT_MAX(s->reach[v], sweep->distance[v]);
    s->reach[sweep->order[0]] = UINT32_MAX;
}

/* Rows grow as they get fewer, in the memory that they had at first. When that is full, new
 * landmarks take turns in the last few columns. */
static void next_column(state *s)
{
    if (++s->column < s->rows.width)
        return;
    slong room = FLINT_MAX(CREASE_LANDMARK_GROUP * s->graph->nodes, MIN_ROOM);
    if (s->rows.count * (s->rows.width + CREASE_LANDMARK_GROUP) <= room)
        crease_landmarks_widen(&s->rows);
    else
        s->column -= CREASE_LANDMARK_GROUP / 2;
}

static void add_landmark(state *s, const crease_sweep *sweep)
{
    uint32_t farthest = 0;
    for (slong i = 0; i < s->rows.count; i++)
        farthest = FLINT_MAX(farthest, sweep->distance[s->open[i]]);
    next_column(s);
    for (slong i = 0; i < s->rows.count; i++) {
        uint32_t distance = sweep->distance[s->open[i]];
        s->ceiling[i] = FLINT_MIN(s->ceiling[i], distance + farthest);
        s->rows.distances[i * s->rows.width + s->column] = (int16_t)FLINT_MIN(distance, CREASE_FAR);
    }
}

/* Drops the nodes whose ceiling is low enough, and lowers `upper` to the highest one left. */
static void close_nodes(state *s)
{
    slong kept = 0, highest = s->result->lower, width = s->rows.width;
    for (slong i = 0; i < s->rows.count; i++) {
        if (s->ceiling[i] <= s->result->lower)
            continue;
        highest = FLINT_MAX(highest, s->ceiling[i]);
        memmove(s->rows.distances + kept * width, s->rows.distances + i * width,
                (size_t)width * sizeof(int16_t));
        s->ceiling[kept] = s->ceiling[i];
        s->open[kept++] = s->open[i];
    }
    s->rows.count = kept;
    s->result->upper = FLINT_MIN(s->result->upper, highest);
}

static void run_round(state *s)
{
    slong budget = s->options.max_searches;
    s->source_count = budget > 0 ? (int)FLINT_MIN(ROUND, budget - s->result->searches) : ROUND;
    s->next_source = 0;
    bool shared = s->graph->nodes > MIN_SHARED_NODES && crease_run_threads(s->options.run) > 1;
    crease_in_parallel(shared ? ROUND : 1, run_searches, s);
    for (int i = 0; i < s->source_count; i++) {
        raise_lower(s, s->sweeps + i);
        add_landmark(s, s->sweeps + i);
        s->result->searches++;
    }
    close_nodes(s);
    crease_run_report(s->options.run, "searches", (uint64_t)s->result->searches, -1);
}

static void choose_remote_and_central(state *s)
{
    slong remote = 0, central = 0;
    for (slong i = 1; i < s->rows.count; i++)
        if ((slong)s->ceiling[i] + s->reach[s->open[i]] >
            (slong)s->ceiling[remote] + s->reach[s->open[remote]])
            remote = i;
    for (slong v = 1; v < s->graph->nodes; v++)
        if (s->reach[v] < s->reach[central])
            central = v;
    s->sources[0] = s->open[remote];
    s->sources[1] = central;
}

static bool has_landmarks(const state *s)
{
    return s->result->upper <= CREASE_FAR;
}

/* Lowers `upper` to the highest bound of an open pair, and chooses that pair. If `closing`, which
 * costs more, it also closes every node that has no bound above `lower`. */
static void choose_highest_pair(state *s, bool closing)
{
    crease_pair_query query = {s->result->lower, out_of_time, s};
    bool *exceeds = closing ? crease_alloc(s->rows.count, sizeof(bool)) : NULL;
    slong pair[2], highest = crease_landmarks_highest(pair, exceeds, &s->rows, &query);
    for (int i = 0; i < ROUND && highest > query.limit; i++)
        s->sources[i] = s->open[pair[i]];
    if (highest >= 0) {
        s->result->upper = FLINT_MIN(s->result->upper, highest);
        for (slong i = 0; closing && i < s->rows.count; i++)
            s->ceiling[i] = exceeds[i] ? s->ceiling[i] : 0;
    }
    flint_free(exceeds);
    if (closing)
        close_nodes(s);
}

static bool is_over(const state *s)
{
    return s->result->lower == s->result->upper || out_of_time(s);
}

/* Returns false if no round should follow. */
static bool choose_sources(state *s)
{
    slong searches = s->result->searches;
    bool spent = searches == s->options.max_searches;
    if (is_over(s))
        return false;
    if (has_landmarks(s) && (searches >= OPENING || spent))
        choose_highest_pair(s, !spent && searches >= FIRST_CLOSING &&
                                   searches % CLOSING_INTERVAL == 0);
    else
        choose_remote_and_central(s);
    return !spent && !is_over(s);
}

void crease_graph_diameter(crease_diameter *diameter, const crease_graph *graph,
                           const crease_diameter_options *options)
{
    slong nodes = graph ? graph->nodes : 0;
    if (diameter)
        *diameter = (crease_diameter){0};
    if (!diameter || nodes == 0)
        return;
    state s = {.graph = graph,
               .options = options ? *options : (crease_diameter_options){0},
               .result = diameter,
               .reach = crease_alloc(nodes, sizeof(uint32_t)),
               .rows = {.count = nodes},
               .column = -1,
               .open = crease_alloc(nodes, sizeof(uint32_t)),
               .ceiling = crease_alloc(nodes, sizeof(uint32_t)),
               .sources = {0, nodes - 1}};
    s.deadline = crease_seconds() + s.options.time_limit;
    diameter->upper = nodes - 1;
    for (slong v = 0; v < nodes; v++) {
        s.open[v] = (uint32_t)v;
        s.ceiling[v] = UINT32_MAX;
    }
    for (int i = 0; i < ROUND; i++)
        crease_sweep_init(s.sweeps + i, graph);
    do
        run_round(&s);
    while (choose_sources(&s));
    for (int i = 0; i < ROUND; i++)
        crease_sweep_clear(s.sweeps + i);
    flint_free(s.reach);
    flint_free(s.open);
    flint_free(s.ceiling);
    flint_free(s.rows.distances);
}
