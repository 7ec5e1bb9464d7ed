/* Recomputing a vertex from its facets, which undoes the growth of radii under interpolation. */
#ifndef CREASE_ENGINE_SPLIT_KERNEL_SOLVE_H
#define CREASE_ENGINE_SPLIT_KERNEL_SOLVE_H

#include "engine/split/kernel/balls.h"

/* The system M x = e whose rows are the chart and size - 1 facets, with an approximate inverse R.
 * Row c of `matrix` is the one that column c of R answers to, and is within doubt[c] of a true row
 * in the 1-norm, with room for the roundings of a product. */
typedef struct {
    int size, padded;
    uint64_t open; /* the columns that have no row yet */
    double *matrix, *inverse, *doubt, *scratch;
} vertex_system;

/* result = row * R */
INLINE void times_inverse(double *result, const vertex_system *system, const double *row,
                          int padded)
{
    for (int c = 0; c < padded; c += LANES) {
        lanes sum = lanes_all(0);
        for (int k = 0; k < system->size; k++)
            sum = lanes_fma(lanes_all(row[k]), lanes_load(system->inverse + k * padded + c), sum);
        lanes_store(result + c, sum);
    }
}

/* One step of Gauss-Jordan elimination by columns. Ignores a row whose pivot would be below
 * `least`. Nothing here needs to be right: the result is verified afterwards. */
INLINE void add_equation(vertex_system *system, const double *row, double doubt, double least,
                         int padded)
{
    double *image = system->scratch, *keep = image + padded;
    times_inverse(image, system, row, padded);
    int column = -1;
    for (uint64_t left = system->open; left; left &= left - 1) {
        bool better = fabs(image[lowest_bit(left)]) > least;
        column = better ? lowest_bit(left) : column;
        least = better ? fabs(image[lowest_bit(left)]) : least;
    }
    if (column < 0)
        return;
    system->open ^= UINT64_C(1) << column;
    system->doubt[column] = doubt;
    for (int c = 0; c < padded; c += LANES) {
        lanes_store(system->matrix + column * padded + c, lanes_load(row + c));
        lanes_store(keep + c, lanes_all(1));
    }
    double scale = -1 / image[column];
    image[column] = -1;
    keep[column] = 0;
    for (int k = 0; k < system->size; k++) {
        double *entries = system->inverse + k * padded;
        lanes factor = lanes_all(entries[column] * scale);
        for (int c = 0; c < padded; c += LANES)
            lanes_store(entries + c,
                        lanes_fma(factor, lanes_load(image + c),
                                  lanes_mul(lanes_load(entries + c), lanes_load(keep + c))));
    }
}

/* Writes a facet's row, scaled to a norm near 1, and returns its doubt. A row's bound includes
 * gamma times its norm, which pays for the scaling as well. */
INLINE double facet_row(double *row, const split_worker *worker, slong slot)
{
    int size = worker->size;
    if (slot < worker->plan->space.walls) {
        for (int k = 0; k < size; k++)
            row[k] = wall_coefficient(worker, slot, k);
        return 2 * worker->plan->gamma;
    }
    const double *stored = worker->rows + worker->plan->place[worker->slot_neuron[slot]];
    double norm = SPLIT_TINY;
    for (int k = 0; k < size; k++)
        norm += fabs(stored[k * LANES]);
    double scale = 1 / norm;
    for (int k = 0; k < size; k++)
        row[k] = stored[k * LANES] * scale;
    return stored[size * LANES] * scale;
}

/* For the true matrix, E = I - M R has |E_cj| <= |computed E_cj| + doubt_c max_k |R_kj|. If its
 * rows sum to at most 1/2, then x = R (e + y) with y = E e + E y, where e is column 0. So |y| is at
 * most twice the largest |E_c0|, which bounds each y_c, and x is within |R| |y| of R e. The last
 * factor covers the roundings in these bounds. A NaN or an infinity fails the test and changes
 * nothing. */
INLINE void verify_solution(double *ball, const vertex_system *system, int padded)
{
    int size = system->size;
    double *residual = system->scratch, *largest = residual + padded;
    double *first = largest + padded, *total = first + padded, worst = 0, spread = 0;
    for (int c = 0; c < padded; c += LANES) {
        lanes most = lanes_all(0);
        for (int k = 0; k < size; k++)
            most = lanes_max(most, lanes_abs(lanes_load(system->inverse + k * padded + c)));
        lanes_store(largest + c, most);
    }
    for (int j = 0; j < size; j++)
        spread += largest[j];
    for (int c = 0; c < size; c++) {
        times_inverse(residual, system, system->matrix + c * padded, padded);
        total[c] = system->doubt[c] * spread + SPLIT_TINY;
        for (int j = 0; j < size; j++)
            total[c] += fabs(residual[j] - (j == c));
        if (!(total[c] < 0.499))
            return;
        first[c] = fabs(residual[0] - (c == 0)) + system->doubt[c] * largest[0] + SPLIT_TINY;
        worst = first[c] > worst ? first[c] : worst;
    }
    for (int k = 0; k < size; k++) {
        const double *entries = system->inverse + k * padded;
        double radius = SPLIT_TINY;
        for (int c = 0; c < size; c++)
            radius += fabs(entries[c]) * (first[c] + 2 * total[c] * worst);
        radius *= 1 + 0x1p-20;
        if (radius < ball[padded + k]) {
            ball[k] = entries[0] > 1 ? 1 : entries[0] < -1 ? -1 : entries[0];
            ball[padded + k] = radius;
        }
    }
}

INLINE void solve_padded(split_worker *worker, slong vertex, const uint64_t *on, slong words,
                         int padded)
{
    const crease_arena mark = worker->arena;
    int size = worker->size;
    double *memory = arena_take(&worker->arena, (size_t)((2 * size + 6) * padded) * sizeof(double));
    double *row = memory, *inverse = row + padded, *matrix = inverse + size * padded;
    vertex_system system = {
        size, padded, 1, matrix, inverse, matrix + size * padded, matrix + (size + 1) * padded};
    for (int c = 0; c < (size + 1) * padded; c += LANES)
        lanes_store(memory + c, lanes_all(0));
    for (int k = 0; k < size; k++)
        inverse[k * padded + k] = 1;
    add_equation(&system, worker->chart, size * worker->plan->gamma, 0, padded);
    system.open = (UINT64_C(1) << size) - 2;
    /* A vertex with facets to spare can pass over those that look dependent. */
    double least = set_size(on, words) >= size ? 0x1p-24 : 0;
    for (slong slot = set_next(on, words, 0); slot >= 0 && system.open;
         slot = set_next(on, words, slot + 1)) {
        double doubt = facet_row(row, worker, slot);
        add_equation(&system, row, doubt, least, padded);
    }
    if (!system.open)
        verify_solution(worker_ball(worker, vertex), &system, padded);
    worker->state[vertex] = VERTEX_SOLVED;
    worker->arena = mark;
}

/* Shrinks the ball of a vertex on the facets `on`, where it can. */
OUT_OF_LINE void solve_vertex(split_worker *worker, slong vertex, const uint64_t *on, slong words)
{
    if (worker->padded == LANES)
        solve_padded(worker, vertex, on, words, LANES);
    else
        solve_padded(worker, vertex, on, words, (int)worker->padded);
}

#endif
