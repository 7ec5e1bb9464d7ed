/* The assumptions and claims of Gaines and Bi, "Characterizing the Discrete Geometry of ReLU
 * Networks" (ICLR 2026), evaluated exactly on one network. */
#ifndef CREASE_CLAIMS_H
#define CREASE_CLAIMS_H

#include <crease/engine.h>

CREASE_BEGIN_DECLS

/* The first CREASE_ASSUMPTIONS of these are the paper's assumptions. */
typedef enum {
    CREASE_INJECTIVE,
    CREASE_GENERIC,
    CREASE_GENERAL_POSITION,
    CREASE_SUPERTRANSVERSAL,
    CREASE_LEMMA_3_2,
    CREASE_LEMMA_3_3,
    CREASE_THEOREM_3_1,
    CREASE_THEOREM_3_4,
    CREASE_THEOREM_3_5,
    CREASE_THEOREM_3_6,
    CREASE_THEOREM_3_7,
    CREASE_THEOREM_3_8_UPPER,
    CREASE_THEOREM_3_8_LOWER,
    CREASE_ONE_FLIP,
    CREASE_EULER,
    CREASE_ZASLAVSKY,
    CREASE_CLAIMS
} crease_claim;

/* CREASE_CLAIMS fixes the size of crease_verification, so further claims are numbered after it.
 * crease_audit and crease_search evaluate them. */
#define CREASE_DEGREE_LOG ((crease_claim)(CREASE_CLAIMS + 1))
#define CREASE_DEGREE_DEPTH ((crease_claim)(CREASE_CLAIMS + 2))
#define CREASE_CLAIM_END (CREASE_CLAIMS + 3)

#define CREASE_ASSUMPTIONS CREASE_LEMMA_3_2
#define CREASE_DEFAULT_BUDGET 1000000
#define CREASE_MAX_BUDGET 1000000000000

/* A set of claims has bit c for claim c. One with bit CREASE_CLAIMS, such as ~0, has no claim
 * beyond that. */
typedef uint32_t crease_claim_set;
#define CREASE_CLAIM_BIT(claim) ((crease_claim_set)1 << (claim))
#define CREASE_VERIFIED_CLAIMS (CREASE_CLAIM_BIT(CREASE_CLAIMS) - 1)
#define CREASE_EVERY_CLAIM                                                                         \
    (CREASE_CLAIM_BIT(CREASE_CLAIM_END) - 1 - CREASE_CLAIM_BIT(CREASE_CLAIMS))

/* The id, such as "theorem-3.4" or "general_position", or "unknown". The string is static. */
const char *crease_claim_name(crease_claim claim);

/* Reads ids between commas, in any letter case and with - or _. "assumptions" stands for those
 * four and "all" for CREASE_VERIFIED_CLAIMS. Fails with CREASE_EINPUT, listing the ids. */
crease_status crease_claims_parse(crease_claim_set *set, const char *text, crease_error *err);

typedef enum {
    CREASE_UNDECIDED, /* over budget, stopped, or not asked for */
    CREASE_HOLDS,
    CREASE_FAILS,
    CREASE_NOT_APPLICABLE
} crease_standing;

/* "undecided", "holds", "fails", "not-applicable" or "unknown". */
const char *crease_standing_name(crease_standing standing);

/* A cell as text, such as "+0-", and a point of `dim` coordinates in it. */
typedef struct {
    char *signs;
    slong dim;
    fmpq *point;
} crease_witness;

/* A failure names the neurons and shows the cells at fault, where there are such. */
typedef struct {
    crease_standing standing;
    char *detail; /* what was computed, or why nothing was; NULL if not asked for */
    slong neuron_count, *neurons;
    int cell_count;
    crease_witness cells[2];
} crease_finding;

/* The removal of one neuron from the network that ends with it. Each vector is N_0 .. N_d, counted
 * on its own, or NULL if that was over budget. */
typedef struct {
    slong neuron;
    fmpz *cells, *on_neuron, *without;
    fmpq_t average_degree, average_degree_without;
    crease_standing recurrence; /* of Lemma 3.3 */
} crease_peeling_step;

/* Lemma 3.2's classes of the whole network's cells, for one neuron. */
typedef struct {
    slong on_neuron, untouched, halves, unclassified;
} crease_cell_classes;

typedef struct {
    crease_finding findings[CREASE_CLAIMS];
    slong dim, step_count;        /* dim counts the free inputs: it is the claims' d */
    crease_peeling_step *steps;   /* the last neuron first, as far as the claims needed */
    crease_cell_classes *classes; /* one per neuron, or NULL */
    bool counted; /* false if the regions themselves were needed and were too many */
} crease_verification;

/* Zeroed options, or NULL, check everything on all of R^d with one thread. */
typedef struct {
    const crease_box *box;
    crease_claim_set claims; /* 0 for all */
    /* The most cells that a check examines one by one; other work is limited in proportion. From
     * the default up, 20 cells that doubles settle count as one. What is decided depends on
     * neither the machine nor the threads. 0 or less for the default. */
    slong budget;
    const crease_run *run;
} crease_verify_options;

/* Both do nothing with NULL. */
void crease_verification_init(crease_verification *verification);
void crease_verification_clear(crease_verification *verification);

/* Replaces verification. A claim is evaluated whether or not the assumptions hold. Where the box
 * fixes inputs, the network is taken as a function of the others, and points keep all their
 * coordinates. Fails with CREASE_ESHAPE if the box has another dimension, with CREASE_EINPUT if it
 * is reversed or leaves no input free or if verification or net is NULL, and with CREASE_ESTOPPED,
 * leaving what was decided so far. */
crease_status crease_verify(crease_verification *verification, const crease_net *net,
                            const crease_verify_options *options, crease_error *err);

/* A verification, with findings for the claims after CREASE_CLAIMS too. */
typedef struct crease_audit crease_audit;

/* An audit starts with nothing decided. Freeing NULL does nothing. */
crease_audit *crease_audit_new(void);
void crease_audit_free(crease_audit *audit);

/* As crease_verify, but for any of CREASE_EVERY_CLAIM, which is what a set of 0 means here. */
crease_status crease_audit_run(crease_audit *audit, const crease_net *net,
                               const crease_verify_options *options, crease_error *err);

/* Both are borrowed until the next run. They are NULL if audit is, or if there is no such claim. */
const crease_verification *crease_audit_verification(const crease_audit *audit);
const crease_finding *crease_audit_finding(const crease_audit *audit, crease_claim claim);

/* Whether net is what the paper studies: ReLU layers that each read only the one before. False
 * for NULL. */
bool crease_net_is_plain(const crease_net *net);

CREASE_END_DECLS

#endif
