#include "cli/count_command.h"

static int read_options(crease_count_options *options, const cli_args *args)
{
    static const char *const engines[] = {"auto", "split", "simplex", NULL};
    int engine = CREASE_ENGINE_AUTO;
    *options = (crease_count_options){.cells = cli_value(args, "cells") != NULL,
                                      .run = &args->run,
                                      .checkpoint = cli_value(args, "checkpoint"),
                                      .checkpoint_seconds = 60};
    if (cli_choice(&engine, args, "engine", engines) != CLI_DONE)
        return CLI_BAD;
    options->engine = (crease_engine)engine;
    if (cli_value(args, "checkpoint-every") && !options->checkpoint)
        return cli_fail("--checkpoint-every needs --checkpoint FILE");
    return cli_seconds(&options->checkpoint_seconds, args, "checkpoint-every");
}

int cli_run_count(const cli_args *args, cli_counter counter)
{
    crease_count_options options;
    if (read_options(&options, args) != CLI_DONE)
        return CLI_BAD;
    cli_model model;
    crease_counts counts;
    crease_counts_init(&counts);
    int status = cli_model_load(&model, args, args->operands[0]);
    if (status == CLI_DONE) {
        options.box = model.box;
        crease_error err;
        crease_status result = counter(&counts, &model.net, &options, &err);
        status = result == CREASE_ELIMIT ? cli_fail("%s: %s", args->operands[0], err.message)
                                         : cli_check(result, &err);
    }
    if (status != CLI_BAD && args->json)
        cli_print_json(args, cli_counts_json(&counts, &model.net), &model.net);
    else if (status != CLI_BAD)
        cli_print_counts(args, &counts, &model.net);
    crease_counts_clear(&counts);
    cli_model_clear(&model);
    return status;
}

static int run(const cli_args *args)
{
    return cli_run_count(args, crease_count);
}

static const cli_option options[] = {
    {"cells", NULL, "Count the cells of every dimension too"},
    {"engine", "NAME", "auto (default), split or simplex; all give the same answer"},
    {"checkpoint", "FILE", "Keep progress in FILE, and resume from it if it exists"},
    {"checkpoint-every", "S", "Seconds between checkpoints (default 60)"},
    {0}};

const cli_command cli_command_count = {
    .name = "count",
    .operands = "MODEL",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Count the regions of a network, exactly",
    .description = "Counts the regions, those that are bounded and those of each degree, and says "
                   "whether the network is generic. Ctrl-C prints the counts so far, marked "
                   "incomplete.",
    .options = options,
    .common = CLI_MODEL | CLI_REPORT | CLI_STOPPABLE,
    .run = run};
