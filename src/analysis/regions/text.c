/* Rows as CSV or JSON. A record is the text of each cell, or of each column's JSON value, with a
 * NUL after it. In CSV an enclosure takes two cells, and a list is JSON in one. */
#include "analysis/regions/listing.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include <crease/csv.h>

static json_t *entry(const listed_value *value, field_type type, slong at)
{
    if (type == FIELD_INTEGERS)
        return json_integer(((const int64_t *)value->data)[at]);
    if (type == FIELD_BOOLEANS)
        return json_boolean(((const int8_t *)value->data)[at]);
    if (!value->data)
        return crease_json_rational(value->exact + at);
    double x = ((const double *)value->data)[at];
    return isfinite(x) ? json_real(x) : json_string(x > 0 ? "inf" : "-inf");
}

/* Entry `at` of the array that has these axes before the entries or, for signs, before the text. */
static json_t *nested(const listed_value *value, field_type type, const slong *shape, int axes,
                      slong at)
{
    if (type == FIELD_SIGNS && axes == 1)
        return crease_json_signs((const int8_t *)value->data + at * *shape, *shape);
    if (axes == 0)
        return entry(value, type, at);
    json_t *list = json_array();
    for (slong k = 0; k < *shape; k++)
        json_array_append_new(list, nested(value, type, shape + 1, axes - 1, at * *shape + k));
    return list;
}

static json_t *field_json(const listed_value *value, const listed_field *field,
                          const crease_net *net)
{
    if (value->text)
        return json_incref(value->text);
    slong shape[3] = {value->rows};
    int listed = field->start != NULL, axes = crease_field_shape(shape + 1, field, net);
    return nested(value, field->type, shape + !listed, axes + listed, 0);
}

static json_t *column_json(const listed_value *values, const listed_column *column,
                           const crease_net *net)
{
    const listed_field *fields = column->fields;
    if (!column->get)
        return json_null();
    if (crease_column_fields(column) == 1)
        return field_json(values, fields, net);
    return json_pack("{s:o, s:o}", fields[0].key, field_json(values, fields, net), fields[1].key,
                     field_json(values + 1, fields + 1, net));
}

static int cells_of(const crease_listing *listing, const listed_column *column)
{
    return listing->format == CREASE_ROWS_CSV && column->split_in_csv ? 2 : 1;
}

/* Takes over the value, and returns text for free(). */
static char *cell_text(json_t *value, bool csv)
{
    char *text = csv && json_is_string(value)
                     ? strdup(json_string_value(value))
                     : json_dumps(value, JSON_ENCODE_ANY | (csv ? JSON_COMPACT : 0));
    json_decref(value);
    return crease_allocated(text);
}

static void emit(const crease_listing *listing, crease_cursor *cursor, const listed_value *values)
{
    char *texts[COLUMN_KINDS * COLUMN_FIELDS];
    int count = 0;
    size_t size = 0;
    for (int c = 0; c < listing->columns.count; c++, values += COLUMN_FIELDS) {
        const listed_column *column = listing->columns.at[c];
        for (int f = 0, cells = cells_of(listing, column); f < cells; f++) {
            json_t *value = cells == 1 ? column_json(values, column, listing->net)
                                       : field_json(values + f, column->fields + f, listing->net);
            texts[count] = cell_text(value, listing->format == CREASE_ROWS_CSV);
            size += strlen(texts[count++]) + 1;
        }
    }
    char *record = crease_cursor_emit(cursor, size);
    for (int k = 0; k < count; k++) {
        record = stpcpy(record, texts[k]) + 1;
        free(texts[k]);
    }
}

static void write_header(const crease_listing *listing)
{
    crease_csv csv = {.stream = listing->stream};
    for (int c = 0; c < listing->columns.count; c++) {
        const listed_column *column = listing->columns.at[c];
        for (int f = 0; f < cells_of(listing, column); f++)
            crease_csv_cell(&csv, column->split_in_csv ? column->fields[f].name : column->name);
    }
    crease_csv_end_row(&csv);
}

static void write_csv(const crease_listing *listing, const char *text)
{
    if (listing->written == 0)
        write_header(listing);
    crease_csv csv = {.stream = listing->stream};
    for (int c = 0; c < listing->columns.count; c++)
        for (int f = 0; f < cells_of(listing, listing->columns.at[c]); f++) {
            if (listing->columns.at[c]->get)
                crease_csv_cell(&csv, text);
            else
                crease_csv_integer(&csv, listing->written + 1);
            text += strlen(text) + 1;
        }
    crease_csv_end_row(&csv);
}

static void write_json(const crease_listing *listing, const char *text)
{
    FILE *stream = listing->stream;
    if (listing->format == CREASE_ROWS_JSON)
        fputs(listing->written ? ", " : "{\"rows\": [", stream);
    for (int c = 0; c < listing->columns.count; c++, text += strlen(text) + 1) {
        fprintf(stream, "%s\"%s\": ", c ? ", " : "{", listing->columns.at[c]->name);
        if (listing->columns.at[c]->get)
            fputs(text, stream);
        else
            fprintf(stream, "%ld", listing->written + 1);
    }
    fputs(listing->format == CREASE_ROWS_JSON ? "}" : "}\n", stream);
}

static crease_status stream_status(const crease_listing *listing, crease_error *err)
{
    return ferror(listing->stream)
               ? crease_fail(err, CREASE_EIO, "cannot write the rows: %s", strerror(errno))
               : CREASE_OK;
}

static crease_status write_row(crease_listing *listing, const void *record, crease_error *err)
{
    (listing->format == CREASE_ROWS_CSV ? write_csv : write_json)(listing, record);
    return stream_status(listing, err);
}

static crease_status finish(crease_listing *listing, bool complete, crease_error *err)
{
    if (listing->format == CREASE_ROWS_JSON) {
        json_t *fields = json_pack("{s:I, s:b, s:o}", "regions", (json_int_t)listing->written,
                                   "complete", complete, "notes", crease_json_notes(listing->net));
        fputs(listing->written ? "], " : "{\"rows\": [], ", listing->stream);
        json_dumpf(fields, listing->stream, JSON_EMBED);
        fputs("}\n", listing->stream);
        json_decref(fields);
    }
    return stream_status(listing, err);
}

const crease_row_writer crease_text_writer = {emit, write_row, finish};
