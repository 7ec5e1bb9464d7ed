/* The exact forward pass, in integers. A point is put over one denominator w, and the value of row
 * i is then w * unit[i] times the neuron's or the output's, so that no fraction is ever reduced. */
#ifndef CREASE_NETWORK_FORWARD_H
#define CREASE_NETWORK_FORWARD_H

#include "network/rows.h"

/* `values` holds w, w times each input, and then a value for each row. Sets that of row i, given
 * the values and signs of the neurons that it reads. With w = 0 these are rates along a direction.
 */
void crease_row_product(fmpz *values, const crease_row_maker *maker, slong i, const int8_t *signs);

/* Evaluates the network at a point. Writes the outputs, the sign of each neuron, and the signals
 * from number `first` on; each of the three may be NULL. */
void crease_forward_pass(fmpq *output, int8_t *signs, fmpq *signals, slong first,
                         const crease_row_maker *maker, const fmpq *point);

static inline void crease_signs_at(int8_t *signs, const crease_row_maker *maker, const fmpq *point)
{
    crease_forward_pass(NULL, signs, NULL, 0, maker, point);
}

#endif
