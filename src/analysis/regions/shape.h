/* A region as half-spaces in the free inputs, and the measures that take square roots. */
#ifndef CREASE_ANALYSIS_REGIONS_SHAPE_H
#define CREASE_ANALYSIS_REGIONS_SHAPE_H

#include "cell/cursor.h"

/* Rows are dim + 1 integers apart, with the constant first. Each is >= 0 on the region. */
typedef struct {
    const crease_domain *domain;
    const crease_box *box;
    slong dim;
    slong degree; /* half-space f < degree is facet f; the walls follow */
    slong count;
    fmpz *halfspaces;
    slong capacity;
} crease_shape;

/* Initialises the half-spaces that the cursor's region needs, in lowest terms or, if `redundant`,
 * one for every neuron that is not zero and every wall. */
void crease_shape_init(crease_shape *shape, crease_cursor *cursor, bool redundant);
void crease_shape_clear(crease_shape *shape);

/* Writes a half-space over all the inputs, into zeroed numbers. */
void crease_shape_whole_row(fmpq *row, const crease_shape *shape, slong i);

/* Encloses the radius of the largest ball inside, to about the precision of `low`. Both ends are
 * infinite if balls of any size fit. */
void crease_shape_inradius(mpfr_t low, mpfr_t high, const crease_shape *shape);

/* Encloses the Frobenius norm of the linear part of the region's affine map. */
void crease_map_norm(mpfr_t low, mpfr_t high, crease_cursor *cursor);

#endif
