/* The bounds on the average degree, and the networks that attain them. */
#include "support/support.h"

#include "analysis/claims/logarithm.h"
#include "base/memory.h"

/* Bases next to a power of two, or to its square root, need the most bits. */
START_TEST(the_logarithm_is_that_of_the_whole_power)
{
    crease_rng rng = crease_rng_seeded(_i);
    fmpz *values = crease_integers_new(4);
    fmpz *base = values, *exponent = values + 1, *power = values + 2, *got = values + 3;
    for (int round = 0; round < 100; round++) {
        fmpz_zero(base);
        fmpz_setbit(base, (ulong)crease_rng_between(&rng, 2, 200));
        if (round % 2)
            fmpz_sqrt(base, base);
        fmpz_add_si(base, base, crease_rng_between(&rng, -1, round % 3 ? 1 : 1000));
        fmpz_set_si(exponent, crease_rng_between(&rng, 0, 300));
        fmpz_pow_ui(power, base, fmpz_get_ui(exponent));
        crease_floor_log2_of_power(got, base, exponent);
        ck_assert_int_eq(fmpz_get_si(got), fmpz_bits(power) - 1);
    }
    crease_integers_free(values, 4);
}
END_TEST

/* These exponents are denominators of convergents of log2 3, so that the powers, of 10^10 bits, lie
 * on either side of a power of two and within one part in 10^10 of it. */
START_TEST(a_huge_power_is_never_formed)
{
    static const slong cases[][2] = {{6189245291, 9809721694}, {6586818670, 10439860590}};
    fmpz base = 3, exponent = cases[_i][0], got = 0;
    crease_floor_log2_of_power(&got, &base, &exponent);
    ck_assert_int_eq(got, cases[_i][1]);
}
END_TEST

static void count_cube(crease_counts *counts, slong dim, slong order, bool plain)
{
    crease_net net;
    crease_net_init(&net, 0);
    crease_counts_init(counts);
    ASSERT_OK(crease_net_cube(&net, dim, order, plain, &err));
    ck_assert(crease_net_is_plain(&net) == plain);
    ASSERT_OK(crease_count(counts, &net, NULL, &err));
    ck_assert(counts->generic);
    crease_net_clear(&net);
}

START_TEST(the_cube_family_has_the_graph_of_a_cube)
{
    for (slong dim = 3; dim <= (_i <= 8 ? 5 : 3); dim++) {
        crease_counts counts;
        count_cube(&counts, dim, _i, false);
        ck_assert_int_eq(fmpz_get_si(counts.regions), 1 << _i);
        ck_assert_int_eq(fmpz_get_si(counts.degrees + _i), 1 << _i);
        crease_counts_clear(&counts);
    }
}
END_TEST

START_TEST(the_plain_family_follows_its_closed_form)
{
    crease_counts counts;
    fmpq_t got, want;
    fmpq_init(got);
    fmpq_init(want);
    count_cube(&counts, 3, _i, true);
    crease_counts_average_degree(got, &counts);
    fmpq_set_si(want, ((_i + 25) << _i) - 2, (6U << _i) + 2);
    ck_assert_int_eq(fmpz_get_si(counts.regions), (6 << _i) + 2);
    ck_assert(fmpq_equal(got, want));
    fmpq_clear(got);
    fmpq_clear(want);
    crease_counts_clear(&counts);
}
END_TEST

START_TEST(a_cube_attains_the_logarithm)
{
    json_t *report = test_run_json(0, "crease random --family Cube --inputs 3 --hidden 8 -o n.json "
                                      "&& crease verify n.json --json --only degree-depth "
                                      "--require degree_log");
    test_assert_fields(json_object_get(report, "claims"),
                       "{'degree-log': {'status': 'holds', "
                       "'detail': 'average degree 8 <= log2 256'}, "
                       "'degree-depth': {'status': 'holds', 'detail': 'average degree 8 <= 32'}}");
    json_decref(report);
}
END_TEST

START_TEST(search_knows_the_bounds_and_the_cubes)
{
    test_assert_report(0,
                       "crease search --claim degree-log,degree-depth --inputs 1:3 "
                       "--hidden 1:4,1:3,1:3 --family all --trials 300",
                       "{'found': false, 'trials': 300, 'skipped': 0, 'undecided': 0}");
    test_assert_report(1,
                       "crease search --claim theorem-3.4 --inputs 3 --hidden 4:7 --family cube "
                       "--no-shrink",
                       "{'detail': 'average degree 7 > 6'}");
}
END_TEST

START_TEST(bad_cubes_are_refused)
{
    test_run_refused("at least 3 inputs", "crease random --family cube --inputs 2:3 --hidden 5");
    test_run_refused("one hidden size",
                     "crease random --family cube-plain --inputs 3 --hidden 5,5");
    test_run_refused("limit of 64",
                     "crease random --family gaussian,cube --inputs 3 --hidden 4:65");
    test_run_refused("cube-plain", "crease random --family unknown --inputs 3 --hidden 4");
    ck_assert_int_eq(crease_net_cube(NULL, 3, 4, false, NULL), CREASE_EINPUT);
}
END_TEST

START_TEST(the_largest_cubes_are_read_back)
{
    const test_result *result = test_run("crease random --family %s --inputs 3 --hidden 64 -o "
                                         "n.json && crease eval n.json --at 1,2,3",
                                         _i ? "cube" : "cube-plain");
    ck_assert_msg(result->status == 0, "%s", result->err);
}
END_TEST

/* A program that was compiled with sixteen claims and five families may ask for "every bit". */
START_TEST(a_full_set_has_only_what_its_caller_can_know)
{
    crease_architecture shape = {2, 2, (slong[]){3, 2}};
    crease_claim_set all;
    crease_net net;
    crease_audit *audit = crease_audit_new();
    crease_net_init(&net, 0);
    for (slong trial = 1; trial <= 20; trial++) {
        char fingerprints[2][65];
        for (int i = 0; i < 2; i++) {
            crease_sampler sampler = {shape, shape, i ? ~0U : (1U << CREASE_FAMILIES) - 1, 0};
            ASSERT_OK(crease_net_random(&net, &sampler, trial, &err));
            crease_net_fingerprint(fingerprints[i], &net);
        }
        ck_assert_str_eq(fingerprints[0], fingerprints[1]);
    }
    ASSERT_OK(crease_claims_parse(&all, "all", &err));
    ck_assert_uint_eq(all, 0xffff);
    ASSERT_OK(crease_audit_run(audit, &net, &(crease_verify_options){.claims = ~0U}, &err));
    ck_assert_ptr_null(crease_audit_finding(audit, CREASE_DEGREE_LOG)->detail);
    ASSERT_OK(crease_audit_run(audit, &net, NULL, &err));
    ck_assert_int_eq(crease_audit_finding(audit, CREASE_DEGREE_LOG)->standing, CREASE_HOLDS);
    ck_assert_ptr_null(crease_audit_finding(audit, CREASE_CLAIMS));
    ck_assert_int_eq(crease_audit_run(NULL, &net, NULL, NULL), CREASE_EINPUT);
    crease_audit_free(audit);
    crease_net_clear(&net);
}
END_TEST

START_TEST(a_shape_bounds_the_average_degree)
{
    static const char *const cases[][2] = {
        {"10 --hidden 8", "{'degree_log': '8', 'degree_depth': '16'}"},
        {"2 --hidden 3", "{'degree_log': '14037/5000', 'degree_depth': '4'}"},
        {"2 --hidden 6,3,3", "{'degree_log': '48907/5000', 'degree_depth': '4'}"},
        {"3 --hidden 100,100", "{'degree_depth': '8'}"},
        {"50 --hidden 4,9,9", "{'degree_depth': '20'}"}};
    json_t *report = test_run_json(0, "crease bounds --json --inputs %s", cases[_i][0]);
    test_assert_fields(report, cases[_i][1]);
    json_decref(report);
}
END_TEST

START_TEST(coq_counts_the_networks_of_the_manual)
{
    const char *name = _i ? "cube-graph-7" : "ten-neurons";
    json_t *model = test_run_json(0, "crease info data/degree/%s.json --json", name);
    json_t *certificate = test_run_json(0, "crease info data/certificates/%s.cert --json", name);
    ck_assert(json_equal(json_object_get(model, "fingerprint"),
                         json_object_get(certificate, "fingerprint")));
    json_decref(model);
    json_decref(certificate);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_loop_test(tests, the_logarithm_is_that_of_the_whole_power, 0, 5);
    tcase_add_loop_test(tests, a_huge_power_is_never_formed, 0, 2);
    tcase_add_loop_test(tests, the_cube_family_has_the_graph_of_a_cube, 1, 12);
    tcase_add_loop_test(tests, the_plain_family_follows_its_closed_form, 4, 9);
    tcase_add_test(tests, a_cube_attains_the_logarithm);
    tcase_add_test(tests, search_knows_the_bounds_and_the_cubes);
    tcase_add_test(tests, bad_cubes_are_refused);
    tcase_add_loop_test(tests, the_largest_cubes_are_read_back, 0, 2);
    tcase_add_test(tests, a_full_set_has_only_what_its_caller_can_know);
    tcase_add_loop_test(tests, a_shape_bounds_the_average_degree, 0, 5);
    tcase_add_loop_test(tests, coq_counts_the_networks_of_the_manual, 0, 2);
}
