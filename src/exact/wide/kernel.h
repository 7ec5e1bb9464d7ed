/* The functions of crease_wide_kernel, compiled once for each instruction set. Let u = 2^-53. */
#ifndef CREASE_EXACT_WIDE_KERNEL_H
#define CREASE_EXACT_WIDE_KERNEL_H

#include "base/bits.h"
#include "exact/wide.h"

typedef struct {
    lanes high, low, radius;
} wide_lanes;

/* A sum of products. `tail` collects what the additions to `head` round away, `mass` the sizes of
 * the products, and `spread` what the factors' radii can move them. */
typedef struct {
    lanes head, tail, mass, spread;
} wide_sum;

INLINE wide_lanes load_wides(const crease_wides *from)
{
    return (wide_lanes){lanes_load(from->high), lanes_load(from->low), lanes_load(from->radius)};
}

INLINE void store_wides(crease_wides *to, wide_lanes x)
{
    lanes_store(to->high, x.high);
    lanes_store(to->low, x.low);
    lanes_store(to->radius, x.radius);
}

INLINE lanes lanes_negated(lanes x)
{
    return lanes_sub(lanes_all(0), x);
}

/* Knuth's exact addition: the result and *lost add up to a + b. */
INLINE lanes add_exactly(lanes *lost, lanes a, lanes b)
{
    lanes sum = lanes_add(a, b), b_part = lanes_sub(sum, a);
    *lost = lanes_add(lanes_sub(a, lanes_sub(sum, b_part)), lanes_sub(b, b_part));
    return sum;
}

INLINE wide_sum sum_from(wide_lanes x)
{
    return (wide_sum){x.high, x.low, lanes_add(lanes_abs(x.high), x.radius), x.radius};
}

INLINE void add_product(wide_sum *sum, wide_lanes a, wide_lanes b)
{
    lanes product = lanes_mul(a.high, b.high), carry;
    lanes rest = lanes_fused(a.high, b.high, lanes_negated(product));
    rest = lanes_fused(a.low, b.high, lanes_fused(a.high, b.low, rest));
    sum->head = add_exactly(&carry, sum->head, product);
    sum->tail = lanes_add(sum->tail, lanes_add(carry, rest));
    lanes a_size = lanes_add(lanes_abs(a.high), a.radius);
    lanes b_size = lanes_add(lanes_abs(b.high), b.radius);
    sum->mass = lanes_fused(a_size, b_size, sum->mass);
    sum->spread =
        lanes_add(sum->spread, lanes_fused(a_size, b.radius, lanes_mul(a.radius, b_size)));
}

/* Take n terms of mass M. Each `rest` is under 3u of its product and misses its true value by under
 * 6u^2 of it. Each carry is under uM. So the tail adds numbers of total size (n + 3) uM with n + 1
 * roundings, and in all under (n + 4)^2 u^2 M is lost; we allow twice that. The factor 1 + 2^-20
 * covers the roundings of the bound itself. The mass is 0 if every term is an exact zero, and
 * otherwise at least WIDE_FLOOR^2; the floor that is then added exceeds all that underflow loses.
 */
INLINE wide_lanes finish_sum(const wide_sum *sum, slong terms)
{
    wide_lanes result;
    result.high = add_exactly(&result.low, sum->head, sum->tail);
    lanes rounding = lanes_all((double)((terms + 4) * (terms + 4)) * 0x1p-105);
    lanes floor = lanes_min(lanes_mul(sum->mass, lanes_all(1 / WIDE_FLOOR)), lanes_all(WIDE_FLOOR));
    result.radius =
        lanes_fused(lanes_fused(rounding, sum->mass, sum->spread), lanes_all(1 + 0x1p-20), floor);
    return result;
}

static void combine(crease_wides *result, slong blocks, const crease_wide_term *terms, slong count)
{
    for (slong b = 0; b < blocks; b++) {
        wide_sum sum = sum_from(load_wides(result + b));
        for (slong t = 0; t < count; t++) {
            const crease_wide *factor = terms[t].factor;
            wide_lanes all = {lanes_all(factor->high), lanes_all(factor->low),
                              lanes_all(factor->radius)};
            add_product(&sum, all, load_wides(terms[t].row + b));
        }
        store_wides(result + b, finish_sum(&sum, count + 1));
    }
}

/* Laplace's expansion along each minor's last row. It needs no pivots, so lanes never diverge, and
 * no scaling of rows or columns changes its relative error. */
static void find_minors(crease_wides *minors, const crease_wides *matrix, int rows, int columns)
{
    for (uint64_t set = 1; set < UINT64_C(1) << columns; set++) {
        const int order = bit_count(set);
        if (order == 1)
            minors[set] = matrix[lowest_bit(set)];
        if (order == 1 || order > rows)
            continue;
        const crease_wides *row = matrix + (order - 1) * columns;
        wide_sum sum = {lanes_all(0), lanes_all(0), lanes_all(0), lanes_all(0)};
        lanes sign = lanes_all(order % 2 ? 1 : -1);
        for (uint64_t left = set; left; left &= left - 1, sign = lanes_negated(sign)) {
            wide_lanes entry = load_wides(row + lowest_bit(left));
            entry.high = lanes_mul(entry.high, sign);
            entry.low = lanes_mul(entry.low, sign);
            add_product(&sum, entry, load_wides(minors + (set ^ (left & -left))));
        }
        store_wides(minors + set, finish_sum(&sum, order));
    }
}

/* A / B = q + R / B for a first quotient q and R = A - qB, which is computed as a ball r. Let b be
 * the divisor's ball and s = r.high / b.high. If the margin |b.high| - 2 b.radius is positive, then
 * |B| is at least about that and about |b.high| / 2, so R / B is within
 * (r.radius + |s| b.radius) / margin + 5u |s| of s; we allow 2 and 8. Otherwise we divide by 0. */
static void divide(crease_wides *values, slong count, const crease_wides *divisor)
{
    const wide_lanes b = load_wides(divisor);
    const lanes zero = lanes_all(0);
    const lanes margin = lanes_max(lanes_fused(b.radius, lanes_all(-2), lanes_abs(b.high)), zero);
    for (slong k = 0; k < count; k++) {
        wide_lanes a = load_wides(values + k), quotient;
        lanes first = lanes_div(a.high, b.high);
        wide_sum sum = sum_from(a);
        add_product(&sum, (wide_lanes){lanes_negated(first), zero, zero}, b);
        wide_lanes r = finish_sum(&sum, 2);
        lanes second = lanes_div(r.high, b.high), size = lanes_abs(second);
        lanes moved = lanes_div(lanes_fused(size, b.radius, r.radius), margin);
        lanes rounded =
            lanes_fused(size, lanes_all(0x1p-50), lanes_min(r.radius, lanes_all(WIDE_FLOOR)));
        quotient.high = add_exactly(&quotient.low, first, second);
        quotient.radius = lanes_fused(moved, lanes_all(2), rounded);
        store_wides(values + k, quotient);
    }
}

#endif
