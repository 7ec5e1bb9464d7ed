/* The affine span of a slice's points, with axes on it. */
#ifndef CREASE_NETWORK_SPAN_H
#define CREASE_NETWORK_SPAN_H

#include <crease/number.h>

typedef struct {
    slong count, dim;
    fmpq *frame;    /* count points: the origin, and the end of each axis */
    fmpq *edges;    /* from the origin to each other point that was given */
    fmpq *products; /* the frame's points as their dot products with the edges */
    fmpq *anchors;  /* the coordinates of the given points */
} crease_span;

/* Copies count >= 2 points, and takes them as the frame. A zeroed span may be cleared. */
void crease_span_init(crease_span *span, const fmpq *points, slong count, slong dim);
void crease_span_clear(crease_span *span);

/* Makes the axes orthogonal, and of length 1 within 2^-31. Dependent points stay dependent. */
void crease_span_orthonormalise(crease_span *span);

/* Sets the products and the anchors, once the frame is final and known to be independent. */
void crease_span_settle(crease_span *span);

/* Writes the coordinates of the point of the span that is nearest to `point`. */
void crease_span_project(fmpq *t, const crease_span *span, const fmpq *point);

#endif
