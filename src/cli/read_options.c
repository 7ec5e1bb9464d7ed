/* The options that settle how a model file is read. */
#include "cli/frame.h"

#include <string.h>

const cli_option cli_read_options[] = {
    {"slope", "S", "The negative slope, for a file that stores only tensors (default 0: ReLU)"},
    {"layers", "A,B,...",
     "Its layers, in order; act places an activation, and noact says there is none"},
    {"layout", "out-in|in-out", "The order of its weight matrices' axes"},
    {"norm-epsilon", "E", "The epsilon of its batch norms (default: the framework's)"},
    {"model-key", "KEY", "One of several models in a file: an entry, or a prefix of names"},
    {"input-shape", "C,H,W", "One sample's shape, for a whole PyTorch module with convolutions"},
    {0}};

/* Points *given at value if the option is there. */
static int read_number(const fmpq **given, fmpq_t value, const cli_args *args, const char *name)
{
    const char *text = cli_value(args, name);
    crease_error err;
    if (text && crease_number_parse(value, text, strlen(text), &err) != CREASE_OK)
        return cli_fail("--%s: %s", name, err.message);
    *given = text ? value : NULL;
    return CLI_DONE;
}

static int read_layout(crease_layout *layout, const cli_args *args)
{
    static const char *const names[] = {"out-in", "in-out", NULL};
    int index = -1, status = cli_choice(&index, args, "layout", names);
    if (index >= 0)
        *layout = index == 0 ? CREASE_LAYOUT_OUT_IN : CREASE_LAYOUT_IN_OUT;
    return status;
}

int cli_read_net(crease_net *net, const cli_args *args, const char *path)
{
    crease_read_options options = {.layers = cli_value(args, "layers"),
                                   .model_key = cli_value(args, "model-key"),
                                   .input_shape = cli_value(args, "input-shape")};
    fmpq_t slope, epsilon;
    fmpq_init(slope);
    fmpq_init(epsilon);
    crease_error err;
    int status = read_number(&options.slope, slope, args, "slope");
    if (status == CLI_DONE)
        status = read_number(&options.norm_epsilon, epsilon, args, "norm-epsilon");
    if (status == CLI_DONE)
        status = read_layout(&options.layout, args);
    if (status == CLI_DONE)
        status = cli_check(cli_host_read_net(net, path, &options, &err), &err);
    fmpq_clear(slope);
    fmpq_clear(epsilon);
    return cli_read_an_output() ? CLI_BAD : status;
}
