/* The least of several outputs is at most any weighted mean of them. Good weights solve a game
 * against the points of the relaxation, and are guessed from the points that beat earlier ones. */
#include "analysis/relax/layout.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"

enum { MAX_OUTPUTS = 32, MAX_ROUNDS = 12 };

typedef struct {
    const crease_relaxation *relaxation;
    relax_worker *worker;
    slong count;
    const double *values[MAX_OUTPUTS];
} game;

/* Replaces the mixture's columns by the t at which it is largest, and returns that largest value.
 */
static double move_to_peak(double *mixture, const game *self)
{
    const relax_worker *worker = self->worker;
    const slong dim = self->relaxation->net->dim;
    double *rates = mixture + COLUMN_INPUTS, peak = -INFINITY;
    const crease_ball *best = worker->points;
    for (slong p = 0; p < worker->point_count; p++) {
        const crease_ball *point = worker->points + p * dim;
        double value = 0;
        for (slong j = 0; j < dim; j++)
            value += rates[j] * point[j].middle;
        best = value > peak ? point : best;
        peak = value > peak ? value : peak;
    }
    for (slong j = 0; j < dim; j++) {
        peak += fabs(rates[j]) * worker->blur[j];
        rates[j] = best[j].middle + copysign(worker->blur[j], rates[j]);
    }
    for (slong c = COLUMN_INPUTS + dim; c < worker->columns; c++) {
        peak += fabs(mixture[c]);
        mixture[c] = copysign(1, mixture[c]);
    }
    peak += mixture[COLUMN_CONSTANT] + mixture[COLUMN_ERROR];
    mixture[COLUMN_CONSTANT] = mixture[COLUMN_ERROR] = 1;
    return peak;
}

/* Returns a bound on the mean, whose weights are at most 1 and add up to `total`, at least 1/2.
 * Sets `payoffs` to the outputs where it is reached. Every sum has fewer than count + columns + dim
 * terms, whose sizes add up to `mass` at most, so the doubt is twice what all of them can lose. */
static double play(double *payoffs, const game *self, const double *weights, double total)
{
    relax_worker *worker = self->worker;
    const slong dim = self->relaxation->net->dim, columns = worker->columns;
    double *mixture = worker->mixture, mass = 0;
    for (slong c = 0; c < columns; c++) {
        double sum = 0, size = 0;
        for (slong k = 0; k < self->count; k++) {
            sum += weights[k] * self->values[k][c * LANES];
            size += weights[k] * fabs(self->values[k][c * LANES]);
        }
        mixture[c] = sum;
        mass += c >= COLUMN_INPUTS && c < COLUMN_INPUTS + dim ? size * worker->reach : size;
    }
    const double doubt = (double)(2 * self->count + columns + dim + 8) * 0x1p-52 * mass;
    const double bound = (move_to_peak(mixture, self) + doubt + RELAX_TINY) / total;
    for (slong k = 0; k < self->count; k++) {
        payoffs[k] = 0;
        for (slong c = 0; c < columns; c++)
            payoffs[k] += mixture[c] * self->values[k][c * LANES];
    }
    return bound;
}

static void add_row(const game *self, double *entries, crease_relation relation)
{
    crease_rough row = {entries, 0};
    crease_guess_add(&self->worker->game,
                     &(crease_rough_system){.rows = &row, .relations = &relation}, 0);
}

/* Returns the new weights' sum, or 0 if it seems that none make the mean negative. */
static double learn(double *weights, const game *self, const double *payoffs, bool first)
{
    double row[MAX_OUTPUTS + 1] = {0}, size = 0, worst = 0;
    for (slong k = 0; k < self->count; k++) {
        size += fabs(payoffs[k]);
        worst = payoffs[k] < worst ? payoffs[k] : worst;
    }
    if (worst == 0)
        return 0;
    if (first)
        crease_guess_reset(&self->worker->game, self->count);
    for (slong k = 0; first && k < self->count; row[++k] = 0) {
        row[k + 1] = 1;
        add_row(self, row, CREASE_NONNEGATIVE);
    }
    for (slong k = 0; k < self->count; k++)
        row[k + 1] = payoffs[k] / size;
    add_row(self, row, CREASE_NEGATIVE);
    if (!crease_guess_solve(&self->worker->game))
        return 0;
    crease_guess_point(weights, &self->worker->game);
    double total = 0;
    for (slong k = 0; k < self->count; k++)
        total += weights[k] = weights[k] > 0 ? weights[k] : 0;
    return total;
}

double crease_relax_least(crease_relaxation *relaxation, int worker, const slong *outputs,
                          slong count)
{
    relax_worker *own = relaxation->workers[worker];
    const crease_interval *ranges = own->ranges + relaxation->net->neurons;
    game self = {.relaxation = relaxation, .worker = own};
    double weights[MAX_OUTPUTS] = {0}, payoffs[MAX_OUTPUTS], lowest = INFINITY, least = INFINITY;
    slong start = 0;
    for (slong k = 0; k < count && self.count < MAX_OUTPUTS; k++) {
        if (ranges[outputs[k]].low >= 0)
            continue;
        start = ranges[outputs[k]].high < lowest ? self.count : start;
        lowest = fmin(lowest, ranges[outputs[k]].high);
        self.values[self.count++] = relax_output(relaxation, own, outputs[k]);
    }
    own->mixture =
        crease_reserve(own->mixture, &own->mixture_capacity, own->columns, sizeof(double));
    double total = weights[start] = 1;
    for (int round = 0; self.count > 1 && round < MAX_ROUNDS && total >= 0.5; round++) {
        least = fmin(least, play(payoffs, &self, weights, total));
        total = least < 0 ? 0 : learn(weights, &self, payoffs, round == 0);
    }
    return least;
}
