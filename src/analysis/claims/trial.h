/* Trying a conjecture on one network, and simplifying a network while a property lasts. */
#ifndef CREASE_ANALYSIS_CLAIMS_TRIAL_H
#define CREASE_ANALYSIS_CLAIMS_TRIAL_H

#include <crease/search.h>

/* Runs on one thread, so that many trials can. CREASE_FAILS means a counterexample, and sets
 * *failed unless that is NULL. A claim that fails while an assumed one is undecided is undecided.
 */
crease_standing crease_try(crease_claim *failed, const crease_net *net,
                           const crease_conjecture *conjecture,
                           const crease_search_options *options);

/* Fails as crease_domain_init does on net and the options' box, or if options is NULL. */
crease_status crease_check_trial(const crease_net *net, const crease_search_options *options,
                                 crease_error *err);

/* The run for a single trial: one thread, no progress, and the same stop flag. */
crease_run crease_trial_run(const crease_run *run);

/* A property is `scale_free` if it depends only on the cells and on which rows are independent, so
 * that scaling a row by a positive number keeps it. */
typedef struct {
    crease_net_test test;
    bool scale_free;
} crease_trial_property;

/* Rounds each row of net, which has the property, to the smallest integers that keep it, if
 * any do. */
void crease_round_net(crease_net *net, const crease_trial_property *property);

/* Moves the neurons' integer weights towards zero for as long as that keeps the property. */
void crease_lower_weights(crease_net *net, const crease_trial_property *property);

#endif
