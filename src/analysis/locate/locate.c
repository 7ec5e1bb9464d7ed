/* Finding the points' signs, and then their regions' facets. */
#include "analysis/locate/location.h"

#include "base/fail.h"
#include "base/memory.h"
#include "base/packed.h"
#include "base/threads.h"
#include "engine/simplex/space.h"
#include "network/domain.h"

typedef struct {
    crease_location *location;
    const crease_domain *domain;
    const crease_run *run;
    atomic_long next, finished;
    const crease_row_maker *inside, *outside; /* a point outside may move a fixed input */
    const crease_space *space;
} job;

/* The next of `count` items, or -1. Only worker 0 reports, so that reports never overlap. */
static slong take(job *self, int worker, slong count, const char *unit)
{
    slong item = crease_run_stopped(self->run) ? count : atomic_fetch_add(&self->next, 1);
    if (worker == 0 && item < count)
        crease_run_report(self->run, unit, (uint64_t)item, (double)item / (double)count);
    return item < count ? item : -1;
}

/* Returns whether work finished all `count` items. */
static bool share_out(job *self, void (*work)(void *context, int worker), slong count)
{
    crease_in_parallel((int)FLINT_MIN(crease_run_threads(self->run), count), work, self);
    return self->finished == count;
}

static void place_some(void *context, int worker)
{
    job *self = context;
    crease_location *location = self->location;
    slong neurons = location->net->neurons, dim = self->domain->net->dim;
    int8_t *signs = crease_alloc(neurons, 1);
    fmpq *point = crease_rationals_new(dim);
    for (slong k; (k = take(self, worker, location->count, "points")) >= 0; self->finished++) {
        const fmpq *whole = crease_points_at(location->points, k);
        bool inside = crease_domain_project(point, self->domain, whole);
        crease_signs_at(signs, inside ? self->inside : self->outside, inside ? point : whole);
        crease_pack(location->signs + k * location->keys.words, signs, neurons);
        location->places[k] = !inside                                        ? CREASE_OUTSIDE
                              : crease_step_off_creases(signs, self->inside) ? CREASE_IN_REGION
                                                                             : CREASE_ON_CREASE;
    }
    crease_rationals_free(point, dim);
    flint_free(signs);
}

static bool place_points(crease_location *location, const crease_domain *domain,
                         const crease_run *run)
{
    crease_row_maker makers[2];
    bool fixed = domain->net != domain->whole_net;
    crease_row_maker_init(makers, domain->net);
    if (fixed)
        crease_row_maker_init(makers + 1, domain->whole_net);
    job self = {.location = location,
                .domain = domain,
                .run = run,
                .inside = makers,
                .outside = makers + fixed};
    bool finished = share_out(&self, place_some, location->count);
    for (int k = 0; k <= fixed; k++)
        crease_row_maker_clear(makers + k);
    return finished;
}

static void number_regions(crease_location *location)
{
    for (slong k = 0; k < location->count; k++) {
        location->region_of[k] = -1;
        if (location->places[k] != CREASE_IN_REGION)
            continue;
        slong number =
            crease_table_insert(&location->keys, location->signs + k * location->keys.words);
        location->regions[number].points++;
        location->regions[number].degree = -1;
        location->region_of[k] = number;
    }
}

static void measure_some(void *context, int worker)
{
    job *self = context;
    crease_location *location = self->location;
    int8_t *signs = crease_alloc(location->net->neurons, 1);
    crease_probe *probe = crease_probe_new(self->space);
    for (slong k; (k = take(self, worker, location->keys.count, "regions")) >= 0;
         self->finished++) {
        crease_unpack(signs, crease_table_key(&location->keys, k), location->net->neurons);
        const crease_region *region = crease_probe_load_until(probe, signs, self->run);
        if (!region)
            break;
        location->regions[k].degree = region->degree;
        location->regions[k].bounded = region->bounded;
    }
    crease_probe_free(probe);
    flint_free(signs);
}

static bool measure_regions(crease_location *location, const crease_domain *domain,
                            const crease_run *run)
{
    if (location->keys.count == 0)
        return true;
    crease_space *space = crease_space_new(domain->net, domain->box);
    job self = {.location = location, .run = run, .space = space};
    bool finished = share_out(&self, measure_some, location->keys.count);
    crease_space_free(space);
    return finished;
}

static crease_location *location_new(const crease_domain *domain, const crease_points *points)
{
    slong count = crease_points_count(points), words = crease_packed_words(domain->net->neurons);
    crease_location *location = crease_alloc(1, sizeof *location);
    *location = (crease_location){.net = domain->whole_net,
                                  .box = domain->whole_box,
                                  .points = points,
                                  .count = count,
                                  .places = crease_alloc(count, sizeof(crease_place)),
                                  .region_of = crease_alloc(count, sizeof(slong)),
                                  .signs = crease_alloc(count * words, sizeof(uint64_t)),
                                  .regions = crease_alloc(count, sizeof(crease_held))};
    crease_table_init(&location->keys, words);
    for (slong k = 0; k < count; k++)
        location->places[k] = CREASE_NOT_REACHED;
    crease_location_group_labels(location);
    return location;
}

crease_status crease_locate(crease_location **location, const crease_net *net,
                            const crease_points *points, const crease_locate_options *options,
                            crease_error *err)
{
    CREASE_REQUIRE(location, err);
    *location = NULL;
    CREASE_REQUIRE(net && points, err);
    if (crease_points_dim(points) != net->dim)
        return crease_fail(err, CREASE_ESHAPE, "the points have %ld coordinates for %ld inputs",
                           crease_points_dim(points), net->dim);
    crease_locate_options chosen = options ? *options : (crease_locate_options){0};
    crease_domain domain;
    crease_status status = crease_domain_init(&domain, net, chosen.box, err);
    if (status == CREASE_OK) {
        *location = location_new(&domain, points);
        bool placed = place_points(*location, &domain, chosen.run);
        number_regions(*location);
        if (!placed || !(chosen.signs_only || measure_regions(*location, &domain, chosen.run)))
            status = crease_fail(err, CREASE_ESTOPPED, "stopped");
    }
    crease_domain_clear(&domain);
    return status;
}

crease_status crease_place_of(crease_place *place, const crease_net *net, const crease_box *box,
                              const fmpq *point, crease_error *err)
{
    CREASE_REQUIRE(place && net && point, err);
    const crease_locate_options options = {.box = box, .signs_only = true};
    crease_points *points = NULL;
    crease_location *location = NULL;
    crease_status status = crease_points_new(&points, point, 1, net->dim, NULL, err);
    if (status == CREASE_OK)
        status = crease_locate(&location, net, points, &options, err);
    *place = crease_location_place(location, 0);
    crease_location_free(location);
    crease_points_free(points);
    return status;
}

void crease_location_free(crease_location *location)
{
    if (!location)
        return;
    crease_table_clear(&location->keys);
    flint_free(location->places);
    flint_free(location->region_of);
    flint_free(location->signs);
    flint_free(location->regions);
    flint_free(location->label_start);
    flint_free(location->by_label);
    flint_free(location);
}
