#include "report/sheet.h"

#include "base/escape.h"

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

static void write_cell(FILE *stream, const json_t *cell)
{
    if (json_is_string(cell)) {
        crease_write_text(stream, CREASE_MARKUP_CSV, json_string_value(cell));
    } else if (json_is_array(cell)) {
        for (size_t k = 0; k < json_array_size(cell); k++) {
            const json_t *item = json_array_get(cell, k);
            fputs(k ? " " : "", stream);
            fputs(json_is_array(item) ? "(" : "", stream);
            write_cell(stream, item);
            fputs(json_is_array(item) ? ")" : "", stream);
        }
    } else if (!json_is_null(cell)) {
        json_dumpf(cell, stream, JSON_ENCODE_ANY);
    }
}

static void write_line(FILE *stream, json_t *row, bool header)
{
    const char *key = NULL, *separator = "";
    json_t *cell = NULL;
    json_object_foreach(row, key, cell)
    {
        fputs(separator, stream);
        separator = ",";
        if (header)
            fputs(key, stream);
        else
            write_cell(stream, cell);
    }
    fputc('\n', stream);
}

void crease_sheet_write_csv(FILE *stream, const json_t *sheet)
{
    for (size_t r = 0; r < json_array_size(sheet); r++) {
        if (r == 0)
            write_line(stream, json_array_get(sheet, r), true);
        write_line(stream, json_array_get(sheet, r), false);
    }
}
