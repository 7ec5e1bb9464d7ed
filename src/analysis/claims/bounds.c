#include <crease/bounds.h>

#include "analysis/claims/logarithm.h"
#include "base/memory.h"

enum { DEGREE_DENOMINATOR = 10000 };

bool crease_architecture_is_valid(const crease_architecture *shape)
{
    bool valid = shape && shape->dim >= 1 && shape->dim < WORD_MAX && shape->layers >= 0 &&
                 (shape->widths || shape->layers == 0);
    for (slong l = 0; valid && l < shape->layers; l++)
        valid = shape->widths[l] >= 1 && shape->widths[l] < WORD_MAX;
    return valid;
}

/* Whether there is anything to compute. If not, the result is 0. */
static bool accepts(fmpz_t result, bool valid)
{
    if (result && !valid)
        fmpz_zero(result);
    return result && valid;
}

/* Turns C(n, j) into C(n, j + 1). */
static void next_binomial(fmpz_t binomial, slong n, slong j)
{
    fmpz_mul_si(binomial, binomial, n - j);
    fmpz_divexact_si(binomial, binomial, j + 1);
}

void crease_shallow_regions(fmpz_t regions, slong dim, slong width)
{
    if (!accepts(regions, dim >= 0 && width >= 0))
        return;
    fmpz_t binomial;
    fmpz_init_set_ui(binomial, 1);
    fmpz_zero(regions);
    for (slong j = 0; j <= FLINT_MIN(dim, width); j++) {
        fmpz_add(regions, regions, binomial);
        next_binomial(binomial, width, j);
    }
    fmpz_clear(binomial);
}

/* Any dim - k hyperplanes meet in a k-flat, which the others cut as an arrangement. */
void crease_shallow_cells(fmpz_t cells, slong dim, slong width, slong k)
{
    if (!accepts(cells, k >= 0 && k <= dim && dim - k <= width))
        return;
    fmpz_t flats;
    fmpz_init(flats);
    fmpz_bin_uiui(flats, (ulong)width, (ulong)(dim - k));
    crease_shallow_regions(cells, k, width - (dim - k));
    fmpz_mul(cells, cells, flats);
    fmpz_clear(flats);
}

void crease_shallow_average_degree(fmpq_t average, slong dim, slong width)
{
    if (!average)
        return;
    fmpq_zero(average);
    if (dim < 1 || width < 1)
        return;
    crease_shallow_cells(fmpq_numref(average), dim, width, dim - 1);
    fmpz_mul_ui(fmpq_numref(average), fmpq_numref(average), 2);
    crease_shallow_regions(fmpq_denref(average), dim, width);
    fmpq_canonicalise(average);
}

void crease_parameter_count(fmpz_t parameters, const crease_architecture *shape, slong outputs)
{
    if (!accepts(parameters, crease_architecture_is_valid(shape) && outputs >= 0))
        return;
    fmpz_t per_neuron;
    fmpz_init_set_si(per_neuron, shape->dim + 1);
    fmpz_zero(parameters);
    for (slong l = 0; l <= shape->layers; l++) {
        slong width = l < shape->layers ? shape->widths[l] : outputs;
        fmpz_addmul_ui(parameters, per_neuron, (ulong)width);
        fmpz_set_si(per_neuron, width + 1);
    }
    fmpz_clear(per_neuron);
}

/* Each layer cuts each region as an arrangement, in no more dimensions than the narrowest layer
 * before it. */
void crease_bound_montufar_2017(fmpz_t regions, const crease_architecture *shape)
{
    if (!accepts(regions, crease_architecture_is_valid(shape)))
        return;
    fmpz_t factor;
    fmpz_init(factor);
    fmpz_one(regions);
    for (slong l = 0, rank = shape->dim; l < shape->layers; l++) {
        crease_shallow_regions(factor, rank, shape->widths[l]);
        fmpz_mul(regions, regions, factor);
        rank = FLINT_MIN(rank, shape->widths[l]);
    }
    fmpz_clear(factor);
}

/* by_rank[r] counts regions whose image has dimension at most r. Each yields C(width, j) regions
 * with j <= r neurons off, whose image has dimension at most min(r, width - j). */
static fmpz *serra_layer(const fmpz *by_rank, slong top, slong width)
{
    fmpz *next = crease_integers_new(top + 1), *above = crease_integers_new(top + 2);
    fmpz *partial = crease_integers_new(top + 1);
    fmpz_t binomial;
    fmpz_init_set_ui(binomial, 1);
    for (slong r = top; r >= 0; r--)
        fmpz_add(above + r, above + r + 1, by_rank + r);
    for (slong j = 0; j <= FLINT_MIN(top, width); j++) {
        fmpz_set(partial + j, binomial);
        if (j > 0)
            fmpz_add(partial + j, partial + j, partial + j - 1);
        slong falls_from = FLINT_MAX(j, width - j + 1);
        if (falls_from <= top)
            fmpz_addmul(next + width - j, binomial, above + falls_from);
        next_binomial(binomial, width, j);
    }
    for (slong r = 0; r <= FLINT_MIN(top, width); r++)
        fmpz_addmul(next + r, by_rank + r, partial + FLINT_MIN(r, width - r));
    fmpz_clear(binomial);
    crease_integers_free(above, top + 2);
    crease_integers_free(partial, top + 1);
    return next;
}

void crease_bound_serra_2018(fmpz_t regions, const crease_architecture *shape)
{
    if (!accepts(regions, crease_architecture_is_valid(shape)))
        return;
    slong top = shape->layers ? FLINT_MIN(shape->dim, shape->widths[0]) : 0;
    fmpz *by_rank = crease_integers_new(top + 1);
    fmpz_one(by_rank + top);
    for (slong l = 0; l < shape->layers; l++) {
        fmpz *next = serra_layer(by_rank, top, shape->widths[l]);
        crease_integers_free(by_rank, top + 1);
        by_rank = next;
    }
    fmpz_zero(regions);
    for (slong r = 0; r <= top; r++)
        fmpz_add(regions, regions, by_rank + r);
    crease_integers_free(by_rank, top + 1);
}

/* Each layer but the last folds every coordinate floor(width / dim) times. */
bool crease_bound_montufar_2014(fmpz_t regions, const crease_architecture *shape)
{
    if (!regions || !crease_architecture_is_valid(shape))
        return false;
    for (slong l = 0; l + 1 < shape->layers; l++)
        if (shape->widths[l] < shape->dim)
            return false;
    fmpz_t folds;
    fmpz_init_set_ui(folds, 1);
    for (slong l = 0; l + 1 < shape->layers; l++)
        fmpz_mul_si(folds, folds, shape->widths[l] / shape->dim);
    fmpz_pow_ui(folds, folds, (ulong)shape->dim);
    slong last = shape->layers ? shape->widths[shape->layers - 1] : 0;
    crease_shallow_regions(regions, shape->dim, last);
    fmpz_mul(regions, regions, folds);
    fmpz_clear(folds);
    return true;
}

void crease_bound_diameter(fmpz_t diameter, const crease_architecture *shape)
{
    if (!accepts(diameter, crease_architecture_is_valid(shape)))
        return;
    fmpz_one(diameter);
    for (slong l = 0; l < shape->layers; l++)
        fmpz_mul_si(diameter, diameter, shape->widths[l] + 1);
    fmpz_sub_ui(diameter, diameter, 1);
}

void crease_bound_degree_log(fmpq_t average, const crease_architecture *shape)
{
    if (!average)
        return;
    fmpq_zero(average);
    if (!crease_architecture_is_valid(shape))
        return;
    fmpz_t regions;
    fmpz_init(regions);
    crease_bound_serra_2018(regions, shape);
    fmpz_set_ui(fmpq_denref(average), DEGREE_DENOMINATOR);
    crease_floor_log2_of_power(fmpq_numref(average), regions, fmpq_denref(average));
    /* The logarithm of any other integer is irrational. */
    bool power_of_two = fmpz_val2(regions) + 1 == fmpz_bits(regions);
    fmpz_add_ui(fmpq_numref(average), fmpq_numref(average), !power_of_two);
    fmpq_canonicalise(average);
    fmpz_clear(regions);
}

/* docs/degree.md has the proofs. */
void crease_bound_degree_depth(fmpz_t average, slong dim, slong layers)
{
    if (!accepts(average, dim >= 1 && layers >= 1))
        return;
    fmpz_set_si(average, dim);
    fmpz_mul_ui(average, average, 2);
    if (dim > 2 && layers > 1) {
        fmpz_mul_si(average, average, layers);
        fmpz_sub_ui(average, average, 4);
    }
}
