/* Figures as PDF and PNG. */
#include "report/figure.h"

#include <math.h>

#include <cairo-pdf.h>
#include <cairo.h>

#include "base/fail.h"

static void set_colour(cairo_t *cairo, crease_colour colour)
{
    cairo_set_source_rgb(cairo, (colour >> 16 & 0xFF) / 255.0, (colour >> 8 & 0xFF) / 255.0,
                         (colour & 0xFF) / 255.0);
}

static double advance(cairo_t *cairo, const char *text, double size)
{
    cairo_text_extents_t extents;
    cairo_set_font_size(cairo, size);
    cairo_text_extents(cairo, text, &extents);
    return extents.x_advance;
}

static void paint_text(cairo_t *cairo, const crease_mark *mark)
{
    double size = mark->font.size, small = size * CREASE_EXPONENT_SIZE;
    cairo_save(cairo);
    cairo_translate(cairo, mark->points->x, mark->points->y);
    cairo_rotate(cairo, mark->font.upward ? -M_PI / 2 : 0);
    double width = mark->exponent ? advance(cairo, mark->exponent, small) : 0;
    width += advance(cairo, mark->text, size);
    set_colour(cairo, mark->style.fill);
    cairo_move_to(cairo, -width * mark->font.alignment / 2, 0);
    cairo_show_text(cairo, mark->text);
    if (mark->exponent) {
        cairo_rel_move_to(cairo, 0, -size * CREASE_EXPONENT_RISE);
        cairo_set_font_size(cairo, small);
        cairo_show_text(cairo, mark->exponent);
    }
    cairo_restore(cairo);
}

static void trace_shape(cairo_t *cairo, const crease_mark *mark)
{
    const crease_xy *points = mark->points;
    if (mark->kind == CREASE_MARK_DISC) {
        cairo_arc(cairo, points->x, points->y, points[1].x - points->x, 0, 2 * M_PI);
        return;
    }
    for (slong k = 0; k < mark->count; k++) {
        if (k == 0 || (mark->kind == CREASE_MARK_SEGMENTS && k % 2 == 0))
            cairo_move_to(cairo, points[k].x, points[k].y);
        else
            cairo_line_to(cairo, points[k].x, points[k].y);
    }
    if (mark->kind == CREASE_MARK_POLYGON)
        cairo_close_path(cairo);
}

static void paint_shape(cairo_t *cairo, const crease_mark *mark)
{
    const crease_style *style = &mark->style;
    trace_shape(cairo, mark);
    if (style->fill) {
        set_colour(cairo, style->fill);
        cairo_fill_preserve(cairo);
    }
    if (style->stroke) {
        set_colour(cairo, style->stroke);
        cairo_set_line_width(cairo, style->width);
        cairo_set_dash(cairo, (double[]){style->dash, CREASE_DASH_GAP}, style->dash > 0 ? 2 : 0, 0);
        cairo_stroke(cairo);
    }
}

static cairo_status_t paint(cairo_surface_t *surface, const crease_figure *figure, double scale)
{
    cairo_t *cairo = cairo_create(surface);
    cairo_scale(cairo, scale, scale);
    set_colour(cairo, CREASE_WHITE);
    cairo_paint(cairo);
    cairo_set_line_join(cairo, CAIRO_LINE_JOIN_ROUND);
    cairo_set_line_cap(cairo, CAIRO_LINE_CAP_ROUND);
    cairo_select_font_face(cairo, "Helvetica", CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_NORMAL);
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    cairo_set_font_options(cairo, options);
    cairo_font_options_destroy(options);
    for (const crease_mark *mark = figure->marks; mark < figure->marks + figure->count; mark++) {
        cairo_new_path(cairo);
        if (mark->kind == CREASE_MARK_TEXT)
            paint_text(cairo, mark);
        else
            paint_shape(cairo, mark);
    }
    cairo_status_t status = cairo_status(cairo);
    cairo_destroy(cairo);
    return status;
}

static cairo_status_t write_bytes(void *stream, const unsigned char *bytes, unsigned length)
{
    fwrite(bytes, 1, length, stream);
    return CAIRO_STATUS_SUCCESS;
}

static cairo_status_t write_pdf(FILE *stream, const crease_figure *figure)
{
    cairo_surface_t *surface =
        cairo_pdf_surface_create_for_stream(write_bytes, stream, figure->width, figure->height);
    /* With today's date, the same figure would not be the same bytes. */
    cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_CREATE_DATE, "1970-01-01T00:00:00Z");
    cairo_pdf_surface_restrict_to_version(surface, CAIRO_PDF_VERSION_1_5); /* pdfTeX's default */
    cairo_status_t status = paint(surface, figure, 1);
    cairo_surface_finish(surface);
    if (status == CAIRO_STATUS_SUCCESS)
        status = cairo_surface_status(surface);
    cairo_surface_destroy(surface);
    return status;
}

static cairo_status_t write_png(FILE *stream, const crease_figure *figure)
{
    double scale = CREASE_PNG_DPI / 72.0;
    cairo_surface_t *surface = cairo_image_surface_create(
        CAIRO_FORMAT_RGB24, (int)ceil(figure->width * scale), (int)ceil(figure->height * scale));
    cairo_status_t status = paint(surface, figure, scale);
    if (status == CAIRO_STATUS_SUCCESS)
        status = cairo_surface_write_to_png_stream(surface, write_bytes, stream);
    cairo_surface_destroy(surface);
    return status;
}

crease_status crease_figure_write_cairo(FILE *stream, const crease_figure *figure,
                                        crease_figure_format format, crease_error *err)
{
    cairo_status_t status =
        format == CREASE_FIGURE_PDF ? write_pdf(stream, figure) : write_png(stream, figure);
    if (status != CAIRO_STATUS_SUCCESS)
        return crease_fail(err, CREASE_EIO, "cannot draw: %s", cairo_status_to_string(status));
    return CREASE_OK;
}
