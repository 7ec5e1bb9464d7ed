#include "analysis/locate/located.h"

#include "base/memory.h"
#include "base/threads.h"
#include "engine/counts.h"
#include "engine/simplex/flood.h"
#include "engine/simplex/space.h"

typedef struct {
    crease_located *located;
    const crease_run *run;
    atomic_long next;
    uint64_t *keys; /* the signs at each point */
} job;

/* The next of `count` items, or -1. Only worker 0 reports, so that reports never overlap. */
static slong take(job *self, int worker, slong count, const char *unit)
{
    slong item = crease_run_stopped(self->run) ? count : atomic_fetch_add(&self->next, 1);
    if (worker == 0 && item < count)
        crease_run_report(self->run, unit, (uint64_t)item, (double)item / (double)count);
    return item < count ? item : -1;
}

static void place_points(void *context, int worker)
{
    job *self = context;
    crease_located *located = self->located;
    const crease_space *space = located->space;
    int8_t *signs = crease_alloc(space->net->neurons, 1);
    for (slong k; (k = take(self, worker, located->points->count, "points")) >= 0;) {
        const fmpq *point = located->points->coordinates + k * space->net->dim;
        if (space->box && !crease_box_contains(space->box, point))
            located->place[k] = CREASE_OUTSIDE;
        else
            located->place[k] = crease_space_locate(signs, space, point) ? 0 : CREASE_ON_CREASE;
        crease_pack(self->keys + k * located->signs.words, signs, space->net->neurons);
    }
    flint_free(signs);
}

bool crease_located_init(crease_located *located, const crease_space *space,
                         const crease_points *points, const crease_run *run)
{
    slong words = crease_packed_words(space->net->neurons);
    *located = (crease_located){
        .space = space, .points = points, .place = crease_alloc(points->count, sizeof(slong))};
    crease_table_init(&located->signs, words);
    for (slong k = 0; k < points->count; k++)
        located->place[k] = CREASE_NOT_REACHED;
    job self = {.located = located,
                .run = run,
                .keys = crease_alloc(points->count * words, sizeof(uint64_t))};
    crease_in_parallel(crease_run_threads(run), place_points, &self);
    for (slong k = 0; k < points->count; k++) {
        if (located->place[k] < 0)
            continue;
        slong number = crease_table_insert(&located->signs, self.keys + k * words);
        located->regions =
            crease_reserve(located->regions, &located->capacity, number + 1, sizeof(crease_held));
        located->regions[number].points++;
        located->regions[number].degree = -1;
        located->place[k] = number;
    }
    flint_free(self.keys);
    return atomic_load(&self.next) >= points->count;
}

static void measure_regions(void *context, int worker)
{
    job *self = context;
    crease_located *located = self->located;
    slong neurons = located->space->net->neurons;
    int8_t *signs = crease_alloc(neurons, 1);
    crease_probe *probe = crease_probe_new(located->space);
    for (slong k; (k = take(self, worker, located->signs.count, "regions")) >= 0;) {
        crease_unpack(signs, crease_table_key(&located->signs, k), neurons);
        const crease_region *region = crease_probe_load(probe, signs);
        located->regions[k].degree = region->degree;
        located->regions[k].bounded = region->bounded;
    }
    crease_probe_free(probe);
    flint_free(signs);
}

bool crease_located_measure(crease_located *located, const crease_run *run)
{
    job self = {.located = located, .run = run};
    crease_in_parallel((int)FLINT_MIN(crease_run_threads(run), located->signs.count + 1),
                       measure_regions, &self);
    return atomic_load(&self.next) >= located->signs.count;
}

void crease_located_clear(crease_located *located)
{
    crease_table_clear(&located->signs);
    flint_free(located->place);
    flint_free(located->regions);
}

slong crease_located_points_in(const crease_located *located, const int8_t *signs)
{
    uint64_t *key = crease_alloc(located->signs.words, sizeof(uint64_t));
    crease_pack(key, signs, located->space->net->neurons);
    slong number = crease_table_find(&located->signs, key);
    flint_free(key);
    return number < 0 ? 0 : located->regions[number].points;
}

static void add_region(crease_counts *counts, slong degree, bool bounded)
{
    const fmpz one = 1;
    crease_counts_add_regions(counts, degree, &one);
    fmpz_add_ui(counts->bounded, counts->bounded, bounded);
}

void crease_located_counts(crease_counts *counts, const crease_located *located, const bool *chosen)
{
    crease_counts_reset(counts, 0);
    bool *seen = crease_alloc(located->signs.count, sizeof(bool));
    for (slong k = 0; k < located->points->count; k++) {
        slong number = located->place[k];
        if (number < 0 || (chosen && !chosen[k]) || seen[number] ||
            located->regions[number].degree < 0)
            continue;
        seen[number] = true;
        add_region(counts, located->regions[number].degree, located->regions[number].bounded);
    }
    flint_free(seen);
}

typedef struct {
    const crease_located *located;
    crease_counts *all, *with_data;
    crease_held slots[CREASE_FLOOD_SLOTS];
} comparison;

static bool note_region(void *context, const crease_step *step)
{
    comparison *self = context;
    self->slots[step->slot] =
        (crease_held){crease_located_points_in(self->located, step->region->signs),
                      step->region->degree, step->region->bounded};
    return true;
}

static bool count_noted(void *context, slong slot)
{
    comparison *self = context;
    const crease_held *region = self->slots + slot;
    add_region(self->all, region->degree, region->bounded);
    if (region->points)
        add_region(self->with_data, region->degree, region->bounded);
    return true;
}

crease_status crease_located_compare(crease_counts *all, crease_counts *with_data,
                                     const crease_located *located, const fmpq *from, slong limit,
                                     const crease_run *run, crease_error *err)
{
    const crease_space *space = located->space;
    crease_counts_reset(with_data, 0);
    if (!limit) {
        crease_count_options options = {.box = space->box, .run = run};
        crease_status status = crease_count(all, space->net, &options, err);
        if (status == CREASE_OK)
            crease_located_counts(with_data, located, NULL);
        return status;
    }
    for (slong k = 0; !from && k < located->points->count; k++)
        if (located->place[k] >= 0)
            from = located->points->coordinates + k * space->net->dim;
    crease_counts_reset(all, 0);
    comparison self = {.located = located, .all = all, .with_data = with_data};
    crease_flood walk = {.space = space,
                         .from = from,
                         .limit = limit,
                         .run = run,
                         .examine = note_region,
                         .deliver = count_noted,
                         .context = &self};
    slong visited;
    crease_status status = crease_flood_run(&visited, &walk, err);
    all->complete = status == CREASE_OK;
    return visited == limit ? CREASE_OK : status;
}
