/* Random networks, the search for counterexamples, and climbing. */
#include "support/support.h"

#include <math.h>
#include <string.h>

#include "analysis/claims/random.h"
#include "analysis/claims/trial.h"
#include "base/memory.h"

START_TEST(gaussians_follow_the_normal_distribution)
{
    enum { DRAWS = 200000 };
    crease_rng rng = crease_rng_seeded(1);
    slong below[9] = {0};
    for (slong i = 0; i < DRAWS; i++) {
        double x = ldexp((double)crease_gaussian(&rng), -CREASE_FRACTION_BITS);
        for (int k = 0; k < 9; k++)
            below[k] += x < 0.75 * (k - 4);
    }
    for (int k = 0; k < 9; k++) {
        double share = erfc(-0.75 * (k - 4) / sqrt(2)) / 2;
        ck_assert(fabs((double)below[k] - DRAWS * share) < 4 * sqrt(DRAWS * share * (1 - share)));
    }
}
END_TEST

/* A seed that someone has published must keep its network. */
START_TEST(a_seed_keeps_its_network)
{
    static const char *const fingerprints[CREASE_FAMILIES] = {
        "0c4ec0ea4723eefc", "68e6b2a4d92ea619", "f375b3ad5fa80967", "7ff8c220d5941c95",
        "b5edb6bfa4b51825"};
    json_t *report = test_run_json(0,
                                   "crease random --inputs 2:3 --hidden 4,2:5 --seed 7 --json "
                                   "--family %s -o n.json",
                                   crease_family_name((crease_family)_i));
    const char *fingerprint = json_string_value(json_object_get(report, "fingerprint"));
    ck_assert_msg(strncmp(fingerprint, fingerprints[_i], 16) == 0, "%s", fingerprint);
    json_decref(report);
}
END_TEST

static bool belongs(const crease_form *form, crease_family family)
{
    bool fits = family != CREASE_ZERO_BIASES || fmpq_is_zero(form->bias);
    for (slong k = 0; k < form->length; k++) {
        double size = fabs(crease_number_get_double(form->weight + k));
        fits = fits && (family != CREASE_PYTORCH || size <= 0.5) &&
               (family != CREASE_SMALL_INTEGERS || (size <= 3 && size == floor(size)));
    }
    return fits;
}

START_TEST(families_and_ranges_are_respected)
{
    static const slong least[] = {4, 1}, most[] = {4, 3};
    crease_sampler sampler = {{4, 2, least}, {4, 2, most}, 1U << _i, 5};
    crease_net net;
    crease_net_init(&net, 0);
    unsigned widths_seen = 0;
    for (slong trial = 1; trial <= 30; trial++) {
        ASSERT_OK(crease_net_random(&net, &sampler, trial, &err));
        widths_seen |= 1U << crease_net_width(&net, 1);
        for (slong i = 0; i < net.neurons; i++)
            ck_assert(belongs(net.pre + i, (crease_family)_i));
    }
    ck_assert_uint_eq(widths_seen, 2 + 4 + 8);
    crease_net_clear(&net);
}
END_TEST

static void assert_integers(const crease_net *net, slong largest)
{
    for (slong i = 0; i < net->neurons; i++)
        for (slong k = -1; k < net->pre[i].length; k++) {
            const fmpq *number = k < 0 ? net->pre[i].bias : net->pre[i].weight + k;
            ck_assert(fmpz_is_one(fmpq_denref(number)));
            ck_assert(largest == 0 || labs(fmpz_get_si(fmpq_numref(number))) <= largest);
        }
}

START_TEST(false_claims_are_refuted_and_shrunk)
{
    const char *claim = _i ? "one-flip" : "theorem-3.6";
    const char *search = "crease search --inputs 2 --hidden 4,3 --seed 1 --json --claim";
    json_t *report = test_run_json(1, "%s %s -o a.json --threads 1", search, claim);
    json_t *again = test_run_json(1, "%s %s -o b.json --threads 3", search, claim);
    test_assert_fields(report, "{'found': true, 'unmet': []}");
    ck_assert(json_equal(report, again));
    ck_assert_int_eq(test_run("cmp a.json b.json")->status, 0);
    ck_assert_int_eq(test_run("crease verify a.json --require %s", claim)->status, 1);
    ck_assert_int_eq(test_run("crease verify a.json --require assumptions")->status, 0);
    crease_net net;
    test_net_read(&net, "a.json");
    ck_assert_int_le(net.neurons, 5);
    assert_integers(&net, 20);
    crease_net_clear(&net);
    json_decref(report);
    json_decref(again);
}
END_TEST

START_TEST(random_writes_the_network_of_a_trial)
{
    const char *shape = "--inputs 1:2 --hidden 2:4,3 --family all --seed 2";
    json_t *report = test_run_json(
        1, "crease search %s --claim theorem-3.6 --no-shrink --json -o a.json", shape);
    ck_assert_int_eq(test_run("crease random %s --trial %lld | cmp - a.json", shape,
                              json_integer_value(json_object_get(report, "trials")))
                         ->status,
                     0);
    json_decref(report);
}
END_TEST

START_TEST(true_claims_survive_and_nothing_is_written)
{
    const char *search =
        "crease search --inputs 1:3 --hidden 1:4,1:3 --family all --json -o a.json";
    json_t *report = test_run_json(0, "%s --claim euler --trials 4200", search);
    test_assert_fields(report, "{'trials': 4200, 'found': false, 'undecided': 0, 'skipped': 0}");
    json_decref(report);
    report = test_run_json(0, "%s --claim lemma-3.3 --assume generic --trials 60", search);
    ck_assert_int_gt(json_integer_value(json_object_get(report, "skipped")), 0);
    json_decref(report);
    ck_assert_str_eq(test_run("ls -A | grep json")->out, "");
}
END_TEST

static bool never(const void *context, const crease_net *net)
{
    (void)context;
    (void)net;
    return false;
}

/* When no rounding is accepted, rows are only scaled, which must change no count. */
START_TEST(scaling_to_integers_is_exact)
{
    crease_rng rng = crease_rng_seeded(_i);
    crease_net net;
    crease_counts counts[2];
    if (_i % 4)
        test_net_degenerate(&net, &rng, 3, 8);
    else
        test_net_dense(&net, &rng, (const slong[]){2, 3, 3, 1, 0});
    for (int i = 0; i < 2; i++) {
        crease_counts_init(counts + i);
        ASSERT_OK(crease_count(counts + i, &net, &(crease_count_options){.cells = true}, &err));
        crease_round_net(&net, &(crease_trial_property){{never, NULL}, true});
    }
    assert_integers(&net, 0);
    test_assert_same_counts(counts, counts + 1);
    crease_counts_clear(counts);
    crease_counts_clear(counts + 1);
    crease_net_clear(&net);
}
END_TEST

/* With one input and two layers of two, 7 regions in a row is the most that a climb finds. */
START_TEST(climbing_reaches_the_same_height_for_each_objective)
{
    static const char *const goals[][3] = {
        {"regions", "{'best': '7'}", "{'regions': 7}"},
        {"diameter", "{'best': '6'}", "{'regions': 7}"},
        {"average-degree", "{'best': '12/7'}", "{'regions': 7}"}};
    const char *search = "crease search --inputs 1 --hidden 2,2 --trials 1500 --json --maximise";
    json_t *report = test_run_json(0, "%s %s -o a.json --threads 1", search, goals[_i][0]);
    json_t *again = test_run_json(0, "%s %s --threads 2", search, goals[_i][0]);
    json_t *counted = test_run_json(0, "crease count a.json --json");
    test_assert_fields(report, goals[_i][1]);
    test_assert_fields(counted, goals[_i][2]);
    ck_assert(json_equal(report, again));
    json_decref(report);
    json_decref(again);
    json_decref(counted);
}
END_TEST

START_TEST(climbing_starts_from_a_given_network)
{
    json_t *report = test_run_json(0, "crease search --maximise regions --trials 50 --json --start "
                                      "data/cases/three-lines-through-a-point.json");
    test_assert_fields(report, "{'start': '6', 'best': '7', 'trials': 50}");
    json_decref(report);
}
END_TEST

START_TEST(bad_requests_are_refused)
{
    const char *search = "crease search --inputs 2 --hidden 3";
    test_run_refused("--claim ID or --maximise", "%s", search);
    test_run_refused("does not go with", "%s --claim euler --maximise regions", search);
    test_run_refused("zaslavsky", "%s --claim fermat", search);
    test_run_refused("nearly-parallel", "%s --claim euler --family cauchy", search);
    test_run_refused(".json", "%s --claim euler -o a.txt", search);
    test_run_refused("LOW:HIGH", "crease random --inputs 3:2 --hidden 3");
    test_run_refused("limit", "crease random --inputs 1e6 --hidden 1e6");
}
END_TEST

START_TEST(bad_arguments_get_a_status)
{
    crease_architecture shape = {2, 1, (slong[]){3}}, empty = {2, 1, (slong[]){0}};
    crease_architecture wider = {2, 1, (slong[]){4}};
    crease_search_options options = {.sampler = {shape, shape}, .trials = 1};
    crease_search_result result;
    crease_net net;
    fmpq values[2] = {{0, 1}, {0, 1}};
    slong trials;
    crease_net_init(&net, 0);
    ck_assert_int_eq(crease_net_random(&net, NULL, 1, NULL), CREASE_EINPUT);
    ck_assert_int_eq(crease_net_random(&net, &(crease_sampler){empty, empty, 0, 0}, 1, NULL),
                     CREASE_EINPUT);
    ck_assert_int_eq(crease_net_random(&net, &(crease_sampler){wider, shape, 0, 0}, 1, NULL),
                     CREASE_ESHAPE);
    ASSERT_OK(crease_net_random(&net, &options.sampler, 1, &err));
    ck_assert_int_eq(crease_search(&result, &net, NULL, &options, NULL), CREASE_EINPUT);
    ck_assert_int_eq(crease_shrink(&net, CREASE_CLAIMS, 0, &options, NULL), CREASE_EINPUT);
    ck_assert_int_eq(crease_shrink(&net, CREASE_EULER, 0, &options, NULL), CREASE_EINPUT);
    ck_assert_int_eq(crease_shrink(&net, CREASE_EULER, 0, NULL, NULL), CREASE_EINPUT);
    ck_assert_int_eq(
        crease_maximise(values, values + 1, &trials, &net, (crease_objective)3, &options, NULL),
        CREASE_EINPUT);
    ck_assert_int_eq(
        crease_maximise(values, values + 1, &trials, NULL, CREASE_REGIONS, &options, NULL),
        CREASE_EINPUT);
    ck_assert_str_eq(crease_family_name(CREASE_FAMILIES), "unknown");
    crease_net_clear(&net);
}
END_TEST

/* Three neurons cut a line into four regions at most, and a plane into seven. */
START_TEST(a_box_may_fix_an_input)
{
    json_t *report = test_run_json(0, "crease search --maximise regions --inputs 2 --hidden 3 "
                                      "--box -9:9,1:1 --trials 200 --json");
    test_assert_fields(report, "{'best': '4', 'input_dim': 2}");
    json_decref(report);
    report = test_run_json(
        1, "crease search --claim theorem-3.5 --inputs 2 --hidden 2 --box 0:1,3:3 --json");
    test_assert_fields(report, "{'detail': 'least degree 0 < 1', 'input_dim': 2}");
    json_t *cell = json_array_get(json_object_get(json_object_get(report, "witness"), "cells"), 0);
    ck_assert_str_eq(json_string_value(json_array_get(json_object_get(cell, "point"), 1)), "3");
    json_decref(report);
}
END_TEST

static bool output_at_zero(fmpq_t value, const void *context, const crease_net *net)
{
    (void)context;
    fmpq *zero = crease_rationals_new(net->dim);
    crease_net_eval(value, NULL, NULL, net, zero);
    crease_rationals_free(zero, net->dim);
    return true;
}

/* No network of integers passes, and scaling the output spoils one that does. */
static bool has_small_output(const void *context, const crease_net *net)
{
    fmpq_t value;
    fmpq_init(value);
    output_at_zero(value, context, net);
    bool small = fmpq_sgn(value) > 0 && fmpq_cmp_si(value, 1) < 0;
    fmpq_clear(value);
    return small;
}

START_TEST(a_callers_own_test_and_objective_are_kept)
{
    const crease_architecture shape = {2, 2, (slong[]){4, 3}};
    const crease_search_options options = {{shape, shape, 0, (uint64_t)_i}, .trials = 100};
    const crease_net_test test = {has_small_output, NULL};
    crease_search_result result;
    crease_net net;
    crease_net_init(&net, 0);
    ASSERT_OK(crease_search_by(&result, &net, &test, &options, &err));
    ck_assert(result.found);
    ASSERT_OK(crease_shrink_by(&net, &test, &options, &err));
    ck_assert(has_small_output(NULL, &net) && net.dim == 2 && net.layers == 2 && net.neurons == 2);

    fmpq *values = crease_rationals_new(3);
    slong trials = 0;
    ASSERT_OK(crease_net_random(&net, &options.sampler, 1, &err));
    ASSERT_OK(crease_maximise_by(values, values + 1, &trials, &net,
                                 &(crease_net_measure){output_at_zero, NULL}, &options, &err));
    output_at_zero(values + 2, NULL, &net);
    ck_assert(fmpq_cmp(values + 1, values) > 0 && fmpq_equal(values + 1, values + 2));
    crease_rationals_free(values, 3);
    crease_net_clear(&net);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_loop_test(tests, a_callers_own_test_and_objective_are_kept, 0, 6);
    tcase_add_test(tests, gaussians_follow_the_normal_distribution);
    tcase_add_loop_test(tests, a_seed_keeps_its_network, 0, CREASE_FAMILIES);
    tcase_add_loop_test(tests, families_and_ranges_are_respected, 0, CREASE_FAMILIES);
    tcase_add_loop_test(tests, false_claims_are_refuted_and_shrunk, 0, 2);
    tcase_add_test(tests, random_writes_the_network_of_a_trial);
    tcase_add_test(tests, true_claims_survive_and_nothing_is_written);
    tcase_add_loop_test(tests, scaling_to_integers_is_exact, 0, 16);
    tcase_add_loop_test(tests, climbing_reaches_the_same_height_for_each_objective, 0, 3);
    tcase_add_test(tests, climbing_starts_from_a_given_network);
    tcase_add_test(tests, bad_requests_are_refused);
    tcase_add_test(tests, bad_arguments_get_a_status);
    tcase_add_test(tests, a_box_may_fix_an_input);
}
