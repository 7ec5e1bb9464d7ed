/* One worker of the split engine, for tests that look inside it, and deep networks for it. */
#ifndef CREASE_TESTS_SPLITTER_H
#define CREASE_TESTS_SPLITTER_H

#include "engine/split/worker.h"
#include "support/support.h"

typedef struct {
    split_plan plan;
    split_worker worker;
    crease_scene scene;
    crease_cursor cursor;
    crease_walk_options consumer;
} test_splitter;

/* Copies consumer. If that is NULL, the worker only counts. The splitter must not be moved. */
void test_splitter_init(test_splitter *self, const crease_net *net, const crease_box *box,
                        bool cells, const crease_walk_options *consumer);
void test_splitter_clear(test_splitter *self);

/* Walks the whole tree, once, into worker.counts. */
void test_splitter_walk(test_splitter *self, split_folding folding, double epsilon);

typedef enum {
    TEST_PLAIN,
    TEST_LEAKY,
    TEST_RESIDUAL, /* every other layer adds the outputs of the one before the last */
    TEST_STREAM,   /* each layer reads all the earlier ones */
    TEST_POOLED,   /* every other layer takes maxima of pairs, of which some are both 0 */
    TEST_WIRINGS
} test_wiring;

/* Initialises a random network of two inputs whose values neither grow nor fade much. */
void test_net_deep(crease_net *net, crease_rng *rng, test_wiring wiring, slong width, slong depth);

/* Initialises the box (-1 / inverse, 1 / inverse)^dim. */
void test_box_around_zero(crease_box *box, slong dim, ulong inverse);

#endif
