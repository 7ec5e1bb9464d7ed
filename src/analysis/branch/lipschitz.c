/* The domain is convex, so the Lipschitz constant is the largest norm of a region's Jacobian. */
#include <math.h>

#include <flint/fmpz_vec.h>

#include "analysis/branch/branch.h"
#include "analysis/branch/norm.h"
#include "analysis/branch/polytope.h"
#include "base/fail.h"
#include "base/memory.h"
#include "cell/cursor.h"

typedef struct {
    int8_t *signs;
    double *entries; /* the middle of the Jacobian, as much scratch, and each row's slack */
    crease_band *band;
} workspace;

typedef struct {
    crease_norm norm;
    crease_net net;            /* the terrain's, with inputs in their own units */
    crease_relaxation *slopes; /* NULL if the terrain has no relaxation */
    double *halves;            /* the terrain's, rounded */
    workspace *spaces;
    const crease_branch *branch;
} steepness;

static workspace *space_of(const steepness *self, int worker)
{
    workspace *space = self->spaces + worker;
    const crease_net *net = &self->net;
    if (!space->band)
        *space = (workspace){crease_alloc(net->neurons, 1),
                             crease_alloc(net->outputs * (2 * net->dim + 1), sizeof(double)),
                             crease_alloc(1, crease_band_size(net->dim))};
    return space;
}

static double *slacks_of(const steepness *self, const workspace *space)
{
    return space->entries + 2 * self->net.outputs * self->net.dim;
}

static bool fill_from_relaxation(const steepness *self, const workspace *space,
                                 const crease_view *view)
{
    const crease_net *net = &self->net;
    const int8_t *known = view->cursor ? crease_cursor_known_signs(view->cursor) : NULL;
    for (slong i = 0; i < net->neurons; i++)
        space->signs[i] = (int8_t)crease_view_sign(view, known, i);
    const slong settled = view->is_point ? net->neurons
                          : view->cursor ? crease_cursor_settled(view->cursor)
                                         : 0;
    if (!crease_relax_slopes(self->slopes, view->worker, space->signs, settled))
        return false;
    for (slong k = 0; k < net->outputs; k++) {
        crease_relax_band(space->band, self->slopes, view->worker, k);
        slacks_of(self, space)[k] = space->band->slack;
        for (slong j = 0; j < net->dim; j++)
            space->entries[k * net->dim + j] = space->band->weights[j];
    }
    return true;
}

/* The slack bounds the 1-norm of a row's error, and so each dual norm. A half-width in the range
 * checked is rounded by at most 2^-53 of itself, as is the quotient; the factor pays for the sum.
 */
static bool fill_from_map(const steepness *self, const workspace *space, const crease_view *view)
{
    const slong dim = self->net.dim;
    for (slong k = 0; k < self->net.outputs; k++) {
        double slack = 0x1p-900;
        for (slong j = 0; j < dim; j++) {
            const crease_ball rate = view->map[k * (dim + 1) + 1 + j];
            const double half = self->halves[j], entry = rate.middle / half;
            if (!(half > 0x1p-100 && half < 0x1p100 && fabs(entry) + rate.radius < 0x1p90))
                return false;
            space->entries[k * dim + j] = entry;
            slack += rate.radius / half + fabs(entry) * 0x1p-52;
        }
        slacks_of(self, space)[k] = 2 * slack;
    }
    return true;
}

/* Along a direction v of norm 1, the outputs' derivatives are M v, each to within its slack. In the
 * norm inf each row counts on its own. */
static double bound(void *context, crease_view *view)
{
    const steepness *self = context;
    const slong dim = self->net.dim, outputs = self->net.outputs;
    const workspace *space = space_of(self, view->worker);
    if (dim == 0 || !(view->map ? fill_from_map(self, space, view)
                                : self->slopes && fill_from_relaxation(self, space, view)))
        return INFINITY;
    const double enough = view->is_point ? 0 : self->branch->floor;
    const slong rows = self->norm == CREASE_NORM_INF ? 1 : outputs;
    double *scratch = space->entries + outputs * dim, most = 0;
    for (slong k = 0; k < outputs; k += rows) {
        const double slack =
            crease_norm_bound(slacks_of(self, space) + k, scratch, rows, 1, self->norm, 0);
        const double middle = crease_norm_bound(space->entries + k * dim, scratch, rows, dim,
                                                self->norm, enough - slack);
        most = fmax(most, (middle + slack) * (1 + 0x1p-51));
    }
    return most;
}

static void measure(crease_candidate *candidate, const steepness *self,
                    const crease_terrain *terrain, crease_rows *rows)
{
    const slong dim = self->net.dim, outputs = self->net.outputs, neurons = self->net.neurons;
    fmpq *jacobian = crease_rationals_new(outputs * dim);
    for (slong k = 0; k < outputs; k++) {
        const fmpz *row = crease_rows_exact(rows, neurons + k);
        for (slong j = 0; j < dim; j++) {
            fmpq *entry = jacobian + k * dim + j;
            fmpq_set_fmpz_frac(entry, row + 1 + j, rows->maker->unit + neurons + k);
            fmpq_div(entry, entry, terrain->half + j);
        }
    }
    if (dim > 0)
        crease_norm_exact(candidate->value, candidate->doubt, jacobian, outputs, dim, self->norm);
    candidate->kind = CREASE_FOUND_VALUE;
    crease_rationals_free(jacobian, outputs * dim);
}

/* A point is in a region if it is off the walls, and each neuron that vanishes there does nearby.
 */
static void evaluate(crease_candidate *candidate, void *context, crease_terrain *terrain)
{
    const crease_net *net = &terrain->net;
    for (fmpq *z = candidate->point; terrain->options.box && z < candidate->point + net->dim; z++)
        if (fmpq_is_pm1(z))
            fmpq_set_si(z, fmpq_sgn(z) * ((1L << 24) - 1), 1UL << 24);
    int8_t *signs = crease_alloc(net->neurons, 1);
    crease_terrain_eval(NULL, signs, terrain, candidate->point);
    crease_rows rows;
    crease_rows_init(&rows, &terrain->weights);
    crease_rows_set_signs(&rows, signs);
    bool inside = true;
    for (slong i = 0; inside && i < net->neurons; i++)
        inside = signs[i] != 0 || _fmpz_vec_is_zero(crease_rows_exact(&rows, i), net->dim + 1);
    if (inside)
        measure(candidate, context, terrain, &rows);
    crease_rows_clear(&rows);
    flint_free(signs);
}

static void solve(crease_candidate *candidate, void *context, const crease_view *view,
                  const crease_branch *branch)
{
    measure(candidate, context, view->terrain, crease_cursor_rows(view->cursor));
    fmpq_t most;
    fmpq_init(most);
    fmpq_add(most, candidate->value, candidate->doubt);
    if (crease_branch_is_hopeless(branch, crease_number_round(most, MPFR_RNDU))) {
        candidate->kind = CREASE_FOUND_NOTHING;
    } else {
        crease_polytope polytope;
        crease_polytope_init(&polytope, view->cursor);
        crease_polytope_inner_point(candidate->point, &polytope);
        crease_polytope_clear(&polytope);
    }
    fmpq_clear(most);
}

crease_status crease_lipschitz(crease_extreme *constant, const crease_net *net, crease_norm norm,
                               const crease_extreme_options *options, crease_error *err)
{
    CREASE_REQUIRE(constant && net, err);
    crease_extreme_reset(constant, net->dim);
    CREASE_REQUIRE((unsigned)norm <= CREASE_NORM_INF, err);
    crease_status status = crease_terrain_check(net, options, err);
    if (status != CREASE_OK)
        return status;
    crease_terrain terrain;
    crease_terrain_init(&terrain, net, net->out, net->outputs, options);
    crease_branch branch;
    steepness self = {.norm = norm,
                      .spaces = crease_alloc(terrain.workers, sizeof(workspace)),
                      .branch = &branch};
    self.halves = crease_alloc(terrain.net.dim, sizeof(double));
    for (slong j = 0; j < terrain.net.dim; j++)
        self.halves[j] = crease_number_get_double(terrain.half + j);
    crease_net_init(&self.net, 0);
    crease_terrain_unscaled(&self.net, &terrain);
    if (terrain.relaxation)
        self.slopes =
            crease_relaxation_of_slopes(&self.net, terrain.workers, terrain.symbols, norm);
    crease_branch_init(&branch, &terrain, (crease_goal){bound, evaluate, solve, &self, -INFINITY});
    status = crease_branch_search(&branch, 1, err);
    crease_branch_result(constant, &branch);
    constant->lower.infinite = 0;
    for (workspace *space = self.spaces; space < self.spaces + terrain.workers; space++) {
        flint_free(space->signs);
        flint_free(space->entries);
        flint_free(space->band);
    }
    flint_free(self.spaces);
    flint_free(self.halves);
    crease_relaxation_free(self.slopes);
    crease_net_clear(&self.net);
    crease_branch_clear(&branch);
    crease_terrain_clear(&terrain);
    return status;
}
