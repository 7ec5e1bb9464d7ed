/* Proved bounds on the neurons and outputs over a node of the walk, by a linear relaxation of the
 * layers that are not settled there. It is how a consumer earns the right to skip the node. To
 * bound a combination of outputs, make it an output. kernel.h derives the error bounds. */
#ifndef CREASE_ANALYSIS_RELAX_RELAX_H
#define CREASE_ANALYSIS_RELAX_RELAX_H

#include <crease/cursor.h>

typedef struct crease_relaxation crease_relaxation;

typedef struct {
    double low, high;
} crease_interval;

/* Borrows net. `workers` threads may use the result at once, each under its own number. Each takes
 * memory for about dim + 30 doubles a neuron. */
crease_relaxation *crease_relaxation_new(const crease_net *net, int workers);
void crease_relaxation_free(crease_relaxation *relaxation);

/* Bounds the network on the convex hull of `count` >= 1 points, dim balls apart, on which the first
 * `settled` neurons, whole layers of them, have the given signs or vanish. Lends an interval for
 * each neuron, before its activation, and then for each output; those of the settled neurons mean
 * nothing. Returns NULL if the numbers are too large for doubles. The result depends on the
 * arguments and the instruction set alone, and lasts until the worker's next call. */
const crease_interval *crease_relax_hull(crease_relaxation *relaxation, int worker,
                                         const crease_ball *points, slong count,
                                         const int8_t *signs, slong settled);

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

/* Bounds the output on the hull of points that lie in the band's own hull. An end may be
 * infinite. */
crease_interval crease_band_range(const crease_band *band, slong dim, const crease_ball *points,
                                  slong count);

#endif
