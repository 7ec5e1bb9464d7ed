/* The facets of a pointed cone, from one walk along the edges of its section.
 *
 * The walk is the primal simplex in doubles, and lowers one open row after another. A row that it
 * meets is proposed as a facet, and one that is least at the present vertex as clear. Only the
 * proofs of rough.h decide, so no threshold here can change an answer. */
#ifndef CREASE_EXACT_TOUR_H
#define CREASE_EXACT_TOUR_H

#include "exact/rough.h"

typedef struct crease_tour crease_tour;

/* Working memory for systems of this size. */
crease_tour *crease_tour_new(slong count, slong dim);
void crease_tour_free(crease_tour *tour);

/* The cone's rows have no constants, and are asked to be positive or are ignored. The last row is
 * overwritten with a section. A row that is proved positive on all of the closed cone but its apex
 * becomes ignored, and one that is proved able to be negative alone is marked in `facets`. Rows
 * marked already are not tested. Returns how many rows are left with neither proof. */
slong crease_tour_run(bool *facets, crease_tour *tour, crease_rough_system *cone,
                      const crease_run *run);

#endif
