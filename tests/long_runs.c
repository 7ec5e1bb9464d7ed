/* Threads, signals and checkpoints. */
#include "support/support.h"

#include "base/memory.h"
#include "engine/counts.h"
#include "engine/split/frontier.h"

#define SMALL "data/grid/d4_w16_l2_t0.safetensors"
#define LARGE "data/grid/d5_w16_l2_t0.safetensors"

START_TEST(threads_do_not_change_a_byte)
{
    ck_assert_int_eq(test_run("crease count " SMALL " --cells --threads 1 > one &&"
                              "for n in 2 3 16; do"
                              "  crease count " SMALL " --cells --threads $n | cmp - one || exit 1;"
                              "done")
                         ->status,
                     0);
}
END_TEST

/* Pauses at every poll, and passes the frontier through its text each time. */
START_TEST(pausing_loses_and_repeats_nothing)
{
    crease_rng rng = crease_rng_seeded((uint64_t)_i);
    crease_net net;
    test_net_read(&net, _i % 2 ? SMALL : "data/bench/zero-bias-d5.safetensors");
    crease_net_prefix(&net, &net, 32);
    crease_counts want;
    crease_counts_init(&want);
    ASSERT_OK(crease_count(&want, &net, &(crease_count_options){.cells = _i > 1}, &err));

    split_plan plan;
    split_frontier frontier;
    ASSERT_OK(crease_plan_init(&plan, &net, NULL, _i > 1, &err));
    crease_frontier_init(&frontier, &plan);
    crease_frontier_start(&frontier, &plan);
    int pauses = 0;
    for (; frontier.count > 0; pauses++) {
        crease_run run = {.threads = (int)crease_rng_between(&rng, 1, 3)};
        plan.isa = (crease_isa)crease_rng_between(&rng, 0, crease_best_isa());
        ASSERT_OK(crease_frontier_advance(&frontier, &plan, &(crease_count_options){.run = &run},
                                          NULL, 0, &err));
        char *text = crease_frontier_text(&frontier);
        crease_frontier_clear(&frontier);
        crease_frontier_init(&frontier, &plan);
        ck_assert(crease_frontier_parse(&frontier, &plan, text));
        flint_free(text);
    }
    ck_assert_int_gt(pauses, 5);
    frontier.counts.complete = true;
    test_assert_same_counts(&frontier.counts, &want);
    crease_frontier_clear(&frontier);
    crease_plan_clear(&plan);
    crease_counts_clear(&want);
    crease_net_clear(&net);
}
END_TEST

/* Each kill waits for the checkpoint to change, so it falls in the middle of the work. */
START_TEST(a_run_killed_three_times_prints_the_same_bytes)
{
    const test_result *result = test_run(
        "count='crease count " LARGE " --cells --json'; : > before\n"
        "for threads in 1 3 2; do\n"
        "  $count --checkpoint state --checkpoint-every 0 --threads $threads > /dev/null & pid=$!\n"
        "  until [ -s state ] && ! cmp -s state before; do :; done\n"
        "  kill -9 $pid; wait $pid; cp state before\n"
        "  grep -q '^task' state || exit 1\n"
        "done\n"
        "$count > plain && $count --checkpoint state | cmp - plain &&\n"
        "$count --checkpoint state | cmp - plain");
    ck_assert_msg(result->status == 0, "%s%s", result->out, result->err);
}
END_TEST

START_TEST(an_interrupt_marks_the_result_incomplete)
{
    json_t *report = test_run_json(
        3, "crease count data/real/housing-8-128.safetensors --json --checkpoint state & pid=$!\n"
           "until [ -s state ]; do sleep 0.05; done; kill -INT $pid; wait $pid");
    test_assert_fields(report, "{'complete': false, 'hidden': [128]}");
    json_decref(report);
}
END_TEST

#define SAMPLE "cp fixtures/checkpoints/version-1.txt state; "
#define RESUME "crease count " SMALL " --checkpoint state"

/* The sample stops halfway, so this also pins the shape of the tree and the ownership of cells. */
START_TEST(a_stored_checkpoint_resumes)
{
    ck_assert_int_eq(test_run(SAMPLE "grep -q '^task .' state && crease count " SMALL
                                     " --cells > plain && " RESUME " --cells | cmp - plain")
                         ->status,
                     0);
}
END_TEST

static const char *const misfits[][2] = {
    {"--cells was given", RESUME},
    {"another --box", RESUME " --cells --box -1:1"},
    {"another network", RESUME " --cells --with-output"},
    {"another network", "crease count " LARGE " --cells --checkpoint state"},
    {"damaged", "sed -i 's/^bounded /&1/' state; " RESUME " --cells"},
    {"damaged", "truncate -s -9 state; " RESUME " --cells"},
    {"not a checkpoint", "echo notes > state; " RESUME " --cells"},
    {"only a count by the split engine", RESUME " --cells --engine simplex"},
    {"cannot write", "crease count " SMALL " --checkpoint absent/state"}};

START_TEST(a_checkpoint_that_does_not_fit_is_refused)
{
    test_run_refused(misfits[_i][0], SAMPLE "chmod u+w state; %s", misfits[_i][1]);
}
END_TEST

START_TEST(counts_pass_64_bits)
{
    json_t *report = test_run_json(
        0, "sed -e '$d' -e 's/^degrees 0/degrees 99999999999999999999999/' "
           "fixtures/checkpoints/version-1.txt > state\n"
           "echo \"sha256 $(sha256sum < state | cut -c1-64)\" >> state; " RESUME " --cells --json");
    json_t *plain = test_run_json(0, "crease count " SMALL " --json");
    char *sum =
        crease_format("1%023lld", json_integer_value(json_object_get(plain, "regions")) - 1);
    ck_assert_str_eq(json_string_value(json_object_get(report, "regions")), sum);
    flint_free(sum);
    json_decref(plain);
    json_decref(report);
}
END_TEST

START_TEST(a_terminal_shows_progress)
{
    const test_result *result =
        test_run("script -qec 'timeout --foreground 3 crease count "
                 "data/real/housing-8-128.safetensors' /dev/null | grep -q 'regions, .* left'");
    ck_assert_int_eq(result->status, 0);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_test(tests, threads_do_not_change_a_byte);
    tcase_add_loop_test(tests, pausing_loses_and_repeats_nothing, 0, 4);
    tcase_add_test(tests, a_run_killed_three_times_prints_the_same_bytes);
    tcase_add_test(tests, an_interrupt_marks_the_result_incomplete);
    tcase_add_test(tests, a_stored_checkpoint_resumes);
    tcase_add_loop_test(tests, a_checkpoint_that_does_not_fit_is_refused, 0, TEST_COUNT(misfits));
    tcase_add_test(tests, counts_pass_64_bits);
    tcase_add_test(tests, a_terminal_shows_progress);
}
