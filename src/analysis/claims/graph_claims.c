/* The claims about the connectivity graph. */
#include "analysis/claims/evidence.h"

#include <crease/bounds.h>
#include <string.h>

#include "analysis/graph/nodes.h"
#include "base/memory.h"

static char *diameter_text(const crease_diameter *diameter)
{
    return diameter->lower == diameter->upper
               ? crease_format("diameter %ld", diameter->lower)
               : crease_format("diameter from %ld to %ld", diameter->lower, diameter->upper);
}

void crease_judge_diameter_upper(crease_finding *finding, crease_evidence *e)
{
    if (!crease_need(e, CREASE_PART_DIAMETER, finding))
        return;
    slong layers = e->net->layers, widest = 0, *widths = crease_alloc(layers, sizeof(slong));
    for (slong l = 0; l < layers; l++) {
        widths[l] = crease_net_width(e->net, l);
        widest = FLINT_MAX(widest, widths[l]);
    }
    fmpz_t bound, power;
    fmpz_init(bound);
    fmpz_init_set_si(power, widest);
    crease_bound_diameter(bound, &(crease_architecture){e->net->dim, layers, widths});
    fmpz_pow_ui(power, power, (ulong)layers);
    char *diameter = diameter_text(&e->diameter);
    if (fmpz_cmp_si(bound, e->diameter.lower) < 0)
        crease_conclude(finding, CREASE_FAILS, "%s > %Z", diameter, bound);
    else if (fmpz_cmp_si(bound, e->diameter.upper) < 0)
        crease_conclude(finding, CREASE_UNDECIDED, "over budget: %s, against %Z", diameter, bound);
    else if (fmpz_cmp_si(power, e->diameter.lower) < 0)
        crease_conclude(finding, CREASE_HOLDS, "%s <= %Z, but above m^l = %Z", diameter, bound,
                        power);
    else
        crease_conclude(finding, CREASE_HOLDS, "%s <= %Z", diameter, bound);
    flint_free(diameter);
    flint_free(widths);
    fmpz_clear(bound);
    fmpz_clear(power);
}

/* Whether nodes <= 1 + D * sum of (D - 1)^i over i < diameter. No term is formed past nodes * D. */
static bool fits_moore_bound(slong nodes, slong degree, slong diameter)
{
    slong room = 1, layer = degree;
    for (slong i = 0; i < diameter && room < nodes; i++) {
        room += layer;
        layer = FLINT_MIN(layer, nodes) * (degree - 1);
    }
    return nodes <= room;
}

void crease_judge_diameter_lower(crease_finding *finding, crease_evidence *e)
{
    if (!crease_need(e, CREASE_PART_DIAMETER, finding))
        return;
    slong nodes = e->graph.nodes, degree = 0;
    for (slong v = 0; v < nodes; v++)
        degree = FLINT_MAX(degree, e->graph.start[v + 1] - e->graph.start[v]);
    crease_standing standing = fits_moore_bound(nodes, degree, e->diameter.lower) ? CREASE_HOLDS
                               : fits_moore_bound(nodes, degree, e->diameter.upper)
                                   ? CREASE_UNDECIDED
                                   : CREASE_FAILS;
    char *diameter = diameter_text(&e->diameter);
    crease_conclude(finding, standing, "%ld regions %s %s and degree %ld", nodes,
                    standing == CREASE_HOLDS   ? "fit"
                    : standing == CREASE_FAILS ? "do not fit"
                                               : "may not fit",
                    diameter, degree);
    flint_free(diameter);
}

static slong signs_apart(const uint64_t *a, const uint64_t *b, slong words)
{
    slong count = 0;
    for (slong w = 0; w < words; w++) {
        uint64_t differing = a[w] ^ b[w];
        count += __builtin_popcountll((differing | differing >> 1) & 0x5555555555555555U);
    }
    return count;
}

/* A neighbour of v that differs in several signs, or -1. */
static slong distant_neighbour(const crease_graph *graph, const crease_records *nodes, slong v)
{
    for (slong e = graph->start[v]; e < graph->start[v + 1]; e++)
        if (signs_apart(crease_record(nodes, v), crease_record(nodes, graph->neighbour[e]),
                        nodes->words) != 1)
            return graph->neighbour[e];
    return -1;
}

/* A node that has a + for one of v's - and is no neighbour, or -1. Two regions never first differ
 * in a zero, since the neuron is the same affine function on both. v must increase between calls.
 */
static slong flipped_stranger(const crease_graph *graph, const crease_records *nodes, slong v,
                              slong *cursors, uint64_t *key)
{
    for (slong i = 0; i < graph->neurons; i++) {
        if (crease_packed_sign(crease_record(nodes, v), i) >= 0)
            continue;
        memcpy(key, crease_record(nodes, v), (size_t)nodes->words * sizeof(uint64_t));
        crease_packed_set(key, i, 1);
        cursors[i] = crease_records_seek(nodes, key, cursors[i]);
        bool stranger = crease_records_match(nodes, cursors[i], key);
        for (slong e = graph->start[v]; stranger && e < graph->start[v + 1]; e++)
            stranger = graph->neighbour[e] != cursors[i];
        if (stranger)
            return cursors[i];
    }
    return -1;
}

static void show_pair(crease_finding *finding, crease_evidence *e, slong u, slong v)
{
    slong neurons = e->net->neurons;
    int8_t *signs = crease_alloc(2 * neurons, 1);
    crease_graph_signs(signs, &e->graph, u);
    crease_graph_signs(signs + neurons, &e->graph, v);
    for (slong i = 0; i < neurons; i++)
        if (signs[i] != signs[neurons + i])
            crease_blame_neuron(finding, i);
    if (finding->neuron_count == 1)
        crease_conclude(finding, CREASE_FAILS, "two regions differ in one sign but share no facet");
    else
        crease_conclude(finding, CREASE_FAILS, "two neighbours differ in %ld signs",
                        finding->neuron_count);
    crease_show_cell(finding, e, signs);
    crease_show_cell(finding, e, signs + neurons);
    flint_free(signs);
}

void crease_judge_one_flip(crease_finding *finding, crease_evidence *e)
{
    if (!crease_need(e, CREASE_PART_GRAPH, finding))
        return;
    const crease_graph *graph = &e->graph;
    crease_records nodes = crease_graph_records(graph);
    slong *cursors = crease_alloc(graph->neurons, sizeof(slong));
    uint64_t *key = crease_alloc(nodes.words, sizeof(uint64_t));
    crease_conclude(finding, CREASE_HOLDS, "the %ld edges are the pairs one sign apart",
                    graph->edges);
    for (slong v = 0; v < graph->nodes && finding->standing == CREASE_HOLDS; v++) {
        slong other = distant_neighbour(graph, &nodes, v);
        if (other < 0)
            other = flipped_stranger(graph, &nodes, v, cursors, key);
        if (other >= 0)
            show_pair(finding, e, v, other);
        else if (crease_run_stopped(e->domain.run))
            crease_conclude(finding, CREASE_UNDECIDED, "stopped");
    }
    flint_free(cursors);
    flint_free(key);
}
