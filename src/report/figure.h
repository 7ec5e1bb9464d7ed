/* A figure: marks on a page, and the numbers that they show.
 *
 * Lengths are in points (1/72 inch), from the top left corner. Doubles here only place ink: every
 * sign has been decided before. */
#ifndef CREASE_REPORT_FIGURE_H
#define CREASE_REPORT_FIGURE_H

#include <crease/figure.h>
#include <crease/json.h>

#define CREASE_PNG_DPI 300
#define CREASE_DASH_GAP 2.5

typedef struct {
    double x, y;
} crease_xy;

/* 0xFFRRGGBB, or 0 for no ink. */
typedef uint32_t crease_colour;
#define CREASE_BLACK 0xFF000000U
#define CREASE_GREY 0xFF666666U
#define CREASE_WHITE 0xFFFFFFFFU

typedef struct {
    crease_colour fill, stroke;
    double width;     /* of the stroke */
    double dash;      /* the length of a dash, or 0 for a solid line */
    const char *role; /* static, or NULL: the class in SVG, by which an editor can select marks */
} crease_style;

typedef enum { CREASE_ALIGN_START, CREASE_ALIGN_MIDDLE, CREASE_ALIGN_END } crease_alignment;

typedef struct {
    double size;
    crease_alignment alignment;
    bool upward; /* turned a quarter, as beside a vertical axis */
} crease_font;

typedef enum {
    CREASE_MARK_POLYGON,
    CREASE_MARK_LINE,     /* through all the points */
    CREASE_MARK_SEGMENTS, /* between each two points */
    CREASE_MARK_DISC,     /* its centre, then a point level with it on the rim */
    CREASE_MARK_TEXT      /* one point, on the baseline */
} crease_mark_kind;

typedef struct {
    crease_mark_kind kind;
    crease_style style;
    slong count;
    crease_xy *points;
    crease_font font;
    char *text, *exponent; /* the exponent may be NULL */
} crease_mark;

struct crease_figure {
    crease_figure_options options; /* its pointers are valid only while it is drawn */
    char *font;                    /* or NULL */
    double zoom;                   /* the writers multiply every length by this */
    double width, height;
    slong count, capacity;
    crease_mark *marks; /* from back to front */
    json_t *numbers;    /* a sheet, as in sheet.h, or NULL if none is wanted */
    json_t *facts;      /* the JSON report */
    json_t *remarks;
};

/* A function that draws begins so and, unless that fails, ends so with the status of its drawing.
 * The end adds the title and fits the figure, or else frees it. */
crease_status crease_figure_begin(crease_figure **figure, const char *kind,
                                  const crease_figure_options *options, crease_error *err);
crease_status crease_figure_end(crease_figure **figure, crease_status status,
                                const crease_figure_options *options, crease_error *err);

void crease_figure_add_remark(crease_figure *figure, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Each adds a mark in front, copying its arguments. */
void crease_draw(crease_figure *figure, crease_mark_kind kind, const crease_xy *points, slong count,
                 crease_style style);
void crease_draw_line(crease_figure *figure, crease_xy from, crease_xy to, crease_style style);
void crease_draw_rectangle(crease_figure *figure, crease_xy corner, crease_xy opposite,
                           crease_style style);
void crease_draw_text(crease_figure *figure, crease_xy at, crease_font font, const char *text,
                      const char *exponent);

/* One of CREASE_SYMBOLS shapes, so that colour is never all that tells two series apart. */
#define CREASE_SYMBOLS 10
void crease_draw_symbol(crease_figure *figure, crease_xy at, slong symbol, double radius,
                        crease_style style);

/* A generous estimate of the width of text, the same on every machine. */
double crease_text_width(const char *text, double size);

/* Moves the marks and sizes the page so that it holds them all, with a margin. */
void crease_figure_fit(crease_figure *figure);

/* An exponent's size, and its height above the baseline, as shares of the font's size. */
#define CREASE_EXPONENT_SIZE 0.75
#define CREASE_EXPONENT_RISE 0.4

/* svg.c and cairo.c. The writers leave off after a stop. */
void crease_figure_write_svg(FILE *stream, const crease_figure *figure, const crease_run *run);
crease_status crease_find_cairo(crease_error *err);
crease_status crease_figure_write_cairo(FILE *stream, const crease_figure *figure,
                                        crease_figure_format format, const crease_run *run,
                                        crease_error *err);

#endif
