/* The regions that hold the points of one label, or of all. */
#include "analysis/locate/location.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "engine/counts.h"

static int compare_labels(const void *first, const void *second, void *points)
{
    return strverscmp(crease_points_label(points, *(const slong *)first),
                      crease_points_label(points, *(const slong *)second));
}

void crease_location_group_labels(crease_location *location)
{
    slong count = crease_points_label(location->points, 0) ? location->count : 0;
    slong *order = location->by_label = crease_alloc(count, sizeof(slong));
    void *points = (void *)location->points;
    location->label_start = crease_alloc(count + 1, sizeof(slong));
    for (slong k = 0; k < count; k++)
        order[k] = k;
    qsort_r(order, (size_t)count, sizeof(slong), compare_labels, points);
    for (slong k = 1; k <= count; k++)
        if (k == count || compare_labels(order + k - 1, order + k, points) != 0)
            location->label_start[++location->label_count] = k;
}

slong crease_location_label_count(const crease_location *location)
{
    return location ? location->label_count : 0;
}

const char *crease_location_label(const crease_location *location, slong label)
{
    if (label < 0 || label >= crease_location_label_count(location))
        return NULL;
    return crease_points_label(location->points, location->by_label[location->label_start[label]]);
}

slong crease_location_points(const crease_location *location, slong label)
{
    if (location && label == CREASE_ALL_LABELS)
        return location->count;
    if (!crease_location_label(location, label))
        return 0;
    return location->label_start[label + 1] - location->label_start[label];
}

void crease_counts_add_region(crease_counts *counts, slong degree, bool bounded)
{
    const fmpz one = 1;
    crease_counts_add_regions(counts, degree, &one);
    fmpz_add_ui(counts->bounded, counts->bounded, bounded);
}

/* Returns the number of the label's regions, and adds the measured ones to counts. */
static slong tally(crease_counts *counts, const crease_location *location, slong label)
{
    crease_table seen;
    crease_table_init(&seen, 1);
    crease_counts_reset(counts, 0);
    counts->complete = true;
    for (slong i = 0; i < crease_location_points(location, label); i++) {
        slong k = label < 0 ? i : location->by_label[location->label_start[label] + i];
        slong region = location->region_of[k], known = seen.count;
        counts->complete &= location->places[k] != CREASE_NOT_REACHED;
        if (region < 0 || crease_table_insert(&seen, &(uint64_t){(uint64_t)region}) < known)
            continue;
        const crease_held *held = location->regions + region;
        counts->complete &= held->degree >= 0;
        if (held->degree >= 0)
            crease_counts_add_region(counts, held->degree, held->bounded);
    }
    slong regions = seen.count;
    crease_table_clear(&seen);
    return regions;
}

slong crease_location_regions(const crease_location *location, slong label)
{
    crease_counts counts;
    crease_counts_init(&counts);
    slong regions = tally(&counts, location, label);
    crease_counts_clear(&counts);
    return regions;
}

void crease_location_counts(crease_counts *counts, const crease_location *location, slong label)
{
    if (counts)
        tally(counts, location, label);
}
