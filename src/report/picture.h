/* A network on a box of one or two free inputs, and what to show of it. */
#ifndef CREASE_REPORT_PICTURE_H
#define CREASE_REPORT_PICTURE_H

#include "report/chart.h"
#include "report/plane.h"

/* All is borrowed. The network, the box and the points have only the free inputs. */
typedef struct {
    const crease_picture_options *options;
    const crease_domain *domain;
    const crease_net *net;
    const crease_box *box;
    const crease_run *run;
    const char *axis_names[2];
    const crease_points *points;  /* may be NULL */
    const bool *shown;            /* for each of those, whether it is in the box */
    const crease_points *anchors; /* may be NULL */
    const bool *anchor_shown;
} crease_picture;

/* Each of these two sets *regions to their number, and fails as crease_plot_regions does. */

/* plot_regions.c: the regions of two inputs. Each is one polygon, with the role "region". */
crease_status crease_draw_regions(crease_figure *figure, slong *regions,
                                  const crease_picture *picture, crease_error *err);

/* plot_function.c: the outputs of one input, with their joints. */
crease_status crease_draw_function(crease_figure *figure, slong *regions,
                                   const crease_picture *picture, crease_error *err);

/* plot_points.c: a symbol for each shown point i at places[i], which tells its label if asked. */
void crease_draw_points(crease_figure *figure, crease_legend *legend, const crease_picture *picture,
                        const crease_xy *places, bool labelled);

/* Marks anchor k with its label, if it is in the box. */
void crease_draw_anchor(crease_figure *figure, const crease_picture *picture, slong k,
                        crease_xy at);

/* framing.c */

/* Sets box to one that holds the points, or to a square about the origin that every first-layer
 * crease crosses and that meets most regions. */
void crease_box_around_points(crease_box *box, const crease_points *points);
void crease_box_around_creases(crease_box *box, const crease_net *net, const crease_run *run);

/* Counts the regions, which is far quicker than working them out exactly. box may be NULL. Fails as
 * crease_walk does, and with CREASE_ELIMIT as soon as there are too many to draw. */
crease_status crease_count_drawable(slong *regions, const crease_net *net, const crease_box *box,
                                    const crease_run *run, crease_error *err);

#endif
