/* Axes and legends. */
#ifndef CREASE_REPORT_CHART_H
#define CREASE_REPORT_CHART_H

#include "report/figure.h"

/* The sizes of ticks and legends, and of titles. */
#define CREASE_SMALL_TEXT 8
#define CREASE_LARGE_TEXT 9

typedef enum {
    CREASE_SCALE_LINEAR,
    CREASE_SCALE_WHOLE,   /* linear, with ticks at whole numbers only */
    CREASE_SCALE_DECADES, /* values are base-10 logarithms, and ticks read as powers of ten */
    CREASE_SCALE_DECADES_FROM_ZERO /* the same, but the value -1 stands for 0 */
} crease_scale;

/* low < high. The title may be NULL. */
typedef struct {
    const char *title;
    double low, high;
    crease_scale scale;
} crease_axis;

/* The plotting area of one chart, and its place on the page. The title may be NULL. */
typedef struct {
    double left, top, width, height;
    crease_axis x, y;
    const char *title;
} crease_panel;

/* A panel at the origin, of the size that was asked for or else of this one. */
crease_panel crease_panel_sized(const crease_figure *figure, double width, double height);

/* The label that was asked for on axis 0 (x) or 1 (y), or else the usual one. */
const char *crease_axis_label(const crease_figure *figure, int axis, const char *usual);

/* The place on the page of the value (x, y). */
crease_xy crease_panel_at(const crease_panel *panel, double x, double y);

/* Faint rules at the ticks of y, to draw before the data, and the frame, to draw after it. */
void crease_draw_rules(crease_figure *figure, const crease_panel *panel);
void crease_draw_frame(crease_figure *figure, const crease_panel *panel);

/* A title centred above all that has been drawn. Fit the figure afterwards. */
void crease_draw_title(crease_figure *figure, const char *title);

/* A legend grows downwards from the right of a panel, and goes on in further columns. */
typedef struct {
    crease_figure *figure;
    double top, bottom, right;
    crease_xy next;
} crease_legend;

crease_legend crease_legend_beside(crease_figure *figure, const crease_panel *panel);

/* Starts a group of entries. The text may be NULL. */
void crease_legend_heading(crease_legend *legend, const char *text);

/* The same for `count` entries, which move to a new column together if they would be parted. */
void crease_legend_group(crease_legend *legend, const char *text, slong count);

/* What stands before an entry's text: any of a line, a patch and a symbol. */
typedef struct {
    crease_style line, patch, symbol_style;
    slong symbol;
} crease_key;

void crease_legend_entry(crease_legend *legend, crease_key key, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Whether a legend has room for entry k of `count`. It lists the first, the last and a few more. */
bool crease_legend_lists(slong k, slong count);

/* A bar of crease_amount_colour along an axis, under the axis's title. */
void crease_legend_amounts(crease_legend *legend, const crease_axis *axis);

#endif
