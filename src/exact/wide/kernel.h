/* The functions of crease_wide_kernel, compiled once for each instruction set. Let u = 2^-53.
 *
 * The includer defines `part`, which is one register of PART doubles with C's arithmetic, and for
 * it part_all, part_abs, part_min (the second argument if either is a NaN), and part_fma with a
 * single rounding. A block is worked through part by part, which spares the lanes that are not in
 * use. */
#ifndef CREASE_EXACT_WIDE_KERNEL_H
#define CREASE_EXACT_WIDE_KERNEL_H

#include <string.h>

#include "base/bits.h"
#include "exact/wide.h"

/* `size` is |high| + radius. */
typedef struct {
    part high, low, radius, size;
} wide_part;

/* A sum of products. `tail` collects what the additions to `head` round away, `mass` the sizes of
 * the products, and `spread` what the factors' radii can move them. */
typedef struct {
    part head, tail, mass, spread;
} wide_sum;

INLINE wide_part sized(part high, part low, part radius)
{
    return (wide_part){high, low, radius, part_abs(high) + radius};
}

INLINE wide_part load_part(const crease_wides *from, size_t lane)
{
    part high, low, radius;
    memcpy(&high, from->high + lane, sizeof(part));
    memcpy(&low, from->low + lane, sizeof(part));
    memcpy(&radius, from->radius + lane, sizeof(part));
    return sized(high, low, radius);
}

INLINE void store_part(crease_wides *to, size_t lane, wide_part x)
{
    memcpy(to->high + lane, &x.high, sizeof(part));
    memcpy(to->low + lane, &x.low, sizeof(part));
    memcpy(to->radius + lane, &x.radius, sizeof(part));
}

/* Knuth's exact addition: the result and *lost add up to a + b. */
INLINE part add_exactly(part *lost, part a, part b)
{
    part sum = a + b, from_b = sum - a;
    *lost = (a - (sum - from_b)) + (b - from_b);
    return sum;
}

INLINE wide_sum sum_from(wide_part x)
{
    return (wide_sum){x.high, x.low, x.size, x.radius};
}

INLINE wide_sum product_of(wide_part a, wide_part b)
{
    part head = a.high * b.high, rest = part_fma(a.high, b.high, -head);
    return (wide_sum){head, part_fma(a.low, b.high, part_fma(a.high, b.low, rest)), a.size * b.size,
                      part_fma(a.size, b.radius, a.radius * b.size)};
}

INLINE void add_product(wide_sum *sum, wide_part a, wide_part b, bool subtract)
{
    const wide_sum product = product_of(a, b);
    part carry;
    sum->head = add_exactly(&carry, sum->head, subtract ? -product.head : product.head);
    sum->tail += subtract ? carry - product.tail : carry + product.tail;
    sum->mass = part_fma(a.size, b.size, sum->mass);
    sum->spread = part_fma(a.size, b.radius, part_fma(a.radius, b.size, sum->spread));
}

/* Take n terms of mass M. A product's tail is under 3u of it and misses its true value by under
 * 6u^2 of it. Each carry is under uM. So the tail adds numbers of total size (n + 3) uM with n + 1
 * roundings, and in all under (n + 4)^2 u^2 M is lost; we allow twice that. The factor 1 + 2^-20
 * covers the roundings of the bound itself. The mass is 0 if every term is an exact zero, and
 * otherwise at least WIDE_FLOOR^2; the floor that is then added exceeds all that underflow loses.
 */
INLINE wide_part finish_sum(const wide_sum *sum, slong terms)
{
    part low, high = add_exactly(&low, sum->head, sum->tail);
    part rounding = part_all((double)((terms + 4) * (terms + 4)) * 0x1p-105);
    part floor = part_min(sum->mass * (1 / WIDE_FLOOR), part_all(WIDE_FLOOR));
    part bound = part_fma(rounding, sum->mass, sum->spread);
    return sized(high, low, part_fma(bound, part_all(1 + 0x1p-20), floor));
}

/* One or two parts of a block, which share each factor. */
INLINE void add_parts(crease_wides *result, size_t at, int parts, const crease_wide_term *terms,
                      slong count)
{
    const size_t block = at / LANES, lane = at % LANES;
    wide_sum sums[2];
    EACH_BELOW (p, parts)
        sums[p] = sum_from(load_part(result + block, lane + (size_t)p * PART));
    for (slong t = 0; t < count; t++) {
        const crease_wide *given = terms[t].factor;
        const wide_part factor =
            sized(part_all(given->high), part_all(given->low), part_all(given->radius));
        EACH_BELOW (p, parts)
            add_product(sums + p, factor, load_part(terms[t].row + block, lane + (size_t)p * PART),
                        false);
    }
    EACH_BELOW (p, parts)
        store_part(result + block, lane + (size_t)p * PART, finish_sum(sums + p, count + 1));
}

static void add_rows(crease_wides *result, slong entries, const crease_wide_term *terms,
                     slong count)
{
    size_t at = 0;
    for (; at + PART < (size_t)entries; at += 2 * (size_t)PART)
        add_parts(result, at, 2, terms, count);
    if (at < (size_t)entries)
        add_parts(result, at, 1, terms, count);
}

/* Laplace's expansion of one minor along its last row. It needs no pivots, so lanes never diverge,
 * and no scaling of rows or columns changes its relative error. */
INLINE wide_part expand(const crease_wides *minors, const crease_wides *row, unsigned set,
                        int order, size_t lane)
{
    int column = highest_bit(set);
    unsigned left = set ^ 1U << column;
    wide_sum sum = product_of(load_part(row + column, lane), load_part(minors + left, lane));
    EACH_BELOW (k, order - 1) {
        column = highest_bit(left);
        left ^= 1U << column;
        add_product(&sum, load_part(row + column, lane),
                    load_part(minors + (set ^ 1U << column), lane), k % 2 == 0);
    }
    return finish_sum(&sum, order);
}

/* The next larger number with as many bits set. */
INLINE unsigned next_subset(unsigned set)
{
    const unsigned carried = set + (set & -set);
    return carried | (set ^ carried) >> (lowest_bit(set) + 2);
}

INLINE void minors_of_order(crease_wides *minors, const crease_wides *matrix, int columns,
                            int order, int used)
{
    for (size_t lane = 0; lane < (size_t)used; lane += PART)
        for (unsigned set = (1U << order) - 1; set < 1U << columns; set = next_subset(set))
            store_part(minors + set, lane,
                       expand(minors, matrix + (order - 1) * columns, set, order, lane));
}

/* The low orders are written out, so that their expansions become straight code. */
static void find_minors(crease_wides *minors, const crease_wides *matrix, int rows, int columns,
                        int used)
{
    for (int column = 0; column < columns; column++)
        minors[1 << column] = matrix[column];
    if (rows >= 2)
        minors_of_order(minors, matrix, columns, 2, used);
    if (rows >= 3)
        minors_of_order(minors, matrix, columns, 3, used);
    if (rows >= 4)
        minors_of_order(minors, matrix, columns, 4, used);
    for (int order = 5; order <= rows; order++)
        minors_of_order(minors, matrix, columns, order, used);
}

/* A / B = q + R / B for a first quotient q and R = A - qB, which is computed as a ball r. Let b be
 * the divisor's ball and s = r.high / b.high. If the margin |b.high| - 2 b.radius is positive, then
 * |B| is at least about that and about |b.high| / 2, so R / B is within
 * (r.radius + |s| b.radius) / margin + 5u |s| of s; we allow 2 and 8. Otherwise we divide by 0. */
INLINE wide_part quotient(wide_part a, wide_part b)
{
    const part zero = part_all(0), first = a.high / b.high;
    const part margin =
        part_abs(part_min(part_fma(b.radius, part_all(2), -part_abs(b.high)), zero));
    wide_sum sum = sum_from(a);
    add_product(&sum, sized(first, zero, zero), b, true);
    const wide_part r = finish_sum(&sum, 2);
    const part second = r.high / b.high, size = part_abs(second);
    const part moved = part_fma(size, b.radius, r.radius) / margin;
    const part rounded =
        part_fma(size, part_all(0x1p-50), part_min(r.radius, part_all(WIDE_FLOOR)));
    part low, high = add_exactly(&low, first, second);
    return sized(high, low, part_fma(moved, part_all(2), rounded));
}

static void divide(crease_wides *values, slong count, const crease_wides *divisor, int used)
{
    for (size_t lane = 0; lane < (size_t)used; lane += PART)
        for (slong k = 0; k < count; k++)
            store_part(values + k, lane,
                       quotient(load_part(values + k, lane), load_part(divisor, lane)));
}

#endif
