/* The split engine's error bounds, against integers. The kernel is included as source, so that each
 * ball can be compared with the exact value that it claims to hold. */
#include "support/splitter.h"

#include <float.h>

#include <flint/fmpz_vec.h>

#include "base/memory.h"
#include "engine/split/frontier.h"
#include "engine/split/kernel/sides_portable.h"

#include "engine/split/kernel/solve.h"
#include "engine/split/kernel/tighten.h"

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

static void random_edge(split_probe *from, split_probe *to, fmpq *a, fmpq *b, crease_rng *rng)
{
    do
        for (int lane = 0; lane < LANES; lane++) {
            double size = lane ? 1 : ldexp(1, (int)crease_rng_between(rng, -12, 0));
            random_ball(from->value + lane, from->radius + lane, a + lane, rng, size);
            random_ball(to->value + lane, to->radius + lane, b + lane, rng, size);
        }
    while (fmpq_sgn(a) * fmpq_sgn(b) >= 0);
}

/* Interpolates random edges, and returns how many true crossings lie outside their balls. */
static int interpolation_misses(double floor, crease_rng *rng)
{
    fmpq *a = crease_rationals_new(LANES), *b = crease_rationals_new(LANES);
    fmpq *t = crease_rationals_new(2), *truth = t + 1;
    int misses = 0;
    for (int edges = 0; edges < 2000; edges++) {
        split_probe from, to, result;
        random_edge(&from, &to, a, b, rng);
        interpolate((double *)&result, (double *)&from, (double *)&to, LANES,
                    find_crossing(&from, &to, 0), lanes_all(floor), LANES);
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

static int crossing_misses(double epsilon, crease_rng *rng)
{
    fmpq *a = crease_rationals_new(LANES), *b = crease_rationals_new(LANES);
    fmpq *truth = crease_rationals_new(1);
    int misses = 0;
    for (int edges = 0; edges < 2000; edges++) {
        split_probe from, to;
        random_edge(&from, &to, a, b, rng);
        for (int lane = 1; lane < LANES; lane++) {
            double radius = 0, value = value_at_crossing(&radius, &from, &to, 0, lane, epsilon);
            fmpq_mul(truth, a, b + lane);
            fmpq_submul(truth, b, a + lane);
            fmpq_mul_si(truth, truth, fmpq_sgn(a));
            misses += !ball_holds(value, radius, truth);
        }
    }
    crease_rationals_free(a, LANES);
    crease_rationals_free(b, LANES);
    crease_rationals_free(truth, 1);
    return misses;
}

START_TEST(values_at_crossings_hold_the_true_ones)
{
    crease_rng rng = crease_rng_seeded((uint64_t)_i);
    ck_assert_int_eq(crossing_misses(DBL_EPSILON, &rng), 0);
    ck_assert_int_gt(crossing_misses(0, &rng), 0);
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
    test_splitter splitter;
    int checked, misses, solved;
} audit;

/* A region's vertices are the live ones that lie on size - 1 of its facets and on nothing else;
 * the networks are generic. Checks each as interpolated, as solved and as rounded from integers. */
static crease_status audit_region(void *context, crease_cursor *cursor, crease_error *err)
{
    (void)err;
    const crease_region *region = crease_cursor_region(cursor);
    audit *self = context;
    split_worker *worker = &self->splitter.worker;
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
    *self = (audit){0};
    test_splitter_init(&self->splitter, net, NULL, false,
                       &(crease_walk_options){.leaf = audit_region, .context = self});
    test_splitter_walk(&self->splitter, FOLD_IF_IT_PAYS, epsilon);
    test_splitter_clear(&self->splitter);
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

/* How far the worker's row of a neuron is from the true one, as a share of its bound. The plan has
 * scaled it by some power of two. */
static double share_of_bound(const split_worker *worker, slong neuron, const fmpz *exact,
                             const fmpz *unit)
{
    const double *row = worker->rows + worker->plan->place[neuron];
    mpfr_t sum, entry;
    mpfr_inits2(256, sum, entry, NULL);
    fmpq *value = crease_rationals_new(1);
    long exponent = 0;
    for (int scaled = 0; scaled < 2; scaled++) {
        mpfr_set_zero(sum, 1);
        for (int k = 0; k < worker->size; k++) {
            fmpq_set_fmpz_frac(value, exact + k, unit);
            fmpq_get_mpfr(entry, value, MPFR_RNDN);
            mpfr_mul_2si(entry, entry, exponent, MPFR_RNDN);
            mpfr_sub_d(entry, entry, scaled ? row[k * LANES] : 0, MPFR_RNDN);
            mpfr_abs(entry, entry, MPFR_RNDN);
            mpfr_add(sum, sum, entry, MPFR_RNDN);
        }
        if (!mpfr_zero_p(sum))
            exponent = lround(log2(row_norm(row, worker->size) / mpfr_get_d(sum, MPFR_RNDN)));
    }
    double share = mpfr_get_d(sum, MPFR_RNDN) / row[worker->size * LANES];
    mpfr_clears(sum, entry, NULL);
    crease_rationals_free(value, 1);
    return share;
}

typedef struct {
    test_splitter splitter;
    crease_row_maker maker;
    fmpz *exact;
    int regions, checked;
    double facets, tightened; /* the largest shares of bounds */
    double looseness;         /* the largest bound in the last layer, over the largest norm */
} row_audit;

/* Checks the rows of the facets as the walk made them, and then all rows with tight bounds. */
static crease_status audit_rows(void *context, crease_cursor *cursor, crease_error *err)
{
    (void)err;
    row_audit *self = context;
    split_worker *worker = &self->splitter.worker;
    const crease_net *net = &worker->plan->space.net;
    if (self->regions++ % 16)
        return CREASE_OK;
    for (slong i = 0; i < net->neurons; i++)
        crease_make_row(self->exact, &self->maker, i, worker->signs);
    for (slong f = 0; f < crease_cursor_region(cursor)->degree; f++) {
        slong i = worker->slot_neuron[worker->facet_slots[f]];
        self->facets = fmax(self->facets,
                            share_of_bound(worker, i, self->exact + 3 * i, self->maker.unit + i));
    }
    tighten(worker, net->layers - 1);
    double bound = 0, norm = 0;
    for (slong i = 0; i < net->neurons; i++) {
        const double *row = worker->rows + worker->plan->place[i];
        self->tightened = fmax(
            self->tightened, share_of_bound(worker, i, self->exact + 3 * i, self->maker.unit + i));
        bound = i < net->first[net->layers - 1] ? 0 : fmax(bound, row[3 * LANES]);
        norm = i < net->first[net->layers - 1] ? 0 : fmax(norm, row_norm(row, 3));
    }
    self->looseness = fmax(self->looseness, bound / norm);
    return ++self->checked < 8 ? CREASE_OK : CREASE_ESTOPPED;
}

static void run_row_audit(row_audit *self, const crease_net *net, split_folding folding,
                          double epsilon)
{
    *self = (row_audit){0};
    crease_box box;
    test_box_around_zero(&box, 2, 4);
    test_splitter_init(&self->splitter, net, &box, false,
                       &(crease_walk_options){.leaf = audit_rows, .context = self});
    split_plan *plan = &self->splitter.plan;
    crease_row_maker_init(&self->maker, &plan->space.net);
    self->exact = crease_integers_new(3 * net->neurons);
    self->splitter.worker.folds_tightly = true;
    test_splitter_walk(&self->splitter, folding, epsilon);
    ck_assert_int_eq(self->splitter.worker.folds > 0, folding == FOLD_ALWAYS);
    crease_integers_free(self->exact, 3 * net->neurons);
    crease_row_maker_clear(&self->maker);
    test_splitter_clear(&self->splitter);
    crease_box_clear(&box);
}

/* Summed without cancellation, these bounds would be larger than the rows. */
START_TEST(deep_rows_are_within_bounds_that_stay_small)
{
    crease_rng rng = crease_rng_seeded((uint64_t)_i);
    crease_net net;
    row_audit self;
    test_net_deep(&net, &rng, (test_wiring)(_i % TEST_WIRINGS), 16, 48);
    split_folding folding = _i / TEST_WIRINGS % 2 ? FOLD_ALWAYS : FOLD_NEVER;
    run_row_audit(&self, &net, folding, DBL_EPSILON);
    ck_assert_int_gt(self.checked, 2);
    ck_assert_double_le(self.facets, 1);
    ck_assert_double_le(self.tightened, 1);
    ck_assert_double_le(self.looseness, 0x1p-24);
    run_row_audit(&self, &net, folding, 0);
    ck_assert_double_gt(self.facets, 1);
    ck_assert_double_gt(self.tightened, 1);
    crease_net_clear(&net);
}
END_TEST

typedef struct {
    test_splitter splitter;
    int regions, agreed, zeros, declined;
} coarse_audit;

/* Every neuron's sign at every vertex, from machine integers and from FLINT's. */
static crease_status audit_coarse_signs(void *context, crease_cursor *cursor, crease_error *err)
{
    (void)cursor, (void)err;
    coarse_audit *self = context;
    split_worker *worker = &self->splitter.worker;
    const split_cone *cone = worker->shown;
    ck_assert(worker_reserve(worker, 1));
    for (slong v = 0; v < cone->count; v++) {
        const uint64_t *on = cone->on + v * cone->words;
        crease_split_make_exact(worker, worker->top, on, cone->words);
        for (int32_t neuron = 0; neuron < worker->plan->space.net.neurons; neuron++) {
            const int sign = crease_split_exact_sign(worker, neuron, worker->top);
            uint64_t tag = 0;
            const bool answered =
                crease_split_coarse_signs(&tag, worker, &neuron, 1, on, cone->words);
            if (answered && tag != (sign ? tag_side(0, sign < 0) : 0))
                ck_abort_msg("neuron %d has the sign %d", neuron, sign);
            self->agreed += answered;
            self->zeros += answered && !sign;
            self->declined += !answered;
        }
    }
    return ++self->regions < 40 ? CREASE_OK : CREASE_ESTOPPED;
}

/* The longest weights give minors past two words, which must be declined. */
START_TEST(coarse_signs_are_exact)
{
    const slong dim = 2 + _i % 4, largest = WORD(1) << (_i / 8 % 4 * 5);
    crease_rng rng = crease_rng_seeded((uint64_t)_i);
    crease_net net;
    test_net_dense(&net, &rng, (const slong[]){dim, 7, 5, 4, 1, 0});
    for (crease_form *form = net.pre; form < net.pre + net.neurons; form++) {
        fmpq_set_si(form->bias, crease_rng_between(&rng, -largest, largest), 3);
        for (slong k = 0; k < form->length; k++)
            fmpq_set_si(
                form->weight + k,
                crease_rng_between(&rng, 1, largest) * (2 * crease_rng_between(&rng, 0, 1) - 1), 2);
    }
    crease_box box;
    test_box_around_zero(&box, dim, 2);
    coarse_audit self = {0};
    test_splitter_init(&self.splitter, &net, _i / 4 % 2 ? &box : NULL, false,
                       &(crease_walk_options){.leaf = audit_coarse_signs, .context = &self});
    test_splitter_walk(&self.splitter, FOLD_NEVER, DBL_EPSILON);
    ck_assert_int_gt(largest > 1000 ? self.agreed + self.declined : self.zeros, 0);
    ck_assert(largest < 32768 || self.declined > 0);
    test_splitter_clear(&self.splitter);
    crease_box_clear(&box);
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
    tcase_add_loop_test(tests, values_at_crossings_hold_the_true_ones, 0, test_seeds(2));
    tcase_add_loop_test(tests, deep_rows_are_within_bounds_that_stay_small, 0,
                        test_seeds(2 * TEST_WIRINGS));
    tcase_add_loop_test(tests, coarse_signs_are_exact, 0, test_seeds(32));
    tcase_add_test(tests, without_the_bound_the_count_is_wrong);
}
