/* What every worker of one split job shares: the space, and its network as blocks of doubles.
 *
 * Each neuron is scaled by a power of two so that its weights sum to at most 1 in absolute value.
 * Every row then has 1-norm at most 1, and no double overflows. */
#ifndef CREASE_ENGINE_SPLIT_PLAN_H
#define CREASE_ENGINE_SPLIT_PLAN_H

#include "engine/split/space.h"
#include "exact/isa.h"
#include "network/rows.h"

/* Added to each error bound. It exceeds all that underflow can lose in one row or vertex. */
#define SPLIT_TINY 0x1p-900

/* A signal that a block reads. Coordinates have the neuron number `neurons`, which is positive. */
typedef struct {
    int32_t place; /* of its row in a worker's table */
    int32_t neuron;
    int32_t leaky; /* 1 if it still counts when negative */
} split_term;

/* LANES neurons of one layer. weights holds LANES numbers for each term and then, if any term is
 * leaky, as many again for negative signals. */
typedef struct {
    slong term_count;
    split_term *terms;
    double *weights;
    bool leaky;
    bool same_terms; /* as the block before, in the same layer */
} split_block;

typedef struct {
    split_space space;
    crease_lazy_maker *integers; /* most trained networks never need them */
    bool cells;
    crease_isa isa;

    /* A table of rows has `stride` doubles to a block: LANES for each coordinate, then LANES error
     * bounds. It starts with the coordinates' own rows, which take `lead` blocks. */
    slong stride, lead, block_count, most_terms;
    split_block *blocks;
    slong *first_block; /* per layer, and one more */
    int32_t *neuron_at; /* per lane of each block */
    int32_t *place;     /* per neuron */
    int32_t *layer_of;

    double epsilon; /* twice the unit roundoff; every error bound is proportional to it */
    double gamma; /* covers the roundings in making a row, and in using it, relative to its norm */
} split_plan;

/* Fails as crease_split_space_init does. Clear plan whatever the result; it must not be moved. */
crease_status crease_plan_init(split_plan *plan, const crease_net *net, const crease_box *box,
                               bool cells, crease_error *err);
void crease_plan_clear(split_plan *plan);

/* Sets epsilon, and gamma with it. Only a test has reason to. */
void crease_plan_set_epsilon(split_plan *plan, double epsilon);

static inline slong plan_place(const split_plan *plan, slong block, slong lane)
{
    return block * plan->stride + lane;
}

#endif
