/* The inside of a relaxation. Signals come LANES to a block, the inputs first and the outputs last.
 * A block's values are columns of LANES doubles: error bounds, constants, a coefficient for each
 * input, and one for each noise symbol. */
#ifndef CREASE_ANALYSIS_RELAX_LAYOUT_H
#define CREASE_ANALYSIS_RELAX_LAYOUT_H

#include "analysis/relax/relax.h"
#include "exact/guess.h"
#include "exact/isa.h"

enum { COLUMN_ERROR, COLUMN_CONSTANT, COLUMN_INPUTS };
enum { COLUMNS_AT_ONCE = 4 };

#define RELAX_HUGE 0x1p100
#define RELAX_TINY 0x1p-900

typedef struct {
    slong first, count; /* its rows: neurons, and then outputs */
    slong term_count;
    slong *sources;    /* the signals that it reads, each as LANES times its block, plus its lane */
    double *weights;   /* LANES for each */
    bool same_sources; /* as the block before, in the same layer */
    bool inputs_only;
    const crease_gap *gaps; /* for each row, or NULL */
    unsigned leaky;
    double bias[LANES], slope[LANES];
} relax_block;

typedef struct {
    size_t place; /* of its weights in a block */
    const double *values;
} relax_term;

typedef struct {
    double *values;
    slong *used;  /* per block, the columns from this one on are zero */
    bool *active; /* per lane of each block; false if the signal is surely 0 */
    relax_term *terms;
    crease_interval *ranges;

    /* The first `kept` layers have values that hold wherever they have these signs, and no
     * coordinate exceeds `reach`. */
    int8_t *signs;
    slong kept;
    double reach;

    const crease_ball *points;
    slong settled;
    slong point_count, columns, term_count;
    double *blur;   /* per input, the largest radius among the points */
    slong *origins; /* per symbol, the place of the neuron that may change sign */

    crease_guess game; /* with `mixture`, working memory of crease_relax_least */
    double *mixture;
    slong mixture_capacity;
} relax_worker;

struct crease_relaxation {
    const crease_net *net;
    slong block_count, stride, most_terms; /* a block's values take `stride` doubles */
    relax_block *blocks;
    slong *first_block; /* per layer, then for the outputs, and one more */
    slong *places;      /* of each signal, as in `sources` */
    crease_gap *gaps;
    slong symbols;
    bool of_slopes; /* x is then a direction in the unit ball of `norm`, and there are no biases */
    crease_norm norm;
    double gamma;
    bool (*pass)(const crease_relaxation *relaxation, relax_worker *worker, slong layer,
                 bool settled);
    int worker_count;
    relax_worker **workers; /* each made on first use */
};

/* A signal's value in column c is LANES * c further on. */
static inline const double *relax_values_at(const crease_relaxation *relaxation,
                                            const relax_worker *worker, slong place)
{
    return worker->values + place / LANES * relaxation->stride + place % LANES;
}

static inline const double *relax_output(const crease_relaxation *relaxation,
                                         const relax_worker *worker, slong output)
{
    return relax_values_at(relaxation, worker,
                           relaxation->first_block[relaxation->net->layers] * LANES + output);
}

/* Computes a layer's values from the earlier ones, and unless it is settled its ranges too. The
 * outputs are the last layer. Returns false past RELAX_HUGE. */
bool crease_relax_pass_portable(const crease_relaxation *relaxation, relax_worker *worker,
                                slong layer, bool settled);
bool crease_relax_pass_avx512(const crease_relaxation *relaxation, relax_worker *worker,
                              slong layer, bool settled);
bool crease_relax_pass_avx2(const crease_relaxation *relaxation, relax_worker *worker, slong layer,
                            bool settled);

#endif
