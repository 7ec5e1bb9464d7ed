/* From a study and the options of a table to its writer. */
#include "report/study.h"

#include <regex.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "report/choices.h"
#include "report/table.h"

enum { TABLE_COLUMNS = CREASE_COLUMN_NEAR, MAX_PATTERN = 300, MAX_CAPTURES = 9 };

static const char *const column_names[CREASE_COLUMN_BETTI] = {"networks", "parameters", "regions",
                                                              "degree",   "bounded",    "diameter"};

static crease_status read_columns(crease_table_layout *layout, const char *text, crease_error *err)
{
    int chosen[TABLE_COLUMNS];
    const char *names[TABLE_COLUMNS];
    for (int c = 0; c < TABLE_COLUMNS; c++)
        names[c] = c < CREASE_COLUMN_BETTI ? column_names[c] : crease_column_fields[c];
    const crease_menu choices = {"columns", "column", TABLE_COLUMNS, names, crease_column_fields};
    crease_status status = crease_read_choices(chosen, &layout->column_count, text, &choices, err);
    for (int c = 0; c < layout->column_count; c++)
        layout->columns[c] = (crease_column)chosen[c];
    return status;
}

/* On success the caller frees the pattern. */
static crease_status compile_pattern(regex_t *pattern, const char *text, crease_error *err)
{
    if (strlen(text) > MAX_PATTERN)
        return crease_fail(err, CREASE_ELIMIT, "`group`: longer than the limit of %d bytes",
                           MAX_PATTERN);
    if (strstr(text, "\\d"))
        return crease_fail(err, CREASE_EINPUT, "`group`: POSIX patterns write a digit as [0-9]");
    char cause[100];
    int fault = regcomp(pattern, text, REG_EXTENDED);
    if (fault) {
        regerror(fault, pattern, cause, sizeof cause);
        return crease_fail(err, CREASE_EINPUT, "`group`: %s", cause);
    }
    if (pattern->re_nsub <= MAX_CAPTURES)
        return CREASE_OK;
    regfree(pattern);
    return crease_fail(err, CREASE_ELIMIT, "`group`: more than %d parentheses", MAX_CAPTURES);
}

/* What the parentheses match, between commas, or else the whole match. */
static char *group_of(const regex_t *pattern, const char *name)
{
    regmatch_t found[MAX_CAPTURES + 1];
    if (regexec(pattern, name, MAX_CAPTURES + 1, found, 0) != 0)
        return crease_format("(no match)");
    char *group = crease_format("%s", "");
    for (size_t k = pattern->re_nsub > 0; k <= pattern->re_nsub; k++) {
        if (found[k].rm_so < 0)
            continue;
        char *longer = crease_format("%s%s%.*s", group, *group ? ", " : "",
                                     (int)(found[k].rm_eo - found[k].rm_so), name + found[k].rm_so);
        flint_free(group);
        group = longer;
    }
    return group;
}

/* Sets *groups to a text for each network, or to NULL without a pattern. study may be NULL. */
static crease_status find_groups(char ***groups, const crease_study *study, const char *text,
                                 crease_error *err)
{
    regex_t pattern;
    *groups = NULL;
    crease_status status = text ? compile_pattern(&pattern, text, err) : CREASE_OK;
    if (!text || status != CREASE_OK)
        return status;
    *groups = crease_alloc(crease_study_count(study), sizeof **groups);
    for (slong k = 0; k < crease_study_count(study); k++)
        (*groups)[k] = group_of(&pattern, crease_study_name(study, k));
    regfree(&pattern);
    return CREASE_OK;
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
    for (int c = 0; c < CREASE_COLUMN_BETTI; c++)
        if (c == CREASE_COLUMN_NETWORKS   ? !options->each
            : c == CREASE_COLUMN_DIAMETER ? diameters
                                          : c != CREASE_COLUMN_PARAMETERS)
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
    char **groups = NULL;
    if (status == CREASE_OK)
        status = find_groups(&groups, NULL, chosen.group, err);
    flint_free((void *)groups);
    return status;
}

bool crease_table_needs_betti(const crease_table_options *options)
{
    crease_table_layout layout;
    if (!options || read_layout(&layout, options, true, NULL) != CREASE_OK)
        return false;
    bool named = false;
    for (int c = 0; c < layout.column_count; c++)
        named |= layout.columns[c] >= CREASE_COLUMN_BETTI;
    return named;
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
    if (study->options.near_only)
        return crease_fail(err, CREASE_EINPUT, "a table needs all regions, so not `near_only`");
    if (study->options.limit > 0)
        return crease_fail(err, CREASE_EINPUT, "a table needs all regions, so it takes no `limit`");
    if (crease_layout_has(&layout, CREASE_COLUMN_DIAMETER) && !study->options.diameters)
        return crease_fail(err, CREASE_EINPUT, "the column diameter needs a study of `diameters`");
    if (crease_table_needs_betti(&chosen) && !study->options.betti)
        return crease_fail(err, CREASE_EINPUT, "Betti numbers need a study with `betti`");
    char **groups;
    status = find_groups(&groups, study, chosen.group, err);
    if (status != CREASE_OK)
        return status;
    crease_summary table;
    crease_summary_init(&table, study->measurements, study->count, chosen.each, groups);
    for (slong r = 0; r < table.row_count; r++)
        table.rows[r].median = chosen.median;
    table.layout = layout;
    table.certifying = study->options.certify != NULL;
    table.options = chosen.record ? chosen.record : "";
    table.left_out = study->left_out;
    table.complete = !chosen.stopped && json_array_size(study->left_out) == 0;
    writers[chosen.format](stream, &table);
    crease_summary_clear(&table);
    for (slong k = 0; groups && k < study->count; k++)
        flint_free(groups[k]);
    flint_free((void *)groups);
    return CREASE_OK;
}
