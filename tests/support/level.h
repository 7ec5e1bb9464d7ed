/* Cases for the analyses of a level set. */
#ifndef CREASE_TESTS_LEVEL_H
#define CREASE_TESTS_LEVEL_H

#include "support/support.h"

/* It must not be moved. */
typedef struct {
    crease_net net;
    crease_box box;
    crease_scalar *f;
    crease_run run;
    crease_level_options options;
    slong dim; /* the free inputs */
} test_level;

/* A network of small integer weights with from low_dim to high_dim free inputs, and a function of
 * it: an output or a class's margin, at times bent so that it is flat or only touches zero. The
 * seed also chooses the engine, the threads, whether an input is fixed and, unless `boxed`, whether
 * there is a box. */
void test_level_init(test_level *level, int seed, slong low_dim, slong high_dim, slong max_neurons,
                     bool boxed);
void test_level_clear(test_level *level);

#endif
