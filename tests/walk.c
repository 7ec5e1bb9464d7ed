/* The walk: its order, its pruning and its endings. */
#include "support/support.h"

#include <string.h>

#include "base/fail.h"
#include "base/memory.h"

/* A hash of the sequence of records, each a region's signs and some padding. */
typedef struct {
    slong neurons, padding, records, most;
    uint64_t hash;
    slong neuron; /* for pruning: only regions where this is positive are wanted */
    atomic_long entered, leaves, wanted;
} reader;

static crease_status emit_signs(void *context, crease_cursor *cursor, crease_error *err)
{
    (void)err;
    reader *self = context;
    memcpy(crease_cursor_emit(cursor, (size_t)(self->neurons + self->padding)),
           crease_cursor_signs(cursor), (size_t)self->neurons);
    self->leaves++;
    self->wanted += crease_cursor_signs(cursor)[self->neuron] > 0;
    return CREASE_OK;
}

static crease_status hash_record(void *context, const void *record, size_t size, crease_error *err)
{
    reader *self = context;
    if (size != (size_t)(self->neurons + self->padding))
        return crease_fail(err, CREASE_ESHAPE, "a record of %zu bytes", size);
    if (self->records == self->most && self->most > 0)
        return crease_fail(err, CREASE_EIO, "enough");
    for (slong i = 0; i < self->neurons; i++)
        self->hash = crease_mix(self->hash + ((const uint8_t *)record)[i]);
    self->records++;
    return CREASE_OK;
}

static crease_status read_all(reader *self, crease_counts *counts, const crease_net *net,
                              crease_walk_options options, int threads)
{
    self->neurons = net->neurons;
    options.run = &(crease_run){.threads = threads};
    options.leaf = emit_signs;
    options.deliver = hash_record;
    options.context = self;
    crease_error err;
    crease_status status = crease_walk(counts, net, &options, &err);
    ck_assert(status != CREASE_EIO || strcmp(err.message, "enough") == 0);
    return status;
}

START_TEST(records_come_in_one_order_on_any_threads)
{
    crease_rng rng = crease_rng_seeded((uint64_t)_i);
    crease_net net;
    bool nearest = _i % 4 == 3;
    test_net_dense(&net, &rng, (const slong[]){3, nearest ? 6 : 16, nearest ? 6 : 14, 1, 0});
    crease_counts counted, walked;
    crease_counts_init(&counted);
    crease_counts_init(&walked);
    ASSERT_OK(crease_count(&counted, &net, &(crease_count_options){.cells = true}, &err));
    const crease_walk_options options = {.cells = true, .nearest_first = nearest};
    /* The larger paddings fill the outbox. */
    const slong padding = (const slong[]){0, 700, 9000, 5}[_i % 4];
    reader one = {.padding = padding}, start = {.padding = padding, .most = 50};
    ck_assert_int_eq(read_all(&one, NULL, &net, options, 1), CREASE_OK);
    ck_assert_int_eq(read_all(&start, NULL, &net, options, 1), CREASE_EIO);
    ck_assert_int_eq(one.records, fmpz_get_si(counted.regions));
    for (int threads = 2; threads < 9; threads += 3) {
        reader many = {.padding = padding}, cut_short = {.padding = padding, .most = 50};
        ck_assert_int_eq(read_all(&many, &walked, &net, options, threads), CREASE_OK);
        ck_assert_uint_eq(many.hash, one.hash);
        test_assert_same_counts(&walked, &counted);
        ck_assert_int_eq(read_all(&cut_short, NULL, &net, options, threads), CREASE_EIO);
        ck_assert_uint_eq(cut_short.hash, start.hash);
    }
    crease_counts_clear(&counted);
    crease_counts_clear(&walked);
    crease_net_clear(&net);
}
END_TEST

/* Skips a node if the wanted neuron is affine on it and nowhere positive. */
static crease_choice skip_negative(void *context, crease_cursor *cursor)
{
    reader *self = context;
    self->entered++;
    crease_ball row[4];
    const crease_ball *vertices;
    slong count = 0;
    if (crease_cursor_neuron(row, cursor, self->neuron, NULL) != CREASE_OK ||
        crease_cursor_generators(&vertices, &count, cursor, CREASE_VERTICES, NULL) != CREASE_OK)
        return CREASE_DESCEND;
    fmpq *exact = crease_rationals_new(8), *point = exact + 4, *value = exact + 7;
    crease_cursor_exact_neuron(exact, cursor, self->neuron, NULL);
    bool positive = false;
    for (slong v = 0; v < count; v++) {
        crease_cursor_exact_generator(point, cursor, v, NULL);
        fmpq_set(value, exact);
        for (slong j = 0; j < 3; j++)
            fmpq_addmul(value, exact + 1 + j, point + j);
        positive |= fmpq_sgn(value) > 0;
    }
    crease_rationals_free(exact, 8);
    return positive ? CREASE_DESCEND : CREASE_SKIP;
}

static crease_choice count_node(void *context, crease_cursor *cursor)
{
    (void)cursor;
    ((reader *)context)->entered++;
    return CREASE_DESCEND;
}

static crease_choice stop_at_once(void *context, crease_cursor *cursor)
{
    (void)context, (void)cursor;
    return CREASE_STOP;
}

START_TEST(skipping_leaves_out_subtrees_and_nothing_else)
{
    crease_rng rng = crease_rng_seeded((uint64_t)_i);
    crease_net net;
    crease_box box;
    crease_counts counts;
    test_net_dense(&net, &rng, (const slong[]){3, 8, 8, 6, 1, 0});
    crease_box_init(&box, 3);
    crease_counts_init(&counts);
    ASSERT_OK(crease_box_parse(&box, "-9:9", &err));
    const int threads = 1 + _i % 3;
    reader all = {.neuron = _i % 8}, pruned = {.neuron = _i % 8}, stopped = {0};
    crease_walk_options options = {.box = &box, .enter = count_node};
    ck_assert_int_eq(read_all(&all, &counts, &net, options, threads), CREASE_OK);
    ck_assert(counts.complete);
    ck_assert_int_eq(all.entered, all.leaves - 1);
    options.enter = skip_negative;
    ck_assert_int_eq(read_all(&pruned, &counts, &net, options, threads), CREASE_OK);
    ck_assert(!counts.complete);
    ck_assert_int_eq(pruned.wanted, all.wanted);
    ck_assert_int_lt(pruned.leaves - pruned.wanted, (all.leaves - all.wanted) / 10);
    options.enter = stop_at_once;
    ck_assert_int_eq(read_all(&stopped, NULL, &net, options, threads), CREASE_ESTOPPED);
    ck_assert_int_eq(stopped.leaves, 0);
    crease_counts_clear(&counts);
    crease_box_clear(&box);
    crease_net_clear(&net);
}
END_TEST

START_TEST(bad_arguments_get_a_status)
{
    crease_net net;
    crease_box box;
    crease_counts counts;
    test_net_read(&net, "data/examples/triangle.json");
    crease_box_init(&box, 2);
    crease_counts_init(&counts);
    const fmpq outside[2] = {{5, 1}, {5, 1}};
    const crease_walk_options bad[] = {{.engine = (crease_engine)7},
                                       {.limit = 3},
                                       {.nearest_first = true, .limit = -1},
                                       {.nearest_first = true, .engine = CREASE_ENGINE_SPLIT},
                                       {.nearest_first = true, .box = &box, .from = outside}};
    for (int k = 0; k < TEST_COUNT(bad); k++)
        ck_assert_int_eq(crease_walk(NULL, &net, bad + k, NULL), CREASE_EINPUT);
    ck_assert_int_eq(crease_walk(NULL, NULL, NULL, NULL), CREASE_EINPUT);

    const crease_count_options boxed = {.box = &box};
    fmpq_set_si(box.low, 2, 1);
    ck_assert_int_eq(crease_count(&counts, &net, &boxed, NULL), CREASE_EINPUT);
    fmpq_one(box.low);
    ck_assert_int_eq(crease_count(&counts, &net, &boxed, NULL), CREASE_OK);
    fmpq_one(box.low + 1);
    ck_assert_int_eq(crease_count(&counts, &net, &boxed, NULL), CREASE_EINPUT);
    crease_counts_clear(&counts);
    crease_box_clear(&box);
    crease_net_clear(&net);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_loop_test(tests, records_come_in_one_order_on_any_threads, 0, test_seeds(4));
    tcase_add_loop_test(tests, skipping_leaves_out_subtrees_and_nothing_else, 0, 6);
    tcase_add_test(tests, bad_arguments_get_a_status);
}
