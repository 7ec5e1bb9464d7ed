#include "cli/frame.h"

#include <string.h>

#include "analysis/regions/columns.h"
#include "engine/simplex/space.h"

/* JSON_ROWS is the list inside the report of --json, when no file takes the rows. */
typedef enum { CSV, JSON_LINES, INE, JSON_ROWS } format;

typedef struct {
    crease_shape shape;
    crease_error err;
    bool failed;
} worker_state;

typedef struct {
    format format;
    bool redundant;
    FILE *stream;
    crease_columns columns;
    crease_flood walk;
    worker_state *workers;
    json_t *rows[CREASE_FLOOD_SLOTS];
    slong written;
} listing;

static bool make_row(void *context, const crease_step *step)
{
    listing *self = context;
    worker_state *worker = self->workers + step->worker;
    if (self->format == INE) {
        if (self->redundant)
            crease_shape_set_redundant(&worker->shape, step->region->signs);
        else
            crease_shape_set(&worker->shape, step->region);
        crease_shape_write_ine(self->stream, &worker->shape);
        return true;
    }
    worker->failed = crease_columns_row(self->rows + step->slot, &self->columns, step,
                                        &worker->shape, &worker->err) != CREASE_OK;
    return !worker->failed;
}

static bool write_row(void *context, slong slot)
{
    listing *self = context;
    if (self->stream == stdout)
        cli_erase_progress();
    if (self->format == CSV) {
        if (self->written == 0)
            crease_columns_write_header(self->stream, &self->columns);
        crease_columns_write_csv(self->stream, &self->columns, self->rows[slot]);
    } else if (self->format != INE) {
        if (self->format == JSON_ROWS)
            fputs(self->written ? ", " : "{\"rows\": [", self->stream);
        json_dumpf(self->rows[slot], self->stream, 0);
        if (self->format == JSON_LINES)
            fputc('\n', self->stream);
    }
    self->written++;
    json_decref(self->rows[slot]);
    self->rows[slot] = NULL;
    return !ferror(self->stream);
}

static int list(listing *self)
{
    const crease_space *space = self->walk.space;
    int threads = crease_run_threads(self->walk.run);
    self->workers = crease_alloc(threads, sizeof(worker_state));
    for (int k = 0; k < threads; k++)
        crease_shape_init(&self->workers[k].shape, &space->maker, space->box);
    self->walk.batch = self->columns.heavy ? FLINT_MIN(32 * threads, CREASE_FLOOD_SLOTS) : 0;
    self->walk.examine = make_row;
    self->walk.deliver = write_row;
    self->walk.context = self;
    crease_error err;
    int status = cli_check(crease_flood_run(&self->written, &self->walk, &err), &err);
    for (int k = 0; k < threads; k++) {
        if (self->workers[k].failed && status != CLI_BAD)
            status = cli_fail("%s", self->workers[k].err.message);
        crease_shape_clear(&self->workers[k].shape);
    }
    for (slong slot = 0; slot < CREASE_FLOOD_SLOTS; slot++)
        json_decref(self->rows[slot]);
    flint_free(self->workers);
    return self->format == INE && self->written == 1 ? CLI_DONE : status;
}

static void report(const cli_args *args, const listing *self, bool complete)
{
    const crease_net *net = self->walk.space->net;
    if (args->json) {
        json_t *fields = json_pack("{s:I, s:b, s:o}", "regions", (json_int_t)self->written,
                                   "complete", complete, "notes", crease_json_notes(net));
        fputs(self->format != JSON_ROWS ? "{" : self->written ? "], " : "{\"rows\": [], ", stdout);
        json_dumpf(fields, stdout, JSON_EMBED);
        fputs("}\n", stdout);
        json_decref(fields);
    } else if (self->stream != stdout) {
        cli_print_shape(args, net);
        cli_print_line(args, "regions", "%ld", self->written);
        if (!complete)
            cli_print_line(args, "incomplete", "there are more regions than these");
        cli_print_notes(args, net);
    } else {
        fflush(stdout);
        if (!complete)
            cli_message("incomplete: there are more regions than these %ld", self->written);
        for (slong i = 0; i < net->note_count; i++)
            if (net->notes[i].kind == CREASE_NOTE_ROUNDED)
                cli_message("rounded: %s", net->notes[i].text);
    }
}

static int list_to(listing *self, const cli_args *args, const char *path)
{
    cli_sink sink = {0};
    if (path && cli_sink_open(&sink, path) != CLI_DONE)
        return CLI_BAD;
    self->stream = path ? sink.stream : stdout;
    int status = list(self);
    bool worth_keeping =
        status == CLI_DONE || (status == CLI_STOPPED && self->written > 0) || ferror(self->stream);
    if (path && worth_keeping && cli_sink_commit(&sink) != CLI_DONE)
        status = CLI_BAD;
    cli_sink_discard(&sink);
    if (status != CLI_BAD)
        report(args, self, status == CLI_DONE);
    return status;
}

static int choose_format(listing *self, const cli_args *args, const char *path)
{
    static const char *const names[] = {"csv", "jsonl", "ine", NULL};
    static const char *const extensions[] = {".csv", ".jsonl", ".ine"};
    int chosen = path ? -1 : CSV;
    for (int k = CSV; path && k <= INE; k++)
        if (crease_path_has_extension(path, extensions[k]))
            chosen = k;
    if (cli_choice(&chosen, args, "format", names) != CLI_DONE)
        return CLI_BAD;
    if (chosen < 0)
        return cli_fail("%s: the name must end in .csv, .jsonl or .ine; or give --format", path);
    if (args->json && !path && cli_value(args, "format"))
        return cli_fail("--json and --format both ask for standard output; give -o FILE too");
    self->format = args->json && !path ? JSON_ROWS : (format)chosen;
    return CLI_DONE;
}

static int read_settings(listing *self, const cli_args *args, const char *path)
{
    const char *names = cli_value(args, "columns");
    bool has_points = cli_value(args, "points") != NULL;
    long limit = 0;
    if (choose_format(self, args, path) != CLI_DONE ||
        cli_integer(&limit, args, "limit", 1, CREASE_MAX_NEAREST) != CLI_DONE)
        return CLI_BAD;
    if (self->format == INE && (limit > 1 || names || has_points))
        return cli_fail("an .ine file holds the half-spaces of one region; choose it with --from");
    self->redundant = cli_value(args, "redundant") != NULL;
    if (self->redundant && self->format != INE)
        return cli_fail("--redundant applies only to an .ine file");
    self->walk.limit = self->format == INE ? 1 : limit;
    if (!names)
        names = has_points ? "signs,degree,bounded,points" : "signs,degree,bounded";
    crease_error err;
    if (crease_columns_parse(&self->columns, names, has_points, &err) != CREASE_OK)
        return cli_fail("--columns: %s", err.message);
    return CLI_DONE;
}

static int check_start(const listing *self)
{
    int8_t *signs = crease_alloc(self->walk.space->net->neurons, 1);
    bool inside = crease_space_locate(signs, self->walk.space, self->walk.from);
    flint_free(signs);
    if (!inside && self->format == INE)
        return cli_fail("the point lies on a crease, so in no region; give --from one beside it");
    if (!inside && self->walk.from)
        cli_message("--from lies on a crease, so the search starts in a region beside it");
    return CLI_DONE;
}

static int list_model(listing *self, const cli_args *args, const cli_model *model, const char *path)
{
    crease_points *points = NULL;
    crease_location *located = NULL;
    crease_space *space = crease_space_new(&model->net, model->box);
    self->walk.space = space;
    int status = check_start(self);
    if (status == CLI_DONE && cli_value(args, "points"))
        status = cli_model_points(&points, model, args, cli_value(args, "points"));
    if (status == CLI_DONE && points)
        crease_locate(&located, &model->net, points,
                      &(crease_locate_options){model->box, .signs_only = true, .run = &args->run},
                      NULL);
    self->columns.located = located;
    if (status == CLI_DONE)
        status = list_to(self, args, path);
    self->columns.located = NULL;
    crease_location_free(located);
    crease_points_free(points);
    crease_space_free(space);
    return status;
}

static int run(const cli_args *args)
{
    const char *path = cli_value(args, "output");
    path = path && strcmp(path, "-") == 0 ? NULL : path;
    listing self = {.walk.run = &args->run};
    if (read_settings(&self, args, path) != CLI_DONE)
        return CLI_BAD;
    cli_model model;
    fmpq *from = NULL;
    int status = cli_model_load(&model, args, args->operands[0]);
    if (status == CLI_DONE)
        status = cli_start_point(&from, &model, args);
    self.walk.from = from;
    if (status == CLI_DONE)
        status = list_model(&self, args, &model, path);
    crease_rationals_free(from, model.net.dim);
    cli_model_clear(&model);
    return status;
}

static const cli_option options[] = {
    {"from", "X1,X2,...", "Start in this point's region (default: the centre of the domain)"},
    {"limit", "N", "List only the N regions nearest to the start"},
    {"columns", "NAME,...", "What to list (default: signs,degree,bounded)"},
    {"points", "FILE", "Count the points of this file in each region"},
    CLI_POINT_OPTIONS,
    {"output", "FILE", "Write the rows to a .csv or .jsonl file, or one region to an .ine file"},
    {"format", "NAME", "csv, jsonl or ine, where no extension says which"},
    {"redundant", NULL, "In an .ine file, keep every neuron's half-space and every wall"},
    {0}};

const cli_command cli_command_regions = {
    .name = "regions",
    .operands = "MODEL",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "List the regions, or those nearest to a point",
    .description =
        "Writes a row for each region, breadth first from the start. If --limit leaves any out, "
        "the result is marked incomplete and the status is 3.\n\n"
        "The columns are number, distance, signs, degree, bounded, neighbours, interior, "
        "halfspaces, vertices, rays, lines, map, norm, volume, inradius and points; or ask for "
        "all.",
    .options = options,
    .common = CLI_MODEL | CLI_JSON | CLI_STOPPABLE,
    .run = run};
