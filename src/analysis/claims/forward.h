/* The signs of a network at a point of a face, by a forward pass through its weights. */
#ifndef CREASE_ANALYSIS_CLAIMS_FORWARD_H
#define CREASE_ANALYSIS_CLAIMS_FORWARD_H

#include <crease/cursor.h>

#include "network/rows.h"

/* In place of a sign that doubles do not prove. */
enum { CREASE_SIGN_OPEN = 2 };

typedef struct crease_forward_block crease_forward_block;

/* One thread's copy of a network, and its latest pass. */
typedef struct {
    const crease_net *net;
    int8_t *signs;

    bool in_range; /* whether every weight is of a size that the error bound covers */
    double gamma;
    slong block_count;
    crease_forward_block *blocks;
    double *factors;         /* per neuron: its slope, then 1 */
    double *values, *masses; /* per signal */

    crease_row_maker maker; /* made, with `integers`, for the first exact pass */
    fmpz *integers;
} crease_forward;

/* Borrows net. */
void crease_forward_init(crease_forward *forward, const crease_net *net);
void crease_forward_clear(crease_forward *forward);

/* That the point lies in the closure of the region with these signs, and on the plane where that
 * region's affine function for neuron i vanishes if on_plane[i]. */
typedef struct {
    const int8_t *signs;
    const bool *on_plane;
} crease_construction;

/* Sets each sign that doubles prove for a point in these balls, and returns whether that is all of
 * them. `known` may be NULL. */
bool crease_forward_rough(crease_forward *forward, const crease_ball *point,
                          const crease_construction *known);

/* Sets every sign, in integers. The point is a positive denominator and then its numerators. */
void crease_forward_exact(crease_forward *forward, const fmpz *point);

/* The vertices and rays that a cursor lends. */
typedef struct {
    const crease_ball *vertices, *rays;
    slong dim, vertex_count, ray_count;
} crease_hull;

/* Fails as crease_cursor_generators does. */
crease_status crease_hull_read(crease_hull *hull, crease_cursor *cursor, slong dim,
                               crease_error *err);

/* Sets point to balls round the mean of some vertices plus the sum of some rays. `chosen` lists
 * `count` generators in increasing order, or is NULL for the first so many. */
void crease_hull_point(crease_ball *point, const crease_hull *hull, const slong *chosen,
                       slong count);

#endif
