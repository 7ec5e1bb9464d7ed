/* Arithmetic on LANES doubles, in plain C. This file states what each function does; the other
 * instruction sets may differ from it only by fusing the two roundings of lanes_fma into one. */
#ifndef CREASE_EXACT_LANES_PORTABLE_H
#define CREASE_EXACT_LANES_PORTABLE_H

#include <math.h>
#include <string.h>

#include "exact/lanes/inline.h"

typedef struct {
    double at[LANES];
} lanes;
/* HALF_LANES is the width below which no work is saved. */
enum { LANES_IN_REGISTERS = 4, HALF_LANES = LANES / 2 };

#define EACH_LANE(expression)                                                                      \
    lanes result;                                                                                  \
    EACH_BELOW (i, LANES)                                                                          \
        result.at[i] = (expression);                                                               \
    return result

INLINE lanes lanes_load(const double *from)
{
    EACH_LANE(from[i]);
}

INLINE void lanes_store(double *to, lanes a)
{
    memcpy(to, a.at, sizeof a.at);
}

INLINE lanes lanes_all(double x)
{
    EACH_LANE(x);
}

INLINE lanes lanes_add(lanes a, lanes b)
{
    EACH_LANE(a.at[i] + b.at[i]);
}

INLINE lanes lanes_sub(lanes a, lanes b)
{
    EACH_LANE(a.at[i] - b.at[i]);
}

INLINE lanes lanes_mul(lanes a, lanes b)
{
    EACH_LANE(a.at[i] * b.at[i]);
}

INLINE lanes lanes_fma(lanes a, lanes b, lanes c)
{
    EACH_LANE(a.at[i] * b.at[i] + c.at[i]);
}

INLINE lanes lanes_div(lanes a, lanes b)
{
    EACH_LANE(a.at[i] / b.at[i]);
}

INLINE lanes lanes_abs(lanes a)
{
    EACH_LANE(fabs(a.at[i]));
}

INLINE lanes lanes_min(lanes a, lanes b)
{
    EACH_LANE(a.at[i] < b.at[i] ? a.at[i] : b.at[i]);
}

INLINE lanes lanes_max(lanes a, lanes b)
{
    EACH_LANE(a.at[i] > b.at[i] ? a.at[i] : b.at[i]);
}

/* Bit i is set when a > b in lane i. */
INLINE unsigned lanes_greater(lanes a, lanes b)
{
    unsigned mask = 0;
    for (int i = 0; i < LANES; i++)
        mask |= (unsigned)(a.at[i] > b.at[i]) << i;
    return mask;
}

/* These two look at the first `width` lanes only, which is HALF_LANES or LANES. If that is a
 * constant, the compiler drops the arithmetic that leads to the others. */
INLINE void lanes_store_first(double *to, lanes a, int width)
{
    memcpy(to, a.at, (size_t)width * sizeof(double));
}

INLINE unsigned lanes_greater_first(lanes a, lanes b, int width)
{
    return lanes_greater(a, b) & ((1U << width) - 1);
}

#endif
