/* Maps and pieces against a comparison of every pair of regions. */
#include "support/level.h"

#include <string.h>

#include "analysis/pieces/pieces.h"

enum { MAX_NEURONS = 16, MAX_REGIONS = 400, MAX_FACETS = 16, MAX_ENTRIES = 4 * 5 };

typedef struct {
    fmpq *map;
    int8_t facets[MAX_FACETS][MAX_NEURONS];
    slong degree, piece;
} region_copy;

typedef struct {
    const test_level *level;
    region_copy regions[MAX_REGIONS];
    slong count;
} atlas;

/* A fixed input's weight goes into the bias. */
static crease_status copy_region(void *context, crease_cursor *cursor, crease_error *err)
{
    atlas *a = context;
    const crease_net *net = &a->level->net;
    const crease_box *box = a->level->options.box;
    const crease_region *region = crease_cursor_region(cursor);
    ck_assert(a->count < MAX_REGIONS && region->degree <= MAX_FACETS);
    region_copy *copy = a->regions + a->count;
    *copy = (region_copy){crease_rationals_new(MAX_ENTRIES), {{0}}, region->degree, a->count++};
    for (slong k = 0; k < net->outputs; k++) {
        fmpq *row = copy->map + k * (net->dim + 1);
        crease_cursor_exact_map(row, cursor, k, err);
        for (slong j = 0; box && j < net->dim; j++)
            if (fmpq_equal(box->low + j, box->high + j)) {
                fmpq_addmul(row, row + 1 + j, box->low + j);
                fmpq_zero(row + 1 + j);
            }
    }
    for (slong f = 0; f < region->degree; f++) {
        memcpy(copy->facets[f], region->signs, (size_t)net->neurons);
        for (slong k = region->facet_start[f]; k < region->facet_start[f + 1]; k++)
            copy->facets[f][region->facet_zeros[k]] = 0;
    }
    return CREASE_OK;
}

static bool same_map(const region_copy *a, const region_copy *b)
{
    bool same = true;
    for (int k = 0; k < MAX_ENTRIES; k++)
        same &= fmpq_equal(a->map + k, b->map + k) != 0;
    return same;
}

static bool adjacent(const region_copy *a, const region_copy *b)
{
    bool shared = false;
    for (slong f = 0; f < a->degree * b->degree; f++)
        shared |= memcmp(a->facets[f / b->degree], b->facets[f % b->degree], MAX_NEURONS) == 0;
    return shared;
}

static void slow_pieces(slong *maps, slong *pieces, atlas *a)
{
    *maps = *pieces = a->count;
    for (region_copy *r = a->regions; r < a->regions + a->count; r++) {
        bool repeated = false;
        for (const region_copy *earlier = a->regions; earlier < r; earlier++) {
            repeated |= same_map(r, earlier);
            if (!same_map(r, earlier) || !adjacent(r, earlier) || r->piece == earlier->piece)
                continue;
            --*pieces;
            for (slong k = 0, old = earlier->piece; k < a->count; k++)
                if (a->regions[k].piece == old)
                    a->regions[k].piece = r->piece;
        }
        *maps -= repeated;
    }
}

/* Modulo a small prime most maps collide, and 2 divides a slope's denominator. */
START_TEST(matches_all_pairs)
{
    test_level level;
    test_level_init(&level, _i, 1, 3, 7, false);
    atlas *a = crease_alloc(1, sizeof *a);
    a->level = &level;
    const crease_walk_options walk = {.box = level.options.box, .leaf = copy_region, .context = a};
    ASSERT_OK(crease_walk(NULL, &level.net, &walk, &err));
    slong maps, pieces, want_maps, want_pieces;
    slow_pieces(&want_maps, &want_pieces, a);
    const crease_pieces_options options = {level.options.box, level.options.engine, &level.run, 0};
    for (int small = 0; small < 2; small++) {
        ASSERT_OK(small ? crease_count_pieces_modulo(&maps, &pieces, &level.net, &options, 1, &err)
                        : crease_count_pieces(&maps, &pieces, &level.net, &options, &err));
        ck_assert_int_eq(maps, want_maps);
        ck_assert_int_eq(pieces, want_pieces);
    }
    for (slong k = 0; k < a->count; k++)
        crease_rationals_free(a->regions[k].map, MAX_ENTRIES);
    flint_free(a);
    test_level_clear(&level);
}
END_TEST

START_TEST(command_line)
{
    json_t *report = test_run_json(0, "crease count data/functions/torus.json --pieces --json");
    test_assert_fields(report, "{'affine_maps': 16, 'pieces': 16, 'complete': true}");
    json_decref(report);
    test_run_refused("regions in memory, which take",
                     "crease count data/grid/d4_w16_l2_t0.safetensors --pieces --memory 1e-4");
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_loop_test(tests, matches_all_pairs, 0, test_seeds(150));
    tcase_add_test(tests, command_line);
}
