#include "cli/extreme.h"

static void add_end(json_t *report, const cli_args *args, const char *name,
                    const crease_extreme *end)
{
    char key[16];
    json_object_set_new(report, name, cli_extreme_json(args, end));
    snprintf(key, sizeof key, "arg%s", name);
    json_object_set_new(report, key,
                        cli_point_json(args, end->direction ? NULL : end->point, end->dim));
    snprintf(key, sizeof key, "%s_ray", name);
    json_object_set_new(report, key,
                        end->direction
                            ? json_pack("{s:o, s:o}", "point",
                                        cli_point_json(args, end->point, end->dim), "direction",
                                        cli_point_json(args, end->direction, end->dim))
                            : json_null());
}

static void report_json(const cli_args *args, const crease_net *net, const crease_extreme *ends,
                        int status)
{
    json_t *outputs = json_array();
    for (slong k = 0; k < net->outputs; k++) {
        json_t *output = json_object();
        add_end(output, args, "min", ends + k);
        add_end(output, args, "max", ends + net->outputs + k);
        json_array_append_new(outputs, output);
    }
    cli_print_json(
        args, json_pack("{s:o, s:b}", "outputs", outputs, "complete", status == CLI_DONE), net);
}

static void report_text(const cli_args *args, const crease_net *net, const crease_extreme *ends,
                        int status)
{
    cli_begin_report(args, net, status);
    for (slong k = 0; k < 2 * net->outputs; k++) {
        char label[32];
        snprintf(label, sizeof label, net->outputs > 1 ? "%s Y_%ld" : "%s", k % 2 ? "max" : "min",
                 k / 2);
        cli_print_extreme(args, label, ends + k % 2 * net->outputs + k / 2);
    }
    cli_print_notes(args, net);
}

static int analyse(const cli_args *args, const cli_model *model)
{
    const crease_net *net = &model->net;
    crease_extreme *ends = crease_alloc(2 * net->outputs, sizeof(crease_extreme));
    for (slong k = 0; k < 2 * net->outputs; k++)
        crease_extreme_init(ends + k);
    const crease_extreme_options options = {.box = model->box, .run = &args->run};
    crease_error err;
    const int status = cli_check_file(crease_range(ends, ends + net->outputs, net, &options, &err),
                                      args->operands[0], &err);
    if (status != CLI_BAD)
        (args->json ? report_json : report_text)(args, net, ends, status);
    for (slong k = 0; k < 2 * net->outputs; k++)
        crease_extreme_clear(ends + k);
    flint_free(ends);
    return status;
}

static int run(const cli_args *args)
{
    cli_model model;
    int status = cli_model_load(&model, args, args->operands[0]);
    if (status == CLI_DONE)
        status = analyse(args, &model);
    cli_model_clear(&model);
    return status;
}

static const cli_option options[] = {CLI_FLOAT_OPTION, {0}};

const cli_command cli_command_range = {
    .name = "range",
    .operands = "MODEL",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Find the least and greatest value of each output",
    .description = "Prints the exact extremes of each output, or of --of, on the closed box or on "
                   "all of R^d, with inputs that attain them. An infinite one comes with a ray. "
                   "Ctrl-C prints the bounds proved so far.",
    .options = options,
    .common = CLI_EXTREME,
    .run = run};
