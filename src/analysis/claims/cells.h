/* Cells as geometry gives them: faces of the regions, each labelled by evaluating the network at a
 * point in its relative interior. */
#ifndef CREASE_ANALYSIS_CLAIMS_CELLS_H
#define CREASE_ANALYSIS_CLAIMS_CELLS_H

#include <crease/engine.h>

#include "base/table.h"

typedef struct {
    crease_table signs; /* the distinct sequences, packed */
    int32_t *dims;      /* for each, the dimension of the first cell that had it */
    slong capacity;
    slong count;          /* of the cells, which is more than of the sequences if one repeats */
    slong twin, twin_dim; /* the first sequence to repeat, or -1, and its second cell's dimension */
} crease_cell_list;

void crease_cell_list_init(crease_cell_list *cells, slong neurons);
void crease_cell_list_clear(crease_cell_list *cells);
void crease_cell_list_add(crease_cell_list *cells, const uint64_t *signs, slong dim);

/* Only box, which fixes no input, and run are read from `domain`. Each of these fails as
 * crease_walk does. */

/* Adds every cell, in an order that depends on neither the threads nor the machine. */
crease_status crease_list_cells(crease_cell_list *cells, const crease_net *net,
                                const crease_count_options *domain, crease_error *err);

/* Adds to on_neuron[k] the k-cells on which the last neuron is zero. If net is known to be
 * `generic`, only the faces within a facet on that neuron need a look. Unless it is NULL, counts is
 * replaced by the engine's own tally, of the cells too, which uses none of these faces. */
crease_status crease_count_on_last_neuron(fmpz *on_neuron, crease_counts *counts,
                                          const crease_net *net, bool generic,
                                          const crease_count_options *domain, crease_error *err);

/* Adds to facets[k] the number of facets of each k-cell. */
crease_status crease_count_cell_facets(fmpz *facets, const crease_net *net,
                                       const crease_count_options *domain, crease_error *err);

#endif
