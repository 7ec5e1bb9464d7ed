/* Homology over Z/2 of a chain complex that is given by its incidences. */
#ifndef CREASE_ANALYSIS_TOPOLOGY_HOMOLOGY_H
#define CREASE_ANALYSIS_TOPOLOGY_HOMOLOGY_H

#include <crease/number.h>
#include <crease/run.h>

/* Cell c is linked to cells[start[c]] .. cells[start[c + 1] - 1]. */
typedef struct {
    uint32_t *start, *cells;
} crease_links;

typedef struct {
    slong count, top; /* no degree exceeds top */
    uint8_t *degree;
    crease_links down, up; /* the boundary of each cell, one degree lower; and the reverse */
} crease_chains;

/* Makes chains->up from chains->down. */
void crease_chains_reverse(crease_chains *chains);
void crease_chains_clear(crease_chains *chains);

/* Writes the ranks h_0 .. h_top for the cells that are `chosen`, with all links to the others left
 * out. They must form a complex so. chosen is overwritten. Fails with CREASE_ELIMIT if the chains
 * that it computes take more than `memory` bytes, and with CREASE_ESTOPPED. */
crease_status crease_homology(slong *ranks, const crease_chains *chains, bool *chosen,
                              double memory, const crease_run *run, crease_error *err);

#endif
