/* Showing a cone to a consumer, through the cursor. */
#include "engine/split/worker.h"

#include <string.h>

/* What a callback counts as, in vertices; it makes polls frequent enough for a slow consumer. */
enum { CALLBACK_CREDIT = 256 };

static const uint64_t *zeros_at(const split_worker *worker, uint64_t tag)
{
    return worker_zeros(worker, worker_vertex(worker, tag));
}

/* A neuron vanishes on a facet when it does at all its vertices. Fills a set for each slot. */
static void zeros_on_facets(uint64_t *zeros, const split_worker *worker, const uint64_t *facets)
{
    const split_cone *cone = worker->shown;
    const slong words = cone->words, zero_words = worker->zero_words;
    for (slong s = set_next(facets, words, 0); s >= 0; s = set_next(facets, words, s + 1))
        memset(zeros + s * zero_words, 0xFF, (size_t)zero_words * sizeof(uint64_t));
    for (slong v = 0; v < cone->count; v++) {
        const uint64_t *own = zeros_at(worker, cone->tag[v]);
        for (slong j = 0; j < words; j++)
            for (uint64_t left = cone->on[v * words + j] & facets[j]; left; left &= left - 1)
                for (slong k = 0; k < zero_words; k++)
                    zeros[(64 * j + lowest_bit(left)) * zero_words + k] &= own[k];
    }
}

/* Lists the neurons that vanish on each facet but not on the whole region. Such a neuron belongs to
 * one facet only, so the lists fit in `tracked` entries. */
static void list_zeros(crease_region *region, const split_worker *worker, const uint64_t *facets,
                       crease_cursor *cursor)
{
    const slong words = worker->zero_words;
    uint64_t *zeros = cursor_take(cursor, 64 * worker->shown->words * words, sizeof(uint64_t));
    zeros_on_facets(zeros, worker, facets);
    slong *starts = cursor_take(cursor, region->degree + 1 + worker->tracked, sizeof(slong));
    slong *listed = starts + region->degree + 1, count = 0;
    for (slong f = 0; f < region->degree; f++) {
        const uint64_t *own = zeros + worker->facet_slots[f] * words;
        starts[f] = count;
        for (slong i = set_next(own, words, 0); i >= 0; i = set_next(own, words, i + 1))
            if (worker->signs[i] != 0)
                listed[count++] = i;
    }
    starts[region->degree] = count;
    region->facet_start = starts;
    region->facet_zeros = listed;
}

/* Another neuron can vanish on a facet only if it does at the facet's vertices, and they then have
 * more zeros than facets. */
static bool has_extra_zeros(const split_worker *worker)
{
    const split_cone *cone = worker->shown;
    uint64_t makers[SPLIT_MAX_SIZE] = {0}, extra = 0;
    if (worker->zero_words > SPLIT_MAX_SIZE)
        return true;
    for (slong f = 0; f < worker->cursor->region.degree; f++)
        set_put(makers, worker->slot_neuron[worker->facet_slots[f]], true);
    for (slong k = 0; k < worker->zero_words; k++)
        for (slong v = 0; v < cone->count; v++)
            extra |= zeros_at(worker, cone->tag[v])[k] & ~makers[k];
    return extra != 0;
}

/* Facets go in the order of their first zeros. Of the neurons that vanish on a facet, the one that
 * made it need not be the first, since a layer splits in a shuffled order. */
static void sort_facets(split_worker *worker, slong *firsts, slong degree)
{
    slong *slots = worker->facet_slots;
    for (slong f = 1; f < degree; f++) {
        slong first = firsts[f], slot = slots[f], at = f;
        for (; at > 0 && firsts[at - 1] > first; at--) {
            firsts[at] = firsts[at - 1];
            slots[at] = slots[at - 1];
        }
        firsts[at] = first;
        slots[at] = slot;
    }
}

static void describe(crease_region *region, void *engine, crease_cursor *cursor)
{
    split_worker *worker = engine;
    const split_cone *cone = worker->shown;
    uint64_t one_word = cone->facets;
    uint64_t *facets = cone->words == 1 ? &one_word : crease_cone_facets(cone, &cursor->arena);
    facets[0] &= ~worker->wall_slots;
    const slong degree = set_size(facets, cone->words);
    slong *slots = worker->facet_slots = cursor_take(cursor, 3 * degree + 1, sizeof(slong));
    slong *firsts = slots + degree, *starts = firsts + degree;
    for (slong f = 0, s = -1; f < degree; f++) {
        slots[f] = s = set_next(facets, cone->words, s + 1);
        firsts[f] = worker->slot_neuron[s];
        starts[f] = f;
    }
    starts[degree] = degree;
    bool bounded = !(cone->seen & worker->far_walls) && !worker->plan->space.never_bounded;
    *region = (crease_region){worker->signs, bounded, degree, starts, firsts};
    if (cursor->inner || !has_extra_zeros(worker)) {
        sort_facets(worker, firsts, degree);
        return;
    }
    list_zeros(region, worker, facets, cursor);
    for (slong f = 0; f < degree; f++)
        firsts[f] = region->facet_zeros[region->facet_start[f]];
    sort_facets(worker, firsts, degree);
    list_zeros(region, worker, facets, cursor);
}

static bool is_ray(const split_space *space, uint64_t tag)
{
    return space->kind == SPACE_CENTRAL || (space->kind == SPACE_ORTHANTS && tag & TAG_WALL_BITS);
}

/* A central space leaves out the apex, which is every region's one vertex. */
static void add_apex(crease_incidence *incidence, const split_worker *worker, crease_cursor *cursor)
{
    size_t bytes = (size_t)worker->zero_words * sizeof(uint64_t);
    incidence->zeros[0] = memset(arena_take(&cursor->arena, bytes), 0xFF, bytes);
    for (slong f = 0; f < cursor->region.degree; f++)
        set_put(incidence->on, f, true);
}

static void put_planes(uint64_t *on, const split_worker *worker, slong vertex,
                       const slong *plane_of)
{
    const split_cone *cone = worker->shown;
    const slong degree = worker->cursor->region.degree;
    uint64_t walls = worker->plan->space.kind == SPACE_CENTRAL
                         ? 1
                         : (cone->tag[vertex] & TAG_WALL_BITS) >> TAG_WALLS;
    if (cone->words == 1 && worker->cursor->incidence.words == 1) {
        uint64_t planes = walls << degree;
        for (uint64_t left = cone->on[vertex] & ~worker->wall_slots; left; left &= left - 1)
            planes |= UINT64_C(1) << plane_of[lowest_bit(left)];
        *on = planes;
        return;
    }
    for (; walls; walls &= walls - 1)
        set_put(on, degree + lowest_bit(walls), true);
    for (slong f = 0; f < degree; f++)
        set_put(on, f, set_has(cone->on + vertex * cone->words, worker->facet_slots[f]));
}

static void list_incidence(crease_incidence *incidence, void *engine, crease_cursor *cursor)
{
    const split_worker *worker = engine;
    const split_space *space = &worker->plan->space;
    const split_cone *cone = worker->shown;
    const slong apex = space->kind == SPACE_CENTRAL, words = incidence->words;
    incidence->count = apex + cone->count;
    incidence->rank = space->net.dim;
    incidence->vertices = apex;
    for (slong v = 0; v < cone->count; v++)
        incidence->vertices += !is_ray(space, cone->tag[v]);
    size_t bytes = (size_t)(incidence->count * words) * sizeof(uint64_t);
    incidence->on = memset(arena_take(&cursor->arena, bytes), 0, bytes);
    incidence->zeros = cursor_take(cursor, incidence->count, sizeof(uint64_t *));
    slong *plane_of = cursor_take(cursor, 64 * cone->words, sizeof(slong));
    for (slong f = 0; f < cursor->region.degree; f++)
        plane_of[worker->facet_slots[f]] = f;
    if (apex)
        add_apex(incidence, worker, cursor);
    slong next[2] = {apex, incidence->vertices};
    for (slong v = 0; v < cone->count; v++) {
        slong g = next[is_ray(space, cone->tag[v])]++;
        incidence->zeros[g] = zeros_at(worker, cone->tag[v]);
        put_planes(incidence->on + g * words, worker, v, plane_of);
    }
}

static slong cone_size(const void *engine)
{
    return ((const split_worker *)engine)->shown->count;
}

/* Where a huge cube stands in for R^d, its corners are not the region's. */
const crease_guide *crease_split_guide(const split_space *space)
{
    static const crease_guide whole = {describe, list_incidence, NULL, cone_size};
    static const crease_guide facets_only = {describe, NULL, NULL, cone_size};
    return space->kind == SPACE_CUBE && space->walls_are_far ? &facets_only : &whole;
}

static void after_callback(split_worker *worker)
{
    const crease_cursor *cursor = worker->cursor;
    worker->credit -= CALLBACK_CREDIT;
    if (crease_parcel_bytes(&cursor->parcel) >= SPLIT_PARCEL_BYTES ||
        crease_run_stopped(cursor->scene->run))
        worker->credit = -1;
}

void crease_split_leaf(split_worker *worker, const split_cone *cone)
{
    const crease_walk_options *consumer = worker->consumer;
    if (!consumer->leaf)
        return;
    worker->shown = cone;
    cursor_move(worker->cursor, worker->signs);
    crease_status status = consumer->leaf(consumer->context, worker->cursor, &worker->err);
    if (status != CREASE_OK)
        crease_worker_abandon(worker, status);
    after_callback(worker);
}

bool crease_split_enter(split_worker *worker, const split_cone *cone, slong layer)
{
    const crease_walk_options *consumer = worker->consumer;
    if (!consumer->enter || worker->depth < worker->fixed)
        return true;
    worker->shown = cone;
    cursor_move(worker->cursor, worker->signs);
    worker->cursor->inner = true;
    worker->cursor->settled = worker->plan->space.net.first[layer];
    crease_choice choice = consumer->enter(consumer->context, worker->cursor);
    worker->skipped |= choice != CREASE_DESCEND;
    if (choice == CREASE_STOP)
        crease_worker_abandon(worker, CREASE_ESTOPPED);
    after_callback(worker);
    return choice == CREASE_DESCEND;
}
