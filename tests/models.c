/* Functions of the outputs, heads, slices, domains, and the options that name points. */
#include "support/support.h"

#include <string.h>

#define TRIANGLE "data/examples/triangle.json"
#define THREE "data/grid/d2_w8_l2_t0.safetensors"

/* Each with its value at Y = (2, 5, 3). */
static const char *const functions[][2] = {{"Y_0", "2"},
                                           {" Y_0 - Y_1 - 1/2 ", "-7/2"},
                                           {"y2+-Y[1]", "-2"},
                                           {"1/2 Y_0 + 2Y_1*3 - Y_2/3", "30"},
                                           {"-2(Y_0 - (Y_1 + 1e-1))", "31/5"},
                                           {"Y_1 \xE2\x88\x92 Y_1 + .5", "1/2"},
                                           {"0*Y_2", "0"},
                                           {"class=1", "2"},
                                           {"Class = 0", "-3"}};

START_TEST(a_function_means_what_it_says)
{
    crease_scalar *f = NULL;
    fmpq value = {0, 1};
    const fmpq outputs[] = {{2, 1}, {5, 1}, {3, 1}};
    ASSERT_OK(crease_scalar_parse(&f, functions[_i][0], &err));
    ASSERT_OK(crease_scalar_eval(&value, f, outputs, 3, &err));
    char text[64];
    ck_assert_str_eq(fmpq_get_str(text, 10, &value), functions[_i][1]);
    crease_scalar_free(f);
}
END_TEST

static void random_point(fmpq *point, crease_rng *rng, slong dim)
{
    for (slong j = 0; j < dim; j++)
        fmpq_set_si(point + j, crease_rng_between(rng, -4, 4), 2);
}

START_TEST(the_network_of_a_function_computes_it)
{
    crease_rng rng = crease_rng_seeded((uint64_t)_i);
    crease_net net, level;
    slong outputs = crease_rng_between(&rng, 2, 8);
    test_net_degenerate(&net, &rng, 3, 6);
    test_net_small_outputs(&net, &rng, outputs);
    crease_net_init(&level, 0);
    crease_scalar *f = NULL;
    if (_i % 3)
        ASSERT_OK(crease_scalar_margin(&f, crease_rng_between(&rng, 0, outputs - 1), &err));
    else
        ASSERT_OK(crease_scalar_parse(&f, "Y_1/3 - Y_0 + 1", &err));
    ASSERT_OK(crease_net_with_level(&level, &net, f, &err));
    fmpq *numbers = crease_rationals_new(13), *point = numbers, *y = numbers + 3;
    fmpq *got = numbers + 11, *want = numbers + 12;
    int8_t signs[32];
    for (int trial = 0; trial < 20; trial++) {
        random_point(point, &rng, net.dim);
        crease_net_eval(y, NULL, NULL, &net, point);
        ASSERT_OK(crease_scalar_eval(want, f, y, outputs, &err));
        crease_net_eval(got, signs, NULL, &level, point);
        ck_assert(fmpq_equal(got, want) && signs[level.neurons - 1] == fmpq_sgn(want));
    }
    crease_rationals_free(numbers, 13);
    crease_scalar_free(f);
    crease_net_clear(&level);
    crease_net_clear(&net);
}
END_TEST

/* Three generic points of a head of two inputs span all of it, so every point is on the slice. */
START_TEST(a_carried_point_keeps_its_outputs)
{
    crease_rng rng = crease_rng_seeded((uint64_t)_i), again = rng;
    crease_net net, copy;
    const slong widths[] = {3, 2, 4, 1, 0};
    test_net_dense(&net, &rng, widths);
    test_net_dense(&copy, &again, widths);
    const fmpq slice[] = {{1, 1}, {1, 2}, {3, 1}, {1, 1}, {0, 1}, {-2, 1}};
    crease_model_options options = {
        .from_layer = 1, .slice = slice, .slice_count = 3, .slice_dim = 2};
    crease_model *model = NULL;
    ASSERT_OK(crease_model_new(&model, &copy, _i % 2 ? &options : NULL, &err));
    fmpq *numbers = crease_rationals_new(8), *carried = numbers + 3;
    random_point(numbers, &rng, 3);
    ASSERT_OK(crease_model_carry(carried, model, numbers, &err));
    crease_net_eval(numbers + 6, NULL, NULL, &net, numbers);
    crease_net_eval(numbers + 7, NULL, NULL, crease_model_net(model), carried);
    ck_assert(fmpq_equal(numbers + 6, numbers + 7));
    crease_rationals_free(numbers, 8);
    crease_model_free(model);
    crease_net_clear(&copy);
    crease_net_clear(&net);
}
END_TEST

#define FILES                                                                                      \
    "printf 'x,y,label\\n1,1,a\\n\\n-1,2,=b\\n' > p.csv; echo 1,1 > one.csv; "                     \
    "printf '0,0\\n2,0\\n0,2\\n' > plane.csv; printf '0,1\\n2,1\\n' > line.csv; "

static const char *const equivalents[][2] = {
    {"eval " THREE " --at p.csv:4", "eval " THREE " --at -1,2"},
    {"eval " THREE " --at one.csv", "eval " THREE " --at 1,1"},
    {"eval " THREE " --slice line.csv --at one.csv", "eval " THREE " --at 1,1"},
    {"eval " THREE " --slice plane.csv --at one.csv", "eval " THREE " --at 1,1"},
    {"eval " THREE " --slice plane.csv --at one.csv --points-in final", "eval " THREE " --at 2,2"},
    {"eval " THREE " --from-layer 1 --at one.csv | grep output",
     "eval " THREE " --at 1,1 | grep output"},
    {"distance " THREE " --from p.csv:2 --to p.csv:4", "distance " THREE " --from 1,1 --to -1,2"},
    {"count " THREE " --around p.csv:4 --radius 1/2", "count " THREE " --box -1.5:-0.5,1.5:2.5"},
    {"count " THREE " --around 0,0 --radius 1 --box 0:3", "count " THREE " --box 0:1"},
    {"count " THREE " --of Y_0-Y_1 --with-output",
     "count " THREE " --of 'Y_1 - Y_0' --with-classes | grep -v ^classes"}};

START_TEST(two_spellings_give_one_answer)
{
    const test_result *result =
        test_run(FILES "crease %s > first && crease %s > second && cmp first second",
                 equivalents[_i][0], equivalents[_i][1]);
    ck_assert_msg(result->status == 0, "%s: %s", equivalents[_i][0], result->err);
}
END_TEST

static const char *const refusals[][2] = {
    {"holds 2 points; choose one by its row, as in p.csv:2", "eval " THREE " --at p.csv"},
    {"row 1 holds no point", "eval " THREE " --at p.csv:1"},
    {"absent.csv: cannot open", "eval " THREE " --at absent.csv:1"},
    {"row 4: the point does not lie on the slice", "eval " THREE " --slice line.csv --at p.csv:4"},
    {"holds 2 points", "graph " THREE " --around p.csv --radius 1"},
    {"--around needs --radius", "count " THREE " --around 0,0"},
    {"--radius needs --around", "count " THREE " --radius 1"},
    {"must be positive", "count " THREE " --around 0,0 --radius 0"},
    {"outside --box", "count " THREE " --around 0,0 --radius 1 --box 1:2"},
    {"keeps one count", "count " THREE " --around p.csv --radius 1 --checkpoint state"},
    {"--of: there is no Y_3; the last output is Y_2", "count " THREE " --of Y_3"},
    {"there is only Y_0", "count " TRIANGLE " --of class=0"},
    {"expected class=K", "count " THREE " --of class=cat"},
    {"names no output", "count " THREE " --of 0-1"},
    {"not linear", "count " THREE " --of 'Y_0*Y_1'"},
    {"not linear", "count " THREE " --of 1/Y_1"},
    {"divides by zero", "count " THREE " --of Y_1/0"},
    {"at \"X_0\"", "count " THREE " --of Y_0+X_0"},
    {"expected ) at the end", "count " THREE " --of '(Y_0'"},
    {"nest past the limit", "count " THREE " --of $(yes '(' | head -999 | tr -d '\\n')"},
    {"--from-layer: there is no hidden layer 3", "count " THREE " --from-layer 3"},
    {"at most two outputs", "certify " THREE " --with-classes"}};

START_TEST(a_bad_option_is_named)
{
    test_run_refused(refusals[_i][0], FILES "crease %s", refusals[_i][1]);
}
END_TEST

START_TEST(what_may_be_misunderstood_is_announced)
{
    ck_assert(strstr(test_run(FILES "crease locate " THREE " one.csv --slice plane.csv")->err,
                     "read as original inputs"));
    ck_assert(strstr(test_run("crease count " THREE " --with-output")->err, "--with-classes"));
    ck_assert(strstr(test_run("crease count " THREE " --with-output --json")->out,
                     "--with-output cuts where each output is zero; for the boundaries between "
                     "classes, --with-classes may"));
    ck_assert_str_eq(test_run("crease count " TRIANGLE " --with-output")->err, "");
}
END_TEST

START_TEST(a_library_option_is_spelt_as_a_flag)
{
    test_write_file("n.json", "{\"layers\": [{\"weight\": [[1]], \"bias\": [0]}], \"notes\": [{"
                              "\"kind\": \"assumed\", \"text\": \"`norm_epsilon`, `layers=a,b`, "
                              "`model_key=it's x`, `with_output=true`, `other=1` and `\"}]}");
    ck_assert_msg(strstr(test_run("crease info n.json")->out,
                         "--norm-epsilon, --layers a,b, --model-key 'it'\\''s x', --with-output, "
                         "`other=1` and `\n"),
                  "%s", test_run("crease info n.json 2>&1")->out);
}
END_TEST

START_TEST(count_writes_a_row_for_each_model_and_point)
{
    const test_result *result = test_run(FILES "cp " TRIANGLE " t.json; crease count t.json absent "
                                               "--around p.csv --radius 1/2 -o rows.csv; echo $?; "
                                               "cat rows.csv");
    ck_assert_str_eq(result->out,
                     "2\nmodel,row,label,regions,bounded_regions,average_degree,generic,complete\n"
                     "t.json,2,a,1,1,0,true,true\nt.json,4,'=b,1,1,0,true,true\n");
    json_t *report = test_run_json(0, "crease count t.json t.json --box -9:9 --float --json");
    test_assert_fields(json_array_get(json_object_get(report, "rows"), 1),
                       "{'model': 't.json', 'regions': 7, 'average_degree': 2.5714285714285716}");
    json_decref(report);
}
END_TEST

START_TEST(a_fixed_input_is_a_slice)
{
    json_t *sliced = test_run_json(
        0, "printf '0,1/3,0\\n1,1/3,0\\n0,1/3,1\\n' > s.csv; crease certify "
           "data/grid/d3_w8_l2_t0.safetensors --slice s.csv --box -1:2 --min-dim 0 -o a --json");
    json_t *fixed = test_run_json(0, "crease certify data/grid/d3_w8_l2_t0.safetensors "
                                     "--box -1:2,1/3:1/3,-1:2 --min-dim 0 -o b --json");
    test_assert_fields(fixed, "{'input_dim': 3, 'free_inputs': 2}");
    ck_assert(json_equal(json_object_get(fixed, "cells"), json_object_get(sliced, "cells")));
    ck_assert(
        json_equal(json_object_get(fixed, "fingerprint"), json_object_get(sliced, "fingerprint")));
    ck_assert_int_eq(test_run("cmp a b && crease-check b")->status, 0);
    json_decref(sliced);
    json_decref(fixed);
}
END_TEST

START_TEST(boxes_are_open_but_for_fixed_inputs)
{
    crease_box box, other;
    crease_box_init(&box, 2);
    crease_box_init(&other, 2);
    ASSERT_OK(crease_box_parse(&box, "0:2,1:1", &err));
    ck_assert(crease_box_contains(&box, (fmpq[]){{1, 1}, {1, 1}}));
    ck_assert(!crease_box_contains(&box, (fmpq[]){{2, 1}, {1, 1}}));
    ck_assert(!crease_box_contains(&box, (fmpq[]){{1, 1}, {1, 2}}));
    ASSERT_OK(crease_box_parse(&other, "1:3,0:2", &err));
    ASSERT_OK(crease_box_intersect(&other, &box, &err));
    char *text = crease_box_text(&other);
    ck_assert_str_eq(text, "1:2,1:1");
    ASSERT_OK(crease_box_parse(&other, "0:1", &err));
    ck_assert_int_eq(crease_box_intersect(&other, &box, NULL), CREASE_EINPUT);
    flint_free(text);
    crease_box_clear(&box);
    crease_box_clear(&other);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_loop_test(tests, a_function_means_what_it_says, 0, TEST_COUNT(functions));
    tcase_add_loop_test(tests, the_network_of_a_function_computes_it, 0, test_seeds(60));
    tcase_add_loop_test(tests, a_carried_point_keeps_its_outputs, 0, test_seeds(20));
    tcase_add_loop_test(tests, two_spellings_give_one_answer, 0, TEST_COUNT(equivalents));
    tcase_add_loop_test(tests, a_bad_option_is_named, 0, TEST_COUNT(refusals));
    tcase_add_test(tests, what_may_be_misunderstood_is_announced);
    tcase_add_test(tests, a_library_option_is_spelt_as_a_flag);
    tcase_add_test(tests, count_writes_a_row_for_each_model_and_point);
    tcase_add_test(tests, a_fixed_input_is_a_slice);
    tcase_add_test(tests, boxes_are_open_but_for_fixed_inputs);
}
