/* Injectivity, genericity and supertransversality. */
#include "analysis/claims/evidence.h"

#include "analysis/claims/edit.h"
#include "analysis/claims/witness.h"
#include "base/memory.h"
#include "base/packed.h"

enum {
    FACE_STEPS = 500, /* for a face that is looked at in the search for a witness */
    LATE_SHARE = 4    /* an unfinished tail leaves the later ones its allowance over this */
};

void crease_judge_injective(crease_finding *finding, crease_evidence *e)
{
    if (!crease_need(e, CREASE_PART_CELLS, finding))
        return;
    const crease_cell_list *cells = &e->cells;
    if (cells->twin < 0) {
        crease_conclude(finding, CREASE_HOLDS, "points of all %ld cells have distinct signs",
                        cells->count);
        return;
    }
    crease_conclude(finding, CREASE_FAILS, "a %ld-cell and a %ld-cell have the same signs",
                    (slong)cells->dims[cells->twin], cells->twin_dim);
    int8_t *signs = crease_alloc(e->net->neurons, 1);
    crease_unpack(signs, crease_table_key(&cells->signs, cells->twin), e->net->neurons);
    crease_show_cell(finding, e, signs);
    flint_free(signs);
}

/* Explains why net, whose neuron 0 is neuron `offset` of the whole network, is not generic. */
static void show_degenerate_cell(crease_finding *finding, const crease_evidence *e,
                                 const crease_net *net, const crease_count_options *domain,
                                 const crease_bill *bill, slong offset)
{
    slong faces =
        crease_steps_allowed(e, CREASE_BUDGET_STEPS) / (FACE_STEPS + (slong)bill->tally_steps);
    slong dim = crease_find_cell(finding->cells, NULL, faces, net, domain);
    if (dim < 0) {
        crease_conclude(finding, CREASE_FAILS, "a cell has too many zeros");
        return;
    }
    finding->cell_count = 1;
    if (net->dim == e->net->dim + offset) /* it reads the inputs */
        crease_restore_inputs(finding->cells, e);
    for (slong i = 0; i < net->neurons; i++)
        if (finding->cells->signs[i] == '0')
            crease_blame_neuron(finding, offset + i);
    crease_conclude(finding, CREASE_FAILS, "a %ld-cell has %ld zero%s, not %ld", dim,
                    finding->neuron_count, finding->neuron_count == 1 ? "" : "s", net->dim - dim);
}

void crease_judge_generic(crease_finding *finding, crease_evidence *e)
{
    if (!crease_need(e, CREASE_PART_COUNTS, finding))
        return;
    if (e->counts.generic) {
        crease_conclude(finding, CREASE_HOLDS, "every k-cell has %ld - k zeros", e->net->dim);
        return;
    }
    show_degenerate_cell(finding, e, e->net, &e->domain, &e->bill, 0);
}

/* Whether the outputs are the last layer over again, as crease_net_with_output leaves them. */
static bool outputs_already_cut(const crease_net *net)
{
    if (net->layers == 0 || crease_net_width(net, net->layers - 1) != net->outputs)
        return false;
    for (slong k = 0; k < net->outputs; k++) {
        const crease_form *out = net->out + k;
        slong neuron = net->neurons - net->outputs + k;
        if (out->length != 1 || out->signal[0] != net->dim + neuron || !fmpq_is_zero(out->bias) ||
            !fmpq_is_one(net->slope + neuron))
            return false;
    }
    return true;
}

/* A region costs more in more dimensions, so fewer are allowed. Takes what it uses from *steps. */
static crease_status examine_tail(crease_finding *finding, slong *steps, const crease_evidence *e,
                                  const crease_net *tail, slong layer, crease_error *err)
{
    crease_count_options everywhere = {.run = e->domain.run};
    slong dim = FLINT_MAX(4, crease_cut_dim(tail));
    crease_allowance allowed = {CREASE_BUDGET_TAIL * e->budget / (dim * dim * dim) + 1, *steps};
    crease_counts counts;
    crease_bill bill;
    crease_counts_init(&counts);
    crease_status status = crease_count_metered(&counts, &bill, tail, &everywhere, allowed, err);
    *steps = FLINT_MAX(*steps - bill.steps, status == CREASE_OK ? 0 : *steps / LATE_SHARE);
    if (status == CREASE_OK && !counts.generic) {
        show_degenerate_cell(finding, e, tail, &everywhere, &bill, e->net->first[layer]);
        crease_conclude(finding, CREASE_FAILS, "from layer %ld on, %s", layer + 1, finding->detail);
    }
    crease_counts_clear(&counts);
    return status;
}

/* The tails draw on one allowance. After one is over budget a later one may still fail, so each is
 * sure of a small share. */
void crease_judge_supertransversal(crease_finding *finding, crease_evidence *e)
{
    const crease_net *net = e->net;
    bool add_outputs = net->outputs > 0 && !outputs_already_cut(net);
    slong tails = net->layers + add_outputs;
    slong allowed = crease_steps_allowed(e, CREASE_BUDGET_TAIL_STEPS), steps = allowed;
    crease_conclude(finding, CREASE_HOLDS, "every tail is generic");
    crease_net tail;
    crease_net_init(&tail, 0);
    for (slong layer = 0; layer < tails && finding->standing != CREASE_FAILS; layer++) {
        if (finding->standing == CREASE_UNDECIDED) {
            steps = FLINT_MAX(steps, allowed / LATE_SHARE / tails);
            if (crease_run_stopped(e->domain.run) || crease_set_up_steps(net, layer) > steps)
                continue;
        }
        crease_error err;
        crease_net_tail(&tail, net, layer);
        crease_status status = add_outputs ? crease_net_with_output(&tail, &tail, &err) : CREASE_OK;
        if (status == CREASE_OK)
            status = examine_tail(finding, &steps, e, &tail, layer, &err);
        if (finding->standing == CREASE_HOLDS && !crease_went_well(finding, status, &err) &&
            status == CREASE_ELIMIT)
            crease_conclude(finding, CREASE_UNDECIDED, "over budget: from layer %ld on, %s",
                            layer + 1, err.message);
    }
    crease_net_clear(&tail);
    /* The network's own degenerate cell stays degenerate in the first tail. */
    if (finding->standing == CREASE_UNDECIDED && crease_need(e, CREASE_PART_COUNTS, NULL) &&
        !e->counts.generic)
        crease_judge_generic(finding, e);
}
