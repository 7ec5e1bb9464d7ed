/* Gathering cells from the walk. A large job is first only counted, so that one that is too large
 * is refused before it has filled the memory. */
#include "analysis/topology/cells.h"

#include <math.h>
#include <stdatomic.h>

#include "base/budget.h"
#include "base/fail.h"
#include "base/memory.h"

/* Cells are kept at the first attempt up to this share of the most that would fit. */
enum { TRIAL_SHARE = 8 };

/* So many that their links can still be numbered in 32 bits, at 8 to a cell. */
#define MAX_CELLS 5e8

typedef struct {
    const crease_level *level;
    crease_records cells;
    int8_t *signs;
    bool keeping;
    slong found, most; /* in the current region */
    char apart[64];    /* no two threads write to one cache line */
} basket;

typedef struct {
    const crease_level *level;
    int side;
    double cell_bytes;
    slong most, most_kept;
    atomic_long found;
    basket *baskets;
} gathering;

static crease_choice enter(void *context, crease_cursor *cursor)
{
    const gathering *g = context;
    int sign = crease_prove_sign(g->level->pruner, cursor);
    return sign == 0 || sign == g->side ? CREASE_DESCEND : CREASE_SKIP;
}

static bool take_cell(void *context, const crease_face *face)
{
    basket *own = context;
    own->found++;
    if (own->keeping) {
        uint64_t *record = crease_records_push(&own->cells);
        crease_face_signs(own->signs, face);
        crease_pack(record, own->signs, own->level->net.neurons);
        record[own->cells.words] = (uint64_t)(own->level->net.dim - crease_face_dim(face));
    }
    return own->found <= own->most;
}

static crease_status refuse(const gathering *g, crease_error *err)
{
    return crease_fail(err, CREASE_ELIMIT,
                       "the topology needs more than %ld cells in memory, which take over %s; give "
                       "a smaller `box`%s or more `memory`",
                       g->most, crease_size_in_words((double)g->most * g->cell_bytes).text,
                       g->side ? ", `level_only`" : "");
}

static crease_status leaf(void *context, crease_cursor *cursor, crease_error *err)
{
    gathering *g = context;
    const int sign = crease_level_sign(g->level, crease_cursor_signs(cursor));
    if (sign != 0 && sign != g->side && !crease_level_may_touch(g->level, cursor))
        return CREASE_OK;
    basket *own = g->baskets + crease_cursor_worker(cursor);
    own->keeping = atomic_load_explicit(&g->found, memory_order_relaxed) <= g->most_kept;
    own->found = 0;
    crease_status status = crease_cursor_faces(cursor, CREASE_FACES_OWNED, take_cell, own, err);
    return atomic_fetch_add(&g->found, own->found) + own->found > g->most ? refuse(g, err) : status;
}

static crease_status gather(crease_records *cells, gathering *g, crease_error *err)
{
    const crease_level *level = g->level;
    atomic_store(&g->found, 0);
    g->baskets = crease_alloc(level->workers, sizeof(basket));
    for (int w = 0; w < level->workers; w++)
        g->baskets[w] = (basket){.level = level,
                                 .cells = crease_records_new(level->net.neurons, 1),
                                 .signs = crease_alloc(level->net.neurons, 1),
                                 .most = g->most};
    crease_status status = crease_level_walk(
        level, (crease_walk_options){.enter = enter, .leaf = leaf, .context = g}, err);
    crease_records_clear(cells);
    for (int w = 0; w < level->workers; w++) {
        crease_records_take(cells, &g->baskets[w].cells);
        flint_free(g->baskets[w].signs);
    }
    flint_free(g->baskets);
    return status;
}

/* A record is held twice while it is sorted. Later it is held with its links, of which a cell has
 * about as many each way as there are dimensions, and with the homology's own few words. */
static double bytes_per_cell(const crease_level *level)
{
    const double record = 8 * (double)(crease_packed_words(level->net.neurons) + 1);
    const double links = 4 * (double)FLINT_MIN(level->net.dim, level->net.neurons) + 5;
    return fmax(record + fmax(record, links), 2 * links + 16);
}

crease_status crease_gather_cells(crease_records *cells, const crease_level *level, int side,
                                  double memory, crease_error *err)
{
    gathering g = {.level = level, .side = side, .cell_bytes = bytes_per_cell(level)};
    g.most = (slong)fmin(memory / g.cell_bytes, MAX_CELLS);
    g.most_kept = g.most / TRIAL_SHARE;
    crease_records_clear(cells);
    *cells = crease_records_new(level->net.neurons, 1);
    crease_status status = gather(cells, &g, err);
    if (status == CREASE_OK && cells->count < atomic_load(&g.found)) {
        crease_records_clear(cells);
        g.most_kept = g.most;
        status = gather(cells, &g, err);
    }
    if (status == CREASE_OK)
        crease_records_sort(cells);
    return status;
}
