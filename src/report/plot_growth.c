/* Curves of regions, Betti numbers, and degrees and diameters with their bounds. */
#include "report/growth.h"

#include <math.h>

#include "base/fail.h"
#include "base/memory.h"
#include "report/chart.h"
#include "report/choices.h"
#include "report/palette.h"
#include "report/study.h"

static const struct {
    const char *title;
    crease_column column;
} kinds[CREASE_SHOW_BETTI] = {{"Average degree", CREASE_COLUMN_DEGREE},
                              {"Diameter", CREASE_COLUMN_DIAMETER},
                              {"Diameter and its bounds", CREASE_COLUMN_DIAMETER},
                              {"Regions", CREASE_COLUMN_REGIONS},
                              {"Regions near a point", CREASE_COLUMN_NEAR}};

static const char *title_of(int kind)
{
    static const char *const betti[CREASE_STUDIED_BETTI] = {
        "Components (b0)", "Cycles (b1)", "Cavities (b2)", "b3", "b4", "b5", "b6", "b7"};
    return kind < CREASE_SHOW_BETTI ? kinds[kind].title : betti[kind - CREASE_SHOW_BETTI];
}

static crease_column column_of(int kind)
{
    return kind < CREASE_SHOW_BETTI ? kinds[kind].column
                                    : crease_level_column(kind - CREASE_SHOW_BETTI);
}

/* One point's heights in one panel. Those of a bound that the panel does not show are NAN. */
typedef struct {
    double x;
    bool decided;
    double middle, low, high; /* of the point and its bar */
    double floor, ceiling;
} heights;

static bool is_logarithmic(int kind, const crease_growth_options *options)
{
    return kind == CREASE_SHOW_BOUNDS ||
           (options->log_y && kind != CREASE_SHOW_DEGREE && kind < CREASE_SHOW_BETTI);
}

/* What is below 1, such as the diameter of a single region, is drawn at 1 on a logarithmic axis. */
static double height_of(double value, bool logarithmic)
{
    return logarithmic ? log10(fmax(value, 1)) : value;
}

static heights heights_of(const crease_growth_point *point, int kind,
                          const crease_growth_options *options)
{
    crease_table_entry entry;
    crease_entry_init(&entry, point->row, column_of(kind));
    bool logarithmic = is_logarithmic(kind, options);
    double lower = crease_number_get_double(entry.lower);
    double upper = crease_number_get_double(entry.upper);
    double spread = entry.decided ? crease_number_get_double(entry.deviation) : 0;
    heights at = {.x = options->log_x ? log10(fmax((double)point->x, 0.1)) : (double)point->x,
                  .decided = entry.decided,
                  .middle = height_of(lower, logarithmic),
                  .low = height_of(lower - spread, logarithmic),
                  .high = height_of(upper + spread, logarithmic),
                  .floor = NAN,
                  .ceiling = kind == CREASE_SHOW_DEGREE ? 2.0 * (double)point->first->dim : NAN};
    if (kind == CREASE_SHOW_BOUNDS) {
        at.floor = height_of((double)point->floor, true);
        at.ceiling = fmpz_is_zero(point->ceiling) ? 0 : fmpz_dlog(point->ceiling) / M_LN10;
    }
    crease_entry_clear(&entry);
    return at;
}

/* A logarithmic axis reaches to whole decades, so that it has ticks. */
static crease_axis x_axis(const char *title, const heights *all, slong count, bool logarithmic)
{
    double left = INFINITY, right = 0;
    for (const heights *at = all; at < all + count; at++) {
        left = fmin(left, logarithmic ? floor(at->x + 0x1p-40) : at->x);
        right = fmax(right, logarithmic ? ceil(at->x) : at->x);
    }
    double margin = fmin(fmax(right - left, 1) * 0.08, logarithmic ? 0.4 : INFINITY);
    crease_scale scale = left < 0 ? CREASE_SCALE_DECADES_FROM_ZERO : CREASE_SCALE_DECADES;
    return (crease_axis){title, left - margin, right + margin,
                         logarithmic ? scale : CREASE_SCALE_WHOLE};
}

static crease_axis y_axis(const char *title, const heights *all, slong count, int kind,
                          bool logarithmic)
{
    bool from_zero = kind == CREASE_SHOW_BOUNDS || (kind != CREASE_SHOW_DEGREE && !logarithmic);
    double bottom = from_zero ? 0 : INFINITY, top = 1;
    for (const heights *at = all; at < all + count; at++) {
        bottom = fmin(bottom, fmin(at->low, at->ceiling));
        top = fmax(top, fmax(at->high, at->ceiling));
    }
    if (logarithmic && !from_zero) {
        bottom = floor(bottom);
        top = ceil(top);
    }
    double room = fmax(top - bottom, 0.1) * 0.05;
    return (crease_axis){title, bottom - room, top + room,
                         logarithmic ? CREASE_SCALE_DECADES : CREASE_SCALE_LINEAR};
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
        bool own_bound = !isnan(all->floor) == one_dim;
        for (int upper = 0; upper < 2; upper++)
            draw_bound(figure, panel, all + start, end - start, upper,
                       own_bound ? ink : CREASE_GREY);
        draw_series(figure, panel, all + start, end - start, key);
        if (legend)
            crease_legend_entry(legend, key, "%s", points[start].series);
    }
}

static void explain_marks(crease_legend *legend, const crease_growth *growth,
                          const crease_shown *shown)
{
    bool degree = shown->has[CREASE_SHOW_DEGREE], bounds = shown->has[CREASE_SHOW_BOUNDS];
    bool several = false, undecided = false;
    for (slong i = 0; i < growth->count; i++) {
        several |= growth->points[i].row->count > 1;
        undecided |= !crease_row_is_decided(growth->points[i].row);
    }
    crease_legend_heading(legend, several ? "Bars: mean \u00B1 SD" : NULL);
    if (degree || bounds)
        crease_legend_entry(legend, (crease_key){.line = bound_style(CREASE_GREY, true)}, "%s",
                            !bounds  ? "2d"
                            : degree ? "2d; upper bound"
                                     : "upper bound");
    if (bounds)
        crease_legend_entry(legend, (crease_key){.line = bound_style(CREASE_GREY, false)},
                            "lower bound");
    if (undecided && (bounds || shown->has[CREASE_SHOW_DIAMETER]))
        crease_legend_entry(legend, (crease_key){.patch = interval_style(CREASE_GREY)},
                            "proved interval");
}

static void draw_panels(crease_figure *figure, const crease_growth *growth,
                        const crease_shown *shown, const crease_growth_options *options)
{
    heights *all = crease_alloc(growth->count, sizeof(heights));
    crease_panel panel =
        crease_panel_sized(figure, shown->count > 2 ? 118 : 354 / (shown->count + 0.5), 150);
    for (int p = 0; p < shown->count; p++) {
        int kind = shown->panels[p];
        for (slong i = 0; i < growth->count; i++)
            all[i] = heights_of(growth->points + i, kind, options);
        const char *title = p ? title_of(kind) : crease_axis_label(figure, 1, title_of(kind));
        panel.x =
            x_axis(crease_axis_label(figure, 0, growth->title), all, growth->count, options->log_x);
        panel.y = y_axis(title, all, growth->count, kind, is_logarithmic(kind, options));
        panel.left += p ? panel.width + 25 + 5 * fmax(3, log10(panel.y.high) + 1.5) : 0;
        crease_legend legend = crease_legend_beside(figure, &panel);
        crease_draw_rules(figure, &panel);
        draw_curves(figure, p == shown->count - 1 ? &legend : NULL, &panel, growth, all);
        crease_draw_frame(figure, &panel);
        if (p == shown->count - 1)
            explain_marks(&legend, growth, shown);
    }
    flint_free(all);
    if (figure->numbers)
        crease_sheet_add_growth(figure->numbers, growth, shown);
}

/* Also sets what a study needs for those panels. */
static crease_status read_shown(crease_shown *shown, crease_study_options *needs, const char *show,
                                crease_error *err)
{
    static const char *const names[CREASE_SHOWS] = {"degree",  "diameter", "bounds",
                                                    "regions", "near",     "betti"};
    *shown = (crease_shown){0};
    crease_status status =
        crease_read_choices(shown->panels, &shown->count, show ? show : "degree,diameter,bounds",
                            &(crease_menu){"show", "panel", CREASE_SHOWS, names, NULL}, err);
    for (int p = 0; p < shown->count; p++)
        shown->has[shown->panels[p]] = true;
    needs->diameters = shown->has[CREASE_SHOW_DIAMETER] || shown->has[CREASE_SHOW_BOUNDS];
    needs->betti = shown->has[CREASE_SHOW_BETTI];
    needs->near_only = shown->has[CREASE_SHOW_NEAR] && shown->count == 1;
    if (status == CREASE_OK && shown->has[CREASE_SHOW_NEAR] && !needs->near)
        return crease_fail(err, CREASE_EINPUT,
                           "`show=near` needs `points`, and a distance as `near`");
    return status;
}

crease_status crease_growth_needs(crease_study_options *study, const crease_growth_options *growth,
                                  crease_error *err)
{
    CREASE_REQUIRE(study, err);
    crease_shown shown;
    crease_status status = read_shown(&shown, study, growth ? growth->show : NULL, err);
    if (status == CREASE_OK && study->near && !shown.has[CREASE_SHOW_NEAR])
        return crease_fail(err, CREASE_EINPUT, "`near` needs near among the panels of `show`");
    return status;
}

/* Makes a panel for each Betti number that a network of the study can have. */
static void spread_betti(crease_shown *shown, const crease_study *study)
{
    const crease_shown asked = *shown;
    for (slong k = 0; asked.has[CREASE_SHOW_BETTI] && k < study->count; k++)
        shown->betti = (int)FLINT_MAX(shown->betti,
                                      FLINT_MIN(study->measurements[k].dim, CREASE_STUDIED_BETTI));
    shown->count = 0;
    for (int p = 0; p < asked.count; p++)
        for (int k = 0; k < (asked.panels[p] == CREASE_SHOW_BETTI ? shown->betti : 1); k++)
            shown->panels[shown->count++] = asked.panels[p] + k;
}

static crease_status draw(crease_figure *figure, const crease_study *study,
                          const crease_growth_options *options, crease_error *err)
{
    CREASE_REQUIRE((unsigned)options->against <= CREASE_AGAINST_CHECKPOINT, err);
    if (crease_study_count(study) == 0)
        return crease_fail(err, CREASE_EINPUT, "growth needs networks");
    crease_shown shown;
    crease_study_options needs = study->options;
    crease_status status = read_shown(&shown, &needs, options->show, err);
    if (status != CREASE_OK)
        return status;
    if (needs.diameters && !study->options.diameters)
        return crease_fail(err, CREASE_EINPUT, "these panels need a study of `diameters`");
    if (needs.betti && !study->options.betti)
        return crease_fail(err, CREASE_EINPUT, "these panels need a study with `betti`");
    if (!needs.near_only && (study->options.near_only || study->options.limit > 0))
        return crease_fail(err, CREASE_EINPUT, "these panels need a study of all regions");
    if (options->steps && options->against && options->against != CREASE_AGAINST_CHECKPOINT)
        return crease_fail(err, CREASE_EINPUT, "`steps` needs `against=checkpoint`");
    for (slong k = 0; options->steps && k < study->count; k++)
        if (options->steps[k] < 0 || options->steps[k] > CREASE_MAX_STEP)
            return crease_fail(err, CREASE_EINPUT, "`steps` must be from 0 to %ld",
                               CREASE_MAX_STEP);
    spread_betti(&shown, study);
    crease_growth growth;
    crease_growth_init(&growth, figure, study->measurements, study->count, options);
    draw_panels(figure, &growth, &shown, options);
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
