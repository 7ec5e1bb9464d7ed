/* Delimited text as rows of cells. */
#ifndef CREASE_FORMATS_POINTS_GRID_H
#define CREASE_FORMATS_POINTS_GRID_H

#include "base/file.h"
#include "formats/points.h"

typedef struct {
    slong number;       /* as a spreadsheet shows it, from 1 */
    slong first, count; /* of its cells, up to the last that is not empty */
} crease_grid_row;

/* Empty rows are left out. Cells have no blanks at either end. */
typedef struct {
    char separator;
    slong row_count, row_capacity, cell_count, cell_capacity, text_size, text_capacity;
    crease_grid_row *rows;
    slong *cells; /* where each starts in `text` */
    char *text;
    crease_grid_row open; /* the row being read */
} crease_grid;

/* Initialises grid. A line in the middle settles the separator: a tab, else a semicolon, a bar, a
 * comma, or blanks. Clear the grid either way. */
crease_status crease_grid_read(crease_grid *grid, const crease_source *source, crease_error *err);
void crease_grid_clear(crease_grid *grid);

/* "" beyond the end of the row. */
const char *crease_grid_cell(const crease_grid *grid, slong row, slong column);

/* A message leaves the file's name to the caller. */
crease_status crease_points_from_text(crease_points *points, const crease_source *source,
                                      const crease_points_options *options, crease_error *err);

/* Allocates `count` points, from `columns` columns of which one may be the label's. */
crease_status crease_points_allocate(crease_points *points, slong count, slong columns,
                                     bool labelled, crease_error *err);

/* The column, from 0, that text names by its number from 1 or as "last"; -1 if it names none. */
slong crease_column_by_number(const char *text, slong columns);

#endif
