/* Runs every ```console block of the README and the manual, and compares what it prints. A line of
 * "..." stands for any lines. The blocks of one page share a folder. */
#include "support/support.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"

static glob_t pages;

static const char *next_line(const char *text)
{
    text += strcspn(text, "\n");
    return text + (*text == '\n');
}

static bool starts(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* Lines are compared without their trailing blanks, which editors strip from pages. */
static size_t visible_length(const char *line)
{
    size_t length = strcspn(line, "\n");
    while (length > 0 && strchr(" \r", line[length - 1]))
        length--;
    return length;
}

static bool matches(const char *got, const char *want, const char *end)
{
    for (; want < end && !starts(want, "...\n"); want = next_line(want), got = next_line(got))
        if (!*got || visible_length(got) != visible_length(want) ||
            strncmp(got, want, visible_length(want)) != 0)
            return false;
    if (want == end)
        return !*got;
    while (!matches(got, next_line(want), end)) {
        if (!*got)
            return false;
        got = next_line(got);
    }
    return true;
}

/* Runs the command at `line`, which may go on after a backslash, and returns the end of its output.
 */
static const char *check_command(const char *page, const char *line)
{
    const char *want = next_line(line);
    while (want[-2] == '\\')
        want = next_line(want);
    const char *end = want;
    while (*end && !starts(end, "$ ") && !starts(end, "```"))
        end = next_line(end);
    int length = (int)(want - line - 3);
    /* The README's wrapper would build again; here it stands for the program under test. */
    const char *command = line + 2, *wrapper = "./crease.sh";
    int skip = starts(command, wrapper) ? (int)strlen(wrapper) : 0;
    const test_result *result =
        test_run("exec 2>&1; %s%.*s", skip ? "crease" : "", length - skip, command + skip);
    ck_assert_msg(result->status == 0 && matches(result->out, want, end),
                  "%s: `%.*s` ends with status %d and prints\n%.1500s", page, length, command,
                  result->status, result->out);
    return end;
}

START_TEST(the_page_shows_what_happens)
{
    const char *page = pages.gl_pathv[_i];
    crease_source source;
    ASSERT_OK(crease_source_read(&source, page, 1 << 20, &err));
    for (const char *line = (char *)source.bytes; *line; line = next_line(line)) {
        if (!starts(line, "```console\n"))
            continue;
        line = next_line(line);
        ck_assert_msg(starts(line, "$ "), "%s: a console block starts without a command", page);
        while (starts(line, "$ "))
            line = check_command(page, line);
    }
    crease_source_clear(&source);
}
END_TEST

START_TEST(the_readme_lists_every_page)
{
    const test_result *result = test_run("cd \"$CREASE_SOURCE\"; for page in docs/*.md; do\n"
                                         "  grep -qF \"($page)\" README.md || echo $page\n"
                                         "done");
    ck_assert_str_eq(result->out, "");
}
END_TEST

START_TEST(the_checker_builds_alone_as_the_manual_says)
{
    const test_result *result =
        test_run("ln -s \"$CREASE_SOURCE/src\" src &&\n"
                 "grep '^cc .*src/checker' \"$CREASE_SOURCE/docs/certificates.md\" | sh &&\n"
                 "./crease-check data/certificates/counter-monotone-deep-after.cert");
    ck_assert_msg(result->status == 0, "%s", result->err);
}
END_TEST

void test_suite(TCase *tests)
{
    char *pattern = crease_format("%s/{README.md,docs/*.md}", getenv("CREASE_SOURCE"));
    if (glob(pattern, GLOB_BRACE, NULL, &pages) != 0)
        abort();
    flint_free(pattern);
    tcase_add_loop_test(tests, the_page_shows_what_happens, 0, (int)pages.gl_pathc);
    tcase_add_test(tests, the_checker_builds_alone_as_the_manual_says);
    tcase_add_test(tests, the_readme_lists_every_page);
}
