#include "report/growth.h"

#include <crease/bounds.h>

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

const char *const crease_against_names[] = {"width", "depth", "checkpoint", NULL};

static slong widest(const crease_measurement *measurement)
{
    slong width = 0;
    for (slong l = 0; l < measurement->layers; l++)
        width = FLINT_MAX(width, measurement->widths[l]);
    return width;
}

crease_against crease_growth_variable(const crease_measurement *measurements, slong count)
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

/* The last number in the file's name, or -1. */
static slong number_in_name(const crease_measurement *measurement)
{
    char *stem = crease_measurement_stem(measurement);
    slong number = -1;
    for (char *at = stem; *(at += strcspn(at, "0123456789"));)
        number = strtol(at, &at, 10);
    flint_free(stem);
    return number < 1000000000000 ? number : -1;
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

/* Numbers the checkpoints of each series in the order given, unless their names tell them apart.
 * Returns whether they do. */
static bool number_checkpoints(crease_growth_point *points, slong count)
{
    bool named = true;
    for (slong i = 0; i < count; i++)
        named &= points[i].x >= 0 && !(i > 0 && crease_same_series(points + i - 1, points + i) &&
                                       points[i - 1].x == points[i].x);
    if (named)
        return true;
    for (slong i = 0; i < count; i++)
        points[i].x = 0;
    qsort(points, (size_t)count, sizeof *points, compare_points);
    for (slong i = 0; i < count; i++)
        points[i].x =
            i > 0 && crease_same_series(points + i - 1, points + i) ? points[i - 1].x + 1 : 1;
    return false;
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
    slong xs[] = {widest(first), first->layers, number_in_name(first)};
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

void crease_growth_init(crease_growth *growth, const crease_summary *table, crease_against against)
{
    slong count = table->row_count;
    crease_growth_point *points = crease_alloc(count, sizeof *points);
    for (slong r = 0; r < count; r++)
        point_init(points + r, table->rows + r, against);
    qsort(points, (size_t)count, sizeof *points, compare_points);
    bool by_position = against == CREASE_AGAINST_CHECKPOINT && !number_checkpoints(points, count);
    *growth = (crease_growth){against, by_position, count, points};
}

void crease_growth_clear(crease_growth *growth)
{
    for (slong i = 0; i < growth->count; i++) {
        flint_free(growth->points[i].series);
        fmpz_clear(growth->points[i].ceiling);
    }
    flint_free(growth->points);
}

void crease_sheet_add_growth(json_t *sheet, const crease_growth *growth)
{
    for (slong i = 0; i < growth->count; i++) {
        const crease_growth_point *point = growth->points + i;
        json_t *cells =
            json_pack("{s:I}", crease_against_names[growth->against], (json_int_t)point->x);
        if (growth->against == CREASE_AGAINST_CHECKPOINT)
            json_object_set_new(cells, "network", crease_json_text(point->first->name));
        crease_sheet_add_architecture(cells, point->row);
        crease_sheet_add_entry(cells, point->row, CREASE_COLUMN_NETWORKS, 0);
        crease_sheet_add_entry(cells, point->row, CREASE_COLUMN_DEGREE, CREASE_SHEET_PLACES);
        json_object_set_new(cells, "twice_input_dim", json_integer(2 * point->first->dim));
        crease_sheet_add_entry(cells, point->row, CREASE_COLUMN_DIAMETER, CREASE_SHEET_PLACES);
        json_object_set_new(cells, "diameter_floor", json_integer(point->floor));
        json_object_set_new(cells, "diameter_ceiling", crease_json_integer(point->ceiling));
        json_array_append_new(sheet, cells);
    }
}
