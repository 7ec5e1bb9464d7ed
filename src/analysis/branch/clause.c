#include "analysis/branch/clause.h"

#include <math.h>

#include "analysis/branch/polytope.h"
#include "base/memory.h"
#include "cell/cursor.h"

void crease_clause_init(crease_clause *clause, crease_condition_kind kind, slong room)
{
    *clause = (crease_clause){.kind = kind,
                              .parts = crease_alloc(room, sizeof(crease_clause)),
                              .terms = crease_alloc(room, sizeof(slong))};
}

crease_clause *crease_clause_add(crease_clause *clause)
{
    return clause->parts + clause->count++;
}

void crease_clause_add_comparison(crease_clause *clause, crease_condition_kind kind, slong term)
{
    *crease_clause_add(clause) = (crease_clause){.kind = kind, .term = term};
    clause->terms[clause->compared++] = term;
}

void crease_clause_clear(crease_clause *clause)
{
    for (slong k = 0; k < clause->count; k++)
        crease_clause_clear(clause->parts + k);
    flint_free(clause->parts);
    flint_free(clause->terms);
}

static bool is_comparison(const crease_clause *clause)
{
    return clause->kind == CREASE_AT_LEAST_ZERO || clause->kind == CREASE_ABOVE_ZERO;
}

double crease_clause_bound(const crease_clause *clause, crease_view *view)
{
    if (is_comparison(clause)) {
        const double ceiling = crease_view_ceiling(view, view->term = clause->term);
        return ceiling == 0 && clause->kind == CREASE_ABOVE_ZERO ? -0x1p-1000 : ceiling;
    }
    const bool any = clause->kind == CREASE_ANY_OF;
    double bound = any ? -INFINITY : INFINITY;
    slong term = -1;
    for (slong k = 0; k < clause->count; k++) {
        const double own = crease_clause_bound(clause->parts + k, view);
        if (any ? own > bound : own < bound) {
            bound = own;
            term = view->term;
        }
    }
    view->term = term;
    if (any || bound < 0 || clause->compared < 2 || !view->ranges || view->is_point)
        return bound;
    return fmin(bound, crease_relax_least(view->terrain->relaxation, view->worker, clause->terms,
                                          clause->compared));
}

static double bound(void *context, crease_view *view)
{
    return crease_clause_bound(context, view);
}

static bool holds(const crease_clause *clause, const fmpq *terms)
{
    if (is_comparison(clause))
        return fmpq_sgn(terms + clause->term) >= (clause->kind == CREASE_ABOVE_ZERO);
    const bool decisive = clause->kind == CREASE_ANY_OF;
    for (slong k = 0; k < clause->count; k++)
        if (holds(clause->parts + k, terms) == decisive)
            return decisive;
    return !decisive;
}

static void evaluate(crease_candidate *candidate, void *context, crease_terrain *terrain)
{
    fmpq *terms = crease_rationals_new(terrain->net.outputs);
    crease_terrain_eval(terms, NULL, terrain, candidate->point);
    if (holds(context, terms))
        candidate->kind = CREASE_FOUND_ANSWER;
    crease_rationals_free(terms, terrain->net.outputs);
}

/* The search within one region. It takes on a comparison, or chooses from an `or`, only when the
 * point that it has fails that, so that no normal form is ever written out. */
typedef struct {
    crease_view view;
    crease_polytope polytope;
    fmpq *point, *terms; /* the latter at the former, up to positive factors */
    const crease_clause **goals;
    slong goal_count, goal_capacity;
} solver;

static const fmpz *row_of(const solver *self, slong term)
{
    return crease_rows_exact(crease_cursor_rows(self->view.cursor),
                             self->view.terrain->net.neurons + term);
}

/* A comparison or an `or` that the clause needs and the point fails, or NULL. */
static const crease_clause *unmet(const crease_clause *clause, const fmpq *terms)
{
    if (clause->kind != CREASE_ALL_OF)
        return holds(clause, terms) ? NULL : clause;
    const crease_clause *found = NULL;
    for (slong k = 0; k < clause->count && !(found && is_comparison(found)); k++) {
        const crease_clause *own = unmet(clause->parts + k, terms);
        found = own && (!found || is_comparison(own)) ? own : found;
    }
    return found;
}

static const crease_clause *first_unmet(const solver *self)
{
    for (slong k = 0; k < self->view.terrain->net.outputs; k++)
        crease_row_at(self->terms + k, row_of(self, k), self->point, self->polytope.dim);
    const crease_clause *found = NULL;
    for (slong k = self->goal_count - 1; k >= 0 && !found; k--)
        found = unmet(self->goals[k], self->terms);
    return found;
}

/* Whether some point of the polytope meets the goals and one more. If not, all is as it was. */
static bool meet(solver *self, const crease_clause *goal)
{
    if (crease_clause_bound(goal, &self->view) < 0)
        return false;
    const slong rows = self->polytope.count;
    self->goals =
        crease_reserve(self->goals, &self->goal_capacity, self->goal_count + 1, sizeof(void *));
    self->goals[self->goal_count++] = goal;
    const crease_clause *next = NULL;
    bool solvable;
    while ((solvable = !crease_run_stopped(self->polytope.run) &&
                       crease_polytope_point(self->point, &self->polytope)) &&
           (next = first_unmet(self)) && is_comparison(next))
        crease_polytope_add(&self->polytope, row_of(self, next->term),
                            next->kind == CREASE_ABOVE_ZERO ? CREASE_POSITIVE : CREASE_NONNEGATIVE);
    if (solvable && !next)
        return true;
    for (slong k = 0; solvable && k < next->count; k++)
        if (meet(self, next->parts + k))
            return true;
    self->polytope.count = rows;
    self->goal_count--;
    return false;
}

/* A point with room to spare has a chance to survive rounding. */
static void move_inward(solver *self)
{
    const slong dim = self->polytope.dim;
    fmpq *found = self->point;
    self->point = crease_rationals_new(dim);
    const crease_clause *next = NULL;
    bool solvable;
    while ((solvable = !crease_run_stopped(self->polytope.run) &&
                       crease_polytope_inner_point(self->point, &self->polytope)) &&
           (next = first_unmet(self)) && is_comparison(next))
        crease_polytope_add(&self->polytope, row_of(self, next->term), CREASE_POSITIVE);
    for (slong j = 0; solvable && !next && j < dim; j++)
        fmpq_swap(found + j, self->point + j);
    crease_rationals_free(self->point, dim);
    self->point = found;
}

static void solve(crease_candidate *candidate, void *context, const crease_view *view,
                  const crease_branch *branch)
{
    (void)branch;
    const slong count = view->terrain->net.outputs;
    solver self = {.view = *view, .point = candidate->point, .terms = crease_rationals_new(count)};
    crease_polytope_init(&self.polytope, view->cursor);
    if (meet(&self, context)) {
        move_inward(&self);
        candidate->kind = CREASE_FOUND_ANSWER;
    }
    crease_polytope_clear(&self.polytope);
    crease_rationals_free(self.terms, count);
    flint_free(self.goals);
}

crease_goal crease_clause_goal(crease_clause *clause)
{
    return (crease_goal){bound, evaluate, solve, clause, 0};
}
