/* A first walk takes the residue of each region's map. Most are then known to stand alone. If any
 * are not, a second walk compares their maps exactly, and joins them across their facets. */
#include "analysis/pieces/pieces.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

#include <crease/walk.h>

#include "analysis/pieces/residue.h"
#include "base/budget.h"
#include "base/fail.h"
#include "base/memory.h"
#include "base/partition.h"
#include "base/records.h"
#include "base/table.h"
#include "network/domain.h"

/* A residue is held in a list with room to grow, and again while that is sorted. */
enum { REGION_BYTES = 24 };

typedef struct {
    crease_records residues;
    ulong *signals;
    char apart[64]; /* no two threads write to one cache line */
} desk;

typedef struct {
    const crease_net *net;
    crease_residues residues;
    double memory;
    desk *desks;
    atomic_long regions;
    crease_table repeated; /* the residues of more than one region */

    /* The rest is about the regions with those residues, and is under the lock. */
    pthread_mutex_t lock;
    crease_table names; /* of their maps: a residue, and a number among the maps that have it */
    fmpq **maps;
    crease_table facets; /* a facet's signs, and then the number of a map beside it */
    slong *beside;       /* for each of those, a region with that map */
    slong *links, members, merges;
    slong map_room, beside_room, link_room;
    double map_bytes;
} census;

static slong map_size(const census *c)
{
    return c->net->outputs * (c->net->dim + 1);
}

static crease_status refuse(slong regions, const char *which, double bytes, crease_error *err)
{
    return crease_fail(err, CREASE_ELIMIT,
                       "the pieces need at least %ld regions%s in memory, which take %s; give a "
                       "smaller `box` or more `memory`",
                       regions, which, crease_size_in_words(bytes).text);
}

static uint64_t residue_at(const census *c, crease_cursor *cursor)
{
    return crease_residue_of(&c->residues, crease_cursor_signs(cursor),
                             c->desks[crease_cursor_worker(cursor)].signals);
}

static crease_status note_residue(void *context, crease_cursor *cursor, crease_error *err)
{
    census *c = context;
    *crease_records_push(&c->desks[crease_cursor_worker(cursor)].residues) = residue_at(c, cursor);
    const slong regions = atomic_fetch_add(&c->regions, 1) + 1;
    const double bytes = (double)regions * REGION_BYTES;
    return bytes > c->memory ? refuse(regions, "", bytes, err) : CREASE_OK;
}

static void find_repeats(census *c, int workers)
{
    crease_records *all = &c->desks[0].residues;
    for (int w = 1; w < workers; w++)
        crease_records_take(all, &c->desks[w].residues);
    crease_records_sort(all);
    for (slong k = 1; k < all->count; k++)
        if (all->items[k] == all->items[k - 1])
            crease_table_insert(&c->repeated, all->items + k);
    crease_records_clear(all);
}

/* Takes over *map, and sets it to NULL, if it is new. */
static slong number_of_map(census *c, uint64_t residue, fmpq **map)
{
    for (uint64_t name[2] = {residue, 0};; name[1]++) {
        const slong known = c->names.count, number = crease_table_insert(&c->names, name);
        slong same = 0;
        while (number < known && same < map_size(c) &&
               fmpq_equal(*map + same, c->maps[number] + same))
            same++;
        if (number < known && same == map_size(c))
            return number;
        if (number < known)
            continue;
        for (slong k = 0; k < map_size(c); k++)
            c->map_bytes += 80 + (double)fmpq_height_bits(*map + k) / 4;
        c->maps = crease_reserve(c->maps, &c->map_room, number + 1, sizeof(fmpq *));
        c->maps[number] = *map;
        *map = NULL;
        return number;
    }
}

static void join_neighbours(census *c, const crease_region *region, slong map)
{
    const slong member = c->members++, words = c->facets.words - 1;
    c->links = crease_reserve(c->links, &c->link_room, c->members, sizeof(slong));
    uint64_t *key = crease_alloc(words + 1, sizeof(uint64_t));
    key[words] = (uint64_t)map;
    for (slong f = 0; f < region->degree; f++) {
        crease_pack(key, region->signs, c->net->neurons);
        for (slong k = region->facet_start[f]; k < region->facet_start[f + 1]; k++)
            crease_packed_set(key, region->facet_zeros[k], 0);
        const slong known = c->facets.count, facet = crease_table_insert(&c->facets, key);
        c->beside = crease_reserve(c->beside, &c->beside_room, facet + 1, sizeof(slong));
        if (facet < known)
            c->merges += partition_join(c->links, c->beside[facet], member);
        c->beside[facet] = member;
    }
    flint_free(key);
}

static crease_status compare_map(void *context, crease_cursor *cursor, crease_error *err)
{
    census *c = context;
    const uint64_t residue = residue_at(c, cursor);
    if (crease_table_find(&c->repeated, &residue) < 0)
        return CREASE_OK;
    fmpq *map = crease_rationals_new(map_size(c));
    for (slong k = 0; k < c->net->outputs; k++)
        crease_cursor_exact_map(map + k * (c->net->dim + 1), cursor, k, NULL);
    const crease_region *region = crease_cursor_region(cursor);
    pthread_mutex_lock(&c->lock);
    join_neighbours(c, region, number_of_map(c, residue, &map));
    const slong members = c->members, facets = c->facets.count;
    const double bytes = c->map_bytes + (double)(facets * (16 * c->facets.words + 32));
    pthread_mutex_unlock(&c->lock);
    if (map)
        crease_rationals_free(map, map_size(c));
    return bytes > c->memory || facets > CREASE_MAX_TABLE / 2
               ? refuse(members, " that share maps", bytes, err)
               : CREASE_OK;
}

static crease_status take_census(census *c, crease_walk_options walk, ulong least_prime,
                                 crease_error *err)
{
    const int workers = crease_run_threads(walk.run);
    crease_residues_init(&c->residues, c->net, least_prime);
    c->desks = crease_alloc(workers, sizeof(desk));
    for (int w = 0; w < workers; w++)
        c->desks[w] = (desk){.residues = crease_records_new(0, 0),
                             .signals = crease_alloc(c->net->dim + c->net->neurons, sizeof(ulong))};
    walk.leaf = note_residue;
    crease_status status = crease_walk(NULL, c->net, &walk, err);
    if (status == CREASE_OK)
        find_repeats(c, workers);
    walk.leaf = compare_map;
    if (status == CREASE_OK && c->repeated.count > 0)
        status = crease_walk(NULL, c->net, &walk, err);
    for (int w = 0; w < workers; w++) {
        crease_records_clear(&c->desks[w].residues);
        flint_free(c->desks[w].signals);
    }
    flint_free(c->desks);
    crease_residues_clear(&c->residues);
    return status;
}

static crease_status count_on(slong *affine_maps, slong *pieces, const crease_domain *domain,
                              const crease_pieces_options *options, ulong least_prime,
                              crease_error *err)
{
    census c = {.net = domain->net,
                .memory = crease_memory_budget(options->memory),
                .lock = PTHREAD_MUTEX_INITIALIZER};
    crease_table_init(&c.repeated, 1);
    crease_table_init(&c.names, 2);
    crease_table_init(&c.facets, crease_packed_words(c.net->neurons) + 1);
    const crease_walk_options walk = {
        .box = domain->box, .engine = options->engine, .run = options->run, .context = &c};
    crease_status status = take_census(&c, walk, least_prime, err);
    if (status == CREASE_OK) {
        *affine_maps = atomic_load(&c.regions) - c.members + c.names.count;
        *pieces = atomic_load(&c.regions) - c.merges;
    }
    for (slong k = 0; k < c.names.count; k++)
        crease_rationals_free(c.maps[k], map_size(&c));
    flint_free(c.maps);
    flint_free(c.beside);
    flint_free(c.links);
    crease_table_clear(&c.repeated);
    crease_table_clear(&c.names);
    crease_table_clear(&c.facets);
    return status;
}

crease_status crease_count_pieces_modulo(slong *affine_maps, slong *pieces, const crease_net *net,
                                         const crease_pieces_options *options, ulong least_prime,
                                         crease_error *err)
{
    const crease_pieces_options chosen = options ? *options : (crease_pieces_options){0};
    crease_domain domain;
    crease_status status = crease_domain_init(&domain, net, chosen.box, err);
    if (status == CREASE_OK)
        status = count_on(affine_maps, pieces, &domain, &chosen, least_prime, err);
    crease_domain_clear(&domain);
    return status;
}

crease_status crease_count_pieces(slong *affine_maps, slong *pieces, const crease_net *net,
                                  const crease_pieces_options *options, crease_error *err)
{
    CREASE_REQUIRE(affine_maps && pieces, err);
    return crease_count_pieces_modulo(affine_maps, pieces, net, options, UWORD(1) << 55, err);
}
