/* The connectivity graph: a node for each region and an edge for each shared facet. */
#ifndef CREASE_GRAPH_H
#define CREASE_GRAPH_H

#include <crease/engine.h>

CREASE_BEGIN_DECLS

/* The most memory that a graph may need. That of 64 neurons in d = 5 takes 64 bytes a region. */
#define CREASE_MAX_GRAPH_BYTES (INT64_C(8) << 30)

/* Nodes are numbered from 0 in the order of their sign sequences, with - before 0 before +. */
typedef struct {
    slong neurons, nodes, edges;
    /* Node v's neighbours, in increasing order, are neighbour[start[v]] up to but not including
     * neighbour[start[v + 1]]. */
    slong *start;
    uint32_t *neighbour;
    uint64_t *packed_signs; /* read them with crease_graph_signs */
} crease_graph;

void crease_graph_init(crease_graph *graph);
void crease_graph_clear(crease_graph *graph);

/* Enumerates the regions once, as crease_count does with these options, whose visitor and
 * checkpoint must be NULL. Replaces graph and, unless it is NULL, counts. Fails as crease_count
 * does, and with CREASE_ELIMIT past the limit above; graph is then empty. */
crease_status crease_graph_build(crease_graph *graph, crease_counts *counts, const crease_net *net,
                                 const crease_count_options *options, crease_error *err);

/* Writes the node's sign, -1, 0 or 1, for each neuron, or nothing if there is no such node. */
void crease_graph_signs(int8_t *signs, const crease_graph *graph, slong node);

/* The node with these signs, or -1. Time: O(log nodes) comparisons. */
slong crease_graph_find(const crease_graph *graph, const int8_t *signs);

/* Proved bounds, which are equal when the diameter is exact. */
typedef struct {
    slong lower, upper;
    slong ends[2];  /* two nodes at distance `lower` */
    slong searches; /* breadth-first searches used */
} crease_diameter;

/* Zeroed options, or NULL, set no limit. At least one search is always made. */
typedef struct {
    slong max_searches; /* the bounds then depend on neither the machine nor the threads */
    double time_limit;  /* in seconds */
    const crease_run *run;
} crease_diameter_options;

/* Bounds the diameter of a graph that was built, until the bounds meet, a limit is reached or a
 * stop is requested. Memory: about 70 bytes a node, or 90 MB if that is more. An empty graph
 * gets zeros. */
void crease_graph_diameter(crease_diameter *diameter, const crease_graph *graph,
                           const crease_diameter_options *options);

/* A shortest path between two regions. */
typedef struct {
    slong hamming; /* the number of neurons whose signs differ at the two ends */
    slong length;  /* in edges; only a lower bound if signs is NULL */
    int8_t *signs; /* of the length + 1 regions on the path, one after another */
} crease_path;

/* Zeroed options, or NULL, work on all of R^d with one thread and the default limit. */
typedef struct {
    const crease_box *box;
    slong limit; /* the most regions to examine one by one; 0 for a million */
    const crease_run *run;
} crease_path_options;

/* Finds a shortest path from the region of one point to that of another. It searches outwards, so
 * near points are joined even in a network that is too large to enumerate. Fails with CREASE_EINPUT
 * if a point is on a crease or outside the box, and with CREASE_ESTOPPED at the limit or on
 * request, leaving a lower bound. Clear path whatever the result. */
crease_status crease_shortest_path(crease_path *path, const crease_net *net, const fmpq *from,
                                   const fmpq *to, const crease_path_options *options,
                                   crease_error *err);
void crease_path_clear(crease_path *path);

typedef enum { CREASE_GRAPH_GRAPHML, CREASE_GRAPH_DOT, CREASE_GRAPH_CSV } crease_graph_format;

/* Writes the graph, with each node's signs. Fails with CREASE_EIO, or with CREASE_ESTOPPED if
 * run, which may be NULL, asks for a stop. */
crease_status crease_graph_write(FILE *stream, const crease_graph *graph,
                                 crease_graph_format format, const crease_run *run,
                                 crease_error *err);

CREASE_END_DECLS

#endif
