/* The numbers behind a picture of regions. */
#include "report/plane.h"

#include <stdlib.h>

#include "base/memory.h"
#include "report/sheet.h"

/* Whether the first three of these points, two coordinates each, turn left. */
static bool turn_left(const fmpq *points)
{
    fmpq *steps = crease_rationals_new(4);
    for (int k = 0; k < 4; k++)
        fmpq_sub(steps + k, points + 2 + k, points + k);
    fmpq_mul(steps, steps, steps + 3);
    fmpq_mul(steps + 1, steps + 1, steps + 2);
    bool left = fmpq_cmp(steps, steps + 1) > 0;
    crease_rationals_free(steps, 4);
    return left;
}

/* The lowest, and of two such the left one. */
static slong lowest(const fmpq *points, slong count)
{
    slong best = 0;
    for (slong k = 1; k < count; k++) {
        int order = fmpq_cmp(points + 2 * k + 1, points + 2 * best + 1);
        if (order < 0 || (order == 0 && fmpq_cmp(points + 2 * k, points + 2 * best) < 0))
            best = k;
    }
    return best;
}

static json_t *corners_cell(const fmpq *points, slong count, const crease_domain *domain)
{
    slong dim = domain->whole_net->dim, step = turn_left(points) ? 1 : count - 1;
    json_t *corners = json_array();
    fmpq *whole = crease_rationals_new(dim);
    for (slong k = 0, at = lowest(points, count); k < count; k++, at = (at + step) % count) {
        crease_domain_embed(whole, domain, points + 2 * at);
        json_array_append_new(corners, crease_json_rationals(whole, dim));
    }
    crease_rationals_free(whole, dim);
    return corners;
}

crease_status crease_tile_numbers(crease_tile *tile, crease_cursor *cursor,
                                  const crease_domain *domain, crease_error *err)
{
    slong length = 2 * tile->count + 2;
    fmpq *slope = crease_rationals_new(length), *area = slope + 1, *points = slope + 2;
    crease_status status = crease_exact_slope(slope, cursor, domain->net->outputs, err);
    if (status == CREASE_OK)
        status = crease_cursor_exact_volume(area, cursor, err);
    for (slong k = 0; k < tile->count && status == CREASE_OK; k++)
        status =
            crease_cursor_exact_generator(points + 2 * k, cursor, tile->corners[k].vertex, err);
    if (status == CREASE_OK)
        tile->numbers =
            json_pack("[o, o, o]", crease_sheet_nearest(slope), crease_json_rational(area),
                      corners_cell(points, tile->count, domain));
    crease_rationals_free(slope, length);
    return status;
}

static int increasing(const void *left, const void *right)
{
    slong a = *(const slong *)left, b = *(const slong *)right;
    return (a > b) - (a < b);
}

static json_t *neighbours_cell(const crease_tile *tile)
{
    slong *across = crease_alloc(tile->count, sizeof(slong));
    for (slong k = 0; k < tile->count; k++)
        across[k] = tile->corners[k].across;
    qsort(across, (size_t)tile->count, sizeof(slong), increasing);
    json_t *neighbours = json_array();
    for (slong k = tile->count - tile->degree; k < tile->count; k++)
        json_array_append_new(neighbours, json_integer(across[k]));
    flint_free(across);
    return neighbours;
}

void crease_sheet_add_regions(json_t *sheet, const crease_tiling *regions,
                              const crease_tiling *pieces, const crease_run *run)
{
    for (slong t = 0, piece = 0; t < regions->count && !crease_run_stopped(run); t++) {
        const crease_tile *tile = regions->tiles + t;
        json_t *classes = pieces->count > 0 ? json_array() : NULL;
        for (; piece < pieces->count && pieces->tiles[piece].region == t; piece++)
            json_array_append_new(classes, json_integer(pieces->tiles[piece].winner));
        json_array_append_new(sheet, json_pack("{s:I, s:I, s:O, s:o*, s:o, s:O, s:O}", "region",
                                               (json_int_t)t, "degree", (json_int_t)tile->degree,
                                               "slope", json_array_get(tile->numbers, 0), "classes",
                                               classes, "neighbours", neighbours_cell(tile), "area",
                                               json_array_get(tile->numbers, 1), "corners",
                                               json_array_get(tile->numbers, 2)));
    }
}
