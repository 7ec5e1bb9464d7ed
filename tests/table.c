/* crease table: its numbers and formats, what it remembers, and what it certifies. */
#include "support/support.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "report/cache.h"

#define TABLE "crease table --cache cache "
#define LINES "data/cases/shallow-generic-d2-n6.json" /* 22 regions, diameter 6 */
#define DEEP "data/grid/d3_w8_l3_t0.safetensors"

static void assert_prints(const char *command, int status, const char *expected)
{
    const test_result *result = test_run("%s", command);
    ck_assert_msg(result->status == status, "status %d: %s", result->status, result->err);
    ck_assert_msg(strstr(result->out, expected), "no \"%s\" in\n%.1500s", expected, result->out);
}

static json_t *row_at(const json_t *report, size_t index)
{
    return json_array_get(json_object_get(report, "rows"), index);
}

static double number_at(const json_t *row, const char *column, const char *field)
{
    json_t *value = json_object_get(json_object_get(row, column), field);
    ck_assert_msg(json_is_number(value), "%s.%s is no number", column, field);
    return json_number_value(value);
}

/* Sums the expected regions, their squares and the diameters of the grid's trials of one shape. */
static void sum_expected(double sums[3], const char *prefix)
{
    FILE *file = fopen("data/grid/expected.jsonl", "r");
    for (json_t *line = NULL; (line = json_loadf(file, JSON_DISABLE_EOF_CHECK, NULL)) != NULL;) {
        if (strstr(json_string_value(json_object_get(line, "model")), prefix)) {
            double regions = number_at(line, "count", "regions");
            sums[0] += regions;
            sums[1] += regions * regions;
            sums[2] += number_at(line, "count", "diameter");
        }
        json_decref(line);
    }
    fclose(file);
}

START_TEST(rows_match_the_grid)
{
    static const char *const shapes[] = {"d2_w4_l2", "d2_w8_l2", "d3_w4_l2", "d3_w8_l2"};
    json_t *report = test_run_json(0, TABLE "data/grid/d[32]_w[84]_l2_*.safetensors --json");
    ck_assert_uint_eq(json_array_size(json_object_get(report, "rows")), 4);
    test_assert_fields(row_at(report, 3), "{'input_dim': 3, 'hidden': [8, 8], 'networks': 5}");
    for (size_t r = 0; r < 4; r++) {
        double sums[3] = {0};
        sum_expected(sums, shapes[r]);
        const json_t *row = row_at(report, r);
        /* The sums are exact, so one division rounds each mean correctly. */
        ck_assert_double_eq(number_at(row, "regions", "mean"), sums[0] / 5);
        ck_assert_double_eq(number_at(row, "diameter", "lower"), sums[2] / 5);
        ck_assert_double_eq(number_at(row, "diameter", "upper"), sums[2] / 5);
        double deviation = number_at(row, "regions", "sd");
        ck_assert_double_eq(round(20 * deviation * deviation), 5 * sums[1] - sums[0] * sums[0]);
    }
    json_decref(report);
}
END_TEST

START_TEST(each_format_shows_the_chosen_columns)
{
#define WIDE TABLE "data/grid/d4_w16_l1_t[01].safetensors --columns bounded,Regions,degree "
    assert_prints(WIDE, 0, "|      4 | 1 × 16 |  54.2 ± 0.0 | 2,517.0 ± 0.0 |    7.32 ± 0.00 |\n");
    assert_prints(WIDE "-o t.tex --decimals 0 && cat t.tex", 0,
                  "4 & 1 $\\times$ 16 & $54 \\pm 0$ & $2{,}517 \\pm 0$ & $7 \\pm 0$ \\\\\n");
    assert_prints(WIDE "--format csv", 0,
                  "4,1 x 16,0.542312,0.000000,2517.000000,0.000000,7.323004,0.000000,true,");
    assert_prints(WIDE "--each", 0, "_t1.safetensors |      4 | 1 × 16 |        54.2 |   2,517 |");
}
END_TEST

START_TEST(the_table_records_how_it_was_made)
{
    static const char *const formats[] = {"markdown", "latex", "csv", "json"};
    crease_net net;
    char fingerprint[65];
    test_net_read(&net, LINES);
    crease_net_fingerprint(fingerprint, &net);
    crease_net_clear(&net);
    char *out = crease_format(
        "%s",
        test_run(TABLE DEEP " " LINES " --box -9:9 --format %s --threads 1", formats[_i])->out);
    ck_assert(strstr(out, fingerprint) && strstr(out, "--box -9:9") &&
              strstr(out, crease_version()));
    const char *again = "crease table --no-cache --threads 3 " DEEP " " LINES " --box -9:9";
    ck_assert_str_eq(test_run("%s --format %s", again, formats[_i])->out, out);
    flint_free(out);
}
END_TEST

/* Three creases on a line, at one, two or three places. */
static void write_joints(const char *path, int second, int third)
{
    char *text = crease_format("{\"layers\": [{\"weight\": [[1], [1], [1]], \"bias\": [0, %d, %d]},"
                               "{\"weight\": [[1, 1, 1]], \"bias\": [0]}]}",
                               second, third);
    test_write_file(path, text);
    flint_free(text);
}

START_TEST(patterns_group_and_medians_summarise)
{
    write_joints("lr10_s0.json", 0, 0);
    write_joints("lr10_s1.json", 1, 2);
    write_joints("lr10_s2.json", 1, 3);
    write_joints("lr9_s0.json", 0, 1);
    write_joints("lr9_s1.json", 1, 4);
    write_joints("other.json", 1, 5);
#define GROUPED TABLE "*.json --columns parameters,regions --median --group 'lr([0-9]+)_' "
    assert_prints(GROUPED "--format csv --decimals 1 | cut -d, -f1,4,7-9", 0,
                  "group,parameters_median,regions_median,regions_min,regions_max\n"
                  "(no match),10.0,4.0,4.0,4.0\n9,10.0,3.5,3.0,4.0\n10,10.0,4.0,2.0,4.0\n");
    assert_prints(GROUPED, 0, " 10 | 3.5 (3.0 to 4.0) |");
    assert_prints(GROUPED "--json", 0, "\"exact_median\": \"7/2\"");
    assert_prints(TABLE "*.json --group 's[0-9]' --format csv | cut -d, -f1,4", 0,
                  "s0,2\ns1,2\ns2,1\n");
    test_run_refused("--group", TABLE "*.json --group 'lr('");
    test_run_refused("[0-9]", TABLE "*.json --group 'lr\\d'");
}
END_TEST

START_TEST(an_undecided_diameter_is_an_interval)
{
    json_t *rough = test_run_json(0, TABLE DEEP " --searches 1 --json");
    json_t *exact = test_run_json(0, TABLE DEEP " --json");
    double lower = number_at(row_at(rough, 0), "diameter", "lower");
    double upper = number_at(row_at(rough, 0), "diameter", "upper");
    double diameter = number_at(row_at(exact, 0), "diameter", "mean");
    ck_assert(lower <= diameter && diameter <= upper && lower < upper);
    test_assert_fields(json_object_get(row_at(rough, 0), "diameter"), "{'mean': null, 'sd': null}");
    char interval[40];
    snprintf(interval, sizeof interval, " [%.0f, %.0f] |", lower, upper);
    assert_prints(TABLE DEEP " --searches 1 --each", 0, interval);
    json_decref(rough);
    json_decref(exact);
}
END_TEST

START_TEST(awkward_names_stay_text)
{
    test_run("mkdir n && cd n && cp ../" LINES " '=1+1.json' && cp ../" DEEP
             " '[a]_ %%&<>$\\\"|é中\n.safetensors'");
    assert_prints("cd n && " TABLE "*.* --each --format csv", 0, "\n'=1+1.json,2,");
    assert_prints("cd n && " TABLE "*.* --each", 0, "\\[a\\]\\_ %\\&\\<\\>\\$\\\\\"\\|é中 .");
    assert_prints("cd n && " TABLE "*.* --each --certify c --searches 1 -o ../t.tex", 0, "");
    if (!test_has("kpsewhich booktabs.sty && command -v pdflatex", "LaTeX"))
        return;
    test_write_file("paper.tex", "\\documentclass{article}\\usepackage{booktabs}\n"
                                 "\\begin{document}\\input{t}\\end{document}\n");
    assert_prints("pdflatex -halt-on-error paper.tex </dev/null", 0, "Output written");
}
END_TEST

START_TEST(a_bad_file_does_not_lose_the_rest)
{
    test_write_file("bad.json", "{\"layers\": [");
    const test_result *result = test_run(TABLE "bad.json " LINES " absent.onnx -o t.json");
    ck_assert_int_eq(result->status, 2);
    ck_assert(strstr(result->err, "bad.json") && strstr(result->err, "absent.onnx"));
    test_run_refused("bad.json", TABLE "bad.json -o t.json");
    json_t *report = json_load_file("t.json", 0, NULL);
    test_assert_fields(report, "{'complete': false, 'left_out': ['bad.json', 'absent.onnx']}");
    ck_assert_double_eq(number_at(row_at(report, 0), "regions", "mean"), 22);
    json_decref(report);
    assert_prints(TABLE "bad.json " LINES, 2, "Incomplete: 1 of the files");
}
END_TEST

/* Makes the cache say that LINES has 777 regions, which shows whether it is consulted. */
static void plant_false_counts_as(const char *sources)
{
    crease_net net;
    char fingerprint[65];
    test_net_read(&net, LINES);
    crease_net_fingerprint(fingerprint, &net);
    crease_net_clear(&net);
    crease_cache cache = {.folder = "cache"};
    json_t *key = crease_cache_key("counts", fingerprint, NULL);
    if (sources)
        json_object_set_new(key, "sources", json_string(sources));
    crease_cache_store(
        &cache, key,
        json_pack("{s:[i,i,i], s:i, s:b}", "degrees", 0, 0, 777, "bounded", 0, "generic", true));
    json_decref(key);
}

static void plant_false_counts(void)
{
    plant_false_counts_as(NULL);
}

#define REGIONS TABLE "--columns regions --each "

START_TEST(results_are_remembered_by_all_that_they_depend_on)
{
    plant_false_counts();
    assert_prints(REGIONS LINES, 0, " 777 |");
    assert_prints("cp " LINES " renamed.json && " REGIONS "renamed.json", 0, " 777 |");
    assert_prints(REGIONS LINES " --box -1e9:1e9", 0, " 22 |");
    ck_assert_ptr_null(strstr(test_run(REGIONS LINES " --with-output")->out, " 777 |"));
    assert_prints("crease table --no-cache --each " LINES, 0, " 22 |");
}
END_TEST

START_TEST(what_other_code_computed_is_not_used)
{
    plant_false_counts_as("those before a correction");
    assert_prints(REGIONS LINES, 0, " 22 |");
}
END_TEST

/* Three classes meet inside one of the two regions, and two share the other. */
START_TEST(classes_can_cut_a_table)
{
    test_write_file("c.json",
                    "{\"layers\": [{\"weight\": [[1, 0], [0, 1], [1, 0]], \"bias\": [9, 9, -1]},"
                    "{\"weight\": [[1, 0, 0], [0, 1, 0], [0, 0, 0]], \"bias\": [-9, -9, 0]}]}");
    assert_prints(REGIONS "c.json --box -2:2", 0, " 2 |\n");
    assert_prints(REGIONS "c.json --box -2:2 --with-classes", 0, " 5 |\n");
    test_run_refused("no diameter", TABLE "c.json --with-classes");
}
END_TEST

START_TEST(fixed_inputs_are_tabulated_and_certified)
{
    json_t *report = test_run_json(0, TABLE LINES " --box -1e9:1e9,1000:1000 --certify c --json");
    test_assert_fields(row_at(report, 0),
                       "{'input_dim': 1, 'certified': ['regions', 'average_degree']}");
    ck_assert_double_eq(number_at(row_at(report, 0), "regions", "mean"), 7);
    ck_assert_double_eq(number_at(row_at(report, 0), "diameter", "mean"), 6);
    json_decref(report);
}
END_TEST

START_TEST(a_second_run_repeats_nothing)
{
#define FULL_RUN TABLE LINES " " DEEP " --certify c "
    assert_prints(FULL_RUN "> first && ls -i cache c > files && " FULL_RUN "| cmp - first && "
                           "ls -i cache c | cmp - files && ls cache | grep -c json",
                  0, "6\n");
}
END_TEST

START_TEST(damage_to_the_cache_is_mended)
{
    static const char *const damages[] = {"sed s/777/778/", "head -c 90", "head -c 0", "echo []"};
    plant_false_counts();
    test_run("for f in cache/*; do %s < $f > part; mv part $f; done", damages[_i]);
    assert_prints(REGIONS LINES, 0, " 22 |");
    assert_prints("cat cache/*", 0, "\"bounded\": 10");
}
END_TEST

START_TEST(an_unusable_cache_costs_only_a_message)
{
    test_write_file("cache", "a file");
    const test_result *result = test_run(REGIONS LINES);
    ck_assert(result->status == 0 && strstr(result->out, " 22 |"));
    ck_assert_ptr_nonnull(strstr(result->err, "not remembered"));
}
END_TEST

START_TEST(version_1_of_the_cache_still_opens)
{
    json_t *entry = json_load_file("fixtures/cache/version-1.json", 0, NULL);
    json_t *key = json_object_get(entry, "key");
    char name[65];
    crease_json_digest(name, key);
    test_run("cp fixtures/cache/version-1.json %s.json", name);
    json_t *value = crease_cache_recall(&(crease_cache){.folder = "."}, key);
    test_assert_fields(value, "{'bounded': 10, 'generic': true}");
    json_decref(value);
    json_decref(entry);
}
END_TEST

START_TEST(an_interruption_keeps_the_finished_networks)
{
    json_t *report = test_run_json(3, REGIONS LINES " data/grid/d5_w16_l4_t4.safetensors --json & "
                                                    "until ls cache/*.json >/dev/null 2>&1 || "
                                                    "! kill -0 $!; do sleep 0.02; done; "
                                                    "kill $!; wait $!");
    test_assert_fields(report,
                       "{'complete': false, 'left_out': ['data/grid/d5_w16_l4_t4.safetensors']}");
    ck_assert_double_eq(number_at(row_at(report, 0), "regions", "mean"), 22);
    json_decref(report);
}
END_TEST

START_TEST(certificates_are_kept_and_checked)
{
    json_t *report = test_run_json(0, TABLE LINES " --box -1e9:1e9 --certify a/b --json");
    test_assert_fields(row_at(report, 0), "{'certified': ['regions', 'average_degree']}");
    json_decref(report);
    assert_prints("crease-check a/b/shallow-generic-d2-n6-*.cert --json", 0, "\"regions\": 22");
    report = test_run_json(0, TABLE LINES " --json");
    test_assert_fields(row_at(report, 0), "{'certified': []}");
    json_decref(report);
}
END_TEST

/* Cut short; then sound and with the same counts, but for another box, and for another network. */
START_TEST(a_wrong_certificate_is_replaced)
{
    static const char *const swaps[] = {"head -c 300 good > $f",
                                        "crease certify " LINES " --box -1e9:1e9 -o $f",
                                        "crease certify other.json -o $f"};
    test_write_file("other.json",
                    "{\"layers\": [{\"weight\": [[1,1],[1,2],[1,3],[1,4],[1,5],[1,6]],"
                    "\"bias\": [1,4,9,16,25,36]},"
                    "{\"weight\": [[1,1,1,1,1,1]], \"bias\": [0]}]}");
    const test_result *result =
        test_run(REGIONS LINES " --certify c && f=$(ls c/*) && cp $f good && %s && " REGIONS LINES
                               " --certify c && cmp $f good",
                 swaps[_i]);
    ck_assert_msg(result->status == 0 && strstr(result->err, "is made anew"), "%s", result->err);
}
END_TEST

START_TEST(a_false_count_is_not_certified)
{
    plant_false_counts();
    assert_prints(REGIONS LINES " --certify c", 1, " 777 |        no |");
    assert_prints(REGIONS LINES " --certify -", 1, " 777 |        no |");
}
END_TEST

START_TEST(a_streamed_certificate_is_not_kept)
{
    json_t *report = test_run_json(0, TABLE LINES " --box -1e9:1e9 --certify - --json");
    test_assert_fields(row_at(report, 0), "{'certified': ['regions', 'average_degree']}");
    json_decref(report);
    ck_assert_int_eq(test_run("test ! -e ./- && ! find . | grep 'cert$'")->status, 0);
}
END_TEST

START_TEST(bad_usage_is_refused)
{
    test_run_refused("\"size\" is not one of", TABLE LINES " --columns regions,size");
    test_run_refused("given twice", TABLE LINES " --columns degree,average_degree");
    test_run_refused("names no column", TABLE LINES " --columns ,");
    test_run_refused("give --format", TABLE LINES " -o t.xlsx");
    test_run_refused("exclude each other", TABLE LINES " --json --format csv");
    test_run_refused("exclude each other", TABLE LINES " --no-cache");
    test_run_refused("cannot write", TABLE LINES " -o absent/t.md");
    test_run_refused("cannot make the folder", TABLE LINES " --certify " LINES);
}
END_TEST

START_TEST(the_kept_study_matches_a_fresh_run)
{
    assert_prints(
        "crease table --no-cache data/grid/d2_*.safetensors --certify - --format csv > fresh && "
        "grep -c -F -x -f fresh data/paper/table.csv",
        0, "13\n");
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_test(tests, rows_match_the_grid);
    tcase_add_test(tests, each_format_shows_the_chosen_columns);
    tcase_add_loop_test(tests, the_table_records_how_it_was_made, 0, 4);
    tcase_add_test(tests, patterns_group_and_medians_summarise);
    tcase_add_test(tests, an_undecided_diameter_is_an_interval);
    tcase_add_test(tests, awkward_names_stay_text);
    tcase_add_test(tests, a_bad_file_does_not_lose_the_rest);
    tcase_add_test(tests, results_are_remembered_by_all_that_they_depend_on);
    tcase_add_test(tests, what_other_code_computed_is_not_used);
    tcase_add_test(tests, classes_can_cut_a_table);
    tcase_add_test(tests, fixed_inputs_are_tabulated_and_certified);
    tcase_add_test(tests, a_second_run_repeats_nothing);
    tcase_add_loop_test(tests, damage_to_the_cache_is_mended, 0, 4);
    tcase_add_test(tests, an_unusable_cache_costs_only_a_message);
    tcase_add_test(tests, version_1_of_the_cache_still_opens);
    tcase_add_test(tests, an_interruption_keeps_the_finished_networks);
    tcase_add_test(tests, certificates_are_kept_and_checked);
    tcase_add_loop_test(tests, a_wrong_certificate_is_replaced, 0, 3);
    tcase_add_test(tests, a_false_count_is_not_certified);
    tcase_add_test(tests, a_streamed_certificate_is_not_kept);
    tcase_add_test(tests, bad_usage_is_refused);
    tcase_add_test(tests, the_kept_study_matches_a_fresh_run);
}
