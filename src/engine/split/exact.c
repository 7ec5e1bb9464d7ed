/* The integers behind the doubles, computed only when a sign needs them. */
#include "engine/split/worker.h"

#include <assert.h>
#include <math.h>
#include <string.h>

#include <flint/fmpz_vec.h>

#include "base/memory.h"
#include "exact/echelon.h"

const fmpz *crease_split_exact_row(split_worker *worker, slong neuron)
{
    const split_plan *plan = worker->plan;
    const crease_net *net = &plan->space.net;
    uint64_t epoch = worker->layer_epoch[plan->layer_of[neuron]] + 1;
    if (worker->row_epoch[neuron] != epoch) {
        const crease_form *form = net->pre + neuron;
        for (slong k = 0; k < form->length; k++) {
            slong source = form->signal[k] - net->dim;
            if (source >= 0 && (worker->signs[source] > 0 || !fmpq_is_zero(net->slope + source)))
                crease_split_exact_row(worker, source);
        }
        if (!worker->maker)
            worker->maker = crease_lazy_maker_get(plan->integers);
        crease_make_row(worker->exact_rows, worker->maker, neuron, worker->signs);
        worker->row_epoch[neuron] = epoch;
    }
    return worker->exact_rows + (neuron + 1) * (net->dim + 1) - worker->size;
}

/* Turns point to the cone's side of the origin, and rounds point / chart(point) into ball. Two
 * truncations and a division lose at most 5 * 2^-53 of a number that is at most 1. */
static void round_into_ball(double *ball, fmpz *point, const split_worker *worker)
{
    fmpz_t height;
    fmpz_init(height);
    for (int k = 0; k < worker->size; k++)
        if (worker->chart[k] != 0)
            (worker->chart[k] > 0 ? fmpz_add : fmpz_sub)(height, height, point + k);
    if (fmpz_sgn(height) < 0)
        _fmpz_vec_neg(point, point, worker->size);
    slong height_exponent = 0, exponent = 0;
    double divisor = fabs(fmpz_get_d_2exp(&height_exponent, height));
    memset(ball, 0, 2 * (size_t)worker->padded * sizeof(double));
    for (int k = 0; k < worker->size; k++) {
        double mantissa = fmpz_get_d_2exp(&exponent, point + k);
        ball[k] = fmax(-1, fmin(1, scalbln(mantissa / divisor, exponent - height_exponent)));
        ball[worker->padded + k] = 3 * worker->plan->epsilon;
    }
    fmpz_clear(height);
}

void crease_split_make_exact(split_worker *worker, slong vertex, const uint64_t *on, slong words)
{
    int size = worker->size;
    crease_echelon form;
    crease_echelon_init(&form, size);
    for (slong slot = -1; form.rank < size - 1;) {
        slot = set_next(on, words, slot + 1);
        assert(slot >= 0 || worker->plan->epsilon == 0);
        if (slot < 0)
            break;
        fmpz *row = crease_echelon_next_row(&form);
        if (slot >= worker->plan->space.walls)
            _fmpz_vec_set(row, crease_split_exact_row(worker, worker->slot_neuron[slot]), size);
        else
            for (int k = 0; k < size; k++)
                fmpz_set_si(row + k, wall_coefficient(worker, slot, k));
        crease_echelon_add(&form);
    }
    if (!worker->exact[vertex])
        worker->exact[vertex] = crease_integers_new(size);
    if (form.rank == size - 1) {
        crease_echelon_solve(worker->exact[vertex], &form);
        round_into_ball(worker_ball(worker, vertex), worker->exact[vertex], worker);
    }
    worker->state[vertex] = VERTEX_EXACT;
    worker->credit -= 16 * size;
    crease_echelon_clear(&form);
}

int crease_split_exact_sign(split_worker *worker, slong neuron, slong vertex)
{
    fmpz_t value;
    fmpz_init(value);
    _fmpz_vec_dot(value, crease_split_exact_row(worker, neuron), worker->exact[vertex],
                  worker->size);
    int sign = fmpz_sgn(value);
    fmpz_clear(value);
    return sign;
}

bool crease_split_starved(const split_worker *worker, slong neuron, slong vertex, uint64_t tag)
{
    const split_space *space = &worker->plan->space;
    const crease_form *form = space->net.pre + neuron;
    bool at_infinity = space->kind == SPACE_ORTHANTS && tag & TAG_WALL_BITS;
    if (!at_infinity && !fmpq_is_zero(form->bias))
        return false;
    const uint64_t *zeros = worker_zeros(worker, vertex);
    for (slong k = 0; k < form->length; k++) {
        slong source = form->signal[k] - space->net.dim;
        if (source < 0)
            return false;
        if (!set_has(zeros, source) &&
            (worker->signs[source] > 0 || !fmpq_is_zero(space->net.slope + source)))
            return false;
    }
    return true;
}

/* The fixed direction, in units of 2^-20: positive, below 1, and otherwise unremarkable. */
static ulong direction(int k)
{
    return (1U << 19) + (crease_mix((uint64_t)k + 1) >> 45);
}

int crease_split_facing(split_worker *worker, slong neuron)
{
    int size = worker->size, start = worker->plan->space.kind != SPACE_CENTRAL;
    const double *row = worker->rows + worker->plan->place[neuron];
    double rate = 0;
    for (int k = start; k < size; k++)
        rate += row[k * LANES] * ((double)direction(k) * 0x1p-20);
    if (fabs(rate) > row[size * LANES]) /* the row's bound holds at any point of [-1, 1]^size */
        return rate > 0 ? TURN_POSITIVE : TURN_NEGATIVE;

    const fmpz *exact = crease_split_exact_row(worker, neuron);
    fmpz_t sum;
    fmpz_init(sum);
    for (int k = start; k < size; k++)
        fmpz_addmul_ui(sum, exact + k, direction(k));
    int sign = fmpz_sgn(sum);
    fmpz_clear(sum);
    for (int k = start; k < size && !sign; k++) /* ties go by the axes in turn */
        sign = fmpz_sgn(exact + k);
    return sign > 0 ? TURN_POSITIVE : TURN_NEGATIVE;
}
