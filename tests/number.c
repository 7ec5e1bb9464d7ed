/* Numbers as text and as doubles. */
#include "support/support.h"

#include <math.h>
#include <string.h>

static const char *const readings[][2] = {
    {"0.1", "1/10"}, {"-2/6", "-1/3"},    {"2e-3", "1/500"}, {" +1.50E+2\t", "150"},
    {".5", "1/2"},   {"5.", "5"},         {"-0", "0"},       {"007", "7"},
    {"0/9", "0"},    {"1e0005", "100000"}};

START_TEST(text_means_what_it_says)
{
    fmpq_t value;
    fmpq_init(value);
    ASSERT_OK(crease_number_parse(value, readings[_i][0], strlen(readings[_i][0]), &err));
    char *text = fmpq_get_str(NULL, 10, value);
    ck_assert_str_eq(text, readings[_i][1]);
    flint_free(text);
    fmpq_clear(value);
}
END_TEST

static const char *const non_numbers[] = {
    "",    ".",   "-",   "1/0", "1 2/3", "1/-2", "1.5/2",  "1/2e3",
    "1e",  "1e+", "nan", "inf", "0x10",  "1,5",  "1e5001", "1e-99999999999999999999",
    "--1", "+-1"};

START_TEST(other_text_is_refused)
{
    fmpq_t value;
    fmpq_init(value);
    ck_assert_int_ne(crease_number_parse(value, non_numbers[_i], strlen(non_numbers[_i]), NULL),
                     CREASE_OK);
    fmpq_clear(value);
}
END_TEST

START_TEST(every_finite_double_round_trips)
{
    crease_rng rng = crease_rng_seeded(1);
    fmpq_t value;
    fmpq_init(value);
    for (int i = 0; i < 5000; i++) {
        uint64_t bits = crease_rng_next(&rng) >> (i % 3 ? 0 : i % 64); /* subnormals too */
        double x = 0;
        memcpy(&x, &bits, sizeof x);
        bool finite = crease_number_set_double(value, x);
        ck_assert(finite == (isfinite(x) != 0));
        ck_assert(!finite || crease_number_get_double(value) == x);
    }
    fmpq_clear(value);
}
END_TEST

static const struct {
    long numerator, denominator;
    int places;
    const char *text;
} roundings[] = {{1, 8, 2, "0.12"},     {3, 8, 2, "0.38"},       {-1, 300, 2, "0.00"},
                 {-1, 30, 3, "-0.033"}, {1999, 200, 2, "10.00"}, {5, 2, 0, "2"}};

START_TEST(decimals_round_to_nearest_even)
{
    fmpq_t value;
    fmpq_init(value);
    fmpq_set_si(value, roundings[_i].numerator, (ulong)roundings[_i].denominator);
    char *text = crease_number_decimal(value, roundings[_i].places);
    ck_assert_str_eq(text, roundings[_i].text);
    flint_free(text);
    fmpq_clear(value);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_loop_test(tests, text_means_what_it_says, 0, TEST_COUNT(readings));
    tcase_add_loop_test(tests, other_text_is_refused, 0, TEST_COUNT(non_numbers));
    tcase_add_test(tests, every_finite_double_round_trips);
    tcase_add_loop_test(tests, decimals_round_to_nearest_even, 0, TEST_COUNT(roundings));
}
