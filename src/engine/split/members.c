/* Which neurons' errors are followed jointly; see kernel/tighten.h. */
#include "engine/split/worker.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"

/* The doubles that a worker's matrices may take in all. Leaving a neuron out is safe. */
enum { MATRIX_ROOM = 1 << 23 };

static void start_covariances(split_worker *worker)
{
    const crease_net *net = &worker->plan->space.net;
    worker->covariances = crease_alloc(net->layers + 1, sizeof(split_covariance));
    worker->member = crease_alloc(net->neurons + 1, sizeof(int32_t));
    memset(worker->member, -1, (size_t)(net->neurons + 1) * sizeof(int32_t));
}

split_covariance *crease_split_choose_members(split_worker *worker, slong layer)
{
    const split_plan *plan = worker->plan;
    const crease_net *net = &plan->space.net;
    if (!worker->covariances)
        start_covariances(worker);
    split_covariance *next = worker->covariances + layer + 1;
    const split_covariance *last = next - 1;
    const split_layer *own = plan->layers + layer;
    const slong most = (slong)sqrt((double)MATRIX_ROOM / (double)net->layers);
    next->members = crease_reserve(next->members, &next->member_capacity,
                                   FLINT_MIN(most, own->width + last->count), sizeof(split_member));
    slong count = 0;
    for (slong k = 0; k < own->width && count < most; k++) {
        const int32_t neuron = own->neurons[k];
        next->members[count].neuron = neuron;
        count += (plan->last_reader[neuron] > layer) & worker_passes_on(worker, neuron);
    }
    next->fresh = count;
    for (slong s = 0; s < last->count && count < most; s++)
        if (plan->last_reader[last->members[s].neuron] > layer) {
            next->members[count] = last->members[s];
            next->members[count++].was = (int32_t)s;
        }
    next->count = count;
    next->total = last->total + next->fresh;
    next->stride = whole_lanes(count);
    next->matrix =
        crease_reserve(next->matrix, &next->matrix_capacity, count * next->stride, sizeof(double));
    return next;
}

void crease_split_free_members(split_worker *worker)
{
    for (slong l = 0; worker->covariances && l <= worker->plan->space.net.layers; l++) {
        flint_free(worker->covariances[l].members);
        flint_free(worker->covariances[l].matrix);
    }
    flint_free(worker->covariances);
    flint_free(worker->member);
}
