#include "analysis/claims/evidence.h"

#include <math.h>

#include <flint/ulong_extras.h>

#include "base/fail.h"
#include "base/memory.h"
#include "engine/counts.h"

/* Up to this many dimensions, the limit on regions keeps the cells within theirs. */
enum { LOW_DIM = 8, DIAMETER_SEARCHES = 1000 };

/* Steps that any job may take, so that a small budget limits counts alone on a small network. */
#define FREE_STEPS WORD(3000000000)

crease_status crease_evidence_init(crease_evidence *e, crease_audit *audit, const crease_net *net,
                                   const crease_verify_options *options, crease_error *err)
{
    const crease_claim_set without_cells =
        CREASE_CLAIM_BIT(CREASE_GENERIC) | CREASE_CLAIM_BIT(CREASE_GENERAL_POSITION) |
        CREASE_CLAIM_BIT(CREASE_SUPERTRANSVERSAL) | CREASE_CLAIM_BIT(CREASE_THEOREM_3_4) |
        CREASE_CLAIM_BIT(CREASE_THEOREM_3_5) | CREASE_CLAIM_BIT(CREASE_THEOREM_3_6) |
        CREASE_CLAIM_BIT(CREASE_THEOREM_3_8_UPPER) | CREASE_CLAIM_BIT(CREASE_THEOREM_3_8_LOWER) |
        CREASE_CLAIM_BIT(CREASE_ONE_FLIP) | CREASE_CLAIM_BIT(CREASE_ZASLAVSKY) |
        CREASE_CLAIM_BIT(CREASE_DEGREE_LOG) | CREASE_CLAIM_BIT(CREASE_DEGREE_DEPTH);
    crease_claim_set wanted =
        options->claims ? crease_claims_meant(options->claims) : CREASE_EVERY_CLAIM;
    crease_audit_clear(audit);
    crease_audit_init(audit);
    *e = (crease_evidence){.domain = {.run = options->run, .cells = (wanted & ~without_cells) != 0},
                           .wanted = wanted,
                           .budget = options->budget > 0
                                         ? FLINT_MIN(options->budget, CREASE_MAX_BUDGET)
                                         : CREASE_DEFAULT_BUDGET,
                           .audit = audit,
                           .result = &audit->verification};
    crease_counts_init(&e->counts);
    crease_graph_init(&e->graph);
    crease_cell_list_init(&e->cells, net ? net->neurons : 0);
    crease_status status = crease_domain_init(&e->whole, net, options->box, err);
    if (status == CREASE_OK) {
        e->net = e->whole.net;
        e->domain.box = e->whole.box;
        e->result->dim = e->net->dim;
    }
    return status;
}

void crease_evidence_clear(crease_evidence *e)
{
    for (int part = 0; part < CREASE_PARTS; part++)
        flint_free(e->missing[part]);
    crease_counts_clear(&e->counts);
    crease_graph_clear(&e->graph);
    crease_cell_list_clear(&e->cells);
    crease_integers_free(e->next_on_neuron, e->result->dim + 1);
    crease_domain_clear(&e->whole);
}

slong crease_steps_allowed(const crease_evidence *e, slong multiple)
{
    return FREE_STEPS + multiple * e->budget;
}

bool crease_affords(const crease_evidence *e, double steps, crease_finding *finding)
{
    double allowed = (double)crease_steps_allowed(e, CREASE_BUDGET_STEPS);
    if (steps > allowed)
        crease_conclude(finding, CREASE_UNDECIDED, "over budget: the work needs a budget of %ld",
                        (slong)fmin(ceil((steps - FREE_STEPS) / CREASE_BUDGET_STEPS), 0x1p62));
    return steps <= allowed;
}

/* Whoever lowers the budget wants a quick answer, and gets no more cells than were asked for. */
slong crease_cell_limit(const crease_evidence *e)
{
    bool quick = e->bill.doubles_may_settle && e->budget >= CREASE_DEFAULT_BUDGET;
    return quick ? CREASE_BUDGET_QUICK_CELLS * e->budget : e->budget;
}

bool crease_affords_cells(const crease_evidence *e, slong limit, double steps,
                          crease_finding *finding)
{
    double cells = 0;
    for (slong k = 0; k < e->counts.cell_count; k++)
        cells += fmpz_get_d(e->counts.cells + k);
    if (cells > (double)limit)
        crease_conclude(finding, CREASE_UNDECIDED, "over budget: more than %ld cells", limit);
    return cells <= (double)limit && crease_affords(e, cells * steps, finding);
}

static crease_status get_counts(crease_evidence *e, crease_error *err)
{
    crease_count_options options = e->domain;
    options.cells = options.cells && crease_cut_dim(e->net) <= LOW_DIM &&
                    !crease_count_uses_simplex(e->net, &options);
    crease_allowance allowed = {CREASE_BUDGET_REGIONS * e->budget,
                                crease_steps_allowed(e, CREASE_BUDGET_STEPS)};
    crease_status status =
        crease_count_metered(&e->counts, &e->bill, e->net, &options, allowed, err);
    e->result->counted = status == CREASE_OK;
    return status == CREASE_ELIMIT ? crease_fail_at(err, status, "over budget") : status;
}

static crease_status get_cell_counts(crease_evidence *e, crease_error *err)
{
    if (e->counts.cell_count > 0)
        return CREASE_OK;
    /* On a box in many dimensions, few neurons may cut at all. A cell with z zeros in general
     * position touches 2^z regions. */
    slong regions = fmpz_get_si(e->counts.regions), cut_dim = crease_cut_dim(e->net);
    slong dim = FLINT_MIN(cut_dim, n_sizeinbase((ulong)regions, 2));
    double steps = ldexp((double)regions, (int)dim) * e->bill.tally_steps;
    if (regions > CREASE_BUDGET_CELLS * e->budget >> dim ||
        steps > (double)crease_steps_allowed(e, CREASE_BUDGET_STEPS))
        return crease_fail(err, CREASE_ELIMIT,
                           "over budget: the cells of %ld regions in %ld dimensions", regions,
                           cut_dim);
    crease_count_options options = e->domain;
    options.cells = true;
    crease_status status = crease_count(&e->counts, e->net, &options, err);
    e->known[CREASE_PART_COUNTS] = status == CREASE_OK;
    e->cell_count_steps = steps;
    return status;
}

static crease_status get_graph(crease_evidence *e, crease_error *err)
{
    crease_count_options options = {.box = e->domain.box, .run = e->domain.run};
    return crease_graph_build(&e->graph, NULL, e->net, &options, err);
}

/* Bounds are enough for the claims, so a large graph gets few searches. */
static crease_status get_diameter(crease_evidence *e, crease_error *err)
{
    (void)err;
    crease_diameter_options options = {
        .max_searches = FLINT_MAX(2, DIAMETER_SEARCHES * e->budget / (4 * e->graph.nodes)),
        .run = e->domain.run};
    crease_graph_diameter(&e->diameter, &e->graph, &options);
    return CREASE_OK;
}

static crease_status get_cells(crease_evidence *e, crease_error *err)
{
    crease_finding refusal = {0};
    slong limit = FLINT_MIN(crease_cell_limit(e), CREASE_MAX_TABLE - 1);
    crease_status status = crease_affords_cells(e, limit, e->bill.cell_steps, &refusal)
                               ? crease_list_cells(&e->cells, e->net, &e->domain, err)
                               : crease_fail(err, CREASE_ELIMIT, "%s", refusal.detail);
    flint_free(refusal.detail);
    return status;
}

static const struct {
    crease_evidence_part after; /* the part that it builds on, or itself */
    crease_status (*get)(crease_evidence *e, crease_error *err);
} parts[CREASE_PARTS] = {[CREASE_PART_COUNTS] = {CREASE_PART_COUNTS, get_counts},
                         [CREASE_PART_CELL_COUNTS] = {CREASE_PART_COUNTS, get_cell_counts},
                         [CREASE_PART_GRAPH] = {CREASE_PART_COUNTS, get_graph},
                         [CREASE_PART_DIAMETER] = {CREASE_PART_GRAPH, get_diameter},
                         [CREASE_PART_CELLS] = {CREASE_PART_CELL_COUNTS, get_cells}};

bool crease_need(crease_evidence *e, crease_evidence_part part, crease_finding *finding)
{
    if (parts[part].after != part && !crease_need(e, parts[part].after, finding))
        return false;
    if (!e->known[part] && !e->missing[part]) {
        crease_error err;
        crease_status status = parts[part].get(e, &err);
        e->known[part] = status == CREASE_OK;
        if (status != CREASE_OK)
            e->missing[part] =
                crease_format("%s", status == CREASE_ESTOPPED ? "stopped" : err.message);
    }
    if (e->missing[part] && finding)
        crease_conclude(finding, CREASE_UNDECIDED, "%s", e->missing[part]);
    return e->known[part];
}
