/* What the tests share. Each test program defines test_suite, and the support library runs it. */
#ifndef CREASE_TESTS_SUPPORT_H
#define CREASE_TESTS_SUPPORT_H

#include <crease/crease.h>

#include <check.h>
#include <jansson.h>

#include "base/rng.h"

/* Adds the program's tests. Each runs in its own process, in a scratch folder in which `data`
 * and `fixtures` lead to data/ and tests/fixtures/, with the built programs first on PATH and
 * the source tree in $CREASE_SOURCE. */
void test_suite(TCase *tests);

/* The number of seeds for a property test: `usual`, times CREASE_TEST_EFFORT if that is set. */
int test_seeds(int usual);

/* Returns `available`, and if that is false says that the test, or a part of it, was skipped for
 * lack of `what`. The second asks a shell command, which must succeed. */
bool test_available(bool available, const char *what);
bool test_has(const char *command, const char *what);

#define TEST_COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

/* Fails the test with err's message unless the call, which must pass &err, returns CREASE_OK. */
#define ASSERT_OK(call)                                                                            \
    do {                                                                                           \
        crease_error err = {{0}};                                                                  \
        crease_status status_ = (call);                                                            \
        ck_assert_msg(status_ == CREASE_OK, "%s: %s", #call, err.message);                         \
    } while (0)

/* programs.c */

typedef struct {
    int status;
    char *out, *err;
} test_result;

/* Runs a command line with sh. The result stays valid until the next call of a test_run function.
 */
const test_result *test_run(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Runs a command that must end with `status` and print JSON, which the caller releases. */
json_t *test_run_json(int status, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Runs a command that must end with status 2, no output and a message that contains `cause`. */
void test_run_refused(const char *cause, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Fails unless object has every field of the JSON text `expected`, written with ' for ". */
void test_assert_fields(const json_t *object, const char *expected);

/* Runs a command with --json. It must end with `status` and report those fields. */
void test_assert_report(int status, const char *command, const char *fields);

void test_write_file(const char *path, const char *text);

/* A copy of text with " for each ', to be released with flint_free. */
char *test_double_quotes(const char *text);

/* Writes a file of JSON that is given with single quotes. */
void test_write_json(const char *path, const char *json);

/* networks.c */

/* Each initialises net. The JSON text is written with ' for ". */
void test_net_read(crease_net *net, const char *path);
void test_net_parse(crease_net *net, const char *json);

/* A network of small integer weights, in which degeneracy is the rule: up to max_dim inputs and
 * max_neurons neurons in up to three layers, at times with zero biases, copies, slopes or skips. */
void test_net_degenerate(crease_net *net, crease_rng *rng, slong max_dim, slong max_neurons);

/* Replaces the outputs by `count` of small integer weights, some equal to others. */
void test_net_small_outputs(crease_net *net, crease_rng *rng, slong count);

/* A dense ReLU network whose weights are random multiples of 2^-24 in (-1, 1). widths lists the
 * inputs, the hidden layers and the outputs, and ends with 0. */
void test_net_dense(crease_net *net, crease_rng *rng, const slong *widths);

/* Initialises a box with small integer ends, through which creases like to pass. */
void test_box_small(crease_box *box, crease_rng *rng, slong dim);

/* Fails unless the two agree in every field. */
void test_assert_same_counts(const crease_counts *got, const crease_counts *want);

#endif
