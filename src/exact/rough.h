/* Rows in doubles with error bounds, and what can be proved from them about the exact rows.
 * A test that returns false has proved nothing. Throughout, u = 2^-53 and dim < 2^21. */
#ifndef CREASE_EXACT_ROUGH_H
#define CREASE_EXACT_ROUGH_H

#include "exact/lp.h"

/* A positive multiple of an exact row: dim + 1 entries, the constant first, of 1-norm about 1 and
 * below 2. `error` bounds the 1-norm of its distance from that multiple, plus the rounding of one
 * dot product with a point of the cube [-1, 1]^dim. */
typedef struct {
    double *entry;
    double error;
} crease_rough;

/* Makes a rough row from entries that lie within row->error, in 1-norm, of an exact row. */
void crease_rough_normalise(crease_rough *row, slong dim);

/* Within row->error of the exact value, for z in the cube. */
static inline double crease_rough_value(const crease_rough *row, const double *z, slong dim)
{
    double sum = row->entry[0];
    for (slong j = 0; j < dim; j++)
        sum += row->entry[j + 1] * z[j];
    return sum;
}

/* Written out like this, the loop becomes vector code. */
static inline void crease_add_multiple(double *restrict sum, const double *restrict row,
                                       double factor, slong length)
{
    slong j = 0;
    for (; j + 1 < length; j += 2) {
        sum[j] += factor * row[j];
        sum[j + 1] += factor * row[j + 1];
    }
    if (j < length)
        sum[j] += factor * row[j];
}

/* Rows with what is asked of them, as in a crease_lp, and working memory for the proofs. */
typedef struct {
    slong count, dim;
    crease_rough *rows;
    crease_relation *relations;
    double *scratch;
    slong scratch_size;
} crease_rough_system;

/* Whether Cholesky's method completes on gram less `shift` times the identity. Only the lower
 * triangles of the two n by n matrices are used. */
bool crease_cholesky(double *factor, const double *gram, slong n, double shift);

/* A lower bound, possibly 0, on the least singular value of the linear parts of the rows whose
 * relation is `which`. If `spanning`, that is the dim-th singular value, so a positive bound
 * proves that they span; otherwise a positive bound proves that they are independent. */
double crease_rough_least_singular(crease_rough_system *system, crease_relation which,
                                   bool spanning);

/* Overwrites the last row, which must be ignored, with a section of the cone of the rows that are
 * asked to be positive. Those have no constants. Returns whether it is proved that every ray of the
 * closed cone meets the section, as an equation, within the cube. */
bool crease_rough_make_section(crease_rough_system *cone);

/* Whether there is a solution in the cube, near z. If so, the equations are independent. */
bool crease_rough_proves_solvable(crease_rough_system *system, const double *z);

/* Whether the multipliers of `count` listed rows show that the verdict is CREASE_EMPTY. */
bool crease_rough_proves_empty(crease_rough_system *system, const slong *rows,
                               const double *multipliers, slong count);

#endif
