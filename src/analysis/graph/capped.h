/* Counting that gives up on a network with too many regions. */
#ifndef CREASE_ANALYSIS_GRAPH_CAPPED_H
#define CREASE_ANALYSIS_GRAPH_CAPPED_H

#include <crease/engine.h>

/* As crease_count, with options that have no visitor, but fails with CREASE_ELIMIT if there are
 * more than `cap` regions. Whether it does depends on neither the machine nor the threads. */
crease_status crease_count_capped(crease_counts *counts, const crease_net *net,
                                  const crease_count_options *options, slong cap,
                                  crease_error *err);

/* Whether the first layer alone shows that all of R^d has more than `cap` regions. */
bool crease_surely_exceeds(const crease_net *net, slong cap);

/* The first layer's rows, dim + 1 integers apart with the constant first, each up to a positive
 * factor. Release them with crease_integers_free. net must have a hidden layer. */
fmpz *crease_first_layer_rows(const crease_net *net);

#endif
