/* The regions with points against the others. */
#include "analysis/locate/location.h"

#include <crease/walk.h>

#include "base/fail.h"
#include "engine/counts.h"

typedef struct {
    const crease_location *location;
    crease_counts *with_data;
    crease_counts *searched; /* NULL if the walk counts those itself */
} comparison;

static crease_status note_region(void *context, crease_cursor *cursor, crease_error *err)
{
    (void)err;
    const comparison *self = context;
    slong points = crease_location_points_in(self->location, crease_cursor_signs(cursor));
    if (points > 0 || self->searched) {
        const crease_region *region = crease_cursor_region(cursor);
        crease_held *held = crease_cursor_emit(cursor, sizeof *held);
        *held = (crease_held){points, region->degree, region->bounded};
    }
    return CREASE_OK;
}

static crease_status count_noted(void *context, const void *record, size_t size, crease_error *err)
{
    (void)size, (void)err;
    const crease_held *held = record;
    const comparison *self = context;
    if (held->points > 0)
        crease_counts_add_region(self->with_data, held->degree, held->bounded);
    if (self->searched)
        crease_counts_add_region(self->searched, held->degree, held->bounded);
    return CREASE_OK;
}

static const fmpq *first_in_a_region(const crease_location *location)
{
    slong k = 0;
    while (k < location->count && location->places[k] != CREASE_IN_REGION)
        k++;
    return crease_points_at(location->points, k);
}

static crease_status search(crease_counts *searched, crease_counts *with_data,
                            const crease_location *location, const crease_compare_options *options,
                            crease_error *err)
{
    crease_walk_options walk = {.box = location->box, .run = options->run};
    if (options->limit > 0) {
        walk.nearest_first = true;
        walk.from = options->from ? options->from : first_in_a_region(location);
        walk.limit = options->limit;
    }
    /* A walk that counts also decides genericity, for which a search would visit every face. */
    comparison self = {location, with_data, walk.nearest_first ? searched : NULL};
    crease_counts_reset(searched, 0);
    /* Among all regions, those with points may be known already. */
    crease_location_counts(with_data, location, CREASE_ALL_LABELS);
    bool known = with_data->complete && !walk.nearest_first;
    if (!known) {
        crease_counts_reset(with_data, 0);
        walk.leaf = note_region;
        walk.deliver = count_noted;
        walk.context = &self;
    }
    crease_status status = crease_walk(self.searched ? NULL : searched, location->net, &walk, err);
    if (self.searched) {
        searched->complete = status == CREASE_OK;
        searched->generic = false;
    }
    if (status == CREASE_ESTOPPED && walk.nearest_first && !crease_run_stopped(walk.run) &&
        fmpz_equal_si(searched->regions, walk.limit))
        return CREASE_OK;
    return status;
}

static void subtract(crease_counts *rest, const crease_counts *all, const crease_counts *part)
{
    fmpz_t regions;
    fmpz_init(regions);
    crease_counts_reset(rest, 0);
    for (slong k = 0; k < all->degree_count; k++) {
        fmpz_set(regions, all->degrees + k);
        if (k < part->degree_count)
            fmpz_sub(regions, regions, part->degrees + k);
        crease_counts_add_regions(rest, k, regions);
    }
    fmpz_sub(rest->bounded, all->bounded, part->bounded);
    rest->complete = all->complete;
    fmpz_clear(regions);
}

crease_status crease_location_compare(crease_counts *searched, crease_counts *with_data,
                                      crease_counts *without_data, const crease_location *location,
                                      const crease_compare_options *options, crease_error *err)
{
    crease_compare_options chosen = options ? *options : (crease_compare_options){0};
    CREASE_REQUIRE(searched && location, err);
    if (chosen.limit < 0 || chosen.limit > CREASE_MAX_NEAREST)
        return crease_fail(err, CREASE_EINPUT, "`limit` must be from 0 to %d", CREASE_MAX_NEAREST);
    if (chosen.from && chosen.limit == 0)
        return crease_fail(err, CREASE_EINPUT, "`from` starts a search, so it needs a `limit`");
    crease_counts held;
    crease_counts_init(&held);
    crease_status status = search(searched, &held, location, &chosen, err);
    if (status == CREASE_OK && with_data) {
        crease_counts_reset(with_data, 0);
        crease_counts_add(with_data, &held);
        with_data->complete = searched->complete;
    }
    if (status == CREASE_OK && without_data)
        subtract(without_data, searched, &held);
    crease_counts_clear(&held);
    return status;
}
