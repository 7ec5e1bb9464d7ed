/* What can be listed about a region, as JSON values and as CSV. */
#ifndef CREASE_ANALYSIS_REGIONS_COLUMNS_H
#define CREASE_ANALYSIS_REGIONS_COLUMNS_H

#include <crease/locate.h>

#include "analysis/regions/shape.h"
#include "engine/simplex/flood.h"
#include <crease/json.h>

#define CREASE_COLUMN_KINDS 16

typedef struct {
    int count, kinds[CREASE_COLUMN_KINDS];
    bool heavy;                     /* a row may be long, or slow to make */
    const crease_location *located; /* for the column "points"; the caller sets it */
} crease_columns;

/* Reads names between commas, or "all". Fails with CREASE_EINPUT, listing the names, and also if
 * "points" is asked for although there are none. */
crease_status crease_columns_parse(crease_columns *columns, const char *text, bool has_points,
                                   crease_error *err);

/* Sets *row to a new JSON object. `shape` is working memory of the calling thread. Fails as
 * crease_shape_generators does, leaving NULL. */
crease_status crease_columns_row(json_t **row, const crease_columns *columns,
                                 const crease_step *step, crease_shape *shape, crease_error *err);

/* In CSV an enclosure takes two columns, and a list is JSON in one cell. */
void crease_columns_write_header(FILE *stream, const crease_columns *columns);
void crease_columns_write_csv(FILE *stream, const crease_columns *columns, const json_t *row);

#endif
