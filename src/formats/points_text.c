/* Points from delimited text: which rows are points, and which columns are coordinates. */
#include "formats/points_grid.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/fail.h"
#include "base/memory.h"
#include "formats/points_readers.h"

typedef struct {
    crease_grid grid;
    const crease_points_options *options;
    slong header, start; /* rows of the grid; header is -1 if there is none */
    slong from, to;      /* the columns that hold coordinates and labels */
    crease_columns chosen;
    bool comma_is_mark; /* some cell proves that a comma is the decimal mark */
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

/* The bytes of the sign or the blank that text starts with, or 0 for a letter, a digit or the end.
 * Beyond ASCII these are the blocks of Unicode's punctuation, currencies and operators. */
static size_t sign_length(const char *text)
{
    static const char *const blocks[] = {"\xC2",     "\xE2\x80", "\xE2\x81", "\xE2\x82", "\xE2\x88",
                                         "\xE3\x80", "\xEF\xB9", "\xEF\xBB", "\xEF\xBC"};
    if (isascii((unsigned char)*text))
        return *text && !isalnum((unsigned char)*text);
    for (size_t k = 0; k < sizeof blocks / sizeof *blocks; k++) {
        size_t length = strlen(blocks[k]);
        if (strncmp(text, blocks[k], length) == 0 && text[length] &&
            strncmp(text, "\xC2\xB5", 2) != 0)
            return length + 1;
    }
    return 0;
}

static const char *past_signs(const char *text)
{
    for (size_t length; (length = sign_length(text)) > 0;)
        text += length;
    return text;
}

/* A number or a spoilt one, which must be reported and never taken for the name of a column: digits
 * among any signs, such as "[1" or "$5", or a decimal with a suffix, such as "1.5f". */
static bool resembles_number(const char *text)
{
    static const char *const missing[] = {"nan", "inf", "infinity", "na", "n/a", "null", "none"};
    if (is_error_value(text))
        return true;
    text = past_signs(text);
    for (size_t k = 0; k < sizeof missing / sizeof *missing; k++)
        if (strcasecmp(text, missing[k]) == 0)
            return true;
    size_t whole = strspn(text, "0123456789");
    if (whole == 0)
        return false;
    if (text[whole] == '.' && isdigit((unsigned char)text[whole + 1]) && !strchr(text, ' '))
        return true;
    while (*text && strchr("0123456789eE", *text))
        text = past_signs(text + 1);
    return !*text;
}

static slong number_like_from(const layout *l, slong row, slong column)
{
    slong count = 0;
    for (; column < l->grid.rows[row].count; column++)
        count += resembles_number(cell(l, row, column));
    return count;
}

/* Whether a "#" and a blank start the cell, or did before the row was cut at its blanks. */
static bool is_spaced_comment(const layout *l, const char *text)
{
    return text[0] == '#' && (text[1] == ' ' || (!text[1] && l->grid.separator == ' '));
}

/* A row is a point if it has a number, unless it is a title, which starts with text and is narrower
 * than the points, or a comment. What starts with "#" may also be a label. */
static bool is_point(const layout *l, slong row, slong usual_width)
{
    slong first = 0;
    while (!*cell(l, row, first))
        first++;
    const char *text = cell(l, row, first);
    bool full = l->grid.rows[row].count >= usual_width && number_like_from(l, row, first + 1) > 0;
    if (!is_comment(text))
        return full || resembles_number(text);
    bool only_numbers = !l->options->label && !l->options->coordinates;
    return full && !is_spaced_comment(l, text) && !(only_numbers && l->grid.separator == ' ');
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

/* The row before the points, unless that is one of some comments that follow a full header. */
static slong header_above(const layout *l, slong start, slong usual_width)
{
    slong row = start - 1;
    while (row >= 0 && is_spaced_comment(l, cell(l, row, 0)) &&
           (l->grid.rows[row].count != usual_width || numbers_in(l, row) > 0))
        row--;
    return row >= 0 && l->grid.rows[row].count == usual_width ? row : start - 1;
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
    /* Where the points start with text, a short row with a number is one of them. */
    while (start > 0 && start < rows && l->grid.separator != ' ' && *cell(l, start, 0) &&
           !resembles_number(cell(l, start, 0)) && !is_comment(cell(l, start - 1, 0)) &&
           l->grid.rows[start - 1].count < usual_width && number_like_from(l, start - 1, 1) > 0)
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
                               "to columns; say which with `header=yes` or `header=no`",
                               l->grid.rows[start].number);
    }
    l->start = start;
    l->header = header == CREASE_HEADER_NO ? -1 : header_above(l, start, usual_width);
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

static crease_status choose_columns(layout *l, crease_error *err)
{
    const char **names = l->header < 0 ? NULL : crease_alloc(l->to, sizeof *names);
    for (slong column = 0; names && column < l->to; column++)
        names[column] = column_name(l, column);
    l->chosen = (crease_columns){.from = l->from, .to = l->to, .names = names};
    crease_status status = crease_columns_choose(&l->chosen, l->options, err);
    l->chosen.names = NULL;
    flint_free(names);
    return status;
}

static void find_decimal_mark(layout *l)
{
    for (slong row = l->start; !l->comma_is_mark && row < l->grid.row_count; row++) {
        for (slong j = 0; j < l->chosen.dim; j++) {
            const char *text = cell(l, row, l->chosen.coordinates[j]);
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

/* A row ends at its last cell that is not empty, so it may lack those that are not coordinates.
 * Between blanks, only a closing label can be told to be the one that is missing. */
static slong least_width(const layout *l)
{
    slong least = l->grid.separator == ' ' ? l->to - (l->chosen.label == l->to - 1) : 0;
    for (slong j = 0; j < l->chosen.dim; j++)
        least = FLINT_MAX(least, l->chosen.coordinates[j] + 1);
    return least;
}

static crease_status refuse_cell(const layout *l, slong row, slong column, crease_status status,
                                 crease_error *err)
{
    slong number = l->grid.rows[row].number;
    bool words = row == l->start && *cell(l, row, column) && !l->options->coordinates;
    for (slong below = row; words && below < l->grid.row_count; below++)
        words = !is_number(cell(l, below, column));
    if (!words || l->chosen.dim == 1)
        return crease_fail_at(err, status, "row %ld, column %ld", number, column + 1);
    return crease_fail(
        err, status,
        "row %ld, column %ld: \"%.60s\" is not a number, nor is any cell below it; %s"
        "choose the columns with `coordinates`",
        number, column + 1, cell(l, row, column),
        l->options->label ? "" : "name it with `label`, or ");
}

static crease_status read_point(crease_points *points, const layout *l, slong row,
                                crease_error *err)
{
    slong number = l->grid.rows[row].number, count = l->grid.rows[row].count;
    if (count > l->to || count < least_width(l))
        return crease_fail(err, CREASE_ESHAPE, "row %ld, column %ld: %s; row %ld has %ld columns",
                           number, count > l->to ? l->to + 1 : count + 1,
                           count > l->to ? "too many cells" : "a cell is missing",
                           l->grid.rows[l->header < 0 ? l->start : l->header].number, l->to);
    fmpq *value = points->coordinates + (row - l->start) * points->dim;
    points->rows[row - l->start] = number;
    if (points->labels)
        points->labels[row - l->start] = crease_format("%s", cell(l, row, l->chosen.label));
    for (slong j = 0; j < points->dim; j++) {
        slong column = l->chosen.coordinates[j];
        crease_status status = read_coordinate(value + j, l, cell(l, row, column), err);
        if (status != CREASE_OK)
            return refuse_cell(l, row, column, status, err);
    }
    return CREASE_OK;
}

/* NumPy's headers and footers, and comments among the points. Where the first column holds labels,
 * a comment that would make a whole point may be one. */
static crease_status drop_comments(layout *l, crease_error *err)
{
    slong kept = l->start;
    for (slong row = 0; row < l->grid.row_count; row++) {
        const char *first = cell(l, row, 0);
        bool spaced = is_spaced_comment(l, first);
        bool labelled = l->chosen.label == 0 && l->grid.rows[row].count == l->to;
        if (spaced && labelled && l->grid.separator != ' ' && numbers_in(l, row) >= l->chosen.dim &&
            !counts_from_zero(l, row, 1))
            return crease_fail(
                err, CREASE_EAMBIGUOUS,
                "row %ld may be a comment, or a point labelled \"%.60s\"; remove the "
                "row, or the blank after its \"#\"",
                l->grid.rows[row].number, first);
        if (row >= l->start &&
            (!is_comment(first) || (!spaced && (labelled || numbers_in(l, row) > 0))))
            l->grid.rows[kept++] = l->grid.rows[row];
    }
    l->grid.row_count = kept;
    return CREASE_OK;
}

crease_status crease_points_from_text(crease_points *points, const crease_source *source,
                                      const crease_points_options *options, crease_error *err)
{
    layout l = {.options = options};
    crease_status status = crease_grid_read(&l.grid, source, true, err);
    if (status == CREASE_OK)
        status = find_rows(&l, err);
    if (status == CREASE_OK) {
        find_columns(&l);
        status = choose_columns(&l, err);
    }
    if (status == CREASE_OK)
        status = drop_comments(&l, err);
    if (status == CREASE_OK) {
        find_decimal_mark(&l);
        status = crease_points_allocate(points, l.grid.row_count - l.start, l.chosen.dim, err);
    }
    if (status == CREASE_OK && l.chosen.label >= 0)
        status = crease_labels_allocate(points, points->count, err);
    for (slong row = l.start; status == CREASE_OK && row < l.grid.row_count; row++)
        status = read_point(points, &l, row, err);
    flint_free(l.chosen.coordinates);
    crease_grid_clear(&l.grid);
    return status;
}
