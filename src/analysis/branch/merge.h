/* The difference of two networks, as one. */
#ifndef CREASE_ANALYSIS_BRANCH_MERGE_H
#define CREASE_ANALYSIS_BRANCH_MERGE_H

#include <crease/net.h>

/* Sets result to a network whose outputs are a's less b's; they have the same shape at both ends.
 * Neurons that are positive multiples of each other become one, and those that no output depends on
 * are left out. So a permuted and rescaled copy cancels without any search. Writes, for each
 * neuron of result, whether it is from b alone; there is room for those of both. Fails with
 * CREASE_ELIMIT. */
crease_status crease_net_subtract(crease_net *result, bool *second, const crease_net *a,
                                  const crease_net *b, crease_error *err);

#endif
