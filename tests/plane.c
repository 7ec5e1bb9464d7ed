/* The exact polygons of a picture, against the engines and against evaluation. */
#include "support/support.h"

#include <crease/graph.h>

#include <string.h>

#include "base/memory.h"
#include "report/plots.h"

static void assert_covers(const crease_tiling *tiling, const crease_box *box)
{
    fmpq *numbers = crease_rationals_new(2), *rest = numbers, *area = numbers + 1;
    fmpq_one(rest);
    for (slong j = 0; j < box->dim; j++) {
        fmpq_sub(area, box->high + j, box->low + j);
        fmpq_mul(rest, rest, area);
    }
    for (slong t = 0; t < tiling->count; t++) {
        crease_polygon_area(area, &tiling->tiles[t].polygon);
        ck_assert_int_gt(fmpq_sgn(area), 0);
        fmpq_sub(rest, rest, area);
    }
    ck_assert_msg(fmpq_is_zero(rest), "the areas do not sum to the box's");
    crease_rationals_free(numbers, 2);
}

/* The mean of the corners. The caller frees its two coordinates. */
static fmpq *centre_of(const crease_tile *tile)
{
    fmpq *centre = crease_rationals_new(2), *term = crease_rationals_new(1);
    for (int axis = 0; axis < 2; axis++) {
        for (slong k = 0; k < tile->polygon.count; k++) {
            crease_corner_coordinate(term, tile->polygon.corners + k, axis);
            fmpq_add(centre + axis, centre + axis, term);
        }
        fmpq_set_si(term, tile->polygon.count, 1);
        fmpq_div(centre + axis, centre + axis, term);
    }
    crease_rationals_free(term, 1);
    return centre;
}

static slong node_at(const crease_tile *tile, const crease_net *net, const crease_graph *graph)
{
    fmpq *centre = centre_of(tile);
    int8_t *signs = crease_alloc(net->neurons, 1);
    crease_net_eval(NULL, signs, NULL, net, centre);
    slong node = crease_graph_find(graph, signs);
    flint_free(signs);
    crease_rationals_free(centre, 2);
    return node;
}

static slong class_at(const crease_tile *tile, const crease_net *net)
{
    fmpq *centre = centre_of(tile), *scores = crease_rationals_new(net->outputs);
    crease_net_eval(scores, NULL, NULL, net, centre);
    slong winner = net->outputs == 1 && fmpq_sgn(scores) > 0;
    for (slong o = 1; o < net->outputs; o++)
        winner = fmpq_cmp(scores + o, scores + winner) > 0 ? o : winner;
    crease_rationals_free(scores, net->outputs);
    crease_rationals_free(centre, 2);
    return winner;
}

static void assert_border(const crease_border *border, const crease_graph *graph)
{
    slong a = border->tiles[0], b = border->tiles[1], at = graph->start[a], neuron = 0;
    while (at < graph->start[a + 1] && graph->neighbour[at] != b)
        at++;
    ck_assert_msg(at < graph->start[a + 1], "%ld and %ld are not neighbours", a, b);
    int8_t *signs = crease_alloc(2 * graph->neurons, 1), *other = signs + graph->neurons;
    crease_graph_signs(signs, graph, a);
    crease_graph_signs(other, graph, b);
    while (signs[neuron] == other[neuron])
        neuron++;
    ck_assert_int_eq(border->from->edge, neuron);
    flint_free(signs);
}

static slong drawn_regions(const crease_picture *picture)
{
    crease_figure figure;
    crease_figure_init(&figure, false);
    crease_plot_regions(&figure, picture);
    slong count = 0;
    for (const crease_mark *mark = figure.marks; mark < figure.marks + figure.count; mark++)
        count += mark->style.role && strcmp(mark->style.role, "region") == 0;
    crease_figure_clear(&figure);
    return count;
}

static void assert_plane(const crease_net *net, const crease_box *box, crease_fill fill)
{
    crease_plane plane;
    crease_graph graph;
    crease_counts counts;
    crease_graph_init(&graph);
    crease_counts_init(&counts);
    ASSERT_OK(crease_plane_init(&plane, net, box, true, NULL, &err));
    ASSERT_OK(crease_graph_build(&graph, &counts, net, &(crease_count_options){.box = box}, &err));
    ck_assert(fmpz_equal_si(counts.regions, plane.regions.count));
    ck_assert_int_eq(plane.regions.border_count, graph.edges);
    assert_covers(&plane.regions, box);
    assert_covers(&plane.pieces, box);
    for (slong t = 0; t < plane.regions.count; t++) {
        ck_assert_int_eq(node_at(plane.regions.tiles + t, net, &graph), t);
        ck_assert_int_eq(plane.regions.tiles[t].degree, graph.start[t + 1] - graph.start[t]);
    }
    for (slong b = 0; b < plane.regions.border_count; b++)
        assert_border(plane.regions.borders + b, &graph);
    for (slong t = 0; t < plane.pieces.count; t++) {
        const crease_tile *piece = plane.pieces.tiles + t;
        ck_assert_int_eq(node_at(piece, net, &graph), piece->region);
        ck_assert_int_eq(class_at(piece, net), piece->winner);
    }
    crease_picture picture = {net, box, &plane, {"x", "y"}, NULL, fill, true, true};
    if (net->dim == 2)
        ck_assert_int_eq(drawn_regions(&picture), plane.regions.count);
    crease_counts_clear(&counts);
    crease_graph_clear(&graph);
    crease_plane_clear(&plane);
}

/* Outputs with weights of -1, 0 and 1 tie often: on creases, and on whole regions. */
static void give_tying_outputs(crease_net *net, crease_rng *rng)
{
    slong count = crease_rng_between(rng, 1, 4);
    crease_form *forms = crease_forms_new(count);
    fmpq *weight = crease_rationals_new(1);
    for (slong o = 0; o < count; o++) {
        for (slong s = net->dim; s < net->dim + net->neurons; s++) {
            fmpq_set_si(weight, crease_rng_between(rng, -1, 1), 1);
            crease_form_push(forms + o, s, weight);
        }
    }
    ASSERT_OK(crease_net_set_outputs(net, forms, count, NULL, &err));
    crease_rationals_free(weight, 1);
    crease_forms_free(forms, count);
}

START_TEST(degenerate_networks_tile_their_box)
{
    crease_rng rng = crease_rng_seeded((uint64_t)_i);
    for (int trial = 0; trial < 20; trial++) {
        crease_net net;
        crease_box box;
        test_net_degenerate(&net, &rng, 2, 9);
        give_tying_outputs(&net, &rng);
        test_box_small(&box, &rng, net.dim);
        assert_plane(&net, &box, (crease_fill)(trial % 4));
        crease_box_clear(&box);
        crease_net_clear(&net);
    }
}
END_TEST

static const struct {
    const char *path, *box;
} samples[] = {{"data/grid/d2_w16_l3_t0.safetensors", "-3:3,-2:7/3"},
               {"data/cases/far-vertex-1e30.json", "-2e30:2e30"},
               {"data/cases/sliver-strip-1e-30.json", "-1:2"},
               {"data/cases/binary64-extremes-shallow.json", "-1e400:1e400"},
               {"data/cases/box-walls-through-vertices.json", "0:1"},
               {"data/cases/abs-folding-d2.json", "-5:5"}};

START_TEST(stored_networks_tile_their_box)
{
    crease_net net;
    crease_box box;
    test_net_read(&net, samples[_i].path);
    crease_box_init(&box, net.dim);
    ASSERT_OK(crease_box_parse(&box, samples[_i].box, &err));
    assert_plane(&net, &box, (crease_fill)(_i % 3));
    crease_box_clear(&box);
    crease_net_clear(&net);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_loop_test(tests, degenerate_networks_tile_their_box, 0, 30);
    tcase_add_loop_test(tests, stored_networks_tile_their_box, 0, TEST_COUNT(samples));
}
