/* The walk of farkas.h in doubles, greedily. Nothing here is believed: a bad guess costs time. */
#include "exact/farkas.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"

/* Smaller values are likely to be rounding, and are not worth a pivot. */
static const double NOISE = 0x1p-40;

void crease_guesser_init(crease_guesser *guesser, slong size, slong most_rows)
{
    *guesser = (crease_guesser){.size = size,
                                .basis = crease_alloc(size, sizeof(slong)),
                                .rays = crease_alloc(size * size, sizeof(double)),
                                .in_basis = crease_alloc(most_rows, sizeof(bool))};
    crease_guesser_reset(guesser);
}

void crease_guesser_clear(crease_guesser *guesser)
{
    flint_free(guesser->basis);
    flint_free(guesser->rays);
    flint_free(guesser->in_basis);
}

void crease_guesser_reset(crease_guesser *guesser)
{
    slong size = guesser->size;
    memset(guesser->rays, 0, (size_t)(size * size) * sizeof(double));
    for (slong k = 0; k < size; k++)
        guesser->in_basis[guesser->basis[k]] = false;
    for (slong k = 0; k < size; k++) {
        guesser->basis[k] = k;
        guesser->in_basis[k] = true;
        guesser->rays[k * size + k] = 1;
    }
}

void crease_roughen(double *rough, const fmpz *exact, slong size)
{
    slong top = 0;
    for (slong i = 0; i < size; i++)
        top = FLINT_MAX(top, (slong)fmpz_bits(exact + i));
    for (slong i = 0; i < size; i++) {
        slong exponent = 0;
        double mantissa = fmpz_get_d_2exp(&exponent, exact + i);
        rough[i] = exponent - top < -900 ? 0 : ldexp(mantissa, (int)(exponent - top));
    }
}

static double value_on(crease_signed_row row, const double *ray, slong size)
{
    double sum = 0;
    for (slong i = 0; i < size; i++)
        sum += row.rough[i] * ray[i];
    return row.sign * sum;
}

/* How far value is from what the condition allows, in favour of rows that move only once: a free
 * row never returns to the basis, and a vanishing one never leaves it. */
static double urgency(double value, bool must_be_zero)
{
    if (!must_be_zero)
        return -value;
    return fabs(value) > NOISE ? 0x1p20 * fabs(value) : 0;
}

/* The place of the worst multiplier, or -1. Its ray is turned so that form is negative on it. */
static slong choose_leaving(crease_guesser *guesser, const crease_cell_rows *cell,
                            crease_signed_row form)
{
    slong size = guesser->size, chosen = -1;
    double worst = NOISE;
    bool turn = false;
    for (slong k = 0; k < size; k++) {
        crease_row_condition condition = cell->conditions[guesser->basis[k]];
        if (condition == CREASE_ROW_VANISHING)
            continue;
        double multiplier = value_on(form, guesser->rays + k * size, size);
        double score = urgency(multiplier, condition == CREASE_ROW_FREE);
        if (score > worst) {
            worst = score;
            chosen = k;
            turn = multiplier > 0;
        }
    }
    for (slong i = 0; turn && i < size; i++)
        guesser->rays[chosen * size + i] *= -1;
    return chosen;
}

/* The row that ray breaks most, or -1. */
static slong choose_entering(const crease_guesser *guesser, const crease_cell_rows *cell,
                             const double *ray)
{
    slong chosen = -1;
    double worst = NOISE;
    for (slong r = 0; r < cell->count; r++) {
        if (guesser->in_basis[r] || cell->conditions[r] == CREASE_ROW_FREE)
            continue;
        double score = urgency(value_on(cell->rows[r], ray, cell->size),
                               cell->conditions[r] == CREASE_ROW_VANISHING);
        if (score > worst) {
            worst = score;
            chosen = r;
        }
    }
    return chosen;
}

/* ray += factor * other, scaled to a largest entry of 1. */
static void shear(double *ray, double factor, const double *other, slong size)
{
    double largest = NOISE;
    for (slong i = 0; i < size; i++) {
        ray[i] += factor * other[i];
        largest = fabs(ray[i]) > largest ? fabs(ray[i]) : largest;
    }
    double scale = 1 / largest;
    for (slong i = 0; i < size; i++)
        ray[i] *= scale;
}

static void pivot(crease_guesser *guesser, const crease_cell_rows *cell, slong place, slong row)
{
    slong size = guesser->size;
    double *ray = guesser->rays + place * size, value = value_on(cell->rows[row], ray, size);
    for (slong k = 0; k < size; k++) {
        double *other = guesser->rays + k * size;
        if (k != place)
            shear(other, -value_on(cell->rows[row], other, size) / value, ray, size);
    }
    for (slong i = 0; value < 0 && i < size; i++)
        ray[i] = -ray[i];
    guesser->in_basis[guesser->basis[place]] = false;
    guesser->in_basis[row] = true;
    guesser->basis[place] = row;
}

void crease_guess_evidence(crease_farkas *evidence, crease_guesser *guesser,
                           const crease_cell_rows *cell, crease_signed_row form)
{
    slong size = guesser->size, place = -1;
    evidence->finding = CREASE_FORM_UNKNOWN;
    /* The greedy rule can cycle, hence the budget. */
    for (slong budget = 8 * cell->count; budget > 0; budget--) {
        place = choose_leaving(guesser, cell, form);
        slong row = place < 0 ? -1 : choose_entering(guesser, cell, guesser->rays + place * size);
        if (row < 0) {
            evidence->finding = place < 0 ? CREASE_FORM_POSITIVE : CREASE_FORM_REACHES_NEGATIVE;
            break;
        }
        pivot(guesser, cell, place, row);
    }
    memcpy(evidence->basis, guesser->basis, (size_t)size * sizeof(slong));
    if (place >= 0) {
        evidence->basis[size - 1] = guesser->basis[place];
        evidence->basis[place] = guesser->basis[size - 1];
    }
}
