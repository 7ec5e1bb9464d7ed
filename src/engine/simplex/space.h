/* What is prepared once for a network and a domain. */
#ifndef CREASE_ENGINE_SIMPLEX_SPACE_H
#define CREASE_ENGINE_SIMPLEX_SPACE_H

#include "engine/simplex/probe.h"
#include "engine/simplex/sketch.h"
#include "network/forward.h"

/* A box of far more inputs than the network has first-layer neurons is `wide`. It lies between
 * two domains that are much cheaper to solve on: a coarse part of it, and all of R^d. */
enum { CREASE_CHART_DOMAIN, CREASE_CHART_INNER, CREASE_CHART_OUTER, CREASE_CHARTS };

/* From this rank on, exact pivots are too dear to use while doubles may do. */
enum { CREASE_HIGH_RANK = 32 };

/* The network depends on x only through `rank` linear forms, and the core is the network as a
 * function of those. Regions are worked out on the core. */
struct crease_space {
    const crease_net *net;
    const crease_box *box;
    slong rank;
    crease_net core;
    crease_form *projection; /* see chart.h; on R^d it holds only where the dropped inputs are 0 */
    crease_row_maker maker, core_maker;
    crease_rounded_core rounded; /* on R^d */
    slong *kept;                 /* inputs on which the rank is attained */
    bool lofty; /* on R^d, the chart's inputs are the core's, and not the network's */
    bool wide;
    int chart_count;
    crease_chart charts[CREASE_CHARTS];
};

/* Writes the input that a point of a chart stands for. */
void crease_space_point(fmpq *x, const crease_space *space, int chart, const fmpq *z);

/* Gives each zero among the signs at a point its sign after a step of (e, e^2, ...), for an
 * infinitesimal e. Returns whether they all stay zero, that is, whether the point is in a region.
 */
bool crease_step_off_creases(int8_t *signs, const crease_row_maker *maker);

#endif
