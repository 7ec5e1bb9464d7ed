/* The analytic centre of a polytope in the cube, and points near it that break one row each.
 *
 * At the centre each row has a ray, which changes it most for the least relative change in all the
 * rows and walls. In many dimensions a few steps along such rays usually lead across a facet, which
 * saves a linear program. Like guess.h this only proposes points, and decides nothing. */
#ifndef CREASE_EXACT_CENTRE_H
#define CREASE_EXACT_CENTRE_H

#include "exact/rough.h"

typedef struct crease_centre crease_centre;

/* Moves z towards the centre of the rows that are asked to be positive. It must be strictly inside
 * those and the cube, and stays so but for rounding. Each step costs count^2 (count + dim).
 * Returns NULL after a stop, or if doubles cannot follow. */
crease_centre *crease_centre_find(double *z, const crease_rough_system *system,
                                  const crease_run *run);
void crease_centre_free(crease_centre *centre);

/* Writes a point of the cube at which, with luck, this one of those rows alone is negative. */
void crease_centre_aim(double *end, crease_centre *centre, slong row);

#endif
