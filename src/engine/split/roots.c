/* The cones from which splitting starts. Their coordinates are 0 and +-1, so exact as doubles. */
#include "engine/split/worker.h"

#include <string.h>

typedef void (*cone_handler)(split_worker *worker, const split_cone *cone);

/* Appends a vertex on the facets `on` and returns its coordinates, all zero so far. */
static double *add_vertex(split_worker *worker, split_cone *cone, uint64_t on)
{
    slong vertex = worker->top++;
    worker->vertex_of[vertex] = (int32_t)vertex;
    worker->state[vertex] = VERTEX_SOLVED;
    memset(worker_zeros(worker, vertex), 0, (size_t)worker->zero_words * sizeof(uint64_t));
    uint64_t tag = tag_new(vertex, (on & worker->wall_slots) << TAG_WALLS);
    cone->on[cone->count] = on;
    cone->tag[cone->count++] = tag;
    cone->facets |= on;
    cone->seen |= tag;
    return memset(worker_ball(worker, vertex), 0, 2 * (size_t)worker->padded * sizeof(double));
}

static void add_corners(split_worker *worker, split_cone *cone)
{
    int dim = worker->size - 1;
    worker->chart[0] = 1;
    for (unsigned corner = 0; corner < 1U << dim; corner++) {
        uint64_t on = 0;
        for (int j = 0; j < dim; j++)
            on |= UINT64_C(1) << (2 * j + (corner >> j & 1));
        double *point = add_vertex(worker, cone, on);
        point[0] = 1;
        for (int j = 0; j < dim; j++)
            point[1 + j] = corner >> j & 1 ? 1 : -1;
    }
}

/* Coordinate k has slot k, and the basis neurons have their signs. */
static void add_axes(split_worker *worker, split_cone *cone)
{
    const split_space *space = &worker->plan->space;
    worker->chart[0] = 1;
    for (int b = 0; b < space->basis_count; b++) {
        bool negative = worker->signs[space->basis[b]] < 0;
        worker->chart[space->walls + b] = negative ? -1 : 1;
        worker->slot_neuron[space->walls + b] = (int32_t)space->basis[b];
        set_put(worker->owned, space->walls + b, !negative);
    }
    uint64_t all = (UINT64_C(1) << worker->size) - 1;
    for (int k = 0; k < worker->size; k++) {
        add_vertex(worker, cone, all ^ UINT64_C(1) << k)[k] = worker->chart[k];
        for (int b = 0; b < space->basis_count; b++)
            worker_mark_zero(worker, worker->top - 1, space->basis[b], space->walls + b != k);
    }
}

void crease_split_root(split_worker *worker, cone_handler enter)
{
    bool cube = worker->plan->space.kind == SPACE_CUBE;
    slong count = cube ? WORD(1) << (worker->size - 1) : worker->size;
    if (!worker_reserve(worker, count))
        return;
    const crease_arena mark = worker->arena;
    split_cone cone;
    cone_init(&cone, &worker->arena, count, 1);
    (cube ? add_corners : add_axes)(worker, &cone);
    worker->credit -= count;
    enter(worker, &cone);
    worker->top = 0;
    worker->arena = mark;
}

void crease_split_roots(split_worker *worker, cone_handler enter)
{
    slong depth = worker->depth;
    if (depth == worker->plan->space.basis_count) {
        for (slong b = 0; b < depth; b++)
            worker->signs[worker->plan->space.basis[b]] = worker->path[b] == TURN_NEGATIVE ? -1 : 1;
        crease_split_root(worker, enter);
        return;
    }
    if (worker->credit < 0 && depth > worker->fixed && !worker->poll(worker))
        return;
    worker->path[depth] = depth < worker->fixed ? crease_worker_turn(worker, 1, 1) : TURN_PENDING;
    worker->depth++;
    crease_split_roots(worker, enter);
    if (worker->path[depth] == TURN_PENDING) {
        worker->path[depth] = TURN_NEGATIVE;
        crease_split_roots(worker, enter);
    }
    worker->depth--;
}
