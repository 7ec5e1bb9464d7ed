/* What can be listed about a region. A column has one field or two, and a field is an array. */
#ifndef CREASE_ANALYSIS_REGIONS_COLUMNS_H
#define CREASE_ANALYSIS_REGIONS_COLUMNS_H

#include <crease/json.h>
#include <crease/locate.h>

#include "cell/cursor.h"
#include "engine/simplex/probe.h"

enum { COLUMN_KINDS = 17, COLUMN_FIELDS = 2 };

typedef enum { FIELD_INTEGERS, FIELD_BOOLEANS, FIELD_SIGNS, FIELD_NUMBERS } field_type;

/* The length of a field's last axis: none, or as many as there are of these. */
typedef enum { PER_REGION, PER_NEURON, PER_INPUT, PER_COEFFICIENT } field_width;

typedef struct {
    const char *name; /* of its array, and of its cell in CSV if the column is not one cell */
    field_type type;
    field_width width;
    bool per_output;   /* an axis before that one */
    const char *start; /* if set, a region has any number of rows, and this array says where */
    const char *key;   /* in the JSON object of a column of two fields */
} listed_field;

/* One region's part of a field. All but `text` is in the cursor's arena. */
typedef struct {
    slong rows;
    const void *data; /* int64_t, int8_t or double */
    fmpq *exact;      /* instead of doubles; to be cleared */
    json_t *text;     /* instead of either */
} listed_value;

/* The region that is being listed. */
typedef struct {
    crease_cursor *cursor;
    const crease_net *net; /* the user's, to which the walk's may add a layer of classes */
    slong class_number;
    const crease_location *location;
    const crease_space *space; /* if a column needs a probe */
    crease_probe **probe;      /* the thread's, made when first needed */
    bool floats, arrays;
} crease_listed;

typedef struct {
    const char *name;
    /* NULL for "number", which is known only on delivery. Values start with one row. */
    crease_status (*get)(listed_value *values, const crease_listed *region, crease_error *err);
    listed_field fields[COLUMN_FIELDS];
    const char *needs; /* an option without which it has no meaning */
    bool probes, split_in_csv;
} listed_column;

typedef struct {
    int count;
    const listed_column *at[COLUMN_KINDS];
} listed_columns;

/* Reads names between commas, or "all". `given` lists those of the options that columns need which
 * are in force. Fails with CREASE_EINPUT, listing the names or naming the option. */
crease_status crease_columns_parse(listed_columns *columns, const char *text, const char *given,
                                   crease_error *err);

static inline int crease_column_fields(const listed_column *column)
{
    return column->fields[1].name ? 2 : 1;
}

/* Writes the sizes of the axes of one row, and returns how many axes there are. */
int crease_field_shape(slong shape[2], const listed_field *field, const crease_net *net);
slong crease_field_entries(const listed_field *field, const crease_net *net);

/* As `get`, and then rounds what is exact if floats are wanted. Clear values either way. */
crease_status crease_column_get(listed_value *values, const listed_column *column,
                                const crease_listed *region, crease_error *err);
void crease_values_clear(listed_value *values, const listed_column *column, const crease_net *net);

/* geometry.c: the columns of numbers. */
typedef crease_status crease_getter(listed_value *values, const crease_listed *region,
                                    crease_error *err);
crease_getter crease_get_halfspaces, crease_get_vertices, crease_get_rays, crease_get_lines,
    crease_get_map, crease_get_norm, crease_get_volume, crease_get_inradius;

#endif
