/* A worker's memory, tally and path. */
#include <config.h>

#include "engine/split/worker.h"

#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "engine/counts.h"
#include "engine/split/fold.h"

static double *coordinate_rows(const split_plan *plan)
{
    size_t bytes = (size_t)((plan->lead + plan->block_count) * plan->stride) * sizeof(double);
    double *rows = crease_zeros_aligned(bytes);
    for (slong k = 0; k < plan->space.size; k++) {
        double *row = rows + plan_place(plan, k / LANES, k % LANES);
        row[k * LANES] = 1;
        row[plan->space.size * LANES] = plan->gamma;
    }
    return rows;
}

void crease_worker_init(split_worker *worker, const split_plan *plan, crease_cursor *cursor)
{
    const split_space *space = &plan->space;
    const crease_net *net = &space->net;
    slong slots = net->neurons + space->walls + 128;
    /* Zeros serve to recognise starved neurons, and the last layer feeds none. */
    slong tracked = cursor || !net->layers ? net->neurons : net->first[net->layers - 1];
    uint64_t wall_slots = (UINT64_C(1) << space->walls) - 1;
    *worker = (split_worker){.plan = plan,
                             .size = space->size,
                             .wall_slots = wall_slots,
                             .far_walls = space->walls_are_far ? wall_slots << TAG_WALLS : 0,
                             .padded = plan->lead * LANES,
                             .tracked = tracked,
                             .zero_words = FLINT_MAX((tracked + 63) / 64, 1),
                             .rows = coordinate_rows(plan),
                             .signs = crease_alloc(net->neurons + 1, 1),
                             .exact_rows = crease_integers_new(net->neurons * (net->dim + 1)),
                             .layer_epoch = crease_alloc(net->layers, sizeof(uint64_t)),
                             .row_epoch = crease_alloc(net->neurons, sizeof(uint64_t)),
                             .slot_neuron = crease_alloc(slots, sizeof(int32_t)),
                             .owned = crease_alloc(slots / 64 + 1, sizeof(uint64_t)),
                             .live = crease_alloc(plan->most_terms / 64 + 1, sizeof(uint64_t)),
                             .path = crease_alloc(2 * net->neurons + 1, 1), /* see trace.h */
                             .degrees = crease_alloc(slots, sizeof(uint64_t)),
                             .degree_limit = 66,
                             .cursor = cursor};
    worker->signs[net->neurons] = 1;
    crease_arena_init(&worker->arena);
    crease_counts_init(&worker->counts);
    crease_counts_reset(&worker->counts, plan->cells ? space->input_dim + 1 : 0);
    worker->counts.generic = space->kind != SPACE_CENTRAL;
}

void crease_worker_clear(split_worker *worker)
{
    const crease_net *net = &worker->plan->space.net;
    for (slong v = 0; v < worker->capacity; v++)
        crease_integers_free(worker->exact[v], worker->size);
    crease_integers_free(worker->exact_rows, net->neurons * (net->dim + 1));
    void *aligned[] = {worker->probes, worker->balls, worker->rows};
    for (size_t k = 0; k < sizeof aligned / sizeof aligned[0]; k++)
        crease_free_aligned(aligned[k]);
    void *plain[] = {worker->vertex_of,   worker->state,     worker->exact,       worker->zeros,
                     worker->signs,       worker->row_epoch, worker->layer_epoch, worker->owned,
                     worker->slot_neuron, worker->edges,     worker->live,        worker->path,
                     worker->degrees};
    for (size_t k = 0; k < sizeof plain / sizeof plain[0]; k++)
        flint_free(plain[k]);
    crease_split_free_members(worker);
    crease_fold_free(worker->fold);
    crease_arena_clear(&worker->arena);
    crease_counts_clear(&worker->counts);
}

static void *regrow_aligned(void *items, slong used, slong capacity, size_t size)
{
    /* A vector may take in lanes that are never written. */
    void *grown = crease_zeros_aligned((size_t)capacity * size);
    if (used > 0)
        memcpy(grown, items, (size_t)used * size);
    crease_free_aligned(items);
    return grown;
}

static void *regrow(void *items, slong had, slong capacity, size_t size)
{
    return crease_reserve(items, &had, capacity, size);
}

bool crease_worker_grow(split_worker *worker, slong extra)
{
    slong had = worker->capacity, used = worker->top, capacity = FLINT_MAX(had, 64);
    while (capacity < used + extra)
        capacity *= 2;
    if (capacity > SPLIT_MAX_PROBES) {
        crease_worker_abandon(worker, crease_fail(&worker->err, CREASE_ELIMIT,
                                                  "regions need more than the split engine's limit "
                                                  "of %d vertices; the simplex engine has none",
                                                  SPLIT_MAX_PROBES));
        return false;
    }
    size_t ball = 2 * (size_t)worker->padded * sizeof(double);
    size_t zeros = (size_t)worker->zero_words * sizeof(uint64_t);
    worker->probes = regrow_aligned(worker->probes, used, capacity, sizeof(split_probe));
    worker->balls = regrow_aligned(worker->balls, used, capacity, ball);
    worker->vertex_of = regrow(worker->vertex_of, had, capacity, sizeof(int32_t));
    worker->state = regrow(worker->state, had, capacity, 1);
    worker->exact = regrow(worker->exact, had, capacity, sizeof(fmpz *));
    worker->zeros = regrow(worker->zeros, had, capacity, zeros);
    worker->capacity = capacity;
    return true;
}

void crease_worker_abandon(split_worker *worker, crease_status status)
{
    for (slong depth = 0; depth < worker->depth; depth++)
        worker->path[depth] &= TURN_NEGATIVE;
    worker->status = status;
}

int crease_worker_turn(split_worker *worker, slong positive, slong negative)
{
    if (worker->dice) {
        /* The side with more vertices tends to hold far more regions. */
        positive *= positive;
        negative *= negative;
        bool turn = crease_rng_between(worker->dice, 1, positive + negative) > positive;
        worker->weight *= (double)(positive + negative) / (double)(turn ? negative : positive);
        worker->path[worker->depth] = turn;
    }
    return worker->path[worker->depth];
}

uint64_t crease_worker_flush(split_worker *worker)
{
    crease_counts *counts = &worker->counts;
    uint64_t moved = 0;
    fmpz_t regions;
    fmpz_init(regions);
    for (slong degree = 0; degree <= worker->degree_limit; degree++) {
        if (!worker->degrees[degree])
            continue;
        fmpz_set_ui(regions, worker->degrees[degree]);
        crease_counts_add_regions(counts, degree, regions);
        moved += worker->degrees[degree];
        worker->degrees[degree] = 0;
    }
    fmpz_clear(regions);
    if (!worker->plan->space.never_bounded)
        fmpz_add_ui(counts->bounded, counts->bounded, worker->bounded);
    worker->bounded = 0;
    for (slong c = 0; c < worker->size && c < counts->cell_count; c++) {
        fmpz *cells = counts->cells + (counts->cell_count - 1 - c);
        fmpz_add_ui(cells, cells, worker->codimensions[c]);
        worker->codimensions[c] = 0;
    }
    return moved;
}

static void walk(split_worker *worker)
{
#ifdef HAVE_X86_KERNELS
    if (worker->plan->isa == CREASE_AVX512)
        (worker->trace ? crease_split_trace_avx512 : crease_split_walk_avx512)(worker);
    else if (worker->plan->isa == CREASE_AVX2)
        (worker->trace ? crease_split_trace_avx2 : crease_split_walk_avx2)(worker);
    else
#endif
        (worker->trace ? crease_split_trace_portable : crease_split_walk_portable)(worker);
}

void crease_worker_walk(split_worker *worker, const uint8_t *turns, slong length)
{
    for (slong depth = 0; depth < length; depth++)
        worker->path[depth] = turns[depth];
    worker->fixed = length;
    walk(worker);
}

double crease_worker_sample(split_worker *worker, crease_rng *dice)
{
    worker->dice = dice;
    worker->weight = 1;
    worker->fixed = WORD_MAX;
    walk(worker);
    worker->dice = NULL;
    return worker->weight;
}
