/* Labels from a text file of their own: a row for each point, under an optional header. */
#include "formats/points_grid.h"

#include <string.h>
#include <strings.h>

#include "base/fail.h"
#include "base/memory.h"
#include "formats/points_readers.h"

static bool starts_as_number(const char *text)
{
    return strspn(text + strspn(text, "+-."), "0123456789") > 0;
}

/* A label may be any text, so the first row is a header only if no label repeats it, and it is one
 * row too many, or the one word among numbers, or a word that headers use. */
static bool is_header(const crease_grid *grid, slong column, slong points)
{
    static const char *const usual[] = {"label", "labels", "class", "target"};
    const char *first = crease_grid_cell(grid, 0, column);
    bool numbers = grid->row_count > 1;
    for (slong row = 1; row < grid->row_count; row++) {
        if (strcmp(crease_grid_cell(grid, row, column), first) == 0)
            return false;
        numbers &= starts_as_number(crease_grid_cell(grid, row, column));
    }
    for (size_t k = 0; k < sizeof usual / sizeof *usual; k++)
        if (strcasecmp(first, usual[k]) == 0)
            return true;
    return !starts_as_number(first) && (numbers || grid->row_count == points + 1);
}

/* Sets *named if the first row names the columns. */
static crease_status find_column(slong *column, bool *named, const crease_grid *grid,
                                 const char *label, crease_error *err)
{
    slong width = grid->rows[0].count;
    for (slong row = 1; row < grid->row_count; row++)
        if (grid->rows[row].count > width)
            return crease_fail(err, CREASE_ESHAPE, "row %ld has more cells than row %ld",
                               grid->rows[row].number, grid->rows[0].number);
    /* pandas and R put an index with no name first. */
    *named = width > 1 && grid->row_count > 1 && !*crease_grid_cell(grid, 0, 0) &&
             *crease_grid_cell(grid, 1, 0);
    *column = width - 1;
    if (!label && width > 1 + *named)
        return crease_fail(err, CREASE_EAMBIGUOUS,
                           "it has %ld columns; name that of the labels with `label`", width);
    if (!label)
        return CREASE_OK;
    const char **names = crease_alloc(width, sizeof *names);
    for (slong k = 0; k < width; k++)
        names[k] =
            starts_as_number(crease_grid_cell(grid, 0, k)) ? "" : crease_grid_cell(grid, 0, k);
    const crease_columns columns = {.to = width, .names = names};
    crease_status status = crease_columns_find(column, &columns, label, "label", err);
    *named |= status == CREASE_OK && strcasecmp(names[*column], label) == 0;
    flint_free(names);
    return status;
}

crease_status crease_labels_from_text(crease_points *points, const crease_source *source,
                                      const char *label, crease_error *err)
{
    crease_grid grid;
    slong column = 0;
    bool named = false;
    crease_status status = crease_grid_read(&grid, source, label != NULL, err);
    if (status == CREASE_OK && grid.row_count > 0)
        status = find_column(&column, &named, &grid, label, err);
    if (status == CREASE_OK && grid.row_count > 0)
        named = named || is_header(&grid, column, points->count);
    if (status == CREASE_OK && grid.row_count - named > points->count)
        status = crease_fail(
            err, CREASE_ESHAPE,
            "%ld labels for %ld points; any row but one header of words counts as a label",
            grid.row_count - named, points->count);
    if (status == CREASE_OK)
        status = crease_labels_allocate(points, grid.row_count - named, err);
    for (slong k = 0; status == CREASE_OK && k < points->count; k++)
        points->labels[k] = crease_format("%s", crease_grid_cell(&grid, k + named, column));
    crease_grid_clear(&grid);
    return status;
}
