/* The regions that hold a set of points, found without enumerating the others. */
#ifndef CREASE_ANALYSIS_LOCATE_LOCATED_H
#define CREASE_ANALYSIS_LOCATE_LOCATED_H

#include "base/packed.h"
#include "base/table.h"
#include "engine/simplex/probe.h"
#include "formats/points.h"

/* Where a point in no region is. */
enum { CREASE_ON_CREASE = -1, CREASE_OUTSIDE = -2, CREASE_NOT_REACHED = -3 };

typedef struct {
    slong points;
    slong degree; /* -1 until measured */
    bool bounded;
} crease_held;

typedef struct {
    const crease_space *space; /* borrowed, as are the points */
    const crease_points *points;
    slong *place;       /* for each point, the number of its region, or one of the above */
    crease_table signs; /* of the regions, in the order of their first points */
    crease_held *regions;
    slong capacity;
} crease_located;

/* Finds each point's region. Both return false if they were stopped before the end. */
bool crease_located_init(crease_located *located, const crease_space *space,
                         const crease_points *points, const crease_run *run);

/* Finds the degree and the boundedness of each of those regions. */
bool crease_located_measure(crease_located *located, const crease_run *run);
void crease_located_clear(crease_located *located);

/* The number of points in the region with these signs. */
slong crease_located_points_in(const crease_located *located, const int8_t *signs);

/* Replaces counts by those of the distinct measured regions that hold a chosen point. `chosen` has
 * a flag for each point, or is NULL for all. */
void crease_located_counts(crease_counts *counts, const crease_located *located,
                           const bool *chosen);

/* Counts the `limit` regions nearest to `from`, or all regions if limit is 0, and those among them
 * that hold a point. A NULL `from` is the first point that has a region. `all->complete` says
 * whether no region was left out. Fails with CREASE_ESTOPPED, but not for reaching the limit, or
 * with CREASE_ELIMIT. */
crease_status crease_located_compare(crease_counts *all, crease_counts *with_data,
                                     const crease_located *located, const fmpq *from, slong limit,
                                     const crease_run *run, crease_error *err);

#endif
