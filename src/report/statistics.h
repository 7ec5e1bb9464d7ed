/* Exact means and deviations, and decimals rounded once from them. */
#ifndef CREASE_REPORT_STATISTICS_H
#define CREASE_REPORT_STATISTICS_H

#include <crease/study.h>

typedef struct {
    slong count, capacity;
    fmpq *values; /* in increasing order */
    fmpq_t sum, squares;
} crease_sample;

void crease_sample_init(crease_sample *sample);
void crease_sample_clear(crease_sample *sample);
void crease_sample_add(crease_sample *sample, const fmpq_t value);

/* The mean of one value or more, and the square root, as below, of the variance with divisor
 * count - 1. The deviation of a single value is 0. */
void crease_sample_mean(fmpq_t mean, const crease_sample *sample);
void crease_sample_deviation(fmpq_t deviation, const crease_sample *sample);

/* The middle value, or the mean of the middle two. */
void crease_sample_median(fmpq_t median, const crease_sample *sample);

/* Sets root to a rational that rounds as the square root of square >= 0 does, both to a double and
 * to any number of decimals up to CREASE_MAX_DECIMALS, also as a percentage. */
void crease_root_for_rounding(fmpq_t root, const fmpq_t square);

/* Rounds value to `places` decimals, down (direction -1) or up (1). */
void crease_round_outward(fmpq_t value, int places, int direction);

#endif
