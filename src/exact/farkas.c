/* The walk of farkas.h in integers. From a good guess it takes one linear solve. */
#include "exact/farkas.h"

#include <flint/fmpz_vec.h>

#include "base/memory.h"

void crease_prover_init(crease_prover *prover, slong size)
{
    fmpz_mat_init(prover->matrix, size, size);
    fmpz_mat_init(prover->target, size, 1);
    fmpz_mat_init(prover->solution, size, 1);
    fmpz_init(prover->denominator);
    fmpz_init(prover->value);
}

void crease_prover_clear(crease_prover *prover)
{
    fmpz_mat_clear(prover->matrix);
    fmpz_mat_clear(prover->target);
    fmpz_mat_clear(prover->solution);
    fmpz_clear(prover->denominator);
    fmpz_clear(prover->value);
}

static bool solve(crease_prover *prover)
{
    return fmpz_mat_solve(prover->solution, prover->denominator, prover->matrix, prover->target);
}

/* Writes the form as a combination of the basis. Returns false if the basis is singular. */
static bool find_multipliers(crease_prover *prover, const slong *basis,
                             const crease_cell_rows *cell, crease_signed_row form)
{
    for (slong i = 0; i < cell->size; i++) {
        fmpz_set(fmpz_mat_entry(prover->target, i, 0), form.exact + i);
        for (slong k = 0; k < cell->size; k++)
            fmpz_set(fmpz_mat_entry(prover->matrix, i, k), cell->rows[basis[k]].exact + i);
    }
    return solve(prover);
}

static int multiplier_sign(const crease_prover *prover, slong place, crease_signed_row row,
                           crease_signed_row form)
{
    return fmpz_sgn(fmpz_mat_entry(prover->solution, place, 0)) * fmpz_sgn(prover->denominator) *
           row.sign * form.sign;
}

/* The place of the least row whose multiplier is forbidden, or -1. */
static slong least_forbidden(const crease_prover *prover, const slong *basis,
                             const crease_cell_rows *cell, crease_signed_row form)
{
    slong least = -1;
    for (slong k = 0; k < cell->size; k++) {
        crease_row_condition condition = cell->conditions[basis[k]];
        int sign = multiplier_sign(prover, k, cell->rows[basis[k]], form);
        bool forbidden = (condition == CREASE_ROW_FREE && sign != 0) ||
                         (condition == CREASE_ROW_POSITIVE && sign < 0);
        if (forbidden && (least < 0 || basis[k] < basis[least]))
            least = k;
    }
    return least;
}

static void name_combination(crease_farkas *evidence, const crease_prover *prover,
                             const crease_cell_rows *cell)
{
    evidence->finding = CREASE_FORM_ZERO;
    evidence->name_count = 0;
    for (slong k = 0; k < cell->size; k++) {
        slong row = evidence->basis[k];
        if (fmpz_is_zero(fmpz_mat_entry(prover->solution, k, 0)))
            continue;
        evidence->basis[evidence->name_count++] = row;
        if (cell->conditions[row] == CREASE_ROW_POSITIVE)
            evidence->finding = CREASE_FORM_POSITIVE;
    }
}

/* Finds the line in which all of the basis but its last row meet, unless it is singular. */
static bool find_line(crease_prover *prover, const slong *basis, const crease_cell_rows *cell)
{
    for (slong k = 0; k < cell->size; k++) {
        fmpz_set_ui(fmpz_mat_entry(prover->target, k, 0), k == cell->size - 1);
        _fmpz_vec_set(fmpz_mat_entry(prover->matrix, k, 0), cell->rows[basis[k]].exact, cell->size);
    }
    return solve(prover);
}

static int sign_on_line(crease_prover *prover, crease_signed_row row, slong size)
{
    fmpz_zero(prover->value);
    for (slong i = 0; i < size; i++)
        fmpz_addmul(prover->value, row.exact + i, fmpz_mat_entry(prover->solution, i, 0));
    return row.sign * fmpz_sgn(prover->value);
}

/* The least row whose condition breaks on one half of the line, or -1. */
static slong least_broken(crease_prover *prover, const crease_cell_rows *cell, int half)
{
    for (slong r = 0; r < cell->count; r++) {
        if (cell->conditions[r] == CREASE_ROW_FREE)
            continue;
        int sign = half * sign_on_line(prover, cell->rows[r], cell->size);
        if (cell->conditions[r] == CREASE_ROW_POSITIVE ? sign < 0 : sign != 0)
            return r;
    }
    return -1;
}

/* Whether the basis without its last row names a witness. If its ray breaks a row's condition,
 * that row takes the last place. */
static bool try_ray(slong *basis, crease_prover *prover, const crease_cell_rows *cell,
                    crease_signed_row form)
{
    int half = find_line(prover, basis, cell) ? -sign_on_line(prover, form, cell->size) : 0;
    if (half == 0)
        return false;
    slong broken = least_broken(prover, cell, half);
    if (broken >= 0)
        basis[cell->size - 1] = broken;
    return broken < 0;
}

void crease_settle_evidence(crease_farkas *evidence, crease_prover *prover,
                            const crease_cell_rows *cell, crease_signed_row form,
                            const crease_run *run)
{
    slong *basis = evidence->basis, last = cell->size - 1;
    bool witnessed =
        evidence->finding == CREASE_FORM_REACHES_NEGATIVE && try_ray(basis, prover, cell, form);
    while (!witnessed && !crease_run_stopped(run)) {
        if (!find_multipliers(prover, basis, cell, form)) {
            for (slong k = 0; k <= last; k++)
                basis[k] = k;
            continue;
        }
        slong place = least_forbidden(prover, basis, cell, form);
        if (place < 0) {
            name_combination(evidence, prover, cell);
            return;
        }
        slong leaving = basis[place];
        basis[place] = basis[last];
        basis[last] = leaving;
        witnessed = try_ray(basis, prover, cell, form);
    }
    evidence->finding = witnessed ? CREASE_FORM_REACHES_NEGATIVE : CREASE_FORM_UNKNOWN;
    evidence->name_count = last;
}

void crease_farkas_init(crease_farkas_solver *solver, slong size, slong more)
{
    const slong rows = size + more;
    *solver = (crease_farkas_solver){
        .cell = {.size = size,
                 .rows = crease_alloc(rows, sizeof(crease_signed_row)),
                 .conditions = crease_alloc(rows, sizeof(crease_row_condition))},
        .numbers = crease_alloc(rows, sizeof(slong)),
        .identity = crease_integers_new(2 * size),
        .rough = crease_alloc((rows + 1) * size, sizeof(double)),
        .found.basis = crease_alloc(size, sizeof(slong))};
    crease_guesser_init(&solver->guesser, size, rows);
    crease_prover_init(&solver->prover, size);
    fmpz_one(solver->identity + size); /* each row is a window on the same zeros */
    for (slong r = 0; r < size; r++)
        crease_farkas_add(solver, solver->identity + size - r, 1,
                          r ? CREASE_ROW_FREE : CREASE_ROW_POSITIVE, r);
}

void crease_farkas_clear(crease_farkas_solver *solver)
{
    flint_free(solver->cell.rows);
    flint_free(solver->cell.conditions);
    flint_free(solver->numbers);
    crease_integers_free(solver->identity, 2 * solver->cell.size);
    flint_free(solver->rough);
    flint_free(solver->found.basis);
    crease_guesser_clear(&solver->guesser);
    crease_prover_clear(&solver->prover);
}

/* Keeps the rough copy in the place of the next row. */
static crease_signed_row next_row(crease_farkas_solver *solver, const fmpz *row, int sign)
{
    double *rough = solver->rough + solver->cell.count * solver->cell.size;
    crease_roughen(rough, row, solver->cell.size);
    return (crease_signed_row){row, rough, sign};
}

void crease_farkas_add(crease_farkas_solver *solver, const fmpz *row, int sign,
                       crease_row_condition condition, slong number)
{
    crease_cell_rows *cell = &solver->cell;
    cell->rows[cell->count] = next_row(solver, row, sign);
    cell->conditions[cell->count] = condition;
    solver->numbers[cell->count++] = number;
}

void crease_farkas_number(crease_farkas *evidence, const crease_farkas_solver *solver)
{
    slong *names = evidence->basis;
    for (slong k = 0; k < evidence->name_count; k++) {
        slong number = solver->numbers[names[k]], at = k;
        for (; at > 0 && names[at - 1] > number; at--)
            names[at] = names[at - 1];
        names[at] = number;
    }
}

bool crease_farkas_bounds(crease_farkas_solver *solver, const fmpz *form, int sign,
                          const crease_run *run)
{
    const crease_signed_row row = next_row(solver, form, sign);
    crease_farkas *found = &solver->found;
    crease_guesser_reset(&solver->guesser);
    crease_guess_evidence(found, &solver->guesser, &solver->cell, row);
    crease_settle_evidence(found, &solver->prover, &solver->cell, row, run);
    crease_farkas_number(found, solver);
    return found->finding == CREASE_FORM_ZERO || found->finding == CREASE_FORM_POSITIVE;
}
