/* Users' text stays text, in each markup. */
#include "support/support.h"

#include "base/escape.h"
#include "base/memory.h"

static const struct {
    crease_markup markup;
    const char *text, *escaped;
} cases[] = {
    {CREASE_MARKUP_PLAIN, "a\nb\x1b[0m\xC2\x85", "a b [0m "},
    {CREASE_MARKUP_PLAIN, "caf\xE9", "caf?"},
    {CREASE_MARKUP_PLAIN, "", ""},
    {CREASE_MARKUP_LATEX, "a_b%&#{}", "a\\_b\\%\\&\\#\\{\\}"},
    {CREASE_MARKUP_LATEX, "\\input", "\\textbackslash{}input"},
    {CREASE_MARKUP_LATEX, "[a]--b", "{[}a{]}-{}-b"},
    {CREASE_MARKUP_LATEX, "Erdős é", "Erdős é"},
    {CREASE_MARKUP_LATEX, "中", "\\ifdefined\\Umathchar{中}\\else{[U+4E2D]}\\fi{}"},
    {CREASE_MARKUP_XML, "<a b=\"é\">&'", "&lt;a b=&quot;é&quot;&gt;&amp;&apos;"},
    {CREASE_MARKUP_XML, "\x01\xEF\xBF\xBF", "  "},
    {CREASE_MARKUP_DOT, "a\"b\\N&", "\"a\\\"b\\\\N&amp;\""},
    {CREASE_MARKUP_MARKDOWN, "d2_w4 _a_ |*<b>", "d2_w4 \\_a\\_ \\|\\*\\<b\\>"},
    {CREASE_MARKUP_CSV, "plain", "plain"},
    {CREASE_MARKUP_CSV, "a,\"b\"", "\"a,\"\"b\"\"\""},
    {CREASE_MARKUP_CSV, "=1+1", "'=1+1"},
    {CREASE_MARKUP_CSV, "\t@SUM(1;2)", "\"' @SUM(1;2)\""},
    {CREASE_MARKUP_CSV, "+-0", "'+-0"},
    {CREASE_MARKUP_CSV, "-1+1", "'-1+1"},
    {CREASE_MARKUP_CSV, "-3/4", "-3/4"},
};

START_TEST(text_is_escaped)
{
    char *escaped = crease_escaped(cases[_i].markup, cases[_i].text);
    ck_assert_str_eq(escaped, cases[_i].escaped);
    flint_free(escaped);
}
END_TEST

START_TEST(every_character_up_to_cyrillic_compiles)
{
    if (!test_has("kpsewhich article.cls && command -v pdflatex", "LaTeX"))
        return;
    FILE *file = fopen("all.tex", "w");
    fputs("\\documentclass{article}\\begin{document}\n", file);
    for (unsigned code = 1; code < 0x500; code++) {
        char ascii[] = {(char)code, 0};
        char wide[] = {(char)(0xC0 | code >> 6), (char)(0x80 | (code & 0x3F)), 0};
        crease_write_text(file, CREASE_MARKUP_LATEX, code < 0x80 ? ascii : wide);
        fputc('\n', file);
    }
    fputs("\\end{document}\n", file);
    fclose(file);
    const test_result *result = test_run("pdflatex -halt-on-error all.tex </dev/null");
    ck_assert_msg(result->status == 0, "%.900s", result->out);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_loop_test(tests, text_is_escaped, 0, TEST_COUNT(cases));
    tcase_add_test(tests, every_character_up_to_cyrillic_compiles);
}
