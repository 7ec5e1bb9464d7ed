/* Ball arithmetic: rows, their values at vertices, and new vertices, each with a proved radius.
 *
 * Let u = 2^-53 and epsilon = 2u. True vertices are scaled by the chart, so they lie in
 * [-1, 1]^size; computed ones stay within 1 + 2^-20 of 0. */
#ifndef CREASE_ENGINE_SPLIT_KERNEL_BALLS_H
#define CREASE_ENGINE_SPLIT_KERNEL_BALLS_H

#include <math.h>

/* Makes worker->live the set of the terms that count under the current signs. */
INLINE void mark_live_terms(split_worker *worker, const split_block *block)
{
    const int8_t *signs = worker->signs;
    const split_term *terms = block->terms;
    for (slong first = 0, total = block->term_count; first < total; first += 64) {
        uint64_t live = 0;
        for (slong t = FLINT_MIN(total, first + 64) - 1; t >= first; t--)
            live = 2 * live + (signs[terms[t].neuron] == terms[t].side);
        worker->live[(size_t)first / 64] = live;
    }
}

/* Runs the next statement with `term` set to each of a block's terms that is in worker->live. */
#define EACH_LIVE_TERM(term, worker, block)                                                        \
    for (slong first_ = 0, (term) = 0; first_ < (block)->term_count; first_ += 64)                 \
        for (uint64_t left_ = (worker)->live[(size_t)first_ / 64];                                 \
             left_ && ((term) = first_ + lowest_bit(left_), true); left_ &= left_ - 1)

/* Computes the rows of `group` blocks, which share the live terms. A row r is
 * stored with a bound e >= |r - true row|_1 + gamma |r|_1, with a factor of nearly 2 to spare.
 *
 * For r = sum of w_t r_t over T terms, the weights' rounding and the sum's lose at most
 * (T + 1) u |w_t| |r_t|_1 a term, which the gamma part of e_t covers; so sum |w_t| e_t bounds the
 * distance. The factor to spare absorbs the roundings in computing the bounds themselves. */
INLINE void make_rows(double *made, const split_worker *worker, const split_block *blocks,
                      int group, int size)
{
    const split_plan *plan = worker->plan;
    lanes sum[2][SPLIT_MAX_SIZE], error[2];
    EACH_BELOW (g, group) {
        error[g] = lanes_load(blocks[g].floor);
        EACH_BELOW (k, size)
            sum[g][k] = lanes_all(0);
    }
    EACH_LIVE_TERM (term, worker, blocks) {
        const double *source = worker->rows + blocks->terms[term].place;
        EACH_BELOW (g, group) {
            lanes weight = lanes_load(blocks[g].weights + term * LANES);
            EACH_BELOW (k, size)
                sum[g][k] = lanes_fma(weight, lanes_all(source[k * LANES]), sum[g][k]);
            error[g] = lanes_fma(lanes_abs(weight), lanes_all(source[size * LANES]), error[g]);
        }
    }
    EACH_BELOW (g, group) {
        double *rows = made + g * (size + 1) * LANES;
        lanes norm = lanes_all(0);
        EACH_BELOW (k, size) {
            lanes_store(rows + k * LANES, sum[g][k]);
            norm = lanes_add(norm, lanes_abs(sum[g][k]));
        }
        lanes_store(rows + size * LANES, lanes_fma(norm, lanes_all(plan->gamma), error[g]));
    }
}

/* Two blocks at a time hide the latency of the sums, where the registers hold them. If `marked`,
 * worker->live is right for all of them already. */
INLINE void make_layer(split_worker *worker, const split_layer *layer, double *rows, bool marked,
                       int size)
{
    const split_block *blocks = layer->blocks;
    const bool pairs = __builtin_constant_p(size) && 3 * (size + 1) <= LANES_IN_REGISTERS;
    const slong end = whole_lanes(layer->width) / LANES, stride = (size + 1) * LANES;
    for (slong b = 0; b < end; b++) {
        if (!marked && !blocks[b].same_terms)
            mark_live_terms(worker, blocks + b);
        if (pairs && b + 1 < end && blocks[b + 1].same_terms) {
            make_rows(rows + b * stride, worker, blocks + b, 2, size);
            b++;
        } else {
            make_rows(rows + b * stride, worker, blocks + b, 1, size);
        }
    }
}

OUT_OF_LINE void make_any_layer(split_worker *worker, const split_layer *layer, double *rows)
{
    if (worker->size == 3)
        make_layer(worker, layer, rows, false, 3);
    else if (worker->size == 4)
        make_layer(worker, layer, rows, false, 4);
    else
        make_layer(worker, layer, rows, false, worker->size);
}

/* The first layer's rows never change, so they are made once. */
INLINE void make_first_layer(split_worker *worker)
{
    const split_layer *first = worker->plan->layers;
    if (worker->plan->space.net.layers > 0 && worker->layer_epoch[0] == 0) {
        make_any_layer(worker, first, worker->rows + first->place);
        worker->layer_epoch[0] = 1;
    }
}

/* Copies a layer's rows to their places in the worker's table, where their readers look. */
INLINE void send_rows_home(split_worker *worker, const split_layer *layer, const double *rows,
                           int size)
{
    for (size_t i = 0; i < (size_t)layer->width; i++) {
        const double *from = rows + i / LANES * (size_t)(size + 1) * LANES + i % LANES;
        double *to = worker->rows + worker->plan->place[layer->neurons[i]];
        EACH_BELOW (k, size + 1)
            to[k * LANES] = from[k * LANES];
    }
}

INLINE void load_rows(lanes *row, const double *rows, int size)
{
    row[0] = lanes_load(rows);
    EACH_BELOW (k, size - 1)
        row[k + 1] = lanes_load(rows + (k + 1) * LANES);
}

INLINE lanes value_at(const lanes *row, const double *point, int size)
{
    lanes value = lanes_mul(row[0], lanes_all(point[0]));
    EACH_BELOW (k, size - 1)
        value = lanes_fma(row[k + 1], lanes_all(point[k + 1]), value);
    return value;
}

/* The coordinates of a cone's vertices, and radii that serve for all of them. */
typedef struct {
    double radii[SPLIT_MAX_SIZE];
    const double **points;
} cone_points;

/* The radius of value_at for a point known to within `radii`: sum |r_k| radii_k + e. The gamma part
 * of e covers the roundings of the value and of this sum. */
INLINE lanes value_radius(const lanes *row, lanes error, const double *radii, int size)
{
    lanes radius = error;
    EACH_BELOW (k, size)
        radius = lanes_fma(lanes_abs(row[k]), lanes_all(radii[k]), radius);
    return radius;
}

/* The tag bits of those of the first `width` lanes whose balls exclude zero. */
INLINE uint64_t certain_signs(lanes value, lanes radius, int width)
{
    const lanes negated = lanes_sub(lanes_all(0), radius);
    return lanes_greater_first(value, radius, width) | lanes_greater_first(negated, value, width)
                                                           << TAG_NEGATIVE;
}

/* Where a neuron crosses an edge from a to b: at a + t (b - a), with t known to within `doubt`.
 * from_a is 1 - t + doubt, and from_b is t + doubt. */
typedef struct {
    lanes t, doubt, from_a, from_b;
} crossing;

/* Let the true values at the ends be P and -Q, with |p - P| <= e and |q - Q| <= f, and T = P / (P +
 * Q). Then t - T = ((p - P)(1 - T) - (q - Q) T) / (p + q). That is at most c = max(e, f) / (p + q)
 * in size; putting this back in, at most ((1 - t) e + t f) / (p + q) + c^2; and at most 1 anyway.
 * A term far below any radius keeps the divisor positive. */
INLINE crossing find_crossing(const split_probe *a, const split_probe *b, int lane)
{
    double p = fabs(a->value[lane]), q = fabs(b->value[lane]);
    double e = a->radius[lane], f = b->radius[lane], inverse = 1 / (p + q + 0x1p-1000);
    double t = p * inverse, rest = q * inverse, crude = (e > f ? e : f) * inverse;
    double doubt = (rest * e + t * f) * inverse + crude * crude;
    doubt = doubt < 1 ? doubt : 1;
    return (crossing){lanes_all(t), lanes_all(doubt), lanes_all(rest + doubt),
                      lanes_all(t + doubt)};
}

/* Interpolates `width` linear forms, each with its radii `gap` doubles on, and returns the signs
 * that are certain. With true values A and B,
 * the error is (1 - T)(a - A) + T (b - B) + (t - T)(b - a), and rounding.
 *
 * If a form and its computed values are at most M, rounding costs under 14 u M in the value (4 u in
 * t and u each in the difference and the product, all times 2M, and u M in the sum). The radius is
 * a sum of positive terms that meet under 20 roundings, which costs 40 u M if it is below 2M; a
 * larger one is right anyway. So `floor` must be 64 u M. */
INLINE uint64_t interpolate(double *result, const double *a, const double *b, slong gap,
                            crossing at, lanes floor, int width)
{
    const lanes start = lanes_load(a), step = lanes_sub(lanes_load(b), start);
    const lanes value = lanes_fma(at.t, step, start);
    lanes radius = lanes_fma(at.from_a, lanes_load(a + gap), floor);
    radius = lanes_fma(at.from_b, lanes_load(b + gap), radius);
    radius = lanes_fma(at.doubt, lanes_abs(step), radius);
    lanes_store_first(result, value, width);
    lanes_store_first(result + gap, radius, width);
    return certain_signs(value, radius, width);
}

/* A positive multiple of lane `other`'s value where `lane` crosses an edge, which needs no
 * division: |P_a| Q_b + |P_b| Q_a, for the two lanes' true values P and Q at the ends. Rounding
 * loses under 2u of the products' sizes in the value, and 4u of the radius. */
INLINE double value_at_crossing(double *radius, const split_probe *a, const split_probe *b,
                                int lane, int other, double epsilon)
{
    const double p_a = fabs(a->value[lane]), p_b = fabs(b->value[lane]);
    const double reach_a = fabs(a->value[other]) + a->radius[other];
    const double reach_b = fabs(b->value[other]) + b->radius[other];
    const double from_a = p_a * b->value[other], from_b = p_b * a->value[other];
    const double moved = (a->radius[lane] * reach_b + p_a * b->radius[other]) +
                         (b->radius[lane] * reach_a + p_b * a->radius[other]);
    *radius = moved + (4 * epsilon * (moved + fabs(from_a) + fabs(from_b)) + SPLIT_TINY);
    return from_a + from_b;
}

/* The floor for coordinates, and for the values of rows: M is 2, or twice a row's norm and bound.
 */
INLINE lanes coordinate_floor(const split_worker *worker)
{
    return lanes_all(64 * worker->plan->epsilon);
}

INLINE lanes value_floor(const split_worker *worker, const double *rows, int size)
{
    lanes norm = lanes_load(rows + size * LANES);
    EACH_BELOW (k, size)
        norm = lanes_add(norm, lanes_abs(lanes_load(rows + k * LANES)));
    return lanes_mul(norm, coordinate_floor(worker));
}

#endif
