/* What a location says of each point. */
#include "analysis/locate/location.h"

#include "base/fail.h"
#include "base/memory.h"
#include "base/packed.h"
#include <crease/csv.h>

const char *crease_place_name(crease_place place)
{
    static const char *const names[] = {"region", "crease", "outside", "not reached"};
    return names[FLINT_MIN((unsigned)place, (unsigned)CREASE_NOT_REACHED)];
}

slong crease_location_total(const crease_location *location, crease_place place)
{
    slong total = 0;
    for (slong k = 0; location && k < location->count; k++)
        total += location->places[k] == place;
    return total;
}

crease_place crease_location_place(const crease_location *location, slong k)
{
    return location && k >= 0 && k < location->count ? location->places[k] : CREASE_NOT_REACHED;
}

bool crease_location_signs(int8_t *signs, const crease_location *location, slong k)
{
    if (!signs || crease_location_place(location, k) == CREASE_NOT_REACHED)
        return false;
    crease_unpack(signs, location->signs + k * location->keys.words, location->net->neurons);
    return true;
}

slong crease_location_region(const crease_location *location, slong k)
{
    return crease_location_place(location, k) == CREASE_IN_REGION ? location->region_of[k] : -1;
}

slong crease_location_degree(const crease_location *location, slong k)
{
    slong region = crease_location_region(location, k);
    return region < 0 ? -1 : location->regions[region].degree;
}

bool crease_location_bounded(const crease_location *location, slong k)
{
    slong region = crease_location_region(location, k);
    return region >= 0 && location->regions[region].bounded;
}

slong crease_location_points_in(const crease_location *location, const int8_t *signs)
{
    if (!location || !signs)
        return 0;
    uint64_t *key = crease_alloc(location->keys.words, sizeof(uint64_t));
    crease_pack(key, signs, location->net->neurons);
    slong region = crease_table_find(&location->keys, key);
    flint_free(key);
    return region < 0 ? 0 : location->regions[region].points;
}

static void write_point(crease_csv *csv, const crease_location *location, slong k, int8_t *signs)
{
    bool reached = crease_location_signs(signs, location, k);
    char *text = crease_signs_text(signs, reached ? location->net->neurons : 0);
    crease_csv_integer(csv, crease_points_row(location->points, k));
    crease_csv_cell(csv, crease_place_name(location->places[k]));
    crease_csv_cell(csv, text);
    flint_free(text);
    slong degree = crease_location_degree(location, k);
    if (degree < 0)
        crease_csv_cell(csv, "");
    else
        crease_csv_integer(csv, degree);
    crease_csv_cell(csv, degree < 0 ? "" : crease_location_bounded(location, k) ? "true" : "false");
    if (location->label_count > 0)
        crease_csv_text(csv, crease_points_label(location->points, k));
    crease_csv_end_row(csv);
}

crease_status crease_location_write_csv(FILE *stream, const crease_location *location,
                                        crease_error *err)
{
    static const char *const header[] = {"row", "place", "signs", "degree", "bounded", "label"};
    CREASE_REQUIRE(stream && location, err);
    crease_csv csv = {.stream = stream};
    for (int c = 0; c < 5 + (location->label_count > 0); c++)
        crease_csv_cell(&csv, header[c]);
    crease_csv_end_row(&csv);
    int8_t *signs = crease_alloc(location->net->neurons, 1);
    for (slong k = 0; k < location->count; k++)
        write_point(&csv, location, k, signs);
    flint_free(signs);
    return CREASE_OK;
}
