/* The exact simplex: does a system of rows have a solution in a cube?
 *
 * It maximises a margin t in [-radius, radius] over the z in [-radius, radius]^dim, where a row
 * is row[0] + row[1] z_1 + ... + row[dim] z_dim and must be at least weight * t if strict. */
#ifndef CREASE_EXACT_LP_H
#define CREASE_EXACT_LP_H

#include <crease/number.h>
#include <crease/run.h>

/* What is asked of a row: nothing, > 0, >= 0, = 0 or < 0. */
typedef enum {
    CREASE_IGNORED,
    CREASE_POSITIVE,
    CREASE_NONNEGATIVE,
    CREASE_ZERO,
    CREASE_NEGATIVE
} crease_relation;

typedef enum {
    CREASE_SOLVABLE,
    /* No solution. If equality is allowed in the strict rows, those that have a non-zero
     * multiplier vanish at every solution. There is at least one such row. */
    CREASE_TIGHT,
    /* No solution, even if equality is allowed in the strict rows. */
    CREASE_EMPTY
} crease_verdict;

typedef struct {
    slong count, dim;
    const fmpz *rows; /* dim + 1 integers apart */
    const crease_relation *relations;
    const fmpz *weights;   /* positive; NULL takes about each row's 1-norm */
    const fmpz *radius;    /* positive; NULL is 1 */
    const crease_run *run; /* may be NULL; after its stop, the results mean nothing */
} crease_lp;

/* If solvable, writes the optimal z and then t to `solution` (dim + 1 entries). Otherwise writes
 * Farkas multipliers (count entries), each with the sign that its relation asks of the row: their
 * combination of the rows is nowhere positive on the cube, and for CREASE_EMPTY is negative on all
 * of it. Either output may be NULL. */
crease_verdict crease_lp_solve(fmpq *solution, fmpz *multipliers, const crease_lp *lp);

#endif
