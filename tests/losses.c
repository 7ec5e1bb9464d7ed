/* Nothing is lost: not to an output, a signal, a time limit or a lack of memory. */
#include "support/support.h"

#include <signal.h>
#include <string.h>

#include "engine/split/job.h"

#define TRIANGLE "data/examples/triangle.json"
#define ENDLESS "data/real/housing-8-128.safetensors"

static void assert_no_part_file(void)
{
    ck_assert_str_eq(test_run("find . -name '*.part'")->out, "");
}

/* Inputs have the extensions that outputs need, since content tells their format. */
#define INPUTS                                                                                     \
    "mkdir in && cd in && cp ../" TRIANGLE " n.json && cp n.json n.csv && cp n.json n.svg &&\n"    \
    "cp ../fixtures/onnx/dynamo_external.onnx* . && ln -s n.json soft.json && ln n.json "          \
    "hard.json\n"                                                                                  \
    "printf '1,1\\n2,3\\n' > p.csv && crease count n.json --checkpoint state > /dev/null &&\n"     \
    "printf '(declare-const X_%%d Real)(assert (<= X_%%d 1))(assert (>= X_%%d 0))' 0 0 0 1 1 1 "   \
    "> b.vnnlib && cp -a . ../before && "

static const char *const overwriters[] = {
    "count n.json -o n.json",
    "count n.json -o ../in/./n.json",
    "count n.json -o soft.json",
    "count soft.json -o n.json",
    "count n.json -o hard.json",
    "count n.json -o /dev/stdout >> n.json",
    "count n.csv n.json -o n.json",
    "count n.json --checkpoint state -o state",
    "count n.json --checkpoint new -o ./new",
    "count n.json --box b.vnnlib -o b.vnnlib",
    "count n.json --slice p.csv -o p.csv",
    "count n.json --around p.csv:1 --radius 1 -o p.csv",
    "info dynamo_external.onnx -o dynamo_external.onnx.data",
    "eval n.json --at p.csv:2 -o p.csv",
    "convert n.json --with-output -o n.json",
    "certify n.json -o n.json",
    "regions n.csv -o n.csv",
    "regions n.json --points p.csv -o p.csv",
    "locate n.json p.csv -o p.csv",
    "graph n.csv -o n.csv",
    "distance n.json --from 1,1 --to 2,3 -o n.json",
    "verify n.json -o n.json",
    "search --maximise average-degree --start n.json -o n.json",
    "table n.json n.csv -o n.csv",
    "plot regions n.svg -o n.svg",
    "plot regions n.json --points p.csv --csv p.csv"};

START_TEST(no_output_replaces_an_input)
{
    test_run_refused("would replace the input", INPUTS "crease %s", overwriters[_i]);
    const test_result *result = test_run("diff -r before in");
    ck_assert_msg(result->status == 0, "%s: %s", overwriters[_i], result->out);
}
END_TEST

START_TEST(two_outputs_need_two_files)
{
    test_run_refused("the same file", "crease plot capacity -o f.csv --csv ./f.csv");
    assert_no_part_file();
}
END_TEST

static const char *const appenders[] = {"-o /dev/stdout >> log", "-o /dev/stderr 2>> log",
                                        "-o /dev/fd/5 5>> log", "-o link >> log"};

START_TEST(a_file_that_the_shell_opened_is_appended_to)
{
    const test_result *result =
        test_run("ln -s /dev/stdout link; echo earlier > log; crease count " TRIANGLE " %s &&"
                 "(echo earlier; crease count " TRIANGLE ") | cmp - log",
                 appenders[_i]);
    ck_assert_msg(result->status == 0, "%s%s", result->out, result->err);
}
END_TEST

START_TEST(a_full_disk_leaves_the_old_file)
{
    test_run_refused("cannot write",
                     "echo old > f.json; ulimit -f 1; crease convert " ENDLESS " -o f.json");
    ck_assert_str_eq(test_run("cat f.json")->out, "old\n");
    assert_no_part_file();
}
END_TEST

/* The first checkpoint, of a count that has not started, is the shortest. */
START_TEST(a_count_outlives_its_last_checkpoint)
{
    const test_result *result = test_run(
        "count='crease count data/grid/d3_w8_l2_t0.safetensors --json --checkpoint state'\n"
        "$count --time-limit 0 > /dev/null; size=$(wc -c < state); rm state\n"
        "(prlimit --fsize=$size $count; echo status $?) 2>&1 | cat");
    ck_assert_msg(strstr(result->out, "last checkpoint was not saved") &&
                      strstr(result->out, "\"complete\": true") && strstr(result->out, "status 0"),
                  "%s%s", result->out, result->err);
    assert_no_part_file();
}
END_TEST

START_TEST(zeroed_options_save_once_a_minute)
{
    crease_net net;
    split_job job;
    test_net_read(&net, TRIANGLE);
    ASSERT_OK(crease_job_open(&job, &net, &(crease_count_options){.checkpoint = "state"}, &err));
    ck_assert_double_eq(job.interval, 60);
    crease_job_close(&job);
    crease_net_clear(&net);
}
END_TEST

START_TEST(a_checkpoint_says_when_it_costs_the_faster_engine)
{
    const char *command = "crease count n.json --box 0:1 --checkpoint state";
    const test_result *result = test_run(
        "crease random --inputs 10 --hidden 2 -o n.json && %s && ! test -e state", command);
    ck_assert(result->status == 0 && strstr(result->err, "no checkpoint is kept"));
    ck_assert_str_eq(test_run("%s --engine split", command)->err, "");
    ck_assert(strstr(test_run("%s", command)->err, "resuming with the split engine"));
}
END_TEST

/* Each opens its output before the work. The pipe stands for a model that takes long to read. */
static const struct {
    const char *command;
    bool keeps_result;
} long_jobs[] = {{"count " ENDLESS " -o out.json", true},
                 {"certify " ENDLESS " -o out.json", false},
                 {"graph " ENDLESS " -o out.csv", false},
                 {"count pipe -o out.json", false},
                 {"info pipe -o out.json", false},
                 {"convert pipe -o out.json", false},
                 {"locate " TRIANGLE " pipe -o out.json", false}};

START_TEST(a_signal_ends_the_command_and_leaves_no_part_file)
{
    const char *command = long_jobs[_i / 2].command;
    const test_result *result =
        test_run("mkfifo pipe; crease %s & pid=$!\n"
                 "until ls *.part; do kill -0 $pid || exit 9; sleep 0.05; done; sleep 0.3\n"
                 "kill -%s $pid; timeout 5 tail -s 0.05 --pid $pid -f /dev/null || kill -9 $pid\n"
                 "wait $pid",
                 command, _i % 2 ? "INT" : "TERM");
    ck_assert_msg(result->status == 3, "%s: status %d", command, result->status);
    ck_assert_int_eq(test_run("grep '\"complete\": false' out.*")->status == 0,
                     long_jobs[_i / 2].keeps_result);
    assert_no_part_file();
}
END_TEST

START_TEST(a_hangup_leaves_no_part_file)
{
    ck_assert_int_eq(test_run("env --default-signal=HUP crease count " ENDLESS " -o out & pid=$!\n"
                              "until ls *.part; do sleep 0.05; done; kill -HUP $pid; wait $pid")
                         ->status,
                     128 + SIGHUP);
    assert_no_part_file();
}
END_TEST

static const char *const timed[] = {"count " ENDLESS, "regions " ENDLESS " -o rows.csv",
                                    "certify " ENDLESS " -o proof", "count " ENDLESS " " ENDLESS};

START_TEST(a_time_limit_ends_the_work_as_an_interrupt_does)
{
    json_t *report = test_run_json(3, "crease %s --json --time-limit 0.2", timed[_i]);
    test_assert_fields(report, "{'complete': false}");
    json_decref(report);
    assert_no_part_file();
}
END_TEST

static const char *const greedy[] = {
    "random --inputs 1000 --hidden 3000 -o out.json --threads 1",
    "graph data/grid/d5_w16_l4_t0.safetensors -o out.csv --threads 16"};

START_TEST(running_out_of_memory_gives_one_message)
{
    if (!test_has("ulimit -v 150000; crease --version", "a build that starts in little memory"))
        return;
    const test_result *result = test_run("ulimit -v 150000; crease %s", greedy[_i]);
    ck_assert_str_eq(result->err, "crease: out of memory\n");
    ck_assert(result->status == 2 && !*result->out);
    ck_assert_str_eq(test_run("ls")->out, "data\nfixtures\n");
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_loop_test(tests, no_output_replaces_an_input, 0, TEST_COUNT(overwriters));
    tcase_add_test(tests, two_outputs_need_two_files);
    tcase_add_loop_test(tests, a_file_that_the_shell_opened_is_appended_to, 0,
                        TEST_COUNT(appenders));
    tcase_add_test(tests, a_full_disk_leaves_the_old_file);
    tcase_add_test(tests, a_count_outlives_its_last_checkpoint);
    tcase_add_test(tests, zeroed_options_save_once_a_minute);
    tcase_add_test(tests, a_checkpoint_says_when_it_costs_the_faster_engine);
    tcase_add_loop_test(tests, a_signal_ends_the_command_and_leaves_no_part_file, 0,
                        2 * TEST_COUNT(long_jobs));
    tcase_add_test(tests, a_hangup_leaves_no_part_file);
    tcase_add_loop_test(tests, a_time_limit_ends_the_work_as_an_interrupt_does, 0,
                        TEST_COUNT(timed));
    tcase_add_loop_test(tests, running_out_of_memory_gives_one_message, 0, TEST_COUNT(greedy));
}
