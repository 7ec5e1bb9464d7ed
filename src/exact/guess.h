/* The simplex of lp.h in doubles. It only proposes a point or multipliers: nothing is decided
 * until rough.h proves it, so no threshold here can change an answer. */
#ifndef CREASE_EXACT_GUESS_H
#define CREASE_EXACT_GUESS_H

#include "exact/rough.h"

typedef struct {
    slong row; /* of the system, or -1 - v for z_(v+1), with -1 - dim for the margin */
    crease_relation relation;
    double at; /* where a nonbasic variable stands */
} crease_guess_variable;

typedef struct {
    slong column;
    double ratio, reach;
} crease_guess_candidate;

/* Line 0 is the objective. Column 0 holds the lines' values, and the others their rates of change
 * with the nonbasic variables. */
typedef struct {
    slong dim, lines, stride;
    double *entries;
    crease_guess_variable *basic, *nonbasic;
    crease_guess_candidate *candidates;
    slong entry_capacity, line_capacity, column_capacity;
    slong blocked; /* the line that could not be mended, and in which direction */
    double direction;
} crease_guess;

/* A zeroed guess may be reset, copied into or cleared. */
void crease_guess_reset(crease_guess *guess, slong dim);
void crease_guess_copy(crease_guess *guess, const crease_guess *from);
void crease_guess_clear(crease_guess *guess);

/* Adds a row of the system, keeping the basis reached so far. */
void crease_guess_add(crease_guess *guess, const crease_rough_system *system, slong row);

/* Pivots until the rows seem solvable, and returns true, or until they seem not to be. */
bool crease_guess_solve(crease_guess *guess);

/* Writes the current point, held to the cube, and returns its margin. */
double crease_guess_point(double *z, const crease_guess *guess);

/* Lists the rows of the basis, at most dim + 2, with their multipliers, and returns how many. */
slong crease_guess_basis(slong *rows, double *multipliers, const crease_guess *guess);

#endif
