/* A region's closure as a polyhedron in the network's own inputs. */
#ifndef CREASE_ANALYSIS_REGIONS_SHAPE_H
#define CREASE_ANALYSIS_REGIONS_SHAPE_H

#include <crease/cursor.h>

#include "network/rows.h"

/* Rows are dim + 1 integers apart, with the constant first. */
typedef struct {
    const crease_row_maker *maker; /* borrowed, as is box */
    const crease_box *box;
    slong dim;
    fmpz *rows;       /* of every neuron and output, as in network/rows.h */
    slong degree;     /* half-space f < degree is facet f; the walls follow */
    slong count;      /* of half-spaces; none is redundant */
    fmpz *halfspaces; /* each is >= 0 on the region, in lowest terms */
    slong capacity;
} crease_shape;

/* A shape may be set again and again. region may come from either engine or from a probe. */
void crease_shape_init(crease_shape *shape, const crease_row_maker *maker, const crease_box *box);
void crease_shape_clear(crease_shape *shape);

/* Sets `rows` alone, which is enough for crease_shape_map. */
void crease_shape_set_rows(crease_shape *shape, const int8_t *signs);
void crease_shape_set(crease_shape *shape, const crease_region *region);

/* Sets a half-space for every neuron that is not zero and every wall, for crease_shape_write_ine.
 */
void crease_shape_set_redundant(crease_shape *shape, const int8_t *signs);

/* Writes the affine function that an output is on the region: dim + 1 entries, the bias first. */
void crease_shape_map(fmpq *map, const crease_shape *shape, slong output);

/* The polyhedron is the hull of the vertices, plus the cone of the rays, plus the span of the
 * lines. If there are lines, a "vertex" is a point of a minimal face. All are dim entries apart,
 * and the vertices and the rays are each in lexicographic order. */
typedef struct {
    slong dim, vertex_count, ray_count, line_count;
    fmpq *vertices, *rays, *lines;
} crease_generators;

/* Fails with CREASE_ELIMIT past the limits above. Clear the generators either way. */
crease_status crease_shape_generators(crease_generators *generators, const crease_shape *shape,
                                      crease_error *err);
void crease_generators_clear(crease_generators *generators);

/* The volume of a bounded shape with these generators. */
void crease_shape_volume(fmpq_t volume, const crease_shape *shape,
                         const crease_generators *generators);

/* Encloses the radius of the largest ball inside, to about the precision of `low`. Both ends are
 * infinite if balls of any size fit. */
void crease_shape_inradius(mpfr_t low, mpfr_t high, const crease_shape *shape);

/* Encloses the Frobenius norm of the linear part of the region's affine map. */
void crease_shape_norm(mpfr_t low, mpfr_t high, const crease_shape *shape);

/* Writes the half-spaces in the .ine format of lrslib and cddlib. */
void crease_shape_write_ine(FILE *stream, const crease_shape *shape);

#endif
