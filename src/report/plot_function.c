#include "report/picture.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "report/palette.h"
#include "report/sheet.h"
#include "report/view.h"

/* Beyond this many joints, a dot on each would hide the curve. */
#define MAX_DOTS 300

/* A joint, or with the layer -1 an end of the box. */
typedef struct {
    fmpq_t x;
    slong layer;
    fmpq *outputs;
} knot;

typedef struct {
    crease_figure *figure;
    const crease_picture *picture;
    pthread_mutex_t lock; /* for the knots, during the walk */
    slong count, capacity;
    knot *knots;
    slong target_count;
    fmpq *targets; /* the points' labels, if they are values of the only output; else NULL */
    crease_view x, y;
    crease_panel panel;
    crease_legend legend;
} curve;

static int compare_knots(const void *left, const void *right)
{
    return fmpq_cmp(((const knot *)left)->x, ((const knot *)right)->x);
}

/* Adds the knot on one of the interval's planes, if it reaches that. */
static crease_status add_knot(curve *graph, crease_cursor *cursor, slong plane, slong layer,
                              crease_error *err)
{
    slong end = crease_cursor_on_plane(cursor, 1, plane), outputs = graph->picture->net->outputs;
    if (!crease_cursor_on_plane(cursor, end, plane))
        return CREASE_OK;
    knot at = {.layer = layer, .outputs = crease_rationals_new(outputs)};
    fmpq_init(at.x);
    fmpq *row = crease_rationals_new(2);
    crease_status status = crease_cursor_exact_generator(at.x, cursor, end, err);
    for (slong o = 0; o < outputs && status == CREASE_OK; o++) {
        status = crease_cursor_exact_map(row, cursor, o, err);
        fmpq_addmul(row, row + 1, at.x);
        fmpq_swap(at.outputs + o, row);
    }
    crease_rationals_free(row, 2);
    pthread_mutex_lock(&graph->lock);
    graph->knots = crease_reserve(graph->knots, &graph->capacity, graph->count + 1, sizeof at);
    graph->knots[graph->count++] = at;
    pthread_mutex_unlock(&graph->lock);
    return status;
}

/* A joint's first neuron changes sign there, and the side on which it is negative adds it. */
static crease_status add_knots(void *context, crease_cursor *cursor, crease_error *err)
{
    curve *graph = context;
    const crease_region *region = crease_cursor_region(cursor);
    crease_status status = CREASE_OK;
    for (slong plane = 0; plane < crease_cursor_planes(cursor) && status == CREASE_OK; plane++) {
        slong neuron =
            plane < region->degree ? region->facet_zeros[region->facet_start[plane]] : -1;
        if (neuron < 0)
            status = add_knot(graph, cursor, plane, -1, err);
        else if (region->signs[neuron] < 0)
            status = add_knot(graph, cursor, plane,
                              crease_net_layer_of(graph->picture->net, neuron), err);
    }
    return status;
}

static void read_targets(curve *graph)
{
    const crease_points *points = graph->picture->points;
    slong count = crease_points_count(points);
    if (!crease_points_label(points, 0) || graph->picture->net->outputs != 1)
        return;
    fmpq *targets = crease_rationals_new(count);
    for (slong i = 0; i < count; i++) {
        const char *label = crease_points_label(points, i);
        if (crease_number_parse(targets + i, label, strlen(label), NULL) != CREASE_OK) {
            crease_rationals_free(targets, count);
            return;
        }
    }
    graph->targets = targets;
    graph->target_count = count;
}

static void view_outputs(curve *graph)
{
    const crease_picture *picture = graph->picture;
    slong outputs = picture->net->outputs;
    fmpq *ends = crease_rationals_new(2);
    for (int end = 0; end < 2 && outputs > 0; end++)
        fmpq_set(ends + end, graph->knots->outputs);
    for (slong k = 0; k < graph->count && !crease_run_stopped(picture->run); k++)
        for (slong o = 0; o < outputs; o++)
            crease_range_include(ends, ends + 1, graph->knots[k].outputs + o);
    for (slong i = 0; i < graph->target_count; i++)
        if (picture->shown[i])
            crease_range_include(ends, ends + 1, graph->targets + i);
    crease_range_pad(ends, ends + 1, 12);
    crease_view_init(&graph->y, crease_axis_label(graph->figure, 1, "Output"), ends, ends + 1);
    crease_rationals_free(ends, 2);
}

static crease_xy place(const curve *graph, const fmpq_t x, const fmpq *y)
{
    return crease_panel_at(&graph->panel, crease_view_at(&graph->x, x),
                           y ? crease_view_at(&graph->y, y) : graph->y.axis.low);
}

static void draw_outputs(curve *graph)
{
    slong outputs = graph->picture->net->outputs;
    crease_xy *places = crease_alloc(graph->count, sizeof(crease_xy));
    for (slong o = 0; o < outputs; o++) {
        crease_style line = {.stroke = crease_category_colour(o),
                             .width = 1.2,
                             .dash = o / CREASE_CATEGORIES % 2 ? 4 : 0,
                             .role = "output"};
        crease_style dot = {.fill = line.stroke, .stroke = CREASE_WHITE, .width = 0.4};
        for (slong k = 0; k < graph->count && !crease_run_stopped(graph->picture->run); k++)
            places[k] = place(graph, graph->knots[k].x, graph->knots[k].outputs + o);
        crease_draw(graph->figure, CREASE_MARK_LINE, places, graph->count, line);
        for (slong k = 1; k + 1 < graph->count && graph->count <= MAX_DOTS; k++)
            crease_draw_symbol(graph->figure, places[k], o, 1.9, dot);
        crease_key key = {.line = line, .symbol_style = dot, .symbol = o};
        if (outputs == 1)
            crease_legend_entry(&graph->legend, key, "output");
        else if (outputs <= 2 * CREASE_CATEGORIES || crease_legend_lists(o, outputs))
            crease_legend_entry(&graph->legend, key, "output %ld", o);
    }
    flint_free(places);
}

/* A tick hangs from the top of the panel at each joint, the longer the earlier its layer. */
static void draw_joints(curve *graph)
{
    slong layers = graph->picture->net->layers;
    bool *seen = crease_alloc(layers, sizeof(bool));
    for (const knot *joint = graph->knots + 1; joint + 1 < graph->knots + graph->count; joint++) {
        double x = place(graph, joint->x, NULL).x;
        double length = 9 - 6.0 * (double)joint->layer / (double)layers;
        crease_draw_line(graph->figure, (crease_xy){x, 0}, (crease_xy){x, length},
                         crease_layer_style(joint->layer, layers));
        seen[joint->layer] = true;
    }
    if (graph->count > 2)
        crease_legend_heading(&graph->legend, "Joints");
    for (slong l = 0; l < layers; l++)
        if (seen[l] && crease_legend_lists(l, layers))
            crease_legend_entry(&graph->legend, (crease_key){.line = crease_layer_style(l, layers)},
                                "layer %ld", l + 1);
    flint_free(seen);
}

/* Points stand at their targets, or else along the bottom. */
static void draw_data(curve *graph)
{
    const crease_picture *picture = graph->picture;
    slong count = crease_points_count(picture->points);
    crease_xy *places = crease_alloc(count, sizeof(crease_xy));
    for (slong i = 0; i < count && !crease_run_stopped(picture->run); i++) {
        places[i] = place(graph, crease_points_at(picture->points, i),
                          graph->targets ? graph->targets + i : NULL);
        places[i].y -= graph->targets ? 0 : 4;
    }
    crease_draw_points(graph->figure, &graph->legend, picture, places, !graph->targets);
    flint_free(places);
}

static json_t *knot_row(const knot *at, slong outputs)
{
    json_t *row = json_pack("{s:o, s:o}", "input", crease_json_rational(at->x), "layer",
                            at->layer < 0 ? json_null() : json_integer(at->layer + 1));
    for (slong o = 0; o < outputs; o++) {
        char key[32];
        snprintf(key, sizeof key, "output_%ld", o);
        json_object_set_new(row, key, crease_json_rational(at->outputs + o));
    }
    return row;
}

static void draw_curve(curve *graph)
{
    const crease_picture *picture = graph->picture;
    crease_figure *figure = graph->figure;
    qsort(graph->knots, (size_t)graph->count, sizeof(knot), compare_knots);
    read_targets(graph);
    crease_view_init(&graph->x, picture->axis_names[0], picture->box->low, picture->box->high);
    view_outputs(graph);
    char title[40];
    snprintf(title, sizeof title, "%ld region%s", graph->count - 1, graph->count == 2 ? "" : "s");
    graph->panel = crease_panel_sized(figure, 290, 170);
    graph->panel.x = graph->x.axis;
    graph->panel.y = graph->y.axis;
    graph->panel.title = title;
    graph->legend = crease_legend_beside(figure, &graph->panel);

    crease_draw_rules(figure, &graph->panel);
    draw_outputs(graph);
    draw_joints(graph);
    if (picture->points)
        draw_data(graph);
    crease_draw_frame(figure, &graph->panel);
    for (slong k = 0; k < crease_points_count(picture->anchors); k++)
        crease_draw_anchor(figure, picture, k,
                           place(graph, crease_points_at(picture->anchors, k), NULL));
    for (slong k = 0; figure->numbers && k < graph->count && !crease_run_stopped(picture->run); k++)
        json_array_append_new(figure->numbers, knot_row(graph->knots + k, picture->net->outputs));
    crease_rationals_free(graph->targets, graph->target_count);
    crease_view_clear(&graph->x);
    crease_view_clear(&graph->y);
}

crease_status crease_draw_function(crease_figure *figure, slong *regions,
                                   const crease_picture *picture, crease_error *err)
{
    curve graph = {.figure = figure, .picture = picture, .lock = PTHREAD_MUTEX_INITIALIZER};
    crease_walk_options walk = {
        .box = picture->box, .run = picture->run, .leaf = add_knots, .context = &graph};
    crease_status status = crease_count_drawable(regions, picture->net, walk.box, walk.run, err);
    if (status == CREASE_OK)
        status = crease_walk(NULL, picture->net, &walk, err);
    if (status == CREASE_OK)
        draw_curve(&graph);
    for (slong k = 0; k < graph.count; k++) {
        fmpq_clear(graph.knots[k].x);
        crease_rationals_free(graph.knots[k].outputs, picture->net->outputs);
    }
    flint_free(graph.knots);
    return status;
}
