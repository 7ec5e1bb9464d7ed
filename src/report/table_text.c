/* The table for readers: LaTeX and Markdown, which differ only in spelling and layout. */
#include "report/table.h"

#include <string.h>

#include "base/escape.h"
#include "base/memory.h"
#include "report/sheet.h"

typedef struct {
    crease_markup markup;
    const char *math;  /* around a formula */
    const char *comma; /* between thousands */
    const char *times, *plus_minus, *percent, *dagger;
} dialect;

static const dialect latex = {CREASE_MARKUP_LATEX, "$", "{,}", " $\\times$ ", "\\pm", "\\%",
                              "$^\\dagger$"};
static const dialect markdown = {CREASE_MARKUP_MARKDOWN, "", ",", " × ", "±", "%", "†"};

static const struct {
    const char *heading;
    int places;
} columns[CREASE_COLUMN_BETTI + 1] = {
    {"Networks", 0}, {"Parameters", 0}, {"Regions", 1}, {"Average degree", 2},
    {"Bounded", 1},  {"Diameter", 1},   {NULL, 1}};

/* Appends text to a list of strings, and frees it. */
static void push(json_t *list, char *text)
{
    json_array_append_new(list, crease_sheet_cell(text));
}

static const char *text_at(const json_t *list, size_t index)
{
    return json_string_value(json_array_get(list, index));
}

static char *grouped_decimal(const fmpq_t value, int places, const dialect *spelling)
{
    char *plain = crease_number_decimal(value, places);
    size_t whole = strcspn(plain, ".");
    char *text = crease_alloc(2 * (slong)strlen(plain) + 1, 1), *end = text;
    for (size_t k = 0; plain[k]; k++) {
        if (k > 0 && k < whole && (whole - k) % 3 == 0)
            end = stpcpy(end, spelling->comma);
        *end++ = plain[k];
    }
    flint_free(plain);
    return text;
}

static int places_of(const crease_summary *table, crease_column column)
{
    if (table->each && (column == CREASE_COLUMN_REGIONS || column >= CREASE_COLUMN_DIAMETER))
        return 0;
    return table->layout.places < 0 ? columns[FLINT_MIN(column, CREASE_COLUMN_BETTI)].places
                                    : table->layout.places;
}

static char *decided_text(const crease_table_entry *entry, const crease_summary_row *row,
                          bool spread, int places, const dialect *spelling)
{
    char *centre = grouped_decimal(entry->centre, places, spelling), *text = NULL;
    char *first = grouped_decimal(row->median ? entry->least : entry->deviation, places, spelling);
    char *last = grouped_decimal(entry->greatest, places, spelling);
    const char *math = spelling->math;
    if (!spread)
        text = crease_format("%s%s%s", math, centre, math);
    else if (row->median)
        text = crease_format("%s%s%s (%s%s%s to %s%s%s)", math, centre, math, math, first, math,
                             math, last, math);
    else
        text = crease_format("%s%s %s %s%s", math, centre, spelling->plus_minus, first, math);
    flint_free(centre);
    flint_free(first);
    flint_free(last);
    return text;
}

static char *interval_text(crease_table_entry *entry, int places, const dialect *spelling)
{
    crease_round_outward(entry->lower, places, -1);
    crease_round_outward(entry->upper, places, 1);
    char *lower = grouped_decimal(entry->lower, places, spelling);
    char *upper = grouped_decimal(entry->upper, places, spelling);
    char *text = crease_format("%s[%s, %s]%s", spelling->math, lower, upper, spelling->math);
    flint_free(lower);
    flint_free(upper);
    return text;
}

static char *entry_text(const crease_summary *table, const crease_summary_row *row,
                        crease_column column, const dialect *spelling)
{
    if (column == CREASE_COLUMN_NETWORKS)
        return crease_format("%ld", row->count);
    int places = places_of(table, column);
    crease_table_entry entry;
    crease_entry_init(&entry, row, column);
    fmpq *shares[] = {entry.centre, entry.deviation, entry.least, entry.greatest};
    for (int k = 0; column == CREASE_COLUMN_BOUNDED && k < 4; k++)
        fmpq_mul_si(shares[k], shares[k], 100);
    bool alike = column == CREASE_COLUMN_PARAMETERS && fmpq_is_zero(entry.deviation);
    char *text = entry.decided ? decided_text(&entry, row, row->count > 1 && !alike,
                                              alike ? 0 : places, spelling)
                               : interval_text(&entry, places, spelling);
    crease_entry_clear(&entry);
    return text;
}

static char *betti_heading(int number, const dialect *spelling)
{
    static const char *const sides[] = {" below", "", " above"};
    return crease_format("%sb%s%d%s%s", spelling->math, *spelling->math ? "_" : "",
                         number % CREASE_STUDIED_BETTI, spelling->math,
                         sides[number / CREASE_STUDIED_BETTI]);
}

static json_t *headings(const crease_summary *table, const dialect *spelling)
{
    json_t *cells = json_array();
    if (table->each)
        push(cells, crease_format("Network"));
    if (table->grouped)
        push(cells, crease_format("Group"));
    push(cells, crease_format("Inputs"));
    push(cells, crease_format("Hidden"));
    for (int c = 0; c < table->layout.column_count; c++) {
        crease_column column = table->layout.columns[c];
        if (column >= CREASE_COLUMN_BETTI) {
            push(cells, betti_heading((int)column - CREASE_COLUMN_BETTI, spelling));
            continue;
        }
        bool marked = table->certifying && crease_column_is_certifiable(column);
        const char *heading = columns[column].heading;
        push(cells, column == CREASE_COLUMN_BOUNDED
                        ? crease_format("%s (%s)", heading, spelling->percent)
                        : crease_format("%s%s", heading, marked ? spelling->dagger : ""));
    }
    if (table->certifying)
        push(cells, crease_format("Certified"));
    return cells;
}

static json_t *row_cells(const crease_summary *table, const crease_summary_row *row,
                         const dialect *spelling)
{
    json_t *cells = json_array();
    if (table->each)
        push(cells, crease_escaped(spelling->markup, row->members[0]->name));
    if (table->grouped)
        push(cells, crease_escaped(spelling->markup, row->group));
    push(cells, crease_format("%ld", row->members[0]->dim));
    push(cells, crease_hidden_text(row->members[0], spelling->times));
    for (int c = 0; c < table->layout.column_count; c++)
        push(cells, entry_text(table, row, table->layout.columns[c], spelling));
    if (table->certifying)
        push(cells, crease_format("%s", row->certified ? "yes" : "no"));
    return cells;
}

/* The headings and then the rows, each a list of cells. */
static json_t *all_cells(const crease_summary *table, const dialect *spelling)
{
    json_t *lines = json_pack("[o]", headings(table, spelling));
    for (slong r = 0; r < table->row_count; r++)
        json_array_append_new(lines, row_cells(table, table->rows + r, spelling));
    return lines;
}

/* What a reader of the numbers must be told, a sentence to a line. */
static json_t *footnotes(const crease_summary *table, const dialect *spelling)
{
    bool several = false, undecided = false, rounded = false;
    for (const crease_summary_row *row = table->rows; row < table->rows + table->row_count; row++) {
        several |= row->count > 1;
        undecided |= !crease_row_is_decided(row);
        for (slong i = 0; i < row->count; i++)
            rounded |= row->members[i]->rounded;
    }
    json_t *notes = json_array();
    bool median = several && table->rows->median;
    if (median)
        push(notes, crease_format("Entries are median (least to greatest)."));
    else if (several)
        push(notes, crease_format("Entries are mean %s%s%s sample standard deviation.",
                                  spelling->math, spelling->plus_minus, spelling->math));
    if (undecided)
        push(notes,
             crease_format("An interval is proved to contain the %sdiameter.", median    ? "median "
                                                                               : several ? "mean "
                                                                                         : ""));
    if (table->certifying)
        push(notes, crease_format("%sIn certified rows, proved by certificates that crease-check "
                                  "accepted.",
                                  spelling->dagger));
    if (rounded)
        push(notes, crease_format("Some weights were rounded on reading; crease info says which."));
    if (!table->complete)
        push(notes, crease_format("Incomplete: %zu of the files given had to be left out.",
                                  json_array_size(table->left_out)));
    return notes;
}

/* The version, the options and the fingerprints, a line each. */
static void write_record(FILE *stream, const crease_summary *table, const char *lead)
{
    fprintf(stream, "%screase %s table%s", lead, crease_version(), *table->options ? " " : "");
    crease_write_text(stream, CREASE_MARKUP_PLAIN, table->options);
    for (const crease_summary_row *row = table->rows; row < table->rows + table->row_count; row++) {
        for (slong i = 0; i < row->count; i++) {
            fprintf(stream, "\n%s%s ", lead, row->members[i]->fingerprint);
            crease_write_text(stream, CREASE_MARKUP_PLAIN, row->members[i]->name);
        }
    }
    for (size_t i = 0; i < json_array_size(table->left_out); i++) {
        fprintf(stream, "\n%sleft out: ", lead);
        crease_write_text(stream, CREASE_MARKUP_PLAIN, text_at(table->left_out, i));
    }
    fputc('\n', stream);
}

void crease_table_write_latex(FILE *stream, const crease_summary *table)
{
    json_t *lines = all_cells(table, &latex), *notes = footnotes(table, &latex);
    size_t width = json_array_size(json_array_get(lines, 0));
    fputs("% Needs \\usepackage{booktabs}.\n\\begin{tabular}{", stream);
    for (size_t c = 0; c < width; c++)
        fputc(c == 0 && (table->each || table->grouped) ? 'l' : 'r', stream);
    fputs("}\n\\toprule\n", stream);
    for (size_t r = 0; r < json_array_size(lines); r++) {
        if (r > 1 && !table->each &&
            table->rows[r - 1].members[0]->dim != table->rows[r - 2].members[0]->dim)
            fputs("\\addlinespace\n", stream);
        for (size_t c = 0; c < width; c++)
            fprintf(stream, "%s%s", c ? " & " : "", text_at(json_array_get(lines, r), c));
        fputs(r ? " \\\\\n" : " \\\\\n\\midrule\n", stream);
    }
    fputs("\\bottomrule\n", stream);
    for (size_t i = 0; i < json_array_size(notes); i++)
        fprintf(stream, "\\multicolumn{%zu}{l}{\\footnotesize %s} \\\\\n", width,
                text_at(notes, i));
    fputs("\\end{tabular}\n", stream);
    write_record(stream, table, "% ");
    json_decref(lines);
    json_decref(notes);
}

static int characters(const char *text)
{
    int count = 0;
    for (; *text; text++)
        count += (*text & 0xC0) != 0x80;
    return count;
}

static void write_markdown_line(FILE *stream, const json_t *cells, const int *widths, bool named)
{
    for (size_t c = 0; c < json_array_size(cells); c++) {
        int padding = widths[c] - characters(text_at(cells, c));
        int after = c == 0 && named ? padding : 0;
        fprintf(stream, "| %*s%s%*s ", padding - after, "", text_at(cells, c), after, "");
    }
    fputs("|\n", stream);
}

static void write_markdown_rule(FILE *stream, size_t count, const int *widths, bool named)
{
    for (size_t c = 0; c < count; c++) {
        fputc('|', stream);
        for (int k = 0; k <= widths[c]; k++)
            fputc('-', stream);
        fputc(c == 0 && named ? '-' : ':', stream);
    }
    fputs("|\n", stream);
}

void crease_table_write_markdown(FILE *stream, const crease_summary *table)
{
    json_t *lines = all_cells(table, &markdown), *notes = footnotes(table, &markdown);
    size_t count = json_array_size(json_array_get(lines, 0));
    int widths[CREASE_COLUMNS + 4] = {0};
    for (size_t r = 0; r < json_array_size(lines); r++)
        for (size_t c = 0; c < count; c++)
            widths[c] = FLINT_MAX(widths[c], characters(text_at(json_array_get(lines, r), c)));
    for (size_t r = 0; r < json_array_size(lines); r++) {
        write_markdown_line(stream, json_array_get(lines, r), widths,
                            table->each || table->grouped);
        if (r == 0)
            write_markdown_rule(stream, count, widths, table->each || table->grouped);
    }
    for (size_t i = 0; i < json_array_size(notes); i++)
        fprintf(stream, "%s%s\n", i ? "" : "\n", text_at(notes, i));
    fputc('\n', stream);
    write_record(stream, table, "    "); /* In an indented block, nothing is markup. */
    json_decref(lines);
    json_decref(notes);
}
