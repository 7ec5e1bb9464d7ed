/* Delimited text as rows of cells. */
#ifndef CREASE_FORMATS_POINTS_GRID_H
#define CREASE_FORMATS_POINTS_GRID_H

#include "base/file.h"
#include "formats/points.h"

typedef struct {
    slong number;       /* as a spreadsheet shows it, from 1 */
    slong first, count; /* of its cells, up to the last that is not empty */
} crease_grid_row;

/* Empty rows are left out. Cells have no blanks at either end, and the typeset minus of a number
 * is a plain one. */
typedef struct {
    char separator;
    slong row_count, row_capacity, cell_count, cell_capacity, text_size, text_capacity;
    crease_grid_row *rows;
    slong *cells; /* where each starts in `text` */
    char *text;
    crease_grid_row open; /* the row being read */
} crease_grid;

/* Initialises grid. A line in the middle settles the separator: a tab, else a semicolon, a bar, a
 * comma or, if `blanks_separate`, blanks. Clear the grid either way. */
crease_status crease_grid_read(crease_grid *grid, const crease_source *source, bool blanks_separate,
                               crease_error *err);
void crease_grid_clear(crease_grid *grid);

/* "" beyond the end of the row. */
const char *crease_grid_cell(const crease_grid *grid, slong row, slong column);

#endif
