/* A relaxation's bounds against exact values at every vertex inside the node, where the extremes
 * are. */
#include "support/support.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/branch/merge.h"
#include "analysis/branch/twins.h"
#include "analysis/relax/relax.h"
#include "network/forms.h"

enum { MAX_DIM = 4, MAX_ROWS = 128 };

/* The least and greatest exact value of each row on a region. */
typedef struct {
    int8_t signs[MAX_ROWS];
    fmpq *low, *high;
    crease_ball *vertices;
    slong count;
    fmpq *least; /* the largest, at a vertex, of the least output */
    fmpq *map;   /* of the first output */
} extremes;

typedef struct {
    crease_net net;
    crease_box box;
    crease_relaxation *relaxation, *slopes, *gaps; /* the last may be NULL */
    slong first_output;                            /* among the ranges of `gaps` */
    double widest;                                 /* of the first output's, there */
    crease_norm norm;
    extremes *regions;
    slong count, capacity, nodes, bounded, decided, mixed;
} trial;

static slong row_count(const trial *t)
{
    return t->net.neurons + t->net.outputs;
}

static crease_status note_extremes(void *context, crease_cursor *cursor, crease_error *err)
{
    trial *t = context;
    const slong rows = row_count(t), neurons = t->net.neurons;
    t->regions = crease_reserve(t->regions, &t->capacity, t->count + 1, sizeof(extremes));
    extremes *own = t->regions + t->count++;
    memcpy(own->signs, crease_cursor_signs(cursor), (size_t)neurons);
    own->low = crease_rationals_new(2 * rows + MAX_DIM + 2);
    own->high = own->low + rows;
    own->least = own->high + rows;
    own->map = own->least + 1;
    crease_cursor_exact_map(own->map, cursor, 0, NULL);
    fmpq *point = crease_rationals_new(MAX_DIM + 2), *value = point + MAX_DIM, *least = value + 1;
    fmpq *signals = crease_rationals_new(MAX_DIM + neurons);
    const crease_ball *balls;
    crease_status status =
        crease_cursor_generators(&balls, &own->count, cursor, CREASE_VERTICES, err);
    const size_t bytes = (size_t)(own->count * t->net.dim) * sizeof(crease_ball);
    own->vertices = memcpy(crease_alloc(1, bytes), balls, bytes);
    for (slong v = 0; v < own->count; v++) {
        crease_cursor_exact_generator(point, cursor, v, NULL);
        crease_net_eval(NULL, NULL, signals, &t->net, point);
        for (slong i = 0; i < rows; i++) {
            crease_form_eval(value, i < neurons ? t->net.pre + i : t->net.out + i - neurons,
                             signals);
            if (v == 0 || fmpq_cmp(value, own->low + i) < 0)
                fmpq_set(own->low + i, value);
            if (v == 0 || fmpq_cmp(value, own->high + i) > 0)
                fmpq_set(own->high + i, value);
            if (i <= neurons || fmpq_cmp(value, least) < 0)
                fmpq_set(least, value);
        }
        if (v == 0 || fmpq_cmp(least, own->least) > 0)
            fmpq_set(own->least, least);
    }
    crease_rationals_free(point, MAX_DIM + 2);
    crease_rationals_free(signals, MAX_DIM + neurons);
    return status;
}

static bool is_inside(const extremes *region, crease_cursor *cursor)
{
    const crease_region *node = crease_cursor_region(cursor);
    bool inside = memcmp(region->signs, node->signs, (size_t)crease_cursor_settled(cursor)) == 0;
    for (slong k = 0; k < node->facet_start[node->degree]; k++)
        inside &= region->signs[node->facet_zeros[k]] == node->signs[node->facet_zeros[k]];
    return inside;
}

static void assert_holds(crease_interval range, const extremes *region, slong row)
{
    fmpq *ends = crease_rationals_new(2);
    if (!crease_number_set_double(ends, range.low) ||
        !crease_number_set_double(ends + 1, range.high) || fmpq_cmp(ends, region->low + row) > 0 ||
        fmpq_cmp(ends + 1, region->high + row) < 0)
        ck_abort_msg("row %ld leaves [%a, %a]", row, range.low, range.high);
    crease_rationals_free(ends, 2);
}

/* The gradient is within the slack of the band's weights, in the dual norm. */
static void assert_slopes_hold(const trial *t, const crease_band *band, const extremes *region)
{
    fmpq *gap = crease_rationals_new(2), *size = gap + 1;
    for (slong j = 0; j < t->net.dim; j++) {
        crease_number_set_double(gap, band->weights[j]);
        fmpq_sub(gap, gap, region->map + 1 + j);
        fmpq_abs(gap, gap);
        if (t->norm == CREASE_NORM_2)
            fmpq_addmul(size, gap, gap);
        else if (t->norm == CREASE_NORM_INF)
            fmpq_add(size, size, gap);
        else if (fmpq_cmp(gap, size) > 0)
            fmpq_set(size, gap);
    }
    crease_number_set_double(gap, band->slack);
    fmpq_pow_si(gap, gap, t->norm == CREASE_NORM_2 ? 2 : 1);
    if (fmpq_cmp(size, gap) > 0)
        ck_abort_msg("a gradient leaves its band");
    crease_rationals_free(gap, 2);
}

static void check_known_signs(const trial *t, crease_cursor *cursor)
{
    const int8_t *known = crease_cursor_known_signs(cursor);
    const bool bounded = crease_relax_slopes(t->slopes, 0, known, crease_cursor_settled(cursor));
    crease_band *band = crease_alloc(1, crease_band_size(t->net.dim));
    if (bounded)
        crease_relax_band(band, t->slopes, 0, 0);
    for (const extremes *region = t->regions; region < t->regions + t->count; region++) {
        if (!is_inside(region, cursor))
            continue;
        for (slong i = 0; i < t->net.neurons; i++)
            if (known[i] * region->signs[i] < 0)
                ck_abort_msg("neuron %ld lacks its known sign", i);
        if (bounded)
            assert_slopes_hold(t, band, region);
    }
    flint_free(band);
}

static void check_gaps(trial *t, crease_cursor *cursor, const crease_ball *vertices, slong count)
{
    const slong settled = crease_cursor_settled(cursor);
    const crease_interval *ranges =
        crease_relax_hull(t->gaps, 0, vertices, count, crease_cursor_signs(cursor), settled);
    for (const extremes *region = t->regions; region < t->regions + t->count; region++)
        if (is_inside(region, cursor))
            assert_holds(ranges[t->first_output], region, t->net.neurons);
    t->widest = fmax(t->widest, ranges[t->first_output].high - ranges[t->first_output].low);
}

static void check_node(trial *t, crease_cursor *cursor)
{
    const crease_ball *vertices;
    slong count;
    crease_cursor_rough_vertices(&vertices, &count, cursor, NULL);
    const crease_interval *ranges =
        crease_relax_hull(t->relaxation, 0, vertices, count, crease_cursor_signs(cursor),
                          crease_cursor_settled(cursor));
    t->nodes++;
    check_known_signs(t, cursor);
    if (t->gaps)
        check_gaps(t, cursor, vertices, count);
    if (!ranges)
        return;
    t->bounded++;
    t->decided += ranges[t->net.neurons].low > 0 || ranges[t->net.neurons].high < 0;
    crease_band *band = crease_alloc(1, crease_band_size(t->net.dim));
    crease_relax_band(band, t->relaxation, 0, 0);
    const double least =
        crease_relax_least(t->relaxation, 0, (const slong[]){0, 1, 2}, t->net.outputs);
    bool each_may_hold = true;
    for (slong i = t->net.neurons; i < row_count(t); i++)
        each_may_hold &= ranges[i].high >= 0;
    t->mixed += each_may_hold && least < 0;
    slong inside = 0;
    for (const extremes *region = t->regions; region < t->regions + t->count; region++) {
        if (!is_inside(region, cursor))
            continue;
        inside++;
        if (crease_number_round(region->least, MPFR_RNDU) > least)
            ck_abort_msg("the least output exceeds %a", least);
        for (slong i = crease_cursor_settled(cursor); i < row_count(t); i++)
            assert_holds(ranges[i], region, i);
        assert_holds(crease_band_range(band, t->net.dim, region->vertices, region->count), region,
                     t->net.neurons);
    }
    flint_free(band);
    if (inside == 0)
        ck_abort_msg("a node holds no region");
}

static crease_choice enter(void *context, crease_cursor *cursor)
{
    check_node(context, cursor);
    return CREASE_DESCEND;
}

/* At a leaf nothing is relaxed, so only the error bounds keep the outputs inside. */
static crease_status leaf(void *context, crease_cursor *cursor, crease_error *err)
{
    (void)err;
    check_node(context, cursor);
    return CREASE_OK;
}

/* Takes over the network. */
static void check_network(trial *t, crease_rng *rng, int seed)
{
    setenv("CREASE_SIMD", seed % 2 ? "best" : "portable", 1);
    test_box_small(&t->box, rng, t->net.dim);
    fmpq_abs(t->box.high, t->box.high);
    fmpq_mul(t->box.high, t->box.high, &(const fmpq){seed % 3 ? 7 : 700, 3});
    fmpq_add_si(t->box.high, t->box.high, 6);
    crease_walk_options walk = {.box = &t->box, .leaf = note_extremes, .context = t};
    ASSERT_OK(crease_walk(NULL, &t->net, &walk, &err));
    t->relaxation = crease_relaxation_new(&t->net, 1, 20);
    t->norm = seed / 2 % 3;
    t->slopes = crease_relaxation_of_slopes(&t->net, 1, seed % 4 ? 20 : 2, t->norm);
    walk.enter = enter;
    walk.leaf = leaf;
    ASSERT_OK(crease_walk(NULL, &t->net, &walk, &err));
    crease_relaxation_free(t->relaxation);
    crease_relaxation_free(t->slopes);
    for (slong k = 0; k < t->count; k++) {
        crease_rationals_free(t->regions[k].low, 2 * row_count(t) + MAX_DIM + 2);
        flint_free(t->regions[k].vertices);
    }
    flint_free(t->regions);
    crease_box_clear(&t->box);
    crease_net_clear(&t->net);
}

/* Multiplies each weight by a power of 3, from -most to most, which no double holds. */
static void stretch(crease_net *net, crease_rng *rng, long most)
{
    fmpq_t factor;
    fmpq_init(factor);
    for (slong i = 0; i < net->neurons; i++)
        for (slong k = 0; k < net->pre[i].length; k++) {
            fmpq_pow_si(factor, &(const fmpq){3, 1}, most * crease_rng_between(rng, -1, 1));
            fmpq_mul(net->pre[i].weight + k, net->pre[i].weight + k, factor);
        }
    fmpq_clear(factor);
}

START_TEST(degenerate_networks)
{
    crease_rng rng = crease_rng_seeded((uint64_t)_i);
    trial t = {0};
    test_net_degenerate(&t.net, &rng, 3, 9);
    const long most = (const long[]){0, 1, 1, 30, 700}[_i % 5];
    stretch(&t.net, &rng, most);
    check_network(&t, &rng, _i);
    ck_assert(most > 1 || t.bounded == t.nodes);
}
END_TEST

/* The second shape has more unsettled neurons than there are noise symbols. */
START_TEST(dense_networks)
{
    static const slong shapes[][7] = {{2, 9, 9, 9, 1, 0}, {1, 30, 30, 30, 2, 0}};
    crease_rng rng = crease_rng_seeded((uint64_t)_i);
    trial t = {0};
    test_net_dense(&t.net, &rng, shapes[_i / 2 % 2]);
    check_network(&t, &rng, _i);
    ck_assert_int_eq(t.bounded, t.nodes);
    ck_assert_int_gt(t.decided, t.count); /* so some were inner nodes */
}
END_TEST

/* Y_0 and -3 Y_0 - 1/100 are never both positive, which only their mean shows near Y_0 = 0. */
START_TEST(a_mean_refutes_a_conjunction)
{
    crease_rng rng = crease_rng_seeded((uint64_t)_i);
    trial t = {0};
    test_net_dense(&t.net, &rng, (const slong[]){2, 9, 9, 3, 0});
    fmpq *y = crease_rationals_new(3);
    crease_net_eval(y, NULL, NULL, &t.net, (const fmpq[]){{1, 1}, {0, 1}});
    fmpq_sub(t.net.out->bias, t.net.out->bias, y);
    crease_form_set(t.net.out + 1, t.net.out);
    crease_form_scale(t.net.out + 1, &(const fmpq){-3, 1});
    fmpq_sub(t.net.out[1].bias, t.net.out[1].bias, &(const fmpq){1, 100});
    fmpq_add_si(t.net.out[2].bias, t.net.out[2].bias, 5);
    crease_rationals_free(y, 3);
    check_network(&t, &rng, _i);
    ck_assert_int_gt(t.mixed, 0);
}
END_TEST

/* The copy's biases move by 1e-40 or by 1/10, and at times a neuron is rescaled. */
START_TEST(gaps_are_bounded_at_their_own_scale)
{
    crease_rng rng = crease_rng_seeded((uint64_t)_i);
    crease_net net, copy;
    if (_i == 0)
        test_net_dense(&net, &rng, (const slong[]){2, 5, 5, 1, 0});
    else
        test_net_degenerate(&net, &rng, 2, 6);
    crease_net_init(&copy, 0);
    crease_net_copy(&copy, &net);
    fmpq_t step;
    fmpq_init(step);
    fmpq_pow_si(step, &(const fmpq){10, 1}, _i % 4 < 2 ? -40 : -1);
    for (slong i = 0; i < copy.neurons; i++)
        fmpq_addmul(copy.pre[i].bias, step, &(const fmpq){crease_rng_between(&rng, -1, 1), 1});
    if (_i % 4 == 3)
        crease_form_scale(copy.pre, &(const fmpq){5, 4});
    fmpq_clear(step);
    trial t = {0};
    bool second[MAX_ROWS];
    crease_net_init(&t.net, 0);
    ASSERT_OK(crease_net_subtract(&t.net, second, &net, &copy, &err));
    crease_gap *gaps = crease_find_twins(&copy, &t.net, second);
    if (gaps) {
        t.gaps = crease_relaxation_new(&copy, 1, _i % 3 ? 20 : 1);
        crease_relaxation_add_gaps(t.gaps, gaps, copy.neurons - t.net.neurons);
        t.first_output = copy.neurons;
    }
    check_network(&t, &rng, _i);
    ck_assert(_i != 0 || (gaps && t.widest < 1e-30));
    crease_relaxation_free(t.gaps);
    flint_free(gaps);
    crease_net_clear(&net);
    crease_net_clear(&copy);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_loop_test(tests, degenerate_networks, 0, test_seeds(150));
    tcase_add_loop_test(tests, dense_networks, 0, 4);
    tcase_add_loop_test(tests, a_mean_refutes_a_conjunction, 0, 3);
    tcase_add_loop_test(tests, gaps_are_bounded_at_their_own_scale, 0, test_seeds(60));
}
