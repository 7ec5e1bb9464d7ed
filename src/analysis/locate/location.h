/* The inside of a location. */
#ifndef CREASE_ANALYSIS_LOCATE_LOCATION_H
#define CREASE_ANALYSIS_LOCATE_LOCATION_H

#include <crease/locate.h>

#include "base/table.h"

/* A region that holds points. */
typedef struct {
    slong points;
    slong degree; /* -1 until measured */
    bool bounded;
} crease_held;

struct crease_location {
    const crease_net *net;
    const crease_box *box;
    const crease_points *points;
    slong count;

    /* For each point. */
    crease_place *places;
    slong *region_of; /* or -1 */
    uint64_t *signs;  /* packed, keys.words apart */

    crease_table keys; /* the regions' packed signs */
    crease_held *regions;

    /* Label g's points are by_label[label_start[g]] .. by_label[label_start[g + 1] - 1]. */
    slong label_count, *label_start, *by_label;
};

/* labels.c: fills the last three fields. */
void crease_location_group_labels(crease_location *location);

/* Adds one region to counts. */
void crease_counts_add_region(crease_counts *counts, slong degree, bool bounded);

#endif
