/* A breadth-first search of the regions, in an order that does not depend on the threads: by the
 * first region that has them as a neighbour, then by its facets. */
#ifndef CREASE_ENGINE_SIMPLEX_FLOOD_H
#define CREASE_ENGINE_SIMPLEX_FLOOD_H

#include "engine/simplex/probe.h"

/* Regions are examined in batches, and a region's slot is its place in the batch. */
#define CREASE_FLOOD_SLOTS 1024

typedef struct {
    slong number, distance; /* in the order of the search, and in facets from its start */
    slong slot;
    int worker;
    crease_probe *probe; /* with the region loaded */
    const crease_region *region;
} crease_step;

typedef struct {
    const crease_space *space;
    const fmpq *from; /* as for crease_space_locate */
    slong limit;      /* the most regions to visit, or 0 for all */
    slong batch;      /* the most to examine before delivering any, or 0 for CREASE_FLOOD_SLOTS */
    const crease_run *run;
    /* Examining is done by several threads at once; returning false stops the search. */
    bool (*examine)(void *context, const crease_step *step);
    /* Delivery follows in order, on the calling thread, and may be NULL. */
    bool (*deliver)(void *context, slong slot);
    void *context;
} crease_flood;

/* Sets *visited to the number of regions delivered. Fails with CREASE_ESTOPPED if any is left
 * out, whether by the limit, a callback or a stop, and with CREASE_ELIMIT if the table is full. */
crease_status crease_flood_run(slong *visited, const crease_flood *walk, crease_error *err);

#endif
