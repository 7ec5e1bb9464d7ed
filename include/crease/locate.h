/* The regions that hold given points, found without enumerating the others. */
#ifndef CREASE_LOCATE_H
#define CREASE_LOCATE_H

#include <crease/engine.h>
#include <crease/points.h>

CREASE_BEGIN_DECLS

/* The most regions that a nearest-first comparison may be asked for. */
#define CREASE_MAX_NEAREST 1000000000

/* Never changes, so threads may share one. */
typedef struct crease_location crease_location;

/* Zeroed options, or NULL, work on all of R^d with one thread. */
typedef struct {
    const crease_box *box;
    bool signs_only; /* skip degrees and boundedness, which take linear programs */
    const crease_run *run;
} crease_locate_options;

/* Sets *location to a new result, which borrows net, points and the box. Points have a coordinate
 * for each input, fixed ones too. Fails with CREASE_ESHAPE if they or the box have another number,
 * and *location is then NULL. After CREASE_ESTOPPED it holds what was reached. Time for the signs:
 * one exact forward pass for each point. */
crease_status crease_locate(crease_location **location, const crease_net *net,
                            const crease_points *points, const crease_locate_options *options,
                            crease_error *err);
void crease_location_free(crease_location *location);

/* A neuron that is zero on a whole region makes no crease there. */
typedef enum {
    CREASE_IN_REGION,
    CREASE_ON_CREASE,
    CREASE_OUTSIDE,
    CREASE_NOT_REACHED
} crease_place;

/* The place of one point. Fails as crease_locate does. */
crease_status crease_place_of(crease_place *place, const crease_net *net, const crease_box *box,
                              const fmpq *point, crease_error *err);

/* The converse: writes a point of the region that has these signs, one for each neuron. Fails with
 * CREASE_EINPUT if there is no such region, and with CREASE_ESHAPE if the box does not fit. */
crease_status crease_point_of(fmpq *point, const crease_net *net, const crease_box *box,
                              const int8_t *signs, crease_error *err);

/* "region", "crease", "outside" or "not reached". */
const char *crease_place_name(crease_place place);

/* How many points have this place. */
slong crease_location_total(const crease_location *location, crease_place place);

/* Of point k, from 0. One that does not exist counts as not reached. */
crease_place crease_location_place(const crease_location *location, slong k);

/* Writes the sign of each neuron at the point, or returns false if it was not reached. */
bool crease_location_signs(int8_t *signs, const crease_location *location, slong k);

/* The number of its region, counted from 0 in the order of their first points, or -1. */
slong crease_location_region(const crease_location *location, slong k);

/* Its region's degree, or -1 if it has no region or that was not measured; and, where there is a
 * degree, whether the region is bounded. */
slong crease_location_degree(const crease_location *location, slong k);
bool crease_location_bounded(const crease_location *location, slong k);

/* The number of points in the region that has these signs. Time: O(neurons). */
slong crease_location_points_in(const crease_location *location, const int8_t *signs);

/* The distinct labels are numbered from 0, in natural order: "2" before "10". The name of one that
 * does not exist is NULL. */
slong crease_location_label_count(const crease_location *location);
const char *crease_location_label(const crease_location *location, slong label);

/* Each of the next three is about the points that have one label, or all of them. */
#define CREASE_ALL_LABELS (-1)
slong crease_location_points(const crease_location *location, slong label);

/* The distinct regions that hold one of them, measured or not. */
slong crease_location_regions(const crease_location *location, slong label);

/* Replaces counts by those of the measured ones. They are complete if nothing is missing. */
void crease_location_counts(crease_counts *counts, const crease_location *location, slong label);

/* Zeroed options, or NULL, compare with all regions. */
typedef struct {
    slong limit;      /* if positive, only this many: the nearest in the connectivity graph */
    const fmpq *from; /* to this point; NULL is the first that has a region */
    const crease_run *run;
} crease_compare_options;

/* Replaces `searched` by the counts of those regions, complete if there are no others, and the
 * other two, which may be NULL, by the counts of those among them with a point and without. With a
 * limit, `generic` is not decided, and is false. Fails as crease_walk does, but not for reaching
 * the limit. */
crease_status crease_location_compare(crease_counts *searched, crease_counts *with_data,
                                      crease_counts *without_data, const crease_location *location,
                                      const crease_compare_options *options, crease_error *err);

/* Writes a row for each point. An error of the stream is left for whoever closes it. */
crease_status crease_location_write_csv(FILE *stream, const crease_location *location,
                                        crease_error *err);

CREASE_END_DECLS

#endif
