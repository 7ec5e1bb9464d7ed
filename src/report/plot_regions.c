#include "report/picture.h"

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

/* Corner k, where the one after the last is the first. */
static crease_xy place_corner(const painter *paint, const crease_tile *tile, slong k)
{
    crease_xy share = tile->corners[k < tile->count ? k : 0].at;
    return (crease_xy){share.x * paint->panel.width, (1 - share.y) * paint->panel.height};
}

static crease_xy *place_corners(const painter *paint, const crease_tile *tile)
{
    crease_xy *places = crease_alloc(tile->count, sizeof(crease_xy));
    for (slong k = 0; k < tile->count; k++)
        places[k] = place_corner(paint, tile, k);
    return places;
}

static void fill_tile(painter *paint, const crease_tile *tile, crease_colour colour,
                      const char *role)
{
    crease_xy *places = place_corners(paint, tile);
    crease_style style = {.fill = colour, .role = role};
    crease_draw(paint->figure, CREASE_MARK_POLYGON, places, tile->count, style);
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
    fmpq *ends = crease_rationals_new(2);
    for (slong t = 0; t < regions->count; t++)
        crease_range_include(ends, ends + 1, &regions->tiles[t].slope);
    if (fmpq_is_zero(ends + 1))
        fmpq_one(ends + 1);
    crease_view view;
    crease_view_init(&view, "Slope", ends, ends + 1);
    for (slong t = 0; t < regions->count && !crease_run_stopped(paint->picture->run); t++)
        fill_tile(
            paint, regions->tiles + t,
            crease_amount_colour(crease_view_at(&view, &regions->tiles[t].slope) / view.axis.high),
            "region");
    crease_legend_amounts(&paint->legend, &view.axis);
    crease_view_clear(&view);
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

static void add_edge(segments *list, const painter *paint, const crease_tile *tile, slong k)
{
    add_segment(list, place_corner(paint, tile, k), place_corner(paint, tile, k + 1));
}

/* In batches, since XML parsers limit an attribute's length and Cairo cannot stop within a path. */
static void draw_segments(painter *paint, const segments *list, crease_style style)
{
    enum { BATCH = 2000 };
    for (slong k = 0; k < list->count; k += BATCH)
        crease_draw(paint->figure, CREASE_MARK_SEGMENTS, list->ends + k,
                    FLINT_MIN(BATCH, list->count - k), style);
}

static void draw_creases(painter *paint)
{
    const crease_net *net = paint->picture->net;
    const crease_tiling *regions = paint->regions;
    segments *layers = crease_alloc(net->layers, sizeof(segments));
    bool any = false;
    for (slong t = 0; t < regions->count; t++) {
        const crease_tile *tile = regions->tiles + t;
        for (slong k = 0; k < tile->count; k++) {
            const crease_corner *corner = tile->corners + k;
            if (!corner->owned || corner->neuron >= net->neurons)
                continue;
            add_edge(layers + crease_net_layer_of(net, corner->neuron), paint, tile, k);
            any = true;
        }
    }
    if (any)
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

static const crease_style boundary_style = {.stroke = 0xFFFF2E88, .width = 2.6, .role = "boundary"};

/* A band in a colour of its own, which goes under the creases. */
static void draw_boundary(painter *paint)
{
    const crease_tiling *pieces = paint->pieces;
    segments list = {0};
    for (slong t = 0; t < pieces->count; t++) {
        const crease_tile *tile = pieces->tiles + t;
        for (slong k = 0; k < tile->count; k++) {
            slong across = tile->corners[k].across;
            if (across > t && pieces->tiles[across].winner != tile->winner)
                add_edge(&list, paint, tile, k);
        }
    }
    crease_style style = boundary_style;
    style.width *= fmax(paint->fineness, 0.6);
    draw_segments(paint, &list, style);
    flint_free(list.ends);
}

/* The mean of the corners. */
static crease_xy place_centre(const painter *paint, const crease_tile *tile)
{
    crease_xy *places = place_corners(paint, tile), centre = {0, 0};
    for (slong k = 0; k < tile->count; k++) {
        centre.x += places[k].x / (double)tile->count;
        centre.y += places[k].y / (double)tile->count;
    }
    flint_free(places);
    return centre;
}

static double area_on_page(const painter *paint, const crease_tile *tile)
{
    crease_xy *places = place_corners(paint, tile);
    double twice = 0;
    for (slong k = 0, before = tile->count - 1; k < tile->count; before = k++)
        twice += places[k].x * places[before].y - places[before].x * places[k].y;
    flint_free(places);
    return fabs(twice) / 2;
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
        double area = area_on_page(paint, piece);
        areas[piece->winner].total += area;
        if (area > areas[piece->winner].largest) {
            areas[piece->winner].largest = area;
            areas[piece->winner].place = place_centre(paint, piece);
        }
    }
    for (slong k = 0; k < classes; k++) {
        if (areas[k].total < paint->panel.width * paint->panel.height / 200)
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
        nodes[t] = place_centre(paint, regions->tiles + t);
    segments list = {0};
    for (slong t = 0; t < regions->count; t++)
        for (slong k = 0; k < regions->tiles[t].count; k++)
            if (regions->tiles[t].corners[k].across > t)
                add_segment(&list, nodes[t], nodes[regions->tiles[t].corners[k].across]);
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
    slong count = crease_points_count(points);
    crease_xy *places = crease_alloc(count, sizeof(crease_xy));
    for (slong i = 0; i < count && !crease_run_stopped(paint->picture->run); i++)
        places[i] = place_point(paint, crease_points_at(points, i));
    crease_draw_points(paint->figure, &paint->legend, paint->picture, places, true);
    flint_free(places);
}

/* Both inputs get one scale, unless that would make the panel more than twice as long as wide, or
 * both its sides were asked for. Orthonormal axes keep one scale up to twenty times, within those.
 */
static crease_panel panel_for(const crease_figure *figure, const crease_picture *picture)
{
    const crease_box *box = picture->box;
    fmpq *sides = crease_rationals_new(2);
    for (int j = 0; j < 2; j++)
        fmpq_sub(sides + j, box->high + j, box->low + j);
    fmpq_div(sides, sides, sides + 1);
    double ratio = crease_number_get_double(sides);
    crease_rationals_free(sides, 2);
    bool true_shape = picture->options->axes == CREASE_AXES_ORTHONORMAL;
    double longest = true_shape ? 20 : 2;
    if (ratio < 1 / longest || ratio > longest)
        ratio = 1;
    double side = SIDE * fmin(1, sqrt(2 * fmin(ratio, 1 / ratio)));
    crease_panel panel = crease_panel_sized(figure, side * sqrt(ratio), side / sqrt(ratio));
    if (true_shape) {
        panel.width = fmin(panel.width, panel.height * ratio);
        panel.height = panel.width / ratio;
    }
    return panel;
}

static void draw_tiles(crease_figure *figure, const crease_picture *picture,
                       const crease_tiling *regions, const crease_tiling *pieces)
{
    static void (*const fills[])(painter *) = {fill_by_degree, fill_by_class, fill_by_slope,
                                               fill_blank};
    const crease_picture_options *options = picture->options;
    bool boundary = options->boundary || options->with_classes;
    painter paint = {.figure = figure,
                     .picture = picture,
                     .regions = regions,
                     .pieces = pieces,
                     .panel = panel_for(figure, picture),
                     .fineness = fmin(1, pow(150.0 / (double)regions->count, 0.33))};
    for (int j = 0; j < 2; j++)
        crease_view_init(paint.views + j, picture->axis_names[j], picture->box->low + j,
                         picture->box->high + j);
    char title[40];
    snprintf(title, sizeof title, "%ld region%s", regions->count, regions->count == 1 ? "" : "s");
    paint.panel.title = title;
    paint.panel.x = paint.views[0].axis;
    paint.panel.y = paint.views[1].axis;
    paint.legend = crease_legend_beside(figure, &paint.panel);

    fills[options->colour](&paint);
    if (boundary)
        draw_boundary(&paint);
    draw_creases(&paint);
    if (boundary || options->graph)
        crease_legend_heading(&paint.legend, NULL);
    if (boundary)
        crease_legend_entry(&paint.legend, (crease_key){.line = boundary_style},
                            "decision boundary");
    if (options->graph)
        draw_graph(&paint);
    if (picture->points)
        draw_data(&paint);
    crease_draw_frame(figure, &paint.panel);
    if (options->colour == CREASE_FILL_CLASS && picture->net->outputs > MAX_UNNUMBERED_CLASSES)
        number_classes(&paint);
    for (slong k = 0; k < crease_points_count(picture->anchors); k++)
        crease_draw_anchor(figure, picture, k,
                           place_point(&paint, crease_points_at(picture->anchors, k)));
    for (int j = 0; j < 2; j++)
        crease_view_clear(paint.views + j);
    if (figure->numbers)
        crease_sheet_add_regions(figure->numbers, regions, pieces, picture->run);
}

crease_status crease_draw_regions(crease_figure *figure, slong *regions,
                                  const crease_picture *picture, crease_error *err)
{
    const crease_picture_options *options = picture->options;
    crease_tiling_options wanted = {.domain = picture->domain,
                                    .by_class = options->with_classes,
                                    .slopes = options->colour == CREASE_FILL_SLOPE,
                                    .numbers = figure->numbers != NULL,
                                    .across =
                                        figure->numbers || options->graph || options->with_classes,
                                    .limit = CREASE_MAX_DRAWN_REGIONS,
                                    .run = picture->run};
    crease_tiling tiles = {0}, pieces = {0};
    crease_status status = CREASE_OK;
    if (wanted.numbers) /* Too many are refused before any exact work. */
        status = crease_count_drawable(regions, picture->net, picture->box, picture->run, err);
    if (status == CREASE_OK)
        status = crease_tiling_init(&tiles, &wanted, err);
    for (slong t = 0; t < tiles.count; t++)
        tiles.tiles[t].region = t; /* If the classes cut, each piece counts as a region. */
    wanted = (crease_tiling_options){picture->domain, .by_class = true, .across = options->boundary,
                                     .run = picture->run};
    if (status == CREASE_OK && !options->with_classes &&
        (options->colour == CREASE_FILL_CLASS || options->boundary))
        status = crease_tiling_init(&pieces, &wanted, err);
    if (status == CREASE_OK)
        draw_tiles(figure, picture, &tiles, options->with_classes ? &tiles : &pieces);
    *regions = tiles.count;
    crease_tiling_clear(&tiles);
    crease_tiling_clear(&pieces);
    return status;
}
