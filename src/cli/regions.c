#include "cli/cli.h"

#include <libgen.h>
#include <string.h>
#include <unistd.h>

/* The formats of --format. All but INE are those of crease_rows_format. */
enum { CSV, JSON_LINES, NPZ, INE };

typedef struct {
    const char *path; /* NULL for standard output */
    int format;
    bool redundant;
    crease_regions_options options;
    crease_run run;
    slong written;
} request;

static void report(const cli_args *args, const request *self, const crease_net *net, bool complete)
{
    if (self->path && args->json) {
        cli_print_json(
            args,
            json_pack("{s:I, s:b}", "regions", (json_int_t)self->written, "complete", complete),
            net);
    } else if (self->path) {
        cli_print_shape(args, net);
        cli_print_line(args, "regions", "%ld", self->written);
        if (!complete)
            cli_print_line(args, "incomplete", "there are more regions than these");
        cli_print_notes(args, net);
    } else if (!args->json) {
        fflush(args->out);
        if (!complete)
            cli_message("incomplete: there are more regions than these %ld", self->written);
        for (slong i = 0; i < net->note_count; i++)
            if (net->notes[i].kind == CREASE_NOTE_ROUNDED)
                cli_message("rounded: %s", net->notes[i].text);
    }
}

static crease_status write_rows(request *self, FILE *stream, const cli_args *args,
                                const crease_net *net, crease_error *err)
{
    static const crease_rows_format formats[] = {CREASE_ROWS_CSV, CREASE_ROWS_JSON_LINES,
                                                 CREASE_ROWS_NPZ};
    if (self->format == INE) {
        crease_status status =
            crease_region_write_ine(stream, net, &self->options, self->redundant, err);
        self->written = status == CREASE_OK;
        return status;
    }
    /* Arrays wait beside their file, on the disk that must hold them anyway. */
    char *path = crease_format("%s", self->path ? self->path : "");
    if (self->path && strncmp(path, "/dev/", strlen("/dev/")) != 0)
        self->options.folder = dirname(path);
    crease_status status =
        crease_regions_write(&self->written, stream,
                             args->json && !self->path ? CREASE_ROWS_JSON : formats[self->format],
                             net, &self->options, err);
    self->options.folder = NULL;
    flint_free(path);
    return status;
}

static int list(request *self, const cli_args *args, const crease_net *net)
{
    cli_sink sink = {0};
    if (self->path && cli_sink_open(&sink, self->path) != CLI_DONE)
        return CLI_BAD;
    if (self->format == NPZ && cli_value(args, "time-limit"))
        cli_allow_slow_writing();
    crease_error err;
    crease_status result = write_rows(self, self->path ? sink.stream : args->out, args, net, &err);
    int status = cli_check_file(result, result == CREASE_EIO ? self->path : NULL, &err);
    bool worth_keeping = status == CLI_DONE || (status == CLI_STOPPED && self->written > 0);
    if (self->path && worth_keeping && cli_sink_commit(&sink) != CLI_DONE)
        status = CLI_BAD;
    cli_sink_discard(&sink);
    if (status != CLI_BAD)
        report(args, self, net, status == CLI_DONE);
    return status;
}

static int choose_format(request *self, const cli_args *args)
{
    static const char *const names[] = {"csv", "jsonl", "npz", "ine", NULL};
    static const char *const extensions[] = {".csv", ".jsonl", ".npz", ".ine"};
    self->format = self->path ? -1 : CSV;
    for (int k = CSV; self->path && k <= INE; k++)
        if (crease_path_has_extension(self->path, extensions[k]))
            self->format = k;
    if (cli_choice(&self->format, args, "format", names) != CLI_DONE)
        return CLI_BAD;
    if (self->format < 0)
        return cli_fail("%s: the name must end in .csv, .jsonl, .npz or .ine; or give --format",
                        self->path);
    if (args->json && !self->path && cli_value(args, "format"))
        return cli_fail("--json and --format both ask for standard output; give -o FILE too");
    if (!self->path && isatty(fileno(args->out))) {
        self->run.progress = NULL; /* the rows would run into the progress line */
        if (self->format == NPZ)
            return cli_fail("arrays are not for a terminal; give -o FILE");
    }
    return CLI_DONE;
}

static int read_settings(request *self, const cli_args *args)
{
    static const char *const orders[] = {"auto", "breadth", "any", NULL};
    crease_regions_options *options = &self->options;
    int order = CREASE_ORDER_USUAL;
    if (choose_format(self, args) != CLI_DONE ||
        cli_choice(&order, args, "order", orders) != CLI_DONE ||
        cli_integer(&options->limit, args, "limit", 1, CREASE_MAX_NEAREST) != CLI_DONE)
        return CLI_BAD;
    options->run = &self->run;
    options->order = (crease_order)order;
    options->columns = cli_value(args, "columns");
    options->floats = cli_value(args, "float") != NULL;
    self->redundant = cli_value(args, "redundant") != NULL;
    if (self->format == INE &&
        (options->limit > 1 || options->columns || options->floats || cli_value(args, "points")))
        return cli_fail("an .ine file holds the half-spaces of one region; choose it with --from");
    if (self->redundant && self->format != INE)
        return cli_fail("--redundant applies only to an .ine file");
    return CLI_DONE;
}

static void mention_crease(const request *self, const cli_model *model)
{
    crease_place place = CREASE_IN_REGION;
    if (self->options.from && self->format != INE)
        crease_place_of(&place, &model->net, model->box, self->options.from, NULL);
    if (place == CREASE_ON_CREASE)
        cli_message("--from lies on a crease, so the search starts in a region beside it");
}

/* Sets *point to new rationals in the region of --signs. Free it whatever the result. */
static int point_of_signs(fmpq **point, const cli_model *model, const cli_args *args)
{
    const char *text = cli_value(args, "signs");
    const slong neurons = model->net.neurons;
    if (cli_value(args, "from"))
        return cli_fail("--from and --signs both say where to start");
    if (strspn(text, "+-0") != (size_t)neurons || text[neurons])
        return cli_fail("--signs needs +, - or 0 for each of the %ld neurons", neurons);
    int8_t *signs = crease_alloc(neurons, 1);
    for (slong i = 0; i < neurons; i++)
        signs[i] = (int8_t)((text[i] == '+') - (text[i] == '-'));
    *point = crease_rationals_new(model->net.dim);
    crease_error err;
    crease_status status = crease_point_of(*point, &model->net, model->box, signs, &err);
    flint_free(signs);
    return cli_check_file(status, "--signs", &err);
}

static int run(const cli_args *args)
{
    const char *path = cli_value(args, "output");
    request self = {.path = path && strcmp(path, "-") == 0 ? NULL : path, .run = args->run};
    if (read_settings(&self, args) != CLI_DONE)
        return CLI_BAD;
    cli_model model;
    fmpq *from = NULL;
    crease_points *points = NULL;
    int status = cli_model_load(&model, args, args->operands[0]);
    if (status == CLI_DONE)
        status = cli_value(args, "signs") ? point_of_signs(&from, &model, args)
                                          : cli_start_point(&from, &model, args);
    if (status == CLI_DONE && cli_value(args, "points"))
        status = cli_model_points(&points, &model, args, cli_value(args, "points"));
    if (status == CLI_DONE) {
        self.options.box = model.box;
        self.options.from = from;
        self.options.points = points;
        self.options.with_classes = model.with_classes;
        mention_crease(&self, &model);
        status = list(&self, args, &model.net);
    }
    crease_points_free(points);
    crease_rationals_free(from, model.net.dim);
    cli_model_clear(&model);
    return status;
}

static const cli_option options[] = {
    {"columns", "NAME,...", "What to list (default: signs,degree,bounded)"},
    {"order", "breadth|any", "Nearest to the start first, or hundreds of times as fast"},
    {"from", "POINT", "Start in the region of X1,X2,..., FILE or FILE:ROW (default: the centre)"},
    {"signs", "SIGNS", "Start in the region with these signs, such as +-+"},
    {"limit", "N", "List only the first N regions"},
    {"float", NULL, "Write floats instead of fractions"},
    {"points", "FILE", "Count the points of this file in each region"},
    CLI_POINT_OPTIONS,
    {"output", "FILE", "Write the rows to .csv, .jsonl or .npz, or one region to an .ine file"},
    {"format", "NAME", "csv, jsonl, npz or ine, where no extension says which"},
    {"redundant", NULL, "In an .ine file, keep every neuron's half-space and every wall"},
    {0}};

const cli_command cli_command_regions = {
    .name = "regions",
    .operands = "MODEL",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "List the regions, or those nearest to a point",
    .description =
        "Writes a row for each region. Text comes breadth first from the start; --order any and "
        ".npz files come at the speed of counting. If --limit leaves any out, the result is marked "
        "incomplete and the status is 3.\n\n"
        "The columns are number, distance, signs, class, degree, bounded, neighbours, interior, "
        "halfspaces, vertices, rays, lines, map, norm, volume, inradius and points; or ask for "
        "all.",
    .options = options,
    .common = CLI_MODEL | CLI_JSON | CLI_STOPPABLE | CLI_CLASSES,
    .run = run};
