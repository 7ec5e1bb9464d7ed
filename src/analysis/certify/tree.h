/* One tree of a certificate. */
#ifndef CREASE_ANALYSIS_CERTIFY_TREE_H
#define CREASE_ANALYSIS_CERTIFY_TREE_H

#include <crease/walk.h>

#include "formats/certificate_steps.h"

/* Writes the steps that prove a goal, and adds the leaves of each dimension to `leaves`.
 * `regions` is their number, if known, for the progress line. Fails with CREASE_EIO, with
 * CREASE_ESTOPPED, with CREASE_ELIMIT, and with CREASE_EINPUT if one of the cases holds. */
crease_status crease_write_tree(fmpz *leaves, FILE *stream, const crease_tree_goal *goal,
                                double regions, const crease_run *run, crease_error *err);

/* Writes the last line, and flushes. */
crease_status crease_write_end(FILE *stream, crease_error *err);

/* pivot.c: the same tree without vertices. Passes its text to options->deliver. */
crease_status crease_pivot_tree(fmpz *leaves, const crease_tree_goal *goal,
                                const crease_walk_options *options, crease_error *err);

#endif
