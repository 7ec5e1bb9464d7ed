/* Work over lanes for the tour of tour.h. It only guesses, so its bits may depend on the
 * instruction set; only `add_rows` carries a bound. */
#ifndef CREASE_EXACT_TABLEAU_H
#define CREASE_EXACT_TABLEAU_H

#include <crease/number.h>

#include "exact/isa.h"

/* Smaller entries are taken for rounding noise. */
#define TABLEAU_NOISE 0x1p-43

/* Each line is a linear form in the columns' variables. Column 0 stands at 1 and the others at 0,
 * so it holds the lines' values. Lines come in blocks of LANES, and those past the end are zero.
 * The lines before `first`, a multiple of LANES, are carried along and never chosen. */
typedef struct {
    slong columns, first, lines;
    double *entries;
    double *closed; /* per line: 0 if it is open to choice, else TABLEAU_CLOSED */
    double *scores; /* per line, scratch */
} crease_tableau;

#define TABLEAU_CLOSED 0x1p900

/* A line's entries are LANES apart. */
static inline double *tableau_line(const crease_tableau *t, slong line)
{
    return t->entries + (size_t)line / LANES * LANES * (size_t)t->columns + (size_t)line % LANES;
}

typedef struct {
    /* Adds factors[j] times the column to each column j, itself included. Lists in increasing
     * order the open lines that then have no negative entry, and returns how many. */
    slong (*pivot)(slong *settled, crease_tableau *t, slong column, const double *factors);

    /* Writes each line's combination of its entries. */
    void (*combine)(double *sums, const crease_tableau *t, const double *weights);

    /* The line that first falls to zero, or -1, and in *speed one over the step that takes. The
     * lines' rates come in blocks that are `stride` apart. */
    slong (*first_to_fall)(double *speed, crease_tableau *t, const double *rates, slong stride);

    /* The open line with the least share of negative entries, or -1. */
    slong (*most_settled)(crease_tableau *t);

    /* Sets sum to a combination of `count` rows, all of a length that is a multiple of LANES. Each
     * term meets at most count + 1 roundings. */
    void (*add_rows)(double *sum, slong length, const double *const *rows, const double *factors,
                     slong count);
} crease_tableau_kernel;

const crease_tableau_kernel *crease_best_tableau_kernel(void);
extern const crease_tableau_kernel crease_tableau_portable, crease_tableau_avx2;

#endif
