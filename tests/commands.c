/* The command line, crease's JSON format, and info, eval and convert. */
#include "support/support.h"

#include <string.h>

#define SAMPLE "fixtures/networks/version-1.json"
#define TRIANGLE "data/cases/three-lines-through-a-point.json"

START_TEST(the_stored_sample_keeps_its_meaning)
{
    json_t *info = test_run_json(0, "crease info " SAMPLE " --json");
    test_assert_fields(info, "{'input_dim': 2, 'hidden': [2, 1], 'outputs': 1, 'notes': [{'kind': "
                             "'rounded', 'text': 'a square root'}]}");
    const test_result *digest =
        test_run("printf 'inputs 2\\nlayer 2\\n0 0 0:1\\n1/10 -1 1:1/3\\nlayer 1\\n"
                 "-1 1/2 0:2 1:-1 2:1 3:1\\noutputs 1\\n0 3:5 4:3\\n' | sha256sum | head -c 64");
    ck_assert_str_eq(json_string_value(json_object_get(info, "fingerprint")), digest->out);
    json_decref(info);

    /* The neurons are 0 and -1/15, then |1/2 - 1 - 1/15| = 17/30. */
    json_t *value = test_run_json(0, "crease eval " SAMPLE " --at 0,1 --json");
    test_assert_fields(value, "{'output': ['41/30'], 'signs': '0--'}");
    json_decref(value);
}
END_TEST

START_TEST(writing_and_reading_lose_nothing)
{
    crease_rng rng = crease_rng_seeded((uint64_t)_i);
    crease_net net, again;
    if (_i == 0)
        test_net_read(&net, "data/cases/binary64-extremes-shallow.json");
    else
        test_net_degenerate(&net, &rng, 4, 12);
    FILE *stream = fopen("net.json", "w");
    ASSERT_OK(crease_net_write_json(stream, &net, &err));
    fclose(stream);
    test_net_read(&again, "net.json");
    char before[65], after[65];
    crease_net_fingerprint(before, &net);
    crease_net_fingerprint(after, &again);
    ck_assert_str_eq(after, before);
    crease_net_clear(&net);
    crease_net_clear(&again);
}
END_TEST

static const char *const bad_files[][2] = {
    {"net.json: line 1, column", "{'layers': [{'weight': [[1, "},
    {"NaN", "{'layers': [{'weight': [[NaN]], 'bias': [0]}]}"},
    {"overflow", "{'layers': [{'weight': [[1e999]], 'bias': [0]}]}"},
    {"net.json: layer 1: weight row 1, column 2: \"1/0\" divides by zero",
     "{'layers': [{'weight': [[1, '1/0']], 'bias': [0]}]}"},
    {"layer 2: weight row 1 has 2 entries, but it reads 1",
     "{'layers': [{'weight': [[1]]}, {'weight': [[1, 2]]}]}"},
    {"layer 1: \"bias\" has 2 entries for 1", "{'layers': [{'weight': [[1]], 'bias': [0, 0]}]}"},
    {"layer 1: bias 1: expected a number", "{'layers': [{'weight': [[1]], 'bias': [null]}]}"},
    {"unknown key \"biases\"", "{'layers': [{'weight': [[1]], 'biases': [1]}]}"},
    {"duplicate", "{'layers': [{'weight': [[1]], 'bias': [1], 'bias': [2]}]}"},
    {"version", "{'version': 2, 'layers': [{'weight': [[1]]}]}"},
    {"\"layers\"", "{'layers': []}"},
    {"list of rows", "{'layers': [{'weight': [1, 2]}]}"},
    {"skip 1", "{'layers': [{'weight': [[1]], 'skips': [{'from': 0, 'weight': [[1]]}]}]}"}};

START_TEST(a_bad_file_gets_one_message)
{
    char *text = test_double_quotes(bad_files[_i][1]);
    test_write_file("net.json", text);
    flint_free(text);
    test_run_refused(bad_files[_i][0], "crease count net.json");
    ck_assert_str_eq(test_run("crease count net.json 2>&1 | wc -l")->out, "1\n");
}
END_TEST

static const char *const bad_usage[][2] = {
    {"no command", ""},
    {"\"cuont\" is not a command", "cuont " TRIANGLE},
    {"count needs MODEL", "count"},
    {"unexpected \"more\"", "info " TRIANGLE " more"},
    {"absent.json: cannot open", "count absent.json"},
    {"no option --cell;", "count " TRIANGLE " --cell"},
    {"--cells takes no value", "count " TRIANGLE " --cells=no"},
    {"--box needs a value", "count " TRIANGLE " --box"},
    {"--box is given twice", "count " TRIANGLE " --box 0:1 --box 0:2"},
    {"point.json: --box: range 2: 2:1 is empty", "count " TRIANGLE " --box 0:1,2:1"},
    {"every input is fixed", "count " TRIANGLE " --box 1:1"},
    {"3 ranges for 2 inputs", "count " TRIANGLE " --box 0:1,0:1,0:1"},
    {"--threads", "count " TRIANGLE " --threads 0"},
    {"not one of auto, split, simplex", "count " TRIANGLE " --engine fast"},
    {"needs --checkpoint", "count " TRIANGLE " --checkpoint-every 5"},
    {"1 coordinates for a network of 2", "eval " TRIANGLE " --at 1"},
    {"coordinate 2: \"x\" is not a number", "eval " TRIANGLE " --at 1,x"},
    {"name a .json file", "convert " TRIANGLE " -o net.onnx"},
    {"cannot write to standard output", "count " TRIANGLE " > /dev/full"}};

START_TEST(bad_usage_is_named)
{
    test_run_refused(bad_usage[_i][0], "crease %s", bad_usage[_i][1]);
}
END_TEST

static const char *const same_request[] = {
    "crease count " TRIANGLE " --box=-9:9 --json", "crease --box -9:9 --json count " TRIANGLE,
    "crease count --box -9.0:9e0,-18/2:+9 --json -- " TRIANGLE,
    "crease count " TRIANGLE " --box -9:9 -o report.JSON && cat report.JSON",
    "printf '\\357\\273\\277' | cat - " TRIANGLE " | sed 's/$/\\r/' > saved.json &&"
    "crease count saved.json --box -9:9 --json"};

START_TEST(a_request_may_be_spelt_in_many_ways)
{
    json_t *report = test_run_json(0, "%s", same_request[_i]);
    test_assert_fields(report, "{'regions': 6, 'bounded_regions': 6, 'complete': true}");
    json_decref(report);
}
END_TEST

START_TEST(a_failure_leaves_the_old_file)
{
    test_write_file("report.json", "old");
    test_run_refused("is empty", "crease count " TRIANGLE " --box 1:0 -o report.json");
    ck_assert_str_eq(test_run("cat report*")->out, "old");
}
END_TEST

START_TEST(every_command_has_help_and_a_place_in_the_man_page)
{
    const test_result *result =
        test_run("for command in $(crease --help | sed -n 's/^  \\([a-z]*\\) .*/\\1/p'); do\n"
                 "  crease $command --help | grep -q \"^Usage: crease $command\" &&\n"
                 "  crease --man | grep -q \"^.SS .$command \" && echo $command\n"
                 "done | sort | xargs");
    ck_assert_str_eq(
        result->out,
        "bounds certify convert count diff distance eval graph info lipschitz locate plot prove "
        "radius random range regions search surface table topology verify volume\n");
}
END_TEST

START_TEST(a_script_may_pass_threads_to_any_command)
{
    json_t *report = test_run_json(0, "crease info " TRIANGLE " --threads 3 --json");
    test_assert_fields(report, "{'hidden': [3]}");
    json_decref(report);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_test(tests, the_stored_sample_keeps_its_meaning);
    tcase_add_loop_test(tests, writing_and_reading_lose_nothing, 0, 40);
    tcase_add_loop_test(tests, a_bad_file_gets_one_message, 0, TEST_COUNT(bad_files));
    tcase_add_loop_test(tests, bad_usage_is_named, 0, TEST_COUNT(bad_usage));
    tcase_add_loop_test(tests, a_request_may_be_spelt_in_many_ways, 0, TEST_COUNT(same_request));
    tcase_add_test(tests, a_script_may_pass_threads_to_any_command);
    tcase_add_test(tests, a_failure_leaves_the_old_file);
    tcase_add_test(tests, every_command_has_help_and_a_place_in_the_man_page);
}
