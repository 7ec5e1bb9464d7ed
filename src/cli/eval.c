#include "cli/cli.h"

static int report(const cli_args *args, const cli_model *model, const fmpq *point)
{
    const crease_net *net = &model->net;
    fmpq *output = crease_rationals_new(net->outputs);
    int8_t *signs = crease_alloc(net->neurons, 1);
    crease_net_eval(output, signs, NULL, net, point);
    slong chosen = crease_class_of(output, net->outputs);
    if (args->json) {
        cli_print_json(args,
                       json_pack("{s:o, s:o, s:o*}", "output",
                                 cli_json_numbers(args, output, net->outputs), "signs",
                                 crease_json_signs(signs, net->neurons), "class",
                                 model->with_classes ? json_integer(chosen) : NULL),
                       net);
    } else {
        for (slong i = 0; i < net->outputs; i++) {
            char label[32];
            snprintf(label, sizeof label, "output %ld", i + 1);
            cli_print_rational(args, label, output + i);
        }
        char *text = crease_signs_text(signs, net->neurons);
        cli_print_line(args, "signs", "%s", text);
        flint_free(text);
        if (model->with_classes)
            cli_print_line(args, "class", "%ld", chosen);
        cli_print_notes(args, net);
    }
    crease_rationals_free(output, net->outputs);
    flint_free(signs);
    return CLI_DONE;
}

int cli_answer_at_point(const cli_args *args, cli_point_answer answer)
{
    cli_model model;
    int status = cli_model_load(&model, args, args->operands[0]);
    fmpq *point = crease_rationals_new(model.net.dim);
    if (status == CLI_DONE)
        status = cli_point(point, &model, args, "at");
    if (status == CLI_DONE)
        status = answer(args, &model, point);
    crease_rationals_free(point, model.net.dim);
    cli_model_clear(&model);
    return status;
}

static int run(const cli_args *args)
{
    return cli_answer_at_point(args, report);
}

const cli_option cli_at_options[] = {
    {"at", "POINT", "The input: X1,X2,..., FILE or FILE:ROW (required)"},
    CLI_POINT_OPTIONS,
    CLI_FLOAT_OPTION,
    {0}};

const cli_command cli_command_eval = {
    .name = "eval",
    .operands = "MODEL",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Evaluate a network exactly at a point",
    .description = "Prints the outputs as exact rationals, before any closing softmax, and the "
                   "sign of every hidden neuron.",
    .options = cli_at_options,
    .common = CLI_MODEL | CLI_REPORT | CLI_CLASSES,
    .run = run};
