/* Running the programs as a user does. */
#include "support/support.h"

#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"

static char *read_back(crease_source *source, const char *path)
{
    crease_source_clear(source);
    ASSERT_OK(crease_source_read(source, path, (size_t)1 << 30, &err));
    return (char *)source->bytes;
}

__attribute__((format(printf, 1, 0))) static const test_result *run(const char *format,
                                                                    va_list arguments)
{
    static test_result result;
    static crease_source out, errors;
    char *command = crease_vformat(format, arguments);
    char *script = crease_format("exec </dev/null >../stdout 2>../stderr\n%s", command);
    char *words[] = {"sh", "-c", script, NULL};
    pid_t child = 0;
    int status = 0;
    ck_assert_int_eq(posix_spawnp(&child, "sh", NULL, NULL, words, environ), 0);
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    flint_free(script);
    flint_free(command);
    result = (test_result){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                           read_back(&out, "../stdout"), read_back(&errors, "../stderr")};
    return &result;
}

const test_result *test_run(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const test_result *result = run(format, arguments);
    va_end(arguments);
    return result;
}

json_t *test_run_json(int status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const test_result *result = run(format, arguments);
    va_end(arguments);
    ck_assert_msg(result->status == status, "%s: status %d: %.900s", format, result->status,
                  result->err);
    json_t *json = json_loads(result->out, 0, NULL);
    ck_assert_msg(json != NULL, "%s: not JSON: %.900s", format, result->out);
    return json;
}

void test_assert_report(int status, const char *command, const char *fields)
{
    json_t *report = test_run_json(status, "%s --json", command);
    test_assert_fields(report, fields);
    json_decref(report);
}

void test_run_refused(const char *cause, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const test_result *result = run(format, arguments);
    va_end(arguments);
    ck_assert_msg(result->status == 2 && !*result->out && strstr(result->err, cause),
                  "%s: expected status 2 and \"%s\", got %d and: %.900s", format, cause,
                  result->status, result->err);
}

void test_assert_fields(const json_t *object, const char *expected)
{
    char *text = test_double_quotes(expected);
    json_t *fields = json_loads(text, 0, NULL);
    ck_assert_msg(json_object_size(fields) > 0, "no fields in %s", text);
    for (void *at = json_object_iter(fields); at; at = json_object_iter_next(fields, at)) {
        const json_t *got = json_object_get(object, json_object_iter_key(at));
        if (!json_equal(got, json_object_iter_value(at)))
            ck_abort_msg("%s is %.900s; expected %.900s", json_object_iter_key(at),
                         got ? json_dumps(got, JSON_ENCODE_ANY) : "missing", text);
    }
    json_decref(fields);
    flint_free(text);
}

void test_write_file(const char *path, const char *text)
{
    FILE *stream = fopen(path, "wb");
    ck_assert(stream && fputs(text, stream) >= 0 && fclose(stream) == 0);
}

char *test_double_quotes(const char *text)
{
    char *copy = crease_format("%s", text);
    for (char *at = copy; (at = strchr(at, '\'')) != NULL;)
        *at = '"';
    return copy;
}

void test_write_json(const char *path, const char *json)
{
    char *text = test_double_quotes(json);
    test_write_file(path, text);
    flint_free(text);
}
