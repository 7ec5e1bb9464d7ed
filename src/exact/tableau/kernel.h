/* The functions of tableau.h, compiled once for each instruction set. */
#ifndef CREASE_EXACT_TABLEAU_KERNEL_H
#define CREASE_EXACT_TABLEAU_KERNEL_H

#include "exact/tableau.h"

static slong pivot(slong *settled, crease_tableau *t, slong column, const double *factors)
{
    const slong columns = t->columns, lines = t->lines;
    double *block = t->entries;
    slong count = 0;
    for (slong line = 0; line < lines; line += LANES, block += columns * LANES) {
        lanes top = lanes_load(block + column * LANES), least = lanes_all(1);
        for (slong j = 0; j < columns; j++) {
            lanes entry = lanes_fma(top, lanes_all(factors[j]), lanes_load(block + j * LANES));
            lanes_store(block + j * LANES, entry);
            least = lanes_min(least, entry);
        }
        least = lanes_sub(least, lanes_load(t->closed + line));
        for (unsigned mask = lanes_greater(least, lanes_all(-TABLEAU_NOISE)); mask;
             mask &= mask - 1)
            settled[count++] = line + __builtin_ctz(mask);
    }
    return count;
}

static void combine(double *sums, const crease_tableau *t, const double *weights)
{
    for (slong line = 0; line < t->lines; line += LANES) {
        const double *block = t->entries + line * t->columns;
        lanes sum = lanes_all(0);
        for (slong j = 0; j < t->columns; j++)
            sum = lanes_fma(lanes_load(block + j * LANES), lanes_all(weights[j]), sum);
        lanes_store(sums + line, sum);
    }
}

/* A line with the highest score, if that is positive, given the highest in each lane. */
INLINE slong best_scored(const crease_tableau *t, lanes highest)
{
    double each[LANES], best = 0;
    lanes_store(each, highest);
    EACH_BELOW (k, LANES)
        best = each[k] > best ? each[k] : best;
    const lanes bar = lanes_all(best * (1 - 0x1p-50));
    for (slong line = t->first; best > 0 && line < t->lines; line += LANES) {
        unsigned mask = lanes_greater(lanes_load(t->scores + line), bar);
        if (mask)
            return line + __builtin_ctz(mask);
    }
    return -1;
}

/* Adding the noise to the values makes the largest pivot win among lines that are zero already. */
static slong first_to_fall(double *speed, crease_tableau *t, const double *rates, slong stride)
{
    const lanes zero = lanes_all(0), noise = lanes_all(-TABLEAU_NOISE);
    lanes highest = zero;
    for (slong line = t->first; line < t->lines; line += LANES) {
        lanes value = lanes_max(lanes_load(t->entries + line * t->columns), zero);
        lanes rate = lanes_sub(lanes_load(rates + (size_t)line / LANES * (size_t)stride), noise);
        lanes score = lanes_div(rate, lanes_sub(noise, value));
        lanes_store(t->scores + line, score);
        highest = lanes_max(highest, score);
    }
    slong line = best_scored(t, highest);
    *speed = line < 0 ? 0 : t->scores[line];
    return line;
}

static slong most_settled(crease_tableau *t)
{
    lanes highest = lanes_all(0);
    for (slong line = t->first; line < t->lines; line += LANES) {
        const double *block = t->entries + line * t->columns;
        lanes sum = lanes_all(0), size = lanes_all(TABLEAU_NOISE);
        for (slong j = 1; j < t->columns; j++) {
            lanes entry = lanes_load(block + j * LANES);
            sum = lanes_add(sum, entry);
            size = lanes_add(size, lanes_abs(entry));
        }
        lanes score = lanes_add(lanes_div(sum, size), lanes_all(2));
        score = lanes_sub(score, lanes_load(t->closed + line));
        lanes_store(t->scores + line, score);
        highest = lanes_max(highest, score);
    }
    return best_scored(t, highest);
}

static void add_rows(double *sum, slong length, const double *const *rows, const double *factors,
                     slong count)
{
    for (slong j = 0; j < length; j += LANES) {
        lanes part = lanes_all(0);
        for (slong k = 0; k < count; k++)
            part = lanes_fma(lanes_load(rows[k] + j), lanes_all(factors[k]), part);
        lanes_store(sum + j, part);
    }
}

#endif
