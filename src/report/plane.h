/* The regions of a network of two inputs on a box, as polygons to draw. */
#ifndef CREASE_REPORT_PLANE_H
#define CREASE_REPORT_PLANE_H

#include <crease/walk.h>

#include "network/domain.h"
#include "report/figure.h"

#define CREASE_WALL (-1)

/* A corner, and the edge from it to the next. */
typedef struct {
    crease_xy at; /* as shares of the box's sides, each within 2^-23 of the truth */
    slong vertex; /* the cursor's number */
    slong plane;  /* the same, of the edge */
    slong neuron; /* the first that changes sign across the edge, or CREASE_WALL */
    slong across; /* if asked for: the tile on its other side, or CREASE_WALL */
    bool owned;   /* that neuron is negative here, so this is one side of each inner edge */
} crease_corner;

typedef struct {
    slong count;
    crease_corner *corners; /* going round, one way or the other */
    slong region, winner;   /* of a piece: the region that it lies in, and its class */
    slong degree;           /* the tiles that share an edge with it */
    fmpq slope;             /* if asked for: the norm of its Jacobian, to a relative 2^-23 */
    json_t *numbers;        /* if asked for: its exact slope, area and corners */
} crease_tile;

/* In the order of the sign sequences, and then of the classes. */
typedef struct {
    slong count, capacity;
    crease_tile *tiles;
} crease_tiling;

typedef struct {
    const crease_domain *domain; /* a box of two free inputs */
    bool by_class;               /* the tiles are the pieces into which classes cut the regions */
    bool slopes, numbers, across;
    slong limit; /* on the tiles, or 0 */
    const crease_run *run;
} crease_tiling_options;

/* Fails as crease_walk does, and with CREASE_ELIMIT. Clear tiling either way; a zeroed one too. */
crease_status crease_tiling_init(crease_tiling *tiling, const crease_tiling_options *options,
                                 crease_error *err);
void crease_tiling_clear(crease_tiling *tiling);

/* The one message for a picture of too many regions, and CREASE_ELIMIT. */
crease_status crease_refuse_crowd(crease_error *err);

/* outline.c */

/* A box of two dimensions, and the doubles nearest to its ends and sides. */
typedef struct {
    const crease_box *box;
    double low[2], side[2];
    bool resolved[2]; /* whether doubles are fine enough along that side */
} crease_frame;

crease_frame crease_frame_of(const crease_box *box);

/* Sets the tile's corners, but for `across`, and its degree. */
crease_status crease_tile_outline(crease_tile *tile, crease_cursor *cursor,
                                  const crease_frame *frame, crease_error *err);

/* The Frobenius norm of the Jacobian: as a tile holds it, or so that it rounds as the truth does.
 */
crease_status crease_rough_slope(fmpq_t slope, crease_cursor *cursor, slong outputs,
                                 crease_error *err);
crease_status crease_exact_slope(fmpq_t slope, crease_cursor *cursor, slong outputs,
                                 crease_error *err);

/* plane_sheet.c */

/* Sets the numbers of a tile that has its outline. */
crease_status crease_tile_numbers(crease_tile *tile, crease_cursor *cursor,
                                  const crease_domain *domain, crease_error *err);

/* Fills an empty sheet with a row for each region, unless it is stopped. pieces may be empty. */
void crease_sheet_add_regions(json_t *sheet, const crease_tiling *regions,
                              const crease_tiling *pieces, const crease_run *run);

#endif
