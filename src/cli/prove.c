#include "cli/extreme.h"

static const char *const scope =
    "the network over the reals, with its stored weights, and not in floating point";

typedef struct {
    const crease_net *net;
    int status, ending; /* of the search, and of the command */
    fmpq *input, *output;
    bool binary32, certified;
} verdict;

static const char *result_of(const verdict *found)
{
    return found->status == CLI_DONE ? "unsat" : found->status == CLI_REFUTED ? "sat" : "unknown";
}

/* Exact if the value has a finite decimal expansion and `exactly`, and else to 20 digits or more.
 */
static void write_assignment(FILE *stream, char letter, slong index, const fmpq_t value,
                             bool exactly)
{
    fmpz_t rest;
    fmpz_init(rest);
    const slong twos = (slong)fmpz_val2(fmpq_denref(value));
    fmpz_fdiv_q_2exp(rest, fmpq_denref(value), (ulong)twos);
    const slong fives = fmpz_remove(rest, rest, &(fmpz){5});
    const slong zeros =
        ((slong)fmpz_bits(fmpq_denref(value)) - (slong)fmpz_bits(fmpq_numref(value))) / 3;
    const slong places =
        exactly && fmpz_is_one(rest) ? FLINT_MAX(twos, fives) : 20 + FLINT_MAX(zeros, 0);
    char *text = crease_number_decimal(
        value, (int)FLINT_MIN(FLINT_MAX(places, 1), CREASE_MAX_NUMBER_LENGTH));
    fprintf(stream, "%s(%c_%ld %s)", letter == 'X' && index == 0 ? "(" : "\n ", letter, index,
            text);
    flint_free(text);
    fmpz_clear(rest);
}

/* The result file of VNN-COMP. */
static void write_result(FILE *stream, const verdict *found)
{
    fprintf(stream, "%s\n", result_of(found));
    if (found->status != CLI_REFUTED)
        return;
    for (slong j = 0; j < found->net->dim; j++)
        write_assignment(stream, 'X', j, found->input + j, true);
    for (slong k = 0; k < found->net->outputs; k++)
        write_assignment(stream, 'Y', k, found->output + k, false);
    fputs(")\n", stream);
}

static void report_json(const cli_args *args, const verdict *found)
{
    const crease_net *net = found->net;
    json_t *example =
        found->status != CLI_REFUTED
            ? json_null()
            : json_pack("{s:o, s:o, s:b}", "input", cli_json_numbers(args, found->input, net->dim),
                        "output", cli_json_numbers(args, found->output, net->outputs),
                        "holds_in_binary32", found->binary32);
    cli_print_json(args,
                   json_pack("{s:s, s:o, s:s, s:b, s:b}", "result", result_of(found),
                             "counterexample", example, "about", scope, "certified",
                             found->certified, "complete", found->ending != CLI_STOPPED),
                   net);
}

static void report_text(const cli_args *args, const verdict *found)
{
    const crease_net *net = found->net;
    cli_print_shape(args, net);
    cli_print_line(args, "result", "%s: %s", result_of(found),
                   found->status == CLI_DONE      ? "no input meets the assertions"
                   : found->status == CLI_REFUTED ? "this input meets the assertions"
                                                  : "stopped early");
    if (found->status == CLI_REFUTED) {
        cli_print_point(args, "input", found->input, net->dim);
        cli_print_point(args, "output", found->output, net->outputs);
        cli_print_line(args, "binary32", "it %s them with the input rounded to binary32",
                       found->binary32 ? "still meets" : "no longer meets");
    }
    if (cli_value(args, "certificate"))
        cli_print_line(args, "certificate", "%s",
                       found->certified               ? cli_value(args, "certificate")
                       : found->ending == CLI_STOPPED ? "none: stopped early"
                                                      : "none: the counterexample is the proof");
    cli_print_line(args, "about", "%s", scope);
    cli_print_notes(args, net);
}

/* A certificate on standard output sends the report to standard error. */
static void report(const cli_args *args, const verdict *found, bool streamed)
{
    cli_args shown = *args;
    if (args->report && crease_path_has_extension(args->report->path, ".txt")) {
        write_result(args->out, found);
        shown.out = args->console;
    }
    if (streamed && shown.out == args->console)
        shown.out = stderr;
    (args->json ? report_json : report_text)(&shown, found);
}

/* The sink is not open if the certificate is for standard output. */
static int certify(const cli_args *args, const crease_net *net, const crease_property *property,
                   cli_sink *sink)
{
    crease_error err;
    const crease_status status = crease_certify_property(
        sink->stream ? sink->stream : args->console, net, property, &args->run, &err);
    const int result =
        cli_check_file(status, "the result is unsat, but there is no certificate", &err);
    return result == CLI_DONE && sink->stream ? cli_sink_commit(sink) : result;
}

static int decide(const cli_args *args, const crease_net *net, const crease_property *property,
                  cli_sink *certificate)
{
    verdict found = {.net = net, .input = crease_rationals_new(net->dim + net->outputs)};
    found.output = found.input + net->dim;
    const bool streamed = certificate && !certificate->stream;
    bool sat;
    crease_error err;
    const crease_prove_options options = {.run = &args->run};
    found.status = cli_check_file(crease_prove(&sat, found.input, net, property, &options, &err),
                                  args->operands[0], &err);
    if (sat) {
        cli_answer_stop();
        found.status = CLI_REFUTED;
        crease_net_eval(found.output, NULL, NULL, net, found.input);
        found.binary32 = crease_property_holds_in_binary32(property, net, found.input);
    }
    found.ending = found.status;
    if (certificate && found.status == CLI_DONE) {
        found.ending = certify(args, net, property, certificate);
        found.certified = found.ending == CLI_DONE;
    }
    if (found.ending != CLI_BAD)
        report(args, &found, streamed);
    crease_rationals_free(found.input, net->dim + net->outputs);
    return found.ending;
}

static int run(const cli_args *args)
{
    if (cli_value(args, "box") || cli_value(args, "around"))
        return cli_fail("the property gives the domain, so prove takes neither --box nor --around");
    cli_model model;
    crease_property *property = NULL;
    crease_error err;
    int status = cli_model_load(&model, args, args->operands[0]);
    if (status == CLI_DONE)
        status =
            cli_check(crease_property_read(&property, args->operands[1], &model.net, &err), &err);
    const char *path = cli_value(args, "certificate");
    cli_sink sink = {0};
    if (status == CLI_DONE && !cli_is_standard_output(path))
        status = cli_sink_open(&sink, path);
    if (status == CLI_DONE)
        status = decide(args, &model.net, property, path ? &sink : NULL);
    cli_sink_discard(&sink);
    crease_property_free(property);
    cli_model_clear(&model);
    return status;
}

static const cli_option options[] = {
    {"certificate", "FILE", "After unsat, write a proof for crease-check (-: standard output)"},
    CLI_FLOAT_OPTION,
    {0}};

const cli_command cli_command_prove = {
    .name = "prove",
    .operands = "MODEL PROPERTY",
    .min_operands = 2,
    .max_operands = 2,
    .summary = "Decide a safety property in VNN-LIB",
    .description =
        "Decides whether some input meets all the assertions of a .vnnlib file, for the network "
        "over the reals. The result is unsat, with status 0; sat, with an exact counterexample and "
        "status 1; or, after Ctrl-C or the time limit, unknown, with status 3. -o FILE.txt writes "
        "the result file of VNN-COMP.",
    .options = options,
    .common = CLI_EXTREME,
    .run = run};
