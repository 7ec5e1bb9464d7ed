/* Proved bounds on the neurons and outputs over a node of the walk, by a linear relaxation of the
 * layers that are not settled there. It is how a consumer earns the right to skip the node. To
 * bound a combination of outputs, make it an output. kernel.h derives the error bounds. */
#ifndef CREASE_ANALYSIS_RELAX_RELAX_H
#define CREASE_ANALYSIS_RELAX_RELAX_H

#include <crease/cursor.h>
#include <crease/extreme.h>

typedef struct crease_relaxation crease_relaxation;

typedef struct {
    double low, high;
} crease_interval;

/* Borrows net. `workers` threads may use the result at once, each under its own number. Each takes
 * memory for about dim + symbols + 10 doubles a neuron. The first `symbols` neurons that may change
 * sign are followed each on its own, which is tighter and slower. */
crease_relaxation *crease_relaxation_new(const crease_net *net, int workers, slong symbols);
void crease_relaxation_free(crease_relaxation *relaxation);

/* Bounds the network on the convex hull of `count` >= 1 points, dim balls apart, on which the first
 * `settled` neurons, whole layers of them, have the given signs or vanish. Lends an interval for
 * each neuron, before its activation, and then for each output; those of the settled neurons mean
 * nothing. One point with wide balls is a box. Returns NULL if the numbers are too large for
 * doubles. The result depends on the arguments and the instruction set alone, and lasts until the
 * worker's next call. */
const crease_interval *crease_relax_hull(crease_relaxation *relaxation, int worker,
                                         const crease_ball *points, slong count,
                                         const int8_t *signs, slong settled);

/* A gap is the output of one neuron, over a positive factor, less that of another with the same
 * slope. It stands in a network as a later neuron, whose form is the same difference before the
 * activation. So it is its form times something between 1 and the slope, and small if that is. */
typedef struct {
    slong neurons[2];
} crease_gap;

/* Takes the last `count` neurons, whole layers that are never settled, for these gaps. */
void crease_relaxation_add_gaps(crease_relaxation *relaxation, const crease_gap *gaps, slong count);

/* A relaxation of derivatives instead, along the directions of norm at most 1. */
crease_relaxation *crease_relaxation_of_slopes(const crease_net *net, int workers, slong symbols,
                                               crease_norm norm);

/* Bounds those derivatives, as bands in the direction, on all the regions that agree with `signs`.
 * After the first `settled` of them, 0 allows either sign. Returns false past the doubles. */
bool crease_relax_slopes(crease_relaxation *relaxation, int worker, const int8_t *signs,
                         slong settled);

/* What a relaxation found for one output, in a form that is cheap to apply to any part of the hull:
 * the output is within `slack` of an affine function. */
typedef struct {
    double slack, constant, weights[];
} crease_band;

static inline size_t crease_band_size(slong dim)
{
    return sizeof(crease_band) + (size_t)dim * sizeof(double);
}

/* Writes an output's band from the worker's last crease_relax_hull, which must have succeeded. */
void crease_relax_band(crease_band *band, const crease_relaxation *relaxation, int worker,
                       slong output);

/* The next two also continue from the worker's last relaxation. */

/* An upper bound on the least of several outputs on the hull, or infinity. It looks for a weighted
 * mean of them that is negative everywhere, though each alone may not be. */
double crease_relax_least(crease_relaxation *relaxation, int worker, const slong *outputs,
                          slong count);

/* An estimate of how much of an output's slack is due to each side of a box. For output -1, every
 * neuron that may change sign counts alike. */
void crease_relax_blame(double *blame, const crease_relaxation *relaxation, int worker,
                        slong output, const crease_ball *box);

/* Bounds the output on the hull of points that lie in the band's own hull. An end may be
 * infinite. */
crease_interval crease_band_range(const crease_band *band, slong dim, const crease_ball *points,
                                  slong count);

#endif
