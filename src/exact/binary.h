/* Rationals and powers of two. */
#ifndef CREASE_EXACT_BINARY_H
#define CREASE_EXACT_BINARY_H

#include <crease/number.h>

/* Within 1 of log2 |value|, for a non-zero value. */
static inline slong crease_magnitude(const fmpq *value)
{
    return (slong)fmpz_bits(fmpq_numref(value)) - (slong)fmpz_bits(fmpq_denref(value));
}

/* Multiplies by 2^exponent. */
static inline void crease_shift(fmpq_t value, slong exponent)
{
    if (exponent >= 0)
        fmpq_mul_2exp(value, value, (ulong)exponent);
    else
        fmpq_div_2exp(value, value, (ulong)-exponent);
}

#endif
