/* The rows of a table as points of growth curves. */
#ifndef CREASE_REPORT_GROWTH_H
#define CREASE_REPORT_GROWTH_H

#include "report/table.h"

typedef enum {
    CREASE_AGAINST_WIDTH,
    CREASE_AGAINST_DEPTH,
    CREASE_AGAINST_CHECKPOINT
} crease_against;

/* Ends with NULL. */
extern const char *const crease_against_names[];

/* Depth if it varies, else width if that does, else checkpoints. */
crease_against crease_growth_variable(const crease_measurement *measurements, slong count);

typedef struct {
    const crease_summary_row *row;
    const crease_measurement *first;
    char *series; /* what stays fixed along its curve, as the legend says it */
    slong x;
    /* The least diameter that any member's regions and largest degree allow, and the product bound
     * of the architecture. */
    slong floor;
    fmpz_t ceiling;
} crease_growth_point;

typedef struct {
    crease_against against;
    bool by_position; /* the checkpoints' names did not tell them apart */
    slong count;
    crease_growth_point *points; /* series after series, each in order of x */
} crease_growth;

/* Borrows the table, which against checkpoints must have a row for each network. A checkpoint's x
 * is the last number in its file's name or, failing that, its place in its series from 1. */
void crease_growth_init(crease_growth *growth, const crease_summary *table, crease_against against);
void crease_growth_clear(crease_growth *growth);

bool crease_same_series(const crease_growth_point *a, const crease_growth_point *b);

void crease_sheet_add_growth(json_t *sheet, const crease_growth *growth);

#endif
