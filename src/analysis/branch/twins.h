/* Two networks that are nearly the same differ by far less than a relaxation of either can resolve.
 * So each neuron of the second that has a twin in the first is written as that twin plus a gap, and
 * the gaps are relaxed at their own scale. Any choice of twins is sound. */
#ifndef CREASE_ANALYSIS_BRANCH_TWINS_H
#define CREASE_ANALYSIS_BRANCH_TWINS_H

#include "analysis/relax/relax.h"

/* Sets result, which is initialised, to net's layers followed by layers of gaps, with the same
 * outputs; see crease_relaxation_add_gaps. `second` says which neurons may be given a twin, among
 * those that may not. Returns the gaps, for flint_free, or NULL if there are none. */
crease_gap *crease_find_twins(crease_net *result, const crease_net *net, const bool *second);

#endif
