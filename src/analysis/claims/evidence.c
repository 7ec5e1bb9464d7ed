#include "analysis/claims/evidence.h"

#include <flint/ulong_extras.h>

#include "analysis/graph/capped.h"
#include "base/fail.h"
#include "base/memory.h"

/* Up to this many dimensions, the limit on regions keeps the cells within theirs. */
enum { LOW_DIM = 8, DIAMETER_SEARCHES = 1000 };

void crease_evidence_init(crease_evidence *e, crease_verification *result, const crease_net *net,
                          const crease_verify_options *options)
{
    const crease_claim_set without_cells =
        CREASE_CLAIM_BIT(CREASE_GENERIC) | CREASE_CLAIM_BIT(CREASE_GENERAL_POSITION) |
        CREASE_CLAIM_BIT(CREASE_SUPERTRANSVERSAL) | CREASE_CLAIM_BIT(CREASE_THEOREM_3_4) |
        CREASE_CLAIM_BIT(CREASE_THEOREM_3_5) | CREASE_CLAIM_BIT(CREASE_THEOREM_3_6) |
        CREASE_CLAIM_BIT(CREASE_THEOREM_3_8_UPPER) | CREASE_CLAIM_BIT(CREASE_THEOREM_3_8_LOWER) |
        CREASE_CLAIM_BIT(CREASE_ONE_FLIP) | CREASE_CLAIM_BIT(CREASE_ZASLAVSKY);
    crease_verification_clear(result);
    crease_verification_init(result);
    result->dim = net->dim;
    *e = (crease_evidence){
        .net = net,
        .domain = {.box = options->box,
                   .run = options->run,
                   .cells = !options->claims || (options->claims & ~without_cells)},
        .budget = options->budget > 0 ? FLINT_MIN(options->budget, CREASE_MAX_BUDGET)
                                      : CREASE_DEFAULT_BUDGET,
        .result = result,
        .cells = crease_records_new(net->neurons, 1)};
    crease_counts_init(&e->counts);
    crease_graph_init(&e->graph);
}

void crease_evidence_clear(crease_evidence *e)
{
    for (int part = 0; part < CREASE_PARTS; part++)
        flint_free(e->missing[part]);
    crease_counts_clear(&e->counts);
    crease_graph_clear(&e->graph);
    crease_records_clear(&e->cells);
}

/* The dimension of the space in which the cells differ, or more. */
static slong cut_dim(const crease_net *net)
{
    bool plain = net->layers > 0 && crease_net_is_plain(net);
    return FLINT_MIN(net->dim, plain ? net->first[1] : net->neurons);
}

static crease_status get_counts(crease_evidence *e, crease_error *err)
{
    crease_count_options options = e->domain;
    options.cells = options.cells && cut_dim(e->net) <= LOW_DIM;
    crease_status status =
        crease_count_capped(&e->counts, e->net, &options, CREASE_BUDGET_REGIONS * e->budget, err);
    e->result->counted = status == CREASE_OK;
    return status == CREASE_ELIMIT ? crease_fail_at(err, status, "over budget") : status;
}

static crease_status get_cell_counts(crease_evidence *e, crease_error *err)
{
    if (e->counts.cell_count > 0)
        return CREASE_OK;
    /* On a box in many dimensions, few neurons may cut at all. A cell with z zeros in general
     * position touches 2^z regions. */
    slong regions = fmpz_get_si(e->counts.regions);
    slong dim = FLINT_MIN(cut_dim(e->net), n_sizeinbase((ulong)regions, 2));
    if (regions > CREASE_BUDGET_CELLS * e->budget >> dim)
        return crease_fail(err, CREASE_ELIMIT,
                           "over budget: the cells of %ld regions in %ld dimensions", regions,
                           cut_dim(e->net));
    crease_count_options options = e->domain;
    options.cells = true;
    crease_status status = crease_count(&e->counts, e->net, &options, err);
    e->known[CREASE_PART_COUNTS] = status == CREASE_OK;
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

bool crease_cells_within(const crease_evidence *e, slong factor, slong limit)
{
    fmpz_t work;
    fmpz_init(work);
    for (slong k = 0; k < e->counts.cell_count; k++)
        fmpz_addmul_ui(work, e->counts.cells + k, (ulong)factor);
    bool within = fmpz_cmp_si(work, limit) <= 0;
    fmpz_clear(work);
    return within;
}

static crease_status get_cells(crease_evidence *e, crease_error *err)
{
    if (!crease_cells_within(e, 1, e->budget))
        return crease_fail(err, CREASE_ELIMIT, "over budget: more than %ld cells", e->budget);
    return crease_list_cells(&e->cells, e->net, &e->domain, err);
}

static const struct {
    crease_part after; /* the part that it builds on, or itself */
    crease_status (*get)(crease_evidence *e, crease_error *err);
} parts[CREASE_PARTS] = {[CREASE_PART_COUNTS] = {CREASE_PART_COUNTS, get_counts},
                         [CREASE_PART_CELL_COUNTS] = {CREASE_PART_COUNTS, get_cell_counts},
                         [CREASE_PART_GRAPH] = {CREASE_PART_COUNTS, get_graph},
                         [CREASE_PART_DIAMETER] = {CREASE_PART_GRAPH, get_diameter},
                         [CREASE_PART_CELLS] = {CREASE_PART_CELL_COUNTS, get_cells}};

bool crease_need(crease_evidence *e, crease_part part, crease_finding *finding)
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
