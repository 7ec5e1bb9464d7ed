/* Layer-by-layer half-spaces, in integers.
 *
 * Once the signs of the earlier layers are fixed, a neuron is an affine function of the input.
 * Its row is unit[i] times that function, as dim + 1 integers with the constant first. The unit is
 * positive and does not depend on the signs. Outputs follow the neurons, as rows `neurons` on. */
#ifndef CREASE_NETWORK_ROWS_H
#define CREASE_NETWORK_ROWS_H

#include <pthread.h>

#include <crease/box.h>
#include <crease/net.h>

static inline const crease_form *crease_row_form(const crease_net *net, slong i)
{
    return i < net->neurons ? net->pre + i : net->out + (i - net->neurons);
}

typedef struct {
    const crease_net *net; /* borrowed */
    fmpz *unit, *bias;     /* per row */
    slong *start;          /* row i's terms are start[i] .. start[i + 1] - 1, as in its form */
    fmpz *on, *off;        /* per term: the factor when its neuron is positive, and negative */
} crease_row_maker;

void crease_row_maker_init(crease_row_maker *maker, const crease_net *net);
void crease_row_maker_clear(crease_row_maker *maker);

/* A maker that threads share, and that is built when the first of them needs it. */
typedef struct {
    const crease_net *net;
    pthread_mutex_t lock;
    crease_row_maker maker;
} crease_lazy_maker;

void crease_lazy_maker_init(crease_lazy_maker *lazy, const crease_net *net);
void crease_lazy_maker_clear(crease_lazy_maker *lazy);
const crease_row_maker *crease_lazy_maker_get(crease_lazy_maker *lazy);

/* Computes row i of `rows`, which are dim + 1 integers apart. It uses the signs of the neurons that
 * i reads, and their rows unless they are negative with slope 0. A sign of 0 counts as negative,
 * which gives the same function on the cell with these signs. */
void crease_make_row(fmpz *rows, const crease_row_maker *maker, slong i, const int8_t *signs);

/* Writes the row of a wall, positive inside the box: 2j is x_j's lower wall, 2j + 1 its upper. */
void crease_wall_row(fmpz *row, const crease_box *box, slong wall);

#endif
