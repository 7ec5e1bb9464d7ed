/* The numbers behind a picture of regions. */
#include "report/plane.h"

#include "base/memory.h"
#include "report/sheet.h"
#include "report/statistics.h"

static json_t *corners_cell(const crease_polygon *polygon)
{
    json_t *corners = json_array();
    fmpq *point = crease_rationals_new(2);
    for (slong k = 0; k < polygon->count; k++) {
        for (int axis = 0; axis < 2; axis++)
            crease_corner_coordinate(point + axis, polygon->corners + k, axis);
        json_array_append_new(corners, crease_json_rationals(point, 2));
    }
    crease_rationals_free(point, 2);
    return corners;
}

static json_t *region_row(const crease_tile *region, slong index, bool classes)
{
    fmpq_t area, slope;
    fmpq_init(area);
    fmpq_init(slope);
    crease_polygon_area(area, &region->polygon);
    crease_root_for_rounding(slope, region->slope_squared);
    json_t *row =
        json_pack("{s:I, s:I, s:o, s:o*, s:[], s:o, s:o}", "region", (json_int_t)index, "degree",
                  (json_int_t)region->degree, "slope", crease_sheet_nearest(slope), "classes",
                  classes ? json_array() : NULL, "neighbours", "area", crease_json_rational(area),
                  "corners", corners_cell(&region->polygon));
    fmpq_clear(area);
    fmpq_clear(slope);
    return row;
}

static void add_to_list(json_t *sheet, slong row, const char *key, slong value)
{
    json_array_append_new(json_object_get(json_array_get(sheet, (size_t)row), key),
                          json_integer(value));
}

void crease_sheet_add_regions(json_t *sheet, const crease_plane *plane)
{
    const crease_tiling *regions = &plane->regions, *pieces = &plane->pieces;
    for (slong t = 0; t < regions->count; t++)
        json_array_append_new(sheet, region_row(regions->tiles + t, t, pieces->count > 0));
    for (slong t = 0; t < pieces->count; t++)
        add_to_list(sheet, pieces->tiles[t].region, "classes", pieces->tiles[t].winner);
    for (slong b = 0; b < regions->border_count; b++)
        for (int side = 0; side < 2; side++)
            add_to_list(sheet, regions->borders[b].tiles[side], "neighbours",
                        regions->borders[b].tiles[!side]);
}
