/* Operator norms of matrices, which are stored by rows and are not empty. */
#ifndef CREASE_ANALYSIS_BRANCH_NORM_H
#define CREASE_ANALYSIS_BRANCH_NORM_H

#include <crease/extreme.h>

/* A proved upper bound, for entries below 2^200 in size. It overwrites them. `scratch` has room for
 * as many. The bound may be loose if it is below `enough`. */
double crease_norm_bound(double *entries, double *scratch, slong rows, slong columns,
                         crease_norm norm, double enough);

/* Sets value to the norm, and doubt to 0. If the norm is irrational, value is instead that rounded
 * down to 128 bits, and doubt is the step to the next such number. */
void crease_norm_exact(fmpq_t value, fmpq_t doubt, const fmpq *entries, slong rows, slong columns,
                       crease_norm norm);

#endif
