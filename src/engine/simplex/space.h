/* What is prepared once for a network and a domain. */
#ifndef CREASE_ENGINE_SIMPLEX_SPACE_H
#define CREASE_ENGINE_SIMPLEX_SPACE_H

#include "engine/simplex/chart.h"
#include "engine/simplex/probe.h"
#include "network/rows.h"

/* A box of far more inputs than the network has first-layer neurons is `wide`. It lies between
 * two domains that are much cheaper to solve on: a coarse part of it, and all of R^d. */
enum { CREASE_CHART_DOMAIN, CREASE_CHART_INNER, CREASE_CHART_OUTER, CREASE_CHARTS };

/* The network depends on x only through `rank` linear forms, and the core is the network as a
 * function of those. Regions are worked out on the core. */
struct crease_space {
    const crease_net *net;
    const crease_box *box;
    slong rank;
    crease_net core;
    crease_form *projection; /* see chart.h; on R^d it holds only where the dropped inputs are 0 */
    crease_row_maker maker, core_maker;
    bool wide;
    int chart_count;
    crease_chart charts[CREASE_CHARTS];
};

/* Sets values[i] to neuron i's row times `vector`, given the same for the neurons that it reads. */
void crease_row_product(fmpz *values, const crease_row_maker *maker, slong i, const int8_t *signs,
                        const fmpz *vector);

/* Writes the sign of each neuron at a point. */
void crease_signs_at(int8_t *signs, const crease_row_maker *maker, const fmpq *point);

/* Gives each zero among those its sign after a step of (e, e^2, ...), for an infinitesimal e.
 * Returns whether they all stay zero, that is, whether the point is in a region. */
bool crease_step_off_creases(int8_t *signs, const crease_row_maker *maker);

#endif
