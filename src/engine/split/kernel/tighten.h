/* Bounds on rows that do not grow with depth.
 *
 * make_rows adds up the errors of a neuron's sources as if none could cancel, and so loses a bit or
 * two in each layer. Here they are followed jointly, as an ellipsoid, through the weights as they
 * are. Fix a point of [-1, 1]^size, and let d list the errors there of the rows of a layer's
 * members: the live neurons, so far, that a later layer reads. The invariant is
 *
 *     (y . d)^2 <= total * y' S C S y   for every y,
 *
 * for the layer's matrix C, its diagonal matrix of scales S, and the number `total` of neurons that
 * have been members. A new member has the error w . d + h, where |h| <= own is its rounding and
 * what it takes from sources that are not members. By Cauchy and Schwarz the invariant then holds
 * for the covariance that the errors would have if each h were independent, of variance own^2. */
#ifndef CREASE_ENGINE_SPLIT_KERNEL_TIGHTEN_H
#define CREASE_ENGINE_SPLIT_KERNEL_TIGHTEN_H

#include <string.h>

#include "engine/split/kernel/balls.h"

/* The rows of a product that are summed at once. It divides LANES. */
enum { TILE_ROWS = 4 };

/* The members that a layer adds, as combinations of the members before. */
typedef struct {
    slong count, stride;
    double *weights; /* a row for each old member; scaled on both sides */
    double *own;     /* scaled */
} transition;

INLINE double row_norm(const double *row, int size)
{
    double norm = 0;
    for (int k = 0; k < size; k++)
        norm += fabs(row[k * LANES]);
    return norm;
}

/* result = left' * right, for `inner` rows of each. result has right's stride. If `lower`, it is
 * filled only up to the diagonal. */
static void multiply_transposed(double *result, const double *left, slong left_stride, slong rows,
                                const double *right, slong stride, slong inner, bool lower)
{
    for (slong r = 0; r < rows; r += TILE_ROWS)
        for (slong c = 0; c < (lower ? r + TILE_ROWS : stride); c += LANES) {
            lanes sum[TILE_ROWS];
            EACH_BELOW (k, TILE_ROWS)
                sum[k] = lanes_all(0);
            for (slong s = 0; s < inner; s++) {
                lanes column = lanes_load(right + s * stride + c);
                EACH_BELOW (k, TILE_ROWS)
                    sum[k] = lanes_fma(lanes_all(left[s * left_stride + r + k]), column, sum[k]);
            }
            EACH_BELOW (k, TILE_ROWS)
                lanes_store(result + (r + k) * stride + c, sum[k]);
        }
}

/* Weighs the live terms of a block, for those of its lanes that are the next members of
 * `next`. A member's scale is its deviation if no errors cancel, so that no entry of C exceeds 1.
 * A source that is a member adds to `own` only the roundings of its term: in the row's sum, in the
 * weight, and in scaling the weight. */
INLINE void weigh_block(transition *step, split_covariance *next, const split_worker *worker,
                        const split_covariance *last, const split_block *block,
                        const int32_t *neurons, lanes own)
{
    const int32_t *member = worker->member;
    lanes spread = lanes_all(0);
    EACH_LIVE_TERM (t, worker, block) {
        const slong s = member[block->terms[t].neuron];
        const lanes weight = lanes_abs(lanes_load(block->weights + t * LANES));
        const double error = worker->rows[block->terms[t].place + worker->size * LANES];
        own = lanes_fma(weight, lanes_all(s < 0 ? error : last->members[s].rounding), own);
        spread = lanes_fma(weight, lanes_all(s < 0 ? 0 : last->members[s].deviation), spread);
    }
    double scales[LANES], inverses[LANES], owns[LANES];
    lanes_store(scales, lanes_add(spread, own));
    const lanes inverse = lanes_div(lanes_all(1), lanes_load(scales));
    lanes_store(inverses, inverse);
    lanes_store(owns, lanes_mul(own, inverse));
    int chosen[LANES], found = 0;
    for (int lane = 0; lane < LANES && step->count + found < next->fresh; lane++)
        if (neurons[lane] == next->members[step->count + found].neuron)
            chosen[found++] = lane;
    for (int k = 0; k < found; k++) {
        next->members[step->count + k].scale = scales[chosen[k]];
        step->own[step->count + k] = owns[chosen[k]];
    }
    EACH_LIVE_TERM (t, worker, block) {
        const slong s = member[block->terms[t].neuron];
        if (s < 0)
            continue;
        double scaled[LANES], *to = step->weights + s * step->stride + step->count;
        lanes_store(scaled, lanes_mul(lanes_mul(lanes_load(block->weights + t * LANES),
                                                lanes_all(last->members[s].scale)),
                                      inverse));
        for (int k = 0; k < found; k++)
            to[k] = scaled[chosen[k]];
    }
    step->count += found;
}

static transition weigh_layer(split_covariance *next, split_worker *worker,
                              const split_covariance *last, const split_layer *layer,
                              const double *extra)
{
    const slong stride = whole_lanes(next->fresh);
    const size_t bytes = (size_t)((last->count + 1) * stride) * sizeof(double);
    double *own = memset(arena_take(&worker->arena, bytes), 0, bytes);
    transition step = {0, stride, own + stride, own};
    for (slong s = 0; s < last->count; s++)
        worker->member[last->members[s].neuron] = (int32_t)s;
    for (slong b = 0; step.count < next->fresh; b++) {
        if (!layer->blocks[b].same_terms)
            mark_live_terms(worker, layer->blocks + b);
        weigh_block(&step, next, worker, last, layer->blocks + b, layer->neurons + b * LANES,
                    extra ? lanes_load(extra + b * LANES) : lanes_all(SPLIT_TINY));
    }
    for (slong s = 0; s < last->count; s++)
        worker->member[last->members[s].neuron] = -1;
    return step;
}

/* With A the weights and m old members, the new matrix has the blocks A'CA + own^2, CA and C. The
 * scales keep |A|' sqrt(diag C) within 1, so rounding moves an entry by under (2m + 8) u. Adding
 * twice that, times the number of members, to the diagonal outweighs it for every y. */
static void fill_covariance(split_covariance *next, split_worker *worker,
                            const split_covariance *last, const transition *step)
{
    const slong fresh = next->fresh, stride = step->stride, wide = next->stride;
    double *mixed =
        arena_take(&worker->arena, (size_t)((last->stride + stride) * stride) * sizeof(double));
    double *inner = mixed + last->stride * stride, *matrix = next->matrix;
    multiply_transposed(mixed, last->matrix, last->stride, last->count, step->weights, stride,
                        last->count, false);
    multiply_transposed(inner, step->weights, stride, fresh, mixed, stride, last->count, true);
    const double slack = (double)(next->count * (2 * last->count + 8)) * worker->plan->epsilon;
    for (slong i = 0; i < fresh; i++) {
        for (slong j = 0; j < i; j++)
            matrix[i * wide + j] = matrix[j * wide + i] = inner[i * stride + j];
        matrix[i * wide + i] = inner[i * stride + i] + step->own[i] * step->own[i] + slack;
    }
    for (slong i = fresh; i < next->count; i++) {
        const slong s = next->members[i].was;
        for (slong j = 0; j < fresh; j++)
            matrix[i * wide + j] = matrix[j * wide + i] = mixed[s * stride + j];
        for (slong j = fresh; j < next->count; j++)
            matrix[i * wide + j] = last->matrix[s * last->stride + next->members[j].was];
        matrix[i * wide + i] += slack;
    }
}

/* Takes the ellipsoid through a layer whose signs are all known, and lowers its members' bounds.
 * `own` has a factor of 2 to spare, as make_rows requires, and the bounds inherit it. Unless
 * it is NULL, `extra` has a further error, of at least SPLIT_TINY, for each lane of the layer. */
static void follow_layer(split_worker *worker, slong layer, const double *extra)
{
    const split_plan *plan = worker->plan;
    const crease_arena mark = worker->arena;
    split_covariance *next = crease_split_choose_members(worker, layer);
    const transition step = weigh_layer(next, worker, next - 1, plan->layers + layer, extra);
    fill_covariance(next, worker, next - 1, &step);
    const double reach = sqrt((double)next->total);
    for (slong i = 0; i < next->count; i++) {
        split_member *member = next->members + i;
        member->deviation = member->scale * sqrt(next->matrix[i * next->stride + i]);
        if (i >= next->fresh)
            continue;
        double *row = worker->rows + plan->place[member->neuron];
        double *error = row + worker->size * LANES, norm = row_norm(row, worker->size);
        const double bound = reach * member->deviation + plan->gamma * norm;
        *error = bound < *error ? bound : *error;
        member->rounding = plan->gamma * (norm + *error);
    }
    worker->arena = mark;
}

/* Makes the rows of all the plan's layers up to `layer` from sources with tight bounds. */
OUT_OF_LINE void tighten(split_worker *worker, slong layer)
{
    for (; worker->tight < layer; worker->tight++) {
        follow_layer(worker, worker->tight, NULL);
        const split_layer *next = worker->plan->layers + worker->tight + 1;
        make_any_layer(worker, next, worker->rows + next->place);
    }
}

#endif
