/* The faces of one region at a time, each with a point of its relative interior. */
#ifndef CREASE_ANALYSIS_CLAIMS_FACES_H
#define CREASE_ANALYSIS_CLAIMS_FACES_H

#include "analysis/regions/shape.h"
#include "engine/simplex/probe.h"

/* As crease_probe_face, but the point is a positive denominator and then dim numerators. */
typedef struct {
    slong dim;
    const bool *on_facet;
    const fmpz *point;
} crease_cell;

typedef bool (*crease_cell_visitor)(void *context, const crease_cell *cell);

/* In few dimensions faces are read off the region's vertices, which takes no linear program. In
 * many, where vertices are too numerous, the probe finds them. */
typedef struct {
    crease_shape shape;
    crease_probe *probe;
    slong vertex_dim; /* the most dimensions in which to use vertices */
} crease_face_finder;

/* All arguments are borrowed. */
void crease_face_finder_init(crease_face_finder *finder, const crease_row_maker *maker,
                             const crease_space *space, const crease_box *box);
void crease_face_finder_clear(crease_face_finder *finder);

/* Visits the faces that crease_probe_faces does, in some order, and returns as it does. */
bool crease_visit_faces(crease_face_finder *finder, const crease_region *region, bool owned,
                        crease_cell_visitor visit, void *context);

#endif
