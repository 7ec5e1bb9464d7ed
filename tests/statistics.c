/* Means, deviations and their rounding. */
#include "support/support.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "report/statistics.h"

static void assert_decimal(const fmpq *value, int places, const char *expected)
{
    char *text = crease_number_decimal(value, places);
    ck_assert_str_eq(text, expected);
    flint_free(text);
}

static void parse(fmpq *value, const char *text)
{
    ASSERT_OK(crease_number_parse(value, text, strlen(text), &err));
}

/* Squares at a tie of the rounding, and too near one for doubles to tell. */
static const struct {
    const char *square;
    int places;
    const char *root;
} roots[] = {{"0", 2, "0.00"},
             {"2", 30, "1.414213562373095048801688724210"},
             {"0.015625", 2, "0.12"},
             {"0.140625", 2, "0.38"},
             {"0.01562500000000000000000000000000000000000000000000000000000000000001", 2, "0.13"},
             {"0.14062499999999999999999999999999999999999999999999999999999999999999", 2, "0.37"}};

START_TEST(roots_round_correctly)
{
    fmpq *value = crease_rationals_new(1);
    parse(value, roots[_i].square);
    crease_root_for_rounding(value, value);
    assert_decimal(value, roots[_i].places, roots[_i].root);
    crease_rationals_free(value, 1);
}
END_TEST

/* IEEE 754 rounds a square root correctly, so it is a reference. */
START_TEST(roots_are_the_nearest_doubles)
{
    crease_rng rng = crease_rng_seeded(0);
    fmpq *value = crease_rationals_new(1);
    for (int trial = 0; trial < 2000; trial++) {
        double square =
            ldexp((double)crease_rng_next(&rng), (int)crease_rng_between(&rng, -900, 900));
        crease_number_set_double(value, square);
        crease_root_for_rounding(value, value);
        ck_assert_msg(crease_number_get_double(value) == sqrt(square), "%a", square);
    }
    crease_rationals_free(value, 1);
}
END_TEST

START_TEST(a_large_mean_does_not_swamp_the_deviation)
{
    static const char *const values[] = {"1000000000000000000001", "1000000000000000000002",
                                         "1000000000000000000006"};
    fmpq *value = crease_rationals_new(1);
    crease_sample sample;
    crease_sample_init(&sample);
    for (int i = 0; i < TEST_COUNT(values); i++) {
        parse(value, values[i]);
        crease_sample_add(&sample, value);
        crease_sample_deviation(value, &sample);
        assert_decimal(value, 4, (const char *[]){"0.0000", "0.7071", "2.6458"}[i]);
    }
    crease_sample_mean(value, &sample);
    assert_decimal(value, 1, "1000000000000000000003.0");
    crease_sample_clear(&sample);
    crease_rationals_free(value, 1);
}
END_TEST

START_TEST(intervals_round_outward)
{
    fmpq *value = crease_rationals_new(1);
    parse(value, "2/3");
    crease_round_outward(value, 1, -1);
    assert_decimal(value, 3, "0.600");
    crease_round_outward(value, 1, 1);
    assert_decimal(value, 3, "0.600");
    parse(value, "1/3");
    crease_round_outward(value, 1, 1);
    assert_decimal(value, 3, "0.400");
    crease_rationals_free(value, 1);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_loop_test(tests, roots_round_correctly, 0, TEST_COUNT(roots));
    tcase_add_test(tests, roots_are_the_nearest_doubles);
    tcase_add_test(tests, a_large_mean_does_not_swamp_the_deviation);
    tcase_add_test(tests, intervals_round_outward);
}
