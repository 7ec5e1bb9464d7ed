#include "network/rows.h"

#include <flint/fmpz_vec.h>

#include "base/memory.h"

/* The factors of term k on its signal's row, before row i is scaled to integers. */
static void term_factors(fmpq_t on, fmpq_t off, const crease_row_maker *maker,
                         const crease_form *form, slong k)
{
    slong source = form->signal[k] - maker->net->dim;
    if (source < 0) {
        fmpq_set(on, form->weight + k);
        fmpq_set(off, on);
    } else {
        fmpq_div_fmpz(on, form->weight + k, maker->unit + source);
        fmpq_mul(off, on, maker->net->slope + source);
    }
}

static void scale_to_integer(fmpz_t integer, const fmpq_t value, const fmpz_t unit)
{
    fmpz_divexact(integer, unit, fmpq_denref(value));
    fmpz_mul(integer, integer, fmpq_numref(value));
}

static void scale_row(crease_row_maker *maker, slong i)
{
    const crease_form *form = crease_row_form(maker->net, i);
    fmpq *on = crease_rationals_new(form->length), *off = crease_rationals_new(form->length);
    fmpz *unit = maker->unit + i;
    fmpz_set(unit, fmpq_denref(form->bias));
    for (slong k = 0; k < form->length; k++) {
        term_factors(on + k, off + k, maker, form, k);
        fmpz_lcm(unit, unit, fmpq_denref(on + k));
        fmpz_lcm(unit, unit, fmpq_denref(off + k));
    }
    scale_to_integer(maker->bias + i, form->bias, unit);
    for (slong k = 0; k < form->length; k++) {
        scale_to_integer(maker->on + maker->start[i] + k, on + k, unit);
        scale_to_integer(maker->off + maker->start[i] + k, off + k, unit);
    }
    crease_rationals_free(on, form->length);
    crease_rationals_free(off, form->length);
}

void crease_row_maker_init(crease_row_maker *maker, const crease_net *net)
{
    slong count = net->neurons + net->outputs;
    *maker = (crease_row_maker){.net = net,
                                .unit = crease_integers_new(count),
                                .bias = crease_integers_new(count),
                                .start = crease_alloc(count + 1, sizeof(slong))};
    for (slong i = 0; i < count; i++)
        maker->start[i + 1] = maker->start[i] + crease_row_form(net, i)->length;
    maker->on = crease_integers_new(maker->start[count]);
    maker->off = crease_integers_new(maker->start[count]);
    for (slong i = 0; i < count; i++)
        scale_row(maker, i);
}

void crease_row_maker_clear(crease_row_maker *maker)
{
    slong count = maker->net->neurons + maker->net->outputs;
    crease_integers_free(maker->on, maker->start[count]);
    crease_integers_free(maker->off, maker->start[count]);
    crease_integers_free(maker->unit, count);
    crease_integers_free(maker->bias, count);
    flint_free(maker->start);
}

void crease_lazy_maker_init(crease_lazy_maker *lazy, const crease_net *net)
{
    *lazy = (crease_lazy_maker){.net = net, .lock = PTHREAD_MUTEX_INITIALIZER};
}

void crease_lazy_maker_clear(crease_lazy_maker *lazy)
{
    if (lazy->maker.net)
        crease_row_maker_clear(&lazy->maker);
}

const crease_row_maker *crease_lazy_maker_get(crease_lazy_maker *lazy)
{
    pthread_mutex_lock(&lazy->lock);
    if (!lazy->maker.net)
        crease_row_maker_init(&lazy->maker, lazy->net);
    pthread_mutex_unlock(&lazy->lock);
    return &lazy->maker;
}

void crease_make_row(fmpz *rows, const crease_row_maker *maker, slong i, const int8_t *signs)
{
    const crease_form *form = crease_row_form(maker->net, i);
    slong dim = maker->net->dim;
    fmpz *row = rows + i * (dim + 1);
    fmpz_set(row, maker->bias + i);
    _fmpz_vec_zero(row + 1, dim);
    for (slong k = 0, term = maker->start[i]; k < form->length; k++, term++) {
        slong source = form->signal[k] - dim;
        if (source < 0) {
            fmpz_set(row + 1 + form->signal[k], maker->on + term); /* inputs come first */
            continue;
        }
        const fmpz *factor = (signs[source] > 0 ? maker->on : maker->off) + term;
        if (!fmpz_is_zero(factor))
            _fmpz_vec_scalar_addmul_fmpz(row, rows + source * (dim + 1), dim + 1, factor);
    }
}

void crease_wall_row(fmpz *row, const crease_box *box, slong wall)
{
    slong j = wall / 2;
    const fmpq *end = wall % 2 ? box->high + j : box->low + j;
    _fmpz_vec_zero(row, box->dim + 1);
    fmpz_mul_si(row, fmpq_numref(end), wall % 2 ? 1 : -1);
    fmpz_mul_si(row + 1 + j, fmpq_denref(end), wall % 2 ? -1 : 1);
}
