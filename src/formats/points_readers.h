/* What the readers of points share. A message leaves the file's name to the caller, who also clears
 * the points after a failure. */
#ifndef CREASE_FORMATS_POINTS_READERS_H
#define CREASE_FORMATS_POINTS_READERS_H

#include "base/file.h"
#include "formats/points.h"

/* points.c */

/* Starts `count` points at the origin, with no labels. */
crease_status crease_points_allocate(crease_points *points, slong count, slong dim,
                                     crease_error *err);

/* Leaves the points zeroed. */
void crease_points_clear(crease_points *points);

/* Any file of points in memory. The option `labels` plays no part. */
crease_status crease_points_from_source(crease_points *points, const crease_source *source,
                                        const crease_points_options *options, crease_error *err);

/* points_columns.c */

/* The caller sets the first three fields. Columns count from 0. */
typedef struct {
    slong from, to;           /* the columns that are coordinates by default; none follow them */
    const char *const *names; /* of all the columns, or NULL */
    slong label;              /* or -1 */
    slong dim, capacity;
    slong *coordinates; /* to be freed with flint_free, after a failure too */
} crease_columns;

crease_status crease_columns_choose(crease_columns *columns, const crease_points_options *options,
                                    crease_error *err);

/* The one column that the text of `option` names. */
crease_status crease_columns_find(slong *column, const crease_columns *columns, const char *text,
                                  const char *option, crease_error *err);

/* points_text.c, points_arrays.c and points_labels.c */

crease_status crease_points_from_text(crease_points *points, const crease_source *source,
                                      const crease_points_options *options, crease_error *err);

/* Whether the file is .npy, .npz or PyTorch's, and so for the functions that name arrays. */
bool crease_holds_arrays(const crease_source *source);
crease_status crease_points_from_arrays(crease_points *points, const crease_source *source,
                                        const crease_points_options *options, crease_error *err);

/* Each labels points that have no labels, from the column or the array `label`, or for NULL from
 * the only one there is. */
crease_status crease_labels_from_text(crease_points *points, const crease_source *source,
                                      const char *label, crease_error *err);
crease_status crease_labels_from_arrays(crease_points *points, const crease_source *source,
                                        const char *label, crease_error *err);

/* Makes room for the labels, unless their count is not that of the points. */
crease_status crease_labels_allocate(crease_points *points, slong count, crease_error *err);

#endif
