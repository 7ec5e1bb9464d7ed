#include "cli/locate.h"

#include <string.h>

static int report(const cli_args *args, const cli_location *found)
{
    const char *path = cli_value(args, "output");
    cli_args summary = *args;
    crease_error err;
    if (crease_path_has_extension(path, ".csv")) {
        if (cli_check(crease_location_write_csv(args->out, found->location, &err), &err))
            return CLI_BAD;
        summary.out = args->console;
    }
    (args->json ? cli_location_json : cli_location_text)(&summary, found);
    return found->complete ? CLI_DONE : CLI_STOPPED;
}

static int locate(const cli_args *args, const cli_model *model, const crease_points *points,
                  const crease_compare_options *nearest)
{
    crease_locate_options how = {
        .box = model->box, .signs_only = cli_value(args, "signs-only") != NULL, .run = &args->run};
    crease_location *location = NULL;
    crease_error err;
    int status = cli_check(crease_locate(&location, &model->net, points, &how, &err), &err);
    cli_location found = {&model->net, points, location, .signs_only = how.signs_only};
    crease_counts *counts = found.against;
    for (int k = 0; k < CLI_COMPARED; k++)
        crease_counts_init(counts + k);
    if (status == CLI_DONE && cli_value(args, "against")) {
        status =
            cli_check(crease_location_compare(counts + CLI_SEARCHED, counts + CLI_WITH_DATA,
                                              counts + CLI_WITHOUT_DATA, location, nearest, &err),
                      &err);
        found.compared = status == CLI_DONE;
    }
    found.complete = status == CLI_DONE;
    if (status != CLI_BAD)
        status = report(args, &found);
    for (int k = 0; k < CLI_COMPARED; k++)
        crease_counts_clear(counts + k);
    crease_location_free(location);
    return status;
}

static int run(const cli_args *args)
{
    const char *against = cli_value(args, "against");
    crease_compare_options nearest = {.run = &args->run};
    if (against && strcmp(against, "all") != 0 &&
        cli_integer(&nearest.limit, args, "against", 1, CREASE_MAX_NEAREST) != CLI_DONE)
        return CLI_BAD;
    if (cli_value(args, "from") && !nearest.limit)
        return cli_fail("--from says where a search starts, so it needs --against N");
    cli_model model;
    crease_points *points = NULL;
    fmpq *from = NULL;
    int status = cli_model_load(&model, args, args->operands[0]);
    if (status == CLI_DONE)
        status = cli_start_point(&from, &model, args);
    if (status == CLI_DONE)
        status = cli_model_points(&points, &model, args, args->operands[1]);
    nearest.from = from;
    if (status == CLI_DONE)
        status = locate(args, &model, points, &nearest);
    crease_rationals_free(from, model.net.dim);
    crease_points_free(points);
    cli_model_clear(&model);
    return status;
}

static const cli_option options[] = {
    CLI_POINT_OPTIONS,
    {"signs-only", NULL, "Skip degrees and boundedness, which are slow in many dimensions"},
    {"against", "all|N", "Compare with all regions, or with the N nearest to --from"},
    {"from", "X1,X2,...", "Where that search starts (default: the first point)"},
    {0}};

const cli_command cli_command_locate = {
    .name = "locate",
    .operands = "MODEL POINTS",
    .min_operands = 2,
    .max_operands = 2,
    .summary = "Find the region of each point, without enumerating",
    .description =
        "Gives the signs, the exact degree and the boundedness of the region that holds each "
        "point of a CSV or .npy file, and says which points lie on a crease. It summarises the "
        "distinct regions that hold points, for all points and for each label.\n\n"
        "With -o FILE.csv it writes a row for each point there, and still prints the summary.",
    .options = options,
    .common = CLI_MODEL | CLI_REPORT | CLI_STOPPABLE,
    .run = run};
