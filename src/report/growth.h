/* The rows of a table as points of growth curves. */
#ifndef CREASE_REPORT_GROWTH_H
#define CREASE_REPORT_GROWTH_H

#include "report/figure.h"
#include "report/table.h"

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

/* The diameter's upper bound dwarfs it, so the two meet only in a logarithmic panel of their own.
 */
enum {
    CREASE_SHOW_DEGREE,
    CREASE_SHOW_DIAMETER,
    CREASE_SHOW_BOUNDS,
    CREASE_SHOW_REGIONS,
    CREASE_SHOW_NEAR,
    CREASE_SHOW_BETTI, /* as a panel, b_0; the next numbers stand for b_1 and so on */
    CREASE_SHOWS
};

typedef struct {
    int count, panels[CREASE_SHOW_BETTI + CREASE_STUDIED_BETTI];
    int betti; /* how many of them show a Betti number */
    bool has[CREASE_SHOWS];
} crease_shown;

typedef struct {
    crease_summary table;
    crease_against against;
    const char *title; /* of the axis */
    slong count;
    crease_growth_point *points; /* series after series, each in order of x */
} crease_growth;

/* Borrows the measurements, at least one. Tells the figure what was chosen, and how checkpoints
 * were placed. */
void crease_growth_init(crease_growth *growth, crease_figure *figure,
                        const crease_measurement *measurements, slong count,
                        const crease_growth_options *options);
void crease_growth_clear(crease_growth *growth);

bool crease_same_series(const crease_growth_point *a, const crease_growth_point *b);

void crease_sheet_add_growth(json_t *sheet, const crease_growth *growth, const crease_shown *shown);

#endif
