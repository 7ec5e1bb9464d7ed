/* The inside of a list of points. */
#ifndef CREASE_FORMATS_POINTS_H
#define CREASE_FORMATS_POINTS_H

#include <crease/points.h>

#define CREASE_MAX_POINT_BYTES ((size_t)1 << 30)

struct crease_points {
    slong count, dim;
    fmpq *coordinates; /* dim apart */
    char **labels;     /* one per point, as the file spells it, or NULL */
    slong *rows;       /* where each point stands in the file, from 1 */
};

#endif
