/* Training steps, read from the names of checkpoints. */
#ifndef CREASE_REPORT_STEPS_H
#define CREASE_REPORT_STEPS_H

#include <crease/number.h>

/* Writes a step for each name, and returns a title for their axis, such as "Epoch". Names with one
 * number in `series` are of one training run, and get distinct steps. Returns NULL, leaving the
 * steps unspecified, if the names do not tell which of their numbers that is. */
const char *crease_read_steps(slong *steps, const char *const *names, const slong *series,
                              slong count);

#endif
