#include "cli/cli.h"

#include <string.h>

#include "base/file.h"

static int write_file(const cli_args *args, const crease_net *net, const char *path)
{
    crease_sink sink;
    crease_error err;
    int status = cli_check(crease_sink_open(&sink, path, &err), &err);
    if (status == CLI_DONE && crease_net_write_json(sink.stream, net, &err) != CREASE_OK)
        status = cli_fail("%s: %s", path, err.message);
    if (status == CLI_DONE)
        status = cli_check(crease_sink_commit(&sink, &err), &err);
    crease_sink_discard(&sink);
    if (status != CLI_DONE)
        return status;
    char fingerprint[65];
    crease_net_fingerprint(fingerprint, net);
    if (args->json)
        cli_print_json(args, json_pack("{s:s}", "fingerprint", fingerprint), net);
    else
        cli_print_notes(args, net);
    return CLI_DONE;
}

static int run(const cli_args *args)
{
    const char *path = cli_value(args, "output");
    bool to_file = path && strcmp(path, "-") != 0;
    if (to_file && !crease_path_has_extension(path, ".json"))
        return cli_fail("%s: convert writes crease's JSON format; name a .json file", path);
    cli_model model;
    crease_error err;
    int status = cli_model_load(&model, args, args->operands[0]);
    if (status == CLI_DONE)
        status = to_file ? write_file(args, &model.net, path)
                         : cli_check(crease_net_write_json(stdout, &model.net, &err), &err);
    cli_model_clear(&model);
    return status;
}

static const cli_option options[] = {
    {"output", "FILE.json", "The file to write (default: standard output)"}, {0}};

const cli_command cli_command_convert = {
    .name = "convert",
    .operands = "MODEL",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Write a model in crease's JSON format",
    .description = "Writes the exact network, losing nothing: the result has the same fingerprint "
                   "and keeps the notes on what was assumed, dropped or rounded.",
    .options = options,
    .common = CLI_MODEL | CLI_JSON,
    .run = run};
