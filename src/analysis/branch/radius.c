/* The nearest point at which a rival ties. Glances at balls bracket its distance. Balls of growing
 * size are then searched until one holds such a point, and the nearest in it is the answer. */
#include <float.h>
#include <math.h>

#include <crease/classes.h>

#include "analysis/branch/clause.h"
#include "analysis/branch/polytope.h"
#include "base/fail.h"
#include "base/memory.h"
#include "cell/cursor.h"
#include "network/forms.h"

/* Balls have radii from 2^-RUNGS to 2^RUNGS. After them comes the whole domain. */
enum { RUNGS = 24, BISECTIONS = 7 };

typedef struct {
    const crease_net *net;
    const fmpq *at;
    crease_extreme_options options;
    slong count;
    crease_form *leads; /* of each rival over the class of `at` */
    crease_clause clause;
    crease_extreme *result;
} ladder;

/* The search of one ball, whose value is the negative of the distance. */
typedef struct {
    const crease_clause *clause;
    fmpq *centre;
    crease_ball *rough_centre;
    double *scale; /* rounded down */
} ball;

/* A lower bound. The last factor and term pay for four roundings and for underflow. */
static double distance_to_hull(const ball *self, const crease_view *view)
{
    const slong dim = view->terrain->net.dim;
    double distance = 0;
    for (slong j = 0; view->points && j < dim; j++) {
        double low = INFINITY, high = -INFINITY, blur = 0;
        for (const crease_ball *p = view->points + j; p < view->points + view->count * dim;
             p += dim) {
            low = p->middle < low ? p->middle : low;
            high = p->middle > high ? p->middle : high;
            blur = p->radius > blur ? p->radius : blur;
        }
        const crease_ball centre = self->rough_centre[j];
        const double gap = fmax(low - centre.middle, centre.middle - high) * (1 - 0x1p-50) -
                           (blur + centre.radius) * (1 + 0x1p-50);
        if (gap > 0 && isfinite(gap * self->scale[j]))
            distance = fmax(distance, gap * self->scale[j] * (1 - 0x1p-50) - 0x1p-1000);
    }
    return distance;
}

static double bound(void *context, crease_view *view)
{
    const ball *self = context;
    return crease_clause_bound(self->clause, view) < 0 ? -INFINITY : -distance_to_hull(self, view);
}

static void solve(crease_candidate *candidate, void *context, const crease_view *view,
                  const crease_branch *branch)
{
    const ball *self = context;
    const crease_net *net = &view->terrain->net;
    crease_polytope polytope;
    crease_polytope_init(&polytope, view->cursor);
    fmpq *point = crease_rationals_new(net->dim + 1), *value = point + net->dim;
    for (slong k = 0; k < net->outputs; k++) {
        if (crease_view_ceiling(view, k) < 0)
            continue;
        crease_polytope_add(&polytope,
                            crease_rows_exact(crease_cursor_rows(view->cursor), net->neurons + k),
                            CREASE_NONNEGATIVE);
        const double floor = branch->floor;
        const bool found =
            crease_polytope_nearest(value, point, &polytope, self->centre, view->terrain->half,
                                    floor > branch->goal.least ? -floor : INFINITY);
        polytope.count--;
        fmpq_neg(value, value);
        if (!found || (candidate->kind && fmpq_cmp(value, candidate->value) <= 0))
            continue;
        candidate->kind = CREASE_FOUND_VALUE;
        fmpq_swap(candidate->value, value);
        for (slong j = 0; j < net->dim; j++)
            fmpq_swap(candidate->point + j, point + j);
    }
    crease_rationals_free(point, net->dim + 1);
    crease_polytope_clear(&polytope);
}

/* Sets up the domain's points within `radius` of the centre, or all for NULL, and returns whether
 * those are all. */
static bool init_terrain(crease_terrain *terrain, crease_box *box, const ladder *self,
                         const fmpq *radius)
{
    crease_extreme_options options = self->options;
    const crease_box *limits = options.box;
    bool whole = !radius || limits;
    crease_box_init(box, self->net->dim);
    for (slong j = 0; radius && j < box->dim; j++) {
        fmpq_sub(box->low + j, self->at + j, radius);
        fmpq_add(box->high + j, self->at + j, radius);
        const bool low = limits && fmpq_cmp(box->low + j, limits->low + j) <= 0;
        const bool high = limits && fmpq_cmp(box->high + j, limits->high + j) >= 0;
        if (low)
            fmpq_set(box->low + j, limits->low + j);
        if (high)
            fmpq_set(box->high + j, limits->high + j);
        whole &= low && high;
    }
    options.box = radius ? box : limits;
    crease_terrain_init(terrain, self->net, self->leads, self->count, &options);
    return whole;
}

static void raise_lower(const ladder *self, const fmpq *radius)
{
    crease_limit *lower = &self->result->lower;
    if (!radius)
        lower->infinite = 1;
    else if (fmpq_cmp(radius, lower->value) > 0)
        fmpq_set(lower->value, radius);
}

/* Takes a point at which a rival ties or wins, and which is no further than the last. */
static void take_point(const ladder *self, const crease_terrain *terrain, const fmpq *z)
{
    crease_extreme *result = self->result;
    result->point = result->point ? result->point : crease_rationals_new(result->dim);
    if (terrain)
        crease_terrain_input(result->point, terrain, z);
    fmpq *gap = crease_rationals_new(2), *most = gap + 1;
    for (slong j = 0; j < result->dim; j++) {
        if (!terrain)
            fmpq_set(result->point + j, self->at + j);
        fmpq_sub(gap, result->point + j, self->at + j);
        fmpq_abs(gap, gap);
        if (fmpq_cmp(gap, most) > 0)
            fmpq_swap(gap, most);
    }
    fmpq_set(result->upper.value, most);
    result->upper.infinite = 0;
    crease_rationals_free(gap, 2);
}

static bool is_over(const ladder *self)
{
    return crease_extreme_is_exact(self->result) || crease_run_stopped(self->options.run);
}

/* Returns whether a larger ball would be the same. */
static bool glance(ladder *self, const fmpq_t radius)
{
    crease_box box;
    crease_terrain terrain;
    const bool whole = init_terrain(&terrain, &box, self, radius);
    crease_branch branch;
    crease_branch_init(&branch, &terrain, crease_clause_goal(&self->clause));
    crease_branch_glance(&branch);
    if (branch.best.kind == CREASE_FOUND_ANSWER)
        take_point(self, &terrain, branch.best.point);
    else if (crease_branch_is_done(&branch))
        raise_lower(self, whole ? NULL : radius);
    crease_branch_clear(&branch);
    crease_terrain_clear(&terrain);
    crease_box_clear(&box);
    return whole;
}

static void bracket(ladder *self)
{
    const crease_limit *upper = &self->result->upper;
    fmpq *radius = crease_rationals_new(2), *missed = radius + 1;
    fmpq_set_si(radius, 1, 1UL << RUNGS);
    for (int k = -RUNGS; k <= RUNGS && upper->infinite && !is_over(self); k += 2) {
        if (glance(self, radius) && upper->infinite)
            break;
        if (upper->infinite)
            fmpq_set(missed, radius);
        fmpq_mul_2exp(radius, radius, 2);
    }
    for (int k = 0; k < BISECTIONS && !upper->infinite && !is_over(self); k++) {
        if (fmpq_cmp(missed, upper->value) >= 0)
            fmpq_set(missed, self->result->lower.value);
        fmpq_add(radius, missed, upper->value);
        fmpq_div_2exp(radius, radius, 1);
        glance(self, radius);
        if (fmpq_cmp(upper->value, radius) > 0)
            fmpq_set(missed, radius);
    }
    crease_rationals_free(radius, 2);
}

/* With many inputs the search may never end, and this is then the lower bound that a stop leaves.
 */
static void push_lower(ladder *self)
{
    const crease_extreme *result = self->result;
    fmpq *radius = crease_rationals_new(2), *unproved = radius + 1;
    fmpq_mul_2exp(unproved, result->lower.value, 2);
    for (int k = 0; k < BISECTIONS && !fmpq_is_zero(unproved) && !is_over(self); k++) {
        if (!result->upper.infinite && fmpq_cmp(unproved, result->upper.value) > 0)
            fmpq_set(unproved, result->upper.value);
        fmpq_add(radius, result->lower.value, unproved);
        fmpq_div_2exp(radius, radius, 1);
        glance(self, radius);
        if (fmpq_cmp(result->lower.value, radius) < 0)
            fmpq_set(unproved, radius);
    }
    crease_rationals_free(radius, 2);
}

static void ball_init(ball *self, const ladder *owner, const crease_terrain *terrain)
{
    const slong dim = terrain->net.dim;
    *self = (ball){&owner->clause, crease_rationals_new(dim),
                   crease_alloc(dim, sizeof(crease_ball)), crease_alloc(dim, sizeof(double))};
    for (slong j = 0; j < dim; j++) {
        const slong input = terrain->input[j];
        fmpq_sub(self->centre + j, owner->at + input, terrain->centre + input);
        fmpq_div(self->centre + j, self->centre + j, terrain->half + j);
        self->rough_centre[j] = crease_ball_from(self->centre + j);
        self->scale[j] = crease_number_round(terrain->half + j, MPFR_RNDD);
    }
}

/* What the search has not reached is at least so far away, and what is outside the ball is further
 * than its radius. */
static void take_bounds(const ladder *self, const crease_branch *branch, const fmpq *radius)
{
    crease_extreme found;
    crease_extreme_init(&found);
    crease_branch_result(&found, branch);
    crease_extreme_negate(&found);
    if (found.point)
        take_point(self, branch->terrain, branch->best.point);
    if (found.lower.infinite > 0 || (radius && fmpq_cmp(found.lower.value, radius) > 0))
        raise_lower(self, radius);
    else if (!found.lower.infinite)
        raise_lower(self, found.lower.value);
    crease_extreme_clear(&found);
}

static crease_status search(const ladder *self, const fmpq *radius, crease_error *err)
{
    crease_box box;
    crease_terrain terrain;
    const bool whole = init_terrain(&terrain, &box, self, radius);
    ball own;
    ball_init(&own, self, &terrain);
    crease_branch branch;
    crease_branch_init(&branch, &terrain, (crease_goal){bound, NULL, solve, &own, -DBL_MAX});
    const crease_status status = crease_branch_search(&branch, 1, err);
    take_bounds(self, &branch, whole ? NULL : radius);
    crease_branch_clear(&branch);
    crease_rationals_free(own.centre, terrain.net.dim);
    flint_free(own.rough_centre);
    flint_free(own.scale);
    crease_terrain_clear(&terrain);
    crease_box_clear(&box);
    return status;
}

/* With no tie known there may be none, so the balls then grow ever faster. */
static crease_status close_in(const ladder *self, crease_error *err)
{
    const crease_extreme *result = self->result;
    fmpq_t radius;
    fmpq_init(radius);
    crease_status status = CREASE_OK;
    for (ulong round = 0; status == CREASE_OK && !crease_extreme_is_exact(result); round++) {
        fmpq_set_si(radius, 1, 1UL << RUNGS);
        if (!fmpq_is_zero(result->lower.value))
            fmpq_mul_2exp(radius, result->lower.value, result->upper.infinite ? 1 + round / 2 : 1);
        if (!result->upper.infinite && fmpq_cmp(radius, result->upper.value) > 0)
            fmpq_set(radius, result->upper.value);
        const bool last = result->upper.infinite && fmpq_cmp_ui(radius, 1UL << RUNGS) > 0;
        status = crease_run_stopped(self->options.run) ? crease_fail_stopped(err)
                                                       : search(self, last ? NULL : radius, err);
    }
    fmpq_clear(radius);
    return status;
}

/* Returns whether there is a tie at the point itself. */
static bool find_leads(ladder *self)
{
    const crease_net *net = self->net;
    fmpq *outputs = crease_rationals_new(net->outputs);
    crease_net_eval(outputs, NULL, NULL, net, self->at);
    const slong own = crease_class_of(outputs, net->outputs);
    bool tied = net->outputs == 1 && fmpq_is_zero(outputs);
    for (slong k = 0; k < self->count; k++) {
        const slong rival = k + (k >= own);
        crease_clause_add_comparison(&self->clause, CREASE_AT_LEAST_ZERO, k);
        if (net->outputs == 1) {
            crease_form_add(self->leads, self->leads, own ? -1 : 1, net->out);
        } else {
            crease_form_add(self->leads + k, net->out + rival, -1, net->out + own);
            tied |= fmpq_equal(outputs + rival, outputs + own);
        }
    }
    crease_rationals_free(outputs, net->outputs);
    return tied;
}

crease_status crease_radius(crease_extreme *distance, const crease_net *net, const fmpq *at,
                            const crease_extreme_options *options, crease_error *err)
{
    CREASE_REQUIRE(distance && net && at, err);
    crease_extreme_reset(distance, net->dim);
    crease_status status = crease_terrain_check(net, options, err);
    if (status != CREASE_OK)
        return status;
    const crease_box *box = options ? options->box : NULL;
    for (slong j = 0; box && j < box->dim; j++)
        if (fmpq_cmp(at + j, box->low + j) < 0 || fmpq_cmp(at + j, box->high + j) > 0)
            return crease_fail(err, CREASE_EINPUT, "the point is outside range %ld of the box",
                               j + 1);
    ladder self = {.net = net,
                   .at = at,
                   .options = options ? *options : (crease_extreme_options){0},
                   .count = FLINT_MAX(net->outputs - 1, 1),
                   .result = distance};
    self.leads = crease_forms_new(self.count);
    crease_clause_init(&self.clause, CREASE_ANY_OF, self.count);
    distance->lower.infinite = 0;
    if (find_leads(&self))
        take_point(&self, NULL, NULL);
    if (crease_can_relax(box ? crease_box_free_inputs(box) : net->dim, net->neurons + self.count)) {
        bracket(&self);
        push_lower(&self);
    }
    status = close_in(&self, err);
    crease_clause_clear(&self.clause);
    crease_forms_free(self.leads, self.count);
    return status;
}
