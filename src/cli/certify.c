#include "cli/cli.h"

#include <unistd.h>

/* path is NULL for standard output. */
static int write_certificate(crease_counts *counts, const cli_args *args, const cli_model *model,
                             slong min_dim, const char *path)
{
    cli_sink sink = {0};
    crease_error err;
    if (path && cli_sink_open(&sink, path) != CLI_DONE)
        return CLI_BAD;
    crease_status status = crease_certify(counts, path ? sink.stream : stdout, &model->net,
                                          model->box, min_dim, &args->run, &err);
    const char *culprit = status == CREASE_EIO ? path : args->operands[0];
    int result = cli_check_file(status, culprit, &err);
    if (result == CLI_STOPPED)
        cli_message("stopped; %s",
                    path ? "no certificate was written" : "the certificate is incomplete");
    if (result == CLI_DONE && path)
        result = cli_sink_commit(&sink);
    cli_sink_discard(&sink);
    return result;
}

static void report(const cli_args *args, const crease_counts *counts, const cli_model *model,
                   long min_dim)
{
    const crease_net *net = &model->net;
    char fingerprint[65];
    crease_certified_fingerprint(fingerprint, net, model->box);
    if (args->json) {
        json_t *json = cli_model_counts_json(args, counts, model);
        json_object_set_new(json, "min_dim", json_integer(min_dim));
        json_object_set_new(json, "fingerprint", json_string(fingerprint));
        cli_print_json(args, json, net);
    } else if (counts->complete) {
        cli_print_counts(args, counts, model);
        cli_print_line(args, "certified", "the cells of dimension %ld or more", min_dim);
        cli_print_line(args, "fingerprint", "%s", fingerprint);
    }
}

static int certify(const cli_args *args, const cli_model *model, const char *path)
{
    long dim = model->box ? crease_box_free_inputs(model->box) : model->net.dim, min_dim = dim - 1;
    if (cli_integer(&min_dim, args, "min-dim", 0, dim) != CLI_DONE)
        return CLI_BAD;
    crease_counts counts;
    crease_counts_init(&counts);
    int status = write_certificate(&counts, args, model, min_dim, path);
    if (status != CLI_BAD && path)
        report(args, &counts, model, min_dim);
    else if (status != CLI_BAD)
        cli_print_notes(&(cli_args){.out = stderr}, &model->net);
    crease_counts_clear(&counts);
    return status;
}

static int run(const cli_args *args)
{
    const char *path = cli_value(args, "output");
    if (!path && isatty(STDOUT_FILENO))
        return cli_fail("name a file for the certificate with -o, or pipe it into crease-check -");
    if (cli_is_standard_output(path))
        path = NULL;
    if (!path && args->json)
        return cli_fail("--json needs -o FILE, since the certificate takes standard output");
    cli_model model;
    int status = cli_model_load(&model, args, args->operands[0]);
    if (status == CLI_DONE)
        status = certify(args, &model, path);
    cli_model_clear(&model);
    return status;
}

static const cli_option options[] = {
    {"output", "FILE", "Where the certificate goes (default, or -: standard output)"},
    {"min-dim", "K", "Prove the cells of dimension K or more (default: d-1; 0 for all)"},
    {0}};

const cli_command cli_command_certify = {
    .name = "certify",
    .operands = "MODEL",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Write a proof of the counts, for crease-check",
    .description = "Writes a certificate: one file that holds the exact network, the domain and a "
                   "proof of the number of regions and of facets, and so of the average degree. "
                   "crease-check verifies it without trusting crease. Unless the certificate goes "
                   "to standard output, the report of count is printed too.",
    .options = options,
    .common = CLI_MODEL | CLI_JSON | CLI_STOPPABLE,
    .run = run};
