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

/* A signal that a block reads, which counts while its neuron's sign is `side`. A leaky neuron makes
 * two terms. Coordinates have the neuron number `neurons`, which is positive. */
typedef struct {
    int32_t place; /* of its row in a worker's table */
    int32_t neuron;
    int32_t side;
} split_term;

/* LANES neurons of one layer, with LANES weights for each term. */
typedef struct {
    double floor[LANES]; /* the error of each row that is not due to its terms */
    slong term_count;
    split_term *terms;
    double *weights;
    bool same_terms; /* as the block before, in the same layer */
} split_block;

/* Sifting a block costs about as much as so many terms. */
enum { SIFTING_WORK = 16 };

/* A layer of the plan, or what a fold has left of one. */
typedef struct {
    const split_block *blocks;
    const int32_t *neurons; /* per lane of each block */
    slong width;
    slong place;     /* of its rows in a worker's table, or -1 if they are not side by side there */
    slong work;      /* in making the rows of this layer and all later ones, as a number of terms */
    slong fold_from; /* the fewest open neurons here for which it pays to fold the later layers */
    bool chained; /* each block reads the biases, if any, and then the last layer lane by lane: at
                   * most 64 terms */
} split_layer;

typedef enum { FOLD_IF_IT_PAYS, FOLD_NEVER, FOLD_ALWAYS } split_folding;

typedef struct {
    split_space space;
    crease_lazy_maker *integers; /* most trained networks never need them */
    bool cells;
    crease_isa isa;

    /* A table of rows has `stride` doubles to a block: LANES for each coordinate, then LANES error
     * bounds. It starts with the coordinates' own rows, which take `lead` blocks. */
    slong stride, lead, block_count;
    slong most_terms; /* in a block */
    slong fan_in;     /* the most terms of one neuron */
    split_folding folding;
    split_block *blocks;
    split_layer *layers;
    int32_t *neuron_at; /* per lane of each block */

    /* Per neuron. `last_reader` is a layer, or 0 if there is none. */
    int32_t *place, *layer_of, *last_reader;
    bool *leaky;
    double *scale; /* the power of two that its row was divided by; 0 or infinite past doubles */

    double epsilon; /* twice the unit roundoff; every error bound is proportional to it */
    double gamma; /* covers the roundings in making a row, and in using it, relative to its norm */
} split_plan;

/* Fails as crease_split_space_init does. Clear plan whatever the result; it must not be moved. */
crease_status crease_plan_init(split_plan *plan, const crease_net *net, const crease_box *box,
                               bool cells, crease_error *err);
void crease_plan_clear(split_plan *plan);

/* The same with cells, and never in a central space: a trace needs a finite vertex in each cone. */
crease_status crease_plan_init_for_trace(split_plan *plan, const crease_net *net,
                                         const crease_box *box, crease_error *err);

/* Only a test has reason to call these. The first sets gamma too. */
void crease_plan_set_epsilon(split_plan *plan, double epsilon);
void crease_plan_set_folding(split_plan *plan, split_folding folding);

static inline slong plan_place(const split_plan *plan, slong block, slong lane)
{
    return block * plan->stride + lane;
}

static inline split_term plan_coordinate_term(const split_plan *plan, slong coordinate)
{
    return (split_term){(int32_t)plan_place(plan, coordinate / LANES, coordinate % LANES),
                        (int32_t)plan->space.net.neurons, 1};
}

/* Sets `work` and `fold_from` in the layers from `first` on. */
void crease_layers_measure(split_layer *layers, const split_plan *plan, slong first);

#endif
