/* A list being written. A region's values become a record on the thread that found it, and go
 * to the file on delivery. */
#ifndef CREASE_ANALYSIS_REGIONS_LISTING_H
#define CREASE_ANALYSIS_REGIONS_LISTING_H

#include <crease/regions.h>

#include "analysis/regions/columns.h"
#include "formats/npz_write.h"

/* A field's place in an .npz file. */
typedef struct {
    int value; /* among a region's values, or -1 for the row's number */
    int array;
    int starts; /* the array of each region's first row, or -1 */
    size_t row_bytes;
    int64_t rows;
} crease_array_slot;

typedef struct {
    FILE *stream;
    crease_rows_format format;
    const crease_net *net;
    listed_columns columns;
    slong written;

    crease_npz *npz;
    int slot_count;
    crease_array_slot slots[COLUMN_KINDS * COLUMN_FIELDS];
} crease_listing;

/* A format. `emit` makes one record of a region's values, COLUMN_FIELDS for each column, and
 * `write` gets it back. `finish` is called after a success or a stop. */
typedef struct {
    void (*emit)(const crease_listing *listing, crease_cursor *cursor, const listed_value *values);
    crease_status (*write)(crease_listing *listing, const void *record, crease_error *err);
    crease_status (*finish)(crease_listing *listing, bool complete, crease_error *err);
} crease_row_writer;

/* In text.c and arrays.c. The latter must be started first. */
extern const crease_row_writer crease_text_writer, crease_array_writer;
void crease_start_arrays(crease_listing *listing, const char *folder);

#endif
