#include "formats/certificate_steps.h"

#include <string.h>

#include "base/fail.h"
#include "base/memory.h"

enum { WORD_ROOM = 24 };

/* Where to write up to so many words. */
static char *open_text(crease_steps *steps, slong words)
{
    const slong needed = steps->length + words * WORD_ROOM;
    if (needed > steps->capacity)
        steps->text = crease_reserve(steps->text, &steps->capacity, needed, 1);
    return steps->text + steps->length;
}

static void close_text(crease_steps *steps, const char *end)
{
    steps->length = end - steps->text;
}

/* Writes a space first. Nearly all numbers have one digit or two, which no branch can predict. */
static inline char *put_number(char *at, slong number)
{
    *at++ = ' ';
    if (number >= 1000)
        return at + snprintf(at, WORD_ROOM - 1, "%ld", number);
    const unsigned small = (unsigned)number, tens = small / 10, hundreds = small / 100;
    *at = (char)('0' + hundreds);
    at += hundreds > 0;
    *at = (char)('0' + tens - 10 * hundreds);
    at += tens > 0;
    *at = (char)('0' + small - 10 * tens);
    return at + 1;
}

static inline char *put_numbers(char *at, const slong *numbers, slong count)
{
    for (slong k = 0; k < count; k++)
        at = put_number(at, numbers[k]);
    return at;
}

/* On a closed cell the zero form passes for positive. */
void crease_steps_keep(crease_steps *steps, slong neuron, int sign, const slong *names, slong count)
{
    char *at = open_text(steps, count + 2);
    *at++ = (steps->goal->cases > 0 ? "-++" : "-0+")[sign + 1];
    at = put_numbers(put_number(at, neuron), names, count);
    *at++ = '\n';
    close_text(steps, at);
}

void crease_steps_split(crease_steps *steps, slong neuron, const slong *names)
{
    const slong dim = steps->goal->net->dim;
    char *at = put_number(stpcpy(open_text(steps, 2 * dim + 3), "split"), neuron);
    if (steps->goal->cases == 0)
        at = put_numbers(stpcpy(put_numbers(at, names, dim), " /"), names + dim, dim);
    *at++ = '\n';
    close_text(steps, at);
}

void crease_steps_start_leaf(crease_steps *steps)
{
    close_text(steps, stpcpy(open_text(steps, 1), "leaf"));
}

void crease_steps_refute(crease_steps *steps, slong number, slong strict_row, const slong *names,
                         slong count)
{
    char *at = stpcpy(open_text(steps, count + 2), number > 0 ? " /" : "");
    close_text(steps, put_numbers(put_number(at, strict_row), names, count));
}

void crease_steps_end_leaf(crease_steps *steps)
{
    close_text(steps, stpcpy(open_text(steps, 1), "\n"));
}

/* If each strict row is positive at some point or ray that meets the conditions' closures, all are
 * at the sum of those. So one of them is never positive, unless the case holds. */
crease_status crease_steps_solve_case(crease_steps *steps, slong number,
                                      crease_farkas_solver *solver, slong next_row,
                                      const fmpz *rows, const crease_run *run, crease_error *err)
{
    const crease_tree_goal *goal = steps->goal;
    const slong first = goal->first[number], end = goal->first[number + 1];
    const slong cell_rows = solver->cell.count, stride = solver->cell.size;
    for (slong i = first; i < end; i++)
        crease_farkas_add(solver, rows + i * stride, 1, CREASE_ROW_POSITIVE, next_row + i - first);
    slong strict_row = crease_farkas_bounds(solver, solver->cell.rows[0].exact, -1, run) ? 0 : -1;
    for (slong i = first; i < end && strict_row < 0; i++)
        if (goal->is_strict[i - goal->first[0]] &&
            crease_farkas_bounds(solver, rows + i * stride, -1, run))
            strict_row = next_row + i - first;
    solver->cell.count = cell_rows;
    if (strict_row < 0)
        return crease_run_stopped(run) ? crease_fail(err, CREASE_ESTOPPED, "stopped")
                                       : crease_case_holds(err);
    crease_steps_refute(steps, number, strict_row, solver->found.basis, solver->found.name_count);
    return CREASE_OK;
}

crease_status crease_case_holds(crease_error *err)
{
    return crease_fail(err, CREASE_EINPUT, "some input has the property, so it has no certificate");
}
