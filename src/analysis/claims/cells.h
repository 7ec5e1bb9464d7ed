/* Cells as geometry gives them: faces of the regions, each labelled by evaluating the network at a
 * point in its relative interior. */
#ifndef CREASE_ANALYSIS_CLAIMS_CELLS_H
#define CREASE_ANALYSIS_CLAIMS_CELLS_H

#include <crease/claims.h>
#include <crease/graph.h>

#include "analysis/graph/nodes.h"

/* Only box and run are read from `domain`. Each of these fails as crease_count does. */

/* Appends a record for each cell, sorted: its signs, then one word for its dimension. */
crease_status crease_list_cells(crease_records *cells, const crease_net *net,
                                const crease_count_options *domain, crease_error *err);

/* Adds to on_neuron[k] the k-cells on which the last neuron is zero. If net is known to be
 * `generic`, only the regions with a facet on that neuron need a look. */
crease_status crease_count_on_last_neuron(fmpz *on_neuron, const crease_net *net, bool generic,
                                          const crease_count_options *domain, crease_error *err);

/* Adds to facets[k] the number of facets of each k-cell. */
crease_status crease_count_cell_facets(fmpz *facets, const crease_net *net,
                                       const crease_count_options *domain, crease_error *err);

/* Fills a zeroed witness with the cell that has these signs or, if they are NULL, with one that has
 * too many zeros. Returns its dimension, or -1 if there is none or a stop came first. */
slong crease_find_cell(crease_witness *witness, const int8_t *signs, const crease_graph *graph,
                       const crease_net *net, const crease_count_options *domain);

#endif
