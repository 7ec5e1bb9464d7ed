#include "cli/cli.h"

/* What the layer's slopes make of it: "ReLU", "slope 1/10" and so on. */
static char *activation_of(const crease_net *net, slong layer)
{
    if (layer == net->layers)
        return crease_format("affine");
    const fmpq *slope = net->slope + net->first[layer];
    for (slong i = 1; i < crease_net_width(net, layer); i++)
        if (!fmpq_equal(slope + i, slope))
            return crease_format("mixed slopes");
    char *number = fmpq_get_str(NULL, 10, slope);
    char *text = fmpq_is_zero(slope) ? crease_format("ReLU") : crease_format("slope %s", number);
    flint_free(number);
    return text;
}

/* Whether the layer reads anything before the layer that precedes it. */
static bool has_skips(const crease_net *net, slong layer)
{
    bool hidden = layer < net->layers;
    const crease_form *forms = hidden ? net->pre + net->first[layer] : net->out;
    for (slong i = 0; layer > 0 && i < (hidden ? crease_net_width(net, layer) : net->outputs); i++)
        if (forms[i].length > 0 && forms[i].signal[0] < net->dim + net->first[layer - 1])
            return true;
    return false;
}

static void describe_layer(json_t *layers, const cli_args *args, const crease_net *net, slong l)
{
    slong width = l < net->layers ? crease_net_width(net, l) : net->outputs;
    const char *origin = net->origin[l];
    char *activation = activation_of(net, l);
    char *label = l < net->layers ? crease_format("layer %ld", l + 1) : crease_format("output");
    if (args->json)
        json_array_append_new(layers,
                              json_pack("{s:I, s:s, s:b, s:o?}", "width", (json_int_t)width,
                                        "activation", activation, "skips", has_skips(net, l),
                                        "origin", origin ? crease_json_text(origin) : NULL));
    else
        cli_print_line(args, label, "%ld, %s%s%s%s", width, activation,
                       has_skips(net, l) ? ", with skips" : "", origin ? ", from " : "",
                       origin ? origin : "");
    flint_free(activation);
    flint_free(label);
}

static void describe(const cli_args *args, const crease_net *net)
{
    char fingerprint[65];
    crease_net_fingerprint(fingerprint, net);
    json_t *layers = json_array();
    if (!args->json)
        cli_print_shape(args, net);
    for (slong l = 0; l <= net->layers; l++)
        describe_layer(layers, args, net, l);
    if (args->json) {
        cli_print_json(args,
                       json_pack("{s:I, s:o, s:I, s:s, s:O}", "input_dim", (json_int_t)net->dim,
                                 "hidden", crease_json_hidden(net), "outputs",
                                 (json_int_t)net->outputs, "fingerprint", fingerprint, "layers",
                                 layers),
                       net);
    } else {
        cli_print_line(args, "fingerprint", "%s", fingerprint);
        for (slong i = 0; i < net->note_count; i++)
            cli_print_line(args, crease_note_kind_name(net->notes[i].kind), "%s",
                           net->notes[i].text);
    }
    json_decref(layers);
}

static int run(const cli_args *args)
{
    cli_model model;
    int status = cli_model_load(&model, args, args->operands[0]);
    if (status == CLI_DONE)
        describe(args, &model.net);
    cli_model_clear(&model);
    return status;
}

const cli_command cli_command_info = {
    .name = "info",
    .operands = "MODEL",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Say what was read from a model, and what was assumed",
    .description = "Shows each layer and where it came from, all that was assumed, dropped or "
                   "rounded, and the fingerprint: the SHA-256 of the exact network, whatever its "
                   "file format.",
    .common = CLI_MODEL | CLI_REPORT,
    .run = run};
