/* A shortest path, by whichever of two methods ends first. An A* search examines only the regions
 * near the way, but each at a high price. Enumerating the whole graph is cheap per region, but
 * there may be too many. They take turns, with allowances that grow in step. */
#include <crease/graph.h>

#include "analysis/graph/astar.h"
#include "analysis/graph/capped.h"
#include "analysis/graph/sweep.h"
#include "base/fail.h"
#include "base/memory.h"
#include "engine/simplex/probe.h"
#include "network/domain.h"

enum { DEFAULT_LIMIT = 1000000, FIRST_ALLOWANCE = 1024, GROWTH = 4, REGIONS_PER_STEP = 128 };

void crease_path_clear(crease_path *path)
{
    flint_free(path->signs);
}

static void path_in_graph(crease_path *path, const crease_graph *graph, const int8_t *from,
                          const int8_t *to)
{
    crease_sweep sweep;
    crease_sweep_init(&sweep, graph);
    crease_sweep_from(&sweep, crease_graph_find(graph, to));
    slong node = crease_graph_find(graph, from);
    path->length = sweep.distance[node];
    path->signs = crease_alloc((path->length + 1) * graph->neurons, 1);
    for (slong step = 0;; step++) {
        crease_graph_signs(path->signs + step * graph->neurons, graph, node);
        if (step == path->length)
            break;
        const uint32_t *next = graph->neighbour + graph->start[node];
        while (sweep.distance[*next] >= sweep.distance[node])
            next++;
        node = *next;
    }
    crease_sweep_clear(&sweep);
}

/* Finds the path if there are at most `cap` regions and their graph fits. */
static void try_whole_graph(crease_path *path, const crease_net *net, const int8_t *ends, slong cap,
                            const crease_count_options *domain)
{
    crease_counts counts;
    crease_graph graph;
    crease_counts_init(&counts);
    crease_graph_init(&graph);
    if (crease_count_capped(&counts, net, domain, cap, NULL) == CREASE_OK &&
        crease_graph_build(&graph, NULL, net, domain, NULL) == CREASE_OK)
        path_in_graph(path, &graph, ends, ends + net->neurons);
    crease_counts_clear(&counts);
    crease_graph_clear(&graph);
}

static void find_path(crease_path *path, const crease_net *net, const crease_space *space,
                      const int8_t *ends, const crease_path_options *options)
{
    crease_count_options domain = {.box = options->box, .run = options->run};
    slong limit = options->limit > 0 ? options->limit : DEFAULT_LIMIT, allowance = 0;
    crease_astar *search = crease_astar_new(net, space, ends, ends + net->neurons);
    while (!path->signs && allowance < limit && !crease_run_stopped(options->run)) {
        allowance = FLINT_MIN(FLINT_MAX(FIRST_ALLOWANCE, GROWTH * allowance), limit);
        crease_astar_run(path, search, allowance, options->run);
        if (!path->signs)
            try_whole_graph(path, net, ends, REGIONS_PER_STEP * allowance, &domain);
    }
    crease_astar_free(search);
}

static crease_status locate(int8_t *signs, const crease_space *space, const crease_domain *domain,
                            const fmpq *whole, const char *which, crease_error *err)
{
    fmpq *point = crease_rationals_new(domain->net->dim);
    crease_status status = CREASE_OK;
    if (!crease_domain_project(point, domain, whole))
        status = crease_fail(err, CREASE_EINPUT, "the point to go %s is not inside the box", which);
    else if (!crease_space_locate(signs, space, point))
        status = crease_fail(
            err, CREASE_EINPUT,
            "the point to go %s lies on a crease, so in no region; move it a little", which);
    crease_rationals_free(point, domain->net->dim);
    return status;
}

static crease_status path_in_domain(crease_path *path, const crease_domain *domain,
                                    const fmpq *from, const fmpq *to, crease_path_options options,
                                    crease_error *err)
{
    const crease_net *net = domain->net;
    options.box = domain->box;
    crease_space *space = crease_space_new(net, domain->box);
    int8_t *ends = crease_alloc(2 * net->neurons, 1);
    crease_status status = locate(ends, space, domain, from, "from", err);
    if (status == CREASE_OK)
        status = locate(ends + net->neurons, space, domain, to, "to", err);
    if (status == CREASE_OK) {
        for (slong i = 0; i < net->neurons; i++)
            path->hamming += ends[i] != ends[net->neurons + i];
        find_path(path, net, space, ends, &options);
        if (!path->signs)
            status = crease_fail(err, CREASE_ESTOPPED, "stopped before a shortest path was found");
    }
    flint_free(ends);
    crease_space_free(space);
    return status;
}

crease_status crease_shortest_path(crease_path *path, const crease_net *net, const fmpq *from,
                                   const fmpq *to, const crease_path_options *options,
                                   crease_error *err)
{
    CREASE_REQUIRE(path, err);
    *path = (crease_path){0};
    CREASE_REQUIRE(from && to, err);
    const crease_path_options chosen = options ? *options : (crease_path_options){0};
    crease_domain domain;
    crease_status status = crease_domain_init(&domain, net, chosen.box, err);
    if (status == CREASE_OK)
        status = path_in_domain(path, &domain, from, to, chosen, err);
    crease_domain_clear(&domain);
    return status;
}
