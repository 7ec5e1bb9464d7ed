#include "engine/simplex/engine.h"

#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "engine/counts.h"
#include "engine/simplex/flood.h"
#include "engine/simplex/space.h"

/* In more dimensions a region has too many vertices to read its faces off them. */
enum { MAX_VERTEX_DIM = 8 };

/* Records may be long, so few are made before they are delivered. */
enum { BATCH_PER_THREAD = 32 };

typedef struct {
    const crease_step *step;
    crease_cursor cursor; /* without a scene until the thread's first region */
    crease_counts counts;
} member;

typedef struct {
    crease_parcel parcel;
    crease_status status;
    crease_error *err; /* kept only after a failure */
} outcome;

typedef struct {
    const crease_walk_options *options;
    crease_scene *scene;
    crease_guide guide;
    bool counting;
    atomic_bool generic;
    member *members; /* one per worker */
    outcome *slots;
    crease_status status; /* of the callback that ended the walk */
    crease_error *err;
} walk;

static void describe(crease_region *region, void *engine, crease_cursor *cursor)
{
    (void)cursor;
    *region = *((const member *)engine)->step->region;
}

crease_probe *crease_simplex_probe(const crease_cursor *cursor)
{
    return cursor->guide->describe == describe ? ((const member *)cursor->engine)->step->probe
                                               : NULL;
}

typedef struct {
    crease_cursor *cursor;
    uint64_t *planes;
    crease_face_visitor visit;
    void *context;
} relay;

static bool pass_on(void *context, const crease_probe_face *found)
{
    const relay *self = context;
    for (slong f = 0; f < self->cursor->region.degree; f++)
        set_put(self->planes, f, found->on_facet[f]);
    const crease_face face = {
        .cursor = self->cursor, .dim = found->dim, .planes = self->planes, .point = found->point};
    return !crease_run_stopped(self->cursor->scene->run) && self->visit(self->context, &face);
}

static bool probe_faces(void *engine, crease_cursor *cursor, bool owned, crease_face_visitor visit,
                        void *context)
{
    size_t bytes = (size_t)(crease_cursor_planes(cursor) + 63) / 64 * sizeof(uint64_t);
    relay self = {cursor, memset(arena_take(&cursor->arena, bytes), 0, bytes), visit, context};
    return crease_probe_faces(((const member *)engine)->step->probe, owned, pass_on, &self);
}

static void count_region(walk *self, crease_counts *counts, const crease_step *step)
{
    const fmpz one = 1;
    crease_counts_add_regions(counts, step->region->degree, &one);
    fmpz_add_ui(counts->bounded, counts->bounded, step->region->bounded);
    bool generic = atomic_load(&self->generic);
    crease_probe_census(counts->cell_count ? counts->cells : NULL, &generic, step->probe,
                        self->options->run);
    if (!generic)
        atomic_store(&self->generic, false);
}

static void show_region(walk *self, member *own, const crease_step *step)
{
    crease_cursor *cursor = &own->cursor;
    outcome *slot = self->slots + step->slot;
    if (!cursor->scene)
        crease_cursor_init(cursor, self->scene, step->worker, &self->guide, own);
    own->step = step;
    cursor_move(cursor, step->region->signs);
    cursor->distance = self->options->nearest_first ? step->distance : -1;
    crease_error err = {"a callback ended the walk"};
    cursor->parcel = slot->parcel;
    slot->status = self->options->leaf(self->options->context, cursor, &err);
    slot->parcel = cursor->parcel;
    cursor->parcel = (crease_parcel){0};
    if (slot->status != CREASE_OK)
        slot->err = memcpy(crease_alloc(1, sizeof err), &err, sizeof err);
}

static bool examine(void *context, const crease_step *step)
{
    walk *self = context;
    member *own = self->members + step->worker;
    if (self->counting)
        count_region(self, &own->counts, step);
    if (self->options->leaf)
        show_region(self, own, step);
    /* A stop may have cut the census short, even in the last region. */
    return self->slots[step->slot].status == CREASE_OK && !crease_run_stopped(self->options->run);
}

static bool deliver(void *context, slong slot)
{
    walk *self = context;
    self->status = crease_parcel_deliver(&self->slots[slot].parcel, self->options, self->err);
    return self->status == CREASE_OK;
}

/* Releases the slots, and keeps the earliest failure. */
static void clear_slots(walk *self)
{
    for (outcome *slot = self->slots; slot < self->slots + CREASE_FLOOD_SLOTS; slot++) {
        if (slot->err && self->status == CREASE_OK) {
            self->status = slot->status;
            *self->err = *slot->err;
        }
        flint_free(slot->parcel.words);
        flint_free(slot->err);
    }
    flint_free(self->slots);
}

static crease_status flood(walk *self, const fmpq *from, crease_error *err)
{
    const crease_walk_options *options = self->options;
    const crease_domain *domain = &self->scene->domain;
    crease_space *space = crease_space_new(domain->net, domain->box);
    if (domain->net->dim > MAX_VERTEX_DIM)
        self->guide.faces = probe_faces;
    slong batch =
        FLINT_MIN(BATCH_PER_THREAD * crease_run_threads(options->run), CREASE_FLOOD_SLOTS);
    crease_flood search = {.space = space,
                           .from = from,
                           .limit = options->limit,
                           .batch = options->deliver ? batch : 0,
                           .run = options->run,
                           .examine = examine,
                           .deliver = deliver,
                           .context = self};
    slong visited;
    crease_status status = crease_flood_run(&visited, &search, err);
    crease_space_free(space);
    return status;
}

crease_status crease_simplex_walk(crease_counts *counts, crease_scene *scene,
                                  const crease_walk_options *options, const fmpq *from,
                                  crease_error *err)
{
    const int threads = crease_run_threads(options->run);
    crease_error failure = {"a callback ended the walk"};
    walk self = {.options = options,
                 .scene = scene,
                 .guide = {.describe = describe},
                 .counting = counts != NULL,
                 .generic = true,
                 .members = crease_alloc(threads, sizeof(member)),
                 .slots = crease_alloc(CREASE_FLOOD_SLOTS, sizeof(outcome)),
                 .err = &failure};
    for (member *own = self.members; own < self.members + threads; own++) {
        crease_counts_init(&own->counts);
        crease_counts_reset(&own->counts, counts ? counts->cell_count : 0);
    }
    crease_status status = flood(&self, from, err);
    clear_slots(&self);
    if (self.status != CREASE_OK)
        status = crease_fail(err, self.status, "%s", failure.message);
    for (member *own = self.members; own < self.members + threads; own++) {
        if (counts)
            crease_counts_add(counts, &own->counts);
        crease_counts_clear(&own->counts);
        if (own->cursor.scene)
            crease_cursor_clear(&own->cursor);
    }
    flint_free(self.members);
    if (counts) {
        counts->generic = atomic_load(&self.generic);
        counts->complete = status == CREASE_OK;
    }
    return status;
}
