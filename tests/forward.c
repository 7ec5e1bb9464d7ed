/* The forward pass in integers, against rational arithmetic term by term. */
#include "support/support.h"

#include "base/memory.h"
#include "network/forward.h"

/* Words of every length up to the longest, and past it, over powers of two or over anything. */
static void random_number(fmpq_t value, crease_rng *rng, bool dyadic)
{
    static const ulong shifts[] = {0, 0, 0, 24, 59, 60, 61, 130};
    fmpq_set_si(value, crease_rng_between(rng, -3, 3),
                dyadic ? 1 : (ulong)crease_rng_between(rng, 1, 7));
    fmpq_mul_2exp(value, value, shifts[crease_rng_between(rng, 0, 7)]);
    fmpq_div_2exp(value, value, shifts[crease_rng_between(rng, 0, 7)]);
}

static void rescale_weights(crease_net *net, crease_rng *rng, bool dyadic)
{
    fmpq_t factor;
    fmpq_init(factor);
    for (crease_form *form = net->pre; form < net->pre + net->neurons; form++) {
        for (slong k = 0; k < form->length; k++) {
            random_number(factor, rng, dyadic);
            if (!fmpq_is_zero(factor))
                fmpq_mul(form->weight + k, form->weight + k, factor);
        }
    }
    fmpq_clear(factor);
}

/* Returns how many neurons are zero at the point. */
static slong assert_evaluates(const crease_net *net, const fmpq *point)
{
    slong count = net->dim + net->neurons, zeros = 0;
    fmpq *signals = crease_rationals_new(count), *output = crease_rationals_new(net->outputs);
    int8_t *signs = crease_alloc(net->neurons, 1);
    crease_net_eval(output, signs, signals, net, point);
    fmpq_t want;
    fmpq_init(want);
    for (slong j = 0; j < net->dim; j++)
        ck_assert(fmpq_equal(signals + j, point + j));
    for (slong i = 0; i < net->neurons; i++) {
        crease_form_eval(want, net->pre + i, signals);
        ck_assert_int_eq(signs[i], fmpq_sgn(want));
        zeros += signs[i] == 0;
        if (signs[i] < 0)
            fmpq_mul(want, want, net->slope + i);
        ck_assert(fmpq_equal(want, signals + net->dim + i));
    }
    for (slong k = 0; k < net->outputs; k++) {
        crease_form_eval(want, net->out + k, signals);
        ck_assert(fmpq_equal(want, output + k));
    }
    fmpq_clear(want);
    crease_rationals_free(signals, count);
    crease_rationals_free(output, net->outputs);
    flint_free(signs);
    return zeros;
}

START_TEST(matches_rational_arithmetic)
{
    slong zeros = 0;
    for (int seed = 0; seed < test_seeds(2000); seed++) {
        crease_rng rng = crease_rng_seeded(seed);
        crease_net net;
        test_net_degenerate(&net, &rng, 5, 14);
        if (seed % 3)
            rescale_weights(&net, &rng, seed % 3 == 1);
        fmpq *point = crease_rationals_new(net.dim);
        for (slong j = 0; j < net.dim; j++)
            random_number(point + j, &rng, seed % 2);
        zeros += assert_evaluates(&net, point);
        crease_rationals_free(point, net.dim);
        crease_net_clear(&net);
    }
    ck_assert_int_gt(zeros, 100);
}
END_TEST

/* A hundred products of the longest words, all of one sign, need more than 128 bits. */
START_TEST(long_sums_do_not_overflow)
{
    enum { DIM = 100 };
    crease_net net;
    crease_net_init(&net, DIM);
    crease_form *form = crease_forms_new(1);
    fmpq *point = crease_rationals_new(DIM);
    for (slong j = 0; j < DIM; j++) {
        crease_form_push(form, j, &(const fmpq){COEFF_MAX, 1});
        fmpq_set_si(point + j, _i ? COEFF_MIN : COEFF_MAX, 1);
    }
    ASSERT_OK(crease_net_add_layer(&net, form, NULL, 1, NULL, &err));
    ASSERT_OK(crease_net_set_outputs(&net, form, 1, NULL, &err));
    ck_assert_int_eq(assert_evaluates(&net, point), 0);
    crease_rationals_free(point, DIM);
    crease_forms_free(form, 1);
    crease_net_clear(&net);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_test(tests, matches_rational_arithmetic);
    tcase_add_loop_test(tests, long_sums_do_not_overflow, 0, 2);
}
