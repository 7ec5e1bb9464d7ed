/* Finding a cell to show. */
#ifndef CREASE_ANALYSIS_CLAIMS_WITNESS_H
#define CREASE_ANALYSIS_CLAIMS_WITNESS_H

#include <crease/claims.h>

/* Fills a zeroed witness with the cell that has these signs or, if they are NULL, with one that has
 * too many zeros. Returns its dimension, or -1 if there is none among the first `faces` faces
 * looked at or a stop came first. Only box, which fixes no input, and run are read from `domain`.
 */
slong crease_find_cell(crease_witness *witness, const int8_t *signs, slong faces,
                       const crease_net *net, const crease_count_options *domain);

#endif
