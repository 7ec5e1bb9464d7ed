/* From a study and the options of a table to its writer. */
#include "report/study.h"

#include <string.h>
#include <strings.h>

#include "base/fail.h"
#include "report/table.h"

static const char *const column_names[CREASE_COLUMNS] = {"networks", "regions", "degree", "bounded",
                                                         "diameter"};

static bool names(const char *name, const char *text, size_t length)
{
    return strlen(name) == length && strncasecmp(name, text, length) == 0;
}

static crease_status read_columns(crease_table_layout *layout, const char *text, crease_error *err)
{
    for (text += strspn(text, ", "); *text; text += strspn(text, ", ")) {
        size_t length = strcspn(text, ", ");
        int c = 0;
        while (c < CREASE_COLUMNS && !names(column_names[c], text, length) &&
               !names(crease_column_fields[c], text, length))
            c++;
        if (c == CREASE_COLUMNS)
            return crease_fail(
                err, CREASE_EINPUT,
                "`columns`: \"%.*s\" is not one of networks, regions, degree, bounded, diameter",
                (int)length, text);
        if (crease_layout_has(layout, (crease_column)c))
            return crease_fail(err, CREASE_EINPUT, "`columns`: %s is given twice", column_names[c]);
        layout->columns[layout->column_count++] = (crease_column)c;
        text += length;
    }
    return layout->column_count ? CREASE_OK
                                : crease_fail(err, CREASE_EINPUT, "`columns` names no column");
}

/* `diameters` says whether the default columns have those. */
static crease_status read_layout(crease_table_layout *layout, const crease_table_options *options,
                                 bool diameters, crease_error *err)
{
    CREASE_REQUIRE((unsigned)options->format <= CREASE_TABLE_JSON, err);
    *layout = (crease_table_layout){.places = options->decimals ? *options->decimals : -1};
    if (options->decimals && (layout->places < 0 || layout->places > CREASE_MAX_DECIMALS))
        return crease_fail(err, CREASE_EINPUT, "`decimals` must be from 0 to %d",
                           CREASE_MAX_DECIMALS);
    if (options->columns)
        return read_columns(layout, options->columns, err);
    for (int c = 0; c < CREASE_COLUMNS; c++)
        if (c == CREASE_COLUMN_NETWORKS ? !options->each : c != CREASE_COLUMN_DIAMETER || diameters)
            layout->columns[layout->column_count++] = (crease_column)c;
    return CREASE_OK;
}

crease_status crease_table_needs(bool *diameters, const crease_table_options *options,
                                 crease_error *err)
{
    CREASE_REQUIRE(diameters, err);
    crease_table_options chosen = options ? *options : (crease_table_options){0};
    crease_table_layout layout = {0};
    crease_status status = read_layout(&layout, &chosen, true, err);
    *diameters = crease_layout_has(&layout, CREASE_COLUMN_DIAMETER);
    return status;
}

crease_status crease_study_write_table(FILE *stream, const crease_study *study,
                                       const crease_table_options *options, crease_error *err)
{
    static void (*const writers[])(FILE *, const crease_summary *) = {
        crease_table_write_markdown, crease_table_write_latex, crease_table_write_csv,
        crease_table_write_json};
    CREASE_REQUIRE(stream && study, err);
    crease_table_options chosen = options ? *options : (crease_table_options){0};
    crease_table_layout layout;
    crease_status status = read_layout(&layout, &chosen, study->options.diameters, err);
    if (status != CREASE_OK)
        return status;
    if (study->options.limit > 0)
        return crease_fail(err, CREASE_EINPUT, "a table needs all regions, so it takes no `limit`");
    if (crease_layout_has(&layout, CREASE_COLUMN_DIAMETER) && !study->options.diameters)
        return crease_fail(err, CREASE_EINPUT, "the column diameter needs a study of `diameters`");
    crease_summary table;
    crease_summary_init(&table, study->measurements, study->count, chosen.each);
    table.layout = layout;
    table.certifying = study->options.certify != NULL;
    table.options = chosen.record ? chosen.record : "";
    table.left_out = study->left_out;
    table.complete = !chosen.stopped && json_array_size(study->left_out) == 0;
    writers[chosen.format](stream, &table);
    crease_summary_clear(&table);
    return CREASE_OK;
}
