/* The split engine's error bounds, against integers. The kernel is included as source, so that each
 * ball can be compared with the exact value that it claims to hold. */
#include "support/support.h"

#include <float.h>

#include <flint/fmpz_vec.h>

#include "base/memory.h"
#include "engine/split/frontier.h"
#include "engine/split/kernel/sides_portable.h"

#include "engine/split/kernel/solve.h"

static bool ball_holds(double centre, double radius, const fmpq *value)
{
    fmpq *numbers = crease_rationals_new(2);
    crease_number_set_double(numbers, centre);
    crease_number_set_double(numbers + 1, radius);
    fmpq_sub(numbers, numbers, value);
    fmpq_abs(numbers, numbers);
    bool holds = fmpq_cmp(numbers, numbers + 1) <= 0;
    crease_rationals_free(numbers, 2);
    return holds;
}

/* A ball of any size below 1 around a value in [-1, 1], with the value often on its very edge. */
static void random_ball(double *centre, double *radius, fmpq *value, crease_rng *rng, double size)
{
    *centre = size * (double)crease_rng_between(rng, -(1L << 52), 1L << 52) * 0x1p-53;
    *radius = size * ldexp(1, (int)crease_rng_between(rng, -70, -2)) + SPLIT_TINY;
    fmpq *offset = crease_rationals_new(1);
    crease_number_set_double(value, *centre);
    crease_number_set_double(offset, *radius * (double)crease_rng_between(rng, -2, 2) / 2);
    fmpq_add(value, value, offset);
    crease_rationals_free(offset, 1);
}

/* Interpolates random edges, and returns how many true crossings lie outside their balls. */
static int interpolation_misses(double floor, crease_rng *rng)
{
    fmpq *a = crease_rationals_new(LANES), *b = crease_rationals_new(LANES);
    fmpq *t = crease_rationals_new(2), *truth = t + 1;
    int misses = 0;
    for (int edges = 0; edges < 2000;) {
        split_probe from, to, result;
        for (int lane = 0; lane < LANES; lane++) {
            double size = lane ? 1 : ldexp(1, (int)crease_rng_between(rng, -12, 0));
            random_ball(from.value + lane, from.radius + lane, a + lane, rng, size);
            random_ball(to.value + lane, to.radius + lane, b + lane, rng, size);
        }
        if (fmpq_sgn(a) * fmpq_sgn(b) >= 0)
            continue;
        edges++;
        interpolate((double *)&result, (double *)&from, (double *)&to, LANES,
                    find_crossing(&from, &to, 0), lanes_all(floor));
        fmpq_sub(t, a, b);
        fmpq_div(t, a, t);
        for (int lane = 0; lane < LANES; lane++) {
            fmpq_sub(truth, b + lane, a + lane);
            fmpq_mul(truth, truth, t);
            fmpq_add(truth, truth, a + lane);
            misses += !ball_holds(result.value[lane], result.radius[lane], truth);
        }
    }
    crease_rationals_free(a, LANES);
    crease_rationals_free(b, LANES);
    crease_rationals_free(t, 2);
    return misses;
}

START_TEST(interpolated_balls_hold_the_true_crossing)
{
    crease_rng rng = crease_rng_seeded((uint64_t)_i);
    ck_assert_int_eq(interpolation_misses(32 * DBL_EPSILON, &rng), 0);
    ck_assert_int_gt(interpolation_misses(0, &rng), 0);
}
END_TEST

/* Whether the ball of a vertex holds the exact point that `vertex` has, scaled by the chart. */
static bool holds_exact_vertex(const double *ball, const split_worker *worker, slong vertex)
{
    fmpq *scaled = crease_rationals_new(1);
    fmpz *height = crease_integers_new(1);
    for (int k = 0; k < worker->size; k++)
        fmpz_addmul_si(height, worker->exact[vertex] + k, (slong)worker->chart[k]);
    bool holds = true;
    for (int k = 0; k < worker->size; k++) {
        fmpq_set_fmpz_frac(scaled, worker->exact[vertex] + k, height);
        holds = holds && ball_holds(ball[k], ball[worker->padded + k], scaled);
    }
    crease_rationals_free(scaled, 1);
    crease_integers_free(height, 1);
    return holds;
}

typedef struct {
    split_worker worker;
    int checked, misses, solved;
} audit;

/* A region's vertices are the live ones that lie on size - 1 of its facets and on nothing else;
 * the networks are generic. Checks each as interpolated, as solved and as rounded from integers. */
static crease_status audit_region(void *context, crease_cursor *cursor, crease_error *err)
{
    (void)err;
    const crease_region *region = crease_cursor_region(cursor);
    audit *self = context;
    split_worker *worker = &self->worker;
    slong spare = worker->top;
    ck_assert(worker_reserve(worker, 1));
    for (slong vertex = 0; vertex < spare; vertex++) {
        uint64_t on = 0;
        for (slong slot = worker->plan->space.walls; slot < 64; slot++)
            for (slong f = 0; f < region->degree && worker->vertex_of[vertex] == vertex; f++)
                if (region->facet_zeros[f] == worker->slot_neuron[slot] &&
                    set_has(worker_zeros(worker, vertex), worker->slot_neuron[slot]))
                    on |= UINT64_C(1) << slot;
        if (bit_count(on) != worker->size - 1)
            continue;
        crease_split_make_exact(worker, spare, &on, 1);
        double *ball = worker_ball(worker, spare);
        self->misses += !holds_exact_vertex(worker_ball(worker, vertex), worker, spare);
        self->misses += !holds_exact_vertex(ball, worker, spare);
        for (int k = 0; k < worker->size; k++)
            ball[worker->padded + k] = 2;
        solve_vertex(worker, spare, &on, 1);
        self->misses += !holds_exact_vertex(ball, worker, spare);
        self->solved += ball[worker->padded] < 1e-6;
        self->checked++;
    }
    return self->checked < 1500 ? CREASE_OK : CREASE_ESTOPPED;
}

static void run_audit(audit *self, const crease_net *net, double epsilon)
{
    split_plan plan;
    ASSERT_OK(crease_plan_init(&plan, net, NULL, false, &err));
    crease_plan_set_epsilon(&plan, epsilon);
    *self = (audit){0};
    crease_scene scene;
    crease_cursor cursor;
    ASSERT_OK(crease_scene_init(&scene, net, NULL, &err));
    crease_cursor_init(&cursor, &scene, 0, crease_split_guide(&plan.space), &self->worker);
    crease_worker_init(&self->worker, &plan, &cursor);
    self->worker.consumer = &(crease_walk_options){.leaf = audit_region, .context = self};
    self->worker.credit = WORD_MAX;
    crease_worker_walk(&self->worker, NULL, 0);
    crease_worker_clear(&self->worker);
    crease_cursor_clear(&cursor);
    crease_scene_clear(&scene);
    crease_plan_clear(&plan);
}

START_TEST(vertex_balls_hold_the_true_vertices)
{
    static const slong shapes[][8] = {
        {2, 8, 8, 8, 8, 8, 1, 0}, {3, 10, 10, 10, 1, 0}, {5, 12, 8, 1, 0}, {9, 14, 1, 0}};
    crease_rng rng = crease_rng_seeded((uint64_t)_i);
    crease_net net;
    audit self;
    test_net_dense(&net, &rng, shapes[_i % TEST_COUNT(shapes)]);
    run_audit(&self, &net, DBL_EPSILON);
    ck_assert_int_gt(self.checked, 100);
    ck_assert_int_gt(self.solved, self.checked / 2);
    ck_assert_int_eq(self.misses, 0);
    run_audit(&self, &net, 0);
    ck_assert_int_gt(self.misses, 0);
    crease_net_clear(&net);
}
END_TEST

static slong regions_with_epsilon(const crease_net *net, double epsilon)
{
    split_plan plan;
    split_frontier frontier;
    ASSERT_OK(crease_plan_init(&plan, net, NULL, false, &err));
    crease_plan_set_epsilon(&plan, epsilon);
    crease_frontier_init(&frontier, &plan);
    crease_frontier_start(&frontier, &plan);
    ASSERT_OK(crease_frontier_advance(&frontier, &plan, &(crease_count_options){0}, NULL, INFINITY,
                                      &err));
    slong regions = fmpz_get_si(frontier.counts.regions);
    crease_frontier_clear(&frontier);
    crease_plan_clear(&plan);
    return regions;
}

/* Two axes, and five lines of which four meet at (1/3, 1/7), which no double can hit. */
START_TEST(without_the_bound_the_count_is_wrong)
{
    crease_net net;
    test_net_parse(&net, "{'layers': [{'weight': [[1, 0], [0, 1], [3, 7], [3, -7], [6, 7], [9, -7],"
                         " [3, 14]], 'bias': [0, 0, -2, 0.125, -3, -2, -3]}, {'weight': [[1, 1, 1, "
                         "1, 1, 1, 1]]}]}");
    crease_counts want;
    crease_counts_init(&want);
    ASSERT_OK(
        crease_count(&want, &net, &(crease_count_options){.engine = CREASE_ENGINE_SIMPLEX}, &err));
    ck_assert_int_eq(regions_with_epsilon(&net, DBL_EPSILON), fmpz_get_si(want.regions));
    ck_assert_int_ne(regions_with_epsilon(&net, 0), fmpz_get_si(want.regions));
    crease_counts_clear(&want);
    crease_net_clear(&net);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_loop_test(tests, interpolated_balls_hold_the_true_crossing, 0, test_seeds(4));
    tcase_add_loop_test(tests, vertex_balls_hold_the_true_vertices, 0, test_seeds(4));
    tcase_add_test(tests, without_the_bound_the_count_is_wrong);
}
