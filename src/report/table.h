/* Measured networks, grouped into rows, and the table in each format. */
#ifndef CREASE_REPORT_TABLE_H
#define CREASE_REPORT_TABLE_H

#include "report/measure.h"
#include "report/statistics.h"

typedef enum {
    CREASE_COLUMN_NETWORKS,
    CREASE_COLUMN_REGIONS,
    CREASE_COLUMN_DEGREE,
    CREASE_COLUMN_BOUNDED,
    CREASE_COLUMN_DIAMETER,
    CREASE_COLUMNS
} crease_column;

/* Each column's field in JSON and CSV. */
extern const char *const crease_column_fields[CREASE_COLUMNS];

typedef struct {
    int column_count;
    crease_column columns[CREASE_COLUMNS];
    int places; /* decimals, or -1 for each column's usual number */
} crease_table_layout;

bool crease_layout_has(const crease_table_layout *layout, crease_column column);

typedef struct {
    slong count;
    const crease_measurement **members;    /* of one architecture, in the order given */
    crease_sample samples[CREASE_COLUMNS]; /* the diameter's is of its lower bounds */
    crease_sample diameter_upper;
    bool certified; /* every member is */
} crease_summary_row;

typedef struct {
    slong row_count;
    crease_summary_row *rows;
    const crease_measurement **members; /* row by row */
    bool each;                          /* a row for each network */

    /* The rest is for the caller to set before writing. */
    crease_table_layout layout;
    bool certifying, complete;
    const char *options;    /* as typed */
    const json_t *left_out; /* the names of the files that gave no measurement */
} crease_summary;

/* Groups the measurements, which it borrows, by architecture, or with `each` keeps them apart and
 * in their order. */
void crease_summary_init(crease_summary *table, const crease_measurement *measurements, slong count,
                         bool each);
void crease_summary_clear(crease_summary *table);

/* Whether a certificate proves this column. */
bool crease_column_is_certifiable(crease_column column);

/* Whether every diameter in the row is exact. */
bool crease_row_is_decided(const crease_summary_row *row);

/* A row's entry in one column. If the diameter is undecided, mean and deviation mean nothing, and
 * lower and upper are the means of the bounds; otherwise those two equal the mean. */
typedef struct {
    bool decided;
    fmpq_t mean, deviation, lower, upper;
} crease_table_entry;

void crease_entry_init(crease_table_entry *entry, const crease_summary_row *row,
                       crease_column column);
void crease_entry_clear(crease_table_entry *entry);

/* table_text.c */
void crease_table_write_latex(FILE *stream, const crease_summary *table);
void crease_table_write_markdown(FILE *stream, const crease_summary *table);

/* table_data.c */
void crease_table_write_csv(FILE *stream, const crease_summary *table);
void crease_table_write_json(FILE *stream, const crease_summary *table);

/* Adds a row's architecture, and its entry in a column, to a row of a sheet. */
void crease_sheet_add_architecture(json_t *cells, const crease_summary_row *row);
void crease_sheet_add_entry(json_t *cells, const crease_summary_row *row, crease_column column,
                            int places);
#define CREASE_SHEET_PLACES 6

#endif
