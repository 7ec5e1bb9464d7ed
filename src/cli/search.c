#include "cli/shape_option.h"

#include <stdlib.h>

#include "cli/findings.h"
#include "cli/net_file.h"

enum { DEFAULT_TRIALS = 10000 };

typedef struct {
    const cli_args *args;
    crease_search_options options;
    cli_sink sink;
    crease_net net;
} job;

/* Writes the network to the file. Without one, it goes into the JSON report or after the text. */
static int finish(job *j, json_t *report, int status)
{
    const cli_args *args = j->args;
    bool to_file = j->sink.stream != NULL;
    if (!report && !to_file)
        fputc('\n', args->out);
    if ((to_file || !report) && cli_net_file_write(&j->sink, &j->net) != CLI_DONE) {
        json_decref(report);
        return CLI_BAD;
    }
    if (!report)
        return status;
    char *text = NULL;
    size_t size = 0;
    FILE *memory = open_memstream(&text, &size);
    if (memory) {
        crease_net_write_json(memory, &j->net, NULL);
        fclose(memory);
    }
    json_object_set_new(report, "input_dim", json_integer(j->net.dim));
    json_object_set_new(report, "hidden", crease_json_hidden(&j->net));
    json_object_set_new(report, "network", json_loadb(text, size, 0, NULL));
    free(text);
    cli_print_json(args, report, NULL);
    return status;
}

static json_t *search_json(const crease_search_result *result, bool complete)
{
    return json_pack("{s:I, s:b, s:I, s:I, s:b}", "trials", (json_int_t)result->trials, "found",
                     result->found, "undecided", (json_int_t)result->undecided, "skipped",
                     (json_int_t)result->skipped, "complete", complete);
}

static void print_search(const cli_args *args, const crease_search_result *result, bool complete)
{
    if (!complete)
        cli_print_line(args, "incomplete",
                       result->found ? "stopped while shrinking" : "stopped early");
    cli_print_line(args, "trials", "%ld", result->trials);
    if (result->undecided > 0)
        cli_print_line(args, "undecided", "%ld, over budget", result->undecided);
    if (result->skipped > 0)
        cli_print_line(args, "skipped", "%ld, not applicable or not as assumed", result->skipped);
    cli_print_line(args, "counterexample", result->found ? "found" : "none");
}

/* The shrunk network is checked again from scratch, and that is what is reported. After a stop
 * only the claim is, which takes as long as one trial. */
static int report_counterexample(job *j, const crease_search_result *result, bool complete)
{
    const crease_box *box = j->options.box;
    crease_verify_options checking = {.box = box,
                                      .claims = CREASE_CLAIM_BIT(result->claim) |
                                                (CREASE_CLAIM_BIT(CREASE_ASSUMPTIONS) - 1),
                                      .budget = j->options.budget,
                                      .run = j->options.run};
    crease_audit *found = crease_audit_new();
    if (crease_audit_run(found, &j->net, &checking, NULL) == CREASE_ESTOPPED) {
        complete = false;
        checking.claims = CREASE_CLAIM_BIT(result->claim);
        checking.run = NULL;
        crease_audit_run(found, &j->net, &checking, NULL);
    }
    json_t *report = NULL;
    if (j->args->json) {
        report = search_json(result, complete);
        json_object_set_new(report, "claim", json_string(crease_claim_name(result->claim)));
        json_object_update_new(report, cli_finding_json(found, result->claim, &j->net, box));
        json_object_set_new(report, "assumptions", cli_assumptions_json(found));
    } else {
        print_search(j->args, result, complete);
        cli_print_shape(j->args, &j->net);
        fputc('\n', j->args->out);
        cli_print_finding(j->args, found, result->claim, &j->net, box);
    }
    crease_audit_free(found);
    return finish(j, report, CLI_REFUTED);
}

static int refute(job *j)
{
    const cli_args *args = j->args;
    crease_conjecture conjecture = {0};
    if (cli_claims(&conjecture.claims, args, "claim") != CLI_DONE ||
        cli_claims(&conjecture.assumed, args, "assume") != CLI_DONE)
        return CLI_BAD;
    crease_search_result result;
    crease_error err;
    int status = cli_check(crease_search(&result, &j->net, &conjecture, &j->options, &err), &err);
    if (status == CLI_DONE && result.found && !cli_value(args, "no-shrink"))
        status = cli_check(
            crease_shrink(&j->net, result.claim, conjecture.assumed, &j->options, &err), &err);
    if (status == CLI_BAD)
        return status;
    if (result.found)
        return report_counterexample(j, &result, status == CLI_DONE);
    if (args->json)
        cli_print_json(args, search_json(&result, status == CLI_DONE), NULL);
    else
        print_search(args, &result, status == CLI_DONE);
    return status;
}

static int report_climb(job *j, const char *objective, const fmpq *values, slong trials, int status)
{
    const cli_args *args = j->args;
    json_t *report = NULL;
    if (args->json) {
        report = json_pack("{s:I, s:b, s:s, s:o, s:o, s:b}", "trials",
                           (json_int_t)FLINT_MAX(trials, 0), "found", false, "objective", objective,
                           "start", trials < 0 ? json_null() : crease_json_rational(values), "best",
                           trials < 0 ? json_null() : crease_json_rational(values + 1), "complete",
                           status == CLI_DONE);
    } else {
        if (status != CLI_DONE)
            cli_print_line(args, "incomplete", "stopped early");
        cli_print_shape(args, &j->net);
        cli_print_line(args, "trials", "%ld", FLINT_MAX(trials, 0));
        for (int i = 0; i < 2 && trials >= 0; i++)
            cli_print_rational(args, i == 0 ? "at the start" : "best", values + i);
    }
    return finish(j, report, status);
}

static int maximise(job *j)
{
    static const char *const objectives[] = {"average-degree", "regions", "diameter", NULL};
    int objective = 0;
    crease_error err;
    int status = cli_choice(&objective, j->args, "maximise", objectives);
    if (status == CLI_DONE && !cli_value(j->args, "start"))
        status = cli_check(crease_net_random(&j->net, &j->options.sampler, 1, &err), &err);
    if (status != CLI_DONE)
        return status;
    fmpq *values = crease_rationals_new(2);
    slong trials;
    status = cli_check(crease_maximise(values, values + 1, &trials, &j->net,
                                       (crease_objective)objective, &j->options, &err),
                       &err);
    if (status != CLI_BAD)
        status = report_climb(j, objectives[objective], values, trials, status);
    crease_rationals_free(values, 2);
    return status;
}

static int check_combination(const cli_args *args)
{
    static const char *const clashes[][2] = {{"claim", "maximise"},     {"claim", "start"},
                                             {"maximise", "assume"},    {"maximise", "budget"},
                                             {"maximise", "no-shrink"}, {"start", "inputs"},
                                             {"start", "hidden"},       {"start", "family"}};
    if (!cli_value(args, "claim") && !cli_value(args, "maximise"))
        return cli_fail("search needs --claim ID or --maximise WHAT; see crease search --help");
    for (size_t i = 0; i < sizeof clashes / sizeof clashes[0]; i++)
        if (cli_value(args, clashes[i][0]) && cli_value(args, clashes[i][1]))
            return cli_fail("--%s does not go with --%s", clashes[i][1], clashes[i][0]);
    return CLI_DONE;
}

static int read_source(job *j, cli_shapes *shapes)
{
    const char *start = cli_value(j->args, "start");
    if (!start)
        return cli_read_sampler(&j->options.sampler, shapes, j->args);
    int status = cli_read_seed(&j->options.sampler.seed, j->args);
    return status == CLI_DONE ? cli_read_net(&j->net, j->args, start) : status;
}

static int run(const cli_args *args)
{
    job j = {.args = args, .options = {.trials = DEFAULT_TRIALS, .run = &args->run}};
    if (check_combination(args) != CLI_DONE ||
        cli_integer(&j.options.trials, args, "trials", 0, 1000000000000) != CLI_DONE ||
        cli_integer(&j.options.budget, args, "budget", 1, CREASE_MAX_BUDGET) != CLI_DONE)
        return CLI_BAD;
    cli_shapes shapes = {0};
    crease_net_init(&j.net, 0);
    int status = read_source(&j, &shapes);
    crease_box box;
    crease_box_init(&box, FLINT_MAX(j.net.dim, shapes.most.dim));
    if (status == CLI_DONE && cli_value(args, "box")) {
        j.options.box = &box;
        status = shapes.least.dim == shapes.most.dim
                     ? cli_read_box(&box, cli_value(args, "box"), "the network")
                     : cli_fail("--box needs one number of --inputs, not a range");
    }
    if (status == CLI_DONE)
        status = cli_net_file_open(&j.sink, args);
    if (status == CLI_DONE)
        status = cli_value(args, "claim") ? refute(&j) : maximise(&j);
    cli_sink_discard(&j.sink);
    crease_box_clear(&box);
    crease_net_clear(&j.net);
    cli_shapes_clear(&shapes);
    return status;
}

static const cli_option options[] = {
    {"claim", "ID,...", "Look for a network on which one of these fails; see crease verify --help"},
    {"assume", "ID,...", "Accept only networks on which these hold; \"assumptions\" is all four"},
    {"no-shrink", NULL, "Write the counterexample as it was drawn"},
    {"maximise", "WHAT", "Climb towards the highest average-degree, regions or diameter"},
    {"start", "MODEL", "Climb from this network instead of a random one"},
    CLI_SAMPLER_OPTIONS,
    {"trials", "N", "Try at most N networks (default 10000)"},
    {"box", "LO:HI,...", "Work inside an open box; one range serves for every input"},
    {"budget", "N", "As for crease verify"},
    {"output", "FILE.json", "Write the network to FILE (default: after the report)"},
    {0}};

const cli_command cli_command_search = {
    .name = "search",
    .operands = "",
    .summary = "Hunt for a counterexample, or for an extreme network",
    .description = "With --claim, tries random networks until the claim fails on one, shrinks that "
                   "to few neurons and small integers, writes it and ends with status 1. The "
                   "assumptions that held before shrinking still hold after it. With --maximise, "
                   "changes the weights step by step and writes the best network met.",
    .options = options,
    .common = CLI_JSON | CLI_STOPPABLE,
    .run = run};
