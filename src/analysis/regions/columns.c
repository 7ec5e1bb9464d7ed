#include "analysis/regions/columns.h"

#include <csv.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/fail.h"
#include "base/memory.h"

#define ENCLOSURE_BITS 80
#define ENCLOSURE_FORMAT "%.20R*g"

/* Each level includes those before it. */
typedef enum { NEEDS_REGION, NEEDS_PROBE, NEEDS_ROWS, NEEDS_HALFSPACES, NEEDS_GENERATORS } need;

typedef struct {
    const crease_step *step;
    const crease_net *net;
    const crease_shape *shape;
    const crease_location *located;
    crease_generators generators;
} source;

static json_t *number(const source *s)
{
    return json_integer(s->step->number + 1);
}

static json_t *distance(const source *s)
{
    return json_integer(s->step->distance);
}

static json_t *signs(const source *s)
{
    return crease_json_signs(s->step->region->signs, s->net->neurons);
}

static json_t *degree(const source *s)
{
    return json_integer(s->step->region->degree);
}

static json_t *bounded(const source *s)
{
    return json_boolean(s->step->region->bounded);
}

static json_t *points(const source *s)
{
    return json_integer(crease_location_points_in(s->located, s->step->region->signs));
}

static json_t *neighbours(const source *s)
{
    json_t *list = json_array();
    int8_t *across = crease_alloc(s->net->neurons, 1);
    for (slong f = 0; f < s->step->region->degree; f++) {
        crease_probe_cross(across, s->step->probe, f);
        json_array_append_new(list, crease_json_signs(across, s->net->neurons));
    }
    flint_free(across);
    return list;
}

static json_t *interior(const source *s)
{
    fmpq *point = crease_rationals_new(s->net->dim);
    crease_probe_point(point, s->step->probe);
    json_t *value = crease_json_rationals(point, s->net->dim);
    crease_rationals_free(point, s->net->dim);
    return value;
}

static json_t *halfspaces(const source *s)
{
    slong width = s->net->dim + 1;
    json_t *list = json_array();
    fmpq *row = crease_rationals_new(width);
    for (slong i = 0; i < s->shape->count; i++) {
        for (slong j = 0; j < width; j++)
            fmpz_set(fmpq_numref(row + j), s->shape->halfspaces + i * width + j);
        json_array_append_new(list, crease_json_rationals(row, width));
    }
    crease_rationals_free(row, width);
    return list;
}

static json_t *vectors(const fmpq *entries, slong count, slong dim)
{
    json_t *list = json_array();
    for (slong k = 0; k < count; k++)
        json_array_append_new(list, crease_json_rationals(entries + k * dim, dim));
    return list;
}

static json_t *vertices(const source *s)
{
    return vectors(s->generators.vertices, s->generators.vertex_count, s->net->dim);
}

static json_t *rays(const source *s)
{
    return vectors(s->generators.rays, s->generators.ray_count, s->net->dim);
}

static json_t *lines(const source *s)
{
    return vectors(s->generators.lines, s->generators.line_count, s->net->dim);
}

static json_t *map(const source *s)
{
    json_t *weight = json_array(), *bias = json_array();
    fmpq *row = crease_rationals_new(s->net->dim + 1);
    for (slong output = 0; output < s->net->outputs; output++) {
        crease_shape_map(row, s->shape, output);
        json_array_append_new(bias, crease_json_rational(row));
        json_array_append_new(weight, crease_json_rationals(row + 1, s->net->dim));
    }
    crease_rationals_free(row, s->net->dim + 1);
    return json_pack("{s:o, s:o}", "weight", weight, "bias", bias);
}

static json_t *volume(const source *s)
{
    if (!s->step->region->bounded)
        return json_string("inf");
    fmpq_t value;
    fmpq_init(value);
    crease_shape_volume(value, s->shape, &s->generators);
    json_t *text = crease_json_rational(value);
    fmpq_clear(value);
    return text;
}

static json_t *enclosure(void (*enclose)(mpfr_t, mpfr_t, const crease_shape *), const source *s)
{
    mpfr_t low, high;
    mpfr_init2(low, ENCLOSURE_BITS);
    mpfr_init2(high, ENCLOSURE_BITS);
    enclose(low, high, s->shape);
    char lower[64], upper[64];
    mpfr_snprintf(lower, sizeof lower, ENCLOSURE_FORMAT, MPFR_RNDD, low);
    mpfr_snprintf(upper, sizeof upper, ENCLOSURE_FORMAT, MPFR_RNDU, high);
    mpfr_clear(low);
    mpfr_clear(high);
    return json_pack("{s:s, s:s}", "lower", lower, "upper", upper);
}

static json_t *norm(const source *s)
{
    return enclosure(crease_shape_norm, s);
}

static json_t *inradius(const source *s)
{
    return enclosure(crease_shape_inradius, s);
}

static const struct {
    const char *name;
    json_t *(*value)(const source *s);
    need needs;
    bool enclosed;
} kinds[CREASE_COLUMN_KINDS] = {{"number", number, NEEDS_REGION, false},
                                {"distance", distance, NEEDS_REGION, false},
                                {"signs", signs, NEEDS_REGION, false},
                                {"degree", degree, NEEDS_REGION, false},
                                {"bounded", bounded, NEEDS_REGION, false},
                                {"neighbours", neighbours, NEEDS_PROBE, false},
                                {"interior", interior, NEEDS_PROBE, false},
                                {"halfspaces", halfspaces, NEEDS_HALFSPACES, false},
                                {"vertices", vertices, NEEDS_GENERATORS, false},
                                {"rays", rays, NEEDS_GENERATORS, false},
                                {"lines", lines, NEEDS_GENERATORS, false},
                                {"map", map, NEEDS_ROWS, false},
                                {"norm", norm, NEEDS_ROWS, true},
                                {"volume", volume, NEEDS_GENERATORS, false},
                                {"inradius", inradius, NEEDS_HALFSPACES, true},
                                {"points", points, NEEDS_REGION, false}};

static void add_column(crease_columns *columns, int kind)
{
    for (int k = 0; k < columns->count; k++)
        if (columns->kinds[k] == kind)
            return;
    columns->kinds[columns->count++] = kind;
    columns->heavy |= kinds[kind].needs > NEEDS_REGION;
}

static crease_status unknown_column(const char *name, crease_error *err)
{
    char known[256] = "";
    for (int kind = 0, used = 0; kind < CREASE_COLUMN_KINDS; kind++)
        used += snprintf(known + used, sizeof known - (size_t)used, "%s, ", kinds[kind].name);
    return crease_fail(err, CREASE_EINPUT, "\"%.40s\" is not a column; choose from %sor all", name,
                       known);
}

static crease_status add_named(crease_columns *columns, const char *name, bool has_points,
                               crease_error *err)
{
    bool all = strcasecmp(name, "all") == 0, found = all;
    for (int kind = 0; kind < CREASE_COLUMN_KINDS; kind++) {
        bool available = has_points || kinds[kind].value != points;
        bool named = strcasecmp(name, kinds[kind].name) == 0;
        if (named && !available)
            return crease_fail(err, CREASE_EINPUT, "the column \"points\" needs --points FILE");
        if (named || (all && available))
            add_column(columns, kind);
        found |= named;
    }
    return found ? CREASE_OK : unknown_column(name, err);
}

crease_status crease_columns_parse(crease_columns *columns, const char *text, bool has_points,
                                   crease_error *err)
{
    *columns = (crease_columns){0};
    char *copy = crease_format("%s", text), *rest = NULL;
    crease_status status = CREASE_OK;
    for (char *name = strtok_r(copy, ", ", &rest); name && status == CREASE_OK;
         name = strtok_r(NULL, ", ", &rest))
        status = add_named(columns, name, has_points, err);
    flint_free(copy);
    return status == CREASE_OK && columns->count == 0 ? unknown_column(text, err) : status;
}

crease_status crease_columns_row(json_t **row, const crease_columns *columns,
                                 const crease_step *step, crease_shape *shape, crease_error *err)
{
    need needs = NEEDS_REGION;
    for (int k = 0; k < columns->count; k++)
        if (kinds[columns->kinds[k]].value != volume || step->region->bounded)
            needs = FLINT_MAX(needs, kinds[columns->kinds[k]].needs);
    source s = {step, shape->maker->net, shape, columns->located, {0}};
    if (needs == NEEDS_ROWS)
        crease_shape_set_rows(shape, step->region->signs);
    if (needs >= NEEDS_HALFSPACES)
        crease_shape_set(shape, step->region);
    crease_status status =
        needs == NEEDS_GENERATORS ? crease_shape_generators(&s.generators, shape, err) : CREASE_OK;
    *row = status == CREASE_OK ? json_object() : NULL;
    for (int k = 0; *row && k < columns->count; k++)
        json_object_set_new(*row, kinds[columns->kinds[k]].name,
                            kinds[columns->kinds[k]].value(&s));
    crease_generators_clear(&s.generators);
    return status;
}

void crease_columns_write_header(FILE *stream, const crease_columns *columns)
{
    for (int k = 0; k < columns->count; k++) {
        const char *name = kinds[columns->kinds[k]].name;
        if (kinds[columns->kinds[k]].enclosed)
            fprintf(stream, "%s_lower,%s_upper", name, name);
        else
            fputs(name, stream);
        fputc(k + 1 < columns->count ? ',' : '\n', stream);
    }
}

/* Every string here is our own: signs or a number. */
static void write_cell(FILE *stream, const json_t *value)
{
    if (json_is_string(value)) {
        fputs(json_string_value(value), stream);
    } else if (json_is_array(value) || json_is_object(value)) {
        char *text = json_dumps(value, JSON_COMPACT);
        csv_fwrite(stream, text, strlen(text));
        free(text);
    } else {
        json_dumpf(value, stream, JSON_ENCODE_ANY);
    }
}

void crease_columns_write_csv(FILE *stream, const crease_columns *columns, const json_t *row)
{
    for (int k = 0; k < columns->count; k++) {
        const json_t *value = json_object_get(row, kinds[columns->kinds[k]].name);
        if (kinds[columns->kinds[k]].enclosed) {
            write_cell(stream, json_object_get(value, "lower"));
            fputc(',', stream);
            value = json_object_get(value, "upper");
        }
        write_cell(stream, value);
        fputc(k + 1 < columns->count ? ',' : '\n', stream);
    }
}
