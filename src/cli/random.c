#include "cli/shape_option.h"

#include <limits.h>

#include "cli/net_file.h"

static int write_random(const cli_args *args, const crease_sampler *sampler, long trial)
{
    cli_sink sink;
    crease_net net;
    crease_error err;
    crease_net_init(&net, 0);
    int status = cli_net_file_open(&sink, args);
    bool to_file = sink.stream != NULL;
    if (status == CLI_DONE)
        status = cli_check(crease_net_random(&net, sampler, trial, &err), &err);
    if (status == CLI_DONE)
        status = cli_net_file_write(&sink, &net);
    if (status == CLI_DONE && to_file && args->json) {
        char fingerprint[65];
        crease_net_fingerprint(fingerprint, &net);
        cli_print_json(args,
                       json_pack("{s:I, s:o, s:s}", "input_dim", (json_int_t)net.dim, "hidden",
                                 crease_json_hidden(&net), "fingerprint", fingerprint),
                       NULL);
    }
    cli_sink_discard(&sink);
    crease_net_clear(&net);
    return status;
}

static int run(const cli_args *args)
{
    cli_shapes shapes;
    crease_sampler sampler;
    long trial = 1;
    int status = cli_read_sampler(&sampler, &shapes, args);
    if (status == CLI_DONE)
        status = cli_integer(&trial, args, "trial", 1, LONG_MAX);
    if (status == CLI_DONE)
        status = write_random(args, &sampler, trial);
    cli_shapes_clear(&shapes);
    return status;
}

static const cli_option options[] = {
    CLI_SAMPLER_OPTIONS,
    {"trial", "N", "Write the network of search's trial N (default 1)"},
    {"output", "FILE.json", "The file to write (default: standard output)"},
    {0}};

const cli_command cli_command_random = {
    .name = "random",
    .operands = "",
    .summary = "Write a random network",
    .description =
        "Writes one of the dense ReLU networks that search tries, in crease's JSON "
        "format. --inputs and --hidden are required. The family cube is not random: with --inputs "
        "3 --hidden N it has N abs neurons, with skips, and 2^N regions of degree N. The family "
        "cube-plain is a plain ReLU network of N + 1 layers that has those regions among others.",
    .options = options,
    .common = CLI_JSON,
    .run = run};
