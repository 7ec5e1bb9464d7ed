#include "analysis/branch/norm.h"

#include <math.h>

#include <flint/fmpq_vec.h>
#include <flint/fmpz_mat.h>
#include <flint/fmpz_poly.h>

#include "base/memory.h"

enum { SQUARINGS = 8, BITS = 128 };

/* A matrix as `count` lines of `length` entries: its rows, or its columns. */
typedef struct {
    slong count, length, line_step, entry_step;
} lines;

static lines lines_of(slong rows, slong columns, bool by_rows)
{
    return by_rows ? (lines){rows, columns, columns, 1} : (lines){columns, rows, 1, columns};
}

/* Scaled to a Frobenius norm of at most 1, a matrix H has |H|^2 = |H H'|, and computing that
 * product loses at most `gamma` in norm, underflow included. gamma is twice what any one sum here
 * can lose, and the other half pays for the scaling and the roots. */
static double spectral_bound(double *entries, double *scratch, lines shape, int squarings,
                             double enough)
{
    const slong size = shape.count * shape.length;
    const double gamma = (double)(size + 8) * 0x1p-52;
    double squares = 0x1p-1000; /* more than underflow can lose */
    for (slong k = 0; k < size; k++)
        squares += entries[k] * entries[k];
    const double frobenius = sqrt(squares) * (1 + gamma);
    if (shape.count == 1 || squarings == 0 || frobenius < enough)
        return frobenius;
    for (slong k = 0; k < size; k++)
        entries[k] /= frobenius;
    for (slong a = 0; a < shape.count; a++)
        for (slong b = 0; b <= a; b++) {
            double sum = 0;
            for (slong k = 0; k < shape.length; k++)
                sum += entries[a * shape.line_step + k * shape.entry_step] *
                       entries[b * shape.line_step + k * shape.entry_step];
            scratch[a * shape.count + b] = scratch[b * shape.count + a] = sum;
        }
    const double share = fmax(enough, 0) / frobenius;
    const double square = spectral_bound(scratch, entries, lines_of(shape.count, shape.count, true),
                                         squarings - 1, share * share * (1 - 0x1p-20));
    return frobenius * (sqrt(square + gamma) + gamma) * (1 + gamma);
}

double crease_norm_bound(double *entries, double *scratch, slong rows, slong columns,
                         crease_norm norm, double enough)
{
    if (norm == CREASE_NORM_2)
        return spectral_bound(entries, scratch, lines_of(rows, columns, rows <= columns), SQUARINGS,
                              enough);
    const lines shape = lines_of(rows, columns, norm == CREASE_NORM_INF);
    double most = 0;
    for (slong a = 0; a < shape.count; a++) {
        double sum = 0;
        for (slong k = 0; k < shape.length; k++)
            sum += fabs(entries[a * shape.line_step + k * shape.entry_step]);
        most = sum > most ? sum : most;
    }
    return most * (1 + (double)(shape.length + 2) * 0x1p-52);
}

static void largest_sum(fmpz_t most, const fmpz *entries, lines shape)
{
    fmpz_t sum;
    fmpz_init(sum);
    for (slong a = 0; a < shape.count; a++) {
        fmpz_zero(sum);
        for (slong k = 0; k < shape.length; k++) {
            const fmpz *entry = entries + a * shape.line_step + k * shape.entry_step;
            (fmpz_sgn(entry) < 0 ? fmpz_sub : fmpz_add)(sum, sum, entry);
        }
        if (fmpz_cmp(sum, most) > 0)
            fmpz_swap(sum, most);
    }
    fmpz_clear(sum);
}

/* Sets poly to the polynomial whose roots, each simple, are the squares of the singular values
 * times 4^shift, and trace to a number that none exceeds. */
static void squares_as_roots(fmpz_poly_t poly, fmpz_t trace, const fmpz *entries, lines shape,
                             ulong shift)
{
    fmpz_mat_t gram;
    fmpz_mat_init(gram, shape.count, shape.count);
    for (slong a = 0; a < shape.count; a++)
        for (slong b = 0; b < shape.count; b++)
            for (slong k = 0; k < shape.length; k++)
                fmpz_addmul(fmpz_mat_entry(gram, a, b),
                            entries + a * shape.line_step + k * shape.entry_step,
                            entries + b * shape.line_step + k * shape.entry_step);
    fmpz_mat_trace(trace, gram);
    fmpz_mul_2exp(trace, trace, 2 * shift);
    fmpz_mat_charpoly(poly, gram);
    fmpz_mat_clear(gram);
    fmpz_poly_t common;
    fmpz_poly_init(common);
    fmpz_poly_derivative(common, poly);
    fmpz_poly_gcd(common, common, poly);
    fmpz_poly_divides(poly, poly, common);
    fmpz_poly_clear(common);
    const slong degree = fmpz_poly_degree(poly);
    for (slong k = 0; k < degree; k++)
        fmpz_mul_2exp(poly->coeffs + k, poly->coeffs + k, 2 * shift * (ulong)(degree - k));
}

/* Whether no root exceeds x. All are real, so that is when no derivative is negative there. */
static bool is_above_roots(const fmpz_poly_t poly, const fmpz_t x)
{
    fmpz_poly_t shifted;
    fmpz_poly_init(shifted);
    fmpz_poly_taylor_shift(shifted, poly, x);
    bool above = true;
    for (slong k = 0; k < shifted->length; k++)
        above &= fmpz_sgn(shifted->coeffs + k) >= 0;
    fmpz_poly_clear(shifted);
    return above;
}

/* Lowers x, which no root exceeds, to the least such integer, and returns whether that is a root.
 * From above, Newton's steps never pass the largest root; when one is below 1, that root is within
 * the degree. */
static bool descend_to_root(fmpz_t x, const fmpz_poly_t poly)
{
    fmpz_poly_t derivative;
    fmpz_poly_init(derivative);
    fmpz_poly_derivative(derivative, poly);
    fmpz *step = crease_integers_new(2), *rate = step + 1;
    do {
        fmpz_poly_evaluate_fmpz(step, poly, x);
        fmpz_poly_evaluate_fmpz(rate, derivative, x);
        fmpz_fdiv_q(step, step, rate);
        fmpz_sub(x, x, step);
    } while (!fmpz_is_zero(step));
    do
        fmpz_sub_ui(x, x, 1);
    while (is_above_roots(poly, x));
    fmpz_add_ui(x, x, 1);
    fmpz_poly_evaluate_fmpz(step, poly, x);
    const bool is_root = fmpz_is_zero(step);
    crease_integers_free(step, 2);
    fmpz_poly_clear(derivative);
    return is_root;
}

/* The singular values of an integer matrix are algebraic integers, so a rational one is an integer.
 * The largest is 0 or at least 1, so the shift leaves more than BITS bits in the quotient. */
static void spectral_norm(fmpq_t value, fmpq_t doubt, const fmpz *entries, const fmpz_t unit,
                          lines shape)
{
    const ulong shift = fmpz_bits(unit) + BITS + 1;
    fmpz_poly_t poly;
    fmpz_poly_init(poly);
    fmpz *square = crease_integers_new(2), *root = square + 1;
    squares_as_roots(poly, square, entries, shape, shift);
    const bool is_root = descend_to_root(square, poly), exact = is_root && fmpz_is_square(square);
    fmpz_sub_ui(square, square, !is_root);
    fmpz_sqrt(root, square);
    if (exact) {
        fmpq_set_fmpz_frac(value, root, unit);
    } else {
        fmpz_fdiv_q(root, root, unit);
        const ulong excess = fmpz_bits(root) - BITS;
        fmpz_fdiv_q_2exp(root, root, excess);
        fmpq_one(doubt);
        fmpq_mul_2exp(doubt, doubt, excess);
        fmpq_mul_fmpz(value, doubt, root);
        fmpq_div_2exp(doubt, doubt, shift);
    }
    fmpq_div_2exp(value, value, shift);
    crease_integers_free(square, 2);
    fmpz_poly_clear(poly);
}

void crease_norm_exact(fmpq_t value, fmpq_t doubt, const fmpq *entries, slong rows, slong columns,
                       crease_norm norm)
{
    const slong size = rows * columns;
    fmpz *whole = crease_integers_new(size + 2), *unit = whole + size, *sum = unit + 1;
    _fmpq_vec_get_fmpz_vec_fmpz(whole, unit, entries, size);
    fmpq_zero(doubt);
    if (norm == CREASE_NORM_2) {
        spectral_norm(value, doubt, whole, unit, lines_of(rows, columns, rows <= columns));
    } else {
        largest_sum(sum, whole, lines_of(rows, columns, norm == CREASE_NORM_INF));
        fmpq_set_fmpz_frac(value, sum, unit);
    }
    crease_integers_free(whole, size + 2);
}
