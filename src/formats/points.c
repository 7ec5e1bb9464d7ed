#include "formats/points_grid.h"

#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "formats/npy.h"

crease_status crease_points_allocate(crease_points *points, slong count, slong columns,
                                     bool labelled, crease_error *err)
{
    slong dim = columns - labelled;
    if (count < 1 || dim < 1)
        return crease_fail(err, CREASE_EINPUT, "no %s", count < 1 ? "points" : "coordinates");
    if (dim > CREASE_MAX_COORDINATES / count)
        return crease_fail(err, CREASE_ELIMIT, "more than %d numbers", CREASE_MAX_COORDINATES);
    *points = (crease_points){.count = count,
                              .dim = dim,
                              .coordinates = crease_rationals_new(count * dim),
                              .labels = labelled ? crease_alloc(count, sizeof(char *)) : NULL,
                              .rows = crease_alloc(count, sizeof(slong))};
    return CREASE_OK;
}

slong crease_column_by_number(const char *text, slong columns)
{
    char *end;
    long number = strtol(text, &end, 10);
    if (strcmp(text, "last") == 0)
        return columns - 1;
    return !*end && number >= 1 && number <= columns ? number - 1 : -1;
}

static char *label_text(const fmpq_t value)
{
    return fmpz_is_one(fmpq_denref(value))
               ? fmpq_get_str(NULL, 10, value)
               : crease_format("%.17g", crease_number_get_double(value));
}

static crease_status read_array_row(crease_points *points, const crease_array *array, slong row,
                                    slong label, crease_error *err)
{
    slong columns = points->dim + (label >= 0), column = 0;
    fmpq *coordinate = points->coordinates + row * points->dim;
    fmpq_t value;
    fmpq_init(value);
    for (; column < columns && crease_array_get(value, array, row * columns + column); column++) {
        if (column == label)
            points->labels[row] = label_text(value);
        else
            fmpq_swap(coordinate++, value);
    }
    fmpq_clear(value);
    points->rows[row] = row + 1;
    if (column < columns)
        return crease_fail(err, CREASE_EINPUT, "row %ld, column %ld: NaN or infinity", row + 1,
                           column + 1);
    return CREASE_OK;
}

/* The first axis runs over the points, and the others flatten in C order. */
static crease_status from_npy(crease_points *points, const crease_source *source,
                              const crease_points_options *options, crease_error *err)
{
    crease_array array;
    crease_status status = crease_npy_parse(&array, source->bytes, source->size, err);
    if (status != CREASE_OK)
        return status;
    bool single = array.rank == 0 || (array.rank == 1 && !options->one_input);
    slong count = single ? 1 : array.shape[0], columns = count ? array.count / count : 0;
    slong label = options->label ? crease_column_by_number(options->label, columns) : -1;
    if (options->label && label < 0 && !options->label_optional)
        return crease_fail(err, CREASE_EINPUT,
                           "no column \"%s\": an array has no names, so give --label a number "
                           "from 1 to %ld",
                           options->label, columns);
    status = crease_points_allocate(points, count, columns, label >= 0, err);
    for (slong row = 0; status == CREASE_OK && row < count; row++)
        status = read_array_row(points, &array, row, label, err);
    return status;
}

crease_status crease_points_load(crease_points *points, const char *path,
                                 const crease_points_options *options, crease_error *err)
{
    *points = (crease_points){0};
    crease_source source;
    crease_status status = crease_source_read(&source, path, CREASE_MAX_POINT_BYTES, err);
    if (status == CREASE_OK) {
        status = crease_is_npy(source.bytes, source.size)
                     ? from_npy(points, &source, options, err)
                     : crease_points_from_text(points, &source, options, err);
        if (status != CREASE_OK)
            crease_error_locate(err, "%s", path);
    }
    crease_source_clear(&source);
    return status;
}

void crease_points_clear(crease_points *points)
{
    for (slong k = 0; points->labels && k < points->count; k++)
        flint_free(points->labels[k]);
    flint_free(points->labels);
    flint_free(points->rows);
    crease_rationals_free(points->coordinates, points->count * points->dim);
    *points = (crease_points){0};
}

/* Hands over `made`, or frees it after a failure. */
static crease_status deliver(crease_points **points, crease_points *made, crease_status status)
{
    *points = status == CREASE_OK ? made : NULL;
    if (status != CREASE_OK)
        crease_points_free(made);
    return status;
}

crease_status crease_points_read(crease_points **points, const char *path,
                                 const crease_points_options *options, crease_error *err)
{
    const crease_points_options none = {0};
    crease_points *made = crease_alloc(1, sizeof *made);
    return deliver(points, made, crease_points_load(made, path, options ? options : &none, err));
}

crease_status crease_points_new(crease_points **points, const fmpq *coordinates, slong count,
                                slong dim, const char *const *labels, crease_error *err)
{
    *points = NULL;
    if (!coordinates || count < 1 || dim < 1)
        return crease_fail(err, CREASE_ESHAPE, "no %s", count < 1 ? "points" : "coordinates");
    crease_points *made = crease_alloc(1, sizeof *made);
    crease_status status = crease_points_allocate(made, count, dim, false, err);
    if (status == CREASE_OK && labels)
        made->labels = crease_alloc(count, sizeof(char *));
    for (slong k = 0; status == CREASE_OK && k < count; k++) {
        made->rows[k] = k + 1;
        if (labels)
            made->labels[k] = crease_format("%s", labels[k] ? labels[k] : "");
        for (slong j = k * dim; j < (k + 1) * dim; j++)
            fmpq_set(made->coordinates + j, coordinates + j);
    }
    return deliver(points, made, status);
}

crease_status crease_points_moved(crease_points **points, const crease_points *original,
                                  const fmpq *coordinates, slong dim, crease_error *err)
{
    crease_status status =
        crease_points_new(points, coordinates, crease_points_count(original), dim,
                          original ? (const char *const *)original->labels : NULL, err);
    for (slong k = 0; *points && k < (*points)->count; k++)
        (*points)->rows[k] = crease_points_row(original, k);
    return status;
}

void crease_points_free(crease_points *points)
{
    if (points)
        crease_points_clear(points);
    flint_free(points);
}

slong crease_points_count(const crease_points *points)
{
    return points ? points->count : 0;
}

slong crease_points_dim(const crease_points *points)
{
    return points ? points->dim : 0;
}

static bool has_point(const crease_points *points, slong k)
{
    return points && k >= 0 && k < points->count;
}

const fmpq *crease_points_at(const crease_points *points, slong k)
{
    return has_point(points, k) ? points->coordinates + k * points->dim : NULL;
}

const char *crease_points_label(const crease_points *points, slong k)
{
    return has_point(points, k) && points->labels ? points->labels[k] : NULL;
}

slong crease_points_row(const crease_points *points, slong k)
{
    return has_point(points, k) ? points->rows[k] : 0;
}
