/* Writing certificates. With CREASE_CHECK_COQ set, the extracted checker reads them too. */
#include "support/support.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "exact/farkas.h"
#include "formats/certificate.h"
#include "support/checking.h"

#define SMALL "data/cases/counter-monotone-deep-after.json"

static void assert_checkers_find(const char *path, const json_t *cells)
{
    const char *checkers[] = {"crease-check", getenv("CREASE_CHECK_COQ")};
    for (int i = 0; i < 2 && checkers[i]; i++) {
        json_t *verdict = test_run_json(0, "'%s' %s --json", checkers[i], path);
        ck_assert(json_is_true(json_object_get(verdict, "accepted")));
        ck_assert_msg(json_equal(json_object_get(verdict, "cells"), cells), "%s", checkers[i]);
        json_decref(verdict);
    }
}

static void certify_case(const json_t *line)
{
    const char *model = json_string_value(json_object_get(line, "model"));
    const char *box = json_string_value(json_array_get(json_object_get(line, "args"), 0));
    json_t *want = json_object_get(line, "count"), *value = NULL;
    json_t *got = test_run_json(0, "crease certify data/cases/%s %s --min-dim 0 -o c.cert --json",
                                model, box ? box : "");
    const char *key = NULL;
    json_object_foreach(want, key, value)
    {
        if (strcmp(key, "diameter") != 0)
            ck_assert_msg(json_equal(json_object_get(got, key), value), "%s: %s", model, key);
    }
    assert_checkers_find("c.cert", json_object_get(want, "cells"));
    json_decref(got);
}

START_TEST(every_case_is_certified)
{
    FILE *expected = fopen("data/cases/expected.jsonl", "r");
    int cases = 0;
    for (json_t *line; (line = json_loadf(expected, JSON_DISABLE_EOF_CHECK, NULL)); cases++) {
        certify_case(line);
        json_decref(line);
    }
    fclose(expected);
    ck_assert_int_ge(cases, 51);
}
END_TEST

/* The caller frees the text. */
static char *certificate_of(const crease_net *net, const crease_box *box, slong min_dim,
                            const crease_run *run, crease_status status)
{
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    crease_counts counts;
    crease_counts_init(&counts);
    crease_error err = {{0}};
    ck_assert_msg(crease_certify(&counts, stream, net, box, min_dim, run, &err) == status, "%s",
                  err.message);
    ck_assert(counts.complete == (status == CREASE_OK) || status == CREASE_ELIMIT);
    crease_counts_clear(&counts);
    fclose(stream);
    return text;
}

static void assert_true_certificate(const char *text, int seed)
{
    struct checker checker;
    bool accepted = test_check_bytes(&checker, text, strlen(text));
    ck_assert_msg(accepted, "seed %d, line %ju: %s", seed, checker.in.at.line,
                  checker.in.at.reason);
    ck_assert_msg(test_claim_is_true(&checker, text, strlen(text)), "seed %d", seed);
    checker_clear(&checker);
    if (getenv("CREASE_CHECK_COQ")) {
        test_write_file("c.cert", text);
        ck_assert_msg(test_run("\"$CREASE_CHECK_COQ\" c.cert")->status == 0, "seed %d", seed);
    }
}

static void assert_holds_network(const char *text, const crease_net *net)
{
    crease_source source = {.bytes = (unsigned char *)text, .size = strlen(text)};
    crease_net read;
    crease_net_init(&read, 0);
    ASSERT_OK(crease_read_certificate(&read, &source, &err));
    char want[65], got[65];
    crease_net_fingerprint(want, net);
    crease_net_fingerprint(got, &read);
    ck_assert_str_eq(got, want);
    crease_net_clear(&read);
}

START_TEST(degenerate_networks_are_certified)
{
    for (int seed = 0; seed < 400; seed++) {
        crease_rng rng = crease_rng_seeded((uint64_t)seed);
        crease_net net;
        crease_box box;
        test_net_degenerate(&net, &rng, 4, 9);
        test_box_small(&box, &rng, net.dim);
        char *text = certificate_of(&net, seed % 2 ? &box : NULL,
                                    crease_rng_between(&rng, 0, net.dim), NULL, CREASE_OK);
        assert_true_certificate(text, seed);
        assert_holds_network(text, &net);
        free(text);
        crease_box_clear(&box);
        crease_net_clear(&net);
    }
}
END_TEST

/* On the quadrant x, y > 0, a form is never negative exactly when no entry is. */
START_TEST(any_guess_is_settled)
{
    enum { SIZE = 3, ROWS = 7 };
    static const fmpz rows[ROWS][SIZE] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, -1, 0},
                                          {0, 0, 2}, {1, 1, 1}, {0, 3, 3}};
    crease_signed_row signed_rows[ROWS];
    crease_row_condition conditions[ROWS];
    for (int r = 0; r < ROWS; r++) {
        signed_rows[r] = (crease_signed_row){.exact = rows[r], .sign = r == 3 ? -1 : 1};
        conditions[r] = r == 1 || r == 2 ? CREASE_ROW_FREE : CREASE_ROW_POSITIVE;
    }
    crease_cell_rows cell = {SIZE, ROWS, signed_rows, conditions};
    crease_prover prover;
    crease_prover_init(&prover, SIZE);
    crease_rng rng = crease_rng_seeded(1);
    for (int trial = 0; trial < 3000; trial++) {
        fmpz form[SIZE];
        slong basis[SIZE];
        crease_form_finding want = CREASE_FORM_ZERO;
        for (int i = 0; i < SIZE; i++) {
            form[i] = crease_rng_between(&rng, -1, 2);
            basis[i] = crease_rng_between(&rng, 0, ROWS - 1);
            if (form[i] != 0 && want != CREASE_FORM_REACHES_NEGATIVE)
                want = form[i] < 0 ? CREASE_FORM_REACHES_NEGATIVE : CREASE_FORM_POSITIVE;
        }
        crease_farkas guess = {.finding = (crease_form_finding)(trial % 4), .basis = basis};
        crease_settle_evidence(&guess, &prover, &cell,
                               (crease_signed_row){.exact = form, .sign = 1}, NULL);
        ck_assert_int_eq(guess.finding, want);
    }
    crease_prover_clear(&prover);
}
END_TEST

/* Wide enough for many tasks, and with a narrow layer, behind which vertices tie. */
START_TEST(threads_write_the_same_bytes)
{
    crease_rng rng = crease_rng_seeded(2);
    crease_net net;
    test_net_dense(&net, &rng, (const slong[]){3, 12, 4, 11, 1, 0});
    char *alone = certificate_of(&net, NULL, _i, NULL, CREASE_OK);
    char *shared = certificate_of(&net, NULL, _i, &(crease_run){.threads = 5}, CREASE_OK);
    ck_assert(strlen(alone) > 100000 && strcmp(alone, shared) == 0);
    assert_true_certificate(shared, 2);
    free(alone);
    free(shared);
    crease_net_clear(&net);
}
END_TEST

/* Ten inputs on a box are past the split engine, and ten neurons are past one piece. */
START_TEST(pivoting_threads_write_the_same_bytes)
{
    crease_rng rng = crease_rng_seeded(3);
    crease_net net;
    crease_box box;
    test_net_dense(&net, &rng, (const slong[]){10, 7, 3, 1, 0});
    crease_box_init(&box, net.dim);
    ck_assert_int_eq(crease_box_parse(&box, "-9:9", NULL), CREASE_OK);
    char *alone = certificate_of(&net, &box, 10 - _i, &(crease_run){.threads = 1}, CREASE_OK);
    char *shared = certificate_of(&net, &box, 10 - _i, &(crease_run){.threads = 5}, CREASE_OK);
    ck_assert(strlen(alone) > 20000 && strcmp(alone, shared) == 0);
    struct checker checker;
    ck_assert(test_check_bytes(&checker, shared, strlen(shared)));
    checker_clear(&checker);
    free(alone);
    free(shared);
    crease_box_clear(&box);
    crease_net_clear(&net);
}
END_TEST

START_TEST(instruction_sets_write_the_same_bytes)
{
    const test_result *result =
        test_run("for isa in avx512 avx2 portable; do CREASE_SIMD=$isa crease certify "
                 "data/grid/d4_w8_l3_t0.safetensors -o $isa || exit; done; cmp avx512 avx2 && "
                 "cmp avx2 portable && crease-check portable");
    ck_assert_msg(result->status == 0, "%s", result->err);
}
END_TEST

/* More facets than one word has slots: the tangents of a parabola. */
START_TEST(a_region_may_have_many_facets)
{
    enum { LINES = 70 };
    FILE *file = fopen("m.json", "w");
    fputs("{\"layers\": [{\"weight\": [", file);
    for (int i = 0; i < LINES; i++)
        fprintf(file, "%s[%d, -1]", i ? "," : "", 2 * i);
    fputs("], \"bias\": [", file);
    for (int i = 0; i < LINES; i++)
        fprintf(file, "%s%d", i ? "," : "", -i * i);
    fputs("]}, {\"weight\": [[1", file);
    for (int i = 1; i < LINES; i++)
        fputs(",1", file);
    fputs("]], \"bias\": [0]}]}", file);
    fclose(file);
    test_assert_report(0, "crease certify m.json --min-dim 0 | crease-check -",
                       "{'cells': [2415, 4900, 2486]}");
}
END_TEST

/* Drops a number, moves it by one or, for a weight, by 1e-30. Returns a new text. */
static char *nudged(const char *text, crease_rng *rng)
{
    const char *tree = strstr(text, "min-dim"), *end = strstr(text, "cells");
    const bool in_tree = crease_rng_between(rng, 0, 2) > 0;
    const char *at = in_tree ? tree : text;
    at = strchr(at + crease_rng_between(rng, 0, (in_tree ? end : tree) - at), in_tree ? ' ' : ':');
    if (!at)
        return crease_format("%s", text);
    const int before = (int)(at - text), length = (int)strcspn(at + 1, " \n");
    const char *after = at + 1 + length;
    const slong change = crease_rng_between(rng, -1, 1);
    if (in_tree && change == 0)
        return crease_format("%.*s%s", before, text, after);
    if (in_tree)
        return crease_format("%.*s %ld%s", before, text, strtol(at, NULL, 10) + change, after);
    char *slash = NULL;
    const long top = strtol(at + 1, &slash, 10);
    return crease_format("%.*s:%ld%030d/%ld%030d%s", before, text, top, 1,
                         *slash == '/' ? strtol(slash + 1, NULL, 10) : 1, 0, after);
}

START_TEST(doubles_and_integers_give_one_verdict)
{
    int rejected = 0;
    for (int seed = 0; seed < test_seeds(120); seed++) {
        crease_rng rng = crease_rng_seeded((uint64_t)seed);
        crease_net net;
        if (seed % 3)
            test_net_degenerate(&net, &rng, 3, 7);
        else
            test_net_dense(&net, &rng, (const slong[]){3, 3, 2, 2, 1, 0});
        char *text = certificate_of(&net, NULL, net.dim - 1, NULL, CREASE_OK);
        for (int trial = 0; trial < 15; trial++) {
            char *mutant = nudged(text, &rng);
            struct checker checker;
            const bool accepted = test_check_bytes(&checker, mutant, strlen(mutant));
            ck_assert_msg(test_integers_agree(&checker, accepted, mutant, strlen(mutant)),
                          "seed %d, trial %d", seed, trial);
            rejected += !accepted;
            checker_clear(&checker);
            flint_free(mutant);
        }
        free(text);
        crease_net_clear(&net);
    }
    ck_assert_int_gt(rejected, 600);
}
END_TEST

static void stop_while_certifying(void *stop, const char *unit, uint64_t done, double share)
{
    (void)done, (void)share;
    if (strcmp(unit, "regions certified") == 0)
        atomic_store((atomic_int *)stop, 1);
}

START_TEST(a_stopped_certificate_is_rejected)
{
    crease_rng rng = crease_rng_seeded(3);
    crease_net net;
    test_net_dense(&net, &rng, (const slong[]){3, 10, 8, 1, 0});
    atomic_int stop = 0;
    crease_run run = {.stop = &stop, .progress = stop_while_certifying, .context = &stop};
    char *text = certificate_of(&net, NULL, 2, &run, CREASE_ESTOPPED);
    struct checker checker;
    ck_assert(!test_check_bytes(&checker, text, strlen(text)));
    checker_clear(&checker);
    free(text);
    crease_net_clear(&net);
}
END_TEST

START_TEST(limits_are_refused)
{
    crease_net net;
    crease_net_init(&net, CREASE_CERTIFICATE_MAX_INPUTS + 1);
    free(certificate_of(&net, NULL, 0, NULL, CREASE_ELIMIT));
    crease_net_clear(&net);

    crease_box box;
    crease_net_init(&net, 1);
    crease_box_init(&box, 1);
    fmpq_mul_2exp(box.high, box.high, 4 * CREASE_MAX_NUMBER_LENGTH);
    free(certificate_of(&net, &box, 0, NULL, CREASE_ELIMIT));
    crease_box_clear(&box);
    crease_net_clear(&net);
}
END_TEST

static const char *const shipped[][2] = {
    {"counter-average-degree-above-2d-general-position", "[null, null, 1053, 346]"},
    {"counter-average-degree-above-2d-grid", "[null, null, 976, 320]"},
    {"counter-monotone-deep-before", "[null, 17, 11]"},
    {"counter-monotone-deep-after", "[null, 20, 13]"}};

START_TEST(shipped_certificates_are_for_their_models)
{
    char *path = crease_format("data/certificates/%s.cert", shipped[_i][0]);
    json_t *cells = json_loads(shipped[_i][1], 0, NULL);
    assert_checkers_find(path, cells);
    json_t *model = test_run_json(0, "crease info data/cases/%s.json --json", shipped[_i][0]);
    json_t *certificate = test_run_json(0, "crease info %s --json", path);
    const char *want = json_string_value(json_object_get(model, "fingerprint"));
    ck_assert_str_eq(json_string_value(json_object_get(certificate, "fingerprint")), want);
    const char *hashed = test_run("sed '1d;/^domain/,$d' %s | sha256sum", path)->out;
    ck_assert(strncmp(hashed, want, 64) == 0);
    json_decref(cells);
    json_decref(model);
    json_decref(certificate);
    flint_free(path);
}
END_TEST

START_TEST(a_certificate_goes_through_a_pipe)
{
    const char *const outputs[] = {"", "-o -", "-o /dev/stdout"};
    for (int i = 0; i < TEST_COUNT(outputs); i++) {
        json_t *verdict =
            test_run_json(0, "crease certify " SMALL " %s | crease-check - --json", outputs[i]);
        test_assert_fields(verdict, "{'regions': 13, 'cells': [null, 20, 13], 'box': null, "
                                    "'average_degree': '40/13', 'hidden': [3, 2]}");
        json_decref(verdict);
    }
    json_t *verdict = test_run_json(
        0, "crease certify data/cases/box-walls-through-vertices.json --box=-1:1 --min-dim 2 | "
           "crease-check - --json");
    test_assert_fields(verdict, "{'cells': [null, null, 9], 'average_degree': null, "
                                "'box': [['-1', '1'], ['-1', '1']]}");
    json_decref(verdict);
}
END_TEST

START_TEST(bad_usage_is_refused)
{
    test_run_refused("min-dim", "crease certify " SMALL " --min-dim 3 -o c.cert");
    test_run_refused("--json needs -o", "crease certify " SMALL " --json");
    test_run_refused("/dev/full: cannot write", "crease certify " SMALL " -o /dev/full");
    test_run_refused("cannot write",
                     "crease certify data/cases/counter-two-cells-average-above-4.json"
                     " --threads 3 > /dev/full");
    test_run_refused("replace the input", "cp " SMALL " m.json; crease certify m.json -o ./m.json");
    ck_assert_int_eq(test_run("cmp m.json " SMALL " && test ! -e c.cert")->status, 0);
}
END_TEST

START_TEST(a_damaged_network_is_not_read)
{
    static const char *const edits[][2] = {{"s/certificate 1/certificate 3/", "version 3"},
                                           {"s/^inputs 2/inputs 2000/", "line 2"},
                                           {"s/^layer 2/layer 3/", "line 10"},
                                           {"s/ 3:2 / 2:2 /", "line 8"},
                                           {"s/ 3:2 / 3:2\\/0 /", "line 8"},
                                           {"8,$d", "cut short"}};
    for (int i = 0; i < TEST_COUNT(edits); i++)
        test_run_refused(edits[i][1],
                         "sed '%s' data/certificates/counter-monotone-deep-after.cert > c.cert; "
                         "crease info c.cert",
                         edits[i][0]);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_test(tests, every_case_is_certified);
    tcase_add_test(tests, degenerate_networks_are_certified);
    tcase_add_test(tests, any_guess_is_settled);
    tcase_add_loop_test(tests, threads_write_the_same_bytes, 1, 4);
    tcase_add_loop_test(tests, pivoting_threads_write_the_same_bytes, 0, 2);
    tcase_add_test(tests, instruction_sets_write_the_same_bytes);
    tcase_add_test(tests, a_region_may_have_many_facets);
    tcase_add_test(tests, doubles_and_integers_give_one_verdict);
    tcase_add_test(tests, a_stopped_certificate_is_rejected);
    tcase_add_test(tests, limits_are_refused);
    tcase_add_loop_test(tests, shipped_certificates_are_for_their_models, 0, TEST_COUNT(shipped));
    tcase_add_test(tests, a_certificate_goes_through_a_pipe);
    tcase_add_test(tests, bad_usage_is_refused);
    tcase_add_test(tests, a_damaged_network_is_not_read);
}
