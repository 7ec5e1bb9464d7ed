/* Sorting the rows of a region of a box into facets and redundant rows, as far as doubles can
 * prove it. */
#ifndef CREASE_ENGINE_SIMPLEX_SCREEN_H
#define CREASE_ENGINE_SIMPLEX_SCREEN_H

#include "engine/simplex/system.h"

typedef enum {
    CREASE_ROW_UNDECIDED,
    CREASE_ROW_VANISHES, /* on the whole region */
    CREASE_ROW_CLEAR,    /* it vanishes nowhere on the region's closure, within the domain */
    CREASE_ROW_CLOSE,    /* redundant, but it may vanish on a face of lower dimension */
    CREASE_ROW_COPY,     /* a multiple of an earlier row */
    CREASE_ROW_FACET
} crease_row_role;

typedef struct {
    slong row;
    double inside, outside; /* its values at the centre, and at the end of the latest ray */
    bool working;
} crease_screen_row;

/* Working memory. A zeroed screen is ready for use. */
typedef struct {
    crease_guess known;
    crease_screen_row *rows;
    slong count, capacity;
} crease_screen;

void crease_screen_clear(crease_screen *screen);

/* Gives each neuron of a freshly loaded system a role: undecided, vanishing, clear or facet. No
 * other row is a multiple of one that is called a facet here. */
void crease_screen_rows(crease_row_role *roles, crease_screen *screen, crease_system *system);

#endif
