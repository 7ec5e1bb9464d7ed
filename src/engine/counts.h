/* Accumulating crease_counts, and the choice of engine. */
#ifndef CREASE_ENGINE_COUNTS_H
#define CREASE_ENGINE_COUNTS_H

#include <crease/engine.h>

/* Empties counts: no regions, generic so far, incomplete, with `cell_count` zeros for N_k. */
void crease_counts_reset(crease_counts *counts, slong cell_count);

/* Adds `regions` regions of one degree to the total and the histogram. */
void crease_counts_add_regions(crease_counts *counts, slong degree, const fmpz_t regions);

/* Adds part, which has as many cell counts as total. */
void crease_counts_add(crease_counts *total, const crease_counts *part);

/* Whether crease_count would use the simplex engine. */
bool crease_count_uses_simplex(const crease_net *net, const crease_count_options *options);

#endif
