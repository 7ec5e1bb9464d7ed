/* Measured networks, grouped into rows, and the table in each format. */
#ifndef CREASE_REPORT_TABLE_H
#define CREASE_REPORT_TABLE_H

#include "report/measure.h"
#include "report/statistics.h"

typedef enum {
    CREASE_COLUMN_NETWORKS,
    CREASE_COLUMN_PARAMETERS,
    CREASE_COLUMN_REGIONS,
    CREASE_COLUMN_DEGREE,
    CREASE_COLUMN_BOUNDED,
    CREASE_COLUMN_DIAMETER,
    CREASE_COLUMN_BETTI, /* and on, as in crease_measurement */
    CREASE_COLUMN_NEAR = CREASE_COLUMN_BETTI + 3 * CREASE_STUDIED_BETTI, /* for figures only */
    CREASE_COLUMNS
} crease_column;

static inline crease_column crease_level_column(int k)
{
    return CREASE_COLUMN_BETTI + CREASE_STUDIED_BETTI + k;
}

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
    bool certified;    /* every member is */
    bool median;       /* its entries are medians */
    const char *group; /* or NULL */
} crease_summary_row;

typedef struct {
    slong row_count;
    crease_summary_row *rows;
    const crease_measurement **members; /* row by row */
    bool each;                          /* a row for each network */
    bool grouped;

    /* The rest is for the caller to set before writing. */
    crease_table_layout layout;
    bool certifying, complete;
    const char *options;    /* as typed */
    const json_t *left_out; /* the names of the files that gave no measurement */
} crease_summary;

/* Groups the measurements, which it borrows, by architecture, or with `each` keeps them apart and
 * in their order. `groups`, also borrowed, may be NULL, or gives each a text that separates rows
 * too. */
void crease_summary_init(crease_summary *table, const crease_measurement *measurements, slong count,
                         bool each, char *const *groups);
void crease_summary_clear(crease_summary *table);

/* Whether a certificate proves this column. */
bool crease_column_is_certifiable(crease_column column);

/* Whether every diameter in the row is exact. */
bool crease_row_is_decided(const crease_summary_row *row);

/* A row's entry in one column, whose centre is its mean or its median. If the diameter is
 * undecided, lower and upper are the centres of the bounds and the rest means nothing; otherwise
 * those two equal the centre. */
typedef struct {
    bool decided;
    fmpq_t centre, deviation, least, greatest, lower, upper;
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
