/* A histogram for each architecture, with its networks' regions pooled. */
#include "report/study.h"

#include <math.h>

#include "base/fail.h"
#include "base/memory.h"
#include "engine/counts.h"
#include "report/chart.h"
#include "report/palette.h"
#include "report/table.h"

/* All regions, and those that hold data. */
enum { ALL, WITH_DATA, POPULATIONS };

typedef struct {
    const crease_summary_row *row;
    char *title;
    crease_counts pooled[POPULATIONS];
} histogram;

static const crease_style bound_style = {.stroke = CREASE_BLACK, .width = 0.9, .dash = 3};

/* Sky blue and vermilion, which differ in lightness too. */
static crease_style bar_style(int population)
{
    return (crease_style){.fill = crease_category_colour(population == ALL ? 5 : 4), .role = "bar"};
}

static crease_style mean_style(int population)
{
    return (crease_style){.fill = bar_style(population).fill, .stroke = CREASE_BLACK, .width = 0.4};
}

static void histogram_init(histogram *bars, const crease_summary_row *row)
{
    bars->row = row;
    bars->title = crease_architecture_text(row->members[0]);
    for (int p = 0; p < POPULATIONS; p++)
        crease_counts_init(bars->pooled + p);
    for (slong i = 0; i < row->count; i++) {
        crease_counts_add(bars->pooled + ALL, &row->members[i]->counts);
        crease_counts_add(bars->pooled + WITH_DATA, &row->members[i]->with_data);
    }
}

static void histogram_clear(histogram *bars)
{
    flint_free(bars->title);
    for (int p = 0; p < POPULATIONS; p++)
        crease_counts_clear(bars->pooled + p);
}

static slong regions_of(const crease_counts *counts, slong degree)
{
    return degree < counts->degree_count ? fmpz_get_si(counts->degrees + degree) : 0;
}

static double percent_of(const crease_counts *counts, slong degree)
{
    slong regions = regions_of(counts, degree);
    return regions ? 100 * (double)regions / fmpz_get_d(counts->regions) : 0;
}

static slong degree_limit(const histogram *bars)
{
    return FLINT_MAX(bars->pooled[ALL].degree_count, bars->pooled[WITH_DATA].degree_count);
}

/* Panels with the same inputs share their axes, so that they can be compared. */
static void fit_axes(crease_panel *panel, const histogram *all, slong count, slong dim)
{
    double low = 2.0 * (double)dim, high = low, tallest = 0;
    for (const histogram *bars = all; bars < all + count; bars++) {
        for (slong k = 0; bars->row->members[0]->dim == dim && k < degree_limit(bars); k++) {
            double percent =
                fmax(percent_of(bars->pooled + ALL, k), percent_of(bars->pooled + WITH_DATA, k));
            low = percent > 0 ? fmin(low, (double)k) : low;
            high = percent > 0 ? fmax(high, (double)k) : high;
            tallest = fmax(tallest, percent);
        }
    }
    panel->x = (crease_axis){"Degree", low - 0.9, high + 0.9, CREASE_SCALE_WHOLE};
    panel->y = (crease_axis){"Regions (%)", 0, 1.16 * tallest, CREASE_SCALE_LINEAR};
}

static void draw_mean(crease_figure *figure, const crease_panel *panel, const crease_counts *counts,
                      int population)
{
    fmpq_t mean;
    fmpq_init(mean);
    crease_counts_average_degree(mean, counts);
    crease_xy at = crease_panel_at(panel, crease_number_get_double(mean), panel->y.high);
    at.y += 4;
    if (!fmpz_is_zero(counts->regions))
        crease_draw_symbol(figure, at, population ? 3 : 4, 2.3, mean_style(population));
    fmpq_clear(mean);
}

static void draw_panel(crease_figure *figure, crease_panel panel, const histogram *bars,
                       int populations)
{
    const crease_measurement *first = bars->row->members[0];
    crease_draw_rules(figure, &panel);
    double width = 0.84 / populations;
    for (int p = 0; p < populations; p++) {
        for (slong k = 0; k < degree_limit(bars); k++) {
            double left = (double)k - 0.42 + p * width, percent = percent_of(bars->pooled + p, k);
            if (percent > 0)
                crease_draw_rectangle(figure, crease_panel_at(&panel, left, 0),
                                      crease_panel_at(&panel, left + width, percent), bar_style(p));
        }
    }
    double bound = 2.0 * (double)first->dim;
    crease_draw_line(figure, crease_panel_at(&panel, bound, 0),
                     crease_panel_at(&panel, bound, panel.y.high), bound_style);
    for (int p = 0; p < populations; p++)
        draw_mean(figure, &panel, bars->pooled + p, p);
    panel.title = bars->title;
    crease_draw_frame(figure, &panel);
}

static void add_numbers(json_t *sheet, const histogram *bars, int populations)
{
    static const char *const keys[POPULATIONS] = {"regions", "regions_with_data"};
    for (slong k = 0; sheet && k < degree_limit(bars); k++) {
        if (regions_of(bars->pooled + ALL, k) + regions_of(bars->pooled + WITH_DATA, k) == 0)
            continue;
        json_t *cells = json_object();
        crease_sheet_add_architecture(cells, bars->row);
        json_object_set_new(cells, "degree", json_integer(k));
        for (int p = 0; p < populations; p++)
            json_object_set_new(cells, keys[p], json_integer(regions_of(bars->pooled + p, k)));
        json_array_append_new(sheet, cells);
    }
}

static void draw_legend(crease_figure *figure, const crease_panel *panel,
                        const crease_summary *table, int populations)
{
    bool whole = true;
    for (slong r = 0; r < table->row_count; r++)
        for (slong i = 0; i < table->rows[r].count; i++)
            whole &= table->rows[r].members[i]->counts.complete;
    const char *names[POPULATIONS] = {whole ? "all regions" : "regions searched",
                                      "regions with data"};
    crease_legend legend = crease_legend_beside(figure, panel);
    for (int p = 0; p < populations && p < POPULATIONS; p++) {
        crease_legend_entry(&legend, (crease_key){.patch = bar_style(p)}, "%s", names[p]);
        crease_legend_entry(&legend,
                            (crease_key){.symbol_style = mean_style(p), .symbol = p ? 3 : 4},
                            "their mean");
    }
    crease_legend_entry(&legend, (crease_key){.line = bound_style}, "2d");
}

static void draw_panels(crease_figure *figure, const crease_summary *table, bool with_data)
{
    slong count = table->row_count, across = count <= 3 ? count : (slong)ceil(sqrt((double)count));
    int populations = with_data ? POPULATIONS : 1;
    histogram *all = crease_alloc(count, sizeof(histogram));
    crease_panel panel = {.width = count == 1 ? 230 : 100, .height = count == 1 ? 150 : 76};
    for (slong r = 0; r < count; r++) {
        histogram_init(all + r, table->rows + r);
        panel.width = fmax(panel.width, crease_text_width(all[r].title, CREASE_LARGE_TEXT) - 10);
    }
    panel = crease_panel_sized(figure, panel.width, panel.height);
    for (slong r = 0; r < count; r++) {
        slong column = r % across, line = r / across;
        panel.left = (double)column * (panel.width + 26);
        panel.top = (double)line * (panel.height + 34);
        fit_axes(&panel, all, count, table->rows[r].members[0]->dim);
        panel.x.title = r + across >= count ? crease_axis_label(figure, 0, panel.x.title) : NULL;
        panel.y.title = column == 0 ? crease_axis_label(figure, 1, panel.y.title) : NULL;
        draw_panel(figure, panel, all + r, populations);
        add_numbers(figure->numbers, all + r, populations);
        if (r == across - 1)
            draw_legend(figure, &panel, table, populations);
    }
    for (slong r = 0; r < count; r++)
        histogram_clear(all + r);
    flint_free(all);
}

static crease_status draw(crease_figure *figure, const crease_study *study, crease_error *err)
{
    if (crease_study_count(study) == 0)
        return crease_fail(err, CREASE_EINPUT, "there is no network to draw");
    if (study->options.near_only)
        return crease_fail(err, CREASE_EINPUT, "degrees need all regions, so not `near_only`");
    bool with_data = false;
    for (slong k = 0; k < study->count; k++)
        with_data |= study->measurements[k].has_data;
    crease_summary table;
    crease_summary_init(&table, study->measurements, study->count, false, NULL);
    crease_status status = CREASE_OK;
    if (table.row_count > CREASE_MAX_PANELS)
        status =
            crease_fail(err, CREASE_ELIMIT, "%ld architectures, over the limit of %d in one figure",
                        table.row_count, CREASE_MAX_PANELS);
    else
        draw_panels(figure, &table, with_data);
    crease_summary_clear(&table);
    return status;
}

crease_status crease_plot_degrees(crease_figure **figure, const crease_study *study,
                                  const crease_figure_options *options, crease_error *err)
{
    crease_status status = crease_figure_begin(figure, "degrees", options, err);
    if (status != CREASE_OK)
        return status;
    return crease_figure_end(figure, draw(*figure, study, err), options, err);
}
