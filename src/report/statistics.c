#include "report/statistics.h"

#include "base/memory.h"

void crease_sample_init(crease_sample *sample)
{
    *sample = (crease_sample){0};
    fmpq_init(sample->sum);
    fmpq_init(sample->squares);
}

void crease_sample_clear(crease_sample *sample)
{
    crease_rationals_free(sample->values, sample->count);
    fmpq_clear(sample->sum);
    fmpq_clear(sample->squares);
}

void crease_sample_add(crease_sample *sample, const fmpq_t value)
{
    sample->values =
        crease_reserve(sample->values, &sample->capacity, sample->count + 1, sizeof(fmpq));
    fmpq *place = sample->values + sample->count++;
    for (; place > sample->values && fmpq_cmp(place - 1, value) > 0; place--)
        *place = place[-1];
    fmpq_init(place);
    fmpq_set(place, value);
    fmpq_add(sample->sum, sample->sum, value);
    fmpq_addmul(sample->squares, value, value);
}

void crease_sample_mean(fmpq_t mean, const crease_sample *sample)
{
    fmpq_set_si(mean, 1, (ulong)sample->count);
    fmpq_mul(mean, mean, sample->sum);
}

void crease_sample_median(fmpq_t median, const crease_sample *sample)
{
    fmpq_add(median, sample->values + (sample->count - 1) / 2, sample->values + sample->count / 2);
    fmpq_div_2exp(median, median, 1);
}

void crease_sample_deviation(fmpq_t deviation, const crease_sample *sample)
{
    fmpq_t variance, factor;
    fmpq_init(variance);
    fmpq_init(factor);
    crease_sample_mean(factor, sample);
    fmpq_set(variance, sample->squares);
    fmpq_submul(variance, factor, sample->sum);
    fmpq_set_si(factor, 1, (ulong)FLINT_MAX(sample->count - 1, 1));
    fmpq_mul(variance, variance, factor);
    crease_root_for_rounding(deviation, variance);
    fmpq_clear(variance);
    fmpq_clear(factor);
}

/* With denominator q, a non-zero root is at least 1/q. So every point at which its rounding
 * changes is a multiple of 1/scale, for scale = 10^(places + 2) * 2^(bits of q + 55). The
 * result is the root if that is such a multiple, and otherwise lies between the same two. */
void crease_root_for_rounding(fmpq_t root, const fmpq_t square)
{
    fmpz_t scale, units, rest, remainder;
    fmpz_init_set_ui(scale, 10);
    fmpz_init(units);
    fmpz_init(rest);
    fmpz_init(remainder);
    fmpz_pow_ui(scale, scale, CREASE_MAX_DECIMALS + 2);
    fmpz_mul_2exp(scale, scale, fmpz_bits(fmpq_denref(square)) + 55);
    fmpz_mul(units, scale, scale);
    fmpz_mul(units, units, fmpq_numref(square));
    fmpz_fdiv_qr(units, remainder, units, fmpq_denref(square));
    fmpz_sqrtrem(units, rest, units);
    fmpz_mul_2exp(units, units, 1);
    fmpz_add_ui(units, units, !fmpz_is_zero(rest) || !fmpz_is_zero(remainder));
    fmpz_mul_2exp(scale, scale, 1);
    fmpq_set_fmpz_frac(root, units, scale);
    fmpz_clear(scale);
    fmpz_clear(units);
    fmpz_clear(rest);
    fmpz_clear(remainder);
}

void crease_round_outward(fmpq_t value, int places, int direction)
{
    fmpz_t scale, units;
    fmpz_init_set_ui(scale, 10);
    fmpz_init(units);
    fmpz_pow_ui(scale, scale, (ulong)places);
    fmpz_mul(units, fmpq_numref(value), scale);
    (direction < 0 ? fmpz_fdiv_q : fmpz_cdiv_q)(units, units, fmpq_denref(value));
    fmpq_set_fmpz_frac(value, units, scale);
    fmpz_clear(scale);
    fmpz_clear(units);
}
