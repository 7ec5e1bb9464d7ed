/* Files of points, one to a row: CSV or .npy. */
#ifndef CREASE_FORMATS_POINTS_H
#define CREASE_FORMATS_POINTS_H

#include <crease/number.h>

#define CREASE_MAX_POINT_BYTES ((size_t)1 << 30)
#define CREASE_MAX_COORDINATES 50000000

typedef struct {
    slong count, dim;
    fmpq *coordinates; /* dim apart */
    char **labels;     /* one per point, as the file spells it, or NULL */
    slong *rows;       /* where each point stands in the file, from 1 */
} crease_points;

typedef enum { CREASE_HEADER_AUTO, CREASE_HEADER_YES, CREASE_HEADER_NO } crease_header;

typedef struct {
    const char *label;   /* the name or the number of the column of labels, or NULL */
    bool label_optional; /* a file need not have that column */
    crease_header header;
    bool one_input; /* an array with one axis lists points, not the coordinates of one */
} crease_points_options;

/* Initialises points from the file at path, which must hold at least one. A message names the
 * file, the row and the column. Clear points either way; zeroed points may be cleared too. */
crease_status crease_points_read(crease_points *points, const char *path,
                                 const crease_points_options *options, crease_error *err);
void crease_points_clear(crease_points *points);

#endif
