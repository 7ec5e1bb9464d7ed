#include "network/forward.h"

#include <flint/fmpq_vec.h>

#include "base/memory.h"

/* Products of two words, each below 2^62, summed without a carry or a call. */
typedef struct {
    __int128_t high; /* counts 2^64 each */
    __uint128_t low;
} word_sum;

static void add_word_sum(fmpz_t value, word_sum sum)
{
    __int128_t high = sum.high + (__int128_t)(sum.low >> 64);
    fmpz_t part;
    fmpz_init(part);
    fmpz_set_signed_uiuiui(part, (ulong)(high >> 64), (ulong)high, (ulong)sum.low);
    fmpz_add(value, value, part);
    fmpz_clear(part);
}

static inline void add_product(fmpz_t value, word_sum *sum, const fmpz *factor, const fmpz *read)
{
    if (!COEFF_IS_MPZ(*factor) && !COEFF_IS_MPZ(*read)) {
        __int128_t product = (__int128_t)*factor * *read;
        sum->high += product >> 64;
        sum->low += (ulong)product;
    } else if (!fmpz_is_zero(factor)) {
        fmpz_addmul(value, factor, read);
    }
}

/* Signs follow no pattern, so they index the factors and take no branch. */
void crease_row_product(fmpz *values, const crease_row_maker *maker, slong i, const int8_t *signs)
{
    const crease_form *form = crease_row_form(maker->net, i);
    const fmpz *on = maker->on + maker->start[i], *factors[] = {maker->off + maker->start[i], on};
    const slong dim = maker->net->dim, length = form->length, *signal = form->signal;
    fmpz *value = values + 1 + dim + i;
    word_sum sum = {0, 0};
    fmpz_mul(value, maker->bias + i, values);
    slong k = 0;
    for (; k < length && signal[k] < dim; k++)
        add_product(value, &sum, on + k, values + 1 + signal[k]);
    for (; k < length; k++)
        add_product(value, &sum, factors[signs[signal[k] - dim] > 0] + k, values + 1 + signal[k]);
    add_word_sum(value, sum);
}

static void write_row_value(fmpq_t number, const fmpz *values, const crease_row_maker *maker,
                            slong i)
{
    fmpz_set(fmpq_numref(number), values + 1 + maker->net->dim + i);
    fmpz_mul(fmpq_denref(number), values, maker->unit + i);
    fmpq_canonicalise(number);
}

void crease_forward_pass(fmpq *output, int8_t *signs, fmpq *signals, slong first,
                         const crease_row_maker *maker, const fmpq *point)
{
    const crease_net *net = maker->net;
    slong dim = net->dim, rows = net->neurons + (output ? net->outputs : 0);
    fmpz *values = crease_integers_new(1 + dim + rows);
    int8_t *found = signs ? signs : crease_alloc(net->neurons, 1);
    _fmpq_vec_get_fmpz_vec_fmpz(values + 1, values, point, dim);
    for (slong j = first; signals && j < dim; j++)
        fmpq_set(signals + j - first, point + j);
    for (slong i = 0; i < net->neurons; i++) {
        crease_row_product(values, maker, i, found);
        found[i] = (int8_t)fmpz_sgn(values + 1 + dim + i);
        if (!signals || dim + i < first)
            continue;
        fmpq *signal = signals + dim + i - first;
        write_row_value(signal, values, maker, i);
        if (found[i] < 0)
            fmpq_mul(signal, signal, net->slope + i);
    }
    for (slong i = net->neurons; i < rows; i++) {
        crease_row_product(values, maker, i, found);
        write_row_value(output + i - net->neurons, values, maker, i);
    }
    if (!signs)
        flint_free(found);
    crease_integers_free(values, 1 + dim + rows);
}

void crease_net_eval(fmpq *output, int8_t *signs, fmpq *signals, const crease_net *net,
                     const fmpq *point)
{
    if (!net || (!point && net->dim > 0))
        return;
    crease_row_maker maker;
    crease_row_maker_init(&maker, net);
    crease_forward_pass(output, signs, signals, 0, &maker, point);
    crease_row_maker_clear(&maker);
}
