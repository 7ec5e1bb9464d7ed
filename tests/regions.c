/* The commands regions and locate, and the options --from-layer and --slice. */
#include "support/support.h"

#include <string.h>

#include "base/memory.h"

/* The lines x = 0, y = 0 and 3x + 4y = 12, around a triangle of area 6 and inradius 1. */
static void write_triangle(void)
{
    test_write_json("t.json",
                    "{'layers': [{'weight': [[1, 0], [0, 1], [-3, -4]], 'bias': [0, 0, 12]},"
                    "{'weight': [[2, 3, 1]], 'bias': [5]}]}");
}

static void assert_prints(const char *command, int status, const char *out)
{
    const test_result *result = test_run("%s", command);
    ck_assert_str_eq(result->out, out);
    ck_assert_int_eq(result->status, status);
}

static void assert_same_output(const char *first, const char *second)
{
    char *want = crease_format("%s", test_run("%s", first)->out);
    ck_assert_int_gt(strlen(want), 20);
    ck_assert_str_eq(test_run("%s", second)->out, want);
    flint_free(want);
}

START_TEST(lists_every_column_of_a_triangle)
{
    write_triangle();
    test_write_file("p.csv", "1,1\n1,2\n9,9\n0,1\n");
    json_t *report = test_run_json(
        3, "crease regions t.json --from 1,1 --limit 1 --columns all --points p.csv --json");
    test_assert_fields(report, "{'regions': 1, 'complete': false}");
    test_assert_fields(
        json_array_get(json_object_get(report, "rows"), 0),
        "{'number': 1, 'distance': 0, 'signs': '+++', 'degree': 3, 'bounded': true, 'points': 2,"
        "'neighbours': ['-++', '+-+', '++-'], 'volume': '6', 'rays': [], 'lines': [],"
        "'halfspaces': [['0', '1', '0'], ['0', '0', '1'], ['12', '-3', '-4']],"
        "'vertices': [['0', '0'], ['0', '3'], ['4', '0']], 'inradius': {'lower': '1', 'upper': "
        "'1'},"
        "'map': {'weight': [['-1', '-1']], 'bias': ['17']},"
        "'norm': {'lower': '1.4142135623730950488', 'upper': '1.4142135623730950489'}}");
    json_decref(report);
}
END_TEST

START_TEST(encloses_irrational_and_infinite_inradii)
{
    test_write_json("s.json", "{'layers': [{'weight': [[1, 1], [1, 1]], 'bias': [0, -2]},"
                              "{'weight': [[1, 1]], 'bias': [0]}]}");
    assert_prints("crease regions s.json --columns signs,bounded,volume,inradius", 0,
                  "signs,bounded,volume,inradius_lower,inradius_upper\n"
                  "+-,false,inf,0.7071067811865475244,0.70710678118654752441\n"
                  "--,false,inf,inf,inf\n++,false,inf,inf,inf\n");
}
END_TEST

START_TEST(searches_breadth_first_and_marks_a_cap)
{
    write_triangle();
    assert_prints("crease regions t.json --from 1,1 --columns distance,signs", 0,
                  "distance,signs\n0,+++\n1,-++\n1,+-+\n1,++-\n2,--+\n2,-+-\n2,+--\n");
    test_assert_report(3, "crease regions t.json --limit 6 -o r.jsonl",
                       "{'regions': 6, 'complete': false}");
    assert_prints("grep -c signs r.jsonl", 0, "6\n");
    test_assert_report(0, "crease regions t.json --limit 7 -o r.csv",
                       "{'regions': 7, 'complete': true}");
}
END_TEST

START_TEST(the_threads_change_nothing)
{
    assert_same_output(
        "crease regions data/real/housing-8-128.safetensors --limit 300 --threads 1",
        "crease regions data/real/housing-8-128.safetensors --limit 300 --threads 5");
    assert_same_output(
        "crease regions data/grid/d2_w8_l2_t0.safetensors --columns all --box -3:3 --threads 1",
        "crease regions data/grid/d2_w8_l2_t0.safetensors --columns all --box -3:3 --threads 3");
}
END_TEST

START_TEST(writes_an_ine_file_with_only_the_walls_that_matter)
{
    write_triangle();
    assert_prints("crease regions t.json --from 1,1 --box -1:3 -o r.ine >log && cat r.ine", 0,
                  "region\nH-representation\nbegin\n4 3 rational\n0 1 0\n0 0 1\n12 -3 -4\n3 -1 0\n"
                  "end\n");
    assert_prints("crease regions t.json --from 1,1 --box -1:3 --format ine --redundant | grep rat",
                  0, "7 3 rational\n");
}
END_TEST

START_TEST(refuses_what_it_cannot_do)
{
    write_triangle();
    test_write_file("p.csv", "x,y,kind\n1,1,2\n");
    test_run_refused("\"area\" is not a column", "crease regions t.json --columns area");
    test_run_refused("needs --points", "crease regions t.json --columns points");
    test_run_refused("must end in .csv", "crease regions t.json -o r.txt");
    test_run_refused("not inside the box", "crease regions t.json --box 0:1 --from 1,1");
    test_run_refused("on a crease", "crease regions t.json --from 0,1 -o r.ine");
    test_run_refused("limited to 16 inputs", "crease regions data/real/mnist-784-5-8-8-8."
                                             "onnx --box 0:1 --columns volume -o r.csv");
    assert_prints("ls | grep -c '^r[.]'", 1, "0\n");
    test_run_refused("row 2 has 3 columns, but the network has 2", "crease locate t.json p.csv");
    test_run_refused("no hidden layer 2", "crease count t.json --from-layer 2");
    test_write_file("s.csv", "0,0\n1,1\n2,2\n");
    test_run_refused("affinely dependent", "crease count t.json --slice s.csv");
}
END_TEST

START_TEST(locates_points_and_summarises_them)
{
    write_triangle();
    test_write_file("p.csv", "x,y,kind\n1,1,b\n1,2,b\n0,1,a\n-1,-1,=a\n9,9,b\n");
    json_t *report =
        test_run_json(0, "crease locate t.json p.csv --label kind --against all --json");
    const json_t *points = json_object_get(report, "points");
    const json_t *against = json_object_get(report, "against");
    test_assert_fields(json_array_get(points, 0), "{'signs': '+++', 'degree': 3, 'bounded': true}");
    test_assert_fields(json_array_get(points, 2),
                       "{'signs': '0++', 'degree': null, 'bounded': null, 'place': 'crease'}");
    test_assert_fields(json_object_get(report, "summary"),
                       "{'points': 5, 'regions': 3, 'degree_histogram': {'2': 1, '3': 2},"
                       "'average_degree': '8/3', 'share_unbounded': '2/3'}");
    test_assert_fields(json_array_get(json_object_get(report, "labels"), 2),
                       "{'label': 'b', 'points': 3, 'regions': 2, 'share_unbounded': '1/2'}");
    test_assert_fields(json_object_get(against, "without_data"),
                       "{'regions': 4, 'average_degree': '5/2', 'share_unbounded': '1'}");
    json_decref(report);

    report = test_run_json(0, "crease locate t.json p.csv --label 3 --against 4 --json");
    against = json_object_get(report, "against");
    test_assert_fields(against, "{'exhaustive': false}");
    test_assert_fields(json_object_get(against, "with_data"), "{'regions': 2}");
    json_decref(report);
    assert_prints("crease locate t.json p.csv --label kind --box -2:5 -o o.csv >log && cat o.csv",
                  0,
                  "row,place,signs,degree,bounded,label\n2,region,+++,3,true,b\n"
                  "3,region,+++,3,true,b\n4,crease,0++,,,a\n5,region,--+,2,true,'=a\n"
                  "6,outside,++-,,,b\n");
}
END_TEST

START_TEST(a_dead_neuron_is_no_crease)
{
    test_write_json("d.json",
                    "{'layers': [{'weight': [[1]], 'bias': [0]}, {'weight': [[1]], 'bias': [0]},"
                    "{'weight': [[1]], 'bias': [0]}]}");
    test_write_file("p.csv", "-1\n0\n");
    test_assert_report(
        0, "crease locate d.json p.csv",
        "{'points': [{'signs': '-0', 'degree': 1, 'bounded': false, 'place': 'region'},"
        "{'signs': '00', 'degree': null, 'bounded': null, 'place': 'crease'}]}");
}
END_TEST

#define TAIL "{'weight': [[1, -1], [2, 1]], 'bias': [-1, -3]}, {'weight': [[1, 2]], 'bias': [0]}]}"

static void write_deep(void)
{
    test_write_json("n.json",
                    "{'layers': [{'weight': [[1, 2, 3], [0, -1, 1]], 'bias': [1, 0]}," TAIL);
}

START_TEST(a_slice_is_the_composed_network)
{
    write_deep();
    test_write_file("s.csv", "1,0,0\n1,1,0\n0,0,0.5\n");
    test_write_json("c.json",
                    "{'layers': [{'weight': [[2, 0.5], [-1, 0.5]], 'bias': [2, 0]}," TAIL);
    assert_same_output("crease regions c.json --columns all --box -4:4",
                       "crease regions n.json --columns all --box -4:4 --slice s.csv");
    test_write_file("own.csv", "2,6\n");
    test_write_file("full.csv", "-5,2,3\n");
    assert_same_output("crease locate c.json own.csv",
                       "crease locate n.json own.csv --slice s.csv");
    assert_same_output("crease locate c.json own.csv",
                       "crease locate n.json full.csv --slice s.csv");
    test_write_file("off.csv", "-5,2,3\n1,1,1\n");
    test_run_refused("row 2: the point does not lie", "crease locate n.json off.csv --slice s.csv");
}
END_TEST

START_TEST(from_layer_is_the_tail_and_carries_the_points)
{
    write_deep();
    test_write_json("tail.json", "{'layers': [" TAIL);
    assert_same_output("crease count tail.json --cells --with-output",
                       "crease count n.json --cells --with-output --from-layer 1");
    test_write_file("inputs.csv", "1,1,0\n-9,0,2\n");
    test_write_file("hidden.csv", "4,0\n0,2\n");
    assert_same_output("crease locate tail.json hidden.csv",
                       "crease locate n.json inputs.csv --from-layer 1");
    assert_same_output("crease regions tail.json --slice hidden.csv --columns all",
                       "crease regions n.json --from-layer 1 --slice inputs.csv --columns all");
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_test(tests, lists_every_column_of_a_triangle);
    tcase_add_test(tests, encloses_irrational_and_infinite_inradii);
    tcase_add_test(tests, searches_breadth_first_and_marks_a_cap);
    tcase_add_test(tests, the_threads_change_nothing);
    tcase_add_test(tests, writes_an_ine_file_with_only_the_walls_that_matter);
    tcase_add_test(tests, refuses_what_it_cannot_do);
    tcase_add_test(tests, locates_points_and_summarises_them);
    tcase_add_test(tests, a_dead_neuron_is_no_crease);
    tcase_add_test(tests, a_slice_is_the_composed_network);
    tcase_add_test(tests, from_layer_is_the_tail_and_carries_the_points);
}
