/* From a cone and a list of neurons to a batch of the next few that may cut it. */
#ifndef CREASE_ENGINE_SPLIT_KERNEL_SIFT_H
#define CREASE_ENGINE_SPLIT_KERNEL_SIFT_H

#include "engine/split/kernel/fold.h"
#include "engine/split/kernel/settle.h"

/* A vertex is solved afresh once a radius passes this. It affects the speed and nothing else. */
#define STALE_RADIUS 0x1p-12

/* Returns whether any radius is stale. */
INLINE bool collect_points(cone_points *found, const split_worker *worker, const split_cone *cone,
                           int size)
{
    const int padded = (size + LANES - 1) / LANES * LANES;
    const int width = size <= HALF_LANES ? HALF_LANES : LANES;
    const double **points = found->points;
    lanes widest[SPLIT_MAX_SIZE / LANES];
    for (int c = 0; c < padded; c += LANES)
        widest[c / LANES] = lanes_all(0);
    for (slong v = 0; v < cone->count; v++) {
        points[v] = worker->balls + worker_vertex(worker, cone->tag[v]) * 2 * padded;
        for (int c = 0; c < padded; c += LANES)
            widest[c / LANES] = lanes_max(widest[c / LANES], lanes_load(points[v] + padded + c));
    }
    unsigned stale = 0;
    for (int c = 0; c < padded; c += LANES) {
        lanes_store_first(found->radii + c, widest[c / LANES], width);
        stale |= lanes_greater_first(widest[c / LANES], lanes_all(STALE_RADIUS), width);
    }
    return stale;
}

OUT_OF_LINE void solve_stale_vertices(cone_points *found, split_worker *worker,
                                      const split_cone *cone)
{
    for (slong v = 0; v < cone->count; v++) {
        slong vertex = worker_vertex(worker, cone->tag[v]);
        unsigned stale = 0;
        for (slong c = 0; c < worker->padded; c += LANES)
            stale |= lanes_greater(lanes_load(found->points[v] + worker->padded + c),
                                   lanes_all(STALE_RADIUS / 4));
        if (stale && worker->state[vertex] == VERTEX_INTERPOLATED)
            solve_vertex(worker, vertex, cone->on + v * cone->words, cone->words);
    }
    collect_points(found, worker, cone, worker->size);
}

/* Writes the signs of the lanes in `all`, which are the first few. */
INLINE void record_signs(int8_t *signs, const int32_t *neurons, unsigned positive,
                         unsigned negative, unsigned all)
{
    const uint64_t bytes = bits_to_bytes(positive) | bits_to_bytes(negative) * 0xFF;
    if (all == ALL_LANES) {
        EACH_BELOW (lane, LANES)
            signs[neurons[lane]] = (int8_t)(bytes >> 8 * lane);
    } else {
        for (int lane = 0; all >> lane; lane++)
            signs[neurons[lane]] = (int8_t)(bytes >> 8 * lane);
    }
}

/* Returns the lanes of block b that may vanish somewhere on the cone, and sets `above` to those
 * that are positive on it. If `record`, all but the former get their signs. */
INLINE unsigned find_hits(unsigned *above, split_worker *worker, const split_list *list, slong b,
                          const cone_points *at, slong vertices, bool record, int size)
{
    const double *rows = list->rows + b * (size + 1) * LANES;
    lanes row[SPLIT_MAX_SIZE];
    load_rows(row, rows, size);
    lanes least = value_at(row, at->points[0], size), most = least;
    for (slong v = 1; v < vertices; v++) {
        lanes value = value_at(row, at->points[v], size);
        least = lanes_min(least, value);
        most = lanes_max(most, value);
    }
    const lanes radius = value_radius(row, lanes_load(rows + size * LANES), at->radii, size);
    const unsigned positive = lanes_greater(least, radius);
    const unsigned negative = lanes_greater(lanes_sub(lanes_all(0), radius), most);
    const unsigned all = first_lanes(list->count - b * LANES);
    if (record)
        record_signs(worker->signs, list->neurons + b * LANES, positive, negative, all);
    *above = all & positive;
    return all & ~(positive | negative);
}

/* Returns the neurons of list that may vanish somewhere on the cone, in order. The end of a loop
 * over hits is hard to predict, so a word's worth of blocks share one. `positive` gets those of the
 * last word that are positive on it. */
INLINE split_list drop_misses(uint64_t *positive, split_worker *worker, const split_list *list,
                              const cone_points *at, slong vertices, bool record, int size)
{
    const size_t stride = (size_t)(size + 1) * LANES;
    const slong blocks = whole_lanes(list->count) / LANES, per_word = 64 / LANES;
    double *kept = arena_take(&worker->arena,
                              (size_t)blocks * (stride * sizeof(double) + LANES * sizeof(int32_t)));
    int32_t *neurons = (int32_t *)(kept + (size_t)blocks * stride);
    size_t count = 0;
    for (slong first = 0; first < blocks; first += per_word) {
        const slong end = FLINT_MIN(first + per_word, blocks);
        uint64_t hits = *positive = 0;
        for (slong b = first; b < end; b++) {
            unsigned above = 0;
            hits |= (uint64_t)find_hits(&above, worker, list, b, at, vertices, record, size)
                    << (b - first) * LANES;
            *positive |= (uint64_t)above << (b - first) * LANES;
        }
        if (!hits)
            continue;
        const size_t last_block = (count + (size_t)bit_count(hits) - 1) / LANES;
        if (last_block * LANES >= count) /* no lane of it is filled yet, and some may never be */
            EACH_BELOW (k, size + 1)
                lanes_store(kept + last_block * stride + k * LANES, lanes_all(0));
        for (; hits; hits &= hits - 1, count++) {
            const size_t i = (size_t)(first * LANES + lowest_bit(hits));
            const double *from = list->rows + i / LANES * stride + i % LANES;
            double *to = kept + count / LANES * stride + count % LANES;
            EACH_BELOW (k, size + 1)
                to[k * LANES] = from[k * LANES];
            neurons[count] = list->neurons[i];
        }
    }
    return (split_list){kept, neurons, (slong)count};
}

OUT_OF_LINE void settle_probes(split_cone *cone, split_worker *worker, split_batch *batch)
{
    const unsigned all = first_lanes(batch->lanes.count);
    for (slong v = 0; v < cone->count; v++) {
        const unsigned open = all & ~lanes_with_sign(cone->tag[v]);
        if (open)
            cone->seen |= cone->tag[v] = settle_signs(worker, batch, cone->tag[v], open,
                                                      cone->on + v * cone->words, cone->words);
    }
}

/* Gives every vertex of cone a new probe of `width` lanes, with the batch's exact signs, in
 * `tagged`. No radius of a final batch is inherited, so there the widest serves for all. */
INLINE void probe_vertices(split_cone *tagged, split_worker *worker, split_batch *batch,
                           const split_cone *cone, const cone_points *at, int size, int width,
                           bool final)
{
    const slong count = cone->count, top = worker->top;
    const unsigned all = first_lanes(batch->lanes.count);
    const uint64_t *old = cone->tag;
    const double **points = at->points;
    uint64_t *tags = arena_take(&worker->arena, (size_t)(count + LANES) * sizeof(uint64_t));
    split_probe *probes = worker->probes + top;
    int32_t *vertex_of = worker->vertex_of;
    const int padded = (size + LANES - 1) / LANES * LANES;
    lanes row[SPLIT_MAX_SIZE];
    load_rows(row, batch->lanes.rows, size);
    const lanes error = lanes_load(batch->lanes.rows + size * LANES);
    const lanes widest = value_radius(row, error, at->radii, size);
    lanes_store_first(batch->floor, value_floor(worker, batch->lanes.rows, size), width);
    uint64_t seen = 0, certain = all;
    for (slong v = 0; v < count; v++) {
        const uint64_t tag = old[v];
        const lanes value = value_at(row, points[v], size);
        const lanes radius = final ? widest : value_radius(row, error, points[v] + padded, size);
        lanes_store_first(probes[v].value, value, width);
        lanes_store_first(probes[v].radius, radius, width);
        vertex_of[top + v] = vertex_of[tag_probe(tag)];
        const uint64_t signs = certain_signs(value, radius, width) & both_signs(all);
        certain &= signs | signs >> TAG_NEGATIVE;
        seen |= tags[v] = signs | tag_new(top + v, tag);
    }
    worker->top += count;
    tagged->on = cone->on;
    tagged->tag = tags;
    tagged->count = count;
    tagged->words = cone->words;
    tagged->facets = cone->facets;
    tagged->seen = seen;
    if (UNLIKELY(certain != all))
        settle_probes(tagged, worker, batch);
}

INLINE void probe_batch(split_cone *tagged, split_worker *worker, split_batch *batch,
                        const split_cone *cone, const cone_points *at, int size)
{
    const bool half = batch->lanes.count <= HALF_LANES;
    if (batch->final && half)
        probe_vertices(tagged, worker, batch, cone, at, size, HALF_LANES, true);
    else if (batch->final)
        probe_vertices(tagged, worker, batch, cone, at, size, LANES, true);
    else if (half)
        probe_vertices(tagged, worker, batch, cone, at, size, HALF_LANES, false);
    else
        probe_vertices(tagged, worker, batch, cone, at, size, LANES, false);
}

/* Moves the batch on to the next layer, and returns that layer's rows. Unless it is NULL,
 * `positive` has the lanes of the plan's last layer that are.
 *
 * Tight bounds cost several times as much as rows, and the last few layers can do without. So they
 * are made at once only as deep as `eagerness` says, and otherwise when a sign needs them. Each
 * time that one does, eagerness rises, and each time that the last layer is reached it falls. */
INLINE split_list enter_layer(split_worker *worker, split_batch *batch, const uint64_t *positive,
                              int size)
{
    const slong l = ++batch->layer;
    const split_layer *layer = batch->layers + l;
    batch->sifted_at = -1;
    batch->fold_below = FOLD_MAX_OPEN;
    worker->layer_epoch[l]++;
    worker->tight = FLINT_MIN(worker->tight, l - 1);
    const bool folded = layer->place < 0;
    const size_t bytes = (size_t)(whole_lanes(layer->width) * (size + 1)) * sizeof(double);
    double *rows = folded ? arena_take(&worker->arena, bytes) : worker->rows + layer->place;
    const bool marked = positive && layer->chained,
               biased = worker->plan->space.kind != SPACE_CENTRAL;
    if (marked)
        worker->live[0] = *positive << biased | biased;
    if (UNLIKELY(l * EAGER_LAYER <= worker->eagerness) && !folded)
        tighten(worker, l);
    else
        make_layer(worker, layer, rows, marked, size);
    if (folded)
        send_rows_home(worker, layer, rows, size);
    worker->eagerness -= worker->eagerness > 0 && l == worker->plan->space.net.layers - 1;
    return (split_list){rows, layer->neurons, layer->width};
}

/* Starts from batch->rest, in batch->layer, and goes on through later layers until some neuron may
 * cut the cone. Fills batch and `tagged` and returns true, or returns false if none is left. */
INLINE bool sift_sized(split_cone *tagged, split_worker *worker, split_batch *batch,
                       const split_cone *cone, int size)
{
    const split_plan *plan = worker->plan;
    const slong last = plan->space.net.layers - 1, stride = (size + 1) * LANES;
    cone_points at;
    at.points = arena_take(&worker->arena, (size_t)cone->count * sizeof(double *));
    if (UNLIKELY(collect_points(&at, worker, cone, size)))
        solve_stale_vertices(&at, worker, cone);
    split_list list = batch->rest;
    uint64_t positive = 0;
    bool whole_layer = false; /* was sifted at once, with the plan's lanes */
    do {
        if (list.count == 0) {
            if (batch->layer == last)
                return false;
            list = enter_layer(worker, batch, whole_layer ? &positive : NULL, size);
            whole_layer = batch->layers[batch->layer].place >= 0 && list.count > LANES;
        }
        /* Sifting again for the same cone would drop nothing, at a cost quadratic in the width. */
        if (list.count > LANES && batch->sifted_at != worker->depth)
            list = drop_misses(&positive, worker, &list, &at, cone->count,
                               batch->layer < last || worker->cursor, size);
    } while (list.count == 0);

    batch->dead_count = 0;
    if (UNLIKELY(list.count >= batch->layers[batch->layer].fold_from) &&
        list.count <= batch->fold_below && cone->count <= FOLD_MAX_VERTICES)
        fold_later_layers(worker, batch, &list, cone, &at);
    slong taken = list.count < LANES ? list.count : LANES;
    batch->lanes = (split_list){list.rows, list.neurons, taken};
    batch->rest = (split_list){list.rows + stride, list.neurons + taken, list.count - taken};
    batch->final = batch->layer == last && list.count == taken && !worker->cursor;
    batch->sifted_at = worker->depth;
    batch->zero_lanes = 0;
    probe_batch(tagged, worker, batch, cone, &at, size);
    return true;
}

/* With a constant size the rows stay in registers. A trace uses only the parts above. */
OUT_OF_LINE __attribute__((unused)) bool sift(split_cone *tagged, split_worker *worker,
                                              split_batch *batch, const split_cone *cone)
{
    switch (worker->size) {
    case 3:
        return sift_sized(tagged, worker, batch, cone, 3);
    case 4:
        return sift_sized(tagged, worker, batch, cone, 4);
    case 5:
        return sift_sized(tagged, worker, batch, cone, 5);
    case 6:
        return sift_sized(tagged, worker, batch, cone, 6);
    case 7:
        return sift_sized(tagged, worker, batch, cone, 7);
    case 8:
        return sift_sized(tagged, worker, batch, cone, 8);
    default:
        return sift_sized(tagged, worker, batch, cone, worker->size);
    }
}

#endif
