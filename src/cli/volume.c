#include "cli/level.h"

static int analyse(const cli_level_job *job)
{
    crease_volumes *volumes;
    crease_error err;
    const bool exact = cli_value(job->args, "exact") != NULL;
    const int status = cli_level_begin(
        job, crease_volumes_new(&volumes, &job->model->net, &job->options, exact, &err), &err);
    for (int set = CREASE_BELOW; volumes && set <= CREASE_ABOVE; set++)
        cli_level_enclosure(job, crease_level_set_name(set), crease_volumes_lower(volumes, set),
                            crease_volumes_upper(volumes, set));
    crease_volumes_free(volumes);
    return status;
}

static int run(const cli_args *args)
{
    return cli_run_level(args, analyse, NULL);
}

static const cli_option options[] = {
    {"exact", NULL, "Give exact fractions, however long they are"}, CLI_FLOAT_OPTION, {0}};

const cli_command cli_command_volume = {
    .name = "volume",
    .operands = "MODEL",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Measure both sides of a decision boundary in a box",
    .description = "Prints proved bounds, at most 1e-14 of the box apart, on the volumes of f < 0, "
                   "f = 0 and f > 0. Short fractions are exact. f is the output, or --of. With "
                   "several outputs it does each class in turn, whose points are those above the "
                   "level. Ctrl-C prints the bounds proved so far.",
    .options = options,
    .common = CLI_LEVEL | CLI_REPORT,
    .run = run};
