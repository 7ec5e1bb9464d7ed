#include "cli/plot.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct {
    const char *name;
    int min_models, max_models;
    const char *options; /* those of its own, between blanks */
    int (*draw)(crease_figure **figure, const crease_figure_options *options, const cli_args *args);
} plot_kind;

static const plot_kind kinds[] = {
    {"regions", 1, 1, " colour color boundary graph project points label labels coordinates array ",
     cli_plot_regions},
    {"degrees", 1, INT_MAX, " points label labels coordinates array limit cache no-cache ",
     cli_plot_degrees},
    {"growth", 1, INT_MAX,
     " against steps searches cache no-cache show near log-x log-y points label labels coordinates "
     "array ",
     cli_plot_growth},
    {"capacity", 0, 0, "", cli_plot_capacity},
    {0}};

static bool takes(const plot_kind *kind, const cli_args *args, const cli_option *option)
{
    if (cli_option_among(option, kind->options) ||
        cli_option_among(option, " output csv title width height font font-size x-label y-label "
                                 "json threads time-limit "))
        return true;
    for (const cli_option *own = args->command->options; own->name; own++)
        if (own == option)
            return false;
    return kind->max_models > 0;
}

static int check_usage(const plot_kind *kind, const cli_args *args)
{
    int models = args->operand_count - 1;
    if (!kind->name)
        return cli_fail("\"%s\" is not a kind of plot: regions, degrees, growth or capacity",
                        args->operands[0]);
    if (models < kind->min_models)
        return cli_fail("plot %s needs a MODEL", kind->name);
    if (models > kind->max_models)
        return cli_fail("unexpected \"%s\": plot %s takes %s model",
                        args->operands[1 + kind->max_models], kind->name,
                        kind->max_models ? "one" : "no");
    for (int i = 0; i < args->setting_count; i++) {
        const cli_option *option = args->settings[i].option;
        if (!takes(kind, args, option))
            return cli_fail("--%s does not apply to plot %s", option->name, kind->name);
        if (cli_option_among(option, " label labels coordinates array limit project near ") &&
            !cli_value(args, "points"))
            return cli_fail("--%s needs --points", option->name);
    }
    if (!cli_value(args, "output") && !cli_value(args, "csv") && !args->json)
        return cli_fail("plot needs -o FILE, ending in .svg, .pdf, .png or .csv");
    if (cli_value(args, "project") && !cli_value(args, "slice"))
        return cli_fail("--project needs --slice");
    return CLI_DONE;
}

/* A file is opened before the work, so that a bad name is found out at once. */
typedef struct {
    const char *path;
    crease_figure_format format;
    cli_sink sink;
} destination;

static bool is_standard_output(const destination *to)
{
    return to->path && strcmp(to->path, "-") == 0;
}

static int open_destinations(destination *to, const cli_args *args)
{
    crease_error err;
    int status = CLI_DONE;
    if (args->json && is_standard_output(to + 1))
        return cli_fail("--json and --csv - would both write to standard output");
    if (to[0].path && to[1].path && strcmp(to[0].path, to[1].path) == 0)
        return cli_fail("-o and --csv name the same file");
    if (to->path)
        status = cli_check(crease_figure_format_of(&to->format, to->path, &err), &err);
    for (int k = 0; k < 2 && status == CLI_DONE; k++)
        if (to[k].path && !is_standard_output(to + k))
            status = cli_sink_open(&to[k].sink, to[k].path);
    return status;
}

static int write_destinations(destination *to, const crease_figure *figure, const cli_args *args)
{
    crease_error err;
    crease_status status = CREASE_OK;
    for (int k = 0; k < 2 && status == CREASE_OK; k++)
        if (to[k].path)
            status = crease_figure_write(is_standard_output(to + k) ? args->out : to[k].sink.stream,
                                         figure, to[k].format, &args->run, &err);
    int result = cli_check(status, &err);
    for (int k = 0; k < 2 && result == CLI_DONE; k++)
        if (to[k].sink.stream)
            result = cli_sink_commit(&to[k].sink);
    return result;
}

/* Leaves *points as it is if the option is absent. */
static int read_length(double *points, const cli_args *args, const char *name)
{
    static const struct {
        const char *name;
        double points;
    } units[] = {{"", 1}, {"pt", 1}, {"in", 72}, {"cm", 72 / 2.54}, {"mm", 72 / 25.4}};
    const char *text = cli_value(args, name);
    if (!text)
        return CLI_DONE;
    char *unit = NULL;
    double number = strtod(text, &unit);
    for (size_t k = 0; number > 0 && k < sizeof units / sizeof *units; k++) {
        if (strcasecmp(unit + strspn(unit, " "), units[k].name) == 0) {
            *points = number * units[k].points;
            return CLI_DONE;
        }
    }
    return cli_fail("--%s: \"%s\" is not a length such as 200pt, 3.25in, 8cm or 80mm", name, text);
}

static int read_appearance(crease_figure_options *options, const cli_args *args)
{
    options->title = cli_value(args, "title");
    options->font = cli_value(args, "font");
    options->x_label = cli_value(args, "x-label");
    options->y_label = cli_value(args, "y-label");
    crease_error err;
    if (read_length(&options->width, args, "width") != CLI_DONE ||
        read_length(&options->height, args, "height") != CLI_DONE ||
        read_length(&options->font_size, args, "font-size") != CLI_DONE)
        return CLI_BAD;
    return cli_check(crease_figure_check(options, &err), &err);
}

static int draw_and_write(const plot_kind *kind, destination *to, const cli_args *args)
{
    crease_figure_options options = {
        .numbers = args->json || to[1].path || to->format == CREASE_FIGURE_CSV, .run = &args->run};
    crease_figure *figure = NULL;
    crease_error err;
    int status = read_appearance(&options, args);
    if (status == CLI_DONE)
        status = kind->draw(&figure, &options, args);
    for (slong k = 0; crease_figure_remark(figure, k); k++)
        cli_message("%s", crease_figure_remark(figure, k));
    if (status == CLI_DONE)
        status = write_destinations(to, figure, args);
    if (status == CLI_STOPPED)
        cli_message("stopped; no figure was written");
    if (args->json && status == CLI_DONE)
        status =
            cli_check(crease_figure_write(args->out, figure, CREASE_FIGURE_JSON, NULL, &err), &err);
    else if (args->json && status == CLI_STOPPED)
        cli_print_json(args,
                       json_pack("{s:s, s:b, s:[]}", "kind", kind->name, "complete", false, "rows"),
                       NULL);
    crease_figure_free(figure);
    return status;
}

/* On growth, as on a table, --time-limit is for each diameter. */
static int limit_time(const plot_kind *kind, const cli_args *args)
{
    double seconds = -1;
    int status = cli_seconds(&seconds, args, "time-limit");
    if (status == CLI_DONE && seconds >= 0 && kind->draw != cli_plot_growth)
        cli_limit_time(seconds);
    return status;
}

static int run(const cli_args *args)
{
    const plot_kind *kind = kinds;
    while (kind->name && strcasecmp(kind->name, args->operands[0]) != 0)
        kind++;
    destination to[2] = {{.path = cli_value(args, "output")},
                         {.path = cli_value(args, "csv"), .format = CREASE_FIGURE_CSV}};
    int status = check_usage(kind, args);
    if (status == CLI_DONE)
        status = limit_time(kind, args);
    if (status == CLI_DONE)
        status = open_destinations(to, args);
    if (status == CLI_DONE)
        status = draw_and_write(kind, to, args);
    for (int k = 0; k < 2; k++)
        cli_sink_discard(&to[k].sink);
    return status;
}

static const cli_option options[] = {
    {"output", "FILE", "The figure: .svg, .pdf or .png, or .csv for its numbers"},
    {"csv", "FILE", "Write the figure's numbers too; - is standard output"},
    {"title", "TEXT", "A title above the figure"},
    {"x-label", "TEXT", "The label of the horizontal axis"},
    {"y-label", "TEXT", "The label of the vertical axis"},
    {"width", "LENGTH", "The width of each panel, as in 200pt, 3.25in or 8cm"},
    {"height", "LENGTH", "The height of each panel"},
    {"font", "FAMILY", "The font (default: Helvetica)"},
    {"font-size", "POINTS", "The size of ticks and legends (default: 8); the rest grows with it"},
    {"colour", "BY", "regions: fill by degree (default), class, slope or none"},
    {"color", "BY", "The same as --colour"},
    {"boundary", NULL, "regions: draw the decision boundary"},
    {"graph", NULL, "regions: draw the connectivity graph"},
    {"points", "FILE", "regions, degrees: show these data points; growth: count near them"},
    {"project", NULL, "regions: project the points on the slice"},
    CLI_POINT_OPTIONS,
    {"limit", "N", "degrees: take the N regions nearest to the first point, not all"},
    {"against", "WHAT", "growth: width, depth or checkpoint (default: whichever varies)"},
    {"show", "LIST",
     "growth: any of degree, diameter, bounds, regions, near, betti (default: the first three)"},
    {"near", "R", "growth: count the regions within R of each point, in every coordinate"},
    {"log-x", NULL, "growth: a logarithmic axis of steps, widths or depths"},
    {"log-y", NULL, "growth: logarithmic axes of regions and diameters"},
    {"steps", "N1,N2,...", "growth: each checkpoint's step (default: from its name)"},
    {"time-limit", "S", "Stop after S seconds; for growth, spend that on each diameter"},
    CLI_STUDY_OPTIONS,
    {0}};

const cli_command cli_command_plot = {
    .name = "plot",
    .operands = "KIND [MODEL...]",
    .min_operands = 1,
    .max_operands = INT_MAX,
    .summary = "Draw regions, degrees, growth or capacity",
    .description =
        "regions MODEL: the regions of a network of two inputs, or of a --slice, clipped to a "
        "box; for one input, the function with its joints.\n\n"
        "degrees MODEL...: the histogram of degrees for each architecture, with 2d marked.\n\n"
        "growth MODEL...: the regions, those near each point, the average degree or the diameter, "
        "against width, "
        "depth or training checkpoint.\n\n"
        "capacity: the most regions that one hidden layer can have, against its units and against "
        "its parameters.",
    .options = options,
    .common = CLI_MODEL | CLI_JSON | CLI_STOPPABLE | CLI_CLASSES,
    .run = run};
