#include <crease/number.h>

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"

typedef struct {
    const char *at, *end;
} cursor;

static bool accept(cursor *text, const char *choices)
{
    if (text->at == text->end || !*text->at || !strchr(choices, *text->at))
        return false;
    text->at++;
    return true;
}

static bool accept_minus(cursor *text)
{
    return !accept(text, "+") && accept(text, "-");
}

/* Copies a run of digits, NUL-terminated, and returns its length. */
static size_t accept_digits(char *digits, cursor *text)
{
    size_t count = 0;
    while (text->at < text->end && isdigit((unsigned char)*text->at))
        digits[count++] = *text->at++;
    digits[count] = 0;
    return count;
}

/* Reads numerator / denominator * 10^exponent; `digits` has room for the whole text. */
static bool scan(fmpz_t numerator, fmpz_t denominator, fmpz_t exponent, slong *decimals,
                 char *digits, cursor text)
{
    bool negative = accept_minus(&text);
    size_t whole = accept_digits(digits, &text);
    bool fraction = whole && accept(&text, "/");
    *decimals = !fraction && accept(&text, ".") ? (slong)accept_digits(digits + whole, &text) : 0;
    if (!whole && !*decimals)
        return false;
    fmpz_set_str(numerator, digits, 10);
    if (negative)
        fmpz_neg(numerator, numerator);
    if (fraction || accept(&text, "eE")) {
        fmpz *tail = fraction ? denominator : exponent;
        negative = !fraction && accept_minus(&text);
        if (!accept_digits(digits, &text))
            return false;
        fmpz_set_str(tail, digits, 10);
        if (negative)
            fmpz_neg(tail, tail);
    }
    return text.at == text.end;
}

static void scale_by_ten(fmpz_t numerator, fmpz_t denominator, slong exponent)
{
    fmpz_t power;
    fmpz_init_set_ui(power, 10);
    fmpz_pow_ui(power, power, (ulong)labs(exponent));
    fmpz *scaled = exponent < 0 ? denominator : numerator;
    fmpz_mul(scaled, scaled, power);
    fmpz_clear(power);
}

crease_status crease_number_parse(fmpq_t value, const char *text, size_t length, crease_error *err)
{
    CREASE_REQUIRE(value && text, err);
    cursor span = {text, text + length};
    while (span.at < span.end && isspace((unsigned char)*span.at))
        span.at++;
    while (span.at < span.end && isspace((unsigned char)span.end[-1]))
        span.end--;
    if (span.end - span.at > CREASE_MAX_NUMBER_LENGTH)
        return crease_fail(err, CREASE_ELIMIT, "a number is longer than the limit of %d characters",
                           CREASE_MAX_NUMBER_LENGTH);

    int shown = (int)FLINT_MIN(span.end - span.at, 60);
    char *digits = crease_alloc(span.end - span.at + 1, 1);
    fmpz_t numerator, denominator, exponent;
    fmpz_init(numerator);
    fmpz_init_set_ui(denominator, 1);
    fmpz_init(exponent);
    slong decimals = 0;
    crease_status status = CREASE_OK;
    if (!scan(numerator, denominator, exponent, &decimals, digits, span)) {
        status = crease_fail(err, CREASE_EINPUT, "\"%.*s\" is not a number", shown, span.at);
    } else if (fmpz_is_zero(denominator)) {
        status = crease_fail(err, CREASE_EINPUT, "\"%.*s\" divides by zero", shown, span.at);
    } else if (fmpz_cmp_si(exponent, CREASE_MAX_DECIMAL_EXPONENT) > 0 ||
               fmpz_cmp_si(exponent, -CREASE_MAX_DECIMAL_EXPONENT) < 0) {
        status = crease_fail(err, CREASE_ELIMIT, "\"%.*s\" has an exponent past the limit of %d",
                             shown, span.at, CREASE_MAX_DECIMAL_EXPONENT);
    } else {
        scale_by_ten(numerator, denominator, fmpz_get_si(exponent) - decimals);
        fmpq_set_fmpz_frac(value, numerator, denominator);
    }
    fmpz_clear(numerator);
    fmpz_clear(denominator);
    fmpz_clear(exponent);
    flint_free(digits);
    return status;
}

bool crease_number_set_double(fmpq_t value, double x)
{
    if (!value || !isfinite(x))
        return false;
    int exponent = 0;
    fmpz_set_d(fmpq_numref(value), ldexp(frexp(x, &exponent), 53));
    fmpz_one(fmpq_denref(value));
    if (exponent >= 53)
        fmpq_mul_2exp(value, value, (ulong)exponent - 53);
    else
        fmpq_div_2exp(value, value, (ulong)(53 - exponent));
    return true;
}

double crease_number_get_double(const fmpq_t value)
{
    if (!value)
        return NAN;
    /* Integers of at most 53 bits convert exactly, and a division rounds correctly. */
    if (fmpz_bits(fmpq_numref(value)) <= 53 && fmpz_bits(fmpq_denref(value)) <= 53)
        return (double)fmpz_get_si(fmpq_numref(value)) / (double)fmpz_get_si(fmpq_denref(value));
    MPFR_DECL_INIT(rounded, 53);
    fmpq_get_mpfr(rounded, value, MPFR_RNDN);
    return mpfr_get_d(rounded, MPFR_RNDN);
}

double crease_number_round(const fmpq *value, mpfr_rnd_t direction)
{
    if (!value)
        return NAN;
    MPFR_DECL_INIT(number, 53);
    fmpq_get_mpfr(number, value, direction);
    return mpfr_get_d(number, direction);
}

char *crease_number_decimal(const fmpq_t value, int places)
{
    if (!value || places > CREASE_MAX_NUMBER_LENGTH)
        return NULL;
    fmpz_t units, remainder;
    fmpz_init(units);
    fmpz_init(remainder);
    fmpz_abs(units, fmpq_numref(value));
    scale_by_ten(units, NULL, FLINT_MAX(places, 0));
    fmpz_fdiv_qr(units, remainder, units, fmpq_denref(value));
    fmpz_mul_2exp(remainder, remainder, 1);
    int excess = fmpz_cmp(remainder, fmpq_denref(value));
    if (excess > 0 || (excess == 0 && fmpz_is_odd(units)))
        fmpz_add_ui(units, units, 1);

    char *digits = fmpz_get_str(NULL, 10, units);
    const char *sign = fmpq_sgn(value) < 0 && !fmpz_is_zero(units) ? "-" : "";
    int whole = (int)strlen(digits) - FLINT_MAX(places, 0);
    char *text = places <= 0 ? crease_format("%s%s", sign, digits)
                 : whole > 0 ? crease_format("%s%.*s.%s", sign, whole, digits, digits + whole)
                             : crease_format("%s0.%.*d%s", sign, -whole, 0, digits);
    flint_free(digits);
    fmpz_clear(units);
    fmpz_clear(remainder);
    return text;
}
