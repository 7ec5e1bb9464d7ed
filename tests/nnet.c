/* .nnet networks and .vnnlib boxes. */
#include "support/support.h"

#include <string.h>

#include "formats/nnet.h"
#include "formats/vnnlib.h"

#define NNET "data/examples/scaled.nnet"
#define ARITHMETIC "fixtures/properties/arithmetic.vnnlib"
#define PROPERTY "data/examples/property.vnnlib"

/* Filters through which the file stays the same network. */
static const char *const respellings[] = {"cat",
                                          "sed 's/$/\\r/'",
                                          "tr '\\n' '\\r'",
                                          "sed 's/,$//; s/,/, /g'",
                                          "tr , '\\t'",
                                          "sed G",
                                          "tr e E",
                                          "sed '1s/^/\\xef\\xbb\\xbf/'",
                                          "sed '3s/$/1,/'",
                                          "sed '2s/,.*//'",
                                          "sed '4s/.*/This line is unused/'",
                                          "sed '5,8s/$/1,1,1,/'",
                                          "sed '5s/.*/-Inf,-Inf/'",
                                          "sed 's/,$//' | head -c -1",
                                          "gzip"};

START_TEST(nnet_is_read_exactly_and_unscaled)
{
    test_run("%s < " NNET " > copy.nnet", respellings[_i]);
    crease_net net, twin;
    test_net_read(&net, "copy.nnet");
    test_net_parse(&twin,
                   "{'layers': [{'weight': [[1, 0], [0, 1], ['1/10', '-1/4']], 'bias': [0, 0, "
                   "'-3/100']}, {'weight': [[1, -2, '3/10']], 'bias': ['1/2']}]}");
    char got[65], want[65];
    crease_net_fingerprint(got, &net);
    crease_net_fingerprint(want, &twin);
    ck_assert_str_eq(got, want);
    crease_net_clear(&net);
    crease_net_clear(&twin);
}
END_TEST

START_TEST(nnet_says_which_coordinates_it_takes)
{
    ck_assert_ptr_nonnull(strstr(test_run("crease eval " NNET " --at 0,0")->out, "normalised"));
    const test_result *result =
        test_run("sed '5,8s/.*/0/' " NNET " > plain.nnet && crease info plain.nnet");
    ck_assert_ptr_nonnull(strstr(result->out, "the file scales nothing"));
}
END_TEST

static const struct {
    const char *edit, *cause;
} faults[] = {{"9s/.*/1.0,/", "line 9: 1 field where a row of weights should have 2"},
              {"9s/\\./,/g", "line 9: 4 fields where a row of weights should have 2"},
              {"12s/.*/nan,/", "line 12: "},
              {"4d", "line 11: 1 field where a row of weights should have 2"},
              {"4p", "line 9: 3 fields where a row of weights should have 2"},
              {"$d", "cut short: it ends before a bias"},
              {"$p", "line 17: more follows the last layer"},
              {"3s/.*/2,3,4,/", "line 3: the sizes do not lead"},
              {"3s/3/0/", "line 3: a size is not a positive integer"},
              {"3s/3/4000000000/", "line 3: a size is past the limit"},
              {"3s/3/1000000/", "line 12: 1 field where a row of weights"}};

START_TEST(bad_nnet_is_refused_by_line)
{
    test_run_refused(faults[_i].cause, "sed '%s' " NNET " > bad.nnet && crease info bad.nnet",
                     faults[_i].edit);
}
END_TEST

/* Only the last line break can go, as a comma ends the number before it. */
START_TEST(truncated_nnet_is_refused)
{
    crease_source source;
    ASSERT_OK(crease_source_read(&source, NNET, 1 << 20, &err));
    crease_net net;
    crease_net_init(&net, 0);
    for (size_t whole = source.size - 1; source.size > 0;) {
        source.bytes[--source.size] = 0;
        ck_assert_msg((crease_read_nnet(&net, &source, NULL) == CREASE_OK) ==
                          (source.size == whole),
                      "%zu bytes", source.size);
    }
    crease_net_clear(&net);
    crease_source_clear(&source);
}
END_TEST

#define BOUNDED "(assert (>= X_0 0)) (assert (<= X_0 1)) "

/* Properties of one input, each with its box or with the cause of its refusal. */
static const struct {
    const char *text, *box, *cause;
} properties[] = {
    {BOUNDED, "0:1", NULL},
    {BOUNDED "(assert (and (< X_0 2) (> 0.5 X_0) (<= -1 X_0)))", "0:1/2", NULL},
    {"(set-logic QF_LRA)\r\n(declare-fun X_0 () Real)\r\n(assert (>= 1E-1 x_0 (- (/ 1 "
     "3))))(check-sat)",
     "-1/3:0.1", NULL},
    {BOUNDED "; (assert (<= X_0 0.5))\n(assert (not (<= (- Y_0 Y_1 1) (* 2 Y_1))))", "0:1", NULL},
    {BOUNDED "(assert (or (<= Y_0 Y_1) (and (>= Y_0 3))))", "0:1", NULL},
    {"(assert (or (<= 0 X_0 1)\n(<= 2 X_0 3)))", NULL, "line 2: the inputs lie in a union"},
    {BOUNDED "(assert (or (<= X_0 0.5) (<= Y_0 0)))", NULL, "a union"},
    {BOUNDED "(assert (<= X_0 Y_0))", NULL, "not a box"},
    {BOUNDED "(assert (<= (* 2 X_0) 1))", "0:1/2", NULL},
    {BOUNDED "(assert (<= (- X_0) (- 0.25)))", "1/4:1", NULL},
    {BOUNDED "(assert (<= X_0 (- 1 0.5 0.125 0.125)))", "0:1/4", NULL},
    {BOUNDED "(assert (>= (+ 1 (* X_0 -3 2) X_0 1 Y_0) (+ Y_0 (/ X_0 2 2))))", "0:8/21", NULL},
    {BOUNDED "(assert (not (<= X_0 0.5)))", "1/2:1", NULL},
    {"(assert (not (or (< X_0 -1) (> X_0 2) false)))", "-1:2", NULL},
    {BOUNDED "(assert (or (<= (* Y_0 Y_1) 1) (distinct Y_0 Y_1)))", "0:1", NULL},
    {BOUNDED "(assert (<= (* X_0 X_0) 1))", NULL, "the condition on X_0 is not linear"},
    {BOUNDED "(assert (<= (/ 1 X_0) 1))", NULL, "not linear"},
    {BOUNDED "(assert (<= (* Y_0 Y_0) X_0))", NULL, "not linear"},
    {BOUNDED "(assert (not (= X_0 0.5)))", NULL, "a union"},
    {BOUNDED "(assert (<= X_0 (* 1e5000 1e5000 1e5000 1e5000 1e5000 1e5000 1e5000 1e5000)))", NULL,
     "past the limit"},
    {BOUNDED "(assert (<= X_0 (/ 1 0)))", NULL, "divides by zero"},
    {BOUNDED "(assert (> X_0 1))", NULL, "the box is empty"},
    {BOUNDED "(assert (>= X_0 2))", NULL, "the box is empty"},
    {BOUNDED "(declare-const X_1 Real)", NULL, "it has X_1, but the network has 1 input"},
    {BOUNDED "(assert (<= speed 1))", NULL, "\"speed\" stands where"},
    {BOUNDED "(assert (<= X_0 0.5", NULL, "cut short"},
    {"(declare-const X_0 Int)", NULL, "\"Int\" stands where \"Real\" should"},
    {"(assert (>= X_0 0))", NULL, "it gives X_0 no upper bound"},
    {"", NULL, "it gives X_0 no lower bound"}};

START_TEST(property_gives_its_box_or_a_cause)
{
    const char *text = properties[_i].text;
    const crease_source source = {"p.vnnlib", (unsigned char *)text, strlen(text)};
    crease_box got, want;
    crease_box_init(&got, 1);
    crease_box_init(&want, 1);
    if (properties[_i].box) {
        ASSERT_OK(crease_read_vnnlib(&got, &source, &err));
        ASSERT_OK(crease_box_parse(&want, properties[_i].box, &err));
        ck_assert(fmpq_equal(got.low, want.low) && fmpq_equal(got.high, want.high));
    } else {
        crease_error err;
        ck_assert_int_ne(crease_read_vnnlib(&got, &source, &err), CREASE_OK);
        ck_assert_msg(strstr(err.message, properties[_i].cause), "%s", err.message);
    }
    crease_box_clear(&got);
    crease_box_clear(&want);
}
END_TEST

START_TEST(fixed_input_is_passed_on)
{
    crease_box box;
    crease_box_init(&box, 2);
    ASSERT_OK(crease_vnnlib_read_box(&box, ARITHMETIC, &err));
    char *text = crease_box_text(&box);
    ck_assert_str_eq(text, "-1:2,1/2:1/2");
    flint_free(text);
    crease_box_clear(&box);
}
END_TEST

START_TEST(whole_property_means_what_it_says)
{
    crease_source source;
    crease_property *property;
    ASSERT_OK(crease_source_read(&source, ARITHMETIC, 1 << 20, &err));
    ASSERT_OK(crease_read_property(&property, &source, 2, 2, &err));
    for (slong k = 0; k < 343; k++) {
        slong x = k % 7 - 3, y = k / 7 % 7 - 3, z = k / 49 - 3;
        const fmpq values[] = {{x, 1}, {1, 2}, {y, 1}, {z, 1}};
        bool want = x >= -1 && x <= 2 && ((y - 2 * z >= 1 && y != 3) || !(y <= z && z < 2));
        ck_assert_msg(crease_property_holds(property, values, values + 2) == want,
                      "at %ld, %ld, %ld", x, y, z);
    }
    crease_property_free(property);
    crease_source_clear(&source);
}
END_TEST

START_TEST(gzip_is_unpacked_within_the_limit)
{
    test_run("gzip < " PROPERTY " > p.VNNLIB.gz; sed 1d " NNET " | gzip > n.nnet.gz");
    json_t *packed = test_run_json(0, "crease count n.nnet.gz --json --box p.VNNLIB.gz");
    test_assert_fields(packed, "{'regions': 2}");
    json_decref(packed);
    test_run_refused("gzip data is cut short", "head -c -4 n.nnet.gz > n.gz; crease info n.gz");
    test_run_refused("gzip data is damaged",
                     "(head -c -8 n.nnet.gz; echo 1234567) > n.gz; crease info n.gz");
    test_run("head -c 100001 /dev/zero | gzip > zeros.gz");
    crease_source source;
    ck_assert_int_eq(crease_source_read(&source, "zeros.gz", 100000, NULL), CREASE_ELIMIT);
    crease_source_clear(&source);
    ASSERT_OK(crease_source_read(&source, "zeros.gz", 100001, &err));
    ck_assert_int_eq(source.size, 100001);
    crease_source_clear(&source);
}
END_TEST

START_TEST(box_option_takes_a_property)
{
    json_t *named = test_run_json(0, "crease count " NNET " --json --box " PROPERTY);
    json_t *typed = test_run_json(0, "crease count " NNET " --json --box -0.5:0.5,0.1:1/3");
    test_assert_fields(named, "{'regions': 2}");
    ck_assert(json_equal(named, typed));
    json_decref(named);
    json_decref(typed);
    test_run_refused("deep.vnnlib: line 64: nested past the limit of 64 levels",
                     "(printf '(assert '; yes '(and' | head -n 1000) > deep.vnnlib 2>/dev/null; "
                     "crease count " NNET " --box deep.vnnlib");
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_loop_test(tests, nnet_is_read_exactly_and_unscaled, 0, TEST_COUNT(respellings));
    tcase_add_test(tests, nnet_says_which_coordinates_it_takes);
    tcase_add_loop_test(tests, bad_nnet_is_refused_by_line, 0, TEST_COUNT(faults));
    tcase_add_test(tests, truncated_nnet_is_refused);
    tcase_add_loop_test(tests, property_gives_its_box_or_a_cause, 0, TEST_COUNT(properties));
    tcase_add_test(tests, fixed_input_is_passed_on);
    tcase_add_test(tests, whole_property_means_what_it_says);
    tcase_add_test(tests, gzip_is_unpacked_within_the_limit);
    tcase_add_test(tests, box_option_takes_a_property);
}
