/* The kinds of figure. Each function draws on an initialised figure and adds its numbers. */
#ifndef CREASE_REPORT_PLOTS_H
#define CREASE_REPORT_PLOTS_H

#include "formats/points.h"
#include "report/chart.h"
#include "report/growth.h"
#include "report/plane.h"

typedef enum {
    CREASE_FILL_DEGREE,
    CREASE_FILL_CLASS,
    CREASE_FILL_SLOPE,
    CREASE_FILL_NONE
} crease_fill;

/* A network on a box, and what to show of it. All is borrowed. */
typedef struct {
    const crease_net *net;
    const crease_box *box;
    const crease_plane *plane; /* with pieces, if classes or the boundary are shown */
    const char *input_names[2];
    const crease_points *points; /* may be NULL; those outside the box are not drawn */
    crease_fill fill;
    bool boundary, graph;
} crease_picture;

/* plot_regions.c: the regions of two inputs. Each is one polygon, with the role "region". */
void crease_plot_regions(crease_figure *figure, const crease_picture *picture);

/* plot_function.c: the outputs of one input, with their joints. */
void crease_plot_function(crease_figure *figure, const crease_picture *picture);

/* framing.c: sets box to one that holds the points, or to a square about the origin that every
 * first-layer crease crosses and that meets most regions. */
void crease_box_around_points(crease_box *box, const crease_points *points);
void crease_box_around_creases(crease_box *box, const crease_net *net, const crease_run *run);

/* plot_points.c: a symbol for point i at places[i], unless the point is outside the box. */
void crease_draw_points(crease_figure *figure, crease_legend *legend, const crease_picture *picture,
                        const crease_xy *places);

/* plot_degrees.c: a histogram for each row, with its members' regions pooled. */
#define CREASE_MAX_PANELS 64
void crease_plot_degrees(crease_figure *figure, const crease_summary *table, bool with_data);

/* plot_growth.c: the average degree and the diameter, with their bounds. */
void crease_plot_growth(crease_figure *figure, const crease_growth *growth);

/* plot_capacity.c: the most regions of one layer, against its units and against its parameters. */
void crease_plot_capacity(crease_figure *figure);

#endif
