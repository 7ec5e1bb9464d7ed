#include "network/expression.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "network/forms.h"

enum { MAX_NESTING = 100, MAX_LENGTH = 1 << 17 };

static const char digits[] = "0123456789";

typedef struct {
    const char *at;
    int depth;
    crease_error *err;
} parser;

static bool accept(parser *text, const char *word)
{
    while (isspace((unsigned char)*text->at))
        text->at++;
    bool found = strncmp(text->at, word, strlen(word)) == 0;
    text->at += found ? strlen(word) : 0;
    return found;
}

/* Returns 1 or -1 after a sign, which may be Unicode's minus, and else 0. */
static int accept_sign(parser *text)
{
    return accept(text, "+") ? 1 : -(accept(text, "-") || accept(text, "\xE2\x88\x92"));
}

static crease_status expected(const parser *text, const char *what)
{
    return *text->at
               ? crease_fail(text->err, CREASE_EINPUT, "expected %s at \"%.40s\"", what, text->at)
               : crease_fail(text->err, CREASE_EINPUT, "expected %s at the end", what);
}

/* What follows the Y of Y_3, Y3 or Y[3]. */
static crease_status parse_output(crease_form *form, parser *text)
{
    bool bracket = *text->at == '[';
    text->at += bracket || *text->at == '_';
    size_t length = strspn(text->at, digits);
    long output = strtol(text->at, NULL, 10);
    if (length == 0 || output >= CREASE_MAX_NEURONS)
        return expected(text, "the number of an output");
    text->at += length;
    crease_form_push_signal(form, output);
    return !bracket || accept(text, "]") ? CREASE_OK : expected(text, "]");
}

static crease_status parse_number(crease_form *form, parser *text)
{
    const char *start = text->at;
    text->at += strspn(start, "0123456789.");
    if (text->at == start)
        return expected(text, "a number or an output such as Y_0");
    if (tolower((unsigned char)*text->at) == 'e') {
        text->at += 1 + (text->at[1] == '+' || text->at[1] == '-');
        text->at += strspn(text->at, digits);
    }
    return crease_number_parse(form->bias, start, (size_t)(text->at - start), text->err);
}

static crease_status parse_sum(crease_form *sum, parser *text);

static crease_status parse_factor(crease_form *form, parser *text)
{
    int sign = 1;
    for (int next = 0; (next = accept_sign(text)) != 0;)
        sign *= next;
    crease_status status = CREASE_OK;
    if (accept(text, "(")) {
        if (++text->depth > MAX_NESTING)
            return crease_fail(text->err, CREASE_ELIMIT, "brackets nest past the limit of %d",
                               MAX_NESTING);
        status = parse_sum(form, text);
        text->depth--;
        if (status == CREASE_OK && !accept(text, ")"))
            status = expected(text, ")");
    } else {
        status = accept(text, "Y") || accept(text, "y") ? parse_output(form, text)
                                                        : parse_number(form, text);
    }
    crease_form_scale(form, &(fmpq){sign, 1});
    return status;
}

/* Leaves the result in product, and factor unspecified. */
static crease_status multiply(crease_form *product, crease_form *factor, bool divide,
                              crease_error *err)
{
    if (factor->length > 0 && (divide || product->length > 0))
        return crease_fail(err, CREASE_EINPUT, "it is not linear in the outputs");
    if (divide && fmpq_is_zero(factor->bias))
        return crease_fail(err, CREASE_EINPUT, "it divides by zero");
    if (divide)
        fmpq_inv(factor->bias, factor->bias);
    if (factor->length > 0) {
        crease_form_scale(factor, product->bias);
        crease_form_set(product, factor);
    } else {
        crease_form_scale(product, factor->bias);
    }
    return CREASE_OK;
}

/* The * may be left out before an output or a bracket: 2 Y_0. */
static crease_status parse_product(crease_form *product, parser *text)
{
    crease_status status = parse_factor(product, text);
    while (status == CREASE_OK) {
        bool divide = accept(text, "/");
        if (!divide && !accept(text, "*") && !(*text->at && strchr("Yy(", *text->at)))
            break;
        crease_form factor;
        crease_form_init(&factor);
        status = parse_factor(&factor, text);
        if (status == CREASE_OK)
            status = multiply(product, &factor, divide, text->err);
        crease_form_clear(&factor);
    }
    return status;
}

static crease_status parse_sum(crease_form *sum, parser *text)
{
    crease_status status = parse_product(sum, text);
    for (int sign = 0; status == CREASE_OK && (sign = accept_sign(text)) != 0;) {
        crease_form term;
        crease_form_init(&term);
        status = parse_product(&term, text);
        crease_form_add(sum, sum, sign, &term);
        crease_form_clear(&term);
    }
    return status;
}

crease_status crease_expression_parse(crease_form *form, const char *text, crease_error *err)
{
    if (strlen(text) > MAX_LENGTH)
        return crease_fail(err, CREASE_ELIMIT, "longer than the limit of %d bytes", MAX_LENGTH);
    parser rest = {.at = text, .err = err};
    crease_status status = parse_sum(form, &rest);
    return status == CREASE_OK && *rest.at ? expected(&rest, "+ or -") : status;
}
