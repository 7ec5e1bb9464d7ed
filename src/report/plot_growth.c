/* The average degree and the diameter, with their bounds. */
#include "report/growth.h"

#include <math.h>

#include "base/fail.h"
#include "base/memory.h"
#include "report/chart.h"
#include "report/palette.h"
#include "report/study.h"

/* The diameter's upper bound dwarfs it, so the two meet only in a third, logarithmic panel. */
enum { DEGREE, DIAMETER, BOUNDS, PANELS };

/* One point's heights in one panel. Those of a bound that the panel does not show are NAN. */
typedef struct {
    double x;
    bool decided;
    double middle, low, high; /* of the point and its bar */
    double floor, ceiling;
} heights;

/* A diameter below 1, which only a single region has, is drawn at 1 on the logarithmic axis. */
static double height_in(int panel, double value)
{
    return panel == BOUNDS ? log10(fmax(value, 1)) : value;
}

static heights heights_of(const crease_growth_point *point, int panel)
{
    crease_table_entry entry;
    crease_entry_init(&entry, point->row,
                      panel == DEGREE ? CREASE_COLUMN_DEGREE : CREASE_COLUMN_DIAMETER);
    double lower = crease_number_get_double(entry.lower);
    double upper = crease_number_get_double(entry.upper);
    double spread = entry.decided ? crease_number_get_double(entry.deviation) : 0;
    heights at = {.x = (double)point->x,
                  .decided = entry.decided,
                  .middle = height_in(panel, lower),
                  .low = height_in(panel, lower - spread),
                  .high = height_in(panel, upper + spread),
                  .floor = NAN,
                  .ceiling = panel == DEGREE ? 2.0 * (double)point->first->dim : NAN};
    if (panel == BOUNDS) {
        at.floor = height_in(panel, (double)point->floor);
        at.ceiling = fmpz_is_zero(point->ceiling) ? 0 : fmpz_dlog(point->ceiling) / M_LN10;
    }
    crease_entry_clear(&entry);
    return at;
}

static crease_panel panel_for(const crease_growth *growth, const heights *all, int panel)
{
    static const char *const y_titles[] = {"Average degree", "Diameter", "Diameter and its bounds"};
    double left = INFINITY, right = 0, bottom = panel == DEGREE ? INFINITY : 0, top = 1;
    for (const heights *at = all; at < all + growth->count; at++) {
        left = fmin(left, at->x);
        right = fmax(right, at->x);
        bottom = fmin(bottom, fmin(at->low, at->ceiling));
        top = fmax(top, fmax(at->high, at->ceiling));
    }
    double margin = fmax(right - left, 1) * 0.08, room = fmax(top - bottom, 0.1) * 0.05;
    return (crease_panel){.left = 158 * panel,
                          .width = 118,
                          .height = 150,
                          .x = {growth->title, left - margin, right + margin, CREASE_SCALE_WHOLE},
                          .y = {y_titles[panel], bottom - room, top + room,
                                panel == BOUNDS ? CREASE_SCALE_DECADES : CREASE_SCALE_LINEAR}};
}

static crease_style bound_style(crease_colour colour, bool upper)
{
    return (crease_style){.stroke = colour, .width = 0.7, .dash = upper ? 3.5 : 0.3};
}

static crease_style interval_style(crease_colour colour)
{
    return (crease_style){.stroke = colour, .width = 0.8, .role = "interval"};
}

/* The bound of a lone point is a short level line. */
static void draw_bound(crease_figure *figure, const crease_panel *panel, const heights *series,
                       slong count, bool upper, crease_colour colour)
{
    if (isnan(upper ? series->ceiling : series->floor))
        return;
    crease_xy *places = crease_alloc(count + 1, sizeof(crease_xy));
    for (slong i = 0; i < count; i++)
        places[i] =
            crease_panel_at(panel, series[i].x, upper ? series[i].ceiling : series[i].floor);
    if (count == 1) {
        places[count++] = (crease_xy){places->x + 8, places->y};
        places->x -= 8;
    }
    crease_draw(figure, CREASE_MARK_LINE, places, count, bound_style(colour, upper));
    flint_free(places);
}

/* An undecided diameter is a hollow bar over its interval, and the line meets its lower end. */
static void draw_series(crease_figure *figure, const crease_panel *panel, const heights *series,
                        slong count, crease_key key)
{
    crease_xy *places = crease_alloc(count, sizeof(crease_xy));
    for (slong i = 0; i < count; i++)
        places[i] = crease_panel_at(panel, series[i].x, series[i].middle);
    crease_draw(figure, CREASE_MARK_LINE, places, count, key.line);
    for (slong i = 0; i < count; i++) {
        crease_xy low = crease_panel_at(panel, series[i].x, series[i].low);
        crease_xy high = crease_panel_at(panel, series[i].x, series[i].high);
        if (series[i].decided) {
            crease_draw_line(figure, low, high,
                             (crease_style){.stroke = key.line.stroke, .width = 0.7});
            crease_draw_symbol(figure, places[i], key.symbol, 2.1, key.symbol_style);
        } else {
            crease_draw_rectangle(figure, (crease_xy){low.x - 2, low.y},
                                  (crease_xy){high.x + 2, high.y}, interval_style(key.line.stroke));
        }
    }
    flint_free(places);
}

/* With several sizes of input the colour tells those, and the symbol the series within each.
 * legend may be NULL. */
static void draw_curves(crease_figure *figure, crease_legend *legend, const crease_panel *panel,
                        const crease_growth *growth, const heights *all)
{
    const crease_growth_point *points = growth->points;
    bool one_dim = points->first->dim == points[growth->count - 1].first->dim;
    bool shared_colours = false;
    for (slong i = 1; i < growth->count; i++)
        shared_colours |= !one_dim && points[i - 1].first->dim == points[i].first->dim &&
                          !crease_same_series(points + i - 1, points + i);
    slong colour = -1, symbol = 0;
    for (slong start = 0, end = 1; start < growth->count; start = end++) {
        while (end < growth->count && crease_same_series(points + start, points + end))
            end++;
        bool new_dim = start == 0 || points[start - 1].first->dim != points[start].first->dim;
        colour += one_dim || new_dim;
        symbol = !shared_colours ? colour : new_dim ? 0 : symbol + 1;
        crease_colour ink = crease_category_colour(colour);
        crease_key key = {.line = {.stroke = ink, .width = 1},
                          .symbol_style = {ink, CREASE_WHITE, 0.3, .role = "mean"},
                          .symbol = symbol};
        /* 2d belongs to a size of input, and the diameter's upper bound to a shape. */
        bool own_bound = (panel->y.scale == CREASE_SCALE_DECADES) == one_dim;
        for (int upper = 0; upper < 2; upper++)
            draw_bound(figure, panel, all + start, end - start, upper,
                       own_bound ? ink : CREASE_GREY);
        draw_series(figure, panel, all + start, end - start, key);
        if (legend)
            crease_legend_entry(legend, key, "%s", points[start].series);
    }
}

static void explain_marks(crease_legend *legend, const crease_growth *growth)
{
    bool several = false, undecided = false;
    for (slong i = 0; i < growth->count; i++) {
        several |= growth->points[i].row->count > 1;
        undecided |= !crease_row_is_decided(growth->points[i].row);
    }
    crease_legend_heading(legend, several ? "Bars: mean \u00B1 SD" : NULL);
    crease_legend_entry(legend, (crease_key){.line = bound_style(CREASE_GREY, true)},
                        "2d; upper bound");
    crease_legend_entry(legend, (crease_key){.line = bound_style(CREASE_GREY, false)},
                        "lower bound");
    if (undecided)
        crease_legend_entry(legend, (crease_key){.patch = interval_style(CREASE_GREY)},
                            "proved interval");
}

static void draw_panels(crease_figure *figure, const crease_growth *growth)
{
    heights *all = crease_alloc(growth->count, sizeof(heights));
    for (int p = 0; p < PANELS; p++) {
        for (slong i = 0; i < growth->count; i++)
            all[i] = heights_of(growth->points + i, p);
        crease_panel panel = panel_for(growth, all, p);
        crease_legend legend = crease_legend_beside(figure, &panel);
        crease_draw_rules(figure, &panel);
        draw_curves(figure, p == PANELS - 1 ? &legend : NULL, &panel, growth, all);
        crease_draw_frame(figure, &panel);
        if (p == PANELS - 1)
            explain_marks(&legend, growth);
    }
    flint_free(all);
    if (figure->numbers)
        crease_sheet_add_growth(figure->numbers, growth);
}

static crease_status draw(crease_figure *figure, const crease_study *study,
                          const crease_growth_options *options, crease_error *err)
{
    CREASE_REQUIRE((unsigned)options->against <= CREASE_AGAINST_CHECKPOINT, err);
    if (crease_study_count(study) == 0 || !study->options.diameters)
        return crease_fail(err, CREASE_EINPUT, "growth needs networks, with their `diameters`");
    if (options->steps && options->against && options->against != CREASE_AGAINST_CHECKPOINT)
        return crease_fail(err, CREASE_EINPUT, "`steps` needs `against=checkpoint`");
    for (slong k = 0; options->steps && k < study->count; k++)
        if (options->steps[k] < 0 || options->steps[k] > CREASE_MAX_STEP)
            return crease_fail(err, CREASE_EINPUT, "`steps` must be from 0 to %ld",
                               CREASE_MAX_STEP);
    crease_growth growth;
    crease_growth_init(&growth, figure, study->measurements, study->count, options);
    draw_panels(figure, &growth);
    crease_growth_clear(&growth);
    return CREASE_OK;
}

crease_status crease_plot_growth(crease_figure **figure, const crease_study *study,
                                 const crease_growth_options *growth,
                                 const crease_figure_options *options, crease_error *err)
{
    crease_growth_options chosen = growth ? *growth : (crease_growth_options){0};
    crease_status status = crease_figure_begin(figure, "growth", options, err);
    if (status != CREASE_OK)
        return status;
    return crease_figure_end(figure, draw(*figure, study, &chosen, err), options, err);
}
