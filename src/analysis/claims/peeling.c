/* Removing the neurons one by one, last first: Lemma 3.3 and Theorem 3.6. */
#include "analysis/claims/evidence.h"

#include <assert.h>

#include <flint/fmpz_vec.h>

#include "base/memory.h"

static fmpz *copy_cells(const fmpz *cells, slong dim)
{
    if (!cells)
        return NULL;
    fmpz *copy = crease_integers_new(dim + 1);
    _fmpz_vec_set(copy, cells, dim + 1);
    return copy;
}

/* Adds the next step, given the counts of the network without its neuron, and the cells on that
 * network's last neuron or NULL. */
static void add_step(crease_evidence *e, const crease_counts *without, fmpz *on_neuron_below)
{
    slong index = e->result->step_count++, dim = e->net->dim;
    crease_peeling_step *step = e->result->steps + index;
    step->neuron = e->net->neurons - 1 - index;
    fmpq_init(step->average_degree);
    fmpq_init(step->average_degree_without);
    if (index > 0) {
        step->cells = copy_cells(step[-1].without, dim);
        fmpq_set(step->average_degree, step[-1].average_degree_without);
    } else {
        step->cells = copy_cells(e->counts.cell_count ? e->counts.cells : NULL, dim);
        crease_counts_average_degree(step->average_degree, &e->counts);
    }
    step->without = copy_cells(without->cell_count ? without->cells : NULL, dim);
    crease_counts_average_degree(step->average_degree_without, without);
    step->on_neuron = e->next_on_neuron;
    e->next_on_neuron = on_neuron_below;
}

/* The networks shrink as the peeling goes on. Their walks are taken to shrink in proportion. */
static double peeling_steps(const crease_evidence *e, slong steps)
{
    double mean_share = 1 - (double)steps / (double)(2 * e->net->neurons);
    return (double)steps * mean_share * ((double)e->bill.steps + e->cell_count_steps) / 2;
}

static bool affords_peeling(const crease_evidence *e, slong steps, crease_finding *finding)
{
    slong regions = fmpz_get_si(e->counts.regions);
    if (steps <= CREASE_BUDGET_PEELING * e->budget / regions)
        return crease_affords(e, peeling_steps(e, steps), finding);
    crease_conclude(finding, CREASE_UNDECIDED, "over budget: %ld recounts of up to %ld regions",
                    steps, regions);
    return false;
}

/* If generic, only the cells on each neuron are evaluated, which are under half of all. */
static bool affords_on_neurons(const crease_evidence *e, crease_finding *finding)
{
    slong neurons = e->net->neurons, limit = crease_cell_limit(e);
    double passes = 0.5;
    if (!e->counts.generic) {
        limit = FLINT_MIN(limit, CREASE_BUDGET_ON_NEURON * e->budget / neurons);
        passes = (double)neurons / 16;
    }
    return crease_affords_cells(e, limit, passes * e->bill.cell_steps, finding);
}

static bool will_count_on_neurons(const crease_evidence *e)
{
    crease_finding unused = {0};
    bool will = e->wanted & CREASE_CLAIM_BIT(CREASE_LEMMA_3_3) &&
                affords_peeling(e, e->net->neurons, &unused) && affords_on_neurons(e, &unused);
    flint_free(unused.detail);
    return will;
}

/* Sets *on_neuron to new counts of the cells on net's last neuron, or on failure to NULL. A
 * degenerate cell stays so when neurons are added, so a generic network's prefixes are generic. */
static crease_status count_on_last(fmpz **on_neuron, crease_counts *counts, const crease_net *net,
                                   const crease_evidence *e, crease_error *err)
{
    *on_neuron = crease_integers_new(net->dim + 1);
    crease_status status =
        crease_count_on_last_neuron(*on_neuron, counts, net, e->counts.generic, &e->domain, err);
    if (status != CREASE_OK) {
        crease_integers_free(*on_neuron, net->dim + 1);
        *on_neuron = NULL;
    }
    return status;
}

/* One walk through each smaller network serves both the engine's tally of its cells and, if Lemma
 * 3.3 will want it, the evaluation of those on its last neuron. */
bool crease_peel(crease_evidence *e, slong steps, crease_finding *finding)
{
    if (!crease_need(e, CREASE_PART_COUNTS, finding))
        return false;
    crease_count_options options = e->domain;
    options.cells = options.cells && crease_need(e, CREASE_PART_CELL_COUNTS, NULL);
    if (!affords_peeling(e, steps, finding))
        return false;
    if (!e->result->steps)
        e->result->steps = crease_alloc(e->net->neurons, sizeof(crease_peeling_step));
    bool evaluate = options.cells && will_count_on_neurons(e);
    crease_net smaller;
    crease_counts counts;
    crease_net_init(&smaller, 0);
    crease_counts_init(&counts);
    while (e->result->step_count < steps) {
        crease_error err;
        fmpz *on_neuron = NULL;
        crease_net_prefix(&smaller, e->net, e->net->neurons - 1 - e->result->step_count);
        crease_status status = evaluate && smaller.neurons > 0
                                   ? count_on_last(&on_neuron, &counts, &smaller, e, &err)
                                   : crease_count(&counts, &smaller, &options, &err);
        if (!crease_went_well(finding, status, &err))
            break;
        add_step(e, &counts, on_neuron);
    }
    crease_net_clear(&smaller);
    crease_counts_clear(&counts);
    return e->result->step_count >= steps;
}

static void check_recurrence(crease_finding *finding, crease_peeling_step *step, slong dim)
{
    fmpz_t zero, sum;
    fmpz_init(zero);
    fmpz_init(sum);
    step->recurrence = CREASE_HOLDS;
    for (slong k = 0; k <= dim; k++) {
        const fmpz *below = k > 0 ? step->on_neuron + k - 1 : zero;
        fmpz_add(sum, step->on_neuron + k, step->without + k);
        fmpz_add(sum, sum, below);
        if (fmpz_equal(sum, step->cells + k))
            continue;
        step->recurrence = CREASE_FAILS;
        if (finding->standing != CREASE_FAILS) {
            crease_conclude(finding, CREASE_FAILS, "N_%ld is %Z, not %Z + %Z + %Z", k,
                            step->cells + k, step->on_neuron + k, step->without + k, below);
            crease_blame_neuron(finding, step->neuron);
        }
    }
    fmpz_clear(zero);
    fmpz_clear(sum);
}

void crease_judge_recurrence(crease_finding *finding, crease_evidence *e)
{
    slong neurons = e->net->neurons;
    if (neurons == 0) {
        crease_conclude(finding, CREASE_NOT_APPLICABLE, "there is no neuron to remove");
        return;
    }
    assert(e->wanted & CREASE_CLAIM_BIT(CREASE_LEMMA_3_3));
    if (!crease_need(e, CREASE_PART_CELL_COUNTS, finding) || !crease_peel(e, neurons, finding) ||
        !affords_on_neurons(e, finding))
        return;
    crease_error err;
    if (!crease_went_well(finding,
                          count_on_last(&e->result->steps->on_neuron, NULL, e->net, e, &err), &err))
        return;
    crease_conclude(finding, CREASE_HOLDS, "at every peeling step");
    for (slong i = 0; i < neurons; i++)
        check_recurrence(finding, e->result->steps + i, e->net->dim);
}

void crease_judge_monotone(crease_finding *finding, crease_evidence *e)
{
    if (e->net->layers == 0) {
        crease_conclude(finding, CREASE_NOT_APPLICABLE, "there is no hidden layer");
        return;
    }
    slong width = crease_net_width(e->net, e->net->layers - 1);
    if (!crease_peel(e, width, finding))
        return;
    const crease_peeling_step *steps = e->result->steps;
    for (const crease_peeling_step *step = steps; step < steps + width; step++)
        if (fmpq_cmp(step->average_degree, step->average_degree_without) < 0) {
            crease_conclude(finding, CREASE_FAILS, "%Q falls to %Q", step->average_degree_without,
                            step->average_degree);
            crease_blame_neuron(finding, step->neuron);
            return;
        }
    crease_conclude(finding, CREASE_HOLDS, "from %Q to %Q without a fall",
                    steps[width - 1].average_degree_without, steps->average_degree);
}
