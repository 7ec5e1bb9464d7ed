#include "report/figure.h"

#include <math.h>
#include <string.h>

#include "base/escape.h"
#include "base/memory.h"

#define MARGIN 4

void crease_draw(crease_figure *figure, crease_mark_kind kind, const crease_xy *points, slong count,
                 crease_style style)
{
    if (count == 0)
        return;
    figure->marks =
        crease_reserve(figure->marks, &figure->capacity, figure->count + 1, sizeof(crease_mark));
    crease_mark *mark = figure->marks + figure->count++;
    *mark = (crease_mark){.kind = kind, .style = style, .count = count};
    mark->points = crease_alloc(count, sizeof(crease_xy));
    memcpy(mark->points, points, (size_t)count * sizeof(crease_xy));
}

void crease_draw_line(crease_figure *figure, crease_xy from, crease_xy to, crease_style style)
{
    crease_draw(figure, CREASE_MARK_LINE, (crease_xy[]){from, to}, 2, style);
}

void crease_draw_rectangle(crease_figure *figure, crease_xy corner, crease_xy opposite,
                           crease_style style)
{
    crease_xy corners[] = {corner, {opposite.x, corner.y}, opposite, {corner.x, opposite.y}};
    crease_draw(figure, CREASE_MARK_POLYGON, corners, 4, style);
}

void crease_draw_text(crease_figure *figure, crease_xy at, crease_font font, const char *text,
                      const char *exponent)
{
    crease_draw(figure, CREASE_MARK_TEXT, &at, 1, (crease_style){.fill = CREASE_BLACK});
    crease_mark *mark = figure->marks + figure->count - 1;
    mark->font = font;
    mark->text = crease_escaped(CREASE_MARKUP_PLAIN, text);
    mark->exponent = exponent ? crease_escaped(CREASE_MARKUP_PLAIN, exponent) : NULL;
}

void crease_draw_symbol(crease_figure *figure, crease_xy at, slong symbol, double radius,
                        crease_style style)
{
    /* After the disc: a square, a triangle, a diamond, an inverted triangle, a star, a plus, a
     * cross, and triangles to the right and the left, of like area. Every second corner is drawn in
     * to the waist, and the first is turned from the top by some eighths of a circle. */
    static const struct {
        int corners, eighths;
        double reach, waist;
    } shapes[CREASE_SYMBOLS] = {{2, 0, 0, 0},       {4, 1, 1.27, 1.27}, {3, 0, 1.45, 1.45},
                                {4, 0, 1.27, 1.27}, {3, 4, 1.45, 1.45}, {10, 0, 1.6, 0.7},
                                {8, 0, 1.6, 0.6},   {8, 1, 1.6, 0.6},   {3, 2, 1.45, 1.45},
                                {3, 6, 1.45, 1.45}};
    symbol %= CREASE_SYMBOLS;
    crease_xy points[10] = {at, {at.x + radius, at.y}};
    for (int k = 0; symbol && k < shapes[symbol].corners; k++) {
        double angle = M_PI * (shapes[symbol].eighths / 4.0 + 2.0 * k / shapes[symbol].corners);
        double reach = radius * (k % 2 ? shapes[symbol].waist : shapes[symbol].reach);
        points[k] = (crease_xy){at.x + reach * sin(angle), at.y - reach * cos(angle)};
    }
    crease_draw(figure, symbol ? CREASE_MARK_POLYGON : CREASE_MARK_DISC, points,
                shapes[symbol].corners, style);
}

double crease_text_width(const char *text, double size)
{
    double ems = 0;
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if (*at >= 0x80) /* A character counts at its first byte. */
            ems += *at >= 0xE0 ? 1 : *at >= 0xC0 ? 0.7 : 0;
        else if (strchr(" .,:;'|()ijlft", *at))
            ems += 0.35;
        else if (strchr("mwMW%@", *at))
            ems += 1;
        else
            ems += *at >= 'A' && *at <= 'Z' ? 0.75 : 0.62;
    }
    return ems * size;
}

typedef struct {
    crease_xy low, high;
} extent;

static void include(extent *all, double x, double y)
{
    all->low = (crease_xy){fmin(all->low.x, x), fmin(all->low.y, y)};
    all->high = (crease_xy){fmax(all->high.x, x), fmax(all->high.y, y)};
}

static void include_text(extent *all, const crease_mark *mark)
{
    double size = mark->font.size, width = crease_text_width(mark->text, size);
    if (mark->exponent)
        width += crease_text_width(mark->exponent, size * CREASE_EXPONENT_SIZE);
    double before = width * mark->font.alignment / 2, after = width - before;
    crease_xy at = mark->points[0];
    if (mark->font.upward) {
        include(all, at.x - size, at.y + before);
        include(all, at.x + size / 4, at.y - after);
    } else {
        include(all, at.x - before, at.y - size);
        include(all, at.x + after, at.y + size / 4);
    }
}

void crease_figure_fit(crease_figure *figure)
{
    extent all = {{0, 0}, {0, 0}};
    for (const crease_mark *mark = figure->marks; mark < figure->marks + figure->count; mark++) {
        for (slong k = 0; k < mark->count; k++)
            include(&all, mark->points[k].x, mark->points[k].y);
        if (mark->kind == CREASE_MARK_TEXT)
            include_text(&all, mark);
    }
    crease_xy shift = {MARGIN - floor(all.low.x), MARGIN - floor(all.low.y)};
    for (crease_mark *mark = figure->marks; mark < figure->marks + figure->count; mark++)
        for (crease_xy *point = mark->points; point < mark->points + mark->count; point++)
            *point = (crease_xy){point->x + shift.x, point->y + shift.y};
    figure->width = ceil(all.high.x) + shift.x + MARGIN;
    figure->height = ceil(all.high.y) + shift.y + MARGIN;
}
