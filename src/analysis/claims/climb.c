/* Hill climbing. Each generation tries a fixed number of changes to the current network, and moves
 * to the best of them unless it is worse; moving along a plateau is what finds the next rise. */
#include "analysis/claims/trial.h"

#include <crease/graph.h>

#include "analysis/claims/edit.h"
#include "analysis/claims/random.h"
#include "base/fail.h"
#include "base/memory.h"
#include "base/threads.h"
#include "exact/binary.h"

/* A step is from 2^0 to 2^-FINEST_STEP of its row's height. */
enum { GENERATION = 8, FINEST_STEP = 9 };

typedef struct {
    crease_net net;
    fmpq_t value;
    bool measured;
} candidate;

typedef struct {
    crease_objective objective;
    const crease_net_measure *own; /* instead, unless it is NULL */
    const crease_search_options *options;
    const crease_net *current;
    const fmpq *best;
    slong trials; /* before this generation */
    int count;
    atomic_int next;
    candidate candidates[GENERATION];
} climb;

static crease_status measure(fmpq_t value, const crease_net *net, const climb *c, crease_error *err)
{
    if (c->own && c->own->measure(value, c->own->context, net))
        return CREASE_OK;
    if (c->own)
        return crease_run_stopped(c->options->run)
                   ? crease_fail(err, CREASE_ESTOPPED, "stopped")
                   : crease_fail(err, CREASE_EINPUT,
                                 "the objective has no value on the first network");
    crease_run run = crease_trial_run(c->options->run);
    crease_count_options options = {.box = c->options->box, .run = &run};
    crease_counts counts;
    crease_graph graph;
    crease_counts_init(&counts);
    crease_graph_init(&graph);
    crease_status status = c->objective == CREASE_DIAMETER
                               ? crease_graph_build(&graph, &counts, net, &options, err)
                               : crease_count(&counts, net, &options, err);
    if (c->objective == CREASE_AVERAGE_DEGREE) {
        crease_counts_average_degree(value, &counts);
    } else if (c->objective == CREASE_REGIONS) {
        fmpq_set_si(value, fmpz_get_si(counts.regions), 1);
    } else if (status == CREASE_OK) {
        crease_diameter diameter;
        crease_graph_diameter(&diameter, &graph, &(crease_diameter_options){.run = &run});
        fmpq_set_si(value, diameter.lower, 1);
        if (diameter.lower < diameter.upper)
            status = crease_fail(err, CREASE_ESTOPPED, "stopped");
    }
    crease_counts_clear(&counts);
    crease_graph_clear(&graph);
    return status;
}

/* Adds Gaussian noise to one number of form, or to all of them. The noise is a multiple of a power
 * of two near the row's height, so numbers do not grow longer with each step. */
static void shake(crease_form *form, crease_signal_range inputs, bool all, crease_rng *rng)
{
    fmpq_t weight, noise;
    fmpq_init(weight);
    fmpq_init(noise);
    crease_form_height(weight, form);
    const slong shift = crease_magnitude(weight) - CREASE_FRACTION_BITS;
    slong divisor = WORD(1) << crease_rng_between(rng, 0, FINEST_STEP);
    slong only = crease_rng_between(rng, inputs.from - 1, inputs.to - 1);
    for (slong at = all ? inputs.from - 1 : only; at < (all ? inputs.to : only + 1); at++) {
        slong signal = at < inputs.from ? -1 : at;
        fmpq_set_si(noise, crease_gaussian(rng) / divisor, 1);
        crease_shift(noise, shift);
        crease_form_get_weight(weight, form, signal);
        fmpq_add(weight, weight, noise);
        crease_form_set_weight(form, signal, weight);
    }
    fmpq_clear(weight);
    fmpq_clear(noise);
}

/* Shakes one weight or one neuron, or moves a neuron next to another of its layer. */
static void mutate(crease_net *net, crease_rng *rng)
{
    slong neuron = crease_rng_between(rng, 0, net->neurons - 1);
    slong layer = crease_net_layer_of(net, neuron), kind = crease_rng_between(rng, 0, 7);
    slong sibling = crease_rng_between(rng, net->first[layer], net->first[layer + 1] - 1);
    crease_signal_range inputs = crease_layer_signals(net, layer);
    if (kind == 0 && sibling != neuron)
        crease_form_set(net->pre + neuron, net->pre + sibling);
    shake(net->pre + neuron, inputs, kind < 5, rng);
}

static void try_changes(void *context, int worker)
{
    climb *c = context;
    (void)worker;
    for (int i; (i = atomic_fetch_add(&c->next, 1)) < c->count;) {
        candidate *changed = c->candidates + i;
        /* Negative numbers keep these generators apart from those that draw networks. */
        crease_rng rng = crease_trial_rng(c->options->sampler.seed, -1 - (c->trials + i));
        crease_net_copy(&changed->net, c->current);
        do
            mutate(&changed->net, &rng);
        while (crease_rng_between(&rng, 0, 2) == 0);
        changed->measured = measure(changed->value, &changed->net, c, NULL) == CREASE_OK;
    }
}

static void run_generation(climb *c, crease_net *net, fmpq_t best)
{
    c->count = (int)FLINT_MIN(GENERATION, c->options->trials - c->trials);
    c->next = 0;
    const int threads = c->own ? 1 : crease_run_threads(c->options->run);
    crease_in_parallel(FLINT_MIN(threads, c->count), try_changes, c);
    for (candidate *changed = c->candidates; changed < c->candidates + c->count; changed++) {
        if (changed->measured && fmpq_cmp(changed->value, best) >= 0) {
            fmpq_set(best, changed->value);
            crease_net_swap(net, &changed->net);
        }
        c->trials += changed->measured || !crease_run_stopped(c->options->run);
    }
    crease_run_report(c->options->run, "trials", (uint64_t)c->trials,
                      (double)c->trials / (double)c->options->trials);
}

static bool keeps_best(const void *context, const crease_net *net)
{
    const climb *c = context;
    fmpq_t value;
    fmpq_init(value);
    bool kept = !crease_run_stopped(c->options->run) && measure(value, net, c, NULL) == CREASE_OK &&
                fmpq_equal(value, c->best);
    fmpq_clear(value);
    return kept;
}

static crease_status climb_from(fmpq_t first, fmpq_t best, slong *trials, crease_net *net, climb c,
                                crease_error *err)
{
    if (!first || !best || !trials)
        return crease_fail(err, CREASE_EINPUT, "a climb needs room for its values and its trials");
    const crease_search_options *options = c.options;
    c.current = net;
    c.best = best;
    *trials = -1;
    if ((unsigned)c.objective > CREASE_DIAMETER)
        return crease_fail(err, CREASE_EINPUT, "there is no objective number %d", (int)c.objective);
    crease_status status = crease_check_trial(net, options, err);
    if (status == CREASE_OK)
        status = measure(first, net, &c, err);
    if (status != CREASE_OK)
        return status;
    fmpq_set(best, first);
    for (int i = 0; i < GENERATION; i++) {
        crease_net_init(&c.candidates[i].net, 0);
        fmpq_init(c.candidates[i].value);
    }
    while (net->neurons > 0 && c.trials < options->trials && !crease_run_stopped(options->run))
        run_generation(&c, net, best);
    *trials = c.trials;
    for (int i = 0; i < GENERATION; i++) {
        crease_net_clear(&c.candidates[i].net);
        fmpq_clear(c.candidates[i].value);
    }
    if (!crease_run_stopped(options->run))
        crease_round_net(net, &(crease_trial_property){{keeps_best, &c}, !c.own});
    return crease_run_stopped(options->run) ? crease_fail(err, CREASE_ESTOPPED, "stopped")
                                            : CREASE_OK;
}

crease_status crease_maximise(fmpq_t first, fmpq_t best, slong *trials, crease_net *net,
                              crease_objective objective, const crease_search_options *options,
                              crease_error *err)
{
    return climb_from(first, best, trials, net, (climb){.objective = objective, .options = options},
                      err);
}

crease_status crease_maximise_by(fmpq_t first, fmpq_t best, slong *trials, crease_net *net,
                                 const crease_net_measure *objective,
                                 const crease_search_options *options, crease_error *err)
{
    CREASE_REQUIRE(objective && objective->measure, err);
    return climb_from(first, best, trials, net, (climb){.own = objective, .options = options}, err);
}
