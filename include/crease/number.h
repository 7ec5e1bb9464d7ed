/* Exact numbers. This header also includes GMP, MPFR and FLINT in the order that they need. */
#ifndef CREASE_NUMBER_H
#define CREASE_NUMBER_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include <gmp.h>
#include <mpfr.h>

#include <flint/flint.h>
#include <flint/fmpq.h>
#include <flint/fmpz.h>

#include <crease/status.h>

CREASE_BEGIN_DECLS

#define CREASE_MAX_NUMBER_LENGTH 20000
#define CREASE_MAX_DECIMAL_EXPONENT 5000

/* Reads the `length` bytes of text as exactly what they say: "-3", "0.1", ".5", "2E-3" or "1/3",
 * with blanks allowed at either end. Fails with CREASE_EINPUT on anything else, "1/0" included,
 * and with CREASE_ELIMIT past the limits above; value is then unchanged. */
crease_status crease_number_parse(fmpq_t value, const char *text, size_t length, crease_error *err);

/* Sets value to the rational that x encodes. Returns false, changing nothing, unless x is finite.
 */
bool crease_number_set_double(fmpq_t value, double x);

/* The double nearest to value in the normal range. Beyond it the result is an infinity, or
 * within 2^-1074 of value. NULL gives a NaN. */
double crease_number_get_double(const fmpq_t value);

/* The same, rounded in a direction of MPFR's. */
double crease_number_round(const fmpq *value, mpfr_rnd_t direction);

/* Value rounded to `places` decimals, ties to even. The caller frees the text with flint_free. It
 * is NULL if value is, or if places is past CREASE_MAX_NUMBER_LENGTH. */
char *crease_number_decimal(const fmpq_t value, int places);

CREASE_END_DECLS

#endif
