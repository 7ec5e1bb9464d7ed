/* Networks to test on. */
#include "support/support.h"

#include <string.h>

#include <flint/fmpz_vec.h>

#include "base/memory.h"
#include "formats/native.h"

void test_net_read(crease_net *net, const char *path)
{
    crease_net_init(net, 0);
    ASSERT_OK(crease_net_read(net, path, NULL, &err));
}

void test_net_parse(crease_net *net, const char *json)
{
    char *text = test_double_quotes(json);
    crease_source source = {"text", (unsigned char *)text, strlen(text)};
    crease_net_init(net, 0);
    ASSERT_OK(crease_read_native(net, &source, &err));
    flint_free(text);
}

static bool one_in(crease_rng *rng, long chances)
{
    return crease_rng_between(rng, 1, chances) == 1;
}

/* Numerators run from -range to range; form reads the signals from `from` on. */
static void random_form(crease_form *form, crease_rng *rng, const crease_net *net, slong from,
                        long range, ulong denominator)
{
    for (slong signal = from; signal < net->dim + net->neurons; signal++) {
        fmpq_set_si(form->bias, crease_rng_between(rng, -range, range), denominator);
        crease_form_push(form, signal, form->bias);
    }
    fmpq_set_si(form->bias, crease_rng_between(rng, -range, range), denominator);
}

static slong last_layer_start(const crease_net *net)
{
    return net->layers ? net->dim + net->first[net->layers - 1] : 0;
}

void test_net_small_outputs(crease_net *net, crease_rng *rng, slong count)
{
    crease_form *forms = crease_forms_new(count);
    for (slong i = 0; i < count; i++) {
        if (i > 0 && one_in(rng, 8))
            crease_form_set(forms + i, forms + crease_rng_between(rng, 0, i - 1));
        else
            random_form(forms + i, rng, net, one_in(rng, 3) ? 0 : last_layer_start(net), 2, 1);
    }
    ASSERT_OK(crease_net_set_outputs(net, forms, count, NULL, &err));
    crease_forms_free(forms, count);
}

static void add_degenerate_layer(crease_net *net, crease_rng *rng, slong width, long range)
{
    static const long slope_halves[] = {0, 0, 0, 0, 0, 1, -2, 2};
    bool unbiased = one_in(rng, 5), skips = one_in(rng, 5), mixed = one_in(rng, 6);
    long slope = slope_halves[crease_rng_between(rng, 0, 7)];
    crease_form *forms = crease_forms_new(width);
    fmpq *slopes = crease_rationals_new(width);
    for (slong i = 0; i < width; i++) {
        if (i > 0 && one_in(rng, 10))
            crease_form_set(forms + i, forms + crease_rng_between(rng, 0, i - 1));
        else
            random_form(forms + i, rng, net, skips ? 0 : last_layer_start(net), range, 1);
        if (unbiased)
            fmpq_zero(forms[i].bias);
        fmpq_set_si(slopes + i, mixed ? slope_halves[crease_rng_between(rng, 0, 7)] : slope, 2);
    }
    ASSERT_OK(crease_net_add_layer(net, forms, slopes, width, NULL, &err));
    crease_forms_free(forms, width);
    crease_rationals_free(slopes, width);
}

static void add_dense_layer(crease_net *net, crease_rng *rng, slong width, long range,
                            ulong denominator, bool output)
{
    crease_form *forms = crease_forms_new(width);
    for (slong i = 0; i < width; i++)
        random_form(forms + i, rng, net, last_layer_start(net), range, denominator);
    ASSERT_OK(output ? crease_net_set_outputs(net, forms, width, NULL, &err)
                     : crease_net_add_layer(net, forms, NULL, width, NULL, &err));
    crease_forms_free(forms, width);
}

void test_net_degenerate(crease_net *net, crease_rng *rng, slong max_dim, slong max_neurons)
{
    crease_net_init(net, crease_rng_between(rng, 1, max_dim));
    long range = crease_rng_between(rng, 1, 4);
    slong left = crease_rng_between(rng, (max_neurons + 1) / 2, max_neurons);
    for (long layers = crease_rng_between(rng, 1, 3); layers > 0 && left > 0; layers--) {
        slong width = layers == 1 ? left : crease_rng_between(rng, 1, (2 * left + 2) / 3);
        add_degenerate_layer(net, rng, width, range);
        left -= width;
    }
    add_dense_layer(net, rng, crease_rng_between(rng, 1, 2), range, 1, true);
}

void test_net_dense(crease_net *net, crease_rng *rng, const slong *widths)
{
    crease_net_init(net, widths[0]);
    for (widths++; *widths; widths++)
        add_dense_layer(net, rng, *widths, (1L << 24) - 1, 1UL << 24, !widths[1]);
}

void test_box_small(crease_box *box, crease_rng *rng, slong dim)
{
    crease_box_init(box, dim);
    for (slong j = 0; j < dim; j++) {
        long low = crease_rng_between(rng, -3, 0);
        fmpq_set_si(box->low + j, low, 1);
        fmpq_set_si(box->high + j, crease_rng_between(rng, low + 1, 3), 1);
    }
}

static bool same_vector(const fmpz *a, slong a_count, const fmpz *b, slong b_count)
{
    return a_count == b_count && _fmpz_vec_equal(a, b, a_count);
}

void test_assert_same_counts(const crease_counts *got, const crease_counts *want)
{
    ck_assert_int_eq(fmpz_get_si(got->regions), fmpz_get_si(want->regions));
    ck_assert_int_eq(fmpz_get_si(got->bounded), fmpz_get_si(want->bounded));
    ck_assert(same_vector(got->degrees, got->degree_count, want->degrees, want->degree_count));
    ck_assert(same_vector(got->cells, got->cell_count, want->cells, want->cell_count));
    ck_assert_int_eq(got->generic, want->generic);
    ck_assert_int_eq(got->complete, want->complete);
}
