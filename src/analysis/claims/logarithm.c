#include "analysis/claims/logarithm.h"

/* The floor of log2 of a bound on the power, from above or from below. Squaring and multiplying
 * keep it as leading * 2^result, with `leading` rounded that way to `precision` bits. */
static void bound_log2(fmpz_t result, const fmpz_t base, const fmpz_t exponent, ulong precision,
                       bool above)
{
    fmpz_t leading;
    fmpz_init_set_ui(leading, 1);
    fmpz_zero(result);
    for (ulong bit = fmpz_bits(exponent); bit-- > 0;) {
        fmpz_mul(leading, leading, leading);
        if (fmpz_tstbit(exponent, bit))
            fmpz_mul(leading, leading, base);
        ulong excess = FLINT_MAX(fmpz_bits(leading), precision) - precision;
        (above ? fmpz_cdiv_q_2exp : fmpz_fdiv_q_2exp)(leading, leading, excess);
        fmpz_mul_2exp(result, result, 1);
        fmpz_add_ui(result, result, excess);
    }
    fmpz_add_ui(result, result, fmpz_bits(leading) - 1);
    fmpz_clear(leading);
}

/* The loop ends, at the latest, when the precision holds the whole power. */
void crease_floor_log2_of_power(fmpz_t result, const fmpz_t base, const fmpz_t exponent)
{
    fmpz_t upper;
    fmpz_init(upper);
    ulong precision = 16;
    do {
        precision *= 2;
        bound_log2(result, base, exponent, precision, false);
        bound_log2(upper, base, exponent, precision, true);
    } while (!fmpz_equal(result, upper));
    fmpz_clear(upper);
}
