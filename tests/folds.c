/* Folding must change nothing: neither the counts, nor what a walk shows, nor its order. */
#include "support/splitter.h"

#include <float.h>

typedef struct {
    test_splitter splitter;
    uint64_t digest;
} witness;

static void note(witness *self, slong value)
{
    self->digest = crease_mix(self->digest + (uint64_t)value + 2);
}

static crease_choice note_inner_node(void *context, crease_cursor *cursor)
{
    const crease_region *region = crease_cursor_region(cursor);
    for (slong i = 0; i < cursor->settled; i++)
        note(context, region->signs[i]);
    note(context, region->degree);
    return CREASE_DESCEND;
}

static crease_status note_region(void *context, crease_cursor *cursor, crease_error *err)
{
    (void)err;
    witness *self = context;
    const split_worker *worker = &self->splitter.worker;
    const crease_region *region = crease_cursor_region(cursor);
    for (slong i = 0; i < worker->tracked; i++)
        note(self, region->signs[i]);
    for (slong k = 0; k < region->facet_start[region->degree]; k++)
        note(self, region->facet_zeros[k]);
    for (slong v = 0; v < worker->shown->count; v++)
        for (slong k = 0; k < worker->zero_words; k++)
            note(self,
                 (slong)worker_zeros(worker, worker_vertex(worker, worker->shown->tag[v]))[k]);
    return CREASE_OK;
}

/* Walks without folds, walks with them, and counts with them. Returns how many were made. */
static uint64_t compare_walks(const crease_net *net, const crease_box *box, bool tightly)
{
    witness runs[3];
    for (int r = 0; r < 3; r++) {
        const crease_walk_options consumer = {
            .enter = note_inner_node, .leaf = note_region, .context = runs + r};
        runs[r].digest = 0;
        test_splitter_init(&runs[r].splitter, net, box, false, r < 2 ? &consumer : NULL);
        runs[r].splitter.worker.folds_tightly = tightly;
        test_splitter_walk(&runs[r].splitter, r ? FOLD_ALWAYS : FOLD_NEVER, DBL_EPSILON);
        test_assert_same_counts(&runs[r].splitter.worker.counts, &runs[0].splitter.worker.counts);
    }
    ck_assert_uint_eq(runs[0].digest, runs[1].digest);
    const uint64_t folds = runs[1].splitter.worker.folds;
    for (int r = 0; r < 3; r++)
        test_splitter_clear(&runs[r].splitter);
    return folds;
}

START_TEST(folds_change_nothing_in_degenerate_networks)
{
    crease_rng rng = crease_rng_seeded((uint64_t)_i);
    uint64_t folds = 0;
    for (int trial = 0; trial < 100; trial++) {
        crease_net net;
        crease_box box;
        test_net_degenerate(&net, &rng, 4, 14);
        test_box_small(&box, &rng, net.dim);
        folds += compare_walks(&net, trial % 2 ? &box : NULL, trial % 4 > 1);
        crease_box_clear(&box);
        crease_net_clear(&net);
    }
    ck_assert_uint_gt(folds, 20);
}
END_TEST

START_TEST(folds_change_nothing_in_deep_networks)
{
    crease_rng rng = crease_rng_seeded((uint64_t)_i);
    crease_net net;
    crease_box box;
    test_net_deep(&net, &rng, (test_wiring)(_i % TEST_WIRINGS), 10, 16);
    test_box_around_zero(&box, 2, 4);
    ck_assert_uint_gt(compare_walks(&net, &box, _i % 2), 0);
    crease_box_clear(&box);
    crease_net_clear(&net);
}
END_TEST

/* No sign of a generic network should need integers, at any depth. */
START_TEST(deep_networks_are_counted_in_doubles)
{
    crease_rng rng = crease_rng_seeded((uint64_t)_i);
    crease_net net;
    crease_box box;
    test_splitter splitter;
    test_net_deep(&net, &rng, _i % 2 ? TEST_RESIDUAL : TEST_PLAIN, 32, 40);
    test_box_around_zero(&box, 2, 64);
    test_splitter_init(&splitter, &net, &box, false, NULL);
    test_splitter_walk(&splitter, _i / 2 ? FOLD_NEVER : FOLD_IF_IT_PAYS, DBL_EPSILON);
    ck_assert_int_gt(fmpz_get_si(splitter.worker.counts.regions), 100);
    ck_assert_ptr_null(splitter.worker.maker);
    test_splitter_clear(&splitter);
    crease_box_clear(&box);
    crease_net_clear(&net);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_loop_test(tests, folds_change_nothing_in_degenerate_networks, 0, test_seeds(4));
    tcase_add_loop_test(tests, folds_change_nothing_in_deep_networks, 0,
                        test_seeds(2 * TEST_WIRINGS));
    tcase_add_loop_test(tests, deep_networks_are_counted_in_doubles, 0, 4);
}
