/* Exact linear programs on the closure of a region of the walk, with further rows. They need no
 * vertices, so they serve in any dimension. After the run's stop, their results mean nothing. */
#ifndef CREASE_ANALYSIS_BRANCH_POLYTOPE_H
#define CREASE_ANALYSIS_BRANCH_POLYTOPE_H

#include <crease/cursor.h>

#include "exact/lp.h"

typedef struct {
    slong dim;
    const crease_box *box; /* closed; NULL for R^d */
    const crease_run *run;
    slong count; /* the facets come first; lower it to drop the last rows */
    fmpz *rows;
    crease_relation *relations; /* CREASE_POSITIVE or CREASE_NONNEGATIVE */
    slong row_capacity, relation_capacity;
} crease_polytope;

/* For a leaf of a walk without fixed inputs. */
void crease_polytope_init(crease_polytope *polytope, crease_cursor *cursor);
void crease_polytope_clear(crease_polytope *polytope);

/* Copies a row of dim + 1 integers, the constant first. */
void crease_polytope_add(crease_polytope *polytope, const fmpz *row, crease_relation relation);

/* Writes a solution, or returns false if there is none. */
bool crease_polytope_point(fmpq *point, const crease_polytope *polytope);

/* The same for one at which every row is positive, off the walls. */
bool crease_polytope_inner_point(fmpq *point, const crease_polytope *polytope);

/* For a polytope that is not empty and has no strict row. Writes the row's greatest value and a
 * point that has it. If there is none it returns false, with a point and a direction from it in
 * which the row grows. */
bool crease_polytope_maximise(fmpq_t value, fmpq *point, fmpq *direction, crease_polytope *polytope,
                              const fmpz *row);

/* For a polytope with no strict row. Writes the solution z with the least distance, the largest of
 * scale[j] |z_j - centre[j]|. Returns false if none is within `limit`, which may be infinite. */
bool crease_polytope_nearest(fmpq_t distance, fmpq *point, const crease_polytope *polytope,
                             const fmpq *centre, const fmpq *scale, double limit);

/* Sets value to the row at the point. */
void crease_row_at(fmpq_t value, const fmpz *row, const fmpq *point, slong dim);

#endif
