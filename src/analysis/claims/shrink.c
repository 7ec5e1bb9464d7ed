/* Making a counterexample small enough to check by hand. */
#include "analysis/claims/trial.h"

#include "analysis/claims/edit.h"
#include "base/fail.h"
#include "base/memory.h"

/* Fresh networks tried for each shape that is one neuron or input smaller. */
enum { REDRAWS = 3000 };

typedef struct {
    crease_conjecture conjecture;
    const crease_search_options *options;
} goal;

static bool refutes(const void *context, const crease_net *net)
{
    const goal *g = context;
    return crease_try(NULL, net, &g->conjecture, g->options) == CREASE_FAILS;
}

/* Injectivity is left out: it is costly, and no network fails it. */
static crease_claim_set assumptions_met(const crease_net *net, const crease_search_options *options)
{
    crease_claim_set met = 0;
    for (crease_claim a = CREASE_GENERIC; a < CREASE_ASSUMPTIONS; a++)
        if (crease_try(NULL, net, &(crease_conjecture){.claims = CREASE_CLAIM_BIT(a)}, options) ==
            CREASE_HOLDS)
            met |= CREASE_CLAIM_BIT(a);
    return met;
}

static bool may_drop_input(const crease_net *net, const goal *g)
{
    return net->dim > 1 && !g->options->box;
}

static bool drop_one(crease_net *net, const goal *g)
{
    crease_net smaller;
    crease_net_init(&smaller, 0);
    bool dropped = false;
    slong lowest = may_drop_input(net, g) ? 0 : net->dim;
    for (slong signal = net->dim + net->neurons - 1;
         signal >= lowest && !dropped && !crease_run_stopped(g->options->run); signal--) {
        crease_net_drop_signal(&smaller, net, signal);
        dropped = refutes(g, &smaller);
    }
    if (dropped)
        crease_net_swap(net, &smaller);
    crease_net_clear(&smaller);
    return dropped;
}

/* Searches afresh among networks with one input less, if layer is -1, or one neuron less there. */
static bool redraw(crease_net *net, slong layer, const goal *g)
{
    slong *widths = crease_alloc(net->layers, sizeof(slong));
    crease_architecture shape = {net->dim - (layer < 0), 0, widths};
    for (slong l = 0; l < net->layers; l++)
        if ((widths[shape.layers] = crease_net_width(net, l) - (l == layer)) > 0)
            shape.layers++;
    crease_search_options options = *g->options;
    options.sampler.least = options.sampler.most = shape;
    options.sampler.families &= (1U << CREASE_FAMILIES) - 1; /* a cube has another shape */
    options.trials = REDRAWS;
    crease_search_result result;
    crease_status status = crease_search(&result, net, &g->conjecture, &options, NULL);
    flint_free(widths);
    return status == CREASE_OK && result.found;
}

static bool redraw_smaller(crease_net *net, const goal *g)
{
    for (slong layer = net->layers - 1; layer >= (may_drop_input(net, g) ? -1 : 0); layer--)
        if (redraw(net, layer, g))
            return true;
    return false;
}

crease_status crease_shrink(crease_net *net, crease_claim claim, crease_claim_set assumed,
                            const crease_search_options *options, crease_error *err)
{
    if ((unsigned)claim >= CREASE_CLAIM_END || claim == CREASE_CLAIMS)
        return crease_fail(err, CREASE_EINPUT, "there is no claim number %d", (int)claim);
    crease_status status = crease_check_trial(net, options, err);
    if (status != CREASE_OK)
        return status;
    goal g = {{CREASE_CLAIM_BIT(claim), assumed | assumptions_met(net, options)}, options};
    crease_trial_property property = {refutes, &g};
    if (!refutes(&g, net) && !crease_run_stopped(options->run))
        return crease_fail(err, CREASE_EINPUT, "the network is no counterexample to %s",
                           crease_claim_name(claim));
    while (drop_one(net, &g) || redraw_smaller(net, &g))
        continue;
    do {
        crease_round_net(net, &property);
        crease_lower_weights(net, &property);
    } while (drop_one(net, &g));
    return crease_run_stopped(options->run) ? crease_fail(err, CREASE_ESTOPPED, "stopped")
                                            : CREASE_OK;
}
