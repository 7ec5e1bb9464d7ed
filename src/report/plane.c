/* Collects the walk's regions, and joins those that share an edge. */
#include "report/plane.h"

#include <crease/classes.h>

#include <pthread.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/records.h"
#include "base/table.h"

typedef struct {
    slong tile, corner;
} edge;

typedef struct {
    const crease_tiling_options *options;
    crease_frame frame;
    const crease_net *net; /* the one being walked: the domain's, or class network k */
    slong k;
    slong neurons, key_length; /* of the domain's network, and of an edge's key */

    /* Until they are sorted, the tiles are in the order in which the threads brought them. */
    pthread_mutex_t lock;
    crease_tiling found;
    crease_records order; /* each tile's signs, then its class and its number */
    crease_table keys;    /* of the edges */
    edge *first_sides;    /* for each of those */
    slong capacity;
} collector;

/* Both tiles at an edge give it one key: its sign sequence. Among several class networks that ends
 * in the lead of the largest output over each, which is the same whichever of them is class k. */
static slong place_in_key(const collector *self, slong neuron)
{
    return neuron + (self->key_length > self->net->neurons && neuron >= self->neurons + self->k);
}

/* Writes the key of each facet. `keys` has room for one more. */
static void make_keys(uint64_t *keys, const collector *self, const crease_region *region)
{
    slong words = self->keys.words;
    uint64_t *inside = keys + region->degree * words;
    crease_pack(inside, region->signs, self->neurons);
    if (self->key_length > self->net->neurons)
        crease_packed_set(inside, self->neurons + self->k, 0);
    for (slong i = self->neurons; i < self->net->neurons; i++)
        crease_packed_set(inside, place_in_key(self, i), region->signs[i]);
    for (slong f = 0; f < region->degree; f++) {
        memcpy(keys + f * words, inside, (size_t)words * sizeof *keys);
        for (slong z = region->facet_start[f]; z < region->facet_start[f + 1]; z++)
            crease_packed_set(keys + f * words, place_in_key(self, region->facet_zeros[z]), 0);
    }
}

static void join_edge(collector *self, edge side, const uint64_t *key)
{
    slong known = self->keys.count, number = crease_table_insert(&self->keys, key);
    if (number == known) {
        self->first_sides =
            crease_reserve(self->first_sides, &self->capacity, number + 1, sizeof(edge));
        self->first_sides[number] = side;
        return;
    }
    edge other = self->first_sides[number];
    self->found.tiles[side.tile].corners[side.corner].across = other.tile;
    self->found.tiles[other.tile].corners[other.corner].across = side.tile;
}

/* Takes over the tile, and returns its number. */
static slong keep(collector *self, const crease_tile *tile, const crease_region *region)
{
    bool join = self->options->across;
    uint64_t *keys =
        join ? crease_alloc((region->degree + 1) * self->keys.words, sizeof *keys) : NULL;
    if (join)
        make_keys(keys, self, region);
    pthread_mutex_lock(&self->lock);
    crease_tiling *found = &self->found;
    slong number = found->count++;
    found->tiles = crease_reserve(found->tiles, &found->capacity, found->count, sizeof *tile);
    found->tiles[number] = *tile;
    uint64_t *record = crease_records_push(&self->order);
    crease_pack(record, region->signs, self->neurons);
    record[self->order.words] = (uint64_t)tile->winner;
    record[self->order.words + 1] = (uint64_t)number;
    for (slong c = 0; join && c < tile->count; c++)
        if (tile->corners[c].neuron != CREASE_WALL)
            join_edge(self, (edge){number, c}, keys + tile->corners[c].plane * self->keys.words);
    pthread_mutex_unlock(&self->lock);
    flint_free(keys);
    return number;
}

static void tile_clear(crease_tile *tile)
{
    flint_free(tile->corners);
    fmpq_clear(&tile->slope);
    json_decref(tile->numbers);
}

crease_status crease_refuse_crowd(crease_error *err)
{
    return crease_fail(err, CREASE_ELIMIT, "over %d regions to draw; give a smaller `box`",
                       CREASE_MAX_DRAWN_REGIONS);
}

static crease_status add_tile(void *context, crease_cursor *cursor, crease_error *err)
{
    collector *self = context;
    const crease_tiling_options *options = self->options;
    crease_tile tile = {0};
    if (options->by_class)
        tile.winner = crease_class_of_signs(self->net, self->k, crease_cursor_signs(cursor));
    if (tile.winner < 0)
        return CREASE_OK;
    fmpq_init(&tile.slope);
    crease_status status = crease_tile_outline(&tile, cursor, &self->frame, err);
    if (status == CREASE_OK && options->slopes)
        status = crease_rough_slope(&tile.slope, cursor, self->net->outputs, err);
    if (status == CREASE_OK && options->numbers)
        status = crease_tile_numbers(&tile, cursor, options->domain, err);
    if (status != CREASE_OK) {
        tile_clear(&tile);
        return status;
    }
    slong number = keep(self, &tile, crease_cursor_region(cursor));
    return options->limit && number >= options->limit ? crease_refuse_crowd(err) : CREASE_OK;
}

static crease_status walk_tiles(collector *self, crease_error *err)
{
    const crease_tiling_options *options = self->options;
    crease_walk_options walk = {
        .box = options->domain->box, .run = options->run, .leaf = add_tile, .context = self};
    const crease_net *net = options->domain->net;
    self->net = net;
    if (!options->by_class)
        return crease_walk(NULL, net, &walk, err);
    crease_net class_net;
    crease_net_init(&class_net, 0);
    crease_status status = CREASE_OK;
    self->net = &class_net;
    for (self->k = 0; self->k < crease_class_net_count(net) && status == CREASE_OK; self->k++) {
        status = crease_class_net(&class_net, net, self->k, err);
        if (status == CREASE_OK)
            status = crease_walk(NULL, &class_net, &walk, err);
    }
    self->net = net;
    crease_net_clear(&class_net);
    return status;
}

/* Moves the tiles that were found into tiling, in their proper order. */
static void sort_tiles(crease_tiling *tiling, collector *self)
{
    const crease_records *order = &self->order;
    crease_records_sort(&self->order);
    slong count = self->found.count, *rank = crease_alloc(count, sizeof(slong));
    *tiling = (crease_tiling){count, count, crease_alloc(count, sizeof(crease_tile))};
    for (slong t = 0, region = -1; t < count; t++) {
        const uint64_t *record = crease_record(order, t);
        slong number = (slong)record[order->words + 1];
        region += t == 0 || !crease_records_match(order, t - 1, record);
        rank[number] = t;
        tiling->tiles[t] = self->found.tiles[number];
        tiling->tiles[t].region = region;
    }
    for (crease_tile *tile = tiling->tiles; tile < tiling->tiles + count; tile++)
        for (crease_corner *corner = tile->corners; corner < tile->corners + tile->count; corner++)
            if (corner->across != CREASE_WALL)
                corner->across = rank[corner->across];
    self->found.count = 0;
    flint_free(rank);
}

crease_status crease_tiling_init(crease_tiling *tiling, const crease_tiling_options *options,
                                 crease_error *err)
{
    const crease_net *net = options->domain->net;
    collector self = {.options = options,
                      .frame = crease_frame_of(options->domain->box),
                      .neurons = net->neurons,
                      .key_length =
                          net->neurons + (options->by_class ? crease_class_net_count(net) : 0),
                      .lock = PTHREAD_MUTEX_INITIALIZER,
                      .order = crease_records_new(net->neurons, 2)};
    crease_table_init(&self.keys, crease_packed_words(self.key_length));
    *tiling = (crease_tiling){0};
    crease_status status = walk_tiles(&self, err);
    crease_table_clear(&self.keys);
    flint_free(self.first_sides);
    if (status == CREASE_OK)
        sort_tiles(tiling, &self);
    crease_records_clear(&self.order);
    crease_tiling_clear(&self.found);
    return status;
}

void crease_tiling_clear(crease_tiling *tiling)
{
    for (slong t = 0; t < tiling->count; t++)
        tile_clear(tiling->tiles + t);
    flint_free(tiling->tiles);
}
