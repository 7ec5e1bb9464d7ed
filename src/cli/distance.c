#include "cli/cli.h"

static void report_json(const cli_args *args, const crease_net *net, const crease_path *path)
{
    json_t *regions = path->signs ? json_array() : json_null();
    for (slong step = 0; path->signs && step <= path->length; step++)
        json_array_append_new(regions,
                              crease_json_signs(path->signs + step * net->neurons, net->neurons));
    cli_print_json(args,
                   json_pack("{s:o, s:I, s:I, s:o, s:b}", "graph_distance",
                             path->signs ? json_integer(path->length) : json_null(), "lower_bound",
                             (json_int_t)path->length, "hamming_distance",
                             (json_int_t)path->hamming, "path", regions, "complete",
                             path->signs != NULL),
                   net);
}

static void report_text(const cli_args *args, const crease_net *net, const crease_path *path)
{
    if (path->signs)
        cli_print_line(args, "graph distance", "%ld", path->length);
    else
        cli_print_line(args, "graph distance", "at least %ld (incomplete: stopped early)",
                       path->length);
    cli_print_line(args, "Hamming distance", "%ld", path->hamming);
    for (slong step = 0; path->signs && step <= path->length; step++) {
        char *text = crease_signs_text(path->signs + step * net->neurons, net->neurons);
        cli_print_line(args, step == 0 ? "path" : "", "%s", text);
        flint_free(text);
    }
    cli_print_notes(args, net);
}

static int run(const cli_args *args)
{
    crease_path_options options = {.run = &args->run};
    if (cli_integer(&options.limit, args, "limit", 1, 100000000) != CLI_DONE)
        return CLI_BAD;
    cli_model model;
    crease_path path = {0};
    crease_error err;
    int status = cli_model_load(&model, args, args->operands[0]);
    slong dim = model.net.dim;
    fmpq *points = crease_rationals_new(2 * dim);
    options.box = model.box;
    if (status == CLI_DONE)
        status = cli_point(points, &model, args, "from");
    if (status == CLI_DONE)
        status = cli_point(points + dim, &model, args, "to");
    if (status == CLI_DONE)
        status = cli_check(
            crease_shortest_path(&path, &model.net, points, points + dim, &options, &err), &err);
    if (status != CLI_BAD)
        (args->json ? report_json : report_text)(args, &model.net, &path);
    crease_path_clear(&path);
    crease_rationals_free(points, 2 * dim);
    cli_model_clear(&model);
    return status;
}

static const cli_option options[] = {
    {"from", "POINT", "A point in the first region: X1,X2,..., FILE or FILE:ROW (required)"},
    {"to", "POINT", "A point in the last region (required)"},
    {"limit", "N", "Give up after examining N regions one by one (default 1e6)"},
    {0}};

const cli_command cli_command_distance = {
    .name = "distance",
    .operands = "MODEL",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Find a shortest path between the regions of two points",
    .description = "Prints the fewest facets to cross, the regions on one such path, and the "
                   "Hamming distance between the two sign sequences, which can be smaller or "
                   "larger. At the limit it gives a lower bound, with status 3.",
    .options = options,
    .common = CLI_MODEL | CLI_REPORT | CLI_STOPPABLE,
    .run = run};
