/* The graph's own signs as sorted records, which must be neither changed nor cleared. */
#ifndef CREASE_ANALYSIS_GRAPH_NODES_H
#define CREASE_ANALYSIS_GRAPH_NODES_H

#include <crease/graph.h>

#include "base/records.h"

static inline crease_records crease_graph_records(const crease_graph *graph)
{
    slong words = crease_packed_words(graph->neurons);
    return (crease_records){words, words, graph->nodes, graph->nodes, graph->packed_signs};
}

#endif
