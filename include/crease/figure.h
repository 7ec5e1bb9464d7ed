/* Figures, and the numbers that they show. Neither depends on the threads. */
#ifndef CREASE_FIGURE_H
#define CREASE_FIGURE_H

#include <crease/study.h>

CREASE_BEGIN_DECLS

#define CREASE_MAX_DRAWN_REGIONS 1000000
#define CREASE_MAX_PANELS 64
#define CREASE_MAX_STEP 999999999999L
#define CREASE_MAX_TITLE 300 /* bytes, of a label or a font's name too */
#define CREASE_MIN_SIDE 36   /* of a panel, in points */
#define CREASE_MAX_SIDE 1440
#define CREASE_MIN_FONT_SIZE 4
#define CREASE_MAX_FONT_SIZE 32

/* Never changes, and borrows nothing. */
typedef struct crease_figure crease_figure;

/* What every kind takes. Each function below that draws sets *figure to a new one, or to NULL on
 * failure, and takes NULL for zeroed options. */
typedef struct {
    const char *title;
    bool numbers; /* keep the numbers, for CSV and JSON; those of regions take exact arithmetic */
    const crease_run *run;

    /* Zero or NULL leaves each of these as usual. Lengths are in points, 72 to the inch. */
    double width, height; /* of each panel's plotting area; given one, the other keeps the shape */
    const char *font;     /* the name of a family */
    double font_size;     /* of ticks and legends, usually 8; other text and lines grow with it */
    const char *x_label, *y_label; /* where panels differ in an axis, of the first panel */
} crease_figure_options;

/* Checks them before any work. Fails with CREASE_ELIMIT past the limits above. */
crease_status crease_figure_check(const crease_figure_options *options, crease_error *err);

typedef enum {
    CREASE_FILL_DEGREE,
    CREASE_FILL_CLASS,
    CREASE_FILL_SLOPE,
    CREASE_FILL_NONE
} crease_fill;

/* What a network's inputs stand for, which names the axes. See model.h. */
typedef enum {
    CREASE_AXES_INPUTS,
    CREASE_AXES_FEATURES,
    CREASE_AXES_SLICE,
    CREASE_AXES_ORTHONORMAL
} crease_axes;

typedef struct {
    /* NULL chooses one: round a slice's own points, round the data, or else round the creases. */
    const crease_box *box;
    const crease_points *points; /* data to show, with a coordinate for each input */
    crease_axes axes;

    /* For two free inputs only: */
    crease_fill colour;
    bool boundary, graph; /* draw the decision boundary; the connectivity graph */
    bool with_classes;    /* the classes cut too, as in classes.h */

    const crease_points *anchors; /* to mark with their labels, or else their numbers from 1 */
    bool projected;               /* the legend says that the data were projected on the slice */
} crease_picture_options;

/* The regions of two free inputs, or the outputs of one with their joints. Fails with CREASE_ESHAPE
 * if there are more or the options do not fit, with CREASE_ELIMIT past the limits above, and as
 * crease_walk does. */
crease_status crease_plot_regions(crease_figure **figure, const crease_net *net,
                                  const crease_picture_options *picture,
                                  const crease_figure_options *options, crease_error *err);

/* A histogram of degrees for each architecture, and beside it that of the regions with data if the
 * study has points. Fails with CREASE_EINPUT if it is empty, and with CREASE_ELIMIT. */
crease_status crease_plot_degrees(crease_figure **figure, const crease_study *study,
                                  const crease_figure_options *options, crease_error *err);

/* By default: checkpoints if steps are given, else depth if that varies, else width if that does,
 * else checkpoints. */
typedef enum {
    CREASE_AGAINST_AUTO,
    CREASE_AGAINST_WIDTH,
    CREASE_AGAINST_DEPTH,
    CREASE_AGAINST_CHECKPOINT
} crease_against;

typedef struct {
    crease_against against;
    /* Each network's training step, none negative. With NULL they are read from the names where
     * those leave no doubt, and else counted from 1; a remark says which. */
    const slong *steps;

    /* The panels, from "degree,diameter,bounds,regions,near,betti", in any order. NULL is the first
     * three. */
    const char *show;
    bool log_x, log_y; /* logarithmic axes; that of the average degree stays linear */
} crease_growth_options;

/* Checks the options before any work, and sets in `study` what must be measured for them. Fails
 * with CREASE_EINPUT. */
crease_status crease_growth_needs(crease_study_options *study, const crease_growth_options *growth,
                                  crease_error *err);

/* How a study's measurements change. Fails with CREASE_EINPUT if it is empty or lacks what is to be
 * shown, or if the options contradict each other. */
crease_status crease_plot_growth(crease_figure **figure, const crease_study *study,
                                 const crease_growth_options *growth,
                                 const crease_figure_options *options, crease_error *err);

/* The most regions of one hidden layer, against its units and against its parameters. */
crease_status crease_plot_capacity(crease_figure **figure, const crease_figure_options *options,
                                   crease_error *err);

void crease_figure_free(crease_figure *figure);

/* Something that its maker should know, such as that points fell outside it. NULL past the last. */
const char *crease_figure_remark(const crease_figure *figure, slong k);

typedef enum {
    CREASE_FIGURE_SVG,
    CREASE_FIGURE_PDF,
    CREASE_FIGURE_PNG,
    CREASE_FIGURE_CSV,
    CREASE_FIGURE_JSON /* the kind, what was drawn, and the numbers as `rows` */
} crease_figure_format;

/* The format that path's extension names, other than JSON. Fails with CREASE_EINPUT if there is
 * none, and with CREASE_EUNSUPPORTED if it needs Cairo, which is loaded now, and that is absent. */
crease_status crease_figure_format_of(crease_figure_format *format, const char *path,
                                      crease_error *err);

/* Fails with CREASE_EINPUT if it needs numbers that were not kept, for lack of Cairo as above, and
 * with CREASE_ESTOPPED. run may be NULL. An error of the stream is left for whoever closes it. */
crease_status crease_figure_write(FILE *stream, const crease_figure *figure,
                                  crease_figure_format format, const crease_run *run,
                                  crease_error *err);

CREASE_END_DECLS

#endif
