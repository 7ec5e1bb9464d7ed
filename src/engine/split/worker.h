/* One thread's walk through the tree of splits.
 *
 * At each node the first neuron, in the plan's order, that takes both signs on the cone splits it.
 * The tree is thus fixed by the plan, whatever the doubles do, and a path of turns names a subtree.
 * Its first turns choose an orthant. docs/split-engine.md has the method, its error bounds
 * and a glossary. */
#ifndef CREASE_ENGINE_SPLIT_WORKER_H
#define CREASE_ENGINE_SPLIT_WORKER_H

#include <crease/engine.h>

#include "base/rng.h"
#include "cell/cursor.h"
#include "engine/split/cone.h"
#include "engine/split/plan.h"

enum { SPLIT_MAX_PROBES = 1 << 22, SPLIT_PARCEL_BYTES = 1 << 17 };

/* A turn is TURN_POSITIVE or TURN_NEGATIVE. On the current path, TURN_PENDING is a positive turn
 * whose negative side this worker has still to walk. */
enum { TURN_POSITIVE = 0, TURN_NEGATIVE = 1, TURN_PENDING = 2 };

/* How a vertex's coordinates were last computed. */
enum { VERTEX_INTERPOLATED, VERTEX_SOLVED, VERTEX_EXACT };

/* Neurons of one layer whose signs are open, as blocks of rows. */
typedef struct {
    const double *rows;
    const int32_t *neurons;
    slong count;
} split_list;

/* Up to LANES neurons whose exact signs are known at every vertex. */
typedef struct {
    double floor[LANES]; /* covers the roundings of one interpolation */
    split_list lanes, rest;
    slong layer;
    const split_layer *layers; /* the plan's, or a fold's */
    slong fold_below;          /* the most open neurons with which to try another fold */
    const int32_t *dead;       /* if this batch made the fold, those that it found to vanish */
    slong dead_count;
    slong sifted_at;     /* the depth of the cone that `rest` was sifted for, or -1 */
    unsigned zero_lanes; /* those that were found to vanish at a vertex that they did not make */
    bool final;          /* nothing follows, so new vertices need no coordinates */
} split_batch;

/* A vertex as a batch sees it: each lane's value is within radius of the true one. */
typedef struct {
    double value[LANES], radius[LANES];
} split_probe;

/* A neuron whose error is followed jointly with others'; see kernel/tighten.h. */
typedef struct {
    double scale, deviation; /* the latter is scale * sqrt(C_ii) */
    double rounding;         /* what a reader's roundings cost, for a weight of 1 */
    int32_t neuron;
    int32_t was; /* its number among the last layer's members */
} split_member;

typedef struct {
    split_member *members; /* the first `fresh` are from this layer */
    double *matrix;
    slong count, fresh, total, stride, member_capacity, matrix_capacity;
} split_covariance;

typedef struct split_fold split_fold;
typedef struct split_trace split_trace;
typedef struct split_worker split_worker;

struct split_worker {
    const split_plan *plan;
    int size;
    uint64_t wall_slots, far_walls; /* the latter as tag bits */
    crease_arena arena;
    double chart[SPLIT_MAX_SIZE];

    /* Probes form a stack. A vertex is stored under the number of its first probe. */
    slong top, capacity;
    split_probe *probes;
    int32_t *vertex_of;
    slong padded;  /* size, rounded up to whole lanes */
    double *balls; /* per vertex, `padded` coordinates and then their radii */
    uint8_t *state;
    fmpz **exact;
    /* Per vertex, which of the first `tracked` neurons vanish there, of those seen so far. */
    slong tracked, zero_words;
    uint64_t *zeros;

    double *rows;
    int8_t *signs;
    const crease_row_maker *maker; /* NULL until needed */
    fmpz *exact_rows;
    uint64_t *layer_epoch, *row_epoch; /* an exact row is current when the two agree */
    int32_t *slot_neuron;
    uint64_t *owned; /* the slots whose facets face the fixed direction; see faces.c */
    uint64_t *edges;
    slong edge_capacity;
    uint64_t *live; /* a set of one block's terms */

    split_covariance *covariances; /* an empty one, and one for each layer; NULL until needed */
    int32_t *member;               /* per neuron, while a layer is weighed; otherwise -1 */
    slong tight;                   /* the rows up to this layer were made from tight sources */
    slong eagerness;               /* see enter_layer */
    split_fold *fold;              /* NULL until needed */
    bool folds_tightly;            /* some fold has needed tight bounds */
    uint64_t folds;

    uint8_t *path;
    slong depth, fixed; /* the first `fixed` turns are given */
    slong credit;       /* poll is called when this runs out; false abandons the current node */
    bool (*poll)(split_worker *worker);
    crease_rng *dice; /* if set, turns are drawn, and `weight` is the inverse of their chance */
    double weight;
    crease_status status;

    /* The tally moves to `counts` at every poll, long before a word could overflow. */
    uint64_t *degrees, bounded, codimensions[SPLIT_MAX_SIZE + 1];
    slong degree_limit;
    crease_counts counts;

    crease_error err; /* goes with status; may be empty */

    /* For a walk that shows its cones. Whoever gives the worker a cursor also sets `consumer`. */
    crease_cursor *cursor;
    const crease_walk_options *consumer;
    const split_cone *shown;
    const split_batch *shown_batch;
    slong *facet_slots; /* of the shown cone, in the order of crease_region */
    bool skipped;

    split_trace *trace; /* if set, the walk writes a certificate; see trace.h */
};

/* worker.c */

void crease_worker_init(split_worker *worker, const split_plan *plan, crease_cursor *cursor);
void crease_worker_clear(split_worker *worker);

/* Walks the subtree at a path, adding to worker->counts, until done or abandoned. */
void crease_worker_walk(split_worker *worker, const uint8_t *turns, slong length);

/* Follows one random path and returns an unbiased estimate of the number of regions. */
double crease_worker_sample(split_worker *worker, crease_rng *dice);

/* Moves the tally to counts, and returns the number of regions moved. */
uint64_t crease_worker_flush(split_worker *worker);

/* Makes room for `extra` more probes, or ends the walk with CREASE_ELIMIT and returns false. */
bool crease_worker_grow(split_worker *worker, slong extra);

/* Ends the walk: no pending side is entered any more. */
void crease_worker_abandon(split_worker *worker, crease_status status);

/* The given or drawn turn at the current depth, between sides with these numbers of vertices. */
int crease_worker_turn(split_worker *worker, slong positive, slong negative);

/* roots.c: walks the starting cones, passing each to `enter`. */
void crease_split_roots(split_worker *worker, void (*enter)(split_worker *, const split_cone *));

/* Passes on the one starting cone that the signs of the basis neurons name. */
void crease_split_root(split_worker *worker, void (*enter)(split_worker *, const split_cone *));

/* exact.c */

/* A neuron's row of `size` integers, under the current signs of the layers before it. */
const fmpz *crease_split_exact_row(split_worker *worker, slong neuron);

/* Computes the exact coordinates of a vertex on the facets `on`, and rounds them into its ball. */
void crease_split_make_exact(split_worker *worker, slong vertex, const uint64_t *on, slong words);

/* The sign of a neuron of the current layer at a vertex that has exact coordinates. */
int crease_split_exact_sign(split_worker *worker, slong neuron, slong vertex);

/* Whether a neuron vanishes at a vertex because everything that it reads does. */
bool crease_split_starved(const split_worker *worker, slong neuron, slong vertex, uint64_t tag);

/* The side of a neuron that faces the fixed direction, as a turn. */
int crease_split_facing(split_worker *worker, slong neuron);

/* coarse.c */

/* Adds the exact signs of the `open` lanes of `neurons` to the tag of a vertex on the facets `on`.
 * Returns false, changing nothing, unless the rows are short and the worker has its maker. */
bool crease_split_coarse_signs(uint64_t *tag, const split_worker *worker, const int32_t *neurons,
                               unsigned open, const uint64_t *on, slong words);

/* members.c */

/* Lists the members of a layer whose signs are known, and makes room for its matrix. */
split_covariance *crease_split_choose_members(split_worker *worker, slong layer);
void crease_split_free_members(split_worker *worker);

/* faces.c */

/* Clears counts.generic if one of `lanes` vanishes on a face of cone that is not in a wall. */
void crease_split_check_generic(split_worker *worker, const split_cone *cone, unsigned lanes);

/* Tallies the cells that a finished cone owns. */
void crease_split_tally_faces(split_worker *worker, const split_cone *cone);

/* visit.c */

/* What a worker can tell its cursor. */
const crease_guide *crease_split_guide(const split_space *space);

/* Show the consumer a finished cone, or one that a neuron of `layer` is about to cut. The latter
 * returns whether to go on with the cut. */
void crease_split_leaf(split_worker *worker, const split_cone *cone);
bool crease_split_enter(split_worker *worker, const split_cone *cone, const split_batch *batch);

/* The walk for each instruction set, from the root down. */
void crease_split_walk_portable(split_worker *worker);
void crease_split_walk_avx2(split_worker *worker);
void crease_split_walk_avx512(split_worker *worker);

/* The same for a worker that has a trace. */
void crease_split_trace_portable(split_worker *worker);
void crease_split_trace_avx2(split_worker *worker);
void crease_split_trace_avx512(split_worker *worker);

static inline bool worker_reserve(split_worker *worker, slong extra)
{
    return __builtin_expect(worker->top + extra <= worker->capacity, 1) ||
           crease_worker_grow(worker, extra);
}

static inline double *worker_ball(const split_worker *worker, slong vertex)
{
    return worker->balls + vertex * 2 * worker->padded;
}

static inline slong worker_vertex(const split_worker *worker, uint64_t tag)
{
    return worker->vertex_of[tag_probe(tag)];
}

static inline uint64_t *worker_zeros(const split_worker *worker, slong vertex)
{
    return worker->zeros + vertex * worker->zero_words;
}

/* Whether a neuron's output is other than 0 under its current sign. */
static inline bool worker_passes_on(const split_worker *worker, slong neuron)
{
    return (worker->signs[neuron] > 0) |
           ((worker->signs[neuron] < 0) & worker->plan->leaky[neuron]);
}

/* Records, or forgets, that a neuron vanishes at a vertex. */
static inline void worker_mark_zero(split_worker *worker, slong vertex, slong neuron, bool zero)
{
    if (neuron < worker->tracked)
        set_put(worker_zeros(worker, vertex), neuron, zero);
}

/* Coefficient k of a wall's row. Wall 2j of the cube is x_j's lower side. */
static inline int wall_coefficient(const split_worker *worker, slong wall, int k)
{
    if (k == 0)
        return 1;
    return worker->plan->space.kind == SPACE_CUBE && k == 1 + wall / 2 ? (wall % 2 ? -1 : 1) : 0;
}

#endif
