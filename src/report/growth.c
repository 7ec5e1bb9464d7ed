#include "report/growth.h"

#include <crease/bounds.h>

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "report/steps.h"

static const char *const against_names[] = {NULL, "width", "depth", "checkpoint"};

static slong widest(const crease_measurement *measurement)
{
    slong width = 0;
    for (slong l = 0; l < measurement->layers; l++)
        width = FLINT_MAX(width, measurement->widths[l]);
    return width;
}

static crease_against what_varies(const crease_measurement *measurements, slong count)
{
    crease_against against = CREASE_AGAINST_CHECKPOINT;
    for (slong i = 1; i < count; i++) {
        if (measurements[i].layers != measurements->layers)
            return CREASE_AGAINST_DEPTH;
        if (widest(measurements + i) != widest(measurements))
            against = CREASE_AGAINST_WIDTH;
    }
    return against;
}

static char *series_name(const crease_measurement *first, crease_against against)
{
    if (against == CREASE_AGAINST_WIDTH)
        return crease_format("d = %ld, depth %ld", first->dim, first->layers);
    if (against == CREASE_AGAINST_DEPTH)
        return crease_format("d = %ld, width %ld", first->dim, widest(first));
    return crease_architecture_text(first);
}

static int compare_points(const void *left, const void *right)
{
    const crease_growth_point *a = left, *b = right;
    int order = strverscmp(a->series, b->series);
    slong difference = a->x != b->x ? a->x - b->x : a->row - b->row;
    return order ? order : (difference > 0) - (difference < 0);
}

bool crease_same_series(const crease_growth_point *a, const crease_growth_point *b)
{
    return strcmp(a->series, b->series) == 0;
}

/* Needs the points series after series, each in the order given. */
static void place_checkpoints(crease_growth *growth, crease_figure *figure)
{
    crease_growth_point *points = growth->points;
    slong count = growth->count, *series = crease_alloc(2 * count, sizeof(slong));
    slong *steps = series + count;
    const char **names = crease_alloc(count, sizeof *names);
    for (slong i = 0; i < count; i++) {
        bool same = i > 0 && crease_same_series(points + i - 1, points + i);
        names[i] = points[i].first->name;
        series[i] = same ? series[i - 1] : i;
    }
    const char *title = crease_read_steps(steps, names, series, count);
    for (slong i = 0; i < count; i++)
        points[i].x = title ? steps[i] : i - series[i] + 1;
    growth->title = title ? title : "Checkpoint, as given";
    if (title)
        crease_figure_add_remark(figure,
                                 "checkpoints stand at a number in their names, such as %ld for "
                                 "%s; `steps` changes that",
                                 steps[count - 1], names[count - 1]);
    else
        crease_figure_add_remark(figure,
                                 "the names do not show which number is the step, so checkpoints "
                                 "stand in the order given; `steps` changes that");
    flint_free(names);
    flint_free(series);
}

/* The least diameter that a graph with these nodes and this largest degree can have. */
static slong least_diameter(const crease_counts *counts)
{
    slong degree = counts->degree_count - 1, diameter = 0;
    fmpz_t reached, frontier;
    fmpz_init_set_ui(reached, 1);
    fmpz_init_set_si(frontier, degree);
    for (; fmpz_cmp(reached, counts->regions) < 0 && !fmpz_is_zero(frontier); diameter++) {
        fmpz_add(reached, reached, frontier);
        fmpz_mul_si(frontier, frontier, degree - 1);
    }
    fmpz_clear(reached);
    fmpz_clear(frontier);
    return diameter;
}

static void point_init(crease_growth_point *point, const crease_summary_row *row,
                       crease_against against)
{
    const crease_measurement *first = row->members[0];
    slong xs[] = {0, widest(first), first->layers, 0};
    *point = (crease_growth_point){.row = row,
                                   .first = first,
                                   .series = series_name(first, against),
                                   .x = xs[against],
                                   .floor = WORD_MAX};
    for (slong i = 0; i < row->count; i++)
        point->floor = FLINT_MIN(point->floor, least_diameter(&row->members[i]->counts));
    fmpz_init(point->ceiling);
    crease_bound_diameter(point->ceiling,
                          &(crease_architecture){first->dim, first->layers, first->widths});
}

void crease_growth_init(crease_growth *growth, crease_figure *figure,
                        const crease_measurement *measurements, slong count,
                        const crease_growth_options *options)
{
    static const char *const titles[] = {NULL, "Width", "Hidden layers", "Step"};
    crease_against against = options->steps     ? CREASE_AGAINST_CHECKPOINT
                             : options->against ? options->against
                                                : what_varies(measurements, count);
    bool each = against == CREASE_AGAINST_CHECKPOINT;
    *growth = (crease_growth){.against = against, .title = titles[against]};
    json_object_set_new(figure->facts, "against", json_string(against_names[against]));
    crease_summary_init(&growth->table, measurements, count, each, NULL);
    growth->count = growth->table.row_count;
    crease_growth_point *points = growth->points = crease_alloc(growth->count, sizeof *points);
    for (slong r = 0; r < growth->count; r++) {
        point_init(points + r, growth->table.rows + r, against);
        if (options->steps)
            points[r].x = options->steps[r];
    }
    if (each && !options->steps) {
        qsort(points, (size_t)growth->count, sizeof *points, compare_points);
        place_checkpoints(growth, figure);
    }
    qsort(points, (size_t)growth->count, sizeof *points, compare_points);
}

void crease_growth_clear(crease_growth *growth)
{
    for (slong i = 0; i < growth->count; i++) {
        flint_free(growth->points[i].series);
        fmpz_clear(growth->points[i].ceiling);
    }
    flint_free(growth->points);
    crease_summary_clear(&growth->table);
}

void crease_sheet_add_growth(json_t *sheet, const crease_growth *growth, const crease_shown *shown)
{
    for (slong i = 0; i < growth->count; i++) {
        const crease_growth_point *point = growth->points + i;
        json_t *cells = json_pack("{s:I}", against_names[growth->against], (json_int_t)point->x);
        if (growth->against == CREASE_AGAINST_CHECKPOINT)
            json_object_set_new(cells, "network", crease_json_text(point->first->name));
        crease_sheet_add_architecture(cells, point->row);
        crease_sheet_add_entry(cells, point->row, CREASE_COLUMN_NETWORKS, 0);
        if (shown->has[CREASE_SHOW_DEGREE]) {
            crease_sheet_add_entry(cells, point->row, CREASE_COLUMN_DEGREE, CREASE_SHEET_PLACES);
            json_object_set_new(cells, "twice_input_dim", json_integer(2 * point->first->dim));
        }
        if (shown->has[CREASE_SHOW_DIAMETER] || shown->has[CREASE_SHOW_BOUNDS]) {
            crease_sheet_add_entry(cells, point->row, CREASE_COLUMN_DIAMETER, CREASE_SHEET_PLACES);
            json_object_set_new(cells, "diameter_floor", json_integer(point->floor));
            json_object_set_new(cells, "diameter_ceiling", crease_json_integer(point->ceiling));
        }
        if (shown->has[CREASE_SHOW_REGIONS])
            crease_sheet_add_entry(cells, point->row, CREASE_COLUMN_REGIONS, CREASE_SHEET_PLACES);
        if (shown->has[CREASE_SHOW_NEAR])
            crease_sheet_add_entry(cells, point->row, CREASE_COLUMN_NEAR, CREASE_SHEET_PLACES);
        for (int k = 0; k < shown->betti; k++)
            crease_sheet_add_entry(cells, point->row, crease_level_column(k), CREASE_SHEET_PLACES);
        json_array_append_new(sheet, cells);
    }
}
