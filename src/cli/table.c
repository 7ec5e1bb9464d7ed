#include "cli/study.h"

#include <limits.h>
#include <string.h>

enum { FORMATS = CREASE_TABLE_JSON + 1 };
static const char *const format_names[] = {"markdown", "latex", "csv", "json", NULL};
static const char *const extensions[] = {".md", ".tex", ".csv", ".json"};

static int read_format(int *format, const cli_args *args, const char *path)
{
    *format = args->json ? CREASE_TABLE_JSON : FORMATS;
    if (cli_choice(format, args, "format", format_names) != CLI_DONE)
        return CLI_BAD;
    if (cli_value(args, "json") && *format != CREASE_TABLE_JSON)
        return cli_fail("--json and --format %s exclude each other", format_names[*format]);
    if (*format < FORMATS)
        return CLI_DONE;
    for (*format = 0; *format < FORMATS; ++*format)
        if (!path || crease_path_has_extension(path, extensions[*format]))
            return CLI_DONE;
    return cli_fail("%s: give --format, or a name that ends in .md, .tex, .csv or .json", path);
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

static int tabulate(const cli_args *args, crease_table_options *table, const char *path)
{
    bool diameters = false;
    crease_error err;
    if (cli_check(crease_table_needs(&diameters, table, &err), &err) != CLI_DONE)
        return CLI_BAD;
    cli_study study;
    cli_sink sink = {0};
    const crease_study_options needs = {.diameters = diameters,
                                        .betti = crease_table_needs_betti(table)};
    int status = cli_study_init(&study, args, needs);
    if (status == CLI_DONE && path)
        status = cli_sink_open(&sink, path);
    if (status == CLI_DONE)
        status = cli_study_run(&study, args->operands, args->operand_count);
    table->stopped = status == CLI_STOPPED;
    /* With no row to show, an earlier table at path is worth more than an empty one. */
    if (crease_study_count(study.study) > 0 || (table->stopped && !path)) {
        cli_erase_progress();
        FILE *stream = path ? sink.stream : args->out;
        if (cli_check(crease_study_write_table(stream, study.study, table, &err), &err) !=
                CLI_DONE ||
            (path && cli_sink_commit(&sink) != CLI_DONE))
            status = CLI_BAD;
    }
    cli_sink_discard(&sink);
    cli_study_clear(&study);
    return status;
}

static int run(const cli_args *args)
{
    const char *path = cli_value(args, "output");
    if (path && strcmp(path, "-") == 0)
        path = NULL;
    int format = CREASE_TABLE_MARKDOWN;
    long decimals = -1;
    if (read_format(&format, args, path) != CLI_DONE ||
        cli_integer(&decimals, args, "decimals", 0, CREASE_MAX_DECIMALS) != CLI_DONE)
        return CLI_BAD;
    char *record = recorded_options(args);
    crease_table_options table = {.format = (crease_table_format)format,
                                  .columns = cli_value(args, "columns"),
                                  .each = cli_value(args, "each") != NULL,
                                  .decimals = decimals < 0 ? NULL : &(int){(int)decimals},
                                  .record = record,
                                  .median = cli_value(args, "median") != NULL,
                                  .group = cli_value(args, "group")};
    int status = tabulate(args, &table, path);
    flint_free(record);
    return status;
}

static const cli_option options[] = {
    {"format", "NAME", "markdown (default), latex, csv or json"},
    {"output", "FILE", "Write to FILE; .md, .tex, .csv or .json picks the format"},
    {"columns", "LIST",
     "Any of networks, parameters, regions, degree, bounded, diameter, and Betti numbers such as "
     "b0, "
     "b1_below, b2_above, in the order wanted"},
    {"each", NULL, "One row for each network, not for each architecture"},
    {"group", "PATTERN",
     "Separate rows by what this regular expression, or its parentheses, match in the names"},
    {"median", NULL, "Give the median and the range, not the mean and the deviation"},
    {"decimals", "N", "Round to N decimals"},
    {"certify", "DIR",
     "Have crease-check judge each network's certificate, kept in DIR; - streams it and keeps "
     "none"},
    {"time-limit", "S", "Search for each diameter for S seconds at most"},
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
    .common = CLI_MODEL | CLI_JSON | CLI_STOPPABLE | CLI_CLASSES,
    .run = run};
