/* Data points, told apart by their labels. */
#include "report/picture.h"

#include <stdlib.h>
#include <string.h>

#include "report/palette.h"

/* With more labels than this, they are taken for a quantity and not told apart. */
#define MAX_LABELS 16

static int compare_labels(const void *left, const void *right)
{
    return strverscmp(*(const char *const *)left, *(const char *const *)right);
}

static slong find_label(const char *const *labels, slong count, const char *label)
{
    slong k = 0;
    while (k < count && strcmp(labels[k], label) != 0)
        k++;
    return k;
}

/* Lists the distinct labels in order. Returns 0 if there are none, or too many. */
static slong list_labels(const char **labels, const crease_points *points)
{
    slong count = 0;
    for (slong i = 0; crease_points_label(points, i); i++) {
        if (find_label(labels, count, crease_points_label(points, i)) < count)
            continue;
        if (count == MAX_LABELS)
            return 0;
        labels[count++] = crease_points_label(points, i);
    }
    qsort(labels, (size_t)count, sizeof *labels, compare_labels);
    return count;
}

/* Labels that are all numbers of classes take those classes' colours; others go by rank. */
static void choose_keys(crease_key *keys, const char *const *labels, slong count)
{
    bool classes = true;
    for (slong k = 0; k < count; k++) {
        char *end = NULL;
        keys[k].symbol = strtol(labels[k], &end, 10);
        classes &= end > labels[k] && !*end && keys[k].symbol >= 0 && keys[k].symbol < MAX_LABELS;
    }
    for (slong k = 0; k < count; k++) {
        slong index = classes ? keys[k].symbol : k;
        keys[k] = (crease_key){
            .symbol = index,
            .symbol_style = {crease_category_colour(index), CREASE_BLACK, 0.3, .role = "point"}};
    }
}

void crease_draw_points(crease_figure *figure, crease_legend *legend, const crease_picture *picture,
                        const crease_xy *places, bool labelled)
{
    const crease_points *points = picture->points;
    const char *labels[MAX_LABELS];
    slong count = labelled ? list_labels(labels, points) : 0, total = crease_points_count(points);
    crease_key keys[MAX_LABELS];
    choose_keys(keys, labels, count);
    double radius = total > 2000 ? 0.9 : total > 30 ? 1.6 : 2.8;
    crease_key plain = {
        .symbol_style = {
            .fill = CREASE_BLACK, .stroke = CREASE_WHITE, .width = 0.3, .role = "point"}};
    for (slong i = 0; i < total && !crease_run_stopped(picture->run); i++) {
        if (!picture->shown[i])
            continue;
        crease_key key =
            count ? keys[find_label(labels, count, crease_points_label(points, i))] : plain;
        crease_draw_symbol(figure, places[i], key.symbol, radius, key.symbol_style);
    }
    bool projected = picture->options->projected;
    crease_legend_group(legend, !count ? NULL : projected ? "Data, projected" : "Data", count);
    if (count == 0)
        crease_legend_entry(legend, plain, "data%s", projected ? ", projected" : "");
    for (slong k = 0; k < count; k++)
        crease_legend_entry(legend, keys[k], "%s", labels[k]);
}

void crease_draw_anchor(crease_figure *figure, const crease_picture *picture, slong k, crease_xy at)
{
    if (!picture->anchor_shown[k])
        return;
    char number[24];
    snprintf(number, sizeof number, "%ld", k + 1);
    const char *label = crease_points_label(picture->anchors, k);
    label = label ? label : number;
    crease_style tag = {.fill = CREASE_WHITE, .stroke = CREASE_BLACK, .width = 0.4};
    double half = crease_text_width(label, CREASE_SMALL_TEXT) / 2 + 2.5;
    crease_draw_rectangle(figure, (crease_xy){at.x - half, at.y - 16.5},
                          (crease_xy){at.x + half, at.y - 5.5}, tag);
    crease_draw_text(figure, (crease_xy){at.x, at.y - 8.2},
                     (crease_font){.size = CREASE_SMALL_TEXT, .alignment = CREASE_ALIGN_MIDDLE},
                     label, NULL);
    crease_draw_symbol(figure, at, 0, 3.2,
                       (crease_style){CREASE_BLACK, CREASE_WHITE, 1.2, .role = "anchor"});
}
