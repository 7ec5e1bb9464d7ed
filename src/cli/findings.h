/* Reporting what checks found, for verify and search. */
#ifndef CREASE_CLI_FINDINGS_H
#define CREASE_CLI_FINDINGS_H

#include <crease/claims.h>

#include "cli/cli.h"

/* Reads an option that lists claims, in which "all" is CREASE_EVERY_CLAIM. Leaves set alone when
 * the option was not given. */
int cli_claims(crease_claim_set *set, const cli_args *args, const char *name);

/* A neuron's layer and its place there, both from 1. The outputs are the layer after the last. */
typedef struct {
    slong layer, neuron;
} cli_place;

cli_place cli_place_of(const crease_net *net, slong neuron);

/* true, false, or null if undecided. */
json_t *cli_standing_json(crease_standing standing);

/* {"injective": true, ...}, and one claim's status, detail and witness. */
json_t *cli_assumptions_json(const crease_audit *audit);
json_t *cli_finding_json(const crease_audit *audit, crease_claim claim, const crease_net *net,
                         const crease_box *box);

/* One claim's lines of text. The assumptions must have been checked too. */
void cli_print_finding(const cli_args *args, const crease_audit *audit, crease_claim claim,
                       const crease_net *net, const crease_box *box);

#endif
