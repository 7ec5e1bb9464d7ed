/* The residue is a fixed combination of the map's outputs, at a fixed point. */
#include "analysis/pieces/residue.h"

#include <flint/ulong_extras.h>

#include "base/memory.h"
#include "base/rng.h"
#include "network/rows.h"

/* This many products of numbers below 2^56 add up to less than 2^128. */
enum { TERMS_AT_ONCE = 1 << 15 };

static ulong arbitrary(const crease_residues *residues, slong index)
{
    return crease_mix((uint64_t)index + 1) % residues->prime;
}

static bool reduce(ulong *number, const crease_residues *residues, const fmpq_t value)
{
    const ulong prime = residues->prime, bottom = fmpz_fdiv_ui(fmpq_denref(value), prime);
    if (bottom != 0)
        *number = n_mulmod2_preinv(fmpz_fdiv_ui(fmpq_numref(value), prime), n_invmod(bottom, prime),
                                   prime, residues->inverse);
    return bottom != 0;
}

static bool reduce_all(crease_residues *residues)
{
    const crease_net *net = residues->net;
    ulong *next = residues->numbers;
    bool done = true;
    for (slong i = 0; done && i < net->neurons + net->outputs; i++) {
        const crease_form *form = crease_row_form(net, i);
        *next = arbitrary(residues, net->dim + i);
        done = (i >= net->neurons || reduce(next, residues, net->slope + i)) &&
               reduce(next + 1, residues, form->bias);
        next += 2;
        for (slong k = 0; done && k < form->length; k++)
            done = reduce(next++, residues, form->weight + k);
    }
    return done;
}

void crease_residues_init(crease_residues *residues, const crease_net *net, ulong least)
{
    slong total = 0;
    for (slong i = 0; i < net->neurons + net->outputs; i++)
        total += 2 + crease_row_form(net, i)->length;
    *residues = (crease_residues){net, least, 0, crease_alloc(total, sizeof(ulong))};
    do {
        do
            residues->prime++;
        while (!n_is_prime(residues->prime));
        residues->inverse = n_preinvert_limb(residues->prime);
    } while (!reduce_all(residues));
}

void crease_residues_clear(crease_residues *residues)
{
    flint_free(residues->numbers);
}

/* numbers starts at the form's bias. */
static ulong form_value(const crease_residues *residues, const crease_form *form,
                        const ulong *numbers, const ulong *signals)
{
    ulong value = numbers[0];
    for (slong k = 0; k < form->length;) {
        unsigned __int128 sum = value;
        for (const slong end = FLINT_MIN(form->length, k + TERMS_AT_ONCE); k < end; k++)
            sum += (unsigned __int128)numbers[1 + k] * signals[form->signal[k]];
        value = n_ll_mod_preinv((ulong)(sum >> 64), (ulong)sum, residues->prime, residues->inverse);
    }
    return value;
}

ulong crease_residue_of(const crease_residues *residues, const int8_t *signs, ulong *signals)
{
    const crease_net *net = residues->net;
    for (slong j = 0; j < net->dim; j++)
        signals[j] = arbitrary(residues, j);
    const ulong *numbers = residues->numbers;
    ulong total = 0;
    for (slong i = 0; i < net->neurons + net->outputs; i++) {
        const crease_form *form = crease_row_form(net, i);
        const ulong factor = i < net->neurons && signs[i] > 0 ? 1 : numbers[0];
        ulong value = factor ? form_value(residues, form, numbers + 1, signals) : 0;
        if (factor > 1)
            value = n_mulmod2_preinv(value, factor, residues->prime, residues->inverse);
        if (i < net->neurons)
            signals[net->dim + i] = value;
        else
            total = n_addmod(total, value, residues->prime);
        numbers += 2 + form->length;
    }
    return total;
}
