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

/* A central space leaves out the apex, which is every region's one vertex. */
static void add_apex(crease_incidence *incidence, const split_worker *worker, crease_cursor *cursor)
{
    size_t bytes = (size_t)worker->zero_words * sizeof(uint64_t);
    incidence->zeros[0] = memset(arena_take(&cursor->arena, bytes), 0xFF, bytes);
    memset(incidence->on, 0, (size_t)incidence->words * sizeof(uint64_t));
    for (slong f = 0; f < cursor->region.degree; f++)
        set_put(incidence->on, f, true);
}

/* `bit_of` has each slot's plane as a mask. It is 0 for a wall, which the tag gives instead. */
static uint64_t planes_in_a_word(uint64_t on, uint64_t walls, slong degree, const uint64_t *bit_of)
{
    uint64_t planes = walls << degree;
    for (; on; on &= on - 1)
        planes |= bit_of[lowest_bit(on)];
    return planes;
}

static void put_planes(uint64_t *planes, const split_worker *worker, slong vertex, uint64_t walls)
{
    const split_cone *cone = worker->shown;
    const slong degree = worker->cursor->region.degree;
    memset(planes, 0, (size_t)worker->cursor->incidence.words * sizeof(uint64_t));
    for (; walls; walls &= walls - 1)
        set_put(planes, degree + lowest_bit(walls), true);
    for (slong f = 0; f < degree; f++)
        set_put(planes, f, set_has(cone->on + vertex * cone->words, worker->facet_slots[f]));
}

static void list_incidence(crease_incidence *incidence, void *engine, crease_cursor *cursor)
{
    const split_worker *worker = engine;
    const split_space *space = &worker->plan->space;
    const split_cone cone = *worker->shown;
    const slong words = incidence->words, degree = cursor->region.degree;
    /* Off a cube the one wall is at infinity, and in a central space all of the cone is there. */
    const uint64_t central = space->kind == SPACE_CENTRAL, infinity = space->kind != SPACE_CUBE;
    slong rays = 0;
    for (slong v = 0; v < cone.count && (cone.seen >> TAG_WALLS | central) & infinity; v++)
        rays += (slong)((cone.tag[v] >> TAG_WALLS | central) & 1);
    incidence->count = (slong)central + cone.count;
    incidence->vertices = incidence->count - rays;
    incidence->rank = space->net.dim;
    uint64_t *on = incidence->on = cursor_take(cursor, incidence->count * words, sizeof(uint64_t));
    const uint64_t **zeros = incidence->zeros =
        cursor_take(cursor, incidence->count, sizeof *zeros);
    if (central)
        add_apex(incidence, worker, cursor);
    const bool narrow = cone.words == 1 && words == 1;
    uint64_t bit_of[64];
    memset(bit_of, 0, (size_t)space->walls * sizeof(uint64_t));
    for (slong f = 0; narrow && f < degree; f++)
        bit_of[worker->facet_slots[f]] = UINT64_C(1) << f;
    slong next_vertex = (slong)central, next_ray = incidence->vertices;
    for (slong v = 0; v < cone.count; v++) {
        const uint64_t walls = (cone.tag[v] & TAG_WALL_BITS) >> TAG_WALLS | central;
        const slong g = walls & infinity ? next_ray++ : next_vertex++;
        zeros[g] = zeros_at(worker, cone.tag[v]);
        if (narrow)
            on[g] = planes_in_a_word(cone.on[v], walls, degree, bit_of);
        else
            put_planes(on + g * words, worker, v, walls);
    }
}

static slong cone_size(const void *engine)
{
    return ((const split_worker *)engine)->shown->count;
}

/* In a cube, coordinate 0 of every vertex is 1. */
static slong sketch(crease_ball **balls, const void *engine, crease_cursor *cursor)
{
    const split_worker *worker = engine;
    const split_cone *cone = worker->shown;
    crease_ball *next = *balls = cursor_take(cursor, cone->count * cursor->dim, sizeof *next);
    for (slong v = 0; v < cone->count; v++) {
        const double *ball = worker_ball(worker, worker->vertex_of[tag_probe(cone->tag[v])]);
        for (slong j = 1; j <= cursor->dim; j++)
            *next++ = (crease_ball){ball[j], ball[worker->padded + j]};
    }
    return cone->count;
}

/* The rest of the layer was recorded by a sift or with an earlier batch. */
static void unsettled(int8_t *signs, const void *engine)
{
    const split_worker *worker = engine;
    const split_batch *batch = worker->shown_batch;
    const unsigned positive = positive_lanes(worker->shown->seen);
    const unsigned negative = negative_lanes(worker->shown->seen);
    for (slong k = 0; k < batch->lanes.count; k++)
        signs[batch->lanes.neurons[k]] = (int8_t)((positive >> k & 1) - (negative >> k & 1));
    for (slong k = 0; k < batch->rest.count; k++)
        signs[batch->rest.neurons[k]] = 0;
}

/* Where a huge cube stands in for R^d, its corners are not the region's. */
const crease_guide *crease_split_guide(const split_space *space)
{
    static const crease_guide whole = {describe,  list_incidence, NULL,
                                       cone_size, sketch,         unsettled};
    static const crease_guide facets_only = {describe, NULL, NULL, cone_size, NULL, unsettled};
    return space_is_huge(space) ? &facets_only : &whole;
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

bool crease_split_enter(split_worker *worker, const split_cone *cone, const split_batch *batch)
{
    const crease_walk_options *consumer = worker->consumer;
    if (!consumer->enter || worker->depth < worker->fixed)
        return true;
    worker->shown = cone;
    worker->shown_batch = batch;
    cursor_move(worker->cursor, worker->signs);
    worker->cursor->inner = true;
    worker->cursor->depth = worker->depth;
    /* A task starts at depth `fixed`, or else with starting cones, which are all of one depth. */
    if (worker->depth == worker->fixed || worker->depth < worker->cursor->top_depth)
        worker->cursor->top_depth = worker->depth;
    worker->cursor->settled = worker->plan->space.net.first[batch->layer];
    crease_choice choice = consumer->enter(consumer->context, worker->cursor);
    worker->skipped |= choice != CREASE_DESCEND;
    if (choice == CREASE_STOP)
        crease_worker_abandon(worker, CREASE_ESTOPPED);
    after_callback(worker);
    return choice == CREASE_DESCEND;
}
