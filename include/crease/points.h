/* Lists of exact points, with labels or without, from files or from memory. */
#ifndef CREASE_POINTS_H
#define CREASE_POINTS_H

#include <crease/number.h>

CREASE_BEGIN_DECLS

#define CREASE_MAX_COORDINATES 50000000

/* At least one point, each with the same number of coordinates, at least one. Never changes. */
typedef struct crease_points crease_points;

/* Whether the row above the points of a text file names the columns. */
typedef enum { CREASE_HEADER_AUTO, CREASE_HEADER_YES, CREASE_HEADER_NO } crease_header;

/* Zeroed options, or NULL, take every column as a coordinate. A column is given by its name, by its
 * number from 1, or as "last". */
typedef struct {
    const char *label;   /* the column or the array of labels; in `labels`, if that is given */
    bool label_optional; /* a file need not have that column */
    crease_header header;
    bool one_input;          /* an array with one axis lists points, not the coordinates of one */
    const char *coordinates; /* the columns to take, in order: "u,v" or "2-5,8" */
    const char *array;       /* which array of a .npz or .pt file holds the points */
    const char *labels;      /* the path of a second file, with a label for each point */
} crease_points_options;

/* Each of the next three sets *points to a new list, which the caller frees, or to NULL on failure.
 * They fail with CREASE_ELIMIT past CREASE_MAX_COORDINATES numbers in all. */

/* Reads the file at path, one point to a row; its content tells its format. Fails with
 * CREASE_EAMBIGUOUS if it has several readings. A message names the file, the row and the column.
 */
crease_status crease_points_read(crease_points **points, const char *path,
                                 const crease_points_options *options, crease_error *err);

/* Copies `count` points, `dim` apart, and their labels unless those are NULL. Point k gets row
 * k + 1. Fails with CREASE_ESHAPE unless count and dim are positive. */
crease_status crease_points_new(crease_points **points, const fmpq *coordinates, slong count,
                                slong dim, const char *const *labels, crease_error *err);

/* The same, with the count, the rows and the labels of `original`: its points in another space. */
crease_status crease_points_moved(crease_points **points, const crease_points *original,
                                  const fmpq *coordinates, slong dim, crease_error *err);

/* Accepts NULL. */
void crease_points_free(crease_points *points);

/* Both are 0 for NULL. */
slong crease_points_count(const crease_points *points);
slong crease_points_dim(const crease_points *points);

/* Of point k, from 0; NULL or 0 if there is no such point. What is returned lives as long as the
 * list. The coordinates of the later points follow those of point k without gaps. */
const fmpq *crease_points_at(const crease_points *points, slong k);
const char *crease_points_label(const crease_points *points, slong k); /* NULL without labels */
slong crease_points_row(const crease_points *points, slong k);         /* in its file, from 1 */

CREASE_END_DECLS

#endif
