/* Lists of points, and the choice of a reader for a file of them. */
#include "formats/points_readers.h"

#include "base/fail.h"
#include "base/memory.h"

crease_status crease_points_allocate(crease_points *points, slong count, slong dim,
                                     crease_error *err)
{
    if (count < 1 || dim < 1)
        return crease_fail(err, CREASE_EINPUT, "no %s", count < 1 ? "points" : "coordinates");
    if (dim > CREASE_MAX_COORDINATES / count)
        return crease_fail(err, CREASE_ELIMIT, "more than %d numbers", CREASE_MAX_COORDINATES);
    *points = (crease_points){.count = count,
                              .dim = dim,
                              .coordinates = crease_rationals_new(count * dim),
                              .rows = crease_alloc(count, sizeof(slong))};
    return CREASE_OK;
}

crease_status crease_labels_allocate(crease_points *points, slong count, crease_error *err)
{
    if (count != points->count)
        return crease_fail(err, CREASE_ESHAPE, "%ld label%s for %ld point%s", count,
                           count == 1 ? "" : "s", points->count, points->count == 1 ? "" : "s");
    points->labels = crease_alloc(count, sizeof(char *));
    return CREASE_OK;
}

crease_status crease_points_from_source(crease_points *points, const crease_source *source,
                                        const crease_points_options *options, crease_error *err)
{
    if (crease_holds_arrays(source))
        return crease_points_from_arrays(points, source, options, err);
    if (options->array)
        return crease_fail(err, CREASE_EINPUT, "`array` does not apply: the file is text");
    return crease_points_from_text(points, source, options, err);
}

static crease_status labels_from_source(crease_points *points, const crease_source *source,
                                        const crease_points_options *options, crease_error *err)
{
    return crease_holds_arrays(source)
               ? crease_labels_from_arrays(points, source, options->label, err)
               : crease_labels_from_text(points, source, options->label, err);
}

typedef crease_status reader(crease_points *points, const crease_source *source,
                             const crease_points_options *options, crease_error *err);

static crease_status read_file(crease_points *points, const char *path, reader *read,
                               const crease_points_options *options, crease_error *err)
{
    crease_source source;
    crease_status status = crease_source_read(&source, path, CREASE_MAX_POINT_BYTES, err);
    if (status == CREASE_OK) {
        status = read(points, &source, options, err);
        if (status != CREASE_OK)
            crease_error_locate(err, "%s", path);
    }
    crease_source_clear(&source);
    return status;
}

static crease_status load(crease_points *points, const char *path,
                          const crease_points_options *options, crease_error *err)
{
    if (!path)
        return crease_fail(err, CREASE_EINPUT, "no file of points is named");
    crease_points_options own = *options;
    own.label = options->labels ? NULL : options->label;
    crease_status status = read_file(points, path, crease_points_from_source, &own, err);
    if (status == CREASE_OK && options->labels)
        status = read_file(points, options->labels, labels_from_source, options, err);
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
    return deliver(points, made, load(made, path, options ? options : &none, err));
}

crease_status crease_points_new(crease_points **points, const fmpq *coordinates, slong count,
                                slong dim, const char *const *labels, crease_error *err)
{
    *points = NULL;
    if (!coordinates || count < 1 || dim < 1)
        return crease_fail(err, CREASE_ESHAPE, "no %s", count < 1 ? "points" : "coordinates");
    crease_points *made = crease_alloc(1, sizeof *made);
    crease_status status = crease_points_allocate(made, count, dim, err);
    if (status == CREASE_OK && labels)
        status = crease_labels_allocate(made, count, err);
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
