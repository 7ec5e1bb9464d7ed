/* What is known of one network, gathered on demand, and the checks that judge it. */
#ifndef CREASE_ANALYSIS_CLAIMS_EVIDENCE_H
#define CREASE_ANALYSIS_CLAIMS_EVIDENCE_H

#include <crease/claims.h>
#include <crease/graph.h>

#include "analysis/claims/cells.h"
#include "analysis/claims/meter.h"
#include "network/domain.h"

/* The limits on other work, as multiples of the budget. */
enum {
    CREASE_BUDGET_REGIONS = 10,      /* regions counted */
    CREASE_BUDGET_QUICK_CELLS = 20,  /* cells evaluated in doubles */
    CREASE_BUDGET_ON_NEURON = 20,    /* cells times neurons, for a network that is not generic */
    CREASE_BUDGET_TAIL = 64,         /* regions of a tail times the cube of its dimension */
    CREASE_BUDGET_PEELING = 100,     /* regions times neurons peeled */
    CREASE_BUDGET_ELIMINATION = 200, /* steps of Gaussian elimination */
    CREASE_BUDGET_CELLS = 2560,      /* regions times 2^d, for counting the cells */
    CREASE_BUDGET_TAIL_STEPS = 2000, /* steps of the meter, for all the tails */
    CREASE_BUDGET_STEPS = 60000      /* the same, for any other one job */
};

typedef enum {
    CREASE_PART_COUNTS,
    CREASE_PART_CELL_COUNTS,
    CREASE_PART_GRAPH,
    CREASE_PART_DIAMETER,
    CREASE_PART_CELLS,
    CREASE_PARTS
} crease_evidence_part;

struct crease_audit {
    crease_verification verification;
    crease_finding further[CREASE_CLAIM_END - CREASE_DEGREE_LOG];
};

/* For an audit that is not on the heap. */
void crease_audit_init(crease_audit *audit);
void crease_audit_clear(crease_audit *audit);

/* The claims that a caller's set stands for. */
crease_claim_set crease_claims_meant(crease_claim_set set);

typedef struct {
    crease_domain whole;
    const crease_net *net;       /* on the free inputs, like the domain's box */
    crease_count_options domain; /* its `cells` says whether any check will want them */
    crease_claim_set wanted;
    slong budget;
    crease_audit *audit;
    crease_verification *result; /* the audit's */
    bool known[CREASE_PARTS];
    char *missing[CREASE_PARTS]; /* why a part could not be had */
    crease_counts counts;
    crease_bill bill;        /* of the count */
    double cell_count_steps; /* what counting the cells added to it, if that took another walk */
    crease_graph graph;
    crease_diameter diameter;
    crease_cell_list cells;
    fmpz *next_on_neuron; /* for the peeling step that comes next, or NULL */
} crease_evidence;

/* Empties audit, which the evidence borrows and fills. Fails as crease_verify does on a bad
 * argument. Clear e whatever the result; it must not be moved. */
crease_status crease_evidence_init(crease_evidence *e, crease_audit *audit, const crease_net *net,
                                   const crease_verify_options *options, crease_error *err);
void crease_evidence_clear(crease_evidence *e);

/* Makes sure of a part. If it cannot be had, returns false and leaves finding, unless that is NULL,
 * undecided. */
bool crease_need(crease_evidence *e, crease_evidence_part part, crease_finding *finding);

/* The steps allowed for a job that gets `multiple` of the budget. */
slong crease_steps_allowed(const crease_evidence *e, slong multiple);

/* Whether one job may take so many steps. If not, leaves finding undecided. */
bool crease_affords(const crease_evidence *e, double steps, crease_finding *finding);

/* The most cells to evaluate one by one. The counts must be known. */
slong crease_cell_limit(const crease_evidence *e);

/* Whether there are at most `limit` cells, and each may take `steps`. If not, leaves finding
 * undecided. The cells must have been counted. */
bool crease_affords_cells(const crease_evidence *e, slong limit, double steps,
                          crease_finding *finding);

/* Sets the standing and the detail. In the format, %ld is a slong, %s a string, %Z an fmpz and %Q
 * an fmpq. */
void crease_conclude(crease_finding *finding, crease_standing standing, const char *format, ...);

/* Whether status is CREASE_OK. If not, leaves finding undecided, with the reason. */
bool crease_went_well(crease_finding *finding, crease_status status, const crease_error *err);

void crease_blame_neuron(crease_finding *finding, slong neuron);

/* Adds the cell with these signs to the finding, unless a stop comes first. */
void crease_show_cell(crease_finding *finding, const crease_evidence *e, const int8_t *signs);

/* Puts the fixed inputs back into a witness whose point starts with the free ones. */
void crease_restore_inputs(crease_witness *witness, const crease_evidence *e);

/* Evaluates one claim into e->audit, unless that has been done. */
const crease_finding *crease_judge(crease_evidence *e, crease_claim claim);

/* The checks, in assumptions.c, position.c, peeling.c, classes.c, theorems.c and
 * graph_claims.c. */
typedef void crease_judgement(crease_finding *finding, crease_evidence *e);
crease_judgement crease_judge_injective, crease_judge_generic, crease_judge_supertransversal;
crease_judgement crease_judge_general_position;
crease_judgement crease_judge_recurrence, crease_judge_monotone;
crease_judgement crease_judge_classes;
crease_judgement crease_judge_cell_facets, crease_judge_average_degree, crease_judge_least_degree,
    crease_judge_shallow_cells, crease_judge_euler, crease_judge_zaslavsky;
crease_judgement crease_judge_degree_log, crease_judge_degree_depth;
crease_judgement crease_judge_diameter_upper, crease_judge_diameter_lower, crease_judge_one_flip;

/* Counts the peeling steps as far as `steps` of them. Returns false as crease_need does. */
bool crease_peel(crease_evidence *e, slong steps, crease_finding *finding);

#endif
