#include "cli/cli.h"

#include <float.h>

static int read_format(crease_graph_format *format, const char *path)
{
    if (crease_path_has_extension(path, ".graphml"))
        *format = CREASE_GRAPH_GRAPHML;
    else if (crease_path_has_extension(path, ".dot") || crease_path_has_extension(path, ".gv"))
        *format = CREASE_GRAPH_DOT;
    else if (crease_path_has_extension(path, ".csv"))
        *format = CREASE_GRAPH_CSV;
    else
        return cli_fail("%s: a graph is written as .graphml, .dot or .csv", path);
    return CLI_DONE;
}

static int read_limits(crease_diameter_options *limits, const cli_args *args)
{
    *limits = (crease_diameter_options){.run = &args->run};
    if (cli_value(args, "no-diameter") &&
        (cli_value(args, "time-limit") || cli_value(args, "searches")))
        return cli_fail(
            "--time-limit and --searches limit the diameter, which --no-diameter skips");
    if (cli_seconds(&limits->time_limit, args, "time-limit") != CLI_DONE)
        return CLI_BAD;
    if (cli_value(args, "time-limit") && limits->time_limit == 0)
        limits->time_limit = DBL_MIN; /* to the library, 0 is no limit */
    return cli_integer(&limits->max_searches, args, "searches", 1, 1000000000);
}

static char *node_text(const crease_graph *graph, slong node)
{
    int8_t *signs = crease_alloc(graph->neurons, 1);
    crease_graph_signs(signs, graph, node);
    char *text = crease_signs_text(signs, graph->neurons);
    flint_free(signs);
    return text;
}

static void report_unbuilt(const cli_args *args, const crease_net *net)
{
    if (args->json)
        cli_print_json(
            args,
            json_pack("{s:n, s:n, s:n, s:b}", "nodes", "edges", "diameter", "complete", false),
            net);
    else
        cli_print_line(args, "incomplete", "stopped before all regions were found");
}

static void print_size(const cli_args *args, const crease_net *net, const crease_graph *graph)
{
    cli_print_shape(args, net);
    cli_print_line(args, "nodes", "%ld", graph->nodes);
    cli_print_line(args, "edges", "%ld", graph->edges);
}

static void report(const cli_args *args, const crease_net *net, const crease_graph *graph,
                   const crease_diameter *diameter, bool complete)
{
    char *from = node_text(graph, diameter->ends[0]), *to = node_text(graph, diameter->ends[1]);
    if (args->json) {
        cli_print_json(args,
                       json_pack("{s:I, s:I, s:{s:I, s:I}, s:[s, s], s:I, s:b}", "nodes",
                                 (json_int_t)graph->nodes, "edges", (json_int_t)graph->edges,
                                 "diameter", "lower", (json_int_t)diameter->lower, "upper",
                                 (json_int_t)diameter->upper, "farthest", from, to, "searches",
                                 (json_int_t)diameter->searches, "complete", complete),
                       net);
    } else {
        print_size(args, net, graph);
        if (diameter->lower == diameter->upper)
            cli_print_line(args, "diameter", "%ld", diameter->lower);
        else
            cli_print_line(args, "diameter", "from %ld to %ld (incomplete: stopped early)",
                           diameter->lower, diameter->upper);
        cli_print_line(args, "farthest pair", "%s", from);
        cli_print_line(args, "", "%s", to);
        cli_print_notes(args, net);
    }
    flint_free(from);
    flint_free(to);
}

static void report_size(const cli_args *args, const crease_net *net, const crease_graph *graph,
                        bool complete)
{
    if (args->json) {
        cli_print_json(args,
                       json_pack("{s:I, s:I, s:n, s:b}", "nodes", (json_int_t)graph->nodes, "edges",
                                 (json_int_t)graph->edges, "diameter", "complete", complete),
                       net);
    } else {
        print_size(args, net, graph);
        cli_print_notes(args, net);
    }
}

/* sink has no stream when no file was asked for. */
static int study(const cli_args *args, const cli_model *model,
                 const crease_diameter_options *limits, cli_sink *sink, crease_graph_format format)
{
    crease_graph graph;
    crease_graph_init(&graph);
    crease_error err;
    crease_count_options options = {.box = model->box, .run = &args->run};
    int status = cli_check(crease_graph_build(&graph, NULL, &model->net, &options, &err), &err);
    if (status == CLI_DONE)
        cli_offer_graph(&graph);
    if (status == CLI_DONE && sink->stream) {
        status =
            cli_check(crease_graph_write(sink->stream, &graph, format, &args->run, &err), &err);
        if (status == CLI_DONE)
            status = cli_sink_commit(sink);
    }
    if (status != CLI_BAD && graph.nodes > 0 && cli_value(args, "no-diameter")) {
        report_size(args, &model->net, &graph, status == CLI_DONE);
    } else if (status != CLI_BAD && graph.nodes > 0) {
        crease_diameter diameter;
        crease_graph_diameter(&diameter, &graph, limits);
        if (diameter.lower < diameter.upper)
            status = CLI_STOPPED;
        report(args, &model->net, &graph, &diameter, status == CLI_DONE);
    } else if (status == CLI_STOPPED) {
        report_unbuilt(args, &model->net);
    }
    crease_graph_clear(&graph);
    return status;
}

static int run(const cli_args *args)
{
    const char *path = cli_value(args, "output");
    crease_graph_format format = CREASE_GRAPH_CSV;
    crease_diameter_options limits;
    if (read_limits(&limits, args) != CLI_DONE || (path && read_format(&format, path) != CLI_DONE))
        return CLI_BAD;
    cli_model model;
    cli_sink sink = {0};
    int status = cli_model_load(&model, args, args->operands[0]);
    if (status == CLI_DONE && path)
        status = cli_sink_open(&sink, path);
    if (status == CLI_DONE)
        status = study(args, &model, &limits, &sink, format);
    cli_sink_discard(&sink);
    cli_model_clear(&model);
    return status;
}

static const cli_option options[] = {
    {"output", "FILE", "Write the graph to a .graphml, .dot or .csv file"},
    {"no-diameter", NULL, "Only build the graph, and write it if asked"},
    {"time-limit", "S", "Spend at most about S seconds on the diameter"},
    {"searches", "N", "Spend at most N breadth-first searches on it, the same on every machine"},
    {0}};

const cli_command cli_command_graph = {
    .name = "graph",
    .operands = "MODEL",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Build the connectivity graph and find its diameter",
    .description = "The graph has a node for each region and an edge for each facet that two "
                   "regions share. The diameter is exact, unless a limit or Ctrl-C ends the work: "
                   "then proved lower and upper bounds are given, and the status is 3.",
    .options = options,
    .common = CLI_MODEL | CLI_JSON | CLI_STOPPABLE,
    .run = run};
