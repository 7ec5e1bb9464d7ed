/* Runs the scripts of fixtures/onnx/operators.txt and graphs.txt, which blank lines separate. */
#include "support/support.h"

#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "onnx_script.h"

/* The text after `keyword` if the line starts with it, else NULL. */
static const char *after(const char *line, const char *keyword)
{
    size_t length = strlen(keyword);
    return strncmp(line, keyword, length) == 0 ? line + length + (line[length] == ' ') : NULL;
}

/* Appends the numbers of text to the *count that values holds, of at most `room`. */
static void read_numbers(fmpq *values, slong *count, slong room, const char *text,
                         const char *title)
{
    for (size_t length; (length = strcspn(text, " ")) > 0; text += length + (text[length] == ' ')) {
        ck_assert_msg(*count < room, "%s: the network has room for only %ld numbers", title, room);
        ASSERT_OK(crease_number_parse(values + (*count)++, text, length, &err));
    }
}

static void assert_outputs(const crease_net *net, const fmpq *point, const char *text,
                           const char *title)
{
    fmpq *got = crease_rationals_new(2 * net->outputs), *want = got + net->outputs;
    slong count = 0;
    read_numbers(want, &count, net->outputs, text, title);
    ck_assert_msg(count == net->outputs, "%s: %ld outputs", title, net->outputs);
    crease_net_eval(got, NULL, NULL, net, point);
    for (slong i = 0; i < count; i++)
        ck_assert_msg(fmpq_equal(got + i, want + i), "%s: output %ld is %s", title, i + 1,
                      fmpq_get_str(NULL, 10, got + i));
    crease_rationals_free(got, 2 * net->outputs);
}

static void assert_hidden(const crease_net *net, const char *want, const char *title)
{
    char got[64] = " ";
    for (size_t l = 0, used = 0; l < (size_t)net->layers && used < sizeof got; l++)
        used += (size_t)snprintf(got + used, sizeof got - used, " %ld",
                                 crease_net_width(net, (slong)l));
    ck_assert_msg(strcmp(got + 1, want) == 0, "%s: the widths are%s", title, got);
}

static void assert_note(const crease_net *net, const char *text, const char *title)
{
    bool found = false;
    for (slong i = 0; i < net->note_count; i++)
        found |= strstr(net->notes[i].text, text) != NULL;
    ck_assert_msg(found, "%s: no note says: %s", title, text);
}

static void assert_accepted(const crease_net *net, char *lines, const char *title)
{
    fmpq *point = crease_rationals_new(net->dim);
    slong given = 0;
    bool evaluated = false;
    for (const char *line; (line = strsep(&lines, "\n"));) {
        ck_assert_msg(!after(line, "refuse"), "%s: accepted", title);
        if (after(line, "input") && strchr(line, '='))
            read_numbers(point, &given, net->dim, after(strchr(line, '='), "="), title);
        if (after(line, "hidden"))
            assert_hidden(net, after(line, "hidden"), title);
        if (after(line, "note"))
            assert_note(net, after(line, "note"), title);
        if (after(line, "expect")) {
            ck_assert_msg(given == net->dim, "%s: %ld inputs", title, net->dim);
            assert_outputs(net, point, after(line, "expect"), title);
            evaluated = true;
        }
    }
    ck_assert_msg(evaluated, "%s: nothing is expected", title);
    crease_rationals_free(point, net->dim);
}

static void run_script(char *script)
{
    const char *title = strsep(&script, "\n"), *refusal = strstr(script, "\nrefuse ");
    test_onnx_write("model.onnx", script);
    crease_net net;
    crease_net_init(&net, 0);
    crease_error err;
    if (crease_net_read(&net, "model.onnx", NULL, &err) == CREASE_OK)
        assert_accepted(&net, script, title);
    else
        ck_assert_msg(refusal && strstr(err.message, after(refusal, "\nrefuse")), "%s: %s", title,
                      err.message);
    crease_net_clear(&net);
}

static const char *const files[] = {"fixtures/onnx/operators.txt", "fixtures/onnx/graphs.txt"};

START_TEST(scripts_give_what_they_expect)
{
    crease_source source;
    ASSERT_OK(crease_source_read(&source, files[_i], 1 << 20, &err));
    source.bytes[source.size - 1] = 0;
    int count = 0;
    for (char *gap = strstr((char *)source.bytes, "\n\n"); gap; count++) {
        char *script = gap + 2;
        if ((gap = strstr(script, "\n\n")))
            *gap = 0;
        run_script(script);
    }
    ck_assert_int_gt(count, 40);
    crease_source_clear(&source);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_loop_test(tests, scripts_give_what_they_expect, 0, TEST_COUNT(files));
}
