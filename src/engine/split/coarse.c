/* Exact signs from machine integers, for networks with coarse weights.
 *
 * Such networks have many true zeros, which no ball can settle. But their integer rows are so short
 * that the doubles round to them, and a sign at a vertex is that of one small determinant. */
#include "engine/split/worker.h"

#include <math.h>

#include "exact/lanes/inline.h"

enum { MOST_COORDINATES = 6 };

typedef __int128 two_words;

typedef struct {
    int64_t at[MOST_COORDINATES];
    double norm;
} short_row;

/* No partial sum of a minor exceeds the product of its rows' 1-norms. This limit on that product
 * leaves a factor of 2 for its roundings. */
#define LARGEST_MINOR 0x1p126

/* The true row times `grid` is the maker's, in integers. The bound covers the product's rounding,
 * so each product is within 1/4 of its integer. */
INLINE bool round_row(short_row *row, const split_worker *worker, slong neuron, int size)
{
    const split_plan *plan = worker->plan;
    const fmpz unit = worker->maker->unit[neuron];
    if (COEFF_IS_MPZ(unit) || unit > WORD(1) << 53)
        return false;
    const double grid = (double)unit * plan->scale[neuron];
    const double *stored = worker->rows + plan->place[neuron];
    if (!(stored[size * LANES] * grid < 0.25 && grid > 0 && grid < 0x1p50))
        return false;
    row->norm = 0;
    EACH_BELOW (k, size) {
        const double product = stored[k * LANES] * grid;
        row->at[k] = (int64_t)(product + copysign(0.5, product));
        row->norm += fabs((double)row->at[k]);
    }
    return true;
}

INLINE bool facet_row(short_row *row, const split_worker *worker, slong slot, int size)
{
    if (slot >= worker->plan->space.walls)
        return round_row(row, worker, worker->slot_neuron[slot], size);
    EACH_BELOW (k, size)
        row->at[k] = wall_coefficient(worker, slot, k);
    row->norm = 2;
    return true;
}

/* `minors` has those of some rows, each under its set of columns. Returns the minor on `columns` of
 * these rows and one more, up to a sign that their number fixes. */
INLINE two_words expand(const two_words *minors, const short_row *row, unsigned columns, int size)
{
    two_words sum = 0;
    EACH_BELOW (k, size)
        if (columns >> k & 1)
            // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): add_row set these
            sum = minors[columns ^ 1U << k] * row->at[k] - sum;
    return sum;
}

/* Adds a row to `rank` independent ones, and returns whether they stay so. */
INLINE bool add_row(two_words *minors, const short_row *row, int rank, int size)
{
    bool independent = false;
    EACH_BELOW (high, 8)
        EACH_BELOW (low, 8) {
            const unsigned columns = (unsigned)(8 * high + low);
            if (columns < 1U << size && bit_count(columns) == rank + 1) {
                minors[columns] = expand(minors, row, columns, size);
                independent |= minors[columns] != 0;
            }
        }
    return independent;
}

INLINE int sign_at_vertex(const two_words *minors, const short_row *row, int size)
{
    const two_words determinant = expand(minors, row, (1U << size) - 1, size);
    return (determinant > 0) - (determinant < 0);
}

INLINE bool find_signs(uint64_t *tag, const split_worker *worker, const int32_t *neurons,
                       unsigned open, const uint64_t *on, slong words, int size)
{
    short_row asked[LANES], row;
    double largest = size; /* the chart's norm, or an asked row's, is the last factor */
    for (unsigned left = open; left; left &= left - 1) {
        if (!round_row(asked + lowest_bit(left), worker, neurons[lowest_bit(left)], size))
            return false;
        largest = FLINT_MAX(largest, asked[lowest_bit(left)].norm);
    }
    two_words minors[1 << MOST_COORDINATES];
    minors[0] = 1;
    slong slot = -1;
    EACH_BELOW (rank, size - 1) {
        do {
            slot = set_next(on, words, slot + 1);
            if (slot < 0 || !facet_row(&row, worker, slot, size) ||
                largest * row.norm > LARGEST_MINOR)
                return false;
        } while (!add_row(minors, &row, rank, size));
        largest *= row.norm;
    }
    EACH_BELOW (k, size)
        row.at[k] = (int64_t)worker->chart[k];
    const int forward = sign_at_vertex(minors, &row, size);
    for (; open; open &= open - 1) {
        const int sign = forward * sign_at_vertex(minors, asked + lowest_bit(open), size);
        *tag |= sign ? tag_side(lowest_bit(open), sign < 0) : 0;
    }
    return true;
}

/* With a constant size the minors are straight code. */
bool crease_split_coarse_signs(uint64_t *tag, const split_worker *worker, const int32_t *neurons,
                               unsigned open, const uint64_t *on, slong words)
{
    switch (worker->maker ? worker->size : 0) {
    case 3:
        return find_signs(tag, worker, neurons, open, on, words, 3);
    case 4:
        return find_signs(tag, worker, neurons, open, on, words, 4);
    case 5:
        return find_signs(tag, worker, neurons, open, on, words, 5);
    case MOST_COORDINATES:
        return find_signs(tag, worker, neurons, open, on, words, MOST_COORDINATES);
    default:
        return false;
    }
}
