#include <crease/csv.h>

#include <csv.h>
#include <string.h>

#include "base/escape.h"

static bool start_cell(crease_csv *csv)
{
    if (!csv || !csv->stream)
        return false;
    if (csv->in_row)
        fputc(',', csv->stream);
    csv->in_row = true;
    return true;
}

void crease_csv_text(crease_csv *csv, const char *text)
{
    if (start_cell(csv) && text)
        crease_write_text(csv->stream, CREASE_MARKUP_CSV, text);
}

void crease_csv_cell(crease_csv *csv, const char *text)
{
    if (!start_cell(csv) || !text)
        return;
    if (strpbrk(text, ",\"["))
        csv_fwrite(csv->stream, text, strlen(text));
    else
        fputs(text, csv->stream);
}

void crease_csv_integer(crease_csv *csv, long value)
{
    if (start_cell(csv))
        fprintf(csv->stream, "%ld", value);
}

void crease_csv_end_row(crease_csv *csv)
{
    if (!csv || !csv->stream)
        return;
    fputc('\n', csv->stream);
    csv->in_row = false;
}
