/* The regions of a network of one or two inputs on a box, as exact polygons. */
#ifndef CREASE_REPORT_PLANE_H
#define CREASE_REPORT_PLANE_H

#include <crease/net.h>
#include <crease/run.h>

#include "report/polygon.h"
#include <crease/json.h>

#define CREASE_MAX_DRAWN_REGIONS 1000000

/* An edge is labelled with the first neuron that changes sign across it. */
typedef struct {
    crease_polygon polygon;
    slong degree;         /* the tiles that share an edge with it */
    fmpq *slope_squared;  /* of a region: the sum of the squares in its Jacobian */
    slong region, winner; /* of a piece: the region that it lies in, and its class */
} crease_tile;

/* The edge that two tiles share, from a corner of the first to its next. */
typedef struct {
    slong tiles[2];
    const crease_corner *from, *to;
} crease_border;

typedef struct {
    slong count, capacity, border_count;
    crease_tile *tiles;
    crease_border *borders; /* in order of their tiles, the lower of which is first */
} crease_tiling;

/* The pieces are the regions cut further by class, region after region. The class is the first
 * largest output or, if there is only one, 1 where that is positive and 0 elsewhere. */
typedef struct {
    crease_tiling regions, pieces;
} crease_plane;

/* Finds the regions, in the order of their sign sequences, and with `classes` the pieces. One input
 * gives strips of height 1. Fails with CREASE_ESHAPE on more inputs, with CREASE_ELIMIT past the
 * limit above, and with CREASE_ESTOPPED. Clear plane either way. */
crease_status crease_plane_init(crease_plane *plane, const crease_net *net, const crease_box *box,
                                bool classes, const crease_run *run, crease_error *err);
void crease_plane_clear(crease_plane *plane);

/* Only counts the regions. box may be NULL. Fails as crease_count does, and with CREASE_ELIMIT as
 * soon as the limit above is passed. */
crease_status crease_count_drawable(slong *regions, const crease_net *net, const crease_box *box,
                                    const crease_run *run, crease_error *err);

/* plane_sheet.c: fills an empty sheet with a row for each region. */
void crease_sheet_add_regions(json_t *sheet, const crease_plane *plane);

#endif
