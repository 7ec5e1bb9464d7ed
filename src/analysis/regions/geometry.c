/* The columns of numbers. A float is a sharp ball's middle, or else the exact value rounded. */
#include "analysis/regions/columns.h"

#include <stdlib.h>

#include <flint/fmpq_vec.h>

#include "analysis/regions/shape.h"
#include "base/memory.h"
#include "exact/echelon.h"

enum { ENCLOSURE_BITS = 80, LARGEST_EXPONENT = 1000 };

/* Halves a row of integers until the doubles hold it, which changes no direction or half-space. */
static void fit_doubles(fmpq *row, slong length)
{
    ulong bits = 0;
    for (slong k = 0; k < length; k++)
        bits = FLINT_MAX(bits, fmpz_bits(fmpq_numref(row + k)));
    for (slong k = 0; bits > LARGEST_EXPONENT && k < length; k++)
        fmpq_div_2exp(row + k, row + k, bits);
}

crease_status crease_get_halfspaces(listed_value *value, const crease_listed *region,
                                    crease_error *err)
{
    (void)err;
    const slong width = region->net->dim + 1;
    crease_shape shape;
    crease_shape_init(&shape, region->cursor, false);
    value->rows = shape.count;
    value->exact = crease_rationals_new(shape.count * width);
    for (slong i = 0; i < shape.count; i++) {
        crease_shape_whole_row(value->exact + i * width, &shape, i);
        if (region->floats)
            fit_doubles(value->exact + i * width, width);
    }
    crease_shape_clear(&shape);
    return CREASE_OK;
}

static int by_rationals(const void *a, const void *b, void *dim)
{
    int order = 0;
    for (slong j = 0; !order && j < *(const slong *)dim; j++)
        order = fmpq_cmp((const fmpq *)a + j, (const fmpq *)b + j);
    return order;
}

static int by_doubles(const void *a, const void *b, void *dim)
{
    const double *x = a, *y = b;
    int order = 0;
    for (slong j = 0; !order && j < *(const slong *)dim; j++)
        order = (x[j] > y[j]) - (x[j] < y[j]);
    return order;
}

/* The same direction in coprime integers. */
static void make_integral(fmpq *direction, slong dim)
{
    fmpz *integers = crease_integers_new(dim + 1);
    _fmpq_vec_get_fmpz_vec_fmpz(integers, integers + dim, direction, dim);
    crease_make_primitive(integers, dim);
    for (slong j = 0; j < dim; j++)
        fmpq_set_fmpz_frac(direction + j, integers + j, &(const fmpz){1});
    crease_integers_free(integers, dim + 1);
}

static void exact_generators(listed_value *value, const crease_listed *region,
                             crease_generator_kind kind, slong first)
{
    slong dim = region->net->dim;
    value->exact = crease_rationals_new(value->rows * dim);
    for (slong g = 0; g < value->rows; g++) {
        crease_cursor_exact_generator(value->exact + g * dim, region->cursor, first + g, NULL);
        if (kind != CREASE_VERTICES)
            make_integral(value->exact + g * dim, dim);
    }
    if (kind != CREASE_LINES)
        qsort_r(value->exact, (size_t)value->rows, (size_t)dim * sizeof(fmpq), by_rationals, &dim);
    for (slong g = 0; region->floats && kind != CREASE_VERTICES && g < value->rows; g++)
        fit_doubles(value->exact + g * dim, dim);
}

static double *round_generators(const crease_listed *region, crease_generator_kind kind,
                                slong first)
{
    const crease_ball *balls = NULL;
    slong dim = region->net->dim, count = 0;
    crease_cursor_generators(&balls, &count, region->cursor, kind, NULL);
    double *floats = cursor_take(region->cursor, count * dim, sizeof(double));
    for (slong g = 0; g < count; g++)
        crease_cursor_round(floats + g * dim, region->cursor, first + g, balls + g * dim);
    return floats;
}

static void float_generators(listed_value *value, const crease_listed *region,
                             crease_generator_kind kind, slong first)
{
    slong dim = region->net->dim;
    double *floats =
        kind == CREASE_VERTICES ? crease_cursor_rounded_vertices(region->cursor) : NULL;
    if (!floats)
        floats = round_generators(region, kind, first);
    value->data = floats;
    if (!region->arrays)
        qsort_r(floats, (size_t)value->rows, (size_t)dim * sizeof(double), by_doubles, &dim);
}

static crease_status generators(listed_value *value, const crease_listed *region,
                                crease_generator_kind kind, crease_error *err)
{
    crease_status status = crease_cursor_generators(NULL, &value->rows, region->cursor, kind, err);
    if (status != CREASE_OK)
        return status;
    const crease_incidence *incidence = &region->cursor->incidence;
    const slong first[] = {0, incidence->vertices, incidence->count};
    if (region->arrays || (region->floats && kind == CREASE_VERTICES))
        float_generators(value, region, kind, first[kind]);
    else
        exact_generators(value, region, kind, first[kind]);
    return CREASE_OK;
}

crease_status crease_get_vertices(listed_value *value, const crease_listed *region,
                                  crease_error *err)
{
    return generators(value, region, CREASE_VERTICES, err);
}

crease_status crease_get_rays(listed_value *value, const crease_listed *region, crease_error *err)
{
    return generators(value, region, CREASE_RAYS, err);
}

crease_status crease_get_lines(listed_value *value, const crease_listed *region, crease_error *err)
{
    return generators(value, region, CREASE_LINES, err);
}

static bool sharp_map(listed_value *weight, listed_value *bias, const crease_listed *region)
{
    const slong dim = region->net->dim, outputs = region->net->outputs;
    crease_ball *row = cursor_take(region->cursor, dim + 1, sizeof(crease_ball));
    double *floats = cursor_take(region->cursor, outputs * (dim + 1), sizeof(double));
    bool sharp = true;
    for (slong k = 0; k < outputs; k++) {
        crease_cursor_map(row, region->cursor, k, NULL);
        sharp &= take_middles(floats + k, row, 1);
        sharp &= take_middles(floats + outputs + k * dim, row + 1, dim);
    }
    bias->data = floats;
    weight->data = floats + outputs;
    return sharp;
}

crease_status crease_get_map(listed_value *values, const crease_listed *region, crease_error *err)
{
    (void)err;
    listed_value *weight = values, *bias = values + 1;
    if (region->floats && sharp_map(weight, bias, region))
        return CREASE_OK;
    const slong dim = region->net->dim, outputs = region->net->outputs;
    fmpq *row = crease_rationals_new(dim + 1);
    weight->exact = crease_rationals_new(outputs * dim);
    bias->exact = crease_rationals_new(outputs);
    for (slong k = 0; k < outputs; k++) {
        crease_cursor_exact_map(row, region->cursor, k, NULL);
        fmpq_swap(bias->exact + k, row);
        for (slong j = 0; j < dim; j++)
            fmpq_swap(weight->exact + k * dim + j, row + 1 + j);
    }
    crease_rationals_free(row, dim + 1);
    return CREASE_OK;
}

static void set_float(listed_value *value, const crease_listed *region, double x)
{
    double *data = cursor_take(region->cursor, 1, sizeof(double));
    *data = x;
    value->data = data;
}

crease_status crease_get_volume(listed_value *value, const crease_listed *region, crease_error *err)
{
    crease_ball volume = {INFINITY, INFINITY};
    const bool finite = crease_cursor_region(region->cursor)->bounded;
    crease_status status =
        finite && region->floats ? crease_cursor_volume(&volume, region->cursor, err) : CREASE_OK;
    if (status != CREASE_OK || !finite || ball_is_sharp(volume)) {
        set_float(value, region, volume.middle);
        return status;
    }
    value->exact = crease_rationals_new(1);
    return crease_cursor_exact_volume(value->exact, region->cursor, err);
}

static void set_bound(listed_value *value, const crease_listed *region, const mpfr_t bound,
                      mpfr_rnd_t outward)
{
    char text[64];
    set_float(value, region, mpfr_get_d(bound, outward));
    mpfr_snprintf(text, sizeof text, "%.20R*g", outward, bound);
    value->text = region->floats ? NULL : json_string(text);
}

crease_status crease_get_norm(listed_value *values, const crease_listed *region, crease_error *err)
{
    (void)err;
    MPFR_DECL_INIT(low, ENCLOSURE_BITS);
    MPFR_DECL_INIT(high, ENCLOSURE_BITS);
    crease_map_norm(low, high, region->cursor);
    set_bound(values, region, low, MPFR_RNDD);
    set_bound(values + 1, region, high, MPFR_RNDU);
    return CREASE_OK;
}

crease_status crease_get_inradius(listed_value *values, const crease_listed *region,
                                  crease_error *err)
{
    (void)err;
    MPFR_DECL_INIT(low, ENCLOSURE_BITS);
    MPFR_DECL_INIT(high, ENCLOSURE_BITS);
    crease_shape shape;
    crease_shape_init(&shape, region->cursor, false);
    crease_shape_inradius(low, high, &shape);
    crease_shape_clear(&shape);
    set_bound(values, region, low, MPFR_RNDD);
    set_bound(values + 1, region, high, MPFR_RNDU);
    return CREASE_OK;
}
