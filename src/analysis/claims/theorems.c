/* The claims about cells and degrees. */
#include "analysis/claims/evidence.h"

#include <crease/bounds.h>

#include "analysis/claims/logarithm.h"
#include "base/memory.h"

static crease_standing holds_if(bool condition)
{
    return condition ? CREASE_HOLDS : CREASE_FAILS;
}

/* Near a cell of a generic network its zero neurons serve as coordinates, so a (k-1)-cell is a
 * facet of exactly 2(d - k + 1) k-cells. Otherwise the facets are counted one by one. */
static bool total_facets(fmpz *facets, crease_finding *finding, crease_evidence *e)
{
    slong dim = e->net->dim;
    if (e->counts.generic) {
        for (slong k = 1; k <= dim; k++)
            fmpz_mul_si(facets + k, e->counts.cells + k - 1, 2 * (dim - k + 1));
        return true;
    }
    /* A cell is compared with all the faces of its region, about 3^d. */
    double faces = 1;
    for (slong k = 0; k < dim; k++)
        faces *= fmpz_is_zero(e->counts.cells + k) ? 1 : 3;
    if (!crease_affords_cells(e, e->budget / 4, 2 * faces + 8 * e->bill.tally_steps, finding))
        return false;
    crease_error err;
    return crease_went_well(finding, crease_count_cell_facets(facets, e->net, &e->domain, &err),
                            &err);
}

void crease_judge_cell_facets(crease_finding *finding, crease_evidence *e)
{
    if (!crease_need(e, CREASE_PART_CELL_COUNTS, finding))
        return;
    slong dim = e->net->dim;
    fmpz *facets = crease_integers_new(dim + 1);
    fmpq_t average;
    fmpq_init(average);
    if (total_facets(facets, finding, e))
        crease_conclude(finding, CREASE_HOLDS, "for every k up to %ld", dim);
    for (slong k = 1; k <= dim && finding->standing == CREASE_HOLDS; k++) {
        if (fmpz_is_zero(e->counts.cells + k))
            continue;
        fmpq_set_fmpz_frac(average, facets + k, e->counts.cells + k);
        if (fmpq_cmp_si(average, 2 * k) > 0)
            crease_conclude(finding, CREASE_FAILS, "%ld-cells have %Q facets on average, above %ld",
                            k, average, 2 * k);
    }
    fmpq_clear(average);
    crease_integers_free(facets, dim + 1);
}

static void judge_degree_bound(crease_finding *finding, crease_evidence *e, slong layers)
{
    if (!crease_need(e, CREASE_PART_COUNTS, finding))
        return;
    fmpq_t average;
    fmpq_init(average);
    crease_counts_average_degree(average, &e->counts);
    fmpz_t bound;
    fmpz_init(bound);
    crease_bound_degree_depth(bound, e->net->dim, layers);
    bool within = fmpq_cmp_fmpz(average, bound) <= 0;
    crease_conclude(finding, holds_if(within), "average degree %Q %s %Z", average,
                    within ? "<=" : ">", bound);
    fmpz_clear(bound);
    fmpq_clear(average);
}

/* The paper claims for every depth what is true of one layer. */
void crease_judge_average_degree(crease_finding *finding, crease_evidence *e)
{
    judge_degree_bound(finding, e, 1);
}

void crease_judge_degree_depth(crease_finding *finding, crease_evidence *e)
{
    judge_degree_bound(finding, e, e->net->layers);
}

/* p / q <= log2 N exactly when the integer p is at most the floor of log2 (N^q). */
void crease_judge_degree_log(crease_finding *finding, crease_evidence *e)
{
    if (!crease_need(e, CREASE_PART_COUNTS, finding))
        return;
    fmpq_t average;
    fmpz_t most;
    fmpq_init(average);
    fmpz_init(most);
    crease_counts_average_degree(average, &e->counts);
    crease_floor_log2_of_power(most, e->counts.regions, fmpq_denref(average));
    bool within = fmpz_cmp(fmpq_numref(average), most) <= 0;
    crease_conclude(finding, holds_if(within), "average degree %Q %s log2 %Z", average,
                    within ? "<=" : ">", e->counts.regions);
    fmpz_clear(most);
    fmpq_clear(average);
}

static void show_region_of_degree(crease_finding *finding, crease_evidence *e, slong degree)
{
    if (!crease_need(e, CREASE_PART_GRAPH, NULL))
        return;
    int8_t *signs = crease_alloc(e->net->neurons, 1);
    for (slong v = 0; v < e->graph.nodes; v++)
        if (e->graph.start[v + 1] - e->graph.start[v] == degree) {
            crease_graph_signs(signs, &e->graph, v);
            crease_show_cell(finding, e, signs);
            break;
        }
    flint_free(signs);
}

void crease_judge_least_degree(crease_finding *finding, crease_evidence *e)
{
    if (!crease_need(e, CREASE_PART_COUNTS, finding))
        return;
    slong least = 0, claimed = FLINT_MIN(e->net->layers ? e->net->first[1] : 0, e->net->dim);
    while (fmpz_is_zero(e->counts.degrees + least))
        least++;
    crease_conclude(finding, holds_if(least >= claimed), "least degree %ld %s %ld", least,
                    least >= claimed ? ">=" : "<", claimed);
    if (least < claimed)
        show_region_of_degree(finding, e, least);
}

static bool has_one_layer(crease_finding *finding, const crease_evidence *e)
{
    if (e->net->layers != 1)
        crease_conclude(finding, CREASE_NOT_APPLICABLE, "needs one hidden layer");
    return e->net->layers == 1;
}

void crease_judge_shallow_cells(crease_finding *finding, crease_evidence *e)
{
    if (!has_one_layer(finding, e))
        return;
    crease_standing position = crease_judge(e, CREASE_GENERAL_POSITION)->standing;
    if (e->domain.box || position == CREASE_FAILS) {
        crease_conclude(finding, CREASE_NOT_APPLICABLE, "needs general position on all of R^d");
        return;
    }
    if (!crease_need(e, CREASE_PART_CELL_COUNTS, finding))
        return;
    fmpz_t expected;
    fmpz_init(expected);
    crease_conclude(finding, CREASE_HOLDS, "every N_k equals the closed form");
    for (slong k = 0; k <= e->net->dim && finding->standing == CREASE_HOLDS; k++) {
        crease_shallow_cells(expected, e->net->dim, e->net->neurons, k);
        if (!fmpz_equal(expected, e->counts.cells + k))
            crease_conclude(finding, position == CREASE_HOLDS ? CREASE_FAILS : CREASE_UNDECIDED,
                            "N_%ld is %Z, not %Z%s", k, e->counts.cells + k, expected,
                            position == CREASE_HOLDS ? "" : ", but general position is undecided");
    }
    fmpz_clear(expected);
}

void crease_judge_euler(crease_finding *finding, crease_evidence *e)
{
    if (!crease_need(e, CREASE_PART_CELL_COUNTS, finding))
        return;
    fmpz_t sum;
    fmpz_init(sum);
    for (slong k = e->net->dim; k >= 0; k--)
        fmpz_sub(sum, e->counts.cells + k, sum);
    crease_conclude(finding, holds_if(fmpz_equal_si(sum, e->net->dim % 2 ? -1 : 1)),
                    "the alternating sum is %Z", sum);
    fmpz_clear(sum);
}

void crease_judge_zaslavsky(crease_finding *finding, crease_evidence *e)
{
    if (!has_one_layer(finding, e) || !crease_need(e, CREASE_PART_COUNTS, finding))
        return;
    fmpz_t most;
    fmpz_init(most);
    crease_shallow_regions(most, e->net->dim, e->net->neurons);
    bool within = fmpz_cmp(e->counts.regions, most) <= 0;
    crease_conclude(finding, holds_if(within), "%Z regions %s %Z", e->counts.regions,
                    within ? "<=" : ">", most);
    fmpz_clear(most);
}
