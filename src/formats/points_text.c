/* Points from delimited text: which rows are points, and which columns are coordinates. */
#include "formats/points_grid.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/fail.h"
#include "base/memory.h"

typedef struct {
    crease_grid grid;
    const crease_points_options *options;
    slong header, start; /* rows of the grid; header is -1 if there is none */
    slong from, to;      /* the columns that hold coordinates and labels */
    slong label;         /* or -1 */
    bool comma_is_mark;  /* some cell proves that a comma is the decimal mark */
} layout;

static const char *cell(const layout *l, slong row, slong column)
{
    return crease_grid_cell(&l->grid, row, column);
}

/* A comma is read as a decimal mark; the caller rules out its grouping thousands. */
static crease_status parse_cell(fmpq_t value, const char *text, crease_error *err)
{
    const char *comma = strchr(text, ',');
    if (comma && !strchr(text, '.')) {
        char *dotted = crease_format("%s", text);
        dotted[comma - text] = '.';
        crease_status status = crease_number_parse(value, dotted, strlen(dotted), NULL);
        flint_free(dotted);
        if (status == CREASE_OK)
            return status;
    }
    return crease_number_parse(value, text, strlen(text), err);
}

static bool is_number(const char *text)
{
    fmpq_t value;
    fmpq_init(value);
    crease_status status = parse_cell(value, text, NULL);
    fmpq_clear(value);
    return status != CREASE_EINPUT;
}

/* Whether text is spelt like 1,234, which may be a thousand and more or a little over one. */
static bool may_group_thousands(const char *text)
{
    text += strspn(text, "+-");
    size_t whole = strspn(text, "0123456789");
    return whole >= 1 && whole <= 3 && text[0] != '0' && text[whole] == ',' &&
           strspn(text + whole + 1, "0123456789") == 3 && text[whole + 4] == '\0';
}

static slong numbers_in(const layout *l, slong row)
{
    slong count = 0;
    for (slong column = 0; column < l->grid.rows[row].count; column++)
        count += is_number(cell(l, row, column));
    return count;
}

/* What a spreadsheet leaves of a failed formula, such as #DIV/0! or #N/A. */
static bool is_error_value(const char *text)
{
    return text[0] == '#' && !strchr(text, ' ') &&
           (strchr("!?", text[strlen(text) - 1]) || strncmp(text, "#N/", 3) == 0 ||
            (strlen(text) > 3 && !text[strspn(text, "#")]));
}

static bool is_comment(const char *first_cell)
{
    return first_cell[0] == '#' && !is_error_value(first_cell);
}

/* A spoilt number, which must be reported and never taken for the name of a column. */
static bool resembles_number(const char *text)
{
    static const char *const missing[] = {"nan", "inf", "infinity", "na", "n/a", "null", "none"};
    if (is_error_value(text))
        return true;
    text += strspn(text, "+-.");
    for (size_t k = 0; k < sizeof missing / sizeof *missing; k++)
        if (strcasecmp(text, missing[k]) == 0)
            return true;
    return isdigit((unsigned char)text[0]) && !text[strspn(text, "0123456789+-.,/eE ")];
}

/* A row is a point if it has a number, unless it is a comment, or a title: a row
 * that starts with text and is narrower than the points. */
static bool is_point(const layout *l, slong row, slong usual_width)
{
    slong count = l->grid.rows[row].count, first = 0, numbers = 0;
    while (!*cell(l, row, first))
        first++;
    if (is_comment(cell(l, row, first)))
        return false;
    for (slong column = first; column < count; column++)
        numbers += resembles_number(cell(l, row, column));
    return resembles_number(cell(l, row, first)) || (count >= usual_width && numbers > 0);
}

static bool is_label_name(const layout *l, const char *text)
{
    return strcasecmp(text, l->options->label ? l->options->label : "label") == 0 &&
           !is_number(text);
}

/* Whether the row reads 0, 1, 2, ... from `column` on, as pandas names columns by default. The
 * name of the label's column may stand anywhere among them. */
static bool counts_from_zero(const layout *l, slong row, slong column)
{
    slong next = 0;
    for (; column < l->grid.rows[row].count; column++) {
        char number[24];
        snprintf(number, sizeof number, "%ld", next);
        if (strcmp(cell(l, row, column), number) == 0)
            next++;
        else if (!is_label_name(l, cell(l, row, column)))
            return false;
    }
    return next > 0;
}

/* pandas writes every float with a mark or an exponent, which a point typed as 0,1 does not. */
static bool may_be_default_header(const layout *l, slong row)
{
    if (row + 1 == l->grid.row_count || !counts_from_zero(l, row, 0))
        return false;
    for (slong below = row + 1; l->grid.rows[row].count < 5 && below < l->grid.row_count; below++)
        for (slong column = 0; column < l->grid.rows[row].count; column++)
            if (!strpbrk(cell(l, below, column), ".,eE"))
                return false;
    return true;
}

static bool is_full_names(const layout *l, slong row, slong usual_width)
{
    return l->grid.rows[row].count == usual_width && !is_comment(cell(l, row, 0)) &&
           l->grid.rows[row].number + 1 ==
               l->grid.rows[FLINT_MIN(row + 1, l->grid.row_count - 1)].number &&
           l->grid.separator != ' ' && l->grid.separator != '\0';
}

static crease_status find_rows(layout *l, crease_error *err)
{
    slong rows = l->grid.row_count, start = 0;
    slong usual_width = rows ? l->grid.rows[(rows - 1) - (rows - 1) / 4].count : 0;
    while (start < rows && !is_point(l, start, usual_width))
        start++;
    /* Of several full rows of names, those after the first are spoilt points. */
    while (start > 1 && is_full_names(l, start - 1, usual_width) &&
           is_full_names(l, start - 2, usual_width))
        start--;
    crease_header header = l->options->header;
    bool named = start > 0 && l->grid.rows[start - 1].count >= usual_width;
    if (start < rows && !named && header != CREASE_HEADER_NO) {
        bool indexed = !*cell(l, start, 0) && start + 1 < rows && *cell(l, start + 1, 0);
        if (header == CREASE_HEADER_YES || (indexed && counts_from_zero(l, start, 1)) ||
            (counts_from_zero(l, start, 0) && numbers_in(l, start) < l->grid.rows[start].count))
            start++;
        else if (may_be_default_header(l, start))
            return crease_fail(err, CREASE_EAMBIGUOUS,
                               "row %ld may be a point, or the names 0, 1, ... that pandas gives "
                               "to columns; say which with --header yes or --header no",
                               l->grid.rows[start].number);
    }
    l->start = start;
    l->header = header == CREASE_HEADER_NO ? -1 : start - 1;
    return start < rows ? CREASE_OK : crease_fail(err, CREASE_EINPUT, "no row of numbers");
}

/* NumPy writes "# " before the header, which makes a cell of its own between blanks. */
static const char *column_name(const layout *l, slong column)
{
    if (l->header < 0)
        return "";
    bool apart = strcmp(cell(l, l->header, 0), "#") == 0 && l->grid.separator == ' ';
    const char *name = cell(l, l->header, column + apart);
    return column == 0 && name[0] == '#' ? name + strspn(name, "# ") : name;
}

/* The header sets the width if there is one, and otherwise the first point. Columns that are
 * empty on the left, and the unnamed index that pandas and R put first, are left out. */
static void find_columns(layout *l)
{
    slong named = 0;
    l->to = l->grid.rows[l->start].count;
    for (slong column = 0; l->header >= 0 && column < l->grid.rows[l->header].count; column++)
        named = *column_name(l, column) ? column + 1 : named;
    bool comment = l->header >= 0 && is_comment(cell(l, l->header, 0));
    if (named != l->to && (comment || named == 1 || l->grid.separator == ' '))
        l->header = -1;
    else if (named)
        l->to = named;
    for (bool unused = true; unused && l->from + 1 < l->to; l->from += unused) {
        const char *name = column_name(l, l->from);
        unused = !*name || strcmp(name, "Unnamed: 0") == 0;
        for (slong row = l->start; unused && l->header < 0 && row < l->grid.row_count; row++)
            unused = !*cell(l, row, l->from);
    }
}

static crease_status find_label(layout *l, crease_error *err)
{
    const char *wanted = l->options->label;
    l->label = -1;
    for (int exact = 1; wanted && exact >= 0 && l->label < 0; exact--) {
        for (slong column = 0; column < l->to; column++) {
            if ((exact ? strcmp : strcasecmp)(column_name(l, column), wanted) != 0 || !*wanted)
                continue;
            if (l->label >= 0)
                return crease_fail(err, CREASE_EAMBIGUOUS,
                                   "columns %ld and %ld are both named \"%s\"; give --label a "
                                   "number",
                                   l->label + 1, column + 1, wanted);
            l->label = column;
        }
    }
    if (wanted && l->label < 0)
        l->label = crease_column_by_number(wanted, l->to);
    if (l->label >= 0 || !wanted || l->options->label_optional)
        return CREASE_OK;
    if (l->header < 0)
        return crease_fail(err, CREASE_EINPUT,
                           "no column \"%s\": there is no header, so give --label a number from 1 "
                           "to %ld",
                           wanted, l->to);
    return crease_fail(
        err, CREASE_EINPUT, "no column \"%s\"; the header in row %ld runs from \"%s\" to \"%s\"",
        wanted, l->grid.rows[l->header].number, column_name(l, l->from), column_name(l, l->to - 1));
}

static void find_decimal_mark(layout *l)
{
    for (slong row = l->start; !l->comma_is_mark && row < l->grid.row_count; row++) {
        for (slong column = l->from; column < l->to; column++) {
            const char *text = cell(l, row, column);
            l->comma_is_mark |= strchr(text, ',') && !may_group_thousands(text) && is_number(text);
        }
    }
}

static crease_status read_coordinate(fmpq_t value, const layout *l, const char *text,
                                     crease_error *err)
{
    if (!*text)
        return crease_fail(err, CREASE_EINPUT, "the cell is empty");
    if (!l->comma_is_mark && may_group_thousands(text))
        return crease_fail(err, CREASE_EAMBIGUOUS,
                           "the comma in \"%s\" may mark decimals or thousands; save the file "
                           "with decimal points and no grouping",
                           text);
    if (l->comma_is_mark && strchr(text, '.'))
        return crease_fail(err, CREASE_EAMBIGUOUS,
                           "\"%s\" has a point, but other cells mark decimals with a comma", text);
    return parse_cell(value, text, err);
}

static crease_status read_point(crease_points *points, const layout *l, slong row,
                                crease_error *err)
{
    slong number = l->grid.rows[row].number, count = l->grid.rows[row].count;
    if (count > l->to || count < l->to - (l->label == l->to - 1))
        return crease_fail(err, CREASE_ESHAPE, "row %ld, column %ld: %s; row %ld has %ld columns",
                           number, count > l->to ? l->to + 1 : count + 1,
                           count > l->to ? "too many cells" : "a cell is missing",
                           l->grid.rows[l->header < 0 ? l->start : l->header].number, l->to);
    fmpq *value = points->coordinates + (row - l->start) * points->dim;
    points->rows[row - l->start] = number;
    if (l->label >= 0)
        points->labels[row - l->start] = crease_format("%s", cell(l, row, l->label));
    for (slong column = l->from; column < l->to; column++) {
        crease_status status =
            column == l->label ? CREASE_OK : read_coordinate(value++, l, cell(l, row, column), err);
        if (status != CREASE_OK)
            return crease_fail_at(err, status, "row %ld, column %ld", number, column + 1);
    }
    return CREASE_OK;
}

/* NumPy's footers and comments among the points. */
static void drop_comments(layout *l)
{
    slong kept = l->start;
    for (slong row = l->start; row < l->grid.row_count; row++) {
        const char *first = cell(l, row, 0);
        if (!is_comment(first) || (first[1] != ' ' && first[1] != '\0' && numbers_in(l, row) > 0))
            l->grid.rows[kept++] = l->grid.rows[row];
    }
    l->grid.row_count = kept;
}

crease_status crease_points_from_text(crease_points *points, const crease_source *source,
                                      const crease_points_options *options, crease_error *err)
{
    layout l = {.options = options};
    crease_status status = crease_grid_read(&l.grid, source, err);
    if (status == CREASE_OK)
        status = find_rows(&l, err);
    if (status == CREASE_OK) {
        find_columns(&l);
        drop_comments(&l);
        find_decimal_mark(&l);
        status = find_label(&l, err);
    }
    if (status == CREASE_OK)
        status = crease_points_allocate(points, l.grid.row_count - l.start,
                                        l.to - l.from + (l.label >= 0 && l.label < l.from),
                                        l.label >= 0, err);
    for (slong row = l.start; status == CREASE_OK && row < l.grid.row_count; row++)
        status = read_point(points, &l, row, err);
    crease_grid_clear(&l.grid);
    return status;
}
