/* The most regions of one layer, against its units and against its parameters. */
#include "report/chart.h"

#include <crease/bounds.h>

#include <math.h>

#include "base/memory.h"
#include "report/palette.h"
#include "report/sheet.h"

#define MAX_UNITS 1000
#define MAX_PARAMETERS 100000
#define CURVES 5

static const slong inputs[CURVES] = {1, 5, 10, 50, 100};

/* The network that both panels mark, to show how the one maps to the other. */
enum { MARKED_INPUTS = 100, MARKED_UNITS = 500 };

typedef struct {
    slong units, parameters;
    double decades;
} capacity;

/* Also adds the point's row to sheet, unless that is NULL. */
static capacity capacity_of(slong dim, slong units, json_t *sheet)
{
    fmpz_t regions, parameters;
    fmpz_init(regions);
    fmpz_init(parameters);
    crease_shallow_regions(regions, dim, units);
    crease_parameter_count(parameters, &(crease_architecture){dim, 1, &units}, 1);
    capacity point = {units, fmpz_get_si(parameters), fmpz_dlog(regions) / M_LN10};
    if (sheet)
        json_array_append_new(sheet, json_pack("{s:I, s:I, s:I, s:o}", "inputs", (json_int_t)dim,
                                               "hidden_units", (json_int_t)units, "parameters",
                                               (json_int_t)point.parameters, "max_regions",
                                               crease_sheet_cell(fmpz_get_str(NULL, 10, regions))));
    fmpz_clear(regions);
    fmpz_clear(parameters);
    return point;
}

static crease_xy place(const crease_panel *panels, int p, capacity point)
{
    return crease_panel_at(panels + p, (double)(p ? point.parameters : point.units), point.decades);
}

/* Every width up to MAX_UNITS, and past it every hundredth, as far as either panel reaches. */
static void draw_curve(crease_figure *figure, const crease_panel *panels, slong dim,
                       crease_style style)
{
    crease_xy *places[2];
    slong counts[2] = {0, 0};
    for (int p = 0; p < 2; p++)
        places[p] = crease_alloc(MAX_UNITS + MAX_PARAMETERS / 100, sizeof(crease_xy));
    for (slong units = 1; units <= MAX_UNITS || (dim + 2) * units < MAX_PARAMETERS;
         units += units < MAX_UNITS ? 1 : 100) {
        capacity point = capacity_of(dim, units, figure->numbers);
        if (units <= MAX_UNITS)
            places[0][counts[0]++] = place(panels, 0, point);
        if (point.parameters <= MAX_PARAMETERS)
            places[1][counts[1]++] = place(panels, 1, point);
    }
    for (int p = 0; p < 2; p++) {
        crease_draw(figure, CREASE_MARK_LINE, places[p], counts[p], style);
        flint_free(places[p]);
    }
}

static crease_style curve_style(int curve)
{
    return (crease_style){.stroke = crease_category_colour(CURVES - 1 - curve), .width = 1.4};
}

static void draw(crease_figure *figure)
{
    crease_panel panels[2] = {crease_panel_sized(figure, 165, 150)};
    panels[0].x = (crease_axis){crease_axis_label(figure, 0, "Hidden units"), 0, MAX_UNITS,
                                CREASE_SCALE_WHOLE};
    panels[0].y =
        (crease_axis){crease_axis_label(figure, 1, "Most regions"), 0, 150, CREASE_SCALE_DECADES};
    panels[1] = panels[0];
    panels[1].left = panels[0].width + 50;
    panels[1].x = (crease_axis){"Parameters", 0, MAX_PARAMETERS, CREASE_SCALE_WHOLE};
    for (int p = 0; p < 2; p++)
        crease_draw_rules(figure, panels + p);
    crease_legend legend = crease_legend_beside(figure, panels + 1);
    crease_legend_heading(&legend, "Inputs");
    for (int c = 0; c < CURVES; c++)
        draw_curve(figure, panels, inputs[c], curve_style(c));
    for (int c = CURVES - 1; c >= 0; c--) /* in the order in which the curves end */
        crease_legend_entry(&legend, (crease_key){.line = curve_style(c)}, "%ld", inputs[c]);
    capacity marked = capacity_of(MARKED_INPUTS, MARKED_UNITS, NULL);
    crease_key dot = {.symbol_style = {.fill = CREASE_BLACK}};
    for (int p = 0; p < 2; p++) {
        crease_draw_symbol(figure, place(panels, p, marked), 0, 2.3, dot.symbol_style);
        crease_draw_frame(figure, panels + p);
    }
    crease_legend_heading(&legend, NULL);
    crease_legend_entry(&legend, dot, "%d units", MARKED_UNITS);
}

crease_status crease_plot_capacity(crease_figure **figure, const crease_figure_options *options,
                                   crease_error *err)
{
    crease_status status = crease_figure_begin(figure, "capacity", options, err);
    if (status != CREASE_OK)
        return status;
    draw(*figure);
    return crease_figure_end(figure, CREASE_OK, options, err);
}
