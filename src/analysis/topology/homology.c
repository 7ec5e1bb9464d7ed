/* Coreductions first. A cell with one boundary cell left cancels against it, which changes no
 * homology. Where none is left to cancel, a cell of the lowest degree is set aside as critical. Few
 * are, and only they reach the elimination.
 *
 * Each cell that is gone has an image: the sum of critical cells that stands for it in the reduced
 * complex. Most images are zero or a neighbour's, so they are shared. */
#include "analysis/topology/homology.h"

#include <string.h>

#include "base/budget.h"
#include "base/fail.h"
#include "base/memory.h"

enum { POLL_MASK = (1 << 14) - 1 };

/* A sum is a place in `pool`, which holds its length and then its terms in increasing order. */
typedef uint32_t sum;
enum { ZERO = 0 };

typedef struct {
    const crease_chains *chains;
    bool *alive;
    uint32_t *left; /* for a cell that is alive, the boundary cells that are; then its image */
    uint32_t *queue;
    slong head, tail;
    uint32_t *pool;
    slong pool_size, pool_capacity;
    sum *pivots; /* per critical cell, a boundary whose last term it is */
    slong critical, pivot_capacity;
    slong *ranks;
    double memory;
    const crease_run *run;
} reduction;

void crease_chains_reverse(crease_chains *chains)
{
    const crease_links down = chains->down;
    const slong count = chains->count, links = down.start[count];
    uint32_t *start = crease_alloc(count + 2, sizeof(uint32_t));
    chains->up = (crease_links){start, crease_alloc(links, sizeof(uint32_t))};
    for (slong k = 0; k < links; k++)
        start[down.cells[k] + 2]++;
    for (slong c = 0; c < count; c++)
        start[c + 2] += start[c + 1];
    for (slong c = 0; c < count; c++)
        for (uint32_t k = down.start[c]; k < down.start[c + 1]; k++)
            chains->up.cells[start[down.cells[k] + 1]++] = (uint32_t)c;
}

void crease_chains_clear(crease_chains *chains)
{
    flint_free(chains->degree);
    flint_free(chains->down.start);
    flint_free(chains->down.cells);
    flint_free(chains->up.start);
    flint_free(chains->up.cells);
}

/* Room for a sum of up to `length` terms at the end of the pool. */
static uint32_t *room_for(reduction *r, slong length)
{
    r->pool =
        crease_reserve(r->pool, &r->pool_capacity, r->pool_size + 1 + length, sizeof(uint32_t));
    return r->pool + r->pool_size;
}

/* Sums from `mark` on are the caller's scratch: the result replaces them. */
static sum add(reduction *r, sum a, sum b, slong mark)
{
    if (a == ZERO || b == ZERO || a == b)
        return a ^ b;
    uint32_t *result = room_for(r, (slong)r->pool[a] + r->pool[b]), length = 0;
    const uint32_t *x = r->pool + a + 1, *x_end = x + r->pool[a];
    const uint32_t *y = r->pool + b + 1, *y_end = y + r->pool[b];
    while (x < x_end || y < y_end) {
        if (x < x_end && y < y_end && *x == *y)
            x++, y++;
        else
            result[++length] = y == y_end || (x < x_end && *x < *y) ? *x++ : *y++;
    }
    result[0] = length;
    memmove(r->pool + mark, result, (length + 1) * sizeof(uint32_t));
    r->pool_size = length ? mark + 1 + length : mark;
    return length ? (sum)mark : ZERO;
}

/* The image of the part of a cell's boundary that is gone. *partner becomes any other cell. */
static sum boundary_image(reduction *r, uint32_t cell, uint32_t *partner, slong mark)
{
    const crease_links down = r->chains->down;
    sum total = ZERO;
    for (uint32_t k = down.start[cell]; k < down.start[cell + 1]; k++) {
        if (r->alive[down.cells[k]])
            *partner = down.cells[k];
        else
            total = add(r, total, r->left[down.cells[k]], mark);
    }
    return total;
}

static void take_away(reduction *r, uint32_t cell, sum image)
{
    const crease_links up = r->chains->up;
    r->alive[cell] = false;
    r->left[cell] = image;
    for (uint32_t k = up.start[cell]; k < up.start[cell + 1]; k++)
        if (r->alive[up.cells[k]] && --r->left[up.cells[k]] == 1)
            r->queue[r->tail++] = up.cells[k];
}

static crease_status check(const reduction *r, crease_error *err)
{
    if (crease_run_stopped(r->run))
        return crease_fail(err, CREASE_ESTOPPED, "stopped before the homology was known");
    return CREASE_OK;
}

/* The pool stays far enough below 2^32 that one more sum cannot pass it. */
static crease_status check_pool(const reduction *r, crease_error *err)
{
    const double bytes = (double)r->pool_size * sizeof(uint32_t);
    if (bytes > r->memory || r->pool_size > INT32_MAX / 2)
        return crease_fail(err, CREASE_ELIMIT,
                           "the homology of %ld cells takes more than %s beside them; give a "
                           "smaller `box` or more `memory`",
                           r->chains->count, crease_size_in_words(bytes).text);
    return CREASE_OK;
}

/* The queue leaps about in memory, so the cells soon to come are fetched in stages. */
static void look_ahead(const reduction *r)
{
    if (r->head + 12 >= r->tail)
        return;
    const crease_links down = r->chains->down, up = r->chains->up;
    const uint32_t *soon = r->queue + r->head;
    __builtin_prefetch(down.start + soon[12]);
    __builtin_prefetch(up.start + soon[12]);
    __builtin_prefetch(down.cells + down.start[soon[8]]);
    __builtin_prefetch(up.cells + up.start[soon[8]]);
    for (uint32_t k = down.start[soon[4]]; r->left[soon[4]] == 1 && k < down.start[soon[4] + 1];
         k++) {
        __builtin_prefetch(r->left + down.cells[k]);
        __builtin_prefetch(up.start + down.cells[k]);
    }
}

static crease_status cancel_pairs(reduction *r, crease_error *err)
{
    crease_status status = CREASE_OK;
    while (r->head < r->tail && status == CREASE_OK) {
        look_ahead(r);
        uint32_t cell = r->queue[r->head++], partner = 0;
        if (r->alive[cell] && r->left[cell] == 1) {
            sum image = boundary_image(r, cell, &partner, r->pool_size);
            take_away(r, cell, ZERO);
            take_away(r, partner, image);
        }
        status = r->head & POLL_MASK ? check_pool(r, err) : check(r, err);
    }
    return status;
}

/* A critical cell either makes a cycle, or its boundary kills one. */
static void set_aside(reduction *r, uint32_t cell)
{
    const slong mark = r->pool_size, degree = r->chains->degree[cell];
    r->pivots = crease_reserve(r->pivots, &r->pivot_capacity, r->critical + 1, sizeof(sum));
    uint32_t none;
    sum boundary = boundary_image(r, cell, &none, mark);
    while (boundary != ZERO) {
        sum *pivot = r->pivots + r->pool[boundary + r->pool[boundary]];
        if (*pivot == ZERO) {
            *pivot = boundary;
            break;
        }
        boundary = add(r, boundary, *pivot, mark);
    }
    if (boundary == ZERO)
        r->ranks[degree]++;
    else
        r->ranks[degree - 1]--;
    uint32_t *itself = room_for(r, 1);
    itself[0] = 1;
    itself[1] = (uint32_t)r->critical++;
    r->pool_size += 2;
    take_away(r, cell, (sum)(r->pool_size - 2));
}

static crease_status reduce(reduction *r, crease_error *err)
{
    const crease_chains *chains = r->chains;
    for (uint32_t c = 0; c < chains->count; c++) {
        for (uint32_t k = chains->down.start[c]; r->alive[c] && k < chains->down.start[c + 1]; k++)
            r->left[c] += r->alive[chains->down.cells[k]];
        if (r->left[c] == 1)
            r->queue[r->tail++] = c;
    }
    crease_status status = cancel_pairs(r, err);
    for (slong degree = 0; degree <= chains->top; degree++)
        for (uint32_t c = 0; c < chains->count && status == CREASE_OK; c++) {
            if (!r->alive[c] || chains->degree[c] != degree)
                continue;
            set_aside(r, c);
            status = check(r, err);
            status = status == CREASE_OK ? check_pool(r, err) : status;
            status = status == CREASE_OK ? cancel_pairs(r, err) : status;
        }
    return status;
}

crease_status crease_homology(slong *ranks, const crease_chains *chains, bool *chosen,
                              double memory, const crease_run *run, crease_error *err)
{
    reduction r = {.chains = chains,
                   .alive = chosen,
                   .left = crease_alloc(chains->count, sizeof(uint32_t)),
                   .queue = crease_alloc(chains->count, sizeof(uint32_t)),
                   .pool = crease_alloc(1, sizeof(uint32_t)),
                   .pool_size = 1,
                   .pool_capacity = 1,
                   .ranks = memset(ranks, 0, (size_t)(chains->top + 1) * sizeof(slong)),
                   .memory = memory,
                   .run = run};
    crease_status status = reduce(&r, err);
    flint_free(r.left);
    flint_free(r.queue);
    flint_free(r.pool);
    flint_free(r.pivots);
    return status;
}
