/* The diameter, from few searches.
 *
 * `lower` is the longest distance seen. A node is "open" until it is proved to be within `lower` of
 * every open node; so any longer distance is between two open nodes. A search from s closes each v
 * with d(v, s) + d(s, farthest open node) <= lower, and makes s a landmark.
 *
 * Searches come in rounds of two, whatever the threads. The opening rounds start from a remote
 * node, to raise `lower`, and from a central one, to close most of the graph. After that the open
 * nodes are closed in order by the landmarks' bounds, and a round starts from the first pair that
 * resists. */
#include <crease/graph.h>

#include "base/memory.h"
#include "base/threads.h"
#include "graph/landmarks.h"
#include "graph/sweep.h"

#include <stdlib.h>
#define TUNE(name, value) (getenv(name) ? atoi(getenv(name)) : value)
enum { ROUND = 2, PARALLEL_NODES = 1 << 14 };
#define UNSTORED TUNE("U", 6)
#define OPENING TUNE("O", 24)
#define KEPT TUNE("K", 12)

typedef struct {
    const crease_graph *graph;
    crease_diameter_options options;
    double deadline;
    crease_diameter *result;
    uint32_t *reach; /* per node: its longest distance to a source, or the maximum if it was one */
    slong open_count;
    uint32_t *open, *ceiling; /* the open nodes, and a bound on each one's distance to the others */
    crease_landmark_row *rows; /* per open node; NULL in the first searches, while most are open */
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

/* The first landmarks are kept for good, and the later ones take turns in the other columns. */
static slong column_of(slong search)
{
    slong landmark = search - UNSTORED;
    return landmark < KEPT ? landmark : KEPT + (landmark - KEPT) % (CREASE_LANDMARKS - KEPT);
}

static void lower_ceilings(state *s, const crease_sweep *sweep)
{
    uint32_t farthest = 0;
    for (slong i = 0; i < s->open_count; i++)
        farthest = FLINT_MAX(farthest, sweep->distance[s->open[i]]);
    slong column = column_of(s->result->searches++);
    for (slong i = 0; i < s->open_count; i++) {
        uint32_t distance = sweep->distance[s->open[i]];
        s->ceiling[i] = FLINT_MIN(s->ceiling[i], distance + farthest);
        if (s->rows)
            s->rows[i].to[column] = (int16_t)FLINT_MIN(distance, CREASE_FAR);
    }
}

/* Drops the nodes whose ceiling is low enough, and lowers `upper` to the highest one left. */
static void close_nodes(state *s)
{
    slong kept = 0, highest = s->result->lower;
    for (slong i = 0; i < s->open_count; i++) {
        if (s->ceiling[i] <= s->result->lower)
            continue;
        highest = FLINT_MAX(highest, s->ceiling[i]);
        if (s->rows)
            s->rows[kept] = s->rows[i];
        s->ceiling[kept] = s->ceiling[i];
        s->open[kept++] = s->open[i];
    }
    s->open_count = kept;
    s->result->upper = FLINT_MIN(s->result->upper, highest);
}

static void start_landmarks(state *s)
{
    s->rows = crease_alloc(s->open_count, sizeof(crease_landmark_row));
    for (slong i = 0; i < s->open_count; i++)
        for (int c = 0; c < CREASE_LANDMARKS; c++)
            s->rows[i].to[c] = CREASE_FAR;
}

static void run_round(state *s)
{
    slong budget = s->options.max_searches;
    s->source_count = budget > 0 ? (int)FLINT_MIN(ROUND, budget - s->result->searches) : ROUND;
    s->next_source = 0;
    bool shared = s->graph->nodes > PARALLEL_NODES && crease_run_threads(s->options.run) > 1;
    crease_in_parallel(shared ? ROUND : 1, run_searches, s);
    if (s->result->searches == UNSTORED)
        start_landmarks(s);
    for (int i = 0; i < s->source_count; i++) {
        raise_lower(s, s->sweeps + i);
        lower_ceilings(s, s->sweeps + i);
    }
    close_nodes(s);
    crease_run_report(s->options.run, "searches", (uint64_t)s->result->searches, -1);
    if (TUNE("V", 0))
        fprintf(stderr, "%ld: %ld..%ld open %ld t %.2f\n", s->result->searches, s->result->lower,
                s->result->upper, s->open_count, crease_seconds() - s->deadline);
}

static void choose_remote_and_central(state *s)
{
    slong remote = 0, central = 0;
    for (slong i = 1; i < s->open_count; i++)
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
    return s->rows && s->result->upper <= CREASE_FAR;
}

/* Returns false if no round should follow, since every node is closed or time is up. */
static bool choose_resisting_pair(state *s)
{
    slong pair[2];
    if (!crease_landmarks_far_pair(pair, s->rows, s->open_count, s->result->lower, out_of_time,
                                   s)) {
        s->result->upper = s->result->lower;
        return false;
    }
    for (slong i = 0; i < pair[0]; i++)
        s->ceiling[i] = 0;
    for (int i = 0; i < ROUND && pair[1] >= 0; i++)
        s->sources[i] = s->open[pair[i]];
    return pair[1] >= 0;
}

/* Lowers `upper` to the highest bound of any open pair, by bisection. */
static void tighten_upper(state *s)
{
    slong low = s->result->lower, pair[2];
    while (has_landmarks(s) && low < s->result->upper && !out_of_time(s)) {
        slong limit = (low + s->result->upper) / 2;
        if (crease_landmarks_far_pair(pair, s->rows, s->open_count, limit, out_of_time, s))
            low = limit + 1;
        else
            s->result->upper = limit;
    }
}

static bool choose_sources(state *s)
{
    slong searches = s->result->searches;
    bool spent = searches == s->options.max_searches;
    /* The clock may run out at any moment, so under it the bound is tightened as work doubles. */
    if (spent ||
        (s->options.time_limit > 0 && searches >= OPENING / 2 && !(searches & (searches - 1))))
        tighten_upper(s);
    if (spent || s->result->lower == s->result->upper || out_of_time(s))
        return false;
    if (searches >= OPENING && has_landmarks(s))
        return choose_resisting_pair(s);
    choose_remote_and_central(s);
    return true;
}

void crease_graph_diameter(crease_diameter *diameter, const crease_graph *graph,
                           const crease_diameter_options *options)
{
    slong nodes = graph->nodes;
    state s = {.graph = graph,
               .options = options ? *options : (crease_diameter_options){0},
               .result = diameter,
               .reach = crease_alloc(nodes, sizeof(uint32_t)),
               .open_count = nodes,
               .open = crease_alloc(nodes, sizeof(uint32_t)),
               .ceiling = crease_alloc(nodes, sizeof(uint32_t)),
               .sources = {0, nodes - 1}};
    s.deadline = crease_seconds() + s.options.time_limit;
    *diameter = (crease_diameter){.upper = nodes - 1};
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
    flint_free(s.rows);
}
