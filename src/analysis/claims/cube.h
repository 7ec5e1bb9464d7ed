/* Networks whose graph is a cube. */
#ifndef CREASE_ANALYSIS_CLAIMS_CUBE_H
#define CREASE_ANALYSIS_CLAIMS_CUBE_H

#include <crease/search.h>

/* Fails as crease_net_cube does on these sizes. */
crease_status crease_check_cube(slong dim, slong order, crease_error *err);

#endif
