#include "formats/points_grid.h"

#include <csv.h>
#include <ctype.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"

/* The separator that a line uses outside quotes, or 0. A semicolon outranks a comma, which may
 * then be a decimal mark. */
static char separator_in(const char *line, size_t length)
{
    static const char ranked[] = "\t;|, ";
    size_t best = sizeof ranked - 1;
    bool quoted = false;
    for (size_t k = 0; k < length; k++) {
        const char *found = strchr(ranked, line[k]);
        quoted ^= line[k] == '"';
        if (!quoted && found && (size_t)(found - ranked) < best)
            best = (size_t)(found - ranked);
    }
    return ranked[best];
}

/* Titles come first and notes last, so the middle line that has a digit is the one to ask. */
static char choose_separator(const char *text)
{
    slong lines = 0, wanted = -1;
    for (int pass = 0; pass < 2; pass++, wanted = lines / 2, lines = 0) {
        for (const char *at = text; *(at += strspn(at, " \t\r\n"));) {
            size_t length = strcspn(at, "\r\n"), trimmed = length;
            while (isblank((unsigned char)at[trimmed - 1]))
                trimmed--;
            if (strcspn(at, "0123456789\r\n") < length && lines++ == wanted)
                return separator_in(at, trimmed);
            at += length;
        }
    }
    return 0;
}

/* Copies a cell, with "-" for each U+2212 before a digit or a point, and returns its length. */
static size_t copy_cell(char *copy, const char *cell, size_t length)
{
    size_t used = 0;
    for (size_t k = 0; k < length; k++) {
        copy[used++] = cell[k];
        if (k + 3 < length && memcmp(cell + k, "\xE2\x88\x92", 3) == 0 &&
            (isdigit((unsigned char)cell[k + 3]) || cell[k + 3] == '.')) {
            copy[used - 1] = '-';
            k += 2;
        }
    }
    return used;
}

static void end_cell(void *bytes, size_t length, void *context)
{
    crease_grid *grid = context;
    const char *cell = bytes;
    for (; length > 0 && isspace((unsigned char)cell[0]); cell++)
        length--;
    while (length > 0 && isspace((unsigned char)cell[length - 1]))
        length--;
    if (length == 0 && grid->separator == ' ')
        return;
    grid->cells =
        crease_reserve(grid->cells, &grid->cell_capacity, grid->cell_count + 1, sizeof(slong));
    grid->text =
        crease_reserve(grid->text, &grid->text_capacity, grid->text_size + (slong)length + 1, 1);
    grid->cells[grid->cell_count++] = grid->text_size;
    if (length > 0)
        grid->open.count = grid->cell_count - grid->open.first;
    grid->text_size += (slong)copy_cell(grid->text + grid->text_size, cell, length) + 1;
}

static void end_row(int ending, void *context)
{
    crease_grid *grid = context;
    (void)ending;
    if (grid->open.count > 0) {
        grid->rows = crease_reserve(grid->rows, &grid->row_capacity, grid->row_count + 1,
                                    sizeof(crease_grid_row));
        grid->rows[grid->row_count++] = grid->open;
    }
    grid->cell_count = grid->open.first + grid->open.count;
    grid->open = (crease_grid_row){grid->open.number, grid->cell_count, 0};
}

static int never(unsigned char byte)
{
    (void)byte;
    return 0;
}

/* The parser is fed a line at a time, so that each row knows where it stands. */
static bool parse_lines(crease_grid *grid, struct csv_parser *parser, const char *at)
{
    while (*at && grid->cell_count <= 2 * (slong)CREASE_MAX_COORDINATES) {
        size_t length = strcspn(at, "\r\n");
        length += strncmp(at + length, "\r\n", 2) == 0 ? 2 : at[length] != 0;
        grid->open.number++;
        if (csv_parse(parser, at, length, end_cell, end_row, grid) != length)
            return false;
        at += length;
    }
    return csv_fini(parser, end_cell, end_row, grid) == 0;
}

crease_status crease_grid_read(crease_grid *grid, const crease_source *source, bool blanks_separate,
                               crease_error *err)
{
    *grid = (crease_grid){0};
    if (memchr(source->bytes, 0, source->size))
        return crease_fail(err, CREASE_EINPUT,
                           "neither arrays nor text in UTF-8 (it has NUL bytes, as UTF-16 and "
                           "workbooks do); save it as CSV in UTF-8");
    const char *text = (const char *)source->bytes + crease_source_bom(source);
    grid->separator = choose_separator(text);
    if (grid->separator == ' ' && !blanks_separate)
        grid->separator = 0;
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT_FINI | CSV_STRICT);
    csv_set_delim(&parser, grid->separator ? (unsigned char)grid->separator : ',');
    if (isblank((unsigned char)grid->separator))
        csv_set_space_func(&parser, never);
    bool parsed = parse_lines(grid, &parser, text);
    csv_free(&parser);
    if (grid->cell_count > 2 * (slong)CREASE_MAX_COORDINATES)
        return crease_fail(err, CREASE_ELIMIT, "more than %d numbers", CREASE_MAX_COORDINATES);
    if (!parsed)
        return crease_fail(err, CREASE_EINPUT, "row %ld: a quote is out of place or never closed",
                           grid->open.number);
    return CREASE_OK;
}

void crease_grid_clear(crease_grid *grid)
{
    flint_free(grid->rows);
    flint_free(grid->cells);
    flint_free(grid->text);
}

const char *crease_grid_cell(const crease_grid *grid, slong row, slong column)
{
    const crease_grid_row *cells = grid->rows + row;
    return column < cells->count ? grid->text + grid->cells[cells->first + column] : "";
}
