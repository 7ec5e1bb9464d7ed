/* The reader of properties, and the commands prove, range, lipschitz, diff and radius. */
#include "support/support.h"

#include <stdlib.h>
#include <string.h>

/* 5 + 2 relu(x) + 3 relu(y) + relu(12 - 3x - 4y), which is least, 13, at (4, 0). */
#define TRIANGLE "data/examples/triangle.json"
#define SQUARE "(assert (<= -1 X_0 3)) (assert (<= -1 X_1 3))\n"
#define LARGE "data/grid/d5_w16_l4_t4.safetensors"

/* On the square the output rises to 24 at (-1, -1). */
static const char *const verdicts[][2] = {
    {"sat", SQUARE "(assert (>= Y_0 24))"},
    {"unsat", SQUARE "(assert (> Y_0 24))"},
    {"unsat", SQUARE "(assert (>= Y_0 (+ 24 1e-40)))"},
    {"unsat", SQUARE "(assert (>= Y_0 24)) (assert (> X_0 -1))"},
    {"unsat", SQUARE "(assert (not (<= Y_0 24)))"},
    {"sat", SQUARE "(assert (=> (< Y_0 24) false))"},
    {"sat", SQUARE "(assert (= (* 3 Y_0) 50)) (assert (= X_0 (* 7 X_1)))"},
    {"sat", SQUARE},
    {"unsat", SQUARE "(assert (or))"},
    {"unsat", SQUARE "(assert (>= X_0 4))"},
    {"unsat", SQUARE "(assert (< 1 X_0 1))"},
    {"unsat", SQUARE "(assert (< 2 1))"},
    {"sat", "(assert (<= Y_0 13))"},
    {"unsat", "(assert (< Y_0 13))"},
    {"unsat", "(assert (<= Y_0 13)) (assert (< X_0 4))"},
    {"sat", "(assert (>= Y_0 1e400)) (assert (>= X_0 X_1 0))"},
    {"sat", "(assert (= X_0 4)) (assert (= X_1 0)) (assert (<= Y_0 13))"},
    {"unsat", "(assert (= X_0 4)) (assert (= X_1 1e-40)) (assert (<= Y_0 13))"},
    {"sat", "(assert (or (<= 0 X_0 1) (<= 4 X_0 5))) (assert (<= 0 X_1 1)) (assert (<= Y_0 13))"},
    {"unsat", "(assert (<= 0 X_1 1)) (assert (or (and (<= 0 X_0 1) (<= Y_0 13)) "
              "(and (<= 4 X_0 5) (>= Y_0 19))))"},
    {"sat", "\xEF\xBB\xBF; note\r\n(set-logic QF_LRA)\r\n(declare-fun x_0 () Real)\r\n"
            "(declare-const X_1 Real)\r\n(ASSERT (<= y_0 +1.3E1)) ; least\r\n(check-sat)"}};

START_TEST(a_property_means_what_it_says)
{
    test_write_file("p.vnnlib", verdicts[_i][1]);
    const bool sat = strcmp(verdicts[_i][0], "sat") == 0;
    json_t *report = test_run_json(sat, "crease prove " TRIANGLE " p.vnnlib --json");
    ck_assert_str_eq(json_string_value(json_object_get(report, "result")), verdicts[_i][0]);
    ck_assert_int_eq(json_is_object(json_object_get(report, "counterexample")), sat);
    json_decref(report);
}
END_TEST

static const char *const refusals[][2] = {
    {"p.vnnlib: line 2: the condition \"(<= (* Y_0 X_0) 1))\" is not linear",
     SQUARE "(assert (<= (* Y_0 X_0) 1))"},
    {"line 3: the condition \"(<= (/ 1 Y_0) 1))\" is not", SQUARE "\n(assert (<= (/ 1 Y_0) 1))"},
    {"line 2: the condition \"(> (abs Y_0) 1))\" is not", SQUARE "(assert (> (abs Y_0) 1))"},
    {"line 2: it has X_2, but the network has 2 inputs", SQUARE "(assert (<= X_2 1))"},
    {"line 1: it has Y_1, but the network has 1 output", "(declare-const Y_1 Real)"},
    {"it declares no X_1", "(declare-const X_0 Real) (assert (<= X_0 1))"},
    {"line 2: it divides by zero", SQUARE "(assert (<= Y_0 (/ 1 0)))"},
    {"line 2: \"Z\" stands where a number", SQUARE "(assert (<= Z 1))"},
    {"line 2: cut short", SQUARE "(assert (<= Y_0 1)"},
    {"it asserts nothing", "; empty"}};

START_TEST(a_bad_property_is_refused_with_its_line)
{
    test_write_file("p.vnnlib", refusals[_i][1]);
    test_run_refused(refusals[_i][0], "crease prove " TRIANGLE " p.vnnlib");
}
END_TEST

START_TEST(limits_are_refused_and_many_ors_are_not_multiplied_out)
{
    test_run("yes '(assert (or (<= X_0 0) (>= X_0 1)))' | head -17 > boxes.vnnlib");
    test_run_refused("limit of 65536 boxes", "crease prove " TRIANGLE " boxes.vnnlib");
    test_run("(echo '(assert'; yes '(and' | head -99) > deep.vnnlib");
    test_run_refused("line 65: nested past", "crease prove " TRIANGLE " deep.vnnlib");
    test_run("(echo '" SQUARE "'; seq 14 0.05 24 | sed 's/.*/(assert (or (< Y_0 &) (> Y_0 &)))/'; "
             "echo '(assert (= Y_0 20))') > ors.vnnlib");
    test_assert_report(0, "crease prove " TRIANGLE " ors.vnnlib", "{'result': 'unsat'}");
    test_run_refused("the property gives", "crease prove " TRIANGLE " ors.vnnlib --box 0:1");
}
END_TEST

START_TEST(a_union_becomes_cases)
{
    crease_net net;
    test_net_read(&net, TRIANGLE);
    crease_property *property;
    ASSERT_OK(crease_property_parse(&property,
                                    "(assert (= X_1 1/2)) (assert (or (<= 0 X_0 1) (<= 3 X_0 2) "
                                    "(>= X_0 7))) (assert (> (* 2 Y_0) 1))",
                                    &net, &err));
    ck_assert_int_eq(crease_property_cases(property), 2);
    char *box = crease_box_text(crease_property_box(property, 0));
    ck_assert_str_eq(box, "0:1,1/2:1/2");
    flint_free(box);
    const crease_condition *first = crease_property_condition(property, 0);
    const crease_form *form = crease_condition_form(first);
    ck_assert_int_eq(crease_condition_kind_of(first), CREASE_ABOVE_ZERO);
    ck_assert(form->length == 1 && form->signal[0] == 2 && fmpq_cmp_ui(form->weight, 2) == 0);
    ck_assert_ptr_null(crease_property_box(property, 1));
    ck_assert_int_eq(crease_condition_parts(crease_property_condition(property, 1)), 4);

    crease_net_clear(&net);
    test_net_read(&net, LARGE);
    bool found;
    fmpq *input = crease_rationals_new(net.dim);
    ck_assert_int_eq(crease_prove(&found, input, &net, property, NULL, NULL), CREASE_ESHAPE);
    crease_rationals_free(input, net.dim);
    crease_property_free(property);
    crease_net_clear(&net);
}
END_TEST

START_TEST(a_counterexample_is_binary32_where_it_can_be)
{
    test_write_file("p.vnnlib", "(assert (<= 0.1 X_0 0.2)) (assert (= X_1 0)) (assert (> Y_0 0))");
    const test_result *result = test_run("crease prove " TRIANGLE " p.vnnlib -o out.txt --json");
    ck_assert_ptr_nonnull(strstr(result->out, "\"holds_in_binary32\": true"));
    test_write_file("p.vnnlib", "(assert (= X_0 0.1)) (assert (= X_1 1/3))");
    test_assert_report(1, "crease prove " TRIANGLE " p.vnnlib -o out.txt",
                       "{'counterexample': {'input': ['1/10', '1/3'], 'output': ['497/30'], "
                       "'holds_in_binary32': false}}");
    ck_assert_str_eq(test_run("cat out.txt")->out,
                     "sat\n((X_0 0.1)\n (X_1 0.33333333333333333333)\n"
                     " (Y_0 16.56666666666666666667))\n");
    test_run("crease prove " TRIANGLE " data/examples/safe.vnnlib -o out.txt");
    ck_assert_str_eq(test_run("cat out.txt")->out, "unsat\n");
}
END_TEST

START_TEST(only_unsat_gets_a_certificate)
{
    const char *prove = "crease prove " TRIANGLE " data/examples/safe.vnnlib --certificate";
    json_t *report = test_run_json(0, "%s a.cert --json", prove);
    test_assert_fields(report, "{'result': 'unsat', 'certified': true}");
    json_decref(report);
    ck_assert_int_eq(test_run("crease-check a.cert")->status, 0);
    const test_result *piped = test_run("%s - | cmp - a.cert", prove);
    ck_assert(piped->status == 0 && strstr(piped->err, "unsat"));
    test_run_refused("no/such", "%s no/such/a.cert", prove);
    test_write_file("p.vnnlib", SQUARE);
    test_assert_report(1, "crease prove " TRIANGLE " p.vnnlib --certificate b.cert",
                       "{'certified': false}");
    ck_assert_int_ne(test_run("ls b.cert*")->status, 0);
    test_run_refused("p.vnnlib", "crease prove " TRIANGLE " p.vnnlib --certificate p.vnnlib");
}
END_TEST

/* A spike of width 2e-30 that no sample can hit, in few inputs and in too many for vertices. */
START_TEST(a_needle_is_found)
{
    const int dim = _i ? 20 : 2;
    test_run(
        "row=$(yes 1 | head -%d | paste -sd,); echo '{\"layers\": [{\"weight\": [['$row'], ['"
        "$row'], ['$row']], \"bias\": [\"-1/3\", \"-%s\", \"-%s\"]}, {\"weight\": [[1, -2, 1]]}]}' "
        "> n.json; (seq 0 %d | sed 's/.*/(assert (<= -1 X_& 1))/'; "
        "echo '(assert (>= Y_0 1e-30))') > p.vnnlib",
        dim, "1000000000000000000000000000003/3000000000000000000000000000000",
        "1000000000000000000000000000006/3000000000000000000000000000000", dim - 1);
    test_assert_report(1, "crease prove n.json p.vnnlib", "{'result': 'sat'}");
    ck_assert_ptr_nonnull(strstr(test_run("crease range n.json --box -1:1 --json")->out,
                                 "\"max\": \"1/1000000000000000000000000000000\""));
    test_assert_report(0, "crease lipschitz n.json --box -1:1 --norm inf",
                       _i ? "{'lower': '20', 'upper': '20'}" : "{'lower': '2', 'upper': '2'}");
    test_assert_report(0,
                       "crease radius n.json --of 'Y_0 - 1e-30' --box -1:1 --at "
                       "$(grep X_ p.vnnlib | sed 's/.*/0/' | paste -sd,)",
                       _i ? "{'upper': '1000000000000000000000000000003/"
                            "60000000000000000000000000000000'}"
                          : "{'upper': '1000000000000000000000000000003/"
                            "6000000000000000000000000000000'}");
}
END_TEST

START_TEST(the_reports_have_their_fields)
{
    json_t *report = test_run_json(0, "crease range " TRIANGLE " --json");
    const json_t *ends = json_array_get(json_object_get(report, "outputs"), 0);
    test_assert_fields(ends, "{'min': '13', 'argmin': ['4', '0'], 'min_ray': null, 'max': 'inf', "
                             "'argmax': null}");
    ck_assert(json_is_array(json_object_get(json_object_get(ends, "max_ray"), "direction")));
    json_decref(report);
    test_assert_report(0, "crease lipschitz " TRIANGLE,
                       "{'lower': '5', 'upper': '5', 'norm': '2'}");
    test_assert_report(0, "crease lipschitz " TRIANGLE " --norm 1 --box 1:1,-1:1",
                       "{'upper': '4'}");
    test_assert_report(0, "crease lipschitz " TRIANGLE " --box 5:6 --float",
                       "{'lower': 3.6055512754639891, 'upper': 3.6055512754639896}");
    test_assert_report(0, "crease radius " TRIANGLE " --at 0,0",
                       "{'lower': 'inf', 'upper': 'inf', 'point': null, 'class': 1}");
    test_assert_report(0, "crease radius " TRIANGLE " --at 0,0 --of Y_0-13",
                       "{'lower': '4', 'upper': '4', 'point': ['4', '0']}");
    test_run_refused("point is outside range 2", "crease radius " TRIANGLE " --at 0,2 --box 0:1");
    test_run_refused("not one of 1, 2, inf", "crease lipschitz " TRIANGLE " --norm 3");

    test_write_json("a.json",
                    "{'layers': [{'weight': [[-6, -8], [0, 3], [1, 0]], 'bias': [24, 0, 0]}, "
                    "{'weight': [['1/2', 1, 2]], 'bias': [5]}]}");
    test_assert_report(0, "crease diff " TRIANGLE " a.json",
                       "{'equal': true, 'max_difference': '0'}");
    test_run("sed 's/ 1, 2]/ 1, \"2.0000000000000000000000000000000000000001\"]/' a.json > b.json");
    test_assert_report(1, "crease diff " TRIANGLE " b.json --box 0:1",
                       "{'equal': false, "
                       "'max_difference': '1/10000000000000000000000000000000000000000'}");
    test_assert_report(1, "crease diff " TRIANGLE " b.json", "{'max_difference': 'inf'}");
    test_assert_report(0, "crease diff " TRIANGLE " b.json --box -1:0", "{'equal': true}");
    test_run_refused("have 2 and 5 inputs", "crease diff " TRIANGLE " " LARGE);
}
END_TEST

START_TEST(a_time_limit_of_zero_claims_nothing)
{
    test_assert_report(3, "crease prove " TRIANGLE " data/examples/safe.vnnlib --time-limit 0",
                       "{'result': 'unknown', 'complete': false}");
    test_assert_report(3, "crease lipschitz " TRIANGLE " --time-limit 0",
                       "{'lower': '0', 'upper': 'inf', 'complete': false}");
    test_assert_report(3, "crease radius " TRIANGLE " --at 0,0 --time-limit 0",
                       "{'lower': '0', 'upper': 'inf', 'point': null}");
    test_assert_report(3, "crease diff " TRIANGLE " " TRIANGLE " --time-limit 0",
                       "{'equal': null, 'max_difference': {'lower': '0', 'upper': 'inf'}}");
}
END_TEST

START_TEST(a_box_may_be_one_point)
{
    crease_net net;
    test_net_read(&net, TRIANGLE);
    crease_box box;
    crease_box_init(&box, 2);
    fmpq_one(box.low);
    fmpq_one(box.low + 1);
    const crease_extreme_options options = {.box = &box};
    crease_extreme found[2];
    crease_extreme_init(found);
    crease_extreme_init(found + 1);
    ASSERT_OK(crease_range(found, found + 1, &net, &options, &err));
    for (int k = 0; k < 2; k++)
        ck_assert(crease_extreme_is_exact(found + k) && fmpq_cmp_ui(found[k].lower.value, 15) == 0);
    ASSERT_OK(crease_lipschitz(found, &net, CREASE_NORM_2, &options, &err));
    ck_assert(crease_extreme_is_exact(found) && fmpq_is_zero(found->upper.value));
    ASSERT_OK(crease_radius(found, &net, box.low, &options, &err));
    ck_assert(found->lower.infinite == 1 && !found->point);
    fmpq_zero(box.high);
    ck_assert_int_eq(crease_difference(found, &net, &net, &options, NULL), CREASE_EINPUT);
    crease_extreme_clear(found);
    crease_extreme_clear(found + 1);
    crease_box_clear(&box);
    crease_net_clear(&net);
}
END_TEST

typedef struct {
    crease_stop_flag stop;
    int calls_left;
} stopper;

static void count_down(void *context, const char *unit, uint64_t done, double share)
{
    (void)unit, (void)done, (void)share;
    stopper *self = context;
    self->stop = --self->calls_left <= 0;
}

static bool is_at_most(const crease_limit *a, const crease_limit *b)
{
    return a->infinite || b->infinite ? a->infinite <= b->infinite
                                      : fmpq_cmp(a->value, b->value) <= 0;
}

static crease_status find(crease_extreme *found, int what, const crease_net *net,
                          const crease_extreme_options *options)
{
    fmpq at[3] = {{0, 1}, {1, 2}, {0, 1}};
    return what == 0   ? crease_range(found + 1, found, net, options, NULL)
           : what == 1 ? crease_lipschitz(found, net, CREASE_NORM_1, options, NULL)
                       : crease_radius(found, net, at, options, NULL);
}

/* The walk reports progress, so a callback can stop it at a repeatable place. */
START_TEST(a_stop_leaves_proved_bounds)
{
    crease_rng rng = crease_rng_seeded(5);
    crease_net net;
    test_net_dense(&net, &rng, (const slong[]){3, 12, 12, 12, 1, 0});
    crease_box box;
    crease_box_init(&box, 3);
    ASSERT_OK(crease_box_parse(&box, "-9:9", &err));
    crease_extreme found[4];
    for (int k = 0; k < 4; k++)
        crease_extreme_init(found + k);
    stopper at_once = {.calls_left = 1};
    crease_extreme_options options = {.box = &box};
    if (_i == 2) { /* The only tie is at the maximum. This engine reports even in a short walk. */
        ck_assert_int_eq(find(found, 0, &net, &options), CREASE_OK);
        fmpq_sub(net.out->bias, net.out->bias, found->lower.value);
        options.engine = CREASE_ENGINE_SIMPLEX;
    }
    ck_assert_int_eq(find(found, _i, &net, &options), CREASE_OK);
    options.run = &(crease_run){.stop = &at_once.stop, .progress = count_down, .context = &at_once};
    ck_assert_int_eq(find(found + 2, _i, &net, &options), CREASE_ESTOPPED);
    ck_assert(!found[2].lower.infinite &&
              (_i == 2 || (found[2].point && !found[2].upper.infinite)));
    for (int k = 0; k < (_i ? 1 : 2); k++)
        ck_assert(is_at_most(&found[2 + k].lower, &found[k].lower) &&
                  is_at_most(&found[k].upper, &found[2 + k].upper));
    for (int k = 0; k < 4; k++)
        crease_extreme_clear(found + k);
    crease_box_clear(&box);
    crease_net_clear(&net);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_loop_test(tests, a_property_means_what_it_says, 0, TEST_COUNT(verdicts));
    tcase_add_loop_test(tests, a_bad_property_is_refused_with_its_line, 0, TEST_COUNT(refusals));
    tcase_add_test(tests, limits_are_refused_and_many_ors_are_not_multiplied_out);
    tcase_add_test(tests, a_union_becomes_cases);
    tcase_add_test(tests, a_counterexample_is_binary32_where_it_can_be);
    tcase_add_test(tests, only_unsat_gets_a_certificate);
    tcase_add_loop_test(tests, a_needle_is_found, 0, 2);
    tcase_add_test(tests, the_reports_have_their_fields);
    tcase_add_test(tests, a_box_may_be_one_point);
    tcase_add_test(tests, a_time_limit_of_zero_claims_nothing);
    tcase_add_loop_test(tests, a_stop_leaves_proved_bounds, 0, 3);
}
