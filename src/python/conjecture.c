/* `search` on a Python function: a conjecture to refute, or an objective to climb. */
#include "python/call.h"

#include "cli/shape_option.h"

enum { DEFAULT_TRIALS = 1000 };

static bool is_counterexample(const void *context, const crease_net *net)
{
    (void)context;
    fmpq_t truth;
    fmpq_init(truth);
    bool refuted = python_ask(truth, net) && fmpq_is_zero(truth);
    fmpq_clear(truth);
    return refuted;
}

static int refute(crease_net *net, const crease_search_options *options, const cli_args *args)
{
    const crease_net_test test = {is_counterexample, NULL};
    crease_search_result result;
    crease_error err;
    int status = cli_check(crease_search_by(&result, net, &test, options, &err), &err);
    if (status == CLI_DONE && result.found && !cli_value(args, "no-shrink"))
        status = cli_check(crease_shrink_by(net, &test, options, &err), &err);
    if (result.found)
        python_offer(net);
    cli_print_json(args,
                   json_pack("{s:I, s:b, s:b}", "trials", (json_int_t)result.trials, "found",
                             result.found, "complete", status == CLI_DONE),
                   NULL);
    return status;
}

static bool measure(fmpq_t value, const void *context, const crease_net *net)
{
    (void)context;
    return python_ask(value, net);
}

static int climb(crease_net *net, const crease_search_options *options, const cli_args *args)
{
    crease_error err;
    if (!cli_value(args, "start") &&
        cli_check(crease_net_random(net, &options->sampler, 1, &err), &err) != CLI_DONE)
        return CLI_BAD;
    const crease_net_measure objective = {measure, NULL};
    fmpq *values = crease_rationals_new(2);
    slong trials = -1;
    int status = cli_check(
        crease_maximise_by(values, values + 1, &trials, net, &objective, options, &err), &err);
    python_offer(net);
    cli_print_json(args,
                   json_pack("{s:I, s:o?, s:o?, s:b}", "trials", (json_int_t)FLINT_MAX(trials, 0),
                             "start", crease_json_rational(trials < 0 ? NULL : values), "best",
                             crease_json_rational(trials < 0 ? NULL : values + 1), "complete",
                             status == CLI_DONE),
                   NULL);
    crease_rationals_free(values, 2);
    return status;
}

static int run(const cli_args *args)
{
    const char *start = cli_value(args, "start");
    if (start &&
        (cli_value(args, "inputs") || cli_value(args, "hidden") || cli_value(args, "family")))
        return cli_fail("--start does not go with --inputs, --hidden or --family");
    crease_search_options options = {.trials = DEFAULT_TRIALS, .run = &args->run};
    cli_shapes shapes = {0};
    crease_net net;
    crease_net_init(&net, 0);
    int status = start ? cli_read_seed(&options.sampler.seed, args)
                       : cli_read_sampler(&options.sampler, &shapes, args);
    if (status == CLI_DONE && start)
        status = cli_read_net(&net, args, start);
    if (status == CLI_DONE)
        status = cli_integer(&options.trials, args, "trials", 0, 1000000000000);
    if (status == CLI_DONE)
        status = (args->command == &python_refute ? refute : climb)(&net, &options, args);
    crease_net_clear(&net);
    cli_shapes_clear(&shapes);
    return status;
}

/* clang-format off */
#define TRIALS_OPTION {"trials", "N", "Try at most N networks (default 1000)"}
/* clang-format on */

static const cli_option refute_options[] = {
    CLI_SAMPLER_OPTIONS,
    TRIALS_OPTION,
    {"no-shrink", NULL, "Give the counterexample as it was drawn"},
    {0}};
static const cli_option climb_options[] = {
    CLI_SAMPLER_OPTIONS,
    TRIALS_OPTION,
    {"start", "MODEL", "Climb from this network instead of a random one"},
    {0}};

const cli_command python_refute = {
    .name = "refute", .options = refute_options, .common = CLI_STOPPABLE, .run = run};
const cli_command python_climb = {
    .name = "climb", .options = climb_options, .common = CLI_STOPPABLE, .run = run};
