/* One layer of a relaxation, in affine arithmetic over lanes.
 *
 * At each point x there are noise symbols in [-1, 1], shared by all signals, such that each signal
 * is within e of V . t, where t = (1, x, symbols). Its mass m is the sum of the |V_c|, those of x
 * times `reach`, so that m bounds the terms of V . t together. The error column of a finished
 * signal holds at least e + gamma m.
 *
 * With u = 2^-53, gamma is 2u (fan-in + columns + 16). So it is twice what any one sum below can
 * lose relative to its terms, the rounding of the weights included, and the other half pays for
 * computing the bounds themselves. Masses and the reach stay below 2^103, so nothing overflows, and
 * all that underflow can lose in a signal is below RELAX_TINY. */
#ifndef CREASE_ANALYSIS_RELAX_KERNEL_H
#define CREASE_ANALYSIS_RELAX_KERNEL_H

#include <math.h>
#include <string.h>

#include "analysis/relax/layout.h"

INLINE void list_terms(relax_worker *worker, const relax_block *block, slong stride)
{
    slong count = 0;
    for (slong t = 0; t < block->term_count; t++) {
        size_t source = (size_t)block->sources[t];
        worker->terms[count] = (relax_term){
            (size_t)t * LANES, worker->values + source / LANES * (size_t)stride + source % LANES};
        count += worker->active[source];
    }
    worker->term_count = count;
}

/* Sums `count` columns from c on. The first take the bias, and bring the error column along. */
INLINE void combine_columns(double *values, const relax_worker *worker, const relax_block *block,
                            slong c, int count, bool first, double gamma)
{
    const lanes bias = lanes_load(block->bias);
    lanes sums[2 * COLUMNS_AT_ONCE];
    lanes error = lanes_fma(lanes_abs(bias), lanes_all(gamma), lanes_all(RELAX_TINY));
    EACH_BELOW (k, count)
        sums[k] = k == 0 && first ? bias : lanes_all(0);
    const double *all_weights = block->weights;
    const relax_term *end = worker->terms + worker->term_count;
    for (const relax_term *term = worker->terms; term < end; term++) {
        const lanes weights = lanes_load(all_weights + term->place);
        const double *from = term->values + c * LANES;
        EACH_BELOW (k, count)
            sums[k] = lanes_fma(weights, lanes_all(from[k * LANES]), sums[k]);
        if (first)
            error = lanes_fma(lanes_abs(weights), lanes_all(term->values[COLUMN_ERROR]), error);
    }
    EACH_BELOW (k, count)
        lanes_store(values + (c + k) * LANES, sums[k]);
    if (first)
        lanes_store(values, lanes_mul(error, lanes_all(1 + gamma)));
}

/* More sums at a time hide their latency, where the registers hold them. Returns the next column.
 */
INLINE slong combine_from(double *values, const relax_worker *worker, const relax_block *block,
                          slong c, bool first, double gamma)
{
    if (LANES_IN_REGISTERS > 2 * COLUMNS_AT_ONCE && !block->inputs_only &&
        worker->columns - c > COLUMNS_AT_ONCE) {
        combine_columns(values, worker, block, c, 2 * COLUMNS_AT_ONCE, first, gamma);
        return c + 2 * COLUMNS_AT_ONCE;
    }
    combine_columns(values, worker, block, c, COLUMNS_AT_ONCE, first, gamma);
    return c + COLUMNS_AT_ONCE;
}

/* The inputs' own columns are the identity, so what reads them alone gets its weights. */
INLINE void copy_weights(double *values, const relax_worker *worker, const relax_block *block)
{
    const slong from = COLUMN_CONSTANT + COLUMNS_AT_ONCE;
    for (slong c = from; c < worker->columns; c++)
        lanes_store(values + c * LANES, lanes_all(0));
    for (slong t = 0; t < block->term_count; t++)
        lanes_store(values + (COLUMN_INPUTS + block->sources[t]) * LANES,
                    lanes_load(block->weights + t * LANES));
}

/* z = b + sum of w y. Its error is at most the sum of |w| (e + gamma m), and gamma |b|. */
INLINE void combine(double *values, const relax_worker *worker, const relax_block *block,
                    double gamma)
{
    slong c = combine_from(values, worker, block, COLUMN_CONSTANT, true, gamma);
    if (block->inputs_only)
        copy_weights(values, worker, block);
    while (!block->inputs_only && c < worker->columns)
        c = combine_from(values, worker, block, c, false, gamma);
}

INLINE lanes sum_of_sizes(const double *values, slong from, slong to)
{
    lanes sum = lanes_all(0);
    for (slong c = from; c < to; c++)
        sum = lanes_add(sum, lanes_abs(lanes_load(values + c * LANES)));
    return sum;
}

/* The affine part is extreme at the points. `slack` is how far z can be from what is found. */
INLINE void find_ranges(double *low, double *high, const double *values, const relax_worker *worker,
                        slong dim, lanes slack)
{
    for (slong j = 0; j < dim; j++)
        slack = lanes_fma(lanes_abs(lanes_load(values + (COLUMN_INPUTS + j) * LANES)),
                          lanes_all(worker->blur[j]), slack);
    lanes least = lanes_all(INFINITY), most = lanes_all(-INFINITY);
    const crease_ball *point = worker->points;
    for (slong p = 0; p < worker->point_count; p++, point += dim) {
        lanes value = lanes_load(values + COLUMN_CONSTANT * LANES);
        for (slong j = 0; j < dim; j++)
            value = lanes_fma(lanes_load(values + (COLUMN_INPUTS + j) * LANES),
                              lanes_all(point[j].middle), value);
        least = lanes_min(least, value);
        most = lanes_max(most, value);
    }
    lanes_store(low, lanes_sub(least, slack));
    lanes_store(high, lanes_add(most, slack));
}

/* The activation with slope a is a z + (1 - a) relu(z). For z from low < 0 to high > 0 and any
 * share in [0, 1], relu(z) - share z runs from 0 to the larger of -share low and (1 - share) high.
 * Returns the factor on z, and sets *noise to the middle of the rest, which is also its radius. A
 * neuron that barely crosses zero gets a share of 0 or 1, and is not worth a symbol. */
INLINE double straighten(double *noise, bool *slight, double low, double high, double slope,
                         double gamma)
{
    double share = high / (high - low);
    *slight = share < 0x1p-10 || share > 1 - 0x1p-10;
    if (*slight)
        share = share > 0.5;
    double left = -share * low, right = (1 - share) * high;
    *noise = (1 - slope) * (left > right ? left : right) * (0.5 + gamma);
    return slope + (1 - slope) * share;
}

typedef struct {
    double factor[LANES], shift[LANES], error[LANES], noise[LANES];
    unsigned symbols; /* the lanes that get a new one, with their noise as its coefficient */
} activation;

/* The largest that a row's inputs can make it, for directions in the unit ball. What the squares
 * lose by underflow is below the root's last term. */
INLINE void find_steepness(double *steepness, const double *values, slong dim, crease_norm norm)
{
    lanes most = lanes_all(0);
    for (slong c = COLUMN_INPUTS; c < COLUMN_INPUTS + dim; c++) {
        const lanes size = lanes_abs(lanes_load(values + c * LANES));
        most = norm == CREASE_NORM_1   ? lanes_max(most, size)
               : norm == CREASE_NORM_2 ? lanes_fma(size, size, most)
                                       : lanes_add(most, size);
    }
    lanes_store(steepness, most);
    for (int k = 0; norm == CREASE_NORM_2 && k < LANES; k++)
        steepness[k] = sqrt(steepness[k] + RELAX_TINY);
}

/* An open neuron multiplies a derivative or a gap, of size at most `high`, by something between 1
 * and its slope. */
INLINE double average_slopes(double *noise, double high, double slope, double gamma)
{
    *noise = (1 - slope) * high * (0.5 + gamma);
    return (1 + slope) / 2;
}

INLINE int sign_of_neuron(const relax_worker *worker, slong i)
{
    if (i < worker->settled)
        return worker->signs[i] > 0 ? 1 : -1;
    return worker->ranges[i].high <= 0 ? -1 : worker->ranges[i].low >= 0;
}

/* Returns the gaps whose two neurons are both on, sets those where they may not agree, and makes
 * `high` a bound on the size. */
INLINE unsigned sort_gaps(unsigned *open, const double *low, double *high,
                          const relax_worker *worker, const relax_block *block)
{
    unsigned positive = *open = 0;
    for (slong k = 0; k < block->count; k++) {
        const slong *neurons = block->gaps[k].neurons;
        const int sum = sign_of_neuron(worker, neurons[0]) + sign_of_neuron(worker, neurons[1]);
        positive |= (unsigned)(sum == 2) << k;
        *open |= (unsigned)(sum > -2 && sum < 2) << k;
        high[k] = -low[k] > high[k] ? -low[k] : high[k];
    }
    return positive;
}

/* `low` is NULL for derivatives and gaps. */
INLINE void relax_lanes(activation *act, bool *active, const relax_block *block, unsigned open,
                        const double *low, const double *high, slong room, double gamma)
{
    for (; open; open &= open - 1) {
        const int k = __builtin_ctz(open);
        bool slight = false;
        act->factor[k] =
            low ? straighten(act->noise + k, &slight, low[k], high[k], block->slope[k], gamma)
                : average_slopes(act->noise + k, high[k], block->slope[k], gamma);
        act->shift[k] = low ? act->noise[k] : 0;
        active[k] = true;
        if (!slight && room-- > 0)
            act->symbols |= 1U << k;
        else
            act->error[k] = fabs(act->noise[k]);
    }
}

/* `size` is (1 + |a|) (m + e). The new mass is below 5 size, and the roundings of the slope, the
 * factor and the products lose less than 3 gamma size. */
INLINE void activate(double *values, slong columns, const activation *act, lanes size, double gamma)
{
    const lanes factor = lanes_load(act->factor);
    lanes error = lanes_fma(size, lanes_all(8 * gamma), lanes_all(RELAX_TINY));
    error = lanes_add(error, lanes_load(act->error));
    lanes_store(values, lanes_fma(lanes_abs(factor), lanes_load(values), error));
    double *constant = values + COLUMN_CONSTANT * LANES;
    lanes_store(constant, lanes_fma(factor, lanes_load(constant), lanes_load(act->shift)));
    for (slong c = COLUMN_INPUTS; c < columns; c++)
        lanes_store(values + c * LANES, lanes_mul(factor, lanes_load(values + c * LANES)));
}

INLINE bool pass_block(const crease_relaxation *relaxation, relax_worker *worker, slong b,
                       slong *columns, bool settled)
{
    const relax_block *block = relaxation->blocks + b;
    const slong dim = relaxation->net->dim, symbols = COLUMN_INPUTS + dim;
    const double gamma = relaxation->gamma;
    double *values = worker->values + b * relaxation->stride, low[LANES], high[LANES];
    bool *active = worker->active + b * LANES;
    for (slong c = worker->columns; c < worker->used[b]; c++)
        lanes_store(values + c * LANES, lanes_all(0));
    worker->used[b] = worker->columns;
    combine(values, worker, block, gamma);

    lanes steepness = sum_of_sizes(values, COLUMN_INPUTS, symbols);
    lanes doubt = lanes_add(lanes_load(values), sum_of_sizes(values, symbols, worker->columns));
    lanes extent = lanes_add(lanes_fma(steepness, lanes_all(worker->reach), doubt),
                             sum_of_sizes(values, COLUMN_CONSTANT, COLUMN_INPUTS));
    lanes size = lanes_fma(lanes_abs(lanes_load(block->slope)), extent, extent);
    if (lanes_greater(lanes_all(RELAX_HUGE), size) != (1U << LANES) - 1) {
        worker->used[b] += COLUMNS_AT_ONCE - 1; /* an infinite weight has spoilt the padding */
        return false;
    }
    unsigned positive = 0, open = 0;
    const bool hidden = block->first < relaxation->net->neurons;
    doubt = lanes_fma(extent, lanes_all(4 * gamma), doubt);
    if (settled) {
        for (slong k = 0; k < block->count; k++)
            positive |= (unsigned)(worker->signs[block->first + k] > 0) << k;
    } else if (relaxation->of_slopes) {
        for (slong k = 0; hidden && k < block->count; k++) {
            positive |= (unsigned)(worker->signs[block->first + k] > 0) << k;
            open |= (unsigned)(worker->signs[block->first + k] == 0) << k;
        }
        find_steepness(high, values, open ? dim : 0, relaxation->norm);
        lanes_store(high, lanes_add(lanes_load(high), doubt));
    } else {
        find_ranges(low, high, values, worker, dim, doubt);
        for (slong k = 0; k < block->count; k++)
            worker->ranges[block->first + k] = (crease_interval){low[k], high[k]};
        positive = lanes_greater(lanes_load(high), lanes_all(0)) & ((1U << block->count) - 1);
        open = positive & lanes_greater(lanes_all(0), lanes_load(low));
        if (block->gaps)
            positive = sort_gaps(&open, low, high, worker, block);
    }
    if (!hidden)
        return true;

    activation act;
    lanes_store(act.shift, lanes_all(0));
    lanes_store(act.error, lanes_all(0));
    act.symbols = 0;
    EACH_BELOW (k, LANES) {
        const double factors[] = {block->slope[k], 1};
        act.factor[k] = factors[positive >> k & 1];
        active[k] = (positive | block->leaky) >> k & 1;
    }
    relax_lanes(&act, active, block, open, relaxation->of_slopes || block->gaps ? NULL : low, high,
                symbols + relaxation->symbols - *columns, gamma);
    activate(values, worker->columns, &act, size, gamma);
    for (; act.symbols; act.symbols &= act.symbols - 1) {
        const int k = __builtin_ctz(act.symbols);
        values[*columns * LANES + k] = act.noise[k];
        worker->origins[*columns - symbols] =
            relaxation->places[dim + (block->gaps ? block->gaps[k].neurons[0] : block->first + k)];
        worker->used[b] = ++*columns;
    }
    return true;
}

static bool pass_layer(const crease_relaxation *relaxation, relax_worker *worker, slong layer,
                       bool settled)
{
    slong columns = worker->columns;
    for (slong b = relaxation->first_block[layer]; b < relaxation->first_block[layer + 1]; b++) {
        if (!relaxation->blocks[b].same_sources)
            list_terms(worker, relaxation->blocks + b, relaxation->stride);
        if (!pass_block(relaxation, worker, b, &columns, settled))
            return false;
    }
    worker->columns = columns;
    return true;
}

#endif
