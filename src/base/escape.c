#include "base/escape.h"

#include <ctype.h>
#include <string.h>

#include <jansson.h>

#include "base/memory.h"

typedef struct {
    char *bytes;
    slong length, capacity;
} buffer;

static void append(buffer *out, const char *text)
{
    size_t length = strlen(text);
    out->bytes = crease_reserve(out->bytes, &out->capacity, out->length + (slong)length + 1, 1);
    memcpy(out->bytes + out->length, text, length + 1);
    out->length += (slong)length;
}

/* One character of a text, with the bytes on either side of it (0 at the ends). */
typedef struct {
    unsigned code;
    char bytes[5];
    unsigned char before, after;
} character;

/* Reads the character of the valid UTF-8 text at *at, and moves past it. */
static character next_character(const char *text, size_t *at)
{
    const unsigned char *p = (const unsigned char *)text + *at;
    size_t length = *p < 0x80 ? 1 : *p < 0xE0 ? 2 : *p < 0xF0 ? 3 : 4;
    character c = {.before = *at ? p[-1] : 0, .after = p[length]};
    c.code = length == 1 ? *p : *p & 0xFFU >> (length + 1);
    for (size_t i = 1; i < length; i++)
        c.code = c.code << 6 | (p[i] & 0x3FU);
    memcpy(c.bytes, p, length);
    *at += length;
    /* U+FFFE and U+FFFF are no characters, and XML forbids them. */
    if (c.code < 0x20 || (c.code >= 0x7F && c.code < 0xA0) || (c.code | 1) == 0xFFFF) {
        c.code = ' ';
        memcpy(c.bytes, " ", 2);
    }
    return c;
}

static bool is_one_of(const character *c, const char *set)
{
    return strstr(set, c->bytes) != NULL;
}

/* The Latin letters that pdfLaTeX sets in its default font encoding. */
static bool latex_has(const character *c)
{
    return c->code < 0x80 ||
           (c->code >= 0xC0 && c->code < 0x17F && !is_one_of(c, "ÐðÞþĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲų"));
}

static void append_latex(buffer *out, const character *c)
{
    static const char *const names[0x80] = {
        ['\\'] = "\\textbackslash{}", ['~'] = "\\textasciitilde{}", ['^'] = "\\textasciicircum{}",
        ['<'] = "\\textless{}",       ['>'] = "\\textgreater{}",    ['|'] = "\\textbar{}",
        ['"'] = "\\texttt{\\char34}", ['`'] = "\\texttt{\\char18}", ['$'] = "$\\mathdollar$"};
    char text[64];
    if (c->code < 0x80 && names[c->code])
        snprintf(text, sizeof text, "%s", names[c->code]);
    else if (is_one_of(c, "#%&_{}"))
        snprintf(text, sizeof text, "\\%s", c->bytes);
    else if (is_one_of(c, "[]*")) /* A \\ before the text would take these as its own. */
        snprintf(text, sizeof text, "{%s}", c->bytes);
    else if (is_one_of(c, "-',") && c->after == c->code) /* No ligature. */
        snprintf(text, sizeof text, "%s{}", c->bytes);
    else if (latex_has(c))
        snprintf(text, sizeof text, "%s", c->bytes);
    else /* XeTeX and LuaTeX take any character; pdfTeX would stop at it. */
        snprintf(text, sizeof text, "\\ifdefined\\Umathchar{%s}\\else{[U+%04X]}\\fi{}", c->bytes,
                 c->code);
    append(out, text);
}

static const char *xml_form(const character *c)
{
    static const char *const entities[0x80] = {
        ['&'] = "&amp;", ['<'] = "&lt;", ['>'] = "&gt;", ['"'] = "&quot;", ['\''] = "&apos;"};
    return c->code < 0x80 && entities[c->code] ? entities[c->code] : c->bytes;
}

static bool markdown_needs_backslash(const character *c)
{
    if (c->code == '_') /* Inside a word it is no emphasis. */
        return !isalnum(c->before) || !isalnum(c->after);
    return is_one_of(c, "\\`*[]<>|&~$#");
}

static void append_character(buffer *out, crease_markup markup, const character *c)
{
    if (markup == CREASE_MARKUP_LATEX) {
        append_latex(out, c);
        return;
    }
    if ((markup == CREASE_MARKUP_MARKDOWN && markdown_needs_backslash(c)) ||
        (markup == CREASE_MARKUP_DOT && is_one_of(c, "\\\"")))
        append(out, "\\");
    if (markup == CREASE_MARKUP_CSV && c->code == '"')
        append(out, "\"");
    /* Graphviz expands entities in any label. */
    bool entity = markup == CREASE_MARKUP_XML || (markup == CREASE_MARKUP_DOT && c->code == '&');
    append(out, entity ? xml_form(c) : c->bytes);
}

static bool is_formula(const char *text)
{
    while (*text && (unsigned char)*text <= ' ')
        text++;
    if (!*text || !strchr("=+-@", *text))
        return false;
    fmpq_t number;
    fmpq_init(number);
    bool negative_number =
        *text == '-' && crease_number_parse(number, text, strlen(text), NULL) == CREASE_OK;
    fmpq_clear(number);
    return !negative_number;
}

char *crease_as_utf8(const char *text)
{
    json_t *valid = json_string(text);
    char *copy = crease_format("%s", text);
    for (char *at = copy; !valid && *at; at++)
        if (*at & 0x80)
            *at = '?';
    json_decref(valid);
    return copy;
}

char *crease_escaped(crease_markup markup, const char *text)
{
    char *valid = crease_as_utf8(text);
    bool csv = markup == CREASE_MARKUP_CSV;
    bool quoted = markup == CREASE_MARKUP_DOT || (csv && strpbrk(valid, ",;\""));
    buffer out = {0};
    append(&out, quoted ? "\"" : "");
    append(&out, csv && is_formula(valid) ? "'" : "");
    for (size_t at = 0; valid[at];) {
        character c = next_character(valid, &at);
        append_character(&out, markup, &c);
    }
    append(&out, quoted ? "\"" : "");
    flint_free(valid);
    return out.bytes;
}

void crease_write_text(FILE *stream, crease_markup markup, const char *text)
{
    char *escaped = crease_escaped(markup, text);
    fputs(escaped, stream);
    flint_free(escaped);
}
