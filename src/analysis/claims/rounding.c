/* From arbitrary weights to small integers. */
#include "analysis/claims/trial.h"

#include "analysis/claims/edit.h"
#include "base/memory.h"

/* Past this height a row is scaled to integers exactly, with no rounding. */
#define MAX_HEIGHT (WORD(1) << 24)

static bool has(const crease_trial_property *property, const crease_net *net)
{
    return property->test.holds(property->test.context, net);
}

static void scale_number(fmpq_t result, const fmpq_t number, const fmpq_t factor)
{
    fmpq_mul(result, number, factor);
    fmpz *top = fmpq_numref(result), *bottom = fmpq_denref(result);
    fmpz_mul_2exp(top, top, 1);
    fmpz_add(top, top, bottom);
    fmpz_mul_2exp(bottom, bottom, 1);
    fmpz_fdiv_q(top, top, bottom);
    fmpz_one(bottom);
}

/* Sets result to net with one row multiplied by factor > 0 and rounded to nearest. The rows that
 * read it undo the factor. */
static void scale_row(crease_net *result, const crease_net *net, slong row, const fmpq_t factor)
{
    crease_net_copy(result, net);
    const crease_form *form = crease_net_row(net, row);
    fmpq_t weight;
    fmpq_init(weight);
    for (slong k = -1; k < form->length; k++) {
        scale_number(weight, k < 0 ? form->bias : form->weight + k, factor);
        crease_form_set_weight(crease_net_row(result, row), k < 0 ? -1 : form->signal[k], weight);
    }
    for (slong later = row + 1; later < net->neurons + net->outputs; later++) {
        crease_form_get_weight(weight, crease_net_row(net, later), net->dim + row);
        fmpq_div(weight, weight, factor);
        crease_form_set_weight(crease_net_row(result, later), net->dim + row, weight);
    }
    fmpq_clear(weight);
}

/* The factor that turns a non-zero form into coprime integers. */
static void exact_factor(fmpq_t factor, const crease_form *form)
{
    fmpq_abs(factor, form->bias);
    for (slong k = 0; k < form->length; k++)
        fmpq_gcd(factor, factor, form->weight + k);
    fmpq_inv(factor, factor);
}

static void round_row(crease_net *net, slong row, const crease_trial_property *property)
{
    fmpq_t height, exact, factor;
    fmpq_init(height);
    fmpq_init(exact);
    fmpq_init(factor);
    crease_net trial;
    crease_net_init(&trial, 0);
    crease_form_height(height, crease_net_row(net, row));
    bool done = fmpq_is_zero(height);
    if (!done)
        exact_factor(exact, crease_net_row(net, row));
    for (slong target = 1; !done; target += 1 + target / 8) {
        fmpq_set_si(factor, target, 1);
        fmpq_div(factor, factor, height);
        bool unrounded = target > MAX_HEIGHT || fmpq_cmp(factor, exact) >= 0;
        scale_row(&trial, net, row, unrounded ? exact : factor);
        bool kept = (unrounded && property->scale_free) || has(property, &trial);
        if (kept)
            crease_net_swap(net, &trial);
        done = kept || unrounded;
    }
    crease_net_clear(&trial);
    fmpq_clear(height);
    fmpq_clear(exact);
    fmpq_clear(factor);
}

/* The outputs seldom matter, and rounding alone would leave most of their weights zero. */
static void try_unit_output(crease_net *net, slong output, const crease_trial_property *property)
{
    crease_net trial;
    crease_net_init(&trial, 0);
    crease_net_copy(&trial, net);
    crease_signal_range inputs = crease_layer_signals(net, net->layers);
    fmpq_t one;
    fmpq_init(one);
    fmpq_one(one);
    crease_form_set_weight(trial.out + output, -1, one);
    for (slong signal = inputs.from; signal < inputs.to; signal++)
        crease_form_set_weight(trial.out + output, signal, one);
    fmpq_clear(one);
    if (has(property, &trial))
        crease_net_swap(net, &trial);
    crease_net_clear(&trial);
}

void crease_round_net(crease_net *net, const crease_trial_property *property)
{
    for (slong row = 0; row < net->neurons + net->outputs; row++) {
        if (row >= net->neurons)
            try_unit_output(net, row - net->neurons, property);
        round_row(net, row, property);
    }
}

/* Takes off the whole part of one weight, or else half, a quarter and so on down to 1. */
static bool lower_weight(crease_net *net, slong row, slong signal,
                         const crease_trial_property *property)
{
    crease_form *form = crease_net_row(net, row);
    fmpq_t held, lower;
    fmpz_t step;
    fmpq_init(held);
    fmpq_init(lower);
    crease_form_get_weight(held, form, signal);
    fmpz_init(step);
    fmpz_tdiv_q(step, fmpq_numref(held), fmpq_denref(held));
    bool lowered = false;
    for (; !lowered && !fmpz_is_zero(step); fmpz_tdiv_q_2exp(step, step, 1)) {
        fmpq_sub_fmpz(lower, held, step);
        crease_form_set_weight(form, signal, lower);
        lowered = has(property, net);
    }
    if (!lowered)
        crease_form_set_weight(form, signal, held);
    fmpq_clear(held);
    fmpq_clear(lower);
    fmpz_clear(step);
    return lowered;
}

void crease_lower_weights(crease_net *net, const crease_trial_property *property)
{
    /* Two large weights that must stay close could take turns for very long. */
    enum { MAX_PASSES = 32 };
    bool lowered = true;
    for (int pass = 0; lowered && pass < MAX_PASSES; pass++) {
        lowered = false;
        for (slong row = 0; row < net->neurons; row++)
            for (slong signal = -1; signal < net->dim + row; signal++)
                lowered |= lower_weight(net, row, signal, property);
    }
}
