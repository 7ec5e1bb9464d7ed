/* crease-check on forged and damaged certificates. With CREASE_CHECK_COQ set, the extracted checker
 * has to give the same verdicts. */
#include "support/support.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "support/checking.h"

/* Returns the line at which text is rejected, or 0 if it is accepted with true counts. */
static long verdict(struct checker *checker, const char *text, bool ask_both)
{
    bool accepted = test_check_bytes(checker, text, strlen(text));
    ck_assert_msg(!accepted || test_claim_is_true(checker, text, strlen(text)),
                  "a false count is accepted:\n%.1800s", text);
    if (ask_both && getenv("CREASE_CHECK_COQ")) {
        test_write_file("c.cert", text);
        ck_assert_msg(test_run("\"$CREASE_CHECK_COQ\" c.cert")->status == (accepted ? 0 : 1),
                      "the checkers disagree:\n%.1800s", text);
    }
    return accepted ? 0 : (long)checker->in.at.line;
}

/* One input, the neuron x, and a second neuron whose line is line 6. The tree starts on line 10. */
#define NETWORK(second, domain)                                                                    \
    "crease-certificate 1\ninputs 1\nlayer 1\n0 0 0:1\nlayer 1\n" second "\noutputs 0\n"           \
    "domain " domain "\nmin-dim 0\n"
#define ON_LINE(second) NETWORK(second, "all")
#define SPLIT_X "split 0 0 / 0\n"
#define TREE SPLIT_X "0 1\nleaf\n0 1\nleaf\n+ 1 2\nleaf\n"
#define RELU_X ON_LINE("0 0 1:1")
#define GOOD RELU_X TREE "cells 1 2\nend\n"

/* Each is wrong in one way, so that each of the checker's tests is the only one to fail once. */
static const struct {
    const char *text;
    long line;
    const char *reason;
} forgeries[] = {
    {GOOD, 0, ""},
    {"\n  " RELU_X "\r\n" TREE "cells\t1 2\r\nend\n\n", 0, ""},
    {"", 1, "empty"},
    {"\xEF\xBB\xBF" GOOD, 1, "not ASCII"},
    {"crease-certificate 3\n", 1, "version 1"},
    {"crease-certificate 1\ninputs 1025\n", 2, "number of inputs"},
    {"crease-certificate 1\ninputs 1000\nlayer 5000\n", 3, "limits"},
    {ON_LINE("0 0 1:1/0") TREE, 6, "a signal and its weight"},
    {ON_LINE("0 1/-2 1:1") TREE, 6, "a rational"},
    {ON_LINE("0 0.5 1:1") TREE, 6, "a rational"},
    {ON_LINE("0 0 2:1") TREE, 6, "earlier layer"},
    {ON_LINE("0 0 1:1 1:1") TREE, 6, "out of order"},
    {NETWORK("0 0 1:1", "box 1 1") TREE, 8, "box is empty"},
    {RELU_X "leaf\n", 10, "undecided"},
    {RELU_X "0 1\n", 10, "not yet decided"},
    {RELU_X "+ 2\n", 10, "a neuron"},
    {RELU_X "+ 0 2\n", 10, "a row"},
    {RELU_X "+ 0 0 1 0\n", 10, "more than 2"},
    {RELU_X "split 0 / 0\n", 10, "fewer than 1"},
    {RELU_X SPLIT_X "- 0 2\n", 11, "already decided"},
    {RELU_X SPLIT_X "0 1\n0 1\n", 12, "expected 'leaf'"},
    /* Multipliers: on a free row; none; dependent; of the wrong sign; all zero; not all zero. */
    {RELU_X "+ 0 1\n", 10, "positive"},
    {RELU_X "0 0 0\n", 10, "zero"},
    {RELU_X "0 0 0 0\n", 10, "zero"},
    {ON_LINE("0 1 0:1") SPLIT_X "+ 1 0 2\n", 11, "positive"},
    {RELU_X SPLIT_X "+ 1\n", 11, "positive"},
    {ON_LINE("0 0 0:1") SPLIT_X "0 1 2\n", 11, "zero"},
    {ON_LINE("0 0 0:1") SPLIT_X "- 1 2\nleaf\n+ 1 2\n", 13, "positive"},
    /* Witnesses: on the crease; outside the cell; outside the box; off the cell's flat. */
    {RELU_X "split 0 1 / 0\n", 10, "ever negative"},
    {ON_LINE("0 0 0:1") SPLIT_X "split 1 0 / 0\n", 11, "ever positive"},
    {NETWORK("0 0 1:1", "box -1 1") SPLIT_X, 10, "ever negative"},
    {ON_LINE("0 -1 0:1") SPLIT_X "- 1 0 2\nleaf\nsplit 1 2 / 0\n", 13, "ever positive"},
    {RELU_X SPLIT_X "0 1\nleaf\n0 1\nleaf\ncells 1 1\nend\n", 15, "unfinished"},
    {RELU_X TREE "leaf\ncells 1 3\nend\n", 17, "expected 'cells'"},
    {RELU_X TREE "cells 1 3\nend\n", 17, "3 cells of dimension 1 are claimed"},
    {RELU_X TREE "cells 1 2 0\nend\n", 17, "too many"},
    {RELU_X TREE "cells 1 2\n", 18, "ends too early"},
    {RELU_X TREE "cells 1 2\nend", 18, "middle of a line"},
    {GOOD "end\n", 19, "follows"}};

START_TEST(the_first_bad_line_is_named)
{
    for (int i = 0; i < TEST_COUNT(forgeries); i++) {
        struct checker checker;
        long line = verdict(&checker, forgeries[i].text, true);
        ck_assert_msg(line == forgeries[i].line &&
                          strstr(checker.in.at.reason, forgeries[i].reason),
                      "forgery %d: line %ld: %s", i, line, checker.in.at.reason);
        checker_clear(&checker);
    }
}
END_TEST

/* Mutants. Each is the text with the part from `start` to `stop` replaced. */

static const char *const originals[] = {"fixtures/certificates/version-1.cert",
                                        "fixtures/certificates/degenerate.cert",
                                        "data/certificates/counter-monotone-deep-after.cert"};

typedef struct {
    crease_source source;
    const char *text, *tree, *claims, *end;
    int tried, accepted;
} specimen;

static const char *line_after(const char *at)
{
    return strchr(at, '\n') + 1;
}

static void specimen_init(specimen *self, const char *path)
{
    *self = (specimen){0};
    ASSERT_OK(crease_source_read(&self->source, path, 1 << 20, &err));
    self->text = (const char *)self->source.bytes;
    self->tree = line_after(strstr(self->text, "min-dim"));
    self->claims = strstr(self->text, "cells");
    self->end = self->text + self->source.size;
    struct checker checker;
    ck_assert_int_eq(verdict(&checker, self->text, true), 0);
    checker_clear(&checker);
}

static void specimen_finish(specimen *self, int least_tried, bool any_is_valid)
{
    ck_assert_int_ge(self->tried, least_tried);
    ck_assert_int_le(self->accepted, any_is_valid ? self->tried / 2 : 0);
    crease_source_clear(&self->source);
}

/* A forger would claim what the checker counts, so a mutant that lacks only that is mended. */
static void try_with_mended_claims(specimen *self, const char *text, const struct checker *seen)
{
    char *mended = crease_format("%.*scells", (int)(strstr(text, "cells") - text), text);
    for (size_t k = seen->min_dim; k <= seen->net.inputs; k++) {
        char *longer = crease_format("%s %ju%s", mended, seen->cells[k],
                                     k < seen->net.inputs ? "" : "\nend\n");
        flint_free(mended);
        mended = longer;
    }
    struct checker checker;
    self->accepted += verdict(&checker, mended, true) == 0;
    checker_clear(&checker);
    flint_free(mended);
}

static void try_mutant(specimen *self, const char *start, const char *stop, const char *insert)
{
    char *text = crease_format("%.*s%s%s", (int)(start - self->text), self->text, insert, stop);
    struct checker checker;
    self->accepted += verdict(&checker, text, self->tried++ % 5 == 0) == 0;
    if (stop <= self->claims && strstr(checker.in.at.reason, "are claimed"))
        try_with_mended_claims(self, text, &checker);
    checker_clear(&checker);
    flint_free(text);
}

/* Every run of whole lines that ends with a leaf, and so every subtree. */
START_TEST(dropping_or_repeating_a_subtree)
{
    specimen self;
    specimen_init(&self, originals[_i]);
    for (const char *start = self.tree; start < self.claims; start = line_after(start)) {
        for (const char *leaf = strstr(start, "leaf"); leaf; leaf = strstr(leaf + 1, "leaf")) {
            char *lines = crease_format("%.*s", (int)(line_after(leaf) - start), start);
            try_mutant(&self, start, line_after(leaf), "");
            try_mutant(&self, start, start, lines);
            flint_free(lines);
        }
    }
    specimen_finish(&self, 400, false);
}
END_TEST

START_TEST(flipping_a_sign)
{
    static const char *const signs[] = {"+", "-", "0"};
    specimen self;
    specimen_init(&self, originals[_i]);
    for (const char *line = self.tree; line < self.claims; line = line_after(line))
        for (int i = 0; i < 3 && line[1] == ' '; i++)
            if (line[0] != signs[i][0])
                try_mutant(&self, line, line + 1, signs[i]);
    specimen_finish(&self, 20, false);
}
END_TEST

static void change_each_number(specimen *self, const char *from, const char *to)
{
    static const long changes[] = {-3, -2, -1, 1, 2, 3, 1L << 32, 1L << 62};
    while ((from += strcspn(from, "0123456789")) < to) {
        char *stop = NULL, text[24];
        long number = strtol(from, &stop, 10);
        for (int i = 0; i < TEST_COUNT(changes); i++) {
            snprintf(text, sizeof text, "%ld", number + changes[i]);
            try_mutant(self, from, stop, text);
        }
        from = stop;
    }
}

/* Other rows may prove the same, and the same tree may fit another network. */
START_TEST(changing_an_index)
{
    specimen self;
    specimen_init(&self, originals[_i]);
    change_each_number(&self, self.tree, self.claims);
    specimen_finish(&self, 400, true);
}
END_TEST

START_TEST(changing_a_weight_or_the_domain)
{
    specimen self;
    specimen_init(&self, originals[_i]);
    change_each_number(&self, self.text, self.tree);
    specimen_finish(&self, 200, true);
}
END_TEST

START_TEST(changing_a_claim)
{
    specimen self;
    specimen_init(&self, originals[_i]);
    change_each_number(&self, self.claims, self.end);
    specimen_finish(&self, 16, false);
}
END_TEST

START_TEST(truncating_or_appending)
{
    const char *const tails[] = {"x", "0\n", "leaf\n", "end\n", "\n\xff", GOOD};
    specimen self;
    specimen_init(&self, originals[_i]);
    for (const char *cut = self.text; cut < self.end; cut++)
        try_mutant(&self, cut, self.end, "");
    for (int i = 0; i < TEST_COUNT(tails); i++)
        try_mutant(&self, self.end, self.end, tails[i]);
    specimen_finish(&self, 400, false);
}
END_TEST

START_TEST(the_program_reports_by_status)
{
    json_t *report = test_run_json(0, "crease-check --json %s", originals[0]);
    test_assert_fields(report, "{'accepted': true, 'min_dim': 0, 'cells': [5, 15, 11]}");
    json_decref(report);
    report = test_run_json(1, "sed '$d' %s | crease-check - --json", originals[0]);
    test_assert_fields(report, "{'accepted': false, 'regions': null}");
    json_decref(report);
    const test_result *result = test_run("printf '%%030000d\\n' 0 | crease-check -");
    ck_assert(result->status == 1 && strstr(result->err, "line 1: a word has more than"));
    ck_assert(strstr(test_run("crease-check --help")->out, "Usage") != NULL);
    test_run_refused("no certificate", "crease-check");
    test_run_refused("unknown option", "crease-check --jsn %s", originals[0]);
    test_run_refused("only one", "crease-check %s %s", originals[0], originals[1]);
    test_run_refused("missing.cert", "crease-check missing.cert");
    test_run_refused("directory", "crease-check data");
    test_run_refused("standard output", "crease-check %s > /dev/full", originals[0]);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_test(tests, the_first_bad_line_is_named);
    tcase_add_loop_test(tests, dropping_or_repeating_a_subtree, 0, TEST_COUNT(originals));
    tcase_add_loop_test(tests, flipping_a_sign, 0, TEST_COUNT(originals));
    tcase_add_loop_test(tests, changing_an_index, 0, TEST_COUNT(originals));
    tcase_add_loop_test(tests, changing_a_weight_or_the_domain, 0, TEST_COUNT(originals));
    tcase_add_loop_test(tests, changing_a_claim, 0, TEST_COUNT(originals));
    tcase_add_loop_test(tests, truncating_or_appending, 0, TEST_COUNT(originals));
    tcase_add_test(tests, the_program_reports_by_status);
}
