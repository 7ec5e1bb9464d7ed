/* All three sets from the cells of one side, S, and those beside the level set, Z.
 *
 * An open union of cells has the homology of its dual cells, in which a region is a point. S is
 * one. So is the star of Z, the cells whose closures meet Z. That retracts onto Z: f keeps a weak
 * sign on a cell's closure, which therefore meets Z in a single face. The dual cells of S and Z
 * together are those of the domain less those of the other side, T. They give the homology of the
 * domain relative to T, and since the domain is contractible that is T's, one degree up. */
#include <crease/topology.h>

#include "analysis/topology/cells.h"
#include "base/budget.h"
#include "base/fail.h"
#include "base/memory.h"

struct crease_topology {
    slong dim;
    slong *betti[CREASE_ABOVE + 1];
};

typedef struct {
    crease_chains chains;
    int8_t *signs; /* of f, on each cell */
    int side;
    double memory;
    const crease_run *run;
} dual_cells;

static void choose_star(bool *chosen, const dual_cells *cx)
{
    const crease_chains *chains = &cx->chains;
    for (slong degree = chains->top; degree > 0; degree--)
        for (slong c = 0; c < chains->count; c++)
            if (chosen[c] && chains->degree[c] == degree)
                for (uint32_t k = chains->down.start[c]; k < chains->down.start[c + 1]; k++)
                    chosen[chains->down.cells[k]] = true;
}

static crease_status find_betti(crease_topology *topology, const dual_cells *cx, int sign,
                                crease_error *err)
{
    const bool other_side = sign != 0 && sign != cx->side;
    bool *chosen = crease_alloc(cx->chains.count, sizeof(bool));
    for (slong c = 0; c < cx->chains.count; c++)
        chosen[c] = (cx->signs[c] == sign) != other_side;
    if (sign == 0)
        choose_star(chosen, cx);
    slong *ranks = crease_alloc(topology->dim + 1, sizeof(slong));
    crease_status status = crease_homology(ranks, &cx->chains, chosen, cx->memory, cx->run, err);
    flint_free(chosen);
    if (status != CREASE_OK) {
        flint_free(ranks);
        return status;
    }
    for (slong k = 0; other_side && k < topology->dim; k++)
        ranks[k] = ranks[k + 1] + (k == 0 ? 1 - ranks[0] : 0);
    topology->betti[CREASE_LEVEL + sign] = ranks;
    return CREASE_OK;
}

static crease_status build(dual_cells *cx, const crease_level *level, crease_error *err)
{
    const slong neurons = level->net.neurons;
    crease_records cells = {0};
    crease_status status = crease_gather_cells(&cells, level, cx->side, cx->memory, err);
    if (status == CREASE_OK)
        status = crease_link_cells(&cx->chains, &cells, neurons, cx->run, err);
    if (status == CREASE_OK) {
        cx->signs = crease_alloc(cells.count, 1);
        for (slong c = 0; c < cells.count; c++)
            cx->signs[c] = crease_packed_sign(crease_record(&cells, c), neurons - 1);
    }
    crease_records_clear(&cells);
    if (status == CREASE_OK)
        crease_chains_reverse(&cx->chains);
    return status;
}

/* The side that is kept is the one that is usually smaller: a class, or the inside of a shape. */
static crease_status analyse(crease_topology *topology, const crease_level *level, bool level_only,
                             crease_error *err)
{
    const int side = crease_scalar_class(level->options.of) >= 0 ? 1 : -1;
    dual_cells cx = {.side = level_only ? 0 : side,
                     .memory = crease_memory_budget(level->options.memory),
                     .run = level->options.run};
    topology->dim = level->net.dim;
    crease_status status = build(&cx, level, err);
    for (int sign = -1; sign <= 1 && status == CREASE_OK; sign++)
        if (sign == 0 || !level_only)
            status = find_betti(topology, &cx, sign, err);
    crease_chains_clear(&cx.chains);
    flint_free(cx.signs);
    return status;
}

crease_status crease_topology_new(crease_topology **topology, const crease_net *net,
                                  const crease_level_options *options, bool level_only,
                                  crease_error *err)
{
    CREASE_REQUIRE(topology, err);
    *topology = crease_alloc(1, sizeof **topology);
    crease_level level;
    crease_status status = crease_level_init(&level, net, options, LEVEL_ONE_LEAD, err);
    if (status == CREASE_OK)
        status = analyse(*topology, &level, level_only, err);
    crease_level_clear(&level);
    if (status != CREASE_OK && status != CREASE_ESTOPPED) {
        crease_topology_free(*topology);
        *topology = NULL;
    }
    return status;
}

void crease_topology_free(crease_topology *topology)
{
    for (int set = 0; topology && set <= CREASE_ABOVE; set++)
        flint_free(topology->betti[set]);
    flint_free(topology);
}

slong crease_topology_dim(const crease_topology *topology)
{
    return topology ? topology->dim : 0;
}

const slong *crease_topology_betti(const crease_topology *topology, crease_level_set set)
{
    return topology && (unsigned)set <= CREASE_ABOVE ? topology->betti[set] : NULL;
}
