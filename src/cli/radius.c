#include "cli/extreme.h"

static slong class_at(const crease_net *net, const fmpq *point)
{
    fmpq *output = crease_rationals_new(net->outputs);
    crease_net_eval(output, NULL, NULL, net, point);
    const slong chosen = crease_class_of(output, net->outputs);
    crease_rationals_free(output, net->outputs);
    return chosen;
}

static int analyse(const cli_args *args, const cli_model *model, const fmpq *at)
{
    const crease_net *net = &model->net;
    const crease_extreme_options options = {.box = model->box, .run = &args->run};
    const slong own = class_at(net, at);
    crease_extreme distance;
    crease_extreme_init(&distance);
    crease_error err;
    const int status =
        cli_check_file(crease_radius(&distance, net, at, &options, &err), args->operands[0], &err);
    if (status != CLI_BAD && args->json) {
        json_t *report = cli_bounds_json(args, &distance, status);
        json_object_set_new(report, "class", json_integer(own));
        cli_print_json(args, report, net);
    } else if (status != CLI_BAD) {
        cli_begin_report(args, net, status);
        cli_print_line(args, "class", "%ld", own);
        cli_print_extreme(args, "radius", &distance);
        cli_print_notes(args, net);
    }
    crease_extreme_clear(&distance);
    return status;
}

static int run(const cli_args *args)
{
    return cli_answer_at_point(args, analyse);
}

const cli_command cli_command_radius = {
    .name = "radius",
    .operands = "MODEL",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Find how far a point is from another class",
    .description = "Prints the exact max-norm distance from the point to the nearest one, in the "
                   "closed box or in all of R^d, at which another class ties or wins. A single "
                   "output ties where it is 0. Ctrl-C prints the bounds proved so far.",
    .options = cli_at_options,
    .common = CLI_EXTREME,
    .run = run};
