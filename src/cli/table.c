#include "cli/study.h"

#include <limits.h>
#include <string.h>
#include <strings.h>

#include "report/table.h"

enum { MARKDOWN, LATEX, CSV, JSON, FORMATS };
static const char *const format_names[] = {"markdown", "latex", "csv", "json", NULL};
static const char *const extensions[] = {".md", ".tex", ".csv", ".json"};
static void (*const writers[])(FILE *, const crease_summary *) = {
    crease_table_write_markdown, crease_table_write_latex, crease_table_write_csv,
    crease_table_write_json};

static const char *const column_names[CREASE_COLUMNS] = {"networks", "regions", "degree", "bounded",
                                                         "diameter"};

static int read_format(int *format, const cli_args *args, const char *path)
{
    *format = args->json ? JSON : FORMATS;
    if (cli_choice(format, args, "format", format_names) != CLI_DONE)
        return CLI_BAD;
    if (cli_value(args, "json") && *format != JSON)
        return cli_fail("--json and --format %s exclude each other", format_names[*format]);
    if (*format < FORMATS)
        return CLI_DONE;
    for (*format = 0; *format < FORMATS; ++*format)
        if (!path || crease_path_has_extension(path, extensions[*format]))
            return CLI_DONE;
    return cli_fail("%s: give --format, or a name that ends in .md, .tex, .csv or .json", path);
}

static bool names(const char *name, const char *text, size_t length)
{
    return strlen(name) == length && strncasecmp(name, text, length) == 0;
}

static int read_columns(crease_table_layout *layout, const cli_args *args)
{
    const char *text = cli_value(args, "columns");
    if (!text)
        text = cli_value(args, "each") ? "regions,degree,bounded,diameter"
                                       : "networks,regions,degree,bounded,diameter";
    for (text += strspn(text, ", "); *text; text += strspn(text, ", ")) {
        size_t length = strcspn(text, ", ");
        int c = 0;
        while (c < CREASE_COLUMNS && !names(column_names[c], text, length) &&
               !names(crease_column_fields[c], text, length))
            c++;
        if (c == CREASE_COLUMNS)
            return cli_fail("--columns: \"%.*s\" is not one of networks, regions, degree, bounded, "
                            "diameter",
                            (int)length, text);
        if (crease_layout_has(layout, (crease_column)c))
            return cli_fail("--columns: %s is given twice", column_names[c]);
        layout->columns[layout->column_count++] = (crease_column)c;
        text += length;
    }
    return layout->column_count ? CLI_DONE : cli_fail("--columns names no column");
}

/* The options that bear on the table's content, as typed. */
static char *recorded_options(const cli_args *args)
{
    char *text = crease_format("%s", "");
    for (const cli_setting *setting = args->settings;
         setting < args->settings + args->setting_count; setting++) {
        if (cli_option_among(setting->option, " output format json threads cache no-cache "))
            continue;
        char *longer = crease_format("%s%s--%s%s%s", text, *text ? " " : "", setting->option->name,
                                     *setting->value ? " " : "", setting->value);
        flint_free(text);
        text = longer;
    }
    return text;
}

static void write_table(FILE *stream, int format, const crease_table_layout *layout,
                        const cli_study *study, bool stopped)
{
    crease_summary table;
    crease_summary_init(&table, study->measurements, study->count,
                        cli_value(study->args, "each") != NULL);
    char *options = recorded_options(study->args);
    table.layout = *layout;
    table.certifying = cli_value(study->args, "certify") != NULL;
    table.options = options;
    table.left_out = study->left_out;
    table.complete = !stopped && json_array_size(study->left_out) == 0;
    cli_erase_progress();
    writers[format](stream, &table);
    flint_free(options);
    crease_summary_clear(&table);
}

static int run(const cli_args *args)
{
    const char *path = cli_value(args, "output");
    if (path && strcmp(path, "-") == 0)
        path = NULL;
    int format = MARKDOWN;
    long places = -1;
    crease_table_layout layout = {0};
    if (read_format(&format, args, path) != CLI_DONE || read_columns(&layout, args) != CLI_DONE ||
        cli_integer(&places, args, "decimals", 0, CREASE_MAX_PLACES) != CLI_DONE)
        return CLI_BAD;
    layout.places = (int)places;

    cli_study study;
    cli_sink sink = {0};
    crease_error err;
    int status = cli_study_init(&study, args, crease_layout_has(&layout, CREASE_COLUMN_DIAMETER));
    if (status == CLI_DONE && cli_value(args, "certify")) {
        study.extend = cli_study_certify;
        status = cli_check(crease_make_folder(cli_value(args, "certify"), &err), &err);
    }
    if (status == CLI_DONE && path)
        status = cli_sink_open(&sink, path);
    if (status == CLI_DONE)
        status = cli_study_run(&study, args->operands, args->operand_count);
    /* With no row to show, an earlier table at path is worth more than an empty one. */
    if (study.count > 0 || (status == CLI_STOPPED && !path)) {
        write_table(path ? sink.stream : args->out, format, &layout, &study, status == CLI_STOPPED);
        if (path && cli_sink_commit(&sink) != CLI_DONE)
            status = CLI_BAD;
    }
    cli_sink_discard(&sink);
    cli_study_clear(&study);
    return status;
}

static const cli_option options[] = {
    {"format", "NAME", "markdown (default), latex, csv or json"},
    {"output", "FILE", "Write to FILE; .md, .tex, .csv or .json picks the format"},
    {"columns", "LIST", "Any of networks, regions, degree, bounded, diameter, in the order wanted"},
    {"each", NULL, "One row for each network, not for each architecture"},
    {"decimals", "N", "Round to N decimals"},
    {"certify", "DIR", "Keep each network's certificate in DIR, and have crease-check judge it"},
    CLI_STUDY_OPTIONS,
    {0}};

const cli_command cli_command_table = {
    .name = "table",
    .operands = "MODEL...",
    .min_operands = 1,
    .max_operands = INT_MAX,
    .summary = "Tabulate many networks, for a paper",
    .description =
        "Groups the networks by their inputs and hidden widths, and gives the mean and sample "
        "standard deviation of the regions, the average degree, the share of bounded regions and "
        "the diameter, each rounded once from its exact value. A diameter that the searches do not "
        "settle is given as a proved interval.\n\n"
        "Finished networks are remembered, so a second run repeats no work. A file that cannot be "
        "read is reported and left out: the table is still written, and the status is 2.",
    .options = options,
    .common = CLI_MODEL | CLI_JSON | CLI_STOPPABLE,
    .run = run};
