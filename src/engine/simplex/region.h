/* The inside of a probe. */
#ifndef CREASE_ENGINE_SIMPLEX_REGION_H
#define CREASE_ENGINE_SIMPLEX_REGION_H

#include "engine/simplex/survey.h"

struct crease_probe {
    crease_system system;
    crease_screen screen; /* on a box */
    crease_survey survey; /* on R^d */
    crease_region region;
    crease_row_role *roles; /* of the neurons, and on R^d of the domain */
    slong *next_copy;       /* the next row that is a multiple of this one, or 0 */
    slong *facet_start, *facet_zeros;
    slong last_vanishing; /* the last neuron of sign 0, or -1 */
    fmpz *rates;          /* along a direction, laid out for crease_row_product */
};

/* The first neuron that vanishes on a facet. */
static inline slong crease_probe_facet_row(const crease_probe *probe, slong facet)
{
    return probe->facet_zeros[probe->facet_start[facet]];
}

/* Asks `relation` of every facet, and nothing else but the domain. */
void crease_probe_ask(crease_probe *probe, crease_relation relation);

/* The place of the first non-zero entry after the constant, in a row that is not constant. */
slong crease_probe_leading(crease_probe *probe, slong row);

#endif
