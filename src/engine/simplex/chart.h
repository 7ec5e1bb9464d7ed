/* A chart turns a domain into part of the cube on which the simplex works.
 *
 * A point z of [-1, 1]^dim stands for the input x whose homogeneous coordinates (w, w x) are the
 * `lift` forms at z. The domain is w > 1 for a box, whose walls thereby become the cube's own
 * bounds, and w > 0 for R^d. */
#ifndef CREASE_ENGINE_SIMPLEX_CHART_H
#define CREASE_ENGINE_SIMPLEX_CHART_H

#include <crease/box.h>
#include <crease/net.h>

#include "exact/rough.h"

typedef struct {
    slong dim, inputs, rank;
    bool boxed;
    crease_form *lift;  /* inputs + 1 of them */
    crease_form *image; /* the core's rank + 1 homogeneous coordinates, scaled to integers */
    double **rough;     /* image[k]'s weights over 2^shift[k], of 1-norm about 1 */
    slong *shift;
} crease_chart;

/* `projection` gives w and the core's inputs as forms in (w, w x), and has rank + 1 entries. */

/* All of R^d, through the inputs `kept`, which are scaled to balance net's weights. */
void crease_chart_init_whole(crease_chart *chart, const crease_net *net, const slong *kept,
                             const crease_form *projection, slong rank);

/* The box, or if `coarse` a part of it with one dimension for each neuron of the first layer:
 * each input is tied to the others that matter most to the same neuron. */
void crease_chart_init_box(crease_chart *chart, const crease_net *net, const crease_box *box,
                           bool coarse, const crease_form *projection, slong rank);
void crease_chart_clear(crease_chart *chart);

/* Write sign times a row of the core as a row in z, with dim + 1 entries. */
void crease_chart_exact_row(fmpz *row, const crease_chart *chart, const fmpz *core_row, int sign);
void crease_chart_rough_row(crease_rough *row, const crease_chart *chart, const fmpz *core_row,
                            int sign);

/* The input that z stands for. */
void crease_chart_point(fmpq *x, const crease_chart *chart, const fmpq *z);

#endif
