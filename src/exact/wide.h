/* Balls whose centres are sums of two doubles, and the linear algebra on them that the cursor
 * needs. Every instruction set gives the same bits. The bounds are derived in wide/kernel.h. */
#ifndef CREASE_EXACT_WIDE_H
#define CREASE_EXACT_WIDE_H

#include <math.h>

#include <crease/number.h>

#include "exact/isa.h"

/* No radius but that of an exact zero is below this, so no product of two radii underflows. */
#define WIDE_FLOOR 0x1p-400

/* The true value is within radius of high + low, and |low| <= 2^-53 |high|. After an overflow, or a
 * division by a ball that holds zero, the radius is infinite or a NaN. */
typedef struct {
    double high, low, radius;
} crease_wide;

/* LANES of them. Zeroed memory is exact zeros. */
typedef struct {
    double high[LANES], low[LANES], radius[LANES];
} crease_wides;

typedef struct {
    const crease_wide *factor;
    const crease_wides *row;
} crease_wide_term;

/* Each function works on the first `entries` or `used` lanes, and perhaps on the rest of a block.
 */
typedef struct {
    /* Adds fewer than 2^22 multiples of rows to sum. */
    void (*add_rows)(crease_wides *sum, slong entries, const crease_wide_term *terms, slong count);

    /* Each lane holds a matrix, row after row. For each non-empty set S of at most `rows` columns,
     * sets minors[S] to the determinant of those columns in the first rows. */
    void (*minors)(crease_wides *minors, const crease_wides *matrix, int rows, int columns,
                   int used);

    /* Divides each of `count` blocks, lane by lane, by a divisor that is none of them. */
    void (*divide)(crease_wides *values, slong count, const crease_wides *divisor, int used);
} crease_wide_kernel;

const crease_wide_kernel *crease_wide_kernel_for(crease_isa isa);
extern const crease_wide_kernel crease_wide_portable, crease_wide_avx2;

crease_wide crease_wide_from(const fmpq_t value);

/* An integer of at most 53 bits. */
static inline crease_wide wide_integer(double value)
{
    return (crease_wide){value, 0, value != 0 ? WIDE_FLOOR : 0};
}

static inline crease_wide wide_negated(crease_wide x)
{
    return (crease_wide){-x.high, -x.low, x.radius};
}

static inline crease_wide wide_absolute(crease_wide x)
{
    return x.high < 0 ? wide_negated(x) : x;
}

/* A bound on the distance from `high` to the true value. */
static inline double wide_doubt(crease_wide x)
{
    return (fabs(x.low) + x.radius) * (1 + 0x1p-50);
}

/* Entry k of a row of blocks. */
static inline crease_wide wide_get(const crease_wides *row, size_t k)
{
    const crease_wides *block = row + k / LANES;
    return (crease_wide){block->high[k % LANES], block->low[k % LANES], block->radius[k % LANES]};
}

static inline void wide_put(crease_wides *row, size_t k, crease_wide x)
{
    crease_wides *block = row + k / LANES;
    block->high[k % LANES] = x.high;
    block->low[k % LANES] = x.low;
    block->radius[k % LANES] = x.radius;
}

static inline slong wide_blocks(slong entries)
{
    return (entries + LANES - 1) / LANES;
}

#endif
