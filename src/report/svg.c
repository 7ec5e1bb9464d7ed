/* Figures as SVG. Cairo would turn text into outlines; here it stays text, to search and edit. */
#include "report/figure.h"

#include <math.h>
#include <string.h>

#include "base/escape.h"

/* A hundredth of a point is finer than any printer. */
static double rounded(double length)
{
    return round(length * 100) / 100;
}

/* Writes a length on the page, so not negative, backwards from `end`, and returns its start. A
 * picture has millions of these, and printf would take most of its time. */
static char *spell_length(char *end, double length)
{
    long digits = (long)(length * 100 + 0.5);
    int places = 2;
    for (; places > 0 && digits % 10 == 0; places--)
        digits /= 10;
    for (int k = 0; k <= places || digits > 0; k++, digits /= 10) {
        if (k == places && k > 0)
            *--end = '.';
        *--end = (char)('0' + digits % 10);
    }
    return end;
}

static void write_point(FILE *stream, char lead, crease_xy point)
{
    char text[48], *end = text + sizeof text, *start = spell_length(end, point.y);
    *--start = ',';
    start = spell_length(start, point.x);
    if (lead)
        *--start = lead;
    fwrite(start, 1, (size_t)(end - start), stream);
}

static void write_style(FILE *stream, const crease_style *style)
{
    if (style->role)
        fprintf(stream, " class=\"%s\"", style->role);
    if (style->fill)
        fprintf(stream, " fill=\"#%06x\"", style->fill & 0xFFFFFFU);
    if (style->stroke)
        fprintf(stream, " stroke=\"#%06x\" stroke-width=\"%g\"", style->stroke & 0xFFFFFFU,
                rounded(style->width));
    if (style->dash > 0)
        fprintf(stream, " stroke-dasharray=\"%g %g\"", style->dash, CREASE_DASH_GAP);
}

static void write_text(FILE *stream, const crease_mark *mark)
{
    static const char *const anchors[] = {"start", "middle", "end"};
    double x = rounded(mark->points->x), y = rounded(mark->points->y), size = mark->font.size;
    fprintf(stream, "<text x=\"%g\" y=\"%g\" font-size=\"%g\" text-anchor=\"%s\"", x, y, size,
            anchors[mark->font.alignment]);
    if (mark->font.upward)
        fprintf(stream, " transform=\"rotate(-90 %g %g)\"", x, y);
    write_style(stream, &mark->style);
    fputc('>', stream);
    crease_write_text(stream, CREASE_MARKUP_XML, mark->text);
    if (mark->exponent) {
        fprintf(stream, "<tspan dy=\"%g\" font-size=\"%g\">", -size * CREASE_EXPONENT_RISE,
                size * CREASE_EXPONENT_SIZE);
        crease_write_text(stream, CREASE_MARKUP_XML, mark->exponent);
        fputs("</tspan>", stream);
    }
    fputs("</text>\n", stream);
}

static void write_shape(FILE *stream, const crease_mark *mark)
{
    const crease_xy *points = mark->points;
    bool segments = mark->kind == CREASE_MARK_SEGMENTS;
    if (mark->kind == CREASE_MARK_DISC) {
        fprintf(stream, "<circle cx=\"%g\" cy=\"%g\" r=\"%g", rounded(points->x),
                rounded(points->y), rounded(points[1].x - points->x));
    } else {
        fputs(segments                         ? "<path d=\""
              : mark->kind == CREASE_MARK_LINE ? "<polyline points=\""
                                               : "<polygon points=\"",
              stream);
        for (slong k = 0; k < mark->count; k++)
            write_point(stream, (char)(segments && k % 2 == 0 ? 'M' : k ? ' ' : 0), points[k]);
    }
    fputc('"', stream);
    write_style(stream, &mark->style);
    fputs("/>\n", stream);
}

/* A family is a CSS string, unless it is one plain word such as "serif". */
static void write_family(FILE *stream, const char *font)
{
    if (!font) {
        fputs("Helvetica, Arial, sans-serif", stream);
        return;
    }
    const char *quote = *font && !font[strspn(font, "abcdefghijklmnopqrstuvwxyz-")] ? "" : "'";
    fputs(quote, stream);
    for (; *font; font++) {
        if (strchr("\"'\\<>&", *font))
            fprintf(stream, "\\%x ", (unsigned)*font);
        else
            fputc(*font, stream);
    }
    fprintf(stream, "%s, sans-serif", quote);
}

void crease_figure_write_svg(FILE *stream, const crease_figure *figure, const crease_run *run)
{
    fprintf(stream,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%gpt\" height=\"%gpt\" "
            "viewBox=\"0 0 %g %g\" font-family=\"",
            figure->width * figure->zoom, figure->height * figure->zoom, figure->width,
            figure->height);
    write_family(stream, figure->font);
    fputs("\" fill=\"none\" stroke-linejoin=\"round\" stroke-linecap=\"round\">\n"
          "<rect width=\"100%\" height=\"100%\" fill=\"#ffffff\"/>\n",
          stream);
    for (const crease_mark *mark = figure->marks;
         mark < figure->marks + figure->count && !crease_run_stopped(run); mark++) {
        if (mark->kind == CREASE_MARK_TEXT)
            write_text(stream, mark);
        else
            write_shape(stream, mark);
    }
    fputs("</svg>\n", stream);
}
