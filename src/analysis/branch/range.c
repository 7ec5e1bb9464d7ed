/* The greatest of some terms, which gives both ranges and differences. */
#include <math.h>

#include <flint/fmpq_vec.h>
#include <flint/fmpz_vec.h>

#include "analysis/branch/branch.h"
#include "analysis/branch/merge.h"
#include "analysis/branch/polytope.h"
#include "analysis/branch/twins.h"
#include "base/fail.h"
#include "base/memory.h"
#include "cell/cursor.h"
#include "network/forms.h"
#include "network/forward.h"

typedef struct {
    slong first, end;
} term_span;

static double bound(void *context, crease_view *view)
{
    const term_span *terms = context;
    double most = -INFINITY;
    for (slong k = terms->first; k < terms->end; k++) {
        const double ceiling = crease_view_ceiling(view, k);
        view->term = ceiling > most ? k : view->term;
        most = ceiling > most ? ceiling : most;
    }
    return most;
}

/* Whether a term grows on the ray that leads from a point straight away from the origin, while each
 * neuron keeps its sign there. */
static bool grows_outward(const term_span *terms, crease_terrain *terrain, const fmpq *point,
                          const int8_t *signs)
{
    const crease_net *net = &terrain->net;
    const crease_row_maker *maker = crease_lazy_maker_get(&terrain->weights.maker);
    const slong count = 1 + net->dim + net->neurons + net->outputs;
    fmpz *values = crease_integers_new(count), *rates = values + 1 + net->dim;
    _fmpq_vec_get_fmpz_vec_fmpz(values + 1, values, point, net->dim);
    fmpz_zero(values);
    bool steady = true, grows = false;
    for (slong i = 0; steady && i < net->neurons; i++) {
        crease_row_product(values, maker, i, signs);
        steady = fmpz_is_zero(rates + i) || fmpz_sgn(rates + i) == signs[i];
    }
    for (slong i = net->neurons + terms->first; steady && i < net->neurons + terms->end; i++) {
        crease_row_product(values, maker, i, signs);
        grows |= fmpz_sgn(rates + i) > 0;
    }
    crease_integers_free(values, count);
    return grows;
}

/* Scales a point other than the origin to a max-norm of 1. */
static void normalise(fmpq *direction, const fmpq *point, slong dim)
{
    fmpq *size = crease_rationals_new(2), *most = size + 1;
    for (slong j = 0; j < dim; j++) {
        fmpq_abs(size, point + j);
        if (fmpq_cmp(size, most) > 0)
            fmpq_swap(size, most);
    }
    for (slong j = 0; j < dim; j++)
        fmpq_div(direction + j, point + j, most);
    crease_rationals_free(size, 2);
}

static void evaluate(crease_candidate *candidate, void *context, crease_terrain *terrain)
{
    const term_span *terms = context;
    fmpq *values = crease_rationals_new(terrain->net.outputs);
    int8_t *signs = crease_alloc(terrain->net.neurons, 1);
    crease_terrain_eval(values, signs, terrain, candidate->point);
    for (slong k = terms->first; k < terms->end; k++)
        if (k == terms->first || fmpq_cmp(values + k, candidate->value) > 0)
            fmpq_set(candidate->value, values + k);
    const bool grows =
        !terrain->options.box && grows_outward(terms, terrain, candidate->point, signs);
    candidate->kind = grows ? CREASE_FOUND_INFINITY : CREASE_FOUND_VALUE;
    if (grows)
        normalise(candidate->direction, candidate->point, terrain->net.dim);
    flint_free(signs);
    crease_rationals_free(values, terrain->net.outputs);
}

/* A bound from the exact row, whose error is relative to the row and not to the weights that
 * cancelled in it. It is sharp for a constant. */
static double ceiling_of_row(const crease_view *view, const fmpz *row, const fmpz_t unit)
{
    const slong dim = view->terrain->net.dim;
    crease_ball *balls = cursor_take(view->cursor, dim + 1, sizeof(crease_ball));
    fmpq_t entry;
    fmpq_init(entry);
    for (slong j = dim; j >= 0; j--) {
        fmpq_set_fmpz_frac(entry, row + j, unit);
        balls[j] = crease_ball_from(entry);
    }
    const double ceiling = _fmpz_vec_is_zero(row + 1, dim) ? crease_number_round(entry, MPFR_RNDU)
                                                           : crease_view_row_ceiling(view, balls);
    fmpq_clear(entry);
    return ceiling;
}

static void solve(crease_candidate *candidate, void *context, const crease_view *view,
                  const crease_branch *branch)
{
    const term_span *terms = context;
    const slong dim = view->terrain->net.dim, neurons = view->terrain->net.neurons;
    crease_rows *rows = crease_cursor_rows(view->cursor);
    crease_polytope polytope = {0};
    fmpq *point = crease_rationals_new(dim + 1), *value = point + dim;
    for (slong k = terms->first; k < terms->end && candidate->kind <= CREASE_FOUND_VALUE; k++) {
        if (crease_branch_is_hopeless(branch, crease_view_ceiling(view, k)))
            continue;
        const fmpz *row = crease_rows_exact(rows, neurons + k);
        const fmpz *unit = rows->maker->unit + neurons + k;
        if (crease_branch_is_hopeless(branch, ceiling_of_row(view, row, unit)))
            continue;
        if (polytope.dim == 0)
            crease_polytope_init(&polytope, view->cursor);
        const bool bounded =
            crease_polytope_maximise(value, point, candidate->direction, &polytope, row);
        fmpq_div_fmpz(value, value, unit);
        if (bounded && candidate->kind && fmpq_cmp(value, candidate->value) <= 0)
            continue;
        candidate->kind = bounded ? CREASE_FOUND_VALUE : CREASE_FOUND_INFINITY;
        fmpq_swap(candidate->value, value);
        for (slong j = 0; j < dim; j++)
            fmpq_swap(candidate->point + j, point + j);
    }
    crease_rationals_free(point, dim + 1);
    crease_polytope_clear(&polytope);
}

/* Terms 2k and 2k + 1 are output k's negative and itself. */
static crease_form *signed_outputs(const crease_net *net)
{
    crease_form *terms = crease_forms_new(2 * net->outputs);
    for (slong k = 0; k < 2 * net->outputs; k++)
        crease_form_add(terms + k, terms + k, k % 2 ? 1 : -1, net->out + k / 2);
    return terms;
}

static void init_signed(crease_terrain *terrain, const crease_net *net,
                        const crease_extreme_options *options)
{
    crease_form *terms = signed_outputs(net);
    crease_terrain_init(terrain, net, terms, 2 * net->outputs, options);
    crease_forms_free(terms, 2 * net->outputs);
}

static void use_twins(crease_terrain *terrain, const crease_net *net, const bool *second)
{
    crease_net paired;
    crease_net_init(&paired, 0);
    crease_gap *gaps = terrain->relaxation ? crease_find_twins(&paired, net, second) : NULL;
    if (gaps) {
        crease_form *terms = signed_outputs(&paired);
        if (crease_net_set_outputs(&paired, terms, 2 * net->outputs, NULL, NULL) == CREASE_OK)
            crease_terrain_use_gaps(terrain, &paired, gaps);
        crease_forms_free(terms, 2 * net->outputs);
    }
    flint_free(gaps);
    crease_net_clear(&paired);
}

static crease_goal greatest_of(term_span *terms)
{
    return (crease_goal){bound, evaluate, solve, terms, -INFINITY};
}

crease_status crease_range(crease_extreme *least, crease_extreme *greatest, const crease_net *net,
                           const crease_extreme_options *options, crease_error *err)
{
    CREASE_REQUIRE(least && greatest && net, err);
    for (slong k = 0; k < net->outputs; k++) {
        crease_extreme_reset(least + k, net->dim);
        crease_extreme_reset(greatest + k, net->dim);
    }
    crease_status status = crease_terrain_check(net, options, err);
    if (status != CREASE_OK)
        return status;
    const slong count = 2 * net->outputs;
    crease_terrain terrain;
    init_signed(&terrain, net, options);
    term_span *terms = crease_alloc(count, sizeof(term_span));
    crease_branch *branches = crease_alloc(count, sizeof(crease_branch));
    for (slong k = 0; k < count; k++) {
        terms[k] = (term_span){k, k + 1};
        crease_branch_init(branches + k, &terrain, greatest_of(terms + k));
    }
    status = crease_branch_search(branches, count, err);
    for (slong k = 0; k < count; k++) {
        crease_branch_result((k % 2 ? greatest : least) + k / 2, branches + k);
        if (k % 2 == 0)
            crease_extreme_negate(least + k / 2);
        crease_branch_clear(branches + k);
    }
    flint_free(branches);
    flint_free(terms);
    crease_terrain_clear(&terrain);
    return status;
}

/* The difference grows along the ray, so if it vanishes at the start it does not one step on. */
static void step_off_zero(crease_extreme *largest, const crease_net *difference)
{
    fmpq *values = crease_rationals_new(difference->outputs);
    crease_net_eval(values, NULL, NULL, difference, largest->point);
    bool zero = true;
    for (slong k = 0; k < difference->outputs; k++)
        zero &= fmpq_is_zero(values + k);
    for (slong j = 0; zero && j < largest->dim; j++)
        fmpq_add(largest->point + j, largest->point + j, largest->direction + j);
    crease_rationals_free(values, difference->outputs);
}

static crease_status largest_size(crease_extreme *largest, const crease_net *difference,
                                  const bool *second, const crease_extreme_options *options,
                                  crease_error *err)
{
    crease_terrain terrain;
    init_signed(&terrain, difference, options);
    use_twins(&terrain, difference, second);
    term_span terms = {0, terrain.net.outputs};
    crease_branch branch;
    crease_branch_init(&branch, &terrain, greatest_of(&terms));
    const crease_status status = crease_branch_search(&branch, 1, err);
    crease_branch_result(largest, &branch);
    if (largest->direction)
        step_off_zero(largest, difference);
    crease_branch_clear(&branch);
    crease_terrain_clear(&terrain);
    return status;
}

crease_status crease_difference(crease_extreme *largest, const crease_net *a, const crease_net *b,
                                const crease_extreme_options *options, crease_error *err)
{
    CREASE_REQUIRE(largest && a && b, err);
    crease_extreme_reset(largest, a->dim);
    if (a->dim != b->dim || a->outputs != b->outputs)
        return crease_fail(err, CREASE_ESHAPE,
                           "the networks have %ld and %ld inputs, and %ld and %ld outputs", a->dim,
                           b->dim, a->outputs, b->outputs);
    bool *second = crease_alloc(a->neurons + b->neurons, sizeof(bool));
    crease_net difference;
    crease_net_init(&difference, 0);
    crease_status status = crease_terrain_check(a, options, err);
    if (status == CREASE_OK)
        status = crease_net_subtract(&difference, second, a, b, err);
    if (status == CREASE_OK)
        status = largest_size(largest, &difference, second, options, err);
    largest->lower.infinite = FLINT_MAX(largest->lower.infinite, 0);
    crease_net_clear(&difference);
    flint_free(second);
    return status;
}
