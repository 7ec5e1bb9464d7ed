/* The simplex engine: from one region across every facet, breadth first. */
#ifndef CREASE_ENGINE_SIMPLEX_ENGINE_H
#define CREASE_ENGINE_SIMPLEX_ENGINE_H

#include <crease/engine.h>

/* Adds the regions to counts, which crease_count has reset; options is not NULL. Fails with
 * CREASE_ESTOPPED, or with CREASE_ELIMIT when the table of regions is full. */
crease_status crease_simplex_count(crease_counts *counts, const crease_net *net,
                                   const crease_count_options *options, crease_error *err);

#endif
