/* A region's half-spaces, generators, map, volume and inradius, on degenerate networks. */
#include "support/support.h"

#include <flint/fmpq_vec.h>

#include "analysis/regions/shape.h"
#include "base/memory.h"
#include "engine/simplex/probe.h"

typedef struct {
    crease_net net;
    crease_box box;
    crease_row_maker maker;
    crease_shape shape;
    crease_probe *probe;
    fmpq_t volume;
} survey;

/* The sign of a half-space at a point, or with `weight` 0 along a direction. */
static int side(const crease_shape *shape, slong i, const fmpq *vector, ulong weight)
{
    const fmpz *row = shape->halfspaces + i * (shape->dim + 1);
    fmpq_t value, term;
    fmpq_init(value);
    fmpq_init(term);
    fmpz_mul_ui(fmpq_numref(value), row, weight);
    for (slong j = 0; j < shape->dim; j++) {
        fmpq_mul_fmpz(term, vector + j, row + j + 1);
        fmpq_add(value, value, term);
    }
    int sign = fmpq_sgn(value);
    fmpq_clear(value);
    fmpq_clear(term);
    return sign;
}

/* Every generator obeys every half-space, and each half-space has a facet's worth on it. */
static void check_generators(const crease_shape *shape, const crease_generators *g)
{
    for (slong i = 0; i < shape->count; i++) {
        slong touching = g->line_count;
        for (slong k = 0; k < g->vertex_count + g->ray_count; k++) {
            bool vertex = k < g->vertex_count;
            const fmpq *vector =
                vertex ? g->vertices + k * g->dim : g->rays + (k - g->vertex_count) * g->dim;
            int sign = side(shape, i, vector, vertex);
            ck_assert_int_ge(sign, 0);
            touching += sign == 0;
        }
        for (slong k = 0; k < g->line_count; k++)
            ck_assert_int_eq(side(shape, i, g->lines + k * g->dim, 0), 0);
        ck_assert_int_ge(touching, g->dim);
    }
}

static void check_map(const survey *s)
{
    slong dim = s->net.dim;
    fmpq *point = crease_rationals_new(dim + 1), *map = crease_rationals_new(dim + 2);
    fmpq *output = crease_rationals_new(s->net.outputs);
    fmpq_one(point);
    crease_probe_point(point + 1, s->probe);
    crease_net_eval(output, NULL, NULL, &s->net, point + 1);
    for (slong i = 0; i < s->shape.count; i++)
        ck_assert_int_eq(side(&s->shape, i, point + 1, 1), 1);
    for (slong k = 0; k < s->net.outputs; k++) {
        crease_shape_map(map, &s->shape, k);
        _fmpq_vec_dot(map + dim + 1, map, point, dim + 1);
        ck_assert(fmpq_equal(map + dim + 1, output + k));
    }
    crease_rationals_free(point, dim + 1);
    crease_rationals_free(map, dim + 2);
    crease_rationals_free(output, s->net.outputs);
}

static bool count_corner(void *context, const crease_probe_face *face)
{
    *(slong *)context += face->dim == 0;
    return true;
}

static bool survey_region(void *context, int worker, const crease_region *region)
{
    (void)worker;
    survey *s = context;
    crease_probe_load(s->probe, region->signs);
    crease_shape_set(&s->shape, region);
    check_map(s);
    crease_generators g;
    ASSERT_OK(crease_shape_generators(&g, &s->shape, &err));
    check_generators(&s->shape, &g);
    ck_assert_int_eq(region->bounded, g.ray_count + g.line_count == 0);
    if (s->shape.box) {
        fmpq_t volume;
        fmpq_init(volume);
        crease_shape_volume(volume, &s->shape, &g);
        ck_assert_int_eq(fmpq_sgn(volume), 1);
        fmpq_add(s->volume, s->volume, volume);
        fmpq_clear(volume);
    } else {
        slong corners = 0;
        crease_probe_faces(s->probe, false, count_corner, &corners);
        ck_assert_int_eq(corners, g.line_count ? 0 : g.vertex_count);
    }
    crease_generators_clear(&g);
    return true;
}

START_TEST(maps_equal_eval_and_volumes_fill_the_box)
{
    crease_rng rng = crease_rng_seeded(_i);
    survey s;
    if (_i % 10 < 2)
        test_net_dense(&s.net, &rng, (const slong[]){3, 4, 3, 2, 0});
    else
        test_net_degenerate(&s.net, &rng, 4, 7);
    test_box_small(&s.box, &rng, s.net.dim);
    const crease_box *box = _i % 2 ? &s.box : NULL;
    crease_space *space = crease_space_new(&s.net, box);
    s.probe = crease_probe_new(space);
    crease_row_maker_init(&s.maker, &s.net);
    crease_shape_init(&s.shape, &s.maker, box);
    fmpq_init(s.volume);
    crease_counts counts;
    crease_counts_init(&counts);
    crease_count_options options = {.box = box, .visit = survey_region, .context = &s};
    ASSERT_OK(crease_count(&counts, &s.net, &options, &err));
    slong whole = 1;
    for (slong j = 0; j < s.net.dim; j++)
        whole *= fmpz_get_si(fmpq_numref(s.box.high + j)) - fmpz_get_si(fmpq_numref(s.box.low + j));
    ck_assert_int_eq(fmpq_cmp_si(s.volume, box ? whole : 0), 0);

    crease_counts_clear(&counts);
    fmpq_clear(s.volume);
    crease_shape_clear(&s.shape);
    crease_row_maker_clear(&s.maker);
    crease_probe_free(s.probe);
    crease_space_free(space);
    crease_box_clear(&s.box);
    crease_net_clear(&s.net);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_loop_test(tests, maps_equal_eval_and_volumes_fill_the_box, 0, 80);
}
