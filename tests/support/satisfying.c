/* A slow and obvious decision of a certificate's property. It ignores the certificate's tree. */
#include "support/checking.h"

#include "base/memory.h"

/* Rows of `size` rationals, each >= 0 or, if one more after it is not zero, > 0. */
typedef struct {
    slong size, count, room;
    fmpq *entries;
} inequalities;

static inequalities inequalities_new(slong size, slong room)
{
    return (inequalities){size, 0, room, crease_rationals_new(room * (size + 1))};
}

static void inequalities_free(inequalities *rows)
{
    crease_rationals_free(rows->entries, rows->room * (rows->size + 1));
}

static fmpq *row_at(const inequalities *rows, slong r)
{
    return rows->entries + r * (rows->size + 1);
}

static fmpq *add_row(inequalities *rows, const fmpq *form, int side, bool strict)
{
    fmpq *row = row_at(rows, rows->count++);
    for (slong k = 0; k < rows->size; k++)
        fmpq_mul_si(row + k, form + k, side);
    fmpq_set_si(row + rows->size, strict, 1);
    return row;
}

static bool is_strict(const inequalities *rows, slong r)
{
    return !fmpq_is_zero(row_at(rows, r) + rows->size);
}

static bool is_solvable(const inequalities *rows)
{
    const slong last = rows->size - 1;
    bool solvable = true;
    if (last == 0) {
        for (slong r = 0; r < rows->count; r++)
            solvable &= fmpq_sgn(row_at(rows, r)) >= is_strict(rows, r);
        return solvable;
    }
    inequalities fewer = inequalities_new(last, rows->count + rows->count * rows->count / 4);
    for (slong a = 0; a < rows->count; a++) {
        const fmpq *above = row_at(rows, a);
        if (fmpq_is_zero(above + last))
            add_row(&fewer, above, 1, is_strict(rows, a));
        for (slong b = 0; b < rows->count && fmpq_sgn(above + last) > 0; b++) {
            const fmpq *below = row_at(rows, b);
            if (fmpq_sgn(below + last) >= 0)
                continue;
            fmpq *sum = add_row(&fewer, below, 1, is_strict(rows, a) || is_strict(rows, b));
            for (slong k = 0; k < last; k++) {
                fmpq_mul(sum + k, sum + k, above + last);
                fmpq_submul(sum + k, above + k, below + last);
            }
        }
    }
    solvable = is_solvable(&fewer);
    inequalities_free(&fewer);
    return solvable;
}

typedef struct {
    const struct network *net;
    const struct part *part;
    inequalities rows;
    fmpq *forms; /* of the signals, and then of the other functions */
} search;

static fmpq *form_of(const search *self, size_t signal)
{
    return self->forms + (slong)signal * self->rows.size;
}

static fmpq *substitute(search *self, size_t number)
{
    const struct function *function = &self->net->functions[number];
    fmpq *form = form_of(self, 1 + self->net->inputs + number);
    fmpq_t weight;
    fmpq_init(weight);
    for (slong k = 0; k < self->rows.size; k++) {
        fmpq_zero(form + k);
        for (size_t t = function->first_term; t < function->end_term; t++) {
            fmpq_set_mpq(weight, self->net->terms[t].weight);
            fmpq_addmul(form + k, weight, form_of(self, self->net->terms[t].signal) + k);
        }
    }
    fmpq_clear(weight);
    return form;
}

static bool some_case_holds(search *self)
{
    for (size_t k = 0; k < self->net->output_count; k++)
        substitute(self, self->net->neuron_count + k);
    const slong count = self->rows.count;
    bool holds = false;
    for (size_t c = 0; c < self->part->case_count && !holds; c++) {
        for (size_t i = self->part->cases[c].first; i < self->part->cases[c].end; i++)
            add_row(&self->rows, substitute(self, i), 1, self->net->functions[i].is_strict);
        holds = is_solvable(&self->rows);
        self->rows.count = count;
    }
    return holds;
}

static bool holds_from(search *self, size_t neuron)
{
    if (!is_solvable(&self->rows))
        return false;
    if (neuron == self->net->neuron_count)
        return some_case_holds(self);
    fmpq_t slope;
    fmpq_init(slope);
    fmpq_set_mpq(slope, self->net->functions[neuron].slope);
    bool holds = false;
    for (int side = -1; side <= 1 && !holds; side += 2) {
        fmpq *form = substitute(self, neuron);
        add_row(&self->rows, form, side, side > 0);
        for (slong k = 0; k < self->rows.size && side < 0; k++)
            fmpq_mul(form + k, form + k, slope);
        holds = holds_from(self, neuron + 1);
        self->rows.count--;
    }
    fmpq_clear(slope);
    return holds;
}

static void add_bounds(search *self)
{
    fmpq_t bound;
    fmpq_init(bound);
    for (size_t b = 0; b < self->part->bound_count; b++) {
        fmpq_set_mpq(bound, self->part->bounds[b]);
        fmpq *row = add_row(&self->rows, form_of(self, 1 + b / 2), b % 2 ? -1 : 1, false);
        (b % 2 ? fmpq_add : fmpq_sub)(row, row, bound);
    }
    fmpq_clear(bound);
}

bool test_property_holds(const struct checker *checker, const fmpq *point)
{
    const struct network *net = &checker->net;
    const slong dim = (slong)net->inputs, size = point ? 1 : 1 + dim;
    const slong forms = 1 + dim + (slong)net->function_count;
    search self = {net, NULL, inequalities_new(size, forms + dim),
                   crease_rationals_new(forms * size)};
    fmpq_one(self.forms);
    for (slong j = 0; j < dim; j++) {
        if (point)
            fmpq_set(self.forms + 1 + j, point + j);
        else
            fmpq_one(self.forms + (1 + j) * size + 1 + j);
    }
    bool holds = false;
    for (size_t p = 0; p < checker->part_count && !holds; p++) {
        self.part = &checker->parts[p];
        self.rows.count = 0;
        add_bounds(&self);
        holds = holds_from(&self, 0);
    }
    inequalities_free(&self.rows);
    crease_rationals_free(self.forms, forms * size);
    return holds;
}
