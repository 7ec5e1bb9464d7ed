#include "report/plots.h"

#include <math.h>

#include "base/memory.h"
#include "report/palette.h"
#include "report/view.h"

#define SIDE 260
#define MAX_DEGREE_PATCHES 10
#define MAX_CLASS_PATCHES 16
#define MAX_UNNUMBERED_CLASSES 4

typedef struct {
    crease_figure *figure;
    const crease_picture *picture;
    const crease_tiling *regions, *pieces;
    crease_view views[2];
    crease_panel panel;
    crease_legend legend;
    double fineness; /* lines thin out as regions crowd */
} painter;

static crease_xy place_point(const painter *paint, const fmpq *point)
{
    return crease_panel_at(&paint->panel, crease_view_at(paint->views, point),
                           crease_view_at(paint->views + 1, point + 1));
}

static crease_xy place_corner(const painter *paint, const crease_corner *corner)
{
    fmpq *point = crease_rationals_new(2);
    for (int axis = 0; axis < 2; axis++)
        crease_corner_coordinate(point + axis, corner, axis);
    crease_xy place = place_point(paint, point);
    crease_rationals_free(point, 2);
    return place;
}

static crease_xy *place_corners(const painter *paint, const crease_polygon *polygon)
{
    crease_xy *places = crease_alloc(polygon->count, sizeof(crease_xy));
    for (slong k = 0; k < polygon->count; k++)
        places[k] = place_corner(paint, polygon->corners + k);
    return places;
}

static void fill_tile(painter *paint, const crease_tile *tile, crease_colour colour,
                      const char *role)
{
    crease_xy *places = place_corners(paint, &tile->polygon);
    crease_style style = {.fill = colour, .role = role};
    crease_draw(paint->figure, CREASE_MARK_POLYGON, places, tile->polygon.count, style);
    flint_free(places);
}

static crease_key patch_key(crease_colour colour)
{
    return (crease_key){.patch = {.fill = colour, .stroke = CREASE_GREY, .width = 0.3}};
}

static void fill_by_degree(painter *paint)
{
    const crease_tiling *regions = paint->regions;
    slong low = WORD_MAX, high = 0;
    for (slong t = 0; t < regions->count; t++) {
        low = FLINT_MIN(low, regions->tiles[t].degree);
        high = FLINT_MAX(high, regions->tiles[t].degree);
    }
    double span = (double)FLINT_MAX(high - low, 3); /* Two degrees need not be poles apart. */
    for (const crease_tile *tile = regions->tiles; tile < regions->tiles + regions->count; tile++)
        fill_tile(paint, tile, crease_amount_colour((double)(tile->degree - low) / span), "region");
    crease_axis axis = {"Degree", (double)low, (double)high, CREASE_SCALE_WHOLE};
    if (high - low >= MAX_DEGREE_PATCHES) {
        crease_legend_amounts(&paint->legend, &axis);
        return;
    }
    crease_legend_heading(&paint->legend, axis.title);
    for (slong degree = high; degree >= low; degree--)
        crease_legend_entry(&paint->legend,
                            patch_key(crease_amount_colour((double)(degree - low) / span)), "%ld",
                            degree);
}

static void fill_by_slope(painter *paint)
{
    const crease_tiling *regions = paint->regions;
    fmpq *slopes = crease_rationals_new(regions->count), *ends = crease_rationals_new(2);
    for (slong t = 0; t < regions->count; t++) {
        crease_root_for_rounding(slopes + t, regions->tiles[t].slope_squared);
        crease_range_include(ends, ends + 1, slopes + t);
    }
    if (fmpq_is_zero(ends + 1))
        fmpq_one(ends + 1);
    crease_view view;
    crease_view_init(&view, "Slope", ends, ends + 1);
    for (slong t = 0; t < regions->count; t++)
        fill_tile(paint, regions->tiles + t,
                  crease_amount_colour(crease_view_at(&view, slopes + t) / view.axis.high),
                  "region");
    crease_legend_amounts(&paint->legend, &view.axis);
    crease_view_clear(&view);
    crease_rationals_free(slopes, regions->count);
    crease_rationals_free(ends, 2);
}

/* A region takes the colour of its first piece, and its other pieces are laid over it. */
static void fill_by_class(painter *paint)
{
    const crease_tiling *pieces = paint->pieces;
    slong outputs = paint->picture->net->outputs, classes = FLINT_MAX(outputs, 2), listed = 0;
    bool *seen = crease_alloc(classes, sizeof(bool));
    for (const crease_tile *piece = pieces->tiles; piece < pieces->tiles + pieces->count; piece++) {
        bool first = piece == pieces->tiles || piece[-1].region != piece->region;
        fill_tile(paint, first ? paint->regions->tiles + piece->region : piece,
                  crease_class_colour(piece->winner), first ? "region" : "piece");
        seen[piece->winner] = true;
    }
    crease_legend_heading(&paint->legend, outputs == 1 ? "Output" : "Class");
    for (slong k = 0; k < classes; k++) {
        crease_key key = patch_key(crease_class_colour(k));
        if (seen[k] && outputs == 1)
            crease_legend_entry(&paint->legend, key, "%s 0", k ? ">" : "\u2264");
        else if (seen[k] && listed++ < MAX_CLASS_PATCHES)
            crease_legend_entry(&paint->legend, key, "%ld", k);
    }
    if (listed > MAX_CLASS_PATCHES)
        crease_legend_entry(&paint->legend, (crease_key){0}, "and %ld more",
                            listed - MAX_CLASS_PATCHES);
    flint_free(seen);
}

static void fill_blank(painter *paint)
{
    for (slong t = 0; t < paint->regions->count; t++)
        fill_tile(paint, paint->regions->tiles + t, CREASE_WHITE, "region");
}

typedef struct {
    slong count, capacity;
    crease_xy *ends;
} segments;

static void add_segment(segments *list, crease_xy from, crease_xy to)
{
    list->ends = crease_reserve(list->ends, &list->capacity, list->count + 2, sizeof(crease_xy));
    list->ends[list->count++] = from;
    list->ends[list->count++] = to;
}

static void add_border(segments *list, const painter *paint, const crease_border *border)
{
    add_segment(list, place_corner(paint, border->from), place_corner(paint, border->to));
}

/* XML parsers limit an attribute's length, hence the batches. */
static void draw_segments(painter *paint, const segments *list, crease_style style)
{
    enum { BATCH = 20000 };
    for (slong k = 0; k < list->count; k += BATCH)
        crease_draw(paint->figure, CREASE_MARK_SEGMENTS, list->ends + k,
                    FLINT_MIN(BATCH, list->count - k), style);
}

static void draw_creases(painter *paint)
{
    const crease_net *net = paint->picture->net;
    const crease_tiling *regions = paint->regions;
    segments *layers = crease_alloc(net->layers, sizeof(segments));
    for (slong b = 0; b < regions->border_count; b++) {
        const crease_border *border = regions->borders + b;
        add_border(layers + crease_net_layer_of(net, border->from->edge), paint, border);
    }
    if (regions->border_count > 0)
        crease_legend_heading(&paint->legend, "Creases");
    for (slong l = 0; l < net->layers; l++)
        if (layers[l].count > 0 && crease_legend_lists(l, net->layers))
            crease_legend_entry(&paint->legend,
                                (crease_key){.line = crease_layer_style(l, net->layers)},
                                "layer %ld", l + 1);
    for (slong l = net->layers - 1; l >= 0; l--) {
        crease_style style = crease_layer_style(l, net->layers);
        style.width *= paint->fineness;
        draw_segments(paint, layers + l, style);
        flint_free(layers[l].ends);
    }
    flint_free(layers);
}

static void draw_boundary(painter *paint)
{
    const crease_tiling *pieces = paint->pieces;
    segments list = {0};
    for (slong b = 0; b < pieces->border_count; b++) {
        const crease_border *border = pieces->borders + b;
        if (pieces->tiles[border->tiles[0]].winner != pieces->tiles[border->tiles[1]].winner)
            add_border(&list, paint, border);
    }
    crease_style style = {.stroke = CREASE_BLACK, .width = 2.2, .role = "boundary"};
    draw_segments(paint, &list, style);
    flint_free(list.ends);
    crease_legend_entry(&paint->legend, (crease_key){.line = style}, "decision boundary");
}

/* The mean of the corners. */
static crease_xy place_centre(const painter *paint, const crease_polygon *polygon)
{
    crease_xy *places = place_corners(paint, polygon), centre = {0, 0};
    for (slong k = 0; k < polygon->count; k++) {
        centre.x += places[k].x / (double)polygon->count;
        centre.y += places[k].y / (double)polygon->count;
    }
    flint_free(places);
    return centre;
}

static double area_on_page(const painter *paint, const crease_polygon *polygon)
{
    crease_xy *places = place_corners(paint, polygon);
    double twice = 0;
    for (slong k = 0, before = polygon->count - 1; k < polygon->count; before = k++)
        twice += places[k].x * places[before].y - places[before].x * places[k].y;
    flint_free(places);
    return twice / 2;
}

/* Many pale colours are hard to match with a legend, so each class's largest piece is numbered,
 * unless the number would hide the class. */
static void number_classes(painter *paint)
{
    const crease_tiling *pieces = paint->pieces;
    slong classes = paint->picture->net->outputs;
    struct {
        double total, largest;
        crease_xy place;
    } *areas = crease_alloc(classes, sizeof *areas);
    for (const crease_tile *piece = pieces->tiles; piece < pieces->tiles + pieces->count; piece++) {
        double area = area_on_page(paint, &piece->polygon);
        areas[piece->winner].total += area;
        if (area > areas[piece->winner].largest) {
            areas[piece->winner].largest = area;
            areas[piece->winner].place = place_centre(paint, &piece->polygon);
        }
    }
    for (slong k = 0; k < classes; k++) {
        if (areas[k].total < SIDE * SIDE / 200.0)
            continue;
        crease_xy at = areas[k].place;
        char text[24];
        int digits = snprintf(text, sizeof text, "%ld", k);
        crease_draw_symbol(
            paint->figure, at, 0, 3.5 + 1.7 * digits,
            (crease_style){.fill = CREASE_WHITE, .stroke = CREASE_BLACK, .width = 0.4});
        crease_draw_text(paint->figure, (crease_xy){at.x, at.y + 2.8},
                         (crease_font){.size = CREASE_SMALL_TEXT, .alignment = CREASE_ALIGN_MIDDLE},
                         text, NULL);
    }
    flint_free(areas);
}

static void draw_graph(painter *paint)
{
    const crease_tiling *regions = paint->regions;
    crease_xy *nodes = crease_alloc(regions->count, sizeof(crease_xy));
    for (slong t = 0; t < regions->count; t++)
        nodes[t] = place_centre(paint, &regions->tiles[t].polygon);
    segments list = {0};
    for (slong b = 0; b < regions->border_count; b++)
        add_segment(&list, nodes[regions->borders[b].tiles[0]],
                    nodes[regions->borders[b].tiles[1]]);
    crease_colour ink = 0xFF0B3C8C;
    crease_key key = {.line = {.stroke = ink, .width = 0.6, .role = "edge"},
                      .symbol_style = {CREASE_WHITE, ink, 0.6, .role = "node"}};
    crease_legend_entry(&paint->legend, key, "connectivity graph");
    key.line.width = key.symbol_style.width = key.line.width * paint->fineness;
    draw_segments(paint, &list,
                  (crease_style){.stroke = CREASE_WHITE, .width = 2.5 * key.line.width});
    draw_segments(paint, &list, key.line);
    flint_free(list.ends);
    for (slong t = 0; t < regions->count; t++)
        crease_draw_symbol(paint->figure, nodes[t], 0, 1.6 * paint->fineness, key.symbol_style);
    flint_free(nodes);
}

static void draw_data(painter *paint)
{
    const crease_points *points = paint->picture->points;
    crease_xy *places = crease_alloc(points->count, sizeof(crease_xy));
    for (slong i = 0; i < points->count; i++)
        places[i] = place_point(paint, points->coordinates + 2 * i);
    crease_draw_points(paint->figure, &paint->legend, paint->picture, places);
    flint_free(places);
}

/* Both inputs get one scale, unless that would make the panel more than twice as long as wide. */
static crease_panel panel_for(const crease_box *box)
{
    fmpq *sides = crease_rationals_new(2);
    for (int j = 0; j < 2; j++)
        fmpq_sub(sides + j, box->high + j, box->low + j);
    fmpq_div(sides, sides, sides + 1);
    double ratio = crease_number_get_double(sides);
    crease_rationals_free(sides, 2);
    if (ratio < 0.5 || ratio > 2)
        ratio = 1;
    return (crease_panel){.width = SIDE * sqrt(ratio), .height = SIDE / sqrt(ratio)};
}

void crease_plot_regions(crease_figure *figure, const crease_picture *picture)
{
    static void (*const fills[])(painter *) = {fill_by_degree, fill_by_class, fill_by_slope,
                                               fill_blank};
    const crease_plane *plane = picture->plane;
    painter paint = {.figure = figure,
                     .picture = picture,
                     .regions = &plane->regions,
                     .pieces = &plane->pieces,
                     .panel = panel_for(picture->box),
                     .fineness = fmin(1, pow(150.0 / (double)plane->regions.count, 0.33))};
    for (int j = 0; j < 2; j++)
        crease_view_init(paint.views + j, picture->input_names[j], picture->box->low + j,
                         picture->box->high + j);
    char title[40];
    snprintf(title, sizeof title, "%ld region%s", plane->regions.count,
             plane->regions.count == 1 ? "" : "s");
    paint.panel.title = title;
    paint.panel.x = paint.views[0].axis;
    paint.panel.y = paint.views[1].axis;
    paint.legend = crease_legend_beside(figure, &paint.panel);

    fills[picture->fill](&paint);
    draw_creases(&paint);
    if (picture->boundary || picture->graph)
        crease_legend_heading(&paint.legend, NULL);
    if (picture->boundary)
        draw_boundary(&paint);
    if (picture->graph)
        draw_graph(&paint);
    if (picture->points)
        draw_data(&paint);
    crease_draw_frame(figure, &paint.panel);
    if (picture->fill == CREASE_FILL_CLASS && picture->net->outputs > MAX_UNNUMBERED_CLASSES)
        number_classes(&paint);
    for (int j = 0; j < 2; j++)
        crease_view_clear(paint.views + j);
    if (figure->numbers)
        crease_sheet_add_regions(figure->numbers, plane);
}
