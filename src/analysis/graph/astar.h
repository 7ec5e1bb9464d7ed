/* An A* search between two regions that finds each region's neighbours as it goes. */
#ifndef CREASE_ANALYSIS_GRAPH_ASTAR_H
#define CREASE_ANALYSIS_GRAPH_ASTAR_H

#include <crease/graph.h>

#include "engine/simplex/probe.h"

typedef struct crease_astar crease_astar;

/* All arguments are borrowed until the search is freed. */
crease_astar *crease_astar_new(const crease_net *net, const crease_space *space, const int8_t *from,
                               const int8_t *to);
void crease_astar_free(crease_astar *search);

/* Goes on until it has examined `allowance` regions in all. Sets path's length, and its signs too
 * if it arrives. */
void crease_astar_run(crease_path *path, crease_astar *search, slong allowance,
                      const crease_run *run);

#endif
