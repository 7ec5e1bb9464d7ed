#include "report/sheet.h"

#include <stdlib.h>

#include "base/memory.h"
#include <crease/csv.h>

json_t *crease_sheet_cell(char *text)
{
    json_t *cell = crease_json_text(text);
    flint_free(text);
    return cell;
}

json_t *crease_sheet_nearest(const fmpq_t value)
{
    if (fmpz_is_one(fmpq_denref(value)) && fmpz_fits_si(fmpq_numref(value)))
        return crease_json_integer(fmpq_numref(value));
    json_t *number = json_real(crease_number_get_double(value));
    return number ? number : crease_sheet_cell(crease_number_decimal(value, 0));
}

/* A cell of our own making: numbers, which may be strings, and lists of them. */
static void spell(FILE *text, const json_t *cell)
{
    if (json_is_string(cell))
        fputs(json_string_value(cell), text);
    else if (!json_is_array(cell) && !json_is_null(cell))
        json_dumpf(cell, text, JSON_ENCODE_ANY);
    for (size_t k = 0; k < json_array_size(cell); k++) {
        const json_t *item = json_array_get(cell, k);
        fputs(k ? " " : "", text);
        fputs(json_is_array(item) ? "(" : "", text);
        spell(text, item);
        fputs(json_is_array(item) ? ")" : "", text);
    }
}

static void write_cell(crease_csv *csv, const json_t *cell)
{
    if (json_is_string(cell)) {
        crease_csv_text(csv, json_string_value(cell));
        return;
    }
    char *bytes = NULL;
    size_t size = 0;
    FILE *text = crease_allocated(open_memstream(&bytes, &size));
    spell(text, cell);
    crease_csv_cell(csv, crease_allocated(fclose(text) == 0 ? bytes : NULL));
    free(bytes);
}

static void write_line(crease_csv *csv, json_t *row, bool header)
{
    const char *key = NULL;
    json_t *cell = NULL;
    json_object_foreach(row, key, cell)
    {
        if (header)
            crease_csv_cell(csv, key);
        else
            write_cell(csv, cell);
    }
    crease_csv_end_row(csv);
}

void crease_sheet_write_csv(FILE *stream, const json_t *sheet, const crease_run *run)
{
    crease_csv csv = {.stream = stream};
    for (size_t r = 0; r < json_array_size(sheet) && !crease_run_stopped(run); r++) {
        if (r == 0)
            write_line(&csv, json_array_get(sheet, r), true);
        write_line(&csv, json_array_get(sheet, r), false);
    }
}
