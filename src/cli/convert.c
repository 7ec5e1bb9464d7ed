#include "cli/net_file.h"

static void report(const cli_args *args, const crease_net *net)
{
    if (!args->json) {
        cli_print_notes(args, net);
        return;
    }
    char fingerprint[65];
    crease_net_fingerprint(fingerprint, net);
    cli_print_json(args, json_pack("{s:s}", "fingerprint", fingerprint), net);
}

static int run(const cli_args *args)
{
    cli_sink sink;
    if (cli_net_file_open(&sink, args) != CLI_DONE)
        return CLI_BAD;
    bool to_file = sink.stream != NULL;
    cli_model model;
    int status = cli_model_load(&model, args, args->operands[0]);
    if (status == CLI_DONE)
        status = cli_net_file_write(&sink, &model.net);
    if (status == CLI_DONE && to_file)
        report(args, &model.net);
    cli_sink_discard(&sink);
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
