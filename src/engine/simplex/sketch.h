/* A region's rows on the chart of R^d, computed in doubles from layer to layer. Most regions then
 * need no integers at all. */
#ifndef CREASE_ENGINE_SIMPLEX_SKETCH_H
#define CREASE_ENGINE_SIMPLEX_SKETCH_H

#include "engine/simplex/chart.h"
#include "exact/tableau.h"

/* The core in doubles, each within 2^-53 of its size, or a NaN where it would be out of range. */
typedef struct {
    const crease_net *core;
    slong *start; /* neuron i's weights begin at start[i] */
    double *weight, *bias, *slope;
    double *scale; /* of each input: its row is this times a coordinate, when w's is z_0 */
} crease_rounded_core;

void crease_rounded_core_init(crease_rounded_core *rounded, const crease_net *core,
                              const crease_chart *chart);
void crease_rounded_core_clear(crease_rounded_core *rounded);

/* Each neuron's row, with its 1-norm and a bound on the 1-norm of its error. */
typedef struct {
    const crease_rounded_core *rounded;
    const crease_tableau_kernel *kernel;
    slong stride;
    double *rows, *norm, *error;
    const double **read;
    double *factors;
} crease_sketch;

void crease_sketch_init(crease_sketch *sketch, const crease_rounded_core *rounded);
void crease_sketch_clear(crease_sketch *sketch);

/* Computes neuron i's row from those of the neurons that it reads. */
void crease_sketch_row(crease_sketch *sketch, slong i, const int8_t *signs);

/* Writes that as a rough row, and returns true, if it is accurate and surely not constant. */
bool crease_sketch_rough(crease_rough *row, const crease_sketch *sketch, slong i);

#endif
