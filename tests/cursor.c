/* The cursor's balls against the simplex engine's exact values, and its faces against the counts.
 */
#include "support/support.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <flint/fmpq_vec.h>

#include "base/bits.h"
#include "base/memory.h"
#include "base/packed.h"
#include "base/table.h"

/* A region as the simplex engine's cursor gives it, in integers throughout. */
typedef struct {
    slong counts[CREASE_LINES + 1], total;
    fmpq *generators, *rows, *volume;
} truth;

typedef struct {
    crease_net net;
    crease_box box;
    const crease_box *domain;
    slong free_dim;
    crease_table signs;
    truth *truths;
    slong capacity, balls, sharp;
    fmpq_t volume;
    slong cells[16], closed_cells[16], lines;
    crease_table labels; /* of the cells: their signs, and then the walls that they lie on */
    crease_cursor *cursor;
} survey;

static slong row_count(const survey *s)
{
    return s->net.neurons + s->net.outputs;
}

static slong number_of(survey *s, crease_cursor *cursor)
{
    uint64_t key[8] = {0};
    crease_pack(key, crease_cursor_signs(cursor), s->net.neurons);
    return crease_table_insert(&s->signs, key);
}

static void exact_row(fmpq *row, const survey *s, crease_cursor *cursor, slong i)
{
    ASSERT_OK(i < s->net.neurons ? crease_cursor_exact_neuron(row, cursor, i, &err)
                                 : crease_cursor_exact_map(row, cursor, i - s->net.neurons, &err));
}

static crease_status note_truth(void *context, crease_cursor *cursor, crease_error *error)
{
    (void)error;
    survey *s = context;
    const slong dim = s->net.dim, number = number_of(s, cursor);
    s->truths = crease_reserve(s->truths, &s->capacity, number + 1, sizeof(truth));
    truth *t = s->truths + number;
    for (int kind = 0; kind <= CREASE_LINES; kind++) {
        ASSERT_OK(crease_cursor_generators(NULL, t->counts + kind, cursor, kind, &err));
        t->total += t->counts[kind];
    }
    t->generators = crease_rationals_new(t->total * dim);
    t->rows = crease_rationals_new(row_count(s) * (dim + 1));
    t->volume = crease_rationals_new(1);
    for (slong g = 0; g < t->total; g++)
        ASSERT_OK(crease_cursor_exact_generator(t->generators + g * dim, cursor, g, &err));
    for (slong i = 0; i < row_count(s); i++)
        exact_row(t->rows + i * (dim + 1), s, cursor, i);
    bool bounded = crease_cursor_region(cursor)->bounded;
    ck_assert_int_eq(bounded, t->total == t->counts[CREASE_VERTICES]);
    ck_assert_int_eq(crease_cursor_exact_volume(t->volume, cursor, NULL),
                     bounded ? 0 : CREASE_EINPUT);
    fmpq_add(s->volume, s->volume, t->volume);
    return CREASE_OK;
}

static void assert_holds(survey *s, const crease_ball *balls, const fmpq *exact, slong count)
{
    fmpq *numbers = crease_rationals_new(2);
    for (slong k = 0; k < count; k++) {
        bool finite = crease_number_set_double(numbers, balls[k].middle) &&
                      crease_number_set_double(numbers + 1, balls[k].radius);
        fmpq_sub(numbers, numbers, exact + k);
        fmpq_abs(numbers, numbers);
        if (finite ? fmpq_cmp(numbers, numbers + 1) > 0
                   : balls[k].radius != INFINITY || isnan(balls[k].middle))
            ck_abort_msg("%a +- %a misses %a", balls[k].middle, balls[k].radius,
                         crease_number_get_double(exact + k));
        s->balls++;
        s->sharp += crease_ball_is_sharp(balls[k]);
    }
    crease_rationals_free(numbers, 2);
}

static bool same(const fmpq *a, const fmpq *b, slong count)
{
    while (count > 0 && fmpq_equal(a + count - 1, b + count - 1))
        count--;
    return count == 0;
}

static void check_generators(survey *s, crease_cursor *cursor, const truth *t)
{
    const slong dim = s->net.dim;
    fmpq *point = crease_rationals_new(dim);
    bool *matched = crease_alloc(t->total, sizeof(bool));
    for (slong kind = 0, first = 0, count = 0; kind <= CREASE_LINES; kind++, first += count) {
        const crease_ball *balls;
        ASSERT_OK(crease_cursor_generators(&balls, &count, cursor, kind, &err));
        ck_assert_int_eq(count, t->counts[kind]);
        for (slong g = 0; g < count; g++) {
            crease_cursor_exact_generator(point, cursor, first + g, NULL);
            slong twin = first;
            while (twin < first + count && !same(point, t->generators + twin * dim, dim))
                twin++;
            if (twin == first + count || matched[twin])
                ck_abort_msg("generator %ld has no twin", first + g);
            matched[twin] = true;
            assert_holds(s, balls + g * dim, point, dim);
        }
    }
    flint_free(matched);
    crease_rationals_free(point, dim);
}

/* Each vertex must be in some rough ball, and its zeros are found afresh. */
static void check_vertices(const survey *s, crease_cursor *cursor, const truth *t)
{
    const slong dim = s->net.dim;
    const crease_ball *rough;
    slong count;
    ASSERT_OK(crease_cursor_rough_vertices(&rough, &count, cursor, &err));
    ck_assert_int_eq(count, t->counts[CREASE_VERTICES]);
    fmpq *point = crease_rationals_new(dim + 2), *gap = point + dim, *radius = gap + 1;
    for (slong v = 0; v < count; v++) {
        int8_t signs[256];
        crease_cursor_exact_generator(point, cursor, v, NULL);
        crease_net_eval(NULL, signs, NULL, &s->net, point);
        for (slong i = 0; i < s->net.neurons; i++)
            if (set_has(crease_cursor_zeros(cursor, v), i) != (signs[i] == 0))
                ck_abort_msg("neuron %ld is wrong at vertex %ld", i, v);
        bool held = false;
        for (const crease_ball *ball = rough; !held && ball < rough + count * dim; ball += dim) {
            held = true;
            for (slong j = 0; j < dim && crease_number_set_double(radius, ball[j].radius); j++) {
                crease_number_set_double(gap, ball[j].middle);
                fmpq_sub(gap, gap, point + j);
                fmpq_abs(gap, gap);
                held &= fmpq_cmp(gap, radius) <= 0;
            }
        }
        if (!held)
            ck_abort_msg("no rough ball holds vertex %ld", v);
    }
    crease_rationals_free(point, dim + 2);
}

static slong walls_of(const survey *s, const crease_face *face)
{
    slong degree = crease_cursor_region(s->cursor)->degree, walls = 0;
    for (slong p = degree; p < crease_cursor_planes(s->cursor); p++)
        walls = 2 * walls + crease_face_on_plane(face, p);
    return walls;
}

/* The network is evaluated afresh at the face's point, and the map must agree with it there. */
static void check_point(const survey *s, const crease_face *face, const int8_t *signs)
{
    const slong dim = s->net.dim;
    fmpq *point = crease_rationals_new(2 * dim + 3), *row = point + dim + 1, *value = row + dim + 1;
    fmpq *output = crease_rationals_new(s->net.outputs);
    int8_t evaluated[256];
    fmpq_one(point);
    crease_face_point(point + 1, face);
    crease_net_eval(output, evaluated, NULL, &s->net, point + 1);
    bool right = memcmp(signs, evaluated, (size_t)s->net.neurons) == 0;
    for (slong k = 0; k < s->net.outputs; k++) {
        crease_cursor_exact_map(row, s->cursor, k, NULL);
        _fmpq_vec_dot(value, row, point, dim + 1);
        right &= fmpq_equal(value, output + k) != 0;
    }
    if (!right || crease_box_contains(s->domain, point + 1) == crease_face_on_wall(face))
        ck_abort_msg("a %ld-face's point is not in it", crease_face_dim(face));
    crease_rationals_free(point, 2 * dim + 3);
    crease_rationals_free(output, s->net.outputs);
}

static bool count_cell(void *context, const crease_face *face)
{
    ((survey *)context)->cells[crease_face_dim(face)] += !crease_face_on_wall(face);
    return true;
}

static bool count_closed_cell(void *context, const crease_face *face)
{
    ((survey *)context)->closed_cells[crease_face_dim(face)]++;
    return true;
}

static bool label_cell(void *context, const crease_face *face)
{
    survey *s = context;
    int8_t signs[256];
    uint64_t key[9] = {0};
    crease_face_signs(signs, face);
    crease_pack(key, signs, s->net.neurons);
    key[8] = (uint64_t)walls_of(s, face);
    slong known = s->labels.count;
    if (crease_table_insert(&s->labels, key) == known && (s->domain || !key[8]))
        check_point(s, face, signs);
    return true;
}

static crease_status check_region(void *context, crease_cursor *cursor, crease_error *error)
{
    (void)error;
    survey *s = context;
    const slong dim = s->net.dim, known = s->signs.count, number = number_of(s, cursor);
    ck_assert_int_lt(number, known);
    const truth *t = s->truths + number;
    crease_ball balls[16];
    for (slong i = row_count(s) - 1; i >= 0; i--) {
        if (i < s->net.neurons)
            crease_cursor_neuron(balls, cursor, i, NULL);
        else
            crease_cursor_map(balls, cursor, i - s->net.neurons, NULL);
        assert_holds(s, balls, t->rows + i * (dim + 1), dim + 1);
    }
    check_generators(s, cursor, t);
    check_vertices(s, cursor, t);
    if (crease_cursor_volume(balls, cursor, NULL) == CREASE_OK)
        assert_holds(s, balls, t->volume, 1);
    s->cursor = cursor;
    s->lines = t->counts[CREASE_LINES];
    crease_cursor_faces(cursor, CREASE_FACES_OWNED, count_cell, s, NULL);
    crease_cursor_faces(cursor, CREASE_FACES_OWNED | CREASE_FACES_ON_WALLS, count_closed_cell, s,
                        NULL);
    return crease_cursor_faces(cursor, CREASE_FACES_ON_WALLS, label_cell, s, NULL);
}

static void check_engine(survey *s, crease_engine engine, const crease_counts *counts)
{
    memset(s->cells, 0, sizeof s->cells);
    memset(s->closed_cells, 0, sizeof s->closed_cells);
    crease_table_init(&s->labels, 9);
    const crease_walk_options options = {
        .box = s->domain, .engine = engine, .leaf = check_region, .context = s};
    ASSERT_OK(crease_walk(NULL, &s->net, &options, &err));
    slong owned = 0, euler = 0;
    for (slong k = 0; k <= s->free_dim; k++) {
        ck_assert_int_eq(s->cells[k], fmpz_get_si(counts->cells + k));
        owned += s->closed_cells[k];
        euler += k % 2 ? -s->closed_cells[k] : s->closed_cells[k];
    }
    ck_assert_int_eq(owned, s->labels.count);
    /* The closed domain is a ball, once the lines are divided out. */
    ck_assert_int_eq(euler, s->lines % 2 ? -1 : 1);
    crease_table_clear(&s->labels);
}

/* Takes over the network and the box. Returns the share of the balls that were sharp. */
static double check_network(survey *s)
{
    fmpq_t whole;
    fmpq_init(whole);
    fmpq_one(whole);
    fmpq_init(s->volume);
    for (slong j = 0; j < s->net.dim; j++) {
        fmpq_sub(s->volume, s->box.high + j, s->box.low + j);
        s->free_dim += !s->domain || !fmpq_is_zero(s->volume);
        if (!fmpq_is_zero(s->volume))
            fmpq_mul(whole, whole, s->volume);
    }
    fmpq_zero(s->volume);
    crease_counts counts;
    crease_counts_init(&counts);
    crease_table_init(&s->signs, 8);
    const crease_walk_options options = {.box = s->domain,
                                         .engine = CREASE_ENGINE_SIMPLEX,
                                         .cells = true,
                                         .leaf = note_truth,
                                         .context = s};
    ASSERT_OK(crease_walk(&counts, &s->net, &options, &err));
    ck_assert(!s->domain || fmpq_equal(s->volume, whole));
    check_engine(s, CREASE_ENGINE_SPLIT, &counts);
    check_engine(s, CREASE_ENGINE_SIMPLEX, &counts);

    for (truth *t = s->truths; t < s->truths + s->signs.count; t++) {
        crease_rationals_free(t->generators, t->total * s->net.dim);
        crease_rationals_free(t->rows, row_count(s) * (s->net.dim + 1));
        crease_rationals_free(t->volume, 1);
    }
    flint_free(s->truths);
    crease_table_clear(&s->signs);
    crease_counts_clear(&counts);
    fmpq_clear(whole);
    fmpq_clear(s->volume);
    crease_box_clear(&s->box);
    crease_net_clear(&s->net);
    return (double)s->sharp / (double)s->balls;
}

/* R^d, a box, or a box with a fixed input, under each instruction set in turn. */
static void choose_domain(survey *s, crease_rng *rng, int seed)
{
    setenv("CREASE_SIMD", (const char *[]){"best", "avx2", "portable"}[seed / 3 % 3], 1);
    test_box_small(&s->box, rng, s->net.dim);
    s->domain = seed % 3 ? &s->box : NULL;
    slong j = crease_rng_between(rng, 0, s->net.dim - 1);
    if (seed % 3 == 2 && s->net.dim > 1)
        fmpq_set(s->box.low + j, s->box.high + j);
}

START_TEST(degenerate_networks)
{
    crease_rng rng = crease_rng_seeded((uint64_t)_i);
    survey s = {0};
    test_net_degenerate(&s.net, &rng, 4, 7);
    choose_domain(&s, &rng, _i);
    check_network(&s);
}
END_TEST

START_TEST(generic_networks_have_sharp_balls)
{
    static const slong shapes[][9] = {
        {2, 5, 5, 5, 5, 5, 2, 0}, {3, 5, 4, 2, 0}, {5, 3, 2, 1, 0}, {1, 9, 9, 1, 0}, {2, 70, 1, 0}};
    crease_rng rng = crease_rng_seeded((uint64_t)_i);
    survey s = {0};
    test_net_dense(&s.net, &rng, shapes[_i % (TEST_COUNT(shapes) - (_i != 4))]);
    choose_domain(&s, &rng, _i);
    ck_assert_double_gt(check_network(&s), 0.99);
}
END_TEST

/* Weights far outside the doubles, and nearly cancelling ones with denominators of 3. */
START_TEST(extreme_weights)
{
    crease_rng rng = crease_rng_seeded((uint64_t)_i);
    survey s = {0};
    test_net_degenerate(&s.net, &rng, 3, 6);
    fmpq_t factor;
    fmpq_init(factor);
    for (slong i = 0; i < s.net.neurons; i++)
        for (slong k = 0; k <= s.net.pre[i].length; k++) {
            fmpq *weight = k ? s.net.pre[i].weight + k - 1 : s.net.pre[i].bias;
            fmpq_set_si(factor, 3, 1);
            fmpq_pow_si(factor, factor,
                        _i % 2
                            ? -crease_rng_between(&rng, 10, 80)
                            : crease_rng_between(&rng, -2, 2) * crease_rng_between(&rng, 0, 400));
            fmpq_add_si(factor, factor, _i % 2);
            fmpq_mul(weight, weight, factor);
        }
    fmpq_clear(factor);
    choose_domain(&s, &rng, _i);
    check_network(&s);
}
END_TEST

/* Past eight inputs the simplex engine finds faces by linear programs. */
START_TEST(many_inputs)
{
    crease_rng rng = crease_rng_seeded((uint64_t)_i);
    survey s = {0};
    test_net_dense(&s.net, &rng, (const slong[]){10, 3, 2, 1, 0});
    choose_domain(&s, &rng, 0);
    check_network(&s);
}
END_TEST

/* Each thread's stack of nodes. */
typedef struct {
    slong neurons;
    struct {
        int8_t signs[64];
        slong settled;
    } nodes[3][64];
    atomic_long descendants;
} lineages;

static crease_choice check_lineage(void *context, crease_cursor *cursor)
{
    lineages *l = context;
    const slong lineage = crease_cursor_lineage(cursor), w = crease_cursor_worker(cursor);
    const int8_t *signs = crease_cursor_signs(cursor);
    for (slong k = 0; k < lineage; k++)
        if (l->nodes[w][k].settled < 0 ||
            memcmp(l->nodes[w][k].signs, signs, (size_t)l->nodes[w][k].settled) != 0)
            ck_abort_msg("node %ld on the stack is no ancestor", k);
    memcpy(l->nodes[w][lineage].signs, signs, (size_t)l->neurons);
    l->nodes[w][lineage].settled = crease_cursor_settled(cursor);
    l->nodes[w][lineage + 1].settled = -1;
    l->descendants += lineage > 0;
    return CREASE_DESCEND;
}

START_TEST(lineages_are_of_ancestors)
{
    crease_rng rng = crease_rng_seeded((uint64_t)_i);
    survey s = {0};
    test_net_dense(&s.net, &rng, (const slong[]){3, 12, 12, 12, 1, 0});
    choose_domain(&s, &rng, _i % 2);
    lineages l = {.neurons = s.net.neurons};
    const crease_walk_options options = {
        .box = s.domain, .run = &(crease_run){.threads = 3}, .enter = check_lineage, .context = &l};
    ASSERT_OK(crease_walk(NULL, &s.net, &options, &err));
    ck_assert_int_gt(l.descendants, 0);
    crease_box_clear(&s.box);
    crease_net_clear(&s.net);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_loop_test(tests, degenerate_networks, 0, test_seeds(150));
    tcase_add_loop_test(tests, generic_networks_have_sharp_balls, 0, test_seeds(12));
    tcase_add_loop_test(tests, extreme_weights, 0, test_seeds(54));
    tcase_add_loop_test(tests, lineages_are_of_ancestors, 0, 4);
    tcase_add_loop_test(tests, many_inputs, 0, 2);
}
