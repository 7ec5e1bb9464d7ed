#include "analysis/branch/branch.h"

#include <math.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/threads.h"

/* Up to here the split engine takes a box, and only it can skip. */
enum { MAX_SPLIT_DIM = 12 };

enum { EDGES = 4, LEAST_BUDGET = 16, REGIONS_PER_RELAXATION = 64 };

#define GLANCE_ESTIMATES 1000
#define GLANCE_WORK 0x1p31

static void candidate_init(crease_candidate *candidate, slong dim)
{
    *candidate = (crease_candidate){.point = crease_rationals_new(2 * dim)};
    candidate->direction = candidate->point + dim;
    fmpq_init(candidate->value);
    fmpq_init(candidate->doubt);
}

static void candidate_clear(crease_candidate *candidate, slong dim)
{
    crease_rationals_free(candidate->point, 2 * dim);
    fmpq_clear(candidate->value);
    fmpq_clear(candidate->doubt);
}

void crease_branch_init(crease_branch *branch, crease_terrain *terrain, crease_goal goal)
{
    const slong dim = terrain->net.dim;
    *branch = (crease_branch){.terrain = terrain,
                              .goal = goal,
                              .floor = goal.least,
                              .earlier = NAN,
                              .tried = -INFINITY,
                              .lot_count = 1,
                              .lots = crease_alloc(1, sizeof(crease_lot))};
    candidate_init(&branch->best, dim);
    fmpq_init(branch->most);
    branch->lots->bound = INFINITY;
    if (terrain->options.box)
        branch->lots->box = crease_alloc(dim, sizeof(crease_ball));
    for (slong j = 0; terrain->options.box && j < dim; j++)
        branch->lots->box[j].radius = 1;
}

static void drop_lot(crease_branch *branch)
{
    flint_free(branch->lots[--branch->lot_count].box);
}

void crease_branch_clear(crease_branch *branch)
{
    while (branch->lot_count > 0)
        drop_lot(branch);
    flint_free(branch->lots);
    candidate_clear(&branch->best, branch->terrain->net.dim);
    fmpq_clear(branch->most);
}

bool crease_branch_is_done(const crease_branch *branch)
{
    return branch->best.kind > CREASE_FOUND_VALUE || branch->lot_count == 0 ||
           crease_branch_is_hopeless(branch, branch->lots[branch->lot_count - 1].bound);
}

double crease_branch_bound(const crease_branch *branch, crease_view *view)
{
    view->term = -1;
    crease_view_relax(view);
    return branch->goal.bound(branch->goal.context, view);
}

slong crease_branch_budget(const crease_branch *branch, double most, double work)
{
    return (slong)fmin(fmin(most, work / branch->terrain->cost),
                       LEAST_BUDGET + branch->regions / REGIONS_PER_RELAXATION);
}

/* Returns whether the candidate, which has found something, changed places with the best. */
static bool offer(crease_branch *branch, crease_candidate *candidate, bool wins_ties)
{
    crease_candidate *best = &branch->best;
    fmpq_add(candidate->doubt, candidate->doubt, candidate->value);
    if (best->kind == CREASE_FOUND_NOTHING || fmpq_cmp(candidate->doubt, branch->most) > 0)
        fmpq_set(branch->most, candidate->doubt);
    const int order = candidate->kind != best->kind ? (int)candidate->kind - (int)best->kind
                                                    : fmpq_cmp(candidate->value, best->value);
    if (order < 0 || (order == 0 && !wins_ties))
        return false;
    const crease_candidate former = *best;
    *best = *candidate;
    *candidate = former;
    if (best->kind == CREASE_FOUND_VALUE)
        branch->floor = fmax(branch->floor, crease_number_round(best->value, MPFR_RNDD));
    return true;
}

static void settle_floor(crease_branch *branch)
{
    if (branch->best.kind == CREASE_FOUND_VALUE)
        branch->earlier = crease_number_round(branch->best.value, MPFR_RNDD);
}

void crease_branch_try(crease_branch *branch, const crease_ball *point)
{
    const slong dim = branch->terrain->net.dim;
    crease_candidate candidate;
    candidate_init(&candidate, dim);
    for (slong j = 0; j < dim; j++)
        crease_number_set_double(candidate.point + j, point[j].middle);
    branch->goal.evaluate(&candidate, branch->goal.context, branch->terrain);
    if (candidate.kind != CREASE_FOUND_NOTHING)
        offer(branch, &candidate, false);
    settle_floor(branch);
    candidate_clear(&candidate, dim);
}

/* As if the creases were a grid, with as many across each side as signs change along its edges. */
static double regions_of_grid(crease_branch *branch, int worker)
{
    const crease_net *net = &branch->terrain->net;
    crease_ball *corner = crease_alloc(net->dim, sizeof(crease_ball));
    bool *positive = crease_alloc(net->neurons, sizeof(bool));
    for (slong j = 0; j < net->dim; j++)
        corner[j].middle = 1;
    double regions = 1;
    for (slong j = 0; j < net->dim; j++) {
        slong changes = 0;
        for (int k = 0; k < 2 * EDGES; k++) {
            for (slong other = 0; k % 2 == 0 && other < net->dim; other++)
                corner[other].middle = crease_rng_next(&branch->rng) % 2 ? 1 : -1;
            corner[j].middle *= -1;
            crease_view view = {
                .terrain = branch->terrain, .worker = worker, .points = corner, .count = 1};
            crease_view_relax(&view);
            for (slong i = 0; i < net->neurons; i++) {
                changes += k % 2 && positive[i] != (crease_view_sign(&view, NULL, i) > 0);
                positive[i] = crease_view_sign(&view, NULL, i) > 0;
            }
        }
        regions *= 1 + (double)changes / EDGES;
    }
    flint_free(corner);
    flint_free(positive);
    return regions;
}

/* As if the neurons that may change sign were hyperplanes in general position, or as a grid if that
 * gives fewer. */
static double guess_regions(crease_branch *branch, const crease_view *view)
{
    const crease_net *net = &view->terrain->net;
    slong open = 0;
    for (slong i = 0; i < net->neurons; i++)
        open += crease_view_sign(view, NULL, i) == 0;
    double sum = 1, choices = 1;
    for (slong k = 0; k < FLINT_MIN(net->dim, open) && sum < 0x1p100; k++)
        sum += choices *= (double)(open - k) / (double)(k + 1);
    return view->ranges && net->dim <= MAX_SPLIT_DIM && sum > REGIONS_PER_RELAXATION * LEAST_BUDGET
               ? fmin(sum, regions_of_grid(branch, view->worker))
               : sum;
}

static void glance(crease_branch *branch, int worker)
{
    crease_terrain *terrain = branch->terrain;
    if (crease_run_stopped(terrain->options.run))
        return;
    crease_view whole = {
        .terrain = terrain, .worker = worker, .points = branch->lots->box, .count = 1};
    branch->lots->bound = crease_branch_bound(branch, &whole);
    if (!crease_branch_is_done(branch))
        branch->regions = guess_regions(branch, &whole);
    if (terrain->net.dim == 0) {
        if (branch->goal.evaluate)
            crease_branch_try(branch, branch->lots->box);
        drop_lot(branch);
    } else if (branch->goal.evaluate && !crease_branch_is_done(branch)) {
        crease_branch_climb(branch, worker,
                            crease_branch_budget(branch, GLANCE_ESTIMATES, GLANCE_WORK));
    }
}

void crease_branch_glance(crease_branch *branch)
{
    glance(branch, 0);
}

typedef struct {
    crease_branch *branch;
    const crease_ball *box;
    bool has_vertices; /* at little cost */
    pthread_mutex_t lock;
    int8_t *signs; /* of the best region, if this walk found it */
} walk;

static bool may_hold_better(crease_view *view, const walk *self, crease_cursor *cursor)
{
    *view = (crease_view){
        .terrain = self->branch->terrain, .worker = crease_cursor_worker(cursor), .cursor = cursor};
    if (!self->has_vertices || !(self->box || crease_cursor_region(cursor)->bounded) ||
        crease_cursor_rough_vertices(&view->points, &view->count, cursor, NULL) != CREASE_OK) {
        view->points = self->box;
        view->count = 1;
    }
    return !crease_branch_is_hopeless(self->branch, crease_branch_bound(self->branch, view));
}

static crease_choice enter(void *context, crease_cursor *cursor)
{
    crease_view view;
    return may_hold_better(&view, context, cursor) ? CREASE_DESCEND : CREASE_SKIP;
}

static void offer_region(walk *self, crease_candidate *candidate, const int8_t *signs)
{
    const slong neurons = self->branch->terrain->net.neurons;
    pthread_mutex_lock(&self->lock);
    if (offer(self->branch, candidate,
              self->signs && memcmp(signs, self->signs, (size_t)neurons) < 0)) {
        self->signs = self->signs ? self->signs : crease_alloc(neurons, 1);
        memcpy(self->signs, signs, (size_t)neurons);
    }
    pthread_mutex_unlock(&self->lock);
}

/* A record is the kind in a byte, and then the point and the direction as strings. */
static void emit_finding(crease_cursor *cursor, const crease_candidate *candidate, slong dim)
{
    size_t size = 1;
    for (const fmpq *x = candidate->point; x < candidate->point + 2 * dim; x++)
        size += fmpz_sizeinbase(fmpq_numref(x), 16) + fmpz_sizeinbase(fmpq_denref(x), 16) + 3;
    char *at = memset(crease_cursor_emit(cursor, size), 0, size);
    *at++ = (char)candidate->kind;
    for (slong j = 0; j < 2 * dim; j++)
        at += strlen(fmpq_get_str(at, 16, candidate->point + j)) + 1;
}

static crease_status deliver(void *context, const void *record, size_t size, crease_error *err)
{
    (void)size;
    walk *self = context;
    crease_candidate *best = &self->branch->best;
    const char *at = record;
    pthread_mutex_lock(&self->lock);
    best->kind = (crease_found)*at++;
    for (slong j = 0; j < 2 * self->branch->terrain->net.dim; j++, at += strlen(at) + 1)
        fmpq_set_str(best->point + j, at, 16);
    pthread_mutex_unlock(&self->lock);
    return crease_fail(err, CREASE_ESTOPPED, "the search has its answer");
}

static crease_status leaf(void *context, crease_cursor *cursor, crease_error *err)
{
    walk *self = context;
    const crease_branch *branch = self->branch;
    const crease_terrain *terrain = branch->terrain;
    crease_view view;
    if (!may_hold_better(&view, self, cursor))
        return CREASE_OK;
    crease_view_sharpen(&view);
    if (crease_branch_is_hopeless(branch, branch->goal.bound(branch->goal.context, &view)))
        return CREASE_OK;
    crease_candidate candidate;
    candidate_init(&candidate, terrain->net.dim);
    branch->goal.solve(&candidate, branch->goal.context, &view, branch);
    const crease_found kind = candidate.kind;
    bool stopped = crease_run_stopped(terrain->options.run);
    if (!stopped && kind > CREASE_FOUND_VALUE && terrain->workers > 1) {
        emit_finding(cursor, &candidate, terrain->net.dim);
    } else if (!stopped && kind != CREASE_FOUND_NOTHING) {
        offer_region(self, &candidate, crease_cursor_signs(cursor));
        stopped = kind > CREASE_FOUND_VALUE;
    }
    candidate_clear(&candidate, terrain->net.dim);
    return stopped ? crease_fail_stopped(err) : CREASE_OK;
}

static crease_status walk_lot(crease_branch *branch, const crease_ball *balls, crease_error *err)
{
    const crease_terrain *terrain = branch->terrain;
    const slong dim = terrain->net.dim;
    crease_box box;
    crease_box_init(&box, dim);
    for (slong j = 0; balls && j < dim; j++) {
        crease_number_set_double(box.low + j, balls[j].middle - balls[j].radius);
        crease_number_set_double(box.high + j, balls[j].middle + balls[j].radius);
    }
    walk self = {.branch = branch, .box = balls, .lock = PTHREAD_MUTEX_INITIALIZER};
    crease_walk_options options = {.box = balls ? &box : NULL,
                                   .run = terrain->options.run,
                                   .engine = terrain->options.engine,
                                   .enter = enter,
                                   .leaf = leaf,
                                   .deliver = deliver,
                                   .context = &self};
    if (options.engine == CREASE_ENGINE_AUTO && balls && dim <= MAX_SPLIT_DIM)
        options.engine = CREASE_ENGINE_SPLIT;
    self.has_vertices = options.engine != CREASE_ENGINE_SIMPLEX && dim <= MAX_SPLIT_DIM;
    const crease_status status = crease_walk(NULL, &terrain->net, &options, err);
    settle_floor(branch);
    flint_free(self.signs);
    crease_box_clear(&box);
    return branch->best.kind > CREASE_FOUND_VALUE ? CREASE_OK : status;
}

static crease_status walk_lots(crease_branch *branch, crease_error *err)
{
    while (!crease_branch_is_done(branch)) {
        if (crease_run_stopped(branch->terrain->options.run))
            return crease_fail_stopped(err);
        const crease_status status = walk_lot(branch, branch->lots[branch->lot_count - 1].box, err);
        if (status != CREASE_OK)
            return status;
        drop_lot(branch);
    }
    return CREASE_OK;
}

typedef struct {
    void (*stage)(crease_branch *branch, int worker);
    crease_branch *branches;
    slong count;
    _Atomic slong next;
} round_of_stage;

static void do_stage(void *context, int worker)
{
    round_of_stage *self = context;
    for (slong k; (k = atomic_fetch_add(&self->next, 1)) < self->count;)
        if (!crease_branch_is_done(self->branches + k))
            self->stage(self->branches + k, worker);
}

crease_status crease_branch_search(crease_branch *branches, slong count, crease_error *err)
{
    const int threads = (int)FLINT_MIN(branches->terrain->workers, count);
    crease_in_parallel(threads, do_stage, &(round_of_stage){glance, branches, count, 0});
    crease_in_parallel(threads, do_stage,
                       &(round_of_stage){crease_branch_narrow, branches, count, 0});
    crease_status status = CREASE_OK;
    for (slong k = 0; status == CREASE_OK && k < count; k++)
        status = walk_lots(branches + k, err);
    return status;
}
