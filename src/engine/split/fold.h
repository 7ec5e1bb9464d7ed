/* The records of a fold, and the smaller network that it makes. kernel/fold.h has the method. */
#ifndef CREASE_ENGINE_SPLIT_FOLD_H
#define CREASE_ENGINE_SPLIT_FOLD_H

#include "engine/split/worker.h"

/* On a cone with more vertices, cutting costs more than rows do. The others bound a fold's time
 * and memory; a smaller cone will have fewer. */
enum { FOLD_MAX_VERTICES = 128, FOLD_MAX_OPEN = 1 << 12, FOLD_MAX_MULTIPLES = 1 << 22 };

/* An open neuron, whose row has a 1-norm of at most `norm` under any signs. */
typedef struct {
    double norm;
    double floor; /* the error of the neuron's row and multiples */
    int32_t neuron;
} fold_excess;

typedef struct {
    slong column; /* of an excess */
    double factor;
} fold_multiple;

/* A neuron as the fold with this serial number sees it. Any other has one sign and no multiples. */
typedef struct {
    uint64_t serial;
    int32_t column; /* of its excess, or -1 */
    int32_t count;
    const fold_multiple *multiples; /* if it is open, then -1 and +1 of its own excess follow */
    double norm;                    /* as for an excess */
} fold_source;

/* A term of the current block that has multiples. */
typedef struct {
    const fold_multiple *multiples;
    int32_t count, weights; /* the latter is their place in the block */
    double norm;
} fold_term;

/* Bounds on a block's neurons that hold on the whole cone. */
typedef struct {
    double low[FOLD_MAX_VERTICES][LANES], high[FOLD_MAX_VERTICES][LANES];
    double least[LANES], most[LANES], norm[LANES], error[LANES];
    double row_norm[LANES]; /* without the multiples */
} fold_block;

struct split_fold {
    uint64_t serial;
    fold_source *sources;  /* per neuron */
    fold_excess *excesses; /* per open neuron so far */
    slong open, earlier;   /* how many there are, and how many in the layers before this one */
    double *sums;          /* per excess, its multiples in the current block */
    double *extents;       /* per excess and vertex, with the excess's sign */
    slong vertices, extent_capacity;
    fold_term *terms;
    slong term_count;
    slong *term_of; /* per excess */
    crease_arena scratch, empty_scratch, mark;
    slong first_layer, layer;
    bool from_plan; /* and not from another fold */
    bool tight;     /* errors are followed jointly */
    split_layer *layers;
    int32_t *dead; /* the later neurons that vanish on the whole cone */
    slong dead_count, multiples;
    slong most_work;                 /* what a pass through the result may still cost */
    double errors, norms, row_norms; /* summed over the current layer */
};

/* Starts on the batch's layer, which has `open` neurons left. */
split_fold *crease_fold_start(split_worker *worker, split_batch *batch, slong open, slong vertices);

/* Fills fold->terms. */
void crease_fold_list_terms(split_fold *fold, const split_worker *worker, const split_block *block);

/* Gives the first `count` neurons of a block, or all, their usual signs, and records their
 * multiples and extents. */
void crease_fold_record(split_fold *fold, split_worker *worker, const fold_block *block,
                        const int32_t *neurons, slong count);

/* Returns whether folding is still worthwhile. */
bool crease_fold_end_layer(split_fold *fold, split_worker *worker);

/* If `keep`, gives the batch its new layers, which last as long as the worker's arena does. */
void crease_fold_finish(split_fold *fold, split_worker *worker, split_batch *batch,
                        const split_cone *cone, bool keep);

/* Records, or forgets, that the batch's dead neurons vanish at each vertex. */
void crease_fold_mark_dead(split_worker *worker, const split_batch *batch, const split_cone *cone,
                           bool zero);

static inline bool fold_is_too_large(const split_fold *fold)
{
    return fold->open > FOLD_MAX_OPEN || fold->multiples > FOLD_MAX_MULTIPLES;
}

void crease_fold_free(split_fold *fold);

#endif
