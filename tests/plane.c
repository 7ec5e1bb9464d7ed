/* The polygons of a picture, through the public API, against the graph and against evaluation. */
#include "support/support.h"

#include <crease/classes.h>
#include <crease/json.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

static char *written(const crease_figure *figure, crease_figure_format format)
{
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    ASSERT_OK(crease_figure_write(stream, figure, format, NULL, &err));
    fclose(stream);
    return text;
}

/* The SVG, for free, and the rows. It is the same without the numbers and on more threads. */
static char *draw(json_t **rows, const crease_net *net, crease_picture_options picture)
{
    crease_figure *figure = NULL, *again = NULL;
    crease_figure_options exact = {.numbers = true},
                          threaded = {.run = &(crease_run){.threads = 3}};
    ASSERT_OK(crease_plot_regions(&figure, net, &picture, &exact, &err));
    ASSERT_OK(crease_plot_regions(&again, net, &picture, &threaded, &err));
    char *svg = written(figure, CREASE_FIGURE_SVG), *other = written(again, CREASE_FIGURE_SVG);
    char *text = written(figure, CREASE_FIGURE_JSON);
    ck_assert(strcmp(svg, other) == 0);
    json_t *report = json_loads(text, 0, NULL);
    *rows = json_incref(json_object_get(report, "rows"));
    json_decref(report);
    free(text);
    free(other);
    crease_figure_free(figure);
    crease_figure_free(again);
    return svg;
}

static void read_number(fmpq_t value, const json_t *text)
{
    ck_assert_int_eq(fmpq_set_str(value, json_string_value(text), 10), 0);
}

static slong corner_count(const json_t *row)
{
    return (slong)json_array_size(json_object_get(row, "corners"));
}

static void read_coordinate(fmpq_t value, const json_t *row, slong corner, int axis)
{
    const json_t *corners = json_object_get(row, "corners");
    read_number(value, json_array_get(json_array_get(corners, (size_t)(corner % corner_count(row))),
                                      (size_t)axis));
}

/* Each area is the shoelace sum of its corners, so they go anticlockwise, and all fill the box. */
static void assert_covers(const json_t *rows, const crease_box *box)
{
    fmpq *rest = crease_rationals_new(4), *area = rest + 1, *x = rest + 2, *y = rest + 3;
    fmpq_sub(x, box->high, box->low);
    fmpq_sub(y, box->high + 1, box->low + 1);
    fmpq_mul(rest, x, y);
    for (size_t t = 0; t < json_array_size(rows); t++) {
        const json_t *row = json_array_get(rows, t);
        read_number(area, json_object_get(row, "area"));
        ck_assert_int_gt(fmpq_sgn(area), 0);
        fmpq_sub(rest, rest, area);
        fmpq_mul_2exp(area, area, 1);
        for (slong k = 0; k < 2 * corner_count(row); k++) {
            read_coordinate(x, row, k / 2 + k % 2, 0);
            read_coordinate(y, row, k / 2 + !(k % 2), 1);
            (k % 2 ? fmpq_addmul : fmpq_submul)(area, x, y);
        }
        ck_assert_msg(fmpq_is_zero(area), "row %zu has another area than its corners", t);
    }
    ck_assert_msg(fmpq_is_zero(rest), "the areas do not sum to the box's");
    crease_rationals_free(rest, 4);
}

/* The node and the class at the mean of the corners. */
static slong node_at(slong *winner, const json_t *row, const crease_net *net,
                     const crease_graph *graph)
{
    fmpq *centre = crease_rationals_new(3), *term = centre + 2;
    fmpq *scores = crease_rationals_new(net->outputs);
    for (int axis = 0; axis < 2; axis++) {
        for (slong k = 0; k < corner_count(row); k++) {
            read_coordinate(term, row, k, axis);
            fmpq_add(centre + axis, centre + axis, term);
        }
        fmpq_set_si(term, corner_count(row), 1);
        fmpq_div(centre + axis, centre + axis, term);
    }
    int8_t *signs = crease_alloc(net->neurons, 1);
    crease_net_eval(scores, signs, NULL, net, centre);
    slong node = crease_graph_find(graph, signs);
    *winner = crease_class_of(scores, net->outputs);
    flint_free(signs);
    crease_rationals_free(scores, net->outputs);
    crease_rationals_free(centre, 3);
    return node;
}

static slong item(const json_t *row, const char *list, slong k)
{
    const json_t *value = json_array_get(json_object_get(row, list), (size_t)k);
    return value ? json_integer_value(value) : -1;
}

/* The segments in all paths of a role. */
static slong segments(const char *svg, const char *role)
{
    slong count = 0;
    for (const char *at = svg; (at = strstr(at, "<path d=\"")) != NULL;) {
        slong moves = 0;
        for (at += 9; *at != '"'; at++)
            moves += *at == 'M';
        count += strncmp(at, "\" class=\"", 9) == 0 && strncmp(at + 9, role, strlen(role)) == 0
                     ? moves
                     : 0;
    }
    return count;
}

/* Each polygon's corners stand, to the SVG's hundredth of a point, where the exact ones belong. The
 * box is square, so that the panel is 260 points a side. */
static void assert_placed(const char *svg, const json_t *rows, const crease_box *box)
{
    fmpq *share = crease_rationals_new(2), *side = share + 1;
    double origin[2] = {0, 0};
    fmpq_sub(side, box->high, box->low);
    for (size_t t = 0; t < json_array_size(rows); t++) {
        const json_t *row = json_array_get(rows, t);
        char *at = strstr(svg, "<polygon points=\"") + 16;
        double offset[2] = {0, 0};
        for (slong k = 0; k < 2 * corner_count(row); k++) {
            read_coordinate(share, row, k / 2, (int)(k % 2));
            fmpq_sub(share, share, box->low + k % 2);
            fmpq_div(share, share, side);
            offset[k % 2] +=
                (strtod(at + 1, &at) - (k % 2 ? -260 : 260) * crease_number_get_double(share)) /
                (double)corner_count(row);
        }
        ck_assert(strncmp(at, "\" class=\"region\"", 16) == 0);
        for (int axis = 0; axis < 2; axis++) {
            origin[axis] = t == 0 ? round(offset[axis]) : origin[axis];
            ck_assert_double_le(fabs(offset[axis] - origin[axis]), 0.0051);
        }
        svg = at;
    }
    crease_rationals_free(share, 2);
}

static void assert_regions(const json_t *rows, const crease_net *net, const crease_graph *graph)
{
    ck_assert_int_eq((slong)json_array_size(rows), graph->nodes);
    for (slong t = 0, winner = 0; t < graph->nodes; t++) {
        const json_t *row = json_array_get(rows, (size_t)t);
        slong degree = graph->start[t + 1] - graph->start[t];
        ck_assert_int_eq(node_at(&winner, row, net, graph), t);
        ck_assert_int_eq(json_integer_value(json_object_get(row, "degree")), degree);
        for (slong k = 0; k <= degree; k++)
            ck_assert_int_eq(item(row, "neighbours", k),
                             k < degree ? (slong)graph->neighbour[graph->start[t] + k] : -1);
    }
}

/* The pieces are the regions' classes in turn. Returns the number of edges between two classes. */
static slong assert_pieces(const json_t *pieces, const json_t *regions, const crease_net *net,
                           const crease_graph *graph)
{
    size_t t = 0;
    slong sides = 0, winner = 0;
    for (slong r = 0; r < graph->nodes; r++) {
        const json_t *region = json_array_get(regions, (size_t)r);
        for (slong c = 0; item(region, "classes", c) >= 0; c++) {
            const json_t *piece = json_array_get(pieces, t++);
            ck_assert_int_eq(node_at(&winner, piece, net, graph), r);
            ck_assert_int_eq(item(region, "classes", c), winner);
            slong degree = json_integer_value(json_object_get(piece, "degree"));
            for (slong k = 0; k < degree; k++) {
                const json_t *other = json_array_get(pieces, (size_t)item(piece, "neighbours", k));
                ck_assert_ptr_nonnull(other);
                sides += item(other, "classes", 0) != winner;
            }
        }
    }
    ck_assert_uint_eq(t, json_array_size(pieces));
    return sides / 2;
}

static void assert_plane(const crease_net *net, const crease_box *box, crease_fill fill,
                         bool square)
{
    crease_graph graph;
    crease_graph_init(&graph);
    ASSERT_OK(crease_graph_build(&graph, NULL, net, &(crease_count_options){.box = box}, &err));
    json_t *regions = NULL, *pieces = NULL;
    char *svg =
        draw(&regions, net,
             (crease_picture_options){box, .colour = fill, .boundary = true, .graph = true});
    free(draw(&pieces, net, (crease_picture_options){box, .with_classes = true}));
    assert_covers(regions, box);
    assert_covers(pieces, box);
    assert_regions(regions, net, &graph);
    ck_assert_int_eq(segments(svg, "crease"), graph.edges);
    ck_assert_int_eq(segments(svg, "edge"), graph.edges);
    ck_assert_int_eq(segments(svg, "boundary"), assert_pieces(pieces, regions, net, &graph));
    if (square)
        assert_placed(svg, regions, box);
    free(svg);
    json_decref(regions);
    json_decref(pieces);
    crease_graph_clear(&graph);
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
    for (int trial = 0; trial < 12; trial++) {
        crease_net net;
        crease_box box;
        test_net_degenerate(&net, &rng, 2, 9);
        give_tying_outputs(&net, &rng);
        test_box_small(&box, &rng, net.dim);
        if (net.dim == 2)
            assert_plane(&net, &box, (crease_fill)(trial % 4), false);
        crease_box_clear(&box);
        crease_net_clear(&net);
    }
}
END_TEST

static const struct {
    const char *path, *box;
} samples[] = {
    {"data/grid/d2_w8_l3_t0.safetensors", "-3:3,-2:4"},
    {"data/cases/three-lines-through-a-point.json",
     "0.99999999999999999999:1.00000000000000000002,1.99999999999999999998:2.00000000000000000001"},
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
    assert_plane(&net, &box, _i % 2 ? CREASE_FILL_SLOPE : CREASE_FILL_DEGREE, true);
    crease_box_clear(&box);
    crease_net_clear(&net);
}
END_TEST

static crease_status note_widest(void *widest, crease_cursor *cursor, crease_error *err)
{
    const crease_ball *balls = NULL;
    slong count = 0;
    crease_status status = crease_cursor_generators(&balls, &count, cursor, CREASE_VERTICES, err);
    for (slong k = 0; k < 2 * count; k++)
        *(double *)widest = fmax(*(double *)widest, balls[k].radius);
    return status;
}

/* The second layer's large weights cancel, as errors grow in a very deep network. */
START_TEST(wide_balls_place_no_corner)
{
    crease_net net;
    crease_box box;
    test_net_parse(
        &net, "{'layers': [{'weight': [['1/3', 0], ['1/7', 0], [0, 1]], 'bias': ['1/3', '1/7', 1]},"
              "{'weight': [['3000000000000000000000000003', '-7e27', -1]], 'bias': ['1/7']},"
              "{'weight': [[1]], 'bias': [-0.5]}]}");
    crease_box_init(&box, 2);
    double widest = 0;
    crease_walk_options walk = {.box = &box, .leaf = note_widest, .context = &widest};
    ASSERT_OK(crease_walk(NULL, &net, &walk, &err));
    ck_assert_double_gt(widest, 1e-6);
    assert_plane(&net, &box, CREASE_FILL_SLOPE, true);
    crease_box_clear(&box);
    crease_net_clear(&net);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_loop_test(tests, degenerate_networks_tile_their_box, 0, 30);
    tcase_add_loop_test(tests, stored_networks_tile_their_box, 0, TEST_COUNT(samples));
    tcase_add_test(tests, wide_balls_place_no_corner);
}
