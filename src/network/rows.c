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

/* The e for which a positive integer is 2^e, or -1. */
static slong exact_log2(const fmpz_t value)
{
    if (!COEFF_IS_MPZ(*value))
        return *value & (*value - 1) ? -1 : __builtin_ctzl((ulong)*value);
    ulong twos = fmpz_val2(value);
    return twos + 1 == fmpz_bits(value) ? (slong)twos : -1;
}

/* The e for which term k's factor is its weight's numerator over 2^e. It is -1 unless there is one,
 * that numerator is a word, and the term reads an input or a ReLU. */
static slong term_twos(const crease_row_maker *maker, const crease_form *form, slong k)
{
    slong source = form->signal[k] - maker->net->dim;
    slong own = exact_log2(fmpq_denref(form->weight + k));
    slong read = source < 0 ? 0 : exact_log2(maker->unit + source);
    bool plain = !COEFF_IS_MPZ(*fmpq_numref(form->weight + k)) &&
                 (source < 0 || fmpq_is_zero(maker->net->slope + source));
    return plain && own >= 0 && read >= 0 ? own + read : -1;
}

/* scale_row by shifts alone, for what floating-point weights give. Returns false for other rows. */
static bool shift_row(crease_row_maker *maker, slong i)
{
    const crease_form *form = crease_row_form(maker->net, i);
    slong twos = exact_log2(fmpq_denref(form->bias));
    for (slong k = 0; twos >= 0 && k < form->length; k++) {
        slong own = term_twos(maker, form, k);
        twos = own < 0
                   ? -1
                   : FLINT_MAX(twos, own - __builtin_ctzl((ulong)*fmpq_numref(form->weight + k)));
    }
    if (twos < 0)
        return false;
    fmpz_one(maker->unit + i);
    fmpz_mul_2exp(maker->unit + i, maker->unit + i, (ulong)twos);
    scale_to_integer(maker->bias + i, form->bias, maker->unit + i);
    for (slong k = 0, term = maker->start[i]; k < form->length; k++, term++) {
        slong shift = twos - term_twos(maker, form, k);
        (shift < 0 ? fmpz_fdiv_q_2exp : fmpz_mul_2exp)(
            maker->on + term, fmpq_numref(form->weight + k), (ulong)FLINT_ABS(shift));
        if (form->signal[k] < maker->net->dim)
            fmpz_set(maker->off + term, maker->on + term);
    }
    return true;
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
        if (!shift_row(maker, i))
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
