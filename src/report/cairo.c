/* Figures as PDF and PNG, through Cairo, which is loaded for the purpose. */
#include "report/figure.h"

#include <math.h>

#include <cairo-pdf.h>
#include <cairo.h>

#include "base/dynamic.h"
#include "base/fail.h"

/* clang-format off */
#define FUNCTIONS(X) \
    X(cairo_arc) X(cairo_close_path) X(cairo_create) X(cairo_destroy) X(cairo_fill_preserve) \
    X(cairo_font_options_create) X(cairo_font_options_destroy) \
    X(cairo_font_options_set_antialias) X(cairo_font_options_set_hint_metrics) \
    X(cairo_image_surface_create) X(cairo_line_to) X(cairo_move_to) X(cairo_new_path) \
    X(cairo_paint) X(cairo_pdf_surface_create_for_stream) \
    X(cairo_pdf_surface_restrict_to_version) X(cairo_pdf_surface_set_metadata) \
    X(cairo_rel_move_to) X(cairo_restore) X(cairo_rotate) X(cairo_save) X(cairo_scale) \
    X(cairo_select_font_face) X(cairo_set_dash) X(cairo_set_font_options) X(cairo_set_font_size) \
    X(cairo_set_line_cap) X(cairo_set_line_join) X(cairo_set_line_width) X(cairo_set_source_rgb) \
    X(cairo_show_text) X(cairo_status) X(cairo_status_to_string) X(cairo_stroke) \
    X(cairo_surface_destroy) X(cairo_surface_finish) X(cairo_surface_status) \
    X(cairo_surface_write_to_png_stream) X(cairo_text_extents) X(cairo_translate)
/* clang-format on */

typedef struct {
    FUNCTIONS(CREASE_DYNAMIC_FIELD)
} functions;

static crease_status load(functions *api, crease_error *err)
{
    static const char *const names[] = {FUNCTIONS(CREASE_DYNAMIC_NAME) NULL};
    if (crease_dynamic_load(api, "libcairo.so.2", names, err) != CREASE_OK)
        return crease_fail_at(err, CREASE_EUNSUPPORTED,
                              "PDF and PNG need the Cairo library; install it, or write SVG");
    return CREASE_OK;
}

crease_status crease_find_cairo(crease_error *err)
{
    functions api;
    return load(&api, err);
}

static void set_colour(const functions *api, cairo_t *cairo, crease_colour colour)
{
    api->cairo_set_source_rgb(cairo, (colour >> 16 & 0xFF) / 255.0, (colour >> 8 & 0xFF) / 255.0,
                              (colour & 0xFF) / 255.0);
}

static double advance(const functions *api, cairo_t *cairo, const char *text, double size)
{
    cairo_text_extents_t extents;
    api->cairo_set_font_size(cairo, size);
    api->cairo_text_extents(cairo, text, &extents);
    return extents.x_advance;
}

static void paint_text(const functions *api, cairo_t *cairo, const crease_mark *mark)
{
    double size = mark->font.size, small = size * CREASE_EXPONENT_SIZE;
    api->cairo_save(cairo);
    api->cairo_translate(cairo, mark->points->x, mark->points->y);
    api->cairo_rotate(cairo, mark->font.upward ? -M_PI / 2 : 0);
    double width = mark->exponent ? advance(api, cairo, mark->exponent, small) : 0;
    width += advance(api, cairo, mark->text, size);
    set_colour(api, cairo, mark->style.fill);
    api->cairo_move_to(cairo, -width * mark->font.alignment / 2, 0);
    api->cairo_show_text(cairo, mark->text);
    if (mark->exponent) {
        api->cairo_rel_move_to(cairo, 0, -size * CREASE_EXPONENT_RISE);
        api->cairo_set_font_size(cairo, small);
        api->cairo_show_text(cairo, mark->exponent);
    }
    api->cairo_restore(cairo);
}

static void trace_shape(const functions *api, cairo_t *cairo, const crease_mark *mark)
{
    const crease_xy *points = mark->points;
    if (mark->kind == CREASE_MARK_DISC) {
        api->cairo_arc(cairo, points->x, points->y, points[1].x - points->x, 0, 2 * M_PI);
        return;
    }
    for (slong k = 0; k < mark->count; k++) {
        if (k == 0 || (mark->kind == CREASE_MARK_SEGMENTS && k % 2 == 0))
            api->cairo_move_to(cairo, points[k].x, points[k].y);
        else
            api->cairo_line_to(cairo, points[k].x, points[k].y);
    }
    if (mark->kind == CREASE_MARK_POLYGON)
        api->cairo_close_path(cairo);
}

static void paint_shape(const functions *api, cairo_t *cairo, const crease_mark *mark)
{
    const crease_style *style = &mark->style;
    trace_shape(api, cairo, mark);
    if (style->fill) {
        set_colour(api, cairo, style->fill);
        api->cairo_fill_preserve(cairo);
    }
    if (style->stroke) {
        set_colour(api, cairo, style->stroke);
        api->cairo_set_line_width(cairo, style->width);
        api->cairo_set_dash(cairo, (double[]){style->dash, CREASE_DASH_GAP},
                            style->dash > 0 ? 2 : 0, 0);
        api->cairo_stroke(cairo);
    }
}

static cairo_status_t paint(const functions *api, cairo_surface_t *surface,
                            const crease_figure *figure, double scale, const crease_run *run)
{
    cairo_t *cairo = api->cairo_create(surface);
    api->cairo_scale(cairo, scale * figure->zoom, scale * figure->zoom);
    set_colour(api, cairo, CREASE_WHITE);
    api->cairo_paint(cairo);
    api->cairo_set_line_join(cairo, CAIRO_LINE_JOIN_ROUND);
    api->cairo_set_line_cap(cairo, CAIRO_LINE_CAP_ROUND);
    api->cairo_select_font_face(cairo, figure->font ? figure->font : "Helvetica",
                                CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_NORMAL);
    cairo_font_options_t *options = api->cairo_font_options_create();
    api->cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    api->cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    api->cairo_set_font_options(cairo, options);
    api->cairo_font_options_destroy(options);
    for (const crease_mark *mark = figure->marks;
         mark < figure->marks + figure->count && !crease_run_stopped(run); mark++) {
        api->cairo_new_path(cairo);
        if (mark->kind == CREASE_MARK_TEXT)
            paint_text(api, cairo, mark);
        else
            paint_shape(api, cairo, mark);
    }
    cairo_status_t status = api->cairo_status(cairo);
    api->cairo_destroy(cairo);
    return status;
}

static cairo_status_t write_bytes(void *stream, const unsigned char *bytes, unsigned length)
{
    fwrite(bytes, 1, length, stream);
    return CAIRO_STATUS_SUCCESS;
}

static cairo_status_t write_pdf(const functions *api, FILE *stream, const crease_figure *figure,
                                const crease_run *run)
{
    cairo_surface_t *surface = api->cairo_pdf_surface_create_for_stream(
        write_bytes, stream, figure->width * figure->zoom, figure->height * figure->zoom);
    /* With today's date, the same figure would not be the same bytes. */
    api->cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_CREATE_DATE,
                                        "1970-01-01T00:00:00Z");
    api->cairo_pdf_surface_restrict_to_version(surface,
                                               CAIRO_PDF_VERSION_1_5); /* pdfTeX's default */
    cairo_status_t status = paint(api, surface, figure, 1, run);
    api->cairo_surface_finish(surface);
    if (status == CAIRO_STATUS_SUCCESS)
        status = api->cairo_surface_status(surface);
    api->cairo_surface_destroy(surface);
    return status;
}

static cairo_status_t write_png(const functions *api, FILE *stream, const crease_figure *figure,
                                const crease_run *run)
{
    double scale = CREASE_PNG_DPI / 72.0;
    cairo_surface_t *surface = api->cairo_image_surface_create(
        CAIRO_FORMAT_RGB24, (int)ceil(figure->width * figure->zoom * scale),
        (int)ceil(figure->height * figure->zoom * scale));
    cairo_status_t status = paint(api, surface, figure, scale, run);
    if (status == CAIRO_STATUS_SUCCESS)
        status = api->cairo_surface_write_to_png_stream(surface, write_bytes, stream);
    api->cairo_surface_destroy(surface);
    return status;
}

crease_status crease_figure_write_cairo(FILE *stream, const crease_figure *figure,
                                        crease_figure_format format, const crease_run *run,
                                        crease_error *err)
{
    functions api;
    if (load(&api, err) != CREASE_OK)
        return CREASE_EUNSUPPORTED;
    cairo_status_t status = format == CREASE_FIGURE_PDF ? write_pdf(&api, stream, figure, run)
                                                        : write_png(&api, stream, figure, run);
    if (status != CAIRO_STATUS_SUCCESS)
        return crease_fail(err, CREASE_EIO, "cannot draw: %s", api.cairo_status_to_string(status));
    return CREASE_OK;
}
