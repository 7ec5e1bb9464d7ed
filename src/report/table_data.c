/* The table for programs: CSV and JSON. */
#include "report/table.h"

#include "base/memory.h"
#include "report/sheet.h"

static void add_decimal(json_t *cells, crease_column column, const char *suffix, const fmpq *value,
                        int places)
{
    char key[64];
    snprintf(key, sizeof key, "%s_%s", crease_column_fields[column], suffix);
    json_object_set_new(
        cells, key, value ? crease_sheet_cell(crease_number_decimal(value, places)) : json_null());
}

void crease_sheet_add_entry(json_t *cells, const crease_summary_row *row, crease_column column,
                            int places)
{
    if (column == CREASE_COLUMN_NETWORKS) {
        json_object_set_new(cells, "networks", json_integer(row->count));
        return;
    }
    crease_table_entry entry;
    crease_entry_init(&entry, row, column);
    add_decimal(cells, column, row->median ? "median" : "mean", entry.decided ? entry.centre : NULL,
                places);
    if (row->median) {
        add_decimal(cells, column, "min", entry.decided ? entry.least : NULL, places);
        add_decimal(cells, column, "max", entry.decided ? entry.greatest : NULL, places);
    } else {
        add_decimal(cells, column, "sd", entry.decided ? entry.deviation : NULL, places);
    }
    if (column == CREASE_COLUMN_DIAMETER) {
        crease_round_outward(entry.lower, places, -1);
        crease_round_outward(entry.upper, places, 1);
        add_decimal(cells, column, "lower", entry.lower, places);
        add_decimal(cells, column, "upper", entry.upper, places);
    }
    crease_entry_clear(&entry);
}

void crease_sheet_add_architecture(json_t *cells, const crease_summary_row *row)
{
    json_object_set_new(cells, "input_dim", json_integer(row->members[0]->dim));
    json_object_set_new(cells, "hidden",
                        crease_sheet_cell(crease_hidden_text(row->members[0], " x ")));
}

static json_t *fingerprints_cell(const crease_summary_row *row)
{
    char *text = crease_alloc(65 * row->count + 1, 1);
    for (slong i = 0; i < row->count; i++)
        snprintf(text + 65 * i, 66, "%s%s", row->members[i]->fingerprint,
                 i + 1 < row->count ? " " : "");
    return crease_sheet_cell(text);
}

/* The fields of the table's columns that certificates prove in this row. */
static json_t *certified_fields(const crease_summary *table, const crease_summary_row *row)
{
    json_t *fields = json_array();
    for (int c = 0; c < table->layout.column_count; c++)
        if (row->certified && crease_column_is_certifiable(table->layout.columns[c]))
            json_array_append_new(fields,
                                  json_string(crease_column_fields[table->layout.columns[c]]));
    return fields;
}

static json_t *csv_row(const crease_summary *table, const crease_summary_row *row)
{
    json_t *cells = json_object();
    if (table->each)
        json_object_set_new(cells, "network", crease_json_text(row->members[0]->name));
    if (row->group)
        json_object_set_new(cells, "group", crease_json_text(row->group));
    crease_sheet_add_architecture(cells, row);
    for (int c = 0; c < table->layout.column_count; c++) {
        crease_column column = table->layout.columns[c];
        crease_sheet_add_entry(cells, row, column,
                               table->layout.places < 0 ? CREASE_SHEET_PLACES
                                                        : table->layout.places);
        char key[64];
        snprintf(key, sizeof key, "%s_certified", crease_column_fields[column]);
        if (table->certifying && crease_column_is_certifiable(column))
            json_object_set_new(cells, key, json_boolean(row->certified));
    }
    json_object_set_new(cells, "complete", json_boolean(table->complete));
    json_object_set_new(cells, "command",
                        crease_sheet_cell(crease_format(
                            "crease table%s%s", *table->options ? " " : "", table->options)));
    json_object_set_new(cells, "version", json_string(crease_version()));
    json_object_set_new(cells, "fingerprints", fingerprints_cell(row));
    return cells;
}

void crease_table_write_csv(FILE *stream, const crease_summary *table)
{
    json_t *sheet = json_array();
    for (slong r = 0; r < table->row_count; r++)
        json_array_append_new(sheet, csv_row(table, table->rows + r));
    crease_sheet_write_csv(stream, sheet, NULL);
    json_decref(sheet);
}

static json_t *json_entry(const crease_summary_row *row, crease_column column)
{
    crease_table_entry entry;
    crease_entry_init(&entry, row, column);
    json_t *centre = entry.decided ? crease_sheet_nearest(entry.centre) : NULL;
    json_t *exact = entry.decided ? crease_json_rational(entry.centre) : NULL;
    json_t *fields =
        row->median ? json_pack("{s:o?, s:o?, s:o?, s:o?}", "median", centre, "min",
                                entry.decided ? crease_sheet_nearest(entry.least) : NULL, "max",
                                entry.decided ? crease_sheet_nearest(entry.greatest) : NULL,
                                "exact_median", exact)
                    : json_pack("{s:o?, s:o?, s:o?}", "mean", centre, "sd",
                                entry.decided ? crease_sheet_nearest(entry.deviation) : NULL,
                                "exact_mean", exact);
    if (column == CREASE_COLUMN_DIAMETER) {
        json_object_set_new(fields, "lower", crease_sheet_nearest(entry.lower));
        json_object_set_new(fields, "upper", crease_sheet_nearest(entry.upper));
    }
    crease_entry_clear(&entry);
    return fields;
}

static json_t *json_member(const crease_summary *table, const crease_measurement *member)
{
    fmpq_t degree;
    fmpq_init(degree);
    crease_counts_average_degree(degree, &member->counts);
    json_t *fields = json_pack(
        "{s:o, s:s, s:o, s:o, s:o, s:o?, s:O}", "file", crease_json_text(member->name),
        "fingerprint", member->fingerprint, "regions", crease_json_integer(member->counts.regions),
        "bounded_regions", crease_json_integer(member->counts.bounded), "average_degree",
        crease_json_rational(degree), "certificate",
        member->certificate ? crease_json_text(member->certificate) : NULL, "notes", member->notes);
    if (crease_layout_has(&table->layout, CREASE_COLUMN_PARAMETERS))
        json_object_set_new(fields, "parameters", json_integer(member->parameters));
    if (crease_layout_has(&table->layout, CREASE_COLUMN_DIAMETER))
        json_object_set_new(fields, "diameter",
                            json_pack("{s:I, s:I}", "lower", (json_int_t)member->diameter_lower,
                                      "upper", (json_int_t)member->diameter_upper));
    for (int c = CREASE_COLUMN_BETTI; c < CREASE_COLUMN_NEAR; c++)
        if (crease_layout_has(&table->layout, c))
            json_object_set_new(fields, crease_column_fields[c],
                                json_integer(member->betti[c - CREASE_COLUMN_BETTI]));
    fmpq_clear(degree);
    return fields;
}

static json_t *json_row(const crease_summary *table, const crease_summary_row *row)
{
    const crease_measurement *first = row->members[0];
    json_t *hidden = json_array(), *models = json_array();
    for (slong l = 0; l < first->layers; l++)
        json_array_append_new(hidden, json_integer(first->widths[l]));
    json_t *fields = json_pack("{s:I, s:o, s:I}", "input_dim", (json_int_t)first->dim, "hidden",
                               hidden, "networks", (json_int_t)row->count);
    if (row->group)
        json_object_set_new(fields, "group", crease_json_text(row->group));
    for (int c = 0; c < table->layout.column_count; c++)
        if (table->layout.columns[c] != CREASE_COLUMN_NETWORKS)
            json_object_set_new(fields, crease_column_fields[table->layout.columns[c]],
                                json_entry(row, table->layout.columns[c]));
    json_object_set_new(fields, "certified", certified_fields(table, row));
    for (slong i = 0; i < row->count; i++)
        json_array_append_new(models, json_member(table, row->members[i]));
    json_object_set_new(fields, "models", models);
    return fields;
}

void crease_table_write_json(FILE *stream, const crease_summary *table)
{
    json_t *rows = json_array();
    for (slong r = 0; r < table->row_count; r++)
        json_array_append_new(rows, json_row(table, table->rows + r));
    json_t *report = json_pack("{s:s, s:o, s:b, s:o, s:o}", "version", crease_version(), "options",
                               crease_json_text(table->options), "complete", table->complete,
                               "left_out", json_deep_copy(table->left_out), "rows", rows);
    json_dumpf(report, stream, 0);
    fputc('\n', stream);
    json_decref(report);
}
