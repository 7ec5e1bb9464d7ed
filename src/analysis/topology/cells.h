/* The cells that the Betti numbers need, and their incidences. */
#ifndef CREASE_ANALYSIS_TOPOLOGY_CELLS_H
#define CREASE_ANALYSIS_TOPOLOGY_CELLS_H

#include "analysis/level/level.h"
#include "analysis/topology/homology.h"
#include "base/records.h"

/* cells.c: replaces cells by a sorted list of sign sequences, each followed by its codimension. It
 * has every cell on which f has the sign `side`, and every one whose closure meets f = 0. Fails as
 * crease_walk does, and with CREASE_ELIMIT if they and their links would not fit in `memory`. */
crease_status crease_gather_cells(crease_records *cells, const crease_level *level, int side,
                                  double memory, crease_error *err);

/* links.c: fills zeroed chains with the dual of those cells: a cell's degree is its codimension,
 * and its boundary is the listed cells that it is a facet of. Fails with CREASE_ELIMIT and with
 * CREASE_ESTOPPED; clear chains whatever the result. */
crease_status crease_link_cells(crease_chains *chains, const crease_records *cells, slong neurons,
                                const crease_run *run, crease_error *err);

#endif
