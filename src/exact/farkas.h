/* Whether a form is ever negative on a cell, with evidence that names rows and nothing else.
 *
 * A basis is dim + 1 independent rows. Write the form as a combination of them. If no multiplier
 * has a sign that its row's condition forbids, the form is never negative. Otherwise drop such a
 * row: the others meet in a ray on which the form is negative. If the ray breaks no row's
 * condition it is a witness, and if it does, that row enters the basis. With the least row number
 * chosen both times this ends, as in Schrijver's proof of the fundamental theorem of linear
 * inequalities.
 *
 * Doubles walk first, to propose a basis. Integers go on from there, and they alone decide. */
#ifndef CREASE_EXACT_FARKAS_H
#define CREASE_EXACT_FARKAS_H

#include <crease/number.h>
#include <crease/run.h>

#include <flint/fmpz_mat.h>

typedef enum { CREASE_ROW_FREE, CREASE_ROW_POSITIVE, CREASE_ROW_VANISHING } crease_row_condition;

/* sign times a row of integers, and a rough copy of that row with entries of at most 1. */
typedef struct {
    const fmpz *exact;
    const double *rough;
    int sign;
} crease_signed_row;

/* The rows of a cell. The first `size` are the identity. */
typedef struct {
    slong size, count;
    crease_signed_row *rows;
    crease_row_condition *conditions;
} crease_cell_rows;

typedef enum {
    CREASE_FORM_ZERO,
    CREASE_FORM_POSITIVE,
    CREASE_FORM_REACHES_NEGATIVE,
    CREASE_FORM_UNKNOWN
} crease_form_finding;

/* The rows to name are the first name_count of the basis. A ray is named by all but the last. */
typedef struct {
    crease_form_finding finding;
    slong *basis, name_count;
} crease_farkas;

/* farkas_guess.c */

/* ray k is positive on row basis[k] and zero on the rest of the basis. */
typedef struct {
    slong size, *basis;
    double *rays;
    bool *in_basis;
} crease_guesser;

void crease_guesser_init(crease_guesser *guesser, slong size, slong most_rows);
void crease_guesser_clear(crease_guesser *guesser);

/* Returns to the identity. Call it when rows have changed, other than by adding some. */
void crease_guesser_reset(crease_guesser *guesser);

void crease_roughen(double *rough, const fmpz *exact, slong size);

/* Proposes a finding and a basis, either of which may be wrong. Zero is not told from positive. */
void crease_guess_evidence(crease_farkas *evidence, crease_guesser *guesser,
                           const crease_cell_rows *cell, crease_signed_row form);

/* farkas.c */

typedef struct {
    fmpz_mat_t matrix, target, solution;
    fmpz_t denominator, value;
} crease_prover;

void crease_prover_init(crease_prover *prover, slong size);
void crease_prover_clear(crease_prover *prover);

/* Turns any proposal into true evidence. The finding is left unknown only if run is stopped. */
void crease_settle_evidence(crease_farkas *evidence, crease_prover *prover,
                            const crease_cell_rows *cell, crease_signed_row form,
                            const crease_run *run);

/* A cell whose rows bear the numbers that a certificate gives them, with all that is needed to find
 * evidence on it. Rows are removed by lowering cell.count. */
typedef struct {
    crease_cell_rows cell;
    slong *numbers;
    fmpz *identity;
    double *rough; /* per row, and one more for a form */
    crease_guesser guesser;
    crease_prover prover;
    crease_farkas found;
} crease_farkas_solver;

/* Starts with the identity, of which row 0 is positive, and with room for `more` rows. */
void crease_farkas_init(crease_farkas_solver *solver, slong size, slong more);
void crease_farkas_clear(crease_farkas_solver *solver);

/* Borrows the row's integers. */
void crease_farkas_add(crease_farkas_solver *solver, const fmpz *row, int sign,
                       crease_row_condition condition, slong number);

/* Replaces the rows that evidence names by their numbers, in increasing order. */
void crease_farkas_number(crease_farkas *evidence, const crease_farkas_solver *solver);

/* Whether sign times form is never negative. If so, solver->found has the numbers of the rows that
 * show it. They depend only on the arguments. */
bool crease_farkas_bounds(crease_farkas_solver *solver, const fmpz *form, int sign,
                          const crease_run *run);

#endif
