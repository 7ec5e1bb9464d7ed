#include "cli/extreme.h"

static bool is_positive(const crease_extreme *largest)
{
    return largest->lower.infinite || !fmpq_is_zero(largest->lower.value);
}

static void report(const cli_args *args, const cli_model *models, const crease_extreme *largest,
                   int status)
{
    const bool differ = is_positive(largest);
    const bool known = differ || status == CLI_DONE;
    if (args->json) {
        json_t *json = json_pack(
            "{s:o, s:o, s:o, s:o, s:b, s:o}", "equal", known ? json_boolean(!differ) : json_null(),
            "max_difference", cli_extreme_json(args, largest), "point",
            cli_point_json(args, largest->point, largest->dim), "direction",
            cli_point_json(args, largest->direction, largest->dim), "complete",
            status != CLI_STOPPED, "other_notes", crease_json_notes(&models[1].net));
        cli_print_json(args, json, &models[0].net);
        return;
    }
    cli_print_shape(args, &models[0].net);
    cli_begin_report(args, &models[1].net, status);
    cli_print_line(args, "equal", "%s", differ ? "no" : known ? "yes" : "unknown");
    if (status != CLI_DONE)
        cli_print_extreme(args, "max difference", largest);
    cli_print_notes(args, &models[0].net);
    cli_print_notes(args, &models[1].net);
}

static int compare(const cli_args *args, const cli_model *models)
{
    const crease_extreme_options options = {.box = models->box, .run = &args->run};
    crease_extreme largest;
    crease_extreme_init(&largest);
    crease_error err;
    int status = cli_check(
        crease_difference(&largest, &models[0].net, &models[1].net, &options, &err), &err);
    if (status == CLI_DONE && is_positive(&largest))
        status = CLI_REFUTED;
    if (status != CLI_BAD)
        report(args, models, &largest, status);
    crease_extreme_clear(&largest);
    return status;
}

static int run(const cli_args *args)
{
    cli_model models[2];
    int status = cli_model_load(models, args, args->operands[0]);
    if (status == CLI_DONE) {
        status = cli_model_load(models + 1, args, args->operands[1]);
        if (status == CLI_DONE)
            status = compare(args, models);
        cli_model_clear(models + 1);
    }
    cli_model_clear(models);
    return status;
}

static const cli_option options[] = {CLI_FLOAT_OPTION, {0}};

const cli_command cli_command_diff = {
    .name = "diff",
    .operands = "MODEL OTHER",
    .min_operands = 2,
    .max_operands = 2,
    .summary = "Decide whether two networks are one function",
    .description = "Prints whether the two agree on the closed box or on all of R^d. If not, it "
                   "gives their exact largest difference in any output and an input that attains "
                   "it, with status 1. The options apply to both. Ctrl-C prints the bounds proved "
                   "so far.",
    .options = options,
    .common = CLI_EXTREME,
    .run = run};
