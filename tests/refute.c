/* Certificates of properties, against a slow decision of each. With CREASE_CHECK_COQ set, the
 * extracted checker has to give the same verdicts and print the same properties. */
#include "support/support.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "support/checking.h"

#define SAMPLE "fixtures/certificates/version-2.cert"

/* The caller frees the text. */
static crease_status certify(char **text, const crease_net *net, const crease_property *property,
                             const crease_run *run)
{
    size_t size = 0;
    FILE *stream = open_memstream(text, &size);
    crease_error err;
    crease_status status = crease_certify_property(stream, net, property, run, &err);
    fclose(stream);
    return status;
}

static void assert_coq_agrees(const char *text, bool accepted)
{
    if (!getenv("CREASE_CHECK_COQ"))
        return;
    test_write_file("c.cert", text);
    const char *command = accepted ? "\"$CREASE_CHECK_COQ\" c.cert > coq && "
                                     "crease-check --json c.cert | cmp - coq"
                                   : "\"$CREASE_CHECK_COQ\" c.cert; test $? = 1";
    ck_assert_msg(test_run("%s", command)->status == 0, "the checkers disagree:\n%.1800s", text);
}

/* Returns whether text is accepted, which must then be true. */
static bool is_accepted(const char *text, bool ask_both)
{
    struct checker checker;
    const bool accepted = test_check_bytes(&checker, text, strlen(text));
    ck_assert_msg(!accepted || !test_property_holds(&checker, NULL),
                  "a false statement is accepted:\n%.1800s", text);
    ck_assert_msg(test_integers_agree(&checker, accepted, text, strlen(text)), "%.1800s", text);
    checker_clear(&checker);
    if (ask_both)
        assert_coq_agrees(text, accepted);
    return accepted;
}

static void declare(FILE *stream, const crease_net *net)
{
    for (slong j = 0; j < net->dim; j++)
        fprintf(stream, "(declare-const X_%ld Real)\n", j);
    for (slong k = 0; k < net->outputs; k++)
        fprintf(stream, "(declare-const Y_%ld Real)\n", k);
}

static void draw_condition(FILE *stream, const crease_net *net, crease_rng *rng, int depth)
{
    static const char *const relations[] = {"<=", ">=", "<", ">"};
    if (depth > 0 && crease_rng_between(rng, 0, 3) > 0) {
        fputs(crease_rng_between(rng, 0, 2) ? "(and" : "(or", stream);
        for (int part = 0; part < 2; part++)
            draw_condition(stream, net, rng, depth - 1);
        fputs(")", stream);
        return;
    }
    fprintf(stream, " (%s", relations[crease_rng_between(rng, 0, 3)]);
    fprintf(stream, " Y_%ld", crease_rng_between(rng, 0, net->outputs - 1));
    const slong other = crease_rng_between(rng, 0, 5);
    if (other == 0)
        fprintf(stream, " X_%ld)", crease_rng_between(rng, 0, net->dim - 1));
    else if (other == 1)
        fprintf(stream, " Y_%ld)", crease_rng_between(rng, 0, net->outputs - 1));
    else
        fprintf(stream, " %ld)", crease_rng_between(rng, -4, 4));
}

/* No box, one or two. Their sides are small integers, and some fix an input. */
static crease_property *draw_property(const crease_net *net, crease_rng *rng)
{
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    declare(stream, net);
    const slong boxes = crease_rng_between(rng, 0, 2);
    for (slong b = 0; b < boxes; b++) {
        fputs(b == 0 ? "(assert (or (and" : " (and", stream);
        for (slong j = 0; j < net->dim; j++) {
            const slong low = crease_rng_between(rng, -2, 1);
            fprintf(stream, " (>= X_%ld %ld) (<= X_%ld %ld)", j, low, j,
                    low + crease_rng_between(rng, 0, 3));
        }
        fputs(b == boxes - 1 ? ")))\n" : ")", stream);
    }
    fputs("(assert ", stream);
    draw_condition(stream, net, rng, 2);
    fputs(")\n", stream);
    fclose(stream);
    crease_property *property = NULL;
    ASSERT_OK(crease_property_parse(&property, text, net, &err));
    free(text);
    return property;
}

/* The certificate must state the property that was asked about, be that satisfiable or not. */
static void assert_states(const struct checker *checker, const crease_net *net,
                          const crease_property *property, crease_rng *rng)
{
    fmpq *point = crease_rationals_new(net->dim + net->outputs);
    for (int trial = 0; trial < 20; trial++) {
        for (slong j = 0; j < net->dim; j++)
            fmpq_set_si(point + j, crease_rng_between(rng, -4, 4), trial % 2 ? 2 : 1);
        crease_net_eval(point + net->dim, NULL, NULL, net, point);
        ck_assert(test_property_holds(checker, point) ==
                  crease_property_holds(property, point, point + net->dim));
    }
    crease_rationals_free(point, net->dim + net->outputs);
}

/* Returns the certificate of a seed's property, or NULL if that has a solution. */
static char *certify_seed(int seed)
{
    crease_rng rng = crease_rng_seeded((uint64_t)seed);
    crease_net net;
    test_net_degenerate(&net, &rng, 3, 6);
    test_net_small_outputs(&net, &rng, 2);
    crease_property *property = draw_property(&net, &rng);
    char *text = NULL;
    const crease_status status = certify(&text, &net, property, NULL);
    struct checker checker;
    const bool accepted = test_check_bytes(&checker, text, strlen(text) + !*text);
    ck_assert_msg(status == (accepted ? CREASE_OK : CREASE_EINPUT), "seed %d, line %ju: %s", seed,
                  checker.in.at.line, checker.in.at.reason);
    ck_assert_msg(accepted != test_property_holds(&checker, NULL), "seed %d", seed);
    assert_states(&checker, &net, property, &rng);
    checker_clear(&checker);
    crease_property_free(property);
    crease_net_clear(&net);
    if (accepted)
        return text;
    free(text);
    return NULL;
}

START_TEST(just_the_empty_properties_are_certified)
{
    int certified = 0, seeds = test_seeds(500);
    for (int seed = 0; seed < seeds; seed++) {
        char *text = certify_seed(seed);
        if (text)
            assert_coq_agrees(text, true);
        certified += text != NULL;
        free(text);
    }
    ck_assert(certified > seeds / 5 && certified < seeds - seeds / 5);
}
END_TEST

typedef struct {
    int tried, accepted;
} tally;

static void try_mutant(tally *count, const char *text, const char *start, const char *stop,
                       const char *insert)
{
    char *mutant = crease_format("%.*s%s%s", (int)(start - text), text, insert, stop);
    count->accepted += is_accepted(mutant, count->tried++ % 7 == 0);
    flint_free(mutant);
}

/* Changes each word, and drops and repeats each line, between two places. */
static void damage(tally *count, const char *text, const char *from, const char *to)
{
    static const char *const swaps[][2] = {
        {"+ ", "- "}, {"- ", "+ "}, {"> ", ">= "}, {">= ", "> "}};
    for (const char *line = from, *next = NULL; line < to; line = next) {
        next = strchr(line, '\n') + 1;
        char *copy = crease_format("%.*s", (int)(next - line), line);
        try_mutant(count, text, line, next, "");
        try_mutant(count, text, line, line, copy);
        flint_free(copy);
        for (int i = 0; i < TEST_COUNT(swaps); i++)
            if (strncmp(line, swaps[i][0], strlen(swaps[i][0])) == 0)
                try_mutant(count, text, line, line + strlen(swaps[i][0]), swaps[i][1]);
    }
    for (char *stop = NULL; (from += strcspn(from, "0123456789")) < to; from = stop) {
        const long number = strtol(from, &stop, 10);
        try_mutant(count, text, from, stop, "");
        for (long change = -1; change <= 5; change += 2 + 2 * (change > 0)) {
            char word[24];
            snprintf(word, sizeof word, "%ld", number + change);
            try_mutant(count, text, from, stop, word);
        }
    }
}

/* The network, the property or the tree. Some changes leave a true statement, but most do not. */
START_TEST(damage_proves_nothing_false)
{
    tally count = {0};
    for (int seed = 0; count.tried < test_seeds(1500); seed++) {
        char *text = certify_seed(seed);
        if (text && strstr(text, "split") && strlen(text) < 700) {
            const char *marks[] = {strstr(text, "inputs"), strstr(text, "domain"),
                                   strstr(text, "unsat"), strchr(text, 0)};
            damage(&count, text, marks[_i], marks[_i + 1]);
        }
        free(text);
    }
    ck_assert(count.accepted > 0 && count.accepted < count.tried * 3 / 4);
}
END_TEST

START_TEST(the_sample_prints_its_property)
{
    ck_assert_str_eq(test_run("crease-check " SAMPLE)->out,
                     "accepted\ninputs: 2\nhidden: 3\nresult: unsat\n"
                     "domain: the closed box -1:2,1/2:1/2\n"
                     "  no input has: Y_0 - 3 >= 0\n"
                     "  no input has: -Y_0 > 0 and X_0 >= 0\n"
                     "domain: all of R^2\n"
                     "  no input has: -Y_0 > 0\n");
    crease_source source;
    ASSERT_OK(crease_source_read(&source, SAMPLE, 1 << 20, &err));
    const char *text = (const char *)source.bytes, *bound = strstr(text, "-3 5:1");
    ck_assert(is_accepted(text, true));
    tally count = {0};
    for (const char *cut = text + 1; *cut; cut++)
        try_mutant(&count, text, cut, "", "");
    /* The output's maximum on the box is 2. */
    try_mutant(&count, text, bound, bound + 2, "-2");
    ck_assert_int_eq(count.accepted, 0);
    try_mutant(&count, text, bound, bound + 2,
               "-20000000000000000000000000000000000000001/"
               "10000000000000000000000000000000000000000");
    ck_assert_int_eq(count.accepted, 1);
    crease_source_clear(&source);
}
END_TEST

static crease_property *on_the_cube(const crease_net *net, const char *condition)
{
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    declare(stream, net);
    for (slong j = 0; j < net->dim; j++)
        fprintf(stream, "(assert (>= X_%ld -3)) (assert (<= X_%ld 3))\n", j, j);
    fputs(condition, stream);
    fclose(stream);
    crease_property *property = NULL;
    ASSERT_OK(crease_property_parse(&property, text, net, &err));
    free(text);
    return property;
}

/* No one of the last three conditions fails on every cell, so the solver is needed too. */
START_TEST(threads_write_the_same_bytes)
{
    crease_rng rng = crease_rng_seeded(4);
    crease_net net;
    test_net_dense(&net, &rng, (const slong[]){3, 12, 4, 12, 2, 0});
    crease_property *property = on_the_cube(
        &net, "(assert (or (>= Y_0 1000) (and (>= Y_0 X_0) (> X_0 Y_1) (>= Y_1 Y_0))))");
    char *alone = NULL, *shared = NULL, *stopped = NULL;
    ck_assert_int_eq(certify(&alone, &net, property, NULL), CREASE_OK);
    ck_assert_int_eq(certify(&shared, &net, property, &(crease_run){.threads = 5}), CREASE_OK);
    ck_assert(strlen(alone) > 100000 && strcmp(alone, shared) == 0);
    struct checker checker;
    ck_assert_msg(test_check_bytes(&checker, alone, strlen(alone)), "%s", checker.in.at.reason);
    checker_clear(&checker);
    atomic_int stop = 1;
    ck_assert_int_eq(certify(&stopped, &net, property, &(crease_run){.stop = &stop}),
                     CREASE_ESTOPPED);
    ck_assert(!strstr(stopped, "end"));
    free(alone);
    free(shared);
    free(stopped);
    crease_property_free(property);
    crease_net_clear(&net);
}
END_TEST

START_TEST(what_cannot_be_certified_is_refused)
{
    crease_rng rng = crease_rng_seeded(5);
    crease_net net, other;
    test_net_dense(&net, &rng, (const slong[]){2, 3, 2, 0});
    test_net_dense(&other, &rng, (const slong[]){2, 3, 1, 0});
    char *factors = crease_format("%s", "");
    for (int i = 0; i < 40; i++) {
        char *longer = crease_format("%s(assert (or (> Y_0 %d) (> Y_1 %d)))", factors, i, i);
        flint_free(factors);
        factors = longer;
    }
    const struct {
        const char *condition;
        const crease_net *net;
        crease_status status;
    } cases[] = {{factors, &net, CREASE_ELIMIT},
                 {"(assert (> Y_0 99))", &other, CREASE_ESHAPE},
                 {"", &net, CREASE_EINPUT}};
    for (int i = 0; i < TEST_COUNT(cases); i++) {
        crease_property *property = on_the_cube(&net, cases[i].condition);
        char *text = NULL;
        ck_assert_int_eq(certify(&text, cases[i].net, property, NULL), cases[i].status);
        ck_assert_str_eq(text, "");
        free(text);
        crease_property_free(property);
    }
    flint_free(factors);
    crease_net_clear(&net);
    crease_net_clear(&other);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_test(tests, just_the_empty_properties_are_certified);
    tcase_add_loop_test(tests, damage_proves_nothing_false, 0, 3);
    tcase_add_test(tests, the_sample_prints_its_property);
    tcase_add_test(tests, threads_write_the_same_bytes);
    tcase_add_test(tests, what_cannot_be_certified_is_refused);
}
