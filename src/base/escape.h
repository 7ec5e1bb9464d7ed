/* Writing users' text (file, layer and column names) so that it stays text.
 *
 * In every markup a control character becomes a space, and if the text is not UTF-8 its non-ASCII
 * bytes become '?'. */
#ifndef CREASE_BASE_ESCAPE_H
#define CREASE_BASE_ESCAPE_H

#include <stdio.h>

typedef enum {
    CREASE_MARKUP_PLAIN,    /* one line, with nothing escaped: for a comment or a terminal */
    CREASE_MARKUP_LATEX,    /* in text mode, with no package needed */
    CREASE_MARKUP_XML,      /* as content, or inside an attribute's quotes */
    CREASE_MARKUP_DOT,      /* a whole string: the double quotes are written too */
    CREASE_MARKUP_MARKDOWN, /* inline, also in a table's cell */
    CREASE_MARKUP_CSV       /* a whole cell, quoted if need be. One that starts with = + - or @,
                             * and is no plain number, gets a ' first, lest it run as a formula */
} crease_markup;

void crease_write_text(FILE *stream, crease_markup markup, const char *text);

/* The same text in memory. The caller frees it with flint_free. */
char *crease_escaped(crease_markup markup, const char *text);

/* A copy of text for flint_free. If it is not UTF-8, its non-ASCII bytes become '?'. */
char *crease_as_utf8(const char *text);

#endif
