/* The options that settle how a model file is read. */
#include "cli/cli.h"

#include <string.h>

const cli_option cli_read_options[] = {
    {"slope", "S", "The negative slope, for a file that stores only tensors (default 0: ReLU)"},
    {0}};

int cli_read_net(crease_net *net, const cli_args *args, const char *path)
{
    const char *text = cli_value(args, "slope");
    fmpq_t slope;
    fmpq_init(slope);
    crease_read_options options = {.slope = text ? slope : NULL};
    crease_error err;
    int status = text && crease_number_parse(slope, text, strlen(text), &err) != CREASE_OK
                     ? cli_fail("--slope: %s", err.message)
                     : cli_check(crease_net_read(net, path, &options, &err), &err);
    fmpq_clear(slope);
    return status;
}
