#include "cli/count_command.h"

#include <float.h>
#include <limits.h>
#include <unistd.h>

static int read_options(crease_count_options *options, const cli_args *args)
{
    static const char *const engines[] = {"auto", "split", "simplex", NULL};
    int engine = CREASE_ENGINE_AUTO;
    *options = (crease_count_options){.cells = cli_value(args, "cells") != NULL,
                                      .run = &args->run,
                                      .checkpoint = cli_value(args, "checkpoint")};
    if (cli_choice(&engine, args, "engine", engines) != CLI_DONE ||
        cli_seconds(&options->checkpoint_seconds, args, "checkpoint-every") != CLI_DONE)
        return CLI_BAD;
    options->engine = (crease_engine)engine;
    if (cli_value(args, "checkpoint-every") && !options->checkpoint)
        return cli_fail("--checkpoint-every needs --checkpoint FILE");
    if (cli_value(args, "checkpoint-every") && options->checkpoint_seconds == 0)
        options->checkpoint_seconds = DBL_MIN; /* to the library, 0 is the default */
    return CLI_DONE;
}

/* Only the split engine has checkpoints. Where it is hundreds of times slower than the other,
 * starting again costs less than keeping one. */
static void weigh_checkpoint(crease_count_options *options, const crease_net *net)
{
    crease_count_options without = *options;
    without.checkpoint = NULL;
    if (!options->checkpoint || options->engine != CREASE_ENGINE_AUTO ||
        crease_count_engine(net, &without) != CREASE_ENGINE_SIMPLEX)
        return;
    if (access(options->checkpoint, F_OK) == 0) {
        cli_message("resuming with the split engine; without --checkpoint the simplex engine would "
                    "start again, and may be far faster");
    } else {
        cli_message("no checkpoint is kept, since the simplex engine suits this job and has none; "
                    "--engine split keeps one, but may be far slower");
        *options = without;
    }
}

int cli_count_model(crease_counts *counts, const cli_count_job *job, const cli_model *model,
                    const char *path)
{
    crease_count_options options = job->options;
    options.box = model->box;
    if (!model->by_class)
        weigh_checkpoint(&options, &model->net);
    crease_error err = {""};
    cli_counter counter = model->by_class ? crease_count_classes : job->counter;
    crease_status status = counter(counts, &model->net, &options, &err);
    if (status == CREASE_OK && options.checkpoint && *err.message)
        cli_message("the count is complete, but its last checkpoint was not saved: %s",
                    err.message);
    return cli_check_file(status, status == CREASE_ELIMIT ? path : NULL, &err);
}

static int count_once(const cli_count_job *job, const cli_model *model)
{
    const cli_args *args = job->args;
    crease_counts counts;
    crease_counts_init(&counts);
    int status = cli_count_model(&counts, job, model, args->operands[0]);
    cli_pieces pieces;
    status = cli_count_pieces(&pieces, job, model, args->operands[0], status);
    if (status != CLI_BAD && args->json) {
        cli_print_json(args, cli_with_pieces(cli_model_counts_json(args, &counts, model), &pieces),
                       &model->net);
    } else if (status != CLI_BAD) {
        cli_print_counts(args, &counts, model);
        cli_print_pieces(args, &pieces);
    }
    crease_counts_clear(&counts);
    return status;
}

int cli_run_count(const cli_args *args, cli_counter counter)
{
    cli_count_job job = {.args = args, .counter = counter};
    if (read_options(&job.options, args) != CLI_DONE || cli_memory(&job.memory, args) != CLI_DONE)
        return CLI_BAD;
    if (args->operand_count > 1)
        return cli_count_rows(&job, NULL);
    cli_model model;
    int status = cli_model_load(&model, args, args->operands[0]);
    bool as_row =
        cli_value(args, "around") && crease_path_has_extension(cli_value(args, "output"), ".csv");
    if (status == CLI_DONE)
        status = as_row || crease_points_count(model.centres) > 1 ? cli_count_rows(&job, &model)
                                                                  : count_once(&job, &model);
    cli_model_clear(&model);
    return status;
}

static int run(const cli_args *args)
{
    return cli_run_count(args, crease_count);
}

static const cli_option options[] = {
    {"cells", NULL, "Count the cells of every dimension too"},
    {"pieces", NULL, "Count the distinct affine maps too, and the connected pieces with one map"},
    {"engine", "NAME", "auto (default), split or simplex; all give the same answer"},
    {"checkpoint", "FILE", "Keep progress in FILE, and resume from it if it exists"},
    {"checkpoint-every", "S", "Seconds between checkpoints (default 60)"},
    CLI_POINT_OPTIONS,
    CLI_FLOAT_OPTION,
    CLI_MEMORY_OPTION,
    {0}};

const cli_command cli_command_count = {
    .name = "count",
    .operands = "MODEL...",
    .min_operands = 1,
    .max_operands = INT_MAX,
    .summary = "Count the regions of a network, exactly",
    .description = "Counts the regions, those that are bounded and those of each degree, and says "
                   "whether the network is generic. Ctrl-C prints the counts so far, marked "
                   "incomplete.\n\nGiven several models, or several points with --around, it "
                   "writes a row of CSV for each.",
    .options = options,
    .common = CLI_MODEL | CLI_REPORT | CLI_STOPPABLE | CLI_CENTRES | CLI_CLASSES,
    .run = run};
