#include "report/chart.h"

#include <math.h>

#include "base/memory.h"
#include "report/palette.h"

#define TICK_LENGTH 3
#define MAX_TICKS 21
#define LINE_HEIGHT 11.5
#define KEY_WIDTH 16
#define MAX_LISTED 8
#define MINUS "\u2212"

static const crease_style frame_style = {.stroke = CREASE_BLACK, .width = 0.6};

typedef struct {
    double share; /* of the way along the axis */
    char text[40], exponent[24];
} tick;

static double share_of(const crease_axis *axis, double value)
{
    return (value - axis->low) / (axis->high - axis->low);
}

static void label_tick(tick *mark, crease_scale scale, double value, int places)
{
    const char *sign = value < 0 ? MINUS : "";
    if (scale == CREASE_SCALE_DECADES_FROM_ZERO && value < 0) {
        *mark = (tick){.share = mark->share, .text = "0"};
    } else if (scale >= CREASE_SCALE_DECADES) {
        snprintf(mark->text, sizeof mark->text, "10");
        snprintf(mark->exponent, sizeof mark->exponent, "%s%.0f", sign, fabs(value));
    } else {
        snprintf(mark->text, sizeof mark->text, "%s%.*f", sign, places, fabs(value));
        mark->exponent[0] = 0;
    }
}

/* Ticks at the multiples of 1, 2 or 5 times a power of ten, at least `gap` apart on an axis that
 * is `length` long. Returns their number. */
static int choose_ticks(tick *ticks, const crease_axis *axis, double length, double gap)
{
    bool whole = axis->scale == CREASE_SCALE_WHOLE;
    double least = (axis->high - axis->low) * fmax(gap / length, 1.0 / (whole ? MAX_TICKS - 1 : 7));
    if (axis->scale != CREASE_SCALE_LINEAR)
        least = fmax(least, 1);
    int power = (int)floor(log10(least));
    double lead = least / pow(10, power), factor = lead <= 1 ? 1 : lead <= 2 ? 2 : 5;
    if (whole && least > 2 && least <= 4) /* Widths tend to be powers of two. */
        factor = 4;
    if (lead > 5) {
        factor = 1;
        power++;
    }
    /* Dividing by a power of ten, which is exact, puts a tick on an end such as 0.3. */
    double up = factor * pow(10, fmax(power, 0)), down = pow(10, fmax(-power, 0));
    long first = lround(axis->low * down / up);
    int count = 0;
    if (axis->scale == CREASE_SCALE_DECADES_FROM_ZERO && up > 1) {
        ticks[count].share = share_of(axis, -1);
        label_tick(ticks + count++, axis->scale, -1, 0);
        first = 1;
    }
    for (long k = first; k <= first + MAX_TICKS && count < MAX_TICKS; k++) {
        double value = (double)k * up / down;
        if (value < axis->low || value > axis->high)
            continue;
        ticks[count].share = share_of(axis, value);
        label_tick(ticks + count++, axis->scale, value, power < 0 ? -power : 0);
    }
    return count;
}

static double widest_label(const tick *ticks, int count)
{
    double widest = 0;
    for (int k = 0; k < count; k++)
        widest = fmax(widest, crease_text_width(ticks[k].text, CREASE_SMALL_TEXT) +
                                  crease_text_width(ticks[k].exponent,
                                                    CREASE_SMALL_TEXT * CREASE_EXPONENT_SIZE));
    return widest;
}

static int vertical_ticks(tick *ticks, const crease_axis *axis, double length)
{
    return choose_ticks(ticks, axis, length, 17);
}

static void draw_label(crease_figure *figure, crease_xy at, crease_alignment alignment,
                       const tick *mark)
{
    crease_draw_text(figure, at, (crease_font){.size = CREASE_SMALL_TEXT, .alignment = alignment},
                     mark->text, mark->exponent[0] ? mark->exponent : NULL);
}

crease_panel crease_panel_sized(const crease_figure *figure, double width, double height)
{
    double across = figure->options.width / figure->zoom / width;
    double down = figure->options.height / figure->zoom / height;
    double either = across > 0 ? across : down > 0 ? down : 1;
    return (crease_panel){.width = width * either, .height = height * (down > 0 ? down : either)};
}

const char *crease_axis_label(const crease_figure *figure, int axis, const char *usual)
{
    const char *asked = axis ? figure->options.y_label : figure->options.x_label;
    return asked ? asked : usual;
}

crease_xy crease_panel_at(const crease_panel *panel, double x, double y)
{
    return (crease_xy){panel->left + panel->width * share_of(&panel->x, x),
                       panel->top + panel->height * (1 - share_of(&panel->y, y))};
}

void crease_draw_rules(crease_figure *figure, const crease_panel *panel)
{
    tick ticks[MAX_TICKS];
    int count = vertical_ticks(ticks, &panel->y, panel->height);
    for (int k = 0; k < count; k++) {
        double y = panel->top + panel->height * (1 - ticks[k].share);
        crease_draw_line(figure, (crease_xy){panel->left, y},
                         (crease_xy){panel->left + panel->width, y},
                         (crease_style){.stroke = 0xFFE4E4E4, .width = 0.4});
    }
}

static void draw_x_axis(crease_figure *figure, const crease_panel *panel)
{
    tick ticks[MAX_TICKS];
    int count = choose_ticks(ticks, &panel->x, panel->width, 18);
    count = choose_ticks(ticks, &panel->x, panel->width, widest_label(ticks, count) + 9);
    double bottom = panel->top + panel->height;
    for (int k = 0; k < count; k++) {
        double x = panel->left + panel->width * ticks[k].share;
        crease_draw_line(figure, (crease_xy){x, bottom}, (crease_xy){x, bottom + TICK_LENGTH},
                         frame_style);
        draw_label(figure, (crease_xy){x, bottom + 12}, CREASE_ALIGN_MIDDLE, ticks + k);
    }
    if (panel->x.title)
        crease_draw_text(figure, (crease_xy){panel->left + panel->width / 2, bottom + 25},
                         (crease_font){.size = CREASE_LARGE_TEXT, .alignment = CREASE_ALIGN_MIDDLE},
                         panel->x.title, NULL);
}

/* Ticks along the vertical from `top`, pointing to the left (-1) or the right (1). Returns how far
 * their labels reach. */
static double draw_vertical_ticks(crease_figure *figure, const crease_axis *axis, crease_xy top,
                                  double length, int side)
{
    tick ticks[MAX_TICKS];
    int count = vertical_ticks(ticks, axis, length);
    for (int k = 0; k < count; k++) {
        double y = top.y + length * (1 - ticks[k].share);
        crease_draw_line(figure, (crease_xy){top.x, y}, (crease_xy){top.x + side * TICK_LENGTH, y},
                         frame_style);
        draw_label(figure, (crease_xy){top.x + side * (TICK_LENGTH + 2), y + 2.8},
                   side < 0 ? CREASE_ALIGN_END : CREASE_ALIGN_START, ticks + k);
    }
    return TICK_LENGTH + 2 + widest_label(ticks, count);
}

void crease_draw_frame(crease_figure *figure, const crease_panel *panel)
{
    crease_xy corner = {panel->left, panel->top};
    crease_draw_rectangle(figure, corner,
                          (crease_xy){corner.x + panel->width, corner.y + panel->height},
                          frame_style);
    draw_x_axis(figure, panel);
    double reach = draw_vertical_ticks(figure, &panel->y, corner, panel->height, -1);
    crease_font font = {.size = CREASE_LARGE_TEXT, .alignment = CREASE_ALIGN_MIDDLE};
    if (panel->title)
        crease_draw_text(figure, (crease_xy){corner.x + panel->width / 2, corner.y - 5}, font,
                         panel->title, NULL);
    font.upward = true;
    if (panel->y.title)
        crease_draw_text(figure, (crease_xy){corner.x - reach - 5, corner.y + panel->height / 2},
                         font, panel->y.title, NULL);
}

void crease_draw_title(crease_figure *figure, const char *title)
{
    crease_figure_fit(figure);
    crease_draw_text(figure, (crease_xy){figure->width / 2, -2},
                     (crease_font){.size = 10.5, .alignment = CREASE_ALIGN_MIDDLE}, title, NULL);
}

crease_legend crease_legend_beside(crease_figure *figure, const crease_panel *panel)
{
    double left = panel->left + panel->width + 14;
    return (crease_legend){.figure = figure,
                           .top = panel->top,
                           .bottom = panel->top + panel->height + 28,
                           .right = left,
                           .next = {left, panel->top}};
}

/* Takes the next room of this height, in a column that has `needed` left. Returns its corner. */
static crease_xy take_room(crease_legend *legend, double height, double needed)
{
    if (legend->next.y > legend->top && legend->next.y + needed > legend->bottom)
        legend->next = (crease_xy){legend->right + 10, legend->top};
    crease_xy corner = legend->next;
    legend->next.y += height;
    return corner;
}

static void draw_legend_text(crease_legend *legend, crease_xy corner, const char *text)
{
    crease_draw_text(legend->figure, (crease_xy){corner.x, corner.y + 7},
                     (crease_font){.size = CREASE_SMALL_TEXT}, text, NULL);
    legend->right = fmax(legend->right, corner.x + crease_text_width(text, CREASE_SMALL_TEXT));
}

static void draw_heading(crease_legend *legend, const char *text, double needed_below)
{
    if (legend->next.y > legend->top)
        legend->next.y += LINE_HEIGHT / 2;
    if (text)
        draw_legend_text(legend, take_room(legend, LINE_HEIGHT, LINE_HEIGHT + needed_below), text);
}

void crease_legend_heading(crease_legend *legend, const char *text)
{
    draw_heading(legend, text, LINE_HEIGHT);
}

void crease_legend_group(crease_legend *legend, const char *text, slong count)
{
    draw_heading(legend, text, LINE_HEIGHT * (double)count);
}

void crease_legend_entry(crease_legend *legend, crease_key key, const char *format, ...)
{
    crease_xy corner = take_room(legend, LINE_HEIGHT, LINE_HEIGHT);
    key.line.role = key.patch.role = key.symbol_style.role = NULL; /* A key is no datum. */
    double middle = corner.y + 4.2, right = corner.x + KEY_WIDTH;
    if (key.patch.fill || key.patch.stroke)
        crease_draw_rectangle(legend->figure, (crease_xy){corner.x, middle - 4},
                              (crease_xy){right, middle + 4}, key.patch);
    if (key.line.stroke)
        crease_draw_line(legend->figure, (crease_xy){corner.x, middle}, (crease_xy){right, middle},
                         key.line);
    if (key.symbol_style.fill)
        crease_draw_symbol(legend->figure, (crease_xy){corner.x + KEY_WIDTH / 2.0, middle},
                           key.symbol, 2.3, key.symbol_style);
    va_list arguments;
    va_start(arguments, format);
    char *text = crease_vformat(format, arguments);
    va_end(arguments);
    draw_legend_text(legend, (crease_xy){right + 5, corner.y}, text);
    flint_free(text);
}

void crease_legend_amounts(crease_legend *legend, const crease_axis *axis)
{
    enum { STEPS = 45, HEIGHT = 90, WIDTH = 10, PADDING = 3 };
    draw_heading(legend, axis->title, HEIGHT + 2 * PADDING);
    crease_xy corner = take_room(legend, HEIGHT + 2 * PADDING, 0);
    corner.y += PADDING;
    crease_xy end = {corner.x + WIDTH, corner.y + HEIGHT};
    /* Each step reaches to the end, under the later ones, so that no seam shows. */
    for (int k = 0; k < STEPS; k++)
        crease_draw_rectangle(legend->figure,
                              (crease_xy){corner.x, corner.y + (double)HEIGHT * k / STEPS}, end,
                              (crease_style){.fill = crease_amount_colour(1 - (k + 0.5) / STEPS)});
    crease_draw_rectangle(legend->figure, corner, end, frame_style);
    double reach =
        draw_vertical_ticks(legend->figure, axis, (crease_xy){end.x, corner.y}, HEIGHT, 1);
    legend->right = fmax(legend->right, end.x + reach);
}

bool crease_legend_lists(slong k, slong count)
{
    return k % ((count + MAX_LISTED - 1) / MAX_LISTED) == 0 || k == count - 1;
}
