/* The graph as GraphML, DOT or CSV. Nodes are named by their numbers and carry their signs. */
#include <crease/graph.h>

#include <errno.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/packed.h"
#include <crease/csv.h>

static const char *const heads[] = {
    [CREASE_GRAPH_GRAPHML] =
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
        "<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n"
        "<key id=\"signs\" for=\"node\" attr.name=\"signs\" attr.type=\"string\"/>\n"
        "<graph id=\"regions\" edgedefault=\"undirected\">\n",
    [CREASE_GRAPH_DOT] = "graph regions {\n",
    [CREASE_GRAPH_CSV] = "source,target,source_signs,target_signs\n"};

static const char *const tails[] = {[CREASE_GRAPH_GRAPHML] = "</graph>\n</graphml>\n",
                                    [CREASE_GRAPH_DOT] = "}\n",
                                    [CREASE_GRAPH_CSV] = ""};

typedef struct {
    FILE *stream;
    const crease_graph *graph;
    crease_graph_format format;
    char *text; /* room for one node's signs */
} writer;

static const char *signs_of(const writer *w, slong node)
{
    const uint64_t *packed = w->graph->packed_signs + node * crease_packed_words(w->graph->neurons);
    for (slong i = 0; i < w->graph->neurons; i++)
        w->text[i] = "-0+"[crease_packed_sign(packed, i) + 1];
    return w->text;
}

static void write_node(const writer *w, slong node)
{
    if (w->format == CREASE_GRAPH_GRAPHML)
        fprintf(w->stream, "<node id=\"%ld\"><data key=\"signs\">%s</data></node>\n", node,
                signs_of(w, node));
    else if (w->format == CREASE_GRAPH_DOT)
        fprintf(w->stream, "  %ld [label=\"%s\"];\n", node, signs_of(w, node));
}

static void write_edge(const writer *w, slong source, slong target)
{
    if (w->format == CREASE_GRAPH_GRAPHML) {
        fprintf(w->stream, "<edge source=\"%ld\" target=\"%ld\"/>\n", source, target);
    } else if (w->format == CREASE_GRAPH_DOT) {
        fprintf(w->stream, "  %ld -- %ld;\n", source, target);
    } else {
        crease_csv csv = {.stream = w->stream};
        crease_csv_integer(&csv, source);
        crease_csv_integer(&csv, target);
        crease_csv_cell(&csv, signs_of(w, source));
        crease_csv_cell(&csv, signs_of(w, target));
        crease_csv_end_row(&csv);
    }
}

crease_status crease_graph_write(FILE *stream, const crease_graph *graph,
                                 crease_graph_format format, const crease_run *run,
                                 crease_error *err)
{
    CREASE_REQUIRE(stream && graph && (unsigned)format <= CREASE_GRAPH_CSV, err);
    writer w = {stream, graph, format, crease_alloc(graph->neurons + 1, 1)};
    fputs(heads[format], stream);
    for (slong v = 0; v < graph->nodes && !ferror(stream) && !crease_run_stopped(run); v++)
        write_node(&w, v);
    for (slong v = 0; v < graph->nodes && !ferror(stream) && !crease_run_stopped(run); v++) {
        for (slong e = graph->start[v]; e < graph->start[v + 1]; e++)
            if (graph->neighbour[e] > v)
                write_edge(&w, v, graph->neighbour[e]);
        if (v % 4096 == 0)
            crease_run_report(run, "nodes written", (uint64_t)v, (double)v / (double)graph->nodes);
    }
    fputs(tails[format], stream);
    flint_free(w.text);
    if (ferror(stream))
        return crease_fail(err, CREASE_EIO, "cannot write the graph: %s", strerror(errno));
    return crease_run_stopped(run) ? crease_fail(err, CREASE_ESTOPPED, "stopped") : CREASE_OK;
}
