#include "cli/cli.h"

static int run(const cli_args *args)
{
    static const char *const engines[] = {"auto", "split", "simplex", NULL};
    int engine = CREASE_ENGINE_AUTO;
    if (cli_choice(&engine, args, "engine", engines) != CLI_DONE)
        return CLI_BAD;
    cli_model model;
    crease_counts counts;
    crease_counts_init(&counts);
    int status = cli_model_load(&model, args, args->operands[0]);
    if (status == CLI_DONE) {
        crease_count_options options = {.box = model.box,
                                        .engine = (crease_engine)engine,
                                        .cells = cli_value(args, "cells") != NULL,
                                        .run = &args->run};
        crease_error err;
        status = cli_check(crease_count(&counts, &model.net, &options, &err), &err);
    }
    if (status != CLI_BAD && args->json)
        cli_print_json(args, cli_counts_json(&counts, &model.net), &model.net);
    else if (status != CLI_BAD)
        cli_print_counts(args, &counts, &model.net);
    crease_counts_clear(&counts);
    cli_model_clear(&model);
    return status;
}

static const cli_option options[] = {
    {"cells", NULL, "Count the cells of every dimension too"},
    {"engine", "NAME", "auto (default), split or simplex; all give the same answer"},
    {0}};

const cli_command cli_command_count = {
    .name = "count",
    .operands = "MODEL",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Count the regions of a network, exactly",
    .description = "Counts the regions, those that are bounded and those of each degree, and says "
                   "whether the network is generic.",
    .options = options,
    .common = CLI_MODEL | CLI_REPORT | CLI_THREADS,
    .run = run};
