#include "report/plane.h"

#include <crease/engine.h>

#include <assert.h>
#include <stdlib.h>

#include <flint/fmpz_vec.h>

#include "base/fail.h"
#include "base/memory.h"
#include "network/rows.h"

/* The positive side of a neuron, put off until the negative side is done. */
typedef struct {
    crease_polygon polygon;
    slong neuron;
} branch;

/* Depth first over the neurons. Work on a branch changes the signs and the rows of later layers
 * only, so those of a waiting branch are still in place when its turn comes. */
typedef struct {
    const crease_net *net;
    crease_plane *plane;
    bool classes;
    crease_row_maker maker;
    fmpz *rows;
    fmpz line[3];
    int8_t *signs;
    slong waiting, capacity;
    branch *branches;
} cutter;

/* Takes over the polygon. */
static crease_tile *add_tile(crease_tiling *tiling, const crease_polygon *polygon)
{
    tiling->tiles =
        crease_reserve(tiling->tiles, &tiling->capacity, tiling->count + 1, sizeof(crease_tile));
    crease_tile *tile = tiling->tiles + tiling->count++;
    tile->polygon = *polygon;
    return tile;
}

static const fmpz *row_of(const cutter *work, slong i)
{
    return work->rows + i * (work->net->dim + 1);
}

static void make_rows(cutter *work, slong first, slong end)
{
    for (slong i = first; i < end; i++)
        crease_make_row(work->rows, &work->maker, i, work->signs);
}

/* Sets the line to a positive multiple of the score of class a less that of class b. */
static void set_lead(cutter *work, slong a, slong b)
{
    slong first = work->net->neurons, length = work->net->dim + 1;
    const fmpz *unit = work->maker.unit + first;
    if (work->net->outputs == 1) {
        _fmpz_vec_scalar_mul_si(work->line, row_of(work, first), length, a - b);
        return;
    }
    _fmpz_vec_scalar_mul_fmpz(work->line, row_of(work, first + a), length, unit + b);
    _fmpz_vec_scalar_submul_fmpz(work->line, row_of(work, first + b), length, unit + a);
}

/* Cuts polygon down to where `winner` is the class. Returns false if that has no interior. */
static bool keep_class(cutter *work, crease_polygon *polygon, slong winner, slong classes)
{
    for (slong rival = 0; rival < classes; rival++) {
        if (rival == winner)
            continue;
        set_lead(work, winner, rival);
        int side = crease_polygon_side(polygon, work->line);
        if (side < 0 || (side == 0 && rival < winner))
            return false;
        if (side == CREASE_BOTH_SIDES)
            crease_polygon_cut(polygon, work->line, 1, work->net->neurons);
    }
    return true;
}

static void add_pieces(cutter *work, const crease_polygon *polygon, slong region)
{
    slong classes = work->net->outputs == 1 ? 2 : work->net->outputs;
    for (slong winner = 0; winner < classes; winner++) {
        crease_polygon part;
        crease_polygon_init_copy(&part, polygon);
        if (!keep_class(work, &part, winner, classes)) {
            crease_polygon_clear(&part);
            continue;
        }
        crease_tile *piece = add_tile(&work->plane->pieces, &part);
        piece->region = region;
        piece->winner = winner;
    }
}

static void sum_squared_partials(fmpq *sum, const cutter *work)
{
    const crease_net *net = work->net;
    fmpq_t partial;
    fmpq_init(partial);
    for (slong i = net->neurons; i < net->neurons + net->outputs; i++) {
        for (slong j = 1; j <= net->dim; j++) {
            fmpq_set_fmpz_frac(partial, row_of(work, i) + j, work->maker.unit + i);
            fmpq_addmul(sum, partial, partial);
        }
    }
    fmpq_clear(partial);
}

static void add_region(cutter *work, const crease_polygon *polygon)
{
    make_rows(work, work->net->neurons, work->net->neurons + work->net->outputs);
    if (work->classes)
        add_pieces(work, polygon, work->plane->regions.count);
    crease_tile *region = add_tile(&work->plane->regions, polygon);
    region->slope_squared = crease_rationals_new(1);
    sum_squared_partials(region->slope_squared, work);
}

static void put_off_positive_side(cutter *work, const crease_polygon *polygon, slong neuron)
{
    work->branches =
        crease_reserve(work->branches, &work->capacity, work->waiting + 1, sizeof(branch));
    branch *later = work->branches + work->waiting++;
    later->neuron = neuron;
    crease_polygon_init_copy(&later->polygon, polygon);
    crease_polygon_cut(&later->polygon, work->line, 1, neuron);
}

/* Takes over the polygon, and follows its negative sides from neuron `next` down to a region. */
static void descend(cutter *work, crease_polygon *polygon, slong next)
{
    const crease_net *net = work->net;
    for (slong l = 0; l < net->layers; l++) {
        if (net->first[l] >= next)
            make_rows(work, net->first[l], net->first[l + 1]);
        for (slong i = FLINT_MAX(next, net->first[l]); i < net->first[l + 1]; i++) {
            _fmpz_vec_set(work->line, row_of(work, i), net->dim + 1);
            int side = crease_polygon_side(polygon, work->line);
            if (side == CREASE_BOTH_SIDES) {
                put_off_positive_side(work, polygon, i);
                side = -1;
                crease_polygon_cut(polygon, work->line, side, i);
            }
            work->signs[i] = (int8_t)side;
        }
    }
    add_region(work, polygon);
}

static bool cut_box(crease_plane *plane, const crease_net *net, const crease_box *box, bool classes,
                    const crease_run *run, double expected)
{
    slong entries = (net->neurons + net->outputs) * (net->dim + 1);
    cutter work = {.net = net,
                   .plane = plane,
                   .classes = classes,
                   .rows = crease_integers_new(entries),
                   .signs = crease_alloc(net->neurons, 1)};
    crease_row_maker_init(&work.maker, net);
    crease_polygon whole;
    crease_polygon_init_box(&whole, box);
    descend(&work, &whole, 0);
    while (work.waiting > 0 && !crease_run_stopped(run)) {
        branch next = work.branches[--work.waiting];
        work.signs[next.neuron] = 1;
        descend(&work, &next.polygon, next.neuron + 1);
        slong done = plane->regions.count;
        crease_run_report(run, "polygons", (uint64_t)done, (double)done / expected);
    }
    for (slong k = 0; k < work.waiting; k++)
        crease_polygon_clear(&work.branches[k].polygon);
    crease_row_maker_clear(&work.maker);
    crease_integers_free(work.rows, entries);
    _fmpz_vec_zero(work.line, 3);
    flint_free(work.signs);
    flint_free(work.branches);
    return work.waiting == 0;
}

static int compare_corners(const crease_corner *a, const crease_corner *b)
{
    int order = 0;
    for (int k = 0; k < 3 && order == 0; k++)
        order = fmpz_cmp(a->at + k, b->at + k);
    return order;
}

static int compare_ends(const void *left, const void *right)
{
    const crease_border *a = left, *b = right;
    int order = compare_corners(a->from, b->from);
    return order ? order : compare_corners(a->to, b->to);
}

static int compare_tiles(const void *left, const void *right)
{
    const slong *a = ((const crease_border *)left)->tiles;
    const slong *b = ((const crease_border *)right)->tiles;
    int k = a[0] == b[0];
    return (a[k] > b[k]) - (a[k] < b[k]);
}

/* Every edge off the walls, with its own tile first. */
static crease_border *inner_edges(slong *count, crease_tiling *tiling)
{
    slong capacity = 0;
    crease_border *edges = crease_reserve(NULL, &capacity, 1, sizeof(crease_border));
    for (slong t = 0; t < tiling->count; t++) {
        const crease_polygon *polygon = &tiling->tiles[t].polygon;
        for (slong k = 0; k < polygon->count; k++) {
            if (polygon->corners[k].edge == CREASE_WALL)
                continue;
            edges = crease_reserve(edges, &capacity, *count + 1, sizeof(crease_border));
            edges[(*count)++] = (crease_border){
                {t, t}, polygon->corners + k, polygon->corners + (k + 1) % polygon->count};
            tiling->tiles[t].degree++;
        }
    }
    return edges;
}

/* The network is continuous, so what cuts an edge on one side cuts it on the other: each inner edge
 * is a whole edge of one other tile, which runs along it the other way. */
static void find_borders(crease_tiling *tiling)
{
    slong count = 0;
    crease_border *edges = inner_edges(&count, tiling);
    qsort(edges, (size_t)count, sizeof *edges, compare_ends);
    tiling->borders = crease_alloc(count / 2, sizeof(crease_border));
    for (const crease_border *edge = edges; edge < edges + count; edge++) {
        crease_border back = {.from = edge->to, .to = edge->from};
        const crease_border *twin = bsearch(&back, edges, (size_t)count, sizeof back, compare_ends);
        assert(twin);
        if (edge->tiles[0] < twin->tiles[0])
            tiling->borders[tiling->border_count++] =
                (crease_border){{edge->tiles[0], twin->tiles[0]}, edge->from, edge->to};
    }
    qsort(tiling->borders, (size_t)tiling->border_count, sizeof(crease_border), compare_tiles);
    flint_free(edges);
}

static bool tally(void *context, int worker, const crease_region *region)
{
    (void)worker, (void)region;
    return atomic_fetch_add((atomic_long *)context, 1) < CREASE_MAX_DRAWN_REGIONS;
}

crease_status crease_count_drawable(slong *regions, const crease_net *net, const crease_box *box,
                                    const crease_run *run, crease_error *err)
{
    atomic_long seen = 0;
    crease_count_options options = {.box = box, .run = run, .visit = tally, .context = &seen};
    crease_counts counts;
    crease_counts_init(&counts);
    crease_status status = crease_count(&counts, net, &options, err);
    crease_counts_clear(&counts);
    *regions = seen;
    if (*regions > CREASE_MAX_DRAWN_REGIONS)
        return crease_fail(err, CREASE_ELIMIT, "over %d regions to draw; give a smaller --box",
                           CREASE_MAX_DRAWN_REGIONS);
    return status;
}

crease_status crease_plane_init(crease_plane *plane, const crease_net *net, const crease_box *box,
                                bool classes, const crease_run *run, crease_error *err)
{
    *plane = (crease_plane){0};
    if (net->dim < 1 || net->dim > 2)
        return crease_fail(err, CREASE_ESHAPE, "%ld inputs cannot be drawn", net->dim);
    /* Counting is far quicker than cutting polygons, so too many are refused at once. */
    slong regions = 0;
    crease_status status = crease_count_drawable(&regions, net, box, run, err);
    if (status != CREASE_OK)
        return status;
    if (!cut_box(plane, net, box, classes, run, (double)regions))
        return crease_fail(err, CREASE_ESTOPPED, "stopped");
    find_borders(&plane->regions);
    find_borders(&plane->pieces);
    return CREASE_OK;
}

static void clear_tiling(crease_tiling *tiling)
{
    for (slong t = 0; t < tiling->count; t++) {
        crease_polygon_clear(&tiling->tiles[t].polygon);
        crease_rationals_free(tiling->tiles[t].slope_squared, 1);
    }
    flint_free(tiling->tiles);
    flint_free(tiling->borders);
}

void crease_plane_clear(crease_plane *plane)
{
    clear_tiling(&plane->regions);
    clear_tiling(&plane->pieces);
}
