#include "cli/extreme.h"

static const char *const norms[] = {"1", "2", "inf", NULL};

static int analyse(const cli_args *args, const cli_model *model, crease_norm norm)
{
    const crease_extreme_options options = {.box = model->box, .run = &args->run};
    crease_extreme constant;
    crease_extreme_init(&constant);
    crease_error err;
    const int status = cli_check_file(
        crease_lipschitz(&constant, &model->net, norm, &options, &err), args->operands[0], &err);
    if (status != CLI_BAD && args->json) {
        json_t *report = cli_bounds_json(args, &constant, status);
        json_object_set_new(report, "norm", json_string(norms[norm]));
        cli_print_json(args, report, &model->net);
    } else if (status != CLI_BAD) {
        cli_begin_report(args, &model->net, status);
        cli_print_line(args, "norm", "%s", norms[norm]);
        cli_print_extreme(args, "constant", &constant);
        cli_print_notes(args, &model->net);
    }
    crease_extreme_clear(&constant);
    return status;
}

static int run(const cli_args *args)
{
    int norm = CREASE_NORM_2;
    if (cli_choice(&norm, args, "norm", norms) != CLI_DONE)
        return CLI_BAD;
    cli_model model;
    int status = cli_model_load(&model, args, args->operands[0]);
    if (status == CLI_DONE)
        status = analyse(args, &model, (crease_norm)norm);
    cli_model_clear(&model);
    return status;
}

static const cli_option options[] = {
    {"norm", "1|2|inf", "The norm of both inputs and outputs (default 2)"}, CLI_FLOAT_OPTION, {0}};

const cli_command cli_command_lipschitz = {
    .name = "lipschitz",
    .operands = "MODEL",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Find the Lipschitz constant",
    .description =
        "Prints the least L with |y(a) - y(b)| <= L |a - b| on the box or on all of R^d, "
        "and a point in a region that attains it. L is exact unless it is irrational, "
        "as it can be in the 2-norm; it is then enclosed to 128 bits. Ctrl-C prints the "
        "bounds proved so far.",
    .options = options,
    .common = CLI_EXTREME,
    .run = run};
