#include "analysis/regions/columns.h"

#include <string.h>
#include <strings.h>

#include "base/fail.h"
#include "base/memory.h"
#include "engine/simplex/engine.h"

static crease_status integer(listed_value *value, const crease_listed *region, slong number)
{
    int64_t *data = cursor_take(region->cursor, 1, sizeof(int64_t));
    *data = number;
    value->data = data;
    return CREASE_OK;
}

static crease_status distance(listed_value *value, const crease_listed *region, crease_error *err)
{
    (void)err;
    return integer(value, region, crease_cursor_distance(region->cursor));
}

static crease_status signs(listed_value *value, const crease_listed *region, crease_error *err)
{
    (void)err;
    value->data = crease_cursor_signs(region->cursor);
    return CREASE_OK;
}

static crease_status class_number(listed_value *value, const crease_listed *region,
                                  crease_error *err)
{
    (void)err;
    return integer(value, region, region->class_number);
}

static crease_status degree(listed_value *value, const crease_listed *region, crease_error *err)
{
    (void)err;
    return integer(value, region, crease_cursor_region(region->cursor)->degree);
}

static crease_status bounded(listed_value *value, const crease_listed *region, crease_error *err)
{
    (void)err;
    static const int8_t truth[] = {0, 1};
    value->data = truth + crease_cursor_region(region->cursor)->bounded;
    return CREASE_OK;
}

static crease_status points(listed_value *value, const crease_listed *region, crease_error *err)
{
    (void)err;
    return integer(
        value, region,
        crease_location_points_in(region->location, crease_cursor_signs(region->cursor)));
}

/* A probe with the region loaded: the walk's own, if it has one. */
static crease_probe *probe_on(const crease_listed *region)
{
    crease_probe *probe = crease_simplex_probe(region->cursor);
    if (probe)
        return probe;
    if (!*region->probe)
        *region->probe = crease_probe_new(region->space);
    crease_probe_load(*region->probe, crease_cursor_signs(region->cursor));
    return *region->probe;
}

static crease_status neighbours(listed_value *value, const crease_listed *region, crease_error *err)
{
    (void)err;
    crease_probe *probe = probe_on(region);
    const slong neurons = region->net->neurons;
    value->rows = crease_cursor_region(region->cursor)->degree;
    /* Each crossing writes the signs of a layer of classes too, where the next row then goes. */
    int8_t *across =
        cursor_take(region->cursor, value->rows * neurons + region->cursor->settled, 1);
    for (slong f = 0; f < value->rows; f++)
        crease_probe_cross(across + f * neurons, probe, f);
    value->data = across;
    return CREASE_OK;
}

static crease_status interior(listed_value *value, const crease_listed *region, crease_error *err)
{
    (void)err;
    fmpq *point = crease_rationals_new(region->cursor->dim);
    crease_probe_point(point, probe_on(region));
    value->exact = crease_rationals_new(region->net->dim);
    crease_domain_embed(value->exact, &region->cursor->scene->domain, point);
    crease_rationals_free(point, region->cursor->dim);
    return CREASE_OK;
}

#define LIST(column, getter, kind, across, offsets)                                                \
    column, getter, .fields = {{column, kind, across, .start = (offsets)}}
#define PLAIN(column, getter, kind, across) LIST(column, getter, kind, across, NULL)
#define ENCLOSURE(column, getter)                                                                  \
    column, getter, .split_in_csv = true,                                                          \
                    .fields = {{column "_lower", FIELD_NUMBERS, .key = "lower"},                   \
                               {column "_upper", FIELD_NUMBERS, .key = "upper"}}

static const listed_column kinds[COLUMN_KINDS] = {
    {PLAIN("number", NULL, FIELD_INTEGERS, PER_REGION)},
    {PLAIN("distance", distance, FIELD_INTEGERS, PER_REGION), .needs = "order=breadth"},
    {PLAIN("signs", signs, FIELD_SIGNS, PER_NEURON)},
    {PLAIN("class", class_number, FIELD_INTEGERS, PER_REGION), .needs = "with_classes"},
    {PLAIN("degree", degree, FIELD_INTEGERS, PER_REGION)},
    {PLAIN("bounded", bounded, FIELD_BOOLEANS, PER_REGION)},
    {LIST("neighbours", neighbours, FIELD_SIGNS, PER_NEURON, "neighbour_start"), .probes = true},
    {PLAIN("interior", interior, FIELD_NUMBERS, PER_INPUT), .probes = true},
    {LIST("halfspaces", crease_get_halfspaces, FIELD_NUMBERS, PER_COEFFICIENT, "halfspace_start")},
    {LIST("vertices", crease_get_vertices, FIELD_NUMBERS, PER_INPUT, "vertex_start")},
    {LIST("rays", crease_get_rays, FIELD_NUMBERS, PER_INPUT, "ray_start")},
    {LIST("lines", crease_get_lines, FIELD_NUMBERS, PER_INPUT, "line_start")},
    {"map", crease_get_map,
     .fields = {{"weight", FIELD_NUMBERS, PER_INPUT, .per_output = true, .key = "weight"},
                {"bias", FIELD_NUMBERS, PER_REGION, .per_output = true, .key = "bias"}}},
    {ENCLOSURE("norm", crease_get_norm)},
    {PLAIN("volume", crease_get_volume, FIELD_NUMBERS, PER_REGION)},
    {ENCLOSURE("inradius", crease_get_inradius)},
    {PLAIN("points", points, FIELD_INTEGERS, PER_REGION), .needs = "points"}};

static void add_column(listed_columns *columns, const listed_column *column)
{
    for (int k = 0; k < columns->count; k++)
        if (columns->at[k] == column)
            return;
    columns->at[columns->count++] = column;
}

static crease_status unknown_column(const char *name, crease_error *err)
{
    char known[256] = "";
    for (int kind = 0, used = 0; kind < COLUMN_KINDS; kind++)
        used += snprintf(known + used, sizeof known - (size_t)used, "%s, ", kinds[kind].name);
    return crease_fail(err, CREASE_EINPUT,
                       "`columns`: \"%.40s\" is not a column; choose from %sor all", name, known);
}

static crease_status add_named(listed_columns *columns, const char *name, const char *given,
                               crease_error *err)
{
    bool all = strcasecmp(name, "all") == 0, found = all;
    for (const listed_column *kind = kinds; kind < kinds + COLUMN_KINDS; kind++) {
        bool available = !kind->needs || strstr(given, kind->needs);
        bool named = strcasecmp(name, kind->name) == 0;
        if (named && !available)
            return crease_fail(err, CREASE_EINPUT, "the column \"%s\" needs `%s`", kind->name,
                               kind->needs);
        if (named || (all && available))
            add_column(columns, kind);
        found |= named;
    }
    return found ? CREASE_OK : unknown_column(name, err);
}

crease_status crease_columns_parse(listed_columns *columns, const char *text, const char *given,
                                   crease_error *err)
{
    *columns = (listed_columns){0};
    char *copy = crease_format("%s", text), *rest = NULL;
    crease_status status = CREASE_OK;
    for (char *name = strtok_r(copy, ", ", &rest); name && status == CREASE_OK;
         name = strtok_r(NULL, ", ", &rest))
        status = add_named(columns, name, given, err);
    flint_free(copy);
    return status == CREASE_OK && columns->count == 0 ? unknown_column(text, err) : status;
}

int crease_field_shape(slong shape[2], const listed_field *field, const crease_net *net)
{
    int axes = 0;
    if (field->per_output)
        shape[axes++] = net->outputs;
    if (field->width != PER_REGION)
        shape[axes++] = field->width == PER_NEURON ? net->neurons
                                                   : net->dim + (field->width == PER_COEFFICIENT);
    return axes;
}

slong crease_field_entries(const listed_field *field, const crease_net *net)
{
    slong shape[2] = {1, 1};
    crease_field_shape(shape, field, net);
    return shape[0] * shape[1];
}

crease_status crease_column_get(listed_value *values, const listed_column *column,
                                const crease_listed *region, crease_error *err)
{
    values[0] = values[1] = (listed_value){.rows = 1};
    crease_status status = column->get ? column->get(values, region, err) : CREASE_OK;
    for (int f = 0; region->floats && f < COLUMN_FIELDS && values[f].exact; f++) {
        slong count = values[f].rows * crease_field_entries(column->fields + f, region->net);
        double *floats = cursor_take(region->cursor, count, sizeof(double));
        for (slong k = 0; k < count; k++)
            floats[k] = crease_number_get_double(values[f].exact + k);
        values[f].data = floats;
    }
    return status;
}

void crease_values_clear(listed_value *values, const listed_column *column, const crease_net *net)
{
    for (int f = 0; f < COLUMN_FIELDS; f++) {
        if (values[f].exact)
            crease_rationals_free(values[f].exact,
                                  values[f].rows * crease_field_entries(column->fields + f, net));
        json_decref(values[f].text);
    }
}
