/* Convex polygons with exact corners. */
#ifndef CREASE_REPORT_POLYGON_H
#define CREASE_REPORT_POLYGON_H

#include <crease/box.h>

#define CREASE_WALL (-1)

/* The point (at[1], at[2]) / at[0], with at[0] > 0 and no common factor. */
typedef struct {
    fmpz at[3];
    slong edge; /* the label of the edge from here to the next corner */
} crease_corner;

/* It has an interior, and its corners go anticlockwise, no three on a line. */
typedef struct {
    slong count;
    crease_corner *corners;
} crease_polygon;

/* A box of two dimensions, with edges labelled CREASE_WALL. An interval gets the height 1. */
void crease_polygon_init_box(crease_polygon *polygon, const crease_box *box);
void crease_polygon_init_copy(crease_polygon *polygon, const crease_polygon *from);
void crease_polygon_clear(crease_polygon *polygon);

/* A line is the three integers of line[0] + line[1] x + line[2] y. Returns the sign that it has
 * inside polygon, or CREASE_BOTH_SIDES. */
#define CREASE_BOTH_SIDES 2
int crease_polygon_side(const crease_polygon *polygon, const fmpz *line);

/* Keeps the part on one side (-1 or 1) of a line that has both, labelling the new edge. */
void crease_polygon_cut(crease_polygon *polygon, const fmpz *line, int side, slong label);

/* Coordinate 0 or 1 of a corner. */
void crease_corner_coordinate(fmpq_t value, const crease_corner *corner, int axis);

void crease_polygon_area(fmpq_t area, const crease_polygon *polygon);

#endif
