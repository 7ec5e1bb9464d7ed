/* regions in any order, as floats and as arrays, against the exact rows that come breadth first. */
#include "support/support.h"

#define COMPARE "/usr/bin/python3 fixtures/listing/compare.py"

static void assert_succeeds(const test_result *result)
{
    ck_assert_msg(result->status == 0, "status %d: %.1500s", result->status, result->err);
}

static const char *const jobs[] = {
    "data/grid/d3_w4_l2_t0.safetensors",
    "data/grid/d2_w8_l3_t0.safetensors --box -3:1/3",
    "data/grid/d4_w4_l3_t0.safetensors --box -3:3",
    "data/bench/wide-d2.safetensors --box 1/3:0.36",
    "data/grid/d5_w4_l2_t0.safetensors",
    "data/grid/d4_w4_l3_t0.safetensors --box -3:3,1/3:1/3,-2:2,0:9 --with-classes",
    "data/cases/three-lines-through-a-point.json --box -9:9",
    "data/cases/counter-lemma-categories-degenerate.json"};

START_TEST(every_order_and_format_says_the_same)
{
    assert_succeeds(test_run("list() { crease regions %s --columns all \"$@\"; } && "
                             "list -o exact.jsonl && list --order any -o any.jsonl && "
                             "list --order any --float -o float.jsonl && list -o r.npz && " COMPARE
                             " exact.jsonl any.jsonl float.jsonl r.npz",
                             jobs[_i]));
}
END_TEST

START_TEST(threads_and_instruction_sets_change_no_byte)
{
    assert_succeeds(test_run(
        "list() { crease regions data/grid/d3_w16_l2_t0.safetensors --box -9:9 "
        "--columns number,signs,map,vertices,volume \"$@\"; } && list --threads 1 -o a.npz && "
        "list --threads 5 -o b.npz && CREASE_SIMD=portable list --threads 2 --format npz | cat > "
        "c.npz "
        "&& "
        "cmp a.npz b.npz && cmp a.npz c.npz && test $(wc -c < a.npz) -gt 1000000 && "
        "/usr/bin/python3 -m zipfile -t a.npz | grep -vq corrupt && test $(ls -A | grep -c "
        "crease-) = 0"));
}
END_TEST

START_TEST(a_limit_keeps_the_first_rows_of_any_order)
{
    const char *list = "crease regions data/grid/d3_w16_l2_t0.safetensors --order any";
    assert_succeeds(test_run("%s | head -n 3001 > all; %s --limit 3000 --threads 3 > some; "
                             "test $? = 3 && cmp all some && %s --limit 5449 -o r.npz",
                             list, list, list));
    test_run_refused("needs --order breadth", "%s --columns distance", list);
    test_run_refused("needs --order breadth", "%s --from 0,0,0", list);
    test_run_refused("needs --with-classes", "%s --columns class", list);
    test_run_refused("No space", "%s -o /dev/full --format npz", list);
}
END_TEST

START_TEST(classes_are_listed_with_their_points)
{
    /* The largest of x, y and 0: three regions that meet along three rays. */
    test_write_file("n.json",
                    "{\"layers\": [{\"weight\": [[1, 0], [0, 1], [0, 0]], \"bias\": [0, 0, 0]}]}");
    test_write_file("p.csv", "5,1\n2,-1\n-1,-2\n3,3\n");
    ck_assert_str_eq(
        test_run(
            "crease regions n.json --with-classes --points p.csv --columns class,degree,points")
            ->out,
        "class,degree,points\n0,2,2\n1,2,0\n2,2,1\n");
    ck_assert_str_eq(test_run("crease regions n.json --with-classes --from 1,2 --format ine")->out,
                     "region\nH-representation\nbegin\n2 3 rational\n0 -1 1\n0 0 1\nend\n");
}
END_TEST

START_TEST(a_fixed_input_keeps_its_coordinate)
{
    const char *list = "crease regions data/examples/triangle.json --box -1:9,1:1 --from 1,1";
    ck_assert_str_eq(
        test_run("%s --limit 1 --columns vertices,volume,map --format jsonl", list)->out,
        "{\"vertices\": [[\"0\", \"1\"], [\"8/3\", \"1\"]], \"volume\": \"8/3\", "
        "\"map\": {\"weight\": [[\"-1\", \"-1\"]], \"bias\": [\"17\"]}}\n");
    ck_assert_str_eq(
        test_run("%s --format ine", list)->out,
        "region\nH-representation\nbegin\n4 3 rational\n0 1 0\n8 -3 0\n-1 0 1\n1 0 -1\nend\n");
    json_t *report = test_run_json(
        0,
        "crease distance data/examples/triangle.json --box -1:9,1:1 --from -0.5,1 --to 8,1 --json");
    test_assert_fields(report, "{'graph_distance': 2}");
    json_decref(report);
    report = test_run_json(
        0, "crease graph data/examples/triangle.json --box -1:9,1:1 --no-diameter -o g.dot --json");
    test_assert_fields(report, "{'nodes': 3, 'edges': 2, 'diameter': null, 'complete': true}");
    json_decref(report);
}
END_TEST

START_TEST(bad_arguments_get_a_status)
{
    crease_net net;
    crease_graph graph;
    crease_diameter diameter;
    test_net_read(&net, "data/examples/triangle.json");
    crease_graph_init(&graph);
    ck_assert_int_eq(crease_regions_write(NULL, NULL, CREASE_ROWS_CSV, &net, NULL, NULL),
                     CREASE_EINPUT);
    ck_assert_int_eq(crease_regions_write(NULL, stdout, 9, &net, NULL, NULL), CREASE_EINPUT);
    ck_assert_int_eq(crease_region_write_ine(stdout, NULL, NULL, false, NULL), CREASE_EINPUT);
    ck_assert_int_eq(crease_graph_write(stdout, &graph, 9, NULL, NULL), CREASE_EINPUT);
    ck_assert_int_eq(crease_graph_build(&graph, NULL, NULL, NULL, NULL), CREASE_EINPUT);
    crease_graph_diameter(&diameter, &graph, NULL);
    ck_assert_int_eq(diameter.upper, 0);
    crease_graph_clear(&graph);
    crease_net_clear(&net);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_loop_test(tests, every_order_and_format_says_the_same, 0, TEST_COUNT(jobs));
    tcase_add_test(tests, threads_and_instruction_sets_change_no_byte);
    tcase_add_test(tests, a_limit_keeps_the_first_rows_of_any_order);
    tcase_add_test(tests, classes_are_listed_with_their_points);
    tcase_add_test(tests, a_fixed_input_keeps_its_coordinate);
    tcase_add_test(tests, bad_arguments_get_a_status);
}
