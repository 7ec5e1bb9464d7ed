/* Injectivity, genericity and supertransversality. */
#include "analysis/claims/evidence.h"

#include "analysis/claims/edit.h"
#include "analysis/graph/capped.h"
#include "base/memory.h"

void crease_judge_injective(crease_finding *finding, crease_evidence *e)
{
    if (!crease_need(e, CREASE_PART_CELLS, finding))
        return;
    const crease_records *cells = &e->cells;
    for (slong i = 0; i < cells->count; i++) {
        const uint64_t *cell = crease_record(cells, i);
        if (!crease_records_match(cells, i + 1, cell))
            continue;
        crease_conclude(finding, CREASE_FAILS, "a %ld-cell and a %ld-cell have the same signs",
                        (slong)cell[cells->words], (slong)cell[cells->stride + cells->words]);
        int8_t *signs = crease_alloc(e->net->neurons, 1);
        crease_unpack(signs, cell, e->net->neurons);
        crease_show_cell(finding, e, signs);
        flint_free(signs);
        return;
    }
    crease_conclude(finding, CREASE_HOLDS, "points of all %ld cells have distinct signs",
                    cells->count);
}

/* Explains why net, whose neuron 0 is neuron `offset` of the whole network, is not generic. */
static void show_degenerate_cell(crease_finding *finding, const crease_graph *graph,
                                 const crease_net *net, const crease_count_options *domain,
                                 slong offset)
{
    slong dim = crease_find_cell(finding->cells, NULL, graph, net, domain);
    if (dim < 0) {
        crease_conclude(finding, CREASE_FAILS, "a cell has too many zeros");
        return;
    }
    finding->cell_count = 1;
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
    crease_need(e, CREASE_PART_GRAPH, NULL); /* if it is missing, it is empty */
    show_degenerate_cell(finding, &e->graph, e->net, &e->domain, 0);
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

/* A region costs more in more dimensions, so fewer are allowed. */
static crease_status examine_tail(crease_finding *finding, const crease_evidence *e,
                                  const crease_net *tail, slong layer, crease_error *err)
{
    crease_count_options everywhere = {.run = e->domain.run};
    slong dim = FLINT_MAX(4, FLINT_MIN(tail->dim, tail->neurons));
    slong cap = CREASE_BUDGET_TAIL * e->budget / (dim * dim * dim) + 1;
    crease_counts counts;
    crease_graph graph;
    crease_counts_init(&counts);
    crease_graph_init(&graph);
    crease_status status = crease_count_capped(&counts, tail, &everywhere, cap, err);
    if (status == CREASE_OK && !counts.generic) {
        crease_graph_build(&graph, NULL, tail, &everywhere, NULL);
        show_degenerate_cell(finding, &graph, tail, &everywhere, e->net->first[layer]);
        crease_conclude(finding, CREASE_FAILS, "from layer %ld on, %s", layer + 1, finding->detail);
    }
    crease_counts_clear(&counts);
    crease_graph_clear(&graph);
    return status;
}

void crease_judge_supertransversal(crease_finding *finding, crease_evidence *e)
{
    const crease_net *net = e->net;
    bool add_outputs = net->outputs > 0 && !outputs_already_cut(net);
    slong tails = net->layers + add_outputs;
    crease_conclude(finding, CREASE_HOLDS, "every tail is generic");
    crease_net tail;
    crease_net_init(&tail, 0);
    for (slong layer = 0; layer < tails && finding->standing != CREASE_FAILS; layer++) {
        crease_error err;
        crease_net_tail(&tail, net, layer);
        crease_status status = add_outputs ? crease_net_with_output(&tail, &tail, &err) : CREASE_OK;
        if (status == CREASE_OK)
            status = examine_tail(finding, e, &tail, layer, &err);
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
