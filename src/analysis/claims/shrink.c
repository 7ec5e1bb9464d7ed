/* Making a counterexample small enough to check by hand. */
#include "analysis/claims/trial.h"

#include "analysis/claims/edit.h"
#include "base/fail.h"
#include "base/memory.h"

/* Fresh networks tried for each shape that is one neuron or input smaller. */
enum { REDRAWS = 3000 };

typedef struct {
    crease_trial_property property;
    const crease_conjecture *conjecture; /* NULL if the test is the caller's own */
    const crease_search_options *options;
    slong least_dim, least_width;
} goal;

static bool refutes(const void *context, const crease_net *net)
{
    const goal *g = context;
    return crease_try(NULL, net, g->conjecture, g->options) == CREASE_FAILS;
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

/* Layer -1 is the inputs. */
static bool may_narrow(const crease_net *net, slong layer, const goal *g)
{
    return layer < 0 ? net->dim > g->least_dim : crease_net_width(net, layer) > g->least_width;
}

static bool drop_one(crease_net *net, const goal *g)
{
    crease_net smaller;
    crease_net_init(&smaller, 0);
    bool dropped = false;
    for (slong signal = net->dim + net->neurons - 1;
         signal >= 0 && !dropped && !crease_run_stopped(g->options->run); signal--) {
        if (!may_narrow(net, crease_net_layer_of(net, signal - net->dim), g))
            continue;
        crease_net_drop_signal(&smaller, net, signal);
        dropped = g->property.test.holds(g->property.test.context, &smaller);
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
    options.trials = g->conjecture ? REDRAWS : FLINT_MIN(REDRAWS, options.trials);
    crease_search_result result;
    crease_status status = g->conjecture
                               ? crease_search(&result, net, g->conjecture, &options, NULL)
                               : crease_search_by(&result, net, &g->property.test, &options, NULL);
    flint_free(widths);
    return status == CREASE_OK && result.found;
}

static bool redraw_smaller(crease_net *net, const goal *g)
{
    for (slong layer = net->layers - 1; layer >= -1; layer--)
        if (may_narrow(net, layer, g) && redraw(net, layer, g))
            return true;
    return false;
}

static crease_status shrink(crease_net *net, const goal *g, crease_error *err)
{
    while (drop_one(net, g) || redraw_smaller(net, g))
        continue;
    do {
        crease_round_net(net, &g->property);
        crease_lower_weights(net, &g->property);
    } while (drop_one(net, g));
    return crease_run_stopped(g->options->run) ? crease_fail(err, CREASE_ESTOPPED, "stopped")
                                               : CREASE_OK;
}

crease_status crease_shrink(crease_net *net, crease_claim claim, crease_claim_set assumed,
                            const crease_search_options *options, crease_error *err)
{
    if ((unsigned)claim >= CREASE_CLAIM_END || claim == CREASE_CLAIMS)
        return crease_fail(err, CREASE_EINPUT, "there is no claim number %d", (int)claim);
    crease_status status = crease_check_trial(net, options, err);
    if (status != CREASE_OK)
        return status;
    const crease_conjecture conjecture = {CREASE_CLAIM_BIT(claim),
                                          assumed | assumptions_met(net, options)};
    const goal g = {{{refutes, &g}, true}, &conjecture, options, options->box ? net->dim : 1, 0};
    if (!refutes(&g, net) && !crease_run_stopped(options->run))
        return crease_fail(err, CREASE_EINPUT, "the network is no counterexample to %s",
                           crease_claim_name(claim));
    return shrink(net, &g, err);
}

crease_status crease_shrink_by(crease_net *net, const crease_net_test *test,
                               const crease_search_options *options, crease_error *err)
{
    CREASE_REQUIRE(net && test && test->holds && options, err);
    if (!test->holds(test->context, net) && !crease_run_stopped(options->run))
        return crease_fail(err, CREASE_EINPUT, "the network is no counterexample");
    const goal g = {{*test, false}, NULL, options, FLINT_MAX(options->sampler.least.dim, 1), 1};
    return shrink(net, &g, err);
}
