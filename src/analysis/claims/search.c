/* Property-based testing: random networks, tried in parallel, reported in order. */
#include "analysis/claims/trial.h"

#include "analysis/claims/evidence.h"
#include "base/fail.h"
#include "base/memory.h"
#include "base/threads.h"

/* Trials are made a batch at a time, and read off in order. */
enum { BATCH = 4096 };

crease_run crease_trial_run(const crease_run *run)
{
    return (crease_run){.stop = run ? run->stop : NULL};
}

crease_status crease_check_trial(const crease_net *net, const crease_search_options *options,
                                 crease_error *err)
{
    if (!options)
        return crease_fail(err, CREASE_EINPUT, "there are no options");
    crease_domain domain;
    crease_status status = crease_domain_init(&domain, net, options->box, err);
    crease_domain_clear(&domain);
    return status;
}

/* The worst standing in the set: a failure, then undecided, then holds, then not applicable. */
static crease_standing judge_set(crease_claim *failed, crease_evidence *e, crease_claim_set set)
{
    crease_standing worst = CREASE_NOT_APPLICABLE;
    set = crease_claims_meant(set);
    for (crease_claim c = 0; c < CREASE_CLAIM_END && worst != CREASE_FAILS; c++) {
        if (!(set & CREASE_CLAIM_BIT(c)))
            continue;
        crease_standing standing = crease_judge(e, c)->standing;
        if (standing == CREASE_FAILS && failed)
            *failed = c;
        if (standing == CREASE_FAILS || standing == CREASE_UNDECIDED ||
            worst == CREASE_NOT_APPLICABLE)
            worst = standing;
    }
    return worst;
}

crease_standing crease_try(crease_claim *failed, const crease_net *net,
                           const crease_conjecture *conjecture,
                           const crease_search_options *options)
{
    crease_run run = crease_trial_run(options->run);
    crease_verify_options checking = {options->box, conjecture->claims | conjecture->assumed,
                                      options->budget, &run};
    crease_audit audit;
    crease_evidence e;
    crease_audit_init(&audit);
    crease_standing standing = crease_evidence_init(&e, &audit, net, &checking, NULL) == CREASE_OK
                                   ? judge_set(failed, &e, conjecture->claims)
                                   : CREASE_UNDECIDED;
    if (standing == CREASE_FAILS) {
        crease_standing assumed = judge_set(NULL, &e, conjecture->assumed);
        if (assumed == CREASE_FAILS || assumed == CREASE_UNDECIDED)
            standing = assumed == CREASE_FAILS ? CREASE_NOT_APPLICABLE : CREASE_UNDECIDED;
    }
    crease_evidence_clear(&e);
    crease_audit_clear(&audit);
    return standing;
}

typedef struct {
    bool made;
    crease_standing standing;
    crease_claim failed;
} outcome;

typedef struct {
    const crease_conjecture *conjecture;
    const crease_search_options *options;
    slong first;           /* the trial of outcomes[0] */
    atomic_long next, end; /* a counterexample brings the end forward */
    outcome *outcomes;
} batch;

static void make_trials(void *context, int worker)
{
    batch *b = context;
    const crease_run *run = b->options->run;
    crease_net net;
    crease_net_init(&net, 0);
    for (slong trial; (trial = atomic_fetch_add(&b->next, 1)) < b->end;) {
        outcome *result = b->outcomes + (trial - b->first);
        crease_net_random(&net, &b->options->sampler, trial, NULL);
        result->standing = crease_try(&result->failed, &net, b->conjecture, b->options);
        if (crease_run_stopped(run))
            break;
        result->made = true;
        for (long end = b->end; result->standing == CREASE_FAILS && trial < end;)
            if (atomic_compare_exchange_weak(&b->end, &end, trial))
                break;
        if (worker == 0)
            crease_run_report(run, "trials", (uint64_t)trial,
                              (double)trial / (double)b->options->trials);
    }
    crease_net_clear(&net);
}

static void run_batch(crease_search_result *result, const crease_conjecture *conjecture,
                      const crease_search_options *options)
{
    slong first = result->trials + 1, count = FLINT_MIN(BATCH, options->trials - result->trials);
    batch b = {conjecture, options,       first,
               first,      first + count, crease_alloc(count, sizeof(outcome))};
    crease_in_parallel(crease_run_threads(options->run), make_trials, &b);
    for (const outcome *at = b.outcomes; at < b.outcomes + count && at->made && !result->found;
         at++) {
        result->trials++;
        result->undecided += at->standing == CREASE_UNDECIDED;
        result->skipped += at->standing == CREASE_NOT_APPLICABLE;
        result->found = at->standing == CREASE_FAILS;
        result->claim = at->failed;
    }
    flint_free(b.outcomes);
}

crease_status crease_search(crease_search_result *result, crease_net *net,
                            const crease_conjecture *conjecture,
                            const crease_search_options *options, crease_error *err)
{
    if (!result || !net || !conjecture || !options)
        return crease_fail(err, CREASE_EINPUT,
                           "a search needs a result, a network, a conjecture and options");
    const crease_sampler *sampler = &options->sampler;
    const crease_box *box = options->box;
    *result = (crease_search_result){0};
    if (box && (box->dim != sampler->least.dim || box->dim != sampler->most.dim))
        return crease_fail(err, CREASE_ESHAPE, "a box needs a fixed number of inputs, its own");
    /* If one network can be drawn and fits the box, all do. */
    crease_net first;
    crease_net_init(&first, 0);
    crease_status status = crease_net_random(&first, sampler, 1, err);
    if (status == CREASE_OK)
        status = crease_check_trial(&first, options, err);
    crease_net_clear(&first);
    while (status == CREASE_OK && !result->found && result->trials < options->trials) {
        if (crease_run_stopped(options->run))
            return crease_fail(err, CREASE_ESTOPPED, "stopped");
        run_batch(result, conjecture, options);
    }
    return result->found ? crease_net_random(net, sampler, result->trials, err) : status;
}

crease_status crease_search_by(crease_search_result *result, crease_net *net,
                               const crease_net_test *test, const crease_search_options *options,
                               crease_error *err)
{
    CREASE_REQUIRE(result && net && test && test->holds && options, err);
    *result = (crease_search_result){0};
    crease_net drawn;
    crease_net_init(&drawn, 0);
    crease_status status = CREASE_OK;
    while (status == CREASE_OK && !result->found && result->trials < options->trials) {
        status = crease_net_random(&drawn, &options->sampler, result->trials + 1, err);
        result->found = status == CREASE_OK && test->holds(test->context, &drawn);
        if (!result->found && crease_run_stopped(options->run))
            status = crease_fail(err, CREASE_ESTOPPED, "stopped");
        result->trials += status == CREASE_OK;
        crease_run_report(options->run, "trials", (uint64_t)result->trials,
                          (double)result->trials / (double)options->trials);
    }
    if (result->found)
        crease_net_swap(net, &drawn);
    crease_net_clear(&drawn);
    return status;
}
