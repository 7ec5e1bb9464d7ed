/* The affine function of each neuron and output under the current signs, as balls or in integers.
 * A row is made when first asked for, and lasts until a sign in an earlier layer changes. Rows are
 * numbered and laid out as in network/rows.h. */
#ifndef CREASE_CELL_ROWS_H
#define CREASE_CELL_ROWS_H

#include "exact/wide.h"
#include "network/rows.h"

/* A network's weights in both forms, each converted on first use. Threads share it. */
typedef struct {
    const crease_net *net;
    const crease_wide_kernel *kernel;
    crease_lazy_maker maker;
    pthread_mutex_t lock;
    slong *start;          /* row i's weights start at on[start[i]], after its bias */
    slong *pattern;        /* per row, the first of a run of rows that read the same signals */
    crease_wide *on, *off; /* for a positive and a negative signal; off is NULL for ReLU */
    bool *leaky;           /* per neuron */
    slong longest;
} crease_weights;

void crease_weights_init(crease_weights *weights, const crease_net *net);
void crease_weights_clear(crease_weights *weights);

enum { ROW_WIDE, ROW_EXACT, ROW_FORMS };

typedef struct {
    crease_weights *weights;
    const crease_net *net;
    int8_t *signs;
    uint8_t *made;          /* per row, a bit for each form */
    slong ready[ROW_FORMS]; /* the layers in which every row that is read has been made */
    slong blocks;           /* of a wide row */
    crease_wides *wide;
    crease_wide_term *terms;
    slong term_count, listed;     /* the terms are of this row under the present signs, unless -1 */
    uint64_t *serial, made_count; /* no two makings of a wide row get the same serial number */
    const crease_row_maker *maker;
    fmpz *exact;
} crease_rows;

/* Zeroed rows may be cleared. */
void crease_rows_init(crease_rows *rows, crease_weights *weights);
void crease_rows_clear(crease_rows *rows);

void crease_rows_set_signs(crease_rows *rows, const int8_t *signs);

const crease_wides *crease_rows_wide(crease_rows *rows, slong i);

/* The row times rows->maker->unit[i]. */
const fmpz *crease_rows_exact(crease_rows *rows, slong i);

#endif
