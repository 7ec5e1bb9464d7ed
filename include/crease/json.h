/* crease's values as JSON. Each function returns a new reference, or NULL if an argument is NULL.
 * This header needs Jansson, so crease.h leaves it out. */
#ifndef CREASE_JSON_H
#define CREASE_JSON_H

#include <jansson.h>

#include <crease/net.h>

CREASE_BEGIN_DECLS

/* A string. If text is not UTF-8, as a file name may not be, its non-ASCII bytes become '?'. */
json_t *crease_json_text(const char *text);

/* A number, or past 2^63 - 1 a string of digits. */
json_t *crease_json_integer(const fmpz_t value);
json_t *crease_json_integers(const fmpz *values, slong count);

/* A string in lowest terms. */
json_t *crease_json_rational(const fmpq_t value);
json_t *crease_json_rationals(const fmpq *values, slong count);

/* A string such as "+-0". */
json_t *crease_json_signs(const int8_t *signs, slong count);

/* The widths of the hidden layers, and the notes as [{"kind", "text"}]. */
json_t *crease_json_hidden(const crease_net *net);
json_t *crease_json_notes(const crease_net *net);

CREASE_END_DECLS

#endif
