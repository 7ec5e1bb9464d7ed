/* The estimate for a region is the number of distinct first-layer hyperplanes between it and the
 * goal. A facet lies in at most one of them, so a step changes the estimate by at most 1, and the
 * first arrival is by a shortest path. The Hamming distance would not do: in a degenerate network
 * one step can change many signs. */
#include "analysis/graph/astar.h"

#include <flint/fmpz_vec.h>

#include "analysis/graph/capped.h"
#include "base/memory.h"
#include "base/packed.h"
#include "base/table.h"

/* A step adds 0, 1 or 2 to steps + estimate, so three stacks in rotation are the priority queue. */
enum { STACKS = 3 };

typedef struct {
    uint32_t steps, parent;
    bool examined;
} mark;

typedef struct {
    slong count, capacity;
    uint32_t *regions;
} stack;

struct crease_astar {
    const crease_net *net;
    const int8_t *goal;
    crease_probe *probe;
    slong plane_count, *planes; /* one neuron for each distinct hyperplane */
    crease_table seen;
    mark *marks; /* per region seen */
    slong mark_capacity, examined;
    slong level; /* the least steps + estimate of any region still to be examined */
    stack stacks[STACKS];
    int8_t *signs;
    uint64_t *key;
};

/* Divides a row by its content, with the sign that makes the first non-zero entry positive. */
static void normalise(fmpz *row, slong length)
{
    slong first = 0;
    while (first < length && fmpz_is_zero(row + first))
        first++;
    if (first == length)
        return;
    fmpz_t content;
    fmpz_init(content);
    _fmpz_vec_content(content, row, length);
    fmpz_mul_si(content, content, fmpz_sgn(row + first));
    _fmpz_vec_scalar_divexact_fmpz(row, row, length, content);
    fmpz_clear(content);
}

static void list_planes(crease_astar *search)
{
    slong width = search->net->first[1], length = search->net->dim + 1;
    fmpz *rows = crease_first_layer_rows(search->net);
    search->planes = crease_alloc(width, sizeof(slong));
    for (slong i = 0; i < width; i++) {
        normalise(rows + i * length, length);
        bool known = false;
        for (slong p = 0; p < search->plane_count && !known; p++)
            known = _fmpz_vec_equal(rows + i * length, rows + search->planes[p] * length, length);
        if (!known)
            search->planes[search->plane_count++] = i;
    }
    crease_integers_free(rows, width * length);
}

static slong estimate(const crease_astar *search, const int8_t *signs)
{
    slong between = 0;
    for (slong p = 0; p < search->plane_count; p++)
        between += signs[search->planes[p]] != search->goal[search->planes[p]];
    return between;
}

static void reach(crease_astar *search, const int8_t *signs, slong steps, slong parent)
{
    slong known = search->seen.count;
    crease_pack(search->key, signs, search->net->neurons);
    slong region = crease_table_insert(&search->seen, search->key);
    if (region < known && search->marks[region].steps <= steps)
        return;
    search->marks = crease_reserve(search->marks, &search->mark_capacity, region + 1, sizeof(mark));
    search->marks[region] = (mark){(uint32_t)steps, (uint32_t)parent, false};
    stack *waiting = search->stacks + (steps + estimate(search, signs)) % STACKS;
    waiting->regions =
        crease_reserve(waiting->regions, &waiting->capacity, waiting->count + 1, sizeof(uint32_t));
    waiting->regions[waiting->count++] = (uint32_t)region;
}

crease_astar *crease_astar_new(const crease_net *net, const crease_space *space, const int8_t *from,
                               const int8_t *to)
{
    crease_astar *search = crease_alloc(1, sizeof(crease_astar));
    slong words = crease_packed_words(net->neurons);
    *search = (crease_astar){.net = net,
                             .goal = to,
                             .probe = crease_probe_new(space),
                             .signs = crease_alloc(net->neurons, 1),
                             .key = crease_alloc(words, sizeof(uint64_t))};
    crease_table_init(&search->seen, words);
    if (net->layers > 0)
        list_planes(search);
    search->level = estimate(search, from);
    reach(search, from, 0, 0);
    return search;
}

void crease_astar_free(crease_astar *search)
{
    crease_probe_free(search->probe);
    crease_table_clear(&search->seen);
    for (int i = 0; i < STACKS; i++)
        flint_free(search->stacks[i].regions);
    flint_free(search->planes);
    flint_free(search->marks);
    flint_free(search->signs);
    flint_free(search->key);
    flint_free(search);
}

/* The graph is connected, so some region is waiting for as long as the goal is not examined. */
static slong next_region(crease_astar *search)
{
    for (;;) {
        stack *waiting = search->stacks + search->level % STACKS;
        if (waiting->count == 0)
            search->level++;
        else if (!search->marks[waiting->regions[--waiting->count]].examined)
            return waiting->regions[waiting->count];
    }
}

static void signs_of(int8_t *signs, const crease_astar *search, slong region)
{
    crease_unpack(signs, crease_table_key(&search->seen, region), search->net->neurons);
}

static void trace(crease_path *path, const crease_astar *search, slong region)
{
    slong neurons = search->net->neurons;
    path->length = search->marks[region].steps;
    path->signs = crease_alloc((path->length + 1) * neurons, 1);
    for (slong step = path->length; step >= 0; step--, region = search->marks[region].parent)
        signs_of(path->signs + step * neurons, search, region);
}

/* The goal's number, if it has been reached in as few steps as any path can have; else -1. */
static slong arrival(crease_astar *search)
{
    crease_pack(search->key, search->goal, search->net->neurons);
    slong goal = crease_table_find(&search->seen, search->key);
    return goal >= 0 && search->marks[goal].steps <= search->level ? goal : -1;
}

static void examine(crease_astar *search, slong region)
{
    search->marks[region].examined = true;
    signs_of(search->signs, search, region);
    slong degree = crease_probe_load(search->probe, search->signs)->degree;
    for (slong facet = 0; facet < degree; facet++) {
        crease_probe_cross(search->signs, search->probe, facet);
        reach(search, search->signs, search->marks[region].steps + 1, region);
    }
}

void crease_astar_run(crease_path *path, crease_astar *search, slong allowance,
                      const crease_run *run)
{
    slong goal;
    while ((goal = arrival(search)) < 0 && search->examined < allowance &&
           search->seen.count < CREASE_MAX_TABLE - search->net->neurons &&
           !crease_run_stopped(run)) {
        examine(search, next_region(search));
        crease_run_report(run, "regions examined", (uint64_t)++search->examined, -1);
    }
    path->length = search->level;
    if (goal >= 0)
        trace(path, search, goal);
}
