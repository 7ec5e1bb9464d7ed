/* One breadth-first search over a whole graph, which is connected. */
#ifndef CREASE_ANALYSIS_GRAPH_SWEEP_H
#define CREASE_ANALYSIS_GRAPH_SWEEP_H

#include <crease/graph.h>

typedef struct {
    const crease_graph *graph; /* borrowed */
    uint32_t *distance;        /* from the source, per node */
    uint32_t *order;           /* the nodes by distance: the source first, a farthest one last */
    uint64_t *seen, *touched;  /* a bit per node */
} crease_sweep;

void crease_sweep_init(crease_sweep *sweep, const crease_graph *graph);
void crease_sweep_clear(crease_sweep *sweep);

/* Time: O(nodes + edges). */
void crease_sweep_from(crease_sweep *sweep, slong source);

#endif
