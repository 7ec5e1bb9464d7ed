/* Fraction-free elimination of integer rows, one at a time, to find the line on which they vanish.
 */
#ifndef CREASE_EXACT_ECHELON_H
#define CREASE_EXACT_ECHELON_H

#include <crease/number.h>

enum { ECHELON_MAX_SIZE = 63 };

/* Row r is zero at the pivot columns of the rows before it, and holds minors of order r + 1. */
typedef struct {
    fmpz *rows;
    int size, rank;
    int pivot[ECHELON_MAX_SIZE];
} crease_echelon;

/* For rows of `size` entries, from 1 to the limit above. */
void crease_echelon_init(crease_echelon *form, int size);
void crease_echelon_clear(crease_echelon *form);

/* Where to write a row, while the rank is below size - 1. Adding keeps it if it is independent. */
static inline fmpz *crease_echelon_next_row(const crease_echelon *form)
{
    return form->rows + form->rank * form->size;
}

void crease_echelon_add(crease_echelon *form);

/* Writes a non-zero point at which the rows vanish, once the rank is size - 1. */
void crease_echelon_solve(fmpz *point, const crease_echelon *form);

/* Divides a vector by the greatest common divisor of its entries. */
void crease_make_primitive(fmpz *vector, slong length);

#endif
