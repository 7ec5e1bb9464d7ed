/* The search for good points. It only proposes them, so nothing here can change a value. A point's
 * estimate is the goal's bound there, and its gradient that of the term which decided the bound. */
#include "analysis/branch/branch.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"

enum { STEPS = 24, SAMPLES = 48 };
#define SHRINKING 0.8
#define GRAIN 0x1p-24 /* keeps the fractions short */

typedef struct {
    crease_branch *branch;
    int worker;
    slong dim;
    slong estimates;
    crease_ball *at, *best; /* of radius 0 */
    double height;          /* the estimate at `best` */
    slong term;             /* that decided the last estimate */
    double *heading;
    crease_band *band;
} climber;

static void climber_init(climber *self, crease_branch *branch, int worker)
{
    const slong dim = branch->terrain->net.dim;
    *self = (climber){.branch = branch,
                      .worker = worker,
                      .dim = dim,
                      .at = crease_alloc(2 * dim, sizeof(crease_ball)),
                      .height = -INFINITY,
                      .heading = crease_alloc(dim, sizeof(double)),
                      .band = crease_alloc(1, crease_band_size(dim))};
    self->best = self->at + dim;
}

static void climber_clear(climber *self)
{
    flint_free(self->at);
    flint_free(self->band);
    flint_free(self->heading);
}

/* From -1 to 1. */
static double uniform(climber *self)
{
    return (double)crease_rng_between(&self->branch->rng, -(1L << 20), 1L << 20) * 0x1p-20;
}

static void estimate(climber *self)
{
    crease_view view = {.terrain = self->branch->terrain,
                        .worker = self->worker,
                        .points = self->at,
                        .count = 1,
                        .is_point = true};
    const double height = crease_branch_bound(self->branch, &view);
    self->estimates++;
    self->term = view.ranges ? view.term : -1;
    if (view.ranges && height > self->height) {
        self->height = height;
        memcpy(self->best, self->at, (size_t)self->dim * sizeof(crease_ball));
    }
}

static bool is_stopped(const climber *self)
{
    return crease_run_stopped(self->branch->terrain->options.run);
}

/* Returns whether the coordinate changed. */
static bool move(climber *self, slong j, double z)
{
    const double before = self->at[j].middle;
    z = rint(z / GRAIN) * GRAIN;
    self->at[j].middle = self->branch->terrain->options.box ? fmax(-1, fmin(1, z)) : z;
    return self->at[j].middle != before;
}

/* That of the last estimate, which must have a term. */
static double *gradient(const climber *self)
{
    crease_relax_band(self->band, self->branch->terrain->relaxation, self->worker, self->term);
    return self->band->weights;
}

/* Shrinking steps with the gradient's signs, which cross a box of many sides quickly. Without a
 * gradient they are random, and start from the best point. */
static void stride(climber *self, double length)
{
    for (int k = 0; k < STEPS && !is_stopped(self); k++) {
        const double *rates = self->term < 0 ? NULL : gradient(self);
        bool moving = false;
        for (slong j = 0; j < self->dim; j++)
            moving |= move(self, j,
                           rates ? self->at[j].middle + length * ((rates[j] > 0) - (rates[j] < 0))
                                 : self->best[j].middle + length * uniform(self));
        if (!moving)
            return;
        estimate(self);
        length *= SHRINKING;
    }
}

/* Moves the heading to the shortest vector between it and the gradient, which is first cleared of
 * what leads out of the box. Returns its largest entry. */
static double turn(climber *self, bool afresh)
{
    double *rates = gradient(self), *heading = self->heading, toward = 0, square = 0, most = 0;
    for (slong j = 0; j < self->dim; j++) {
        const double z = self->best[j].middle;
        if (self->branch->terrain->options.box && fabs(z) == 1 && z * rates[j] > 0)
            rates[j] = 0;
        toward += heading[j] * (heading[j] - rates[j]);
        square += (heading[j] - rates[j]) * (heading[j] - rates[j]);
    }
    const double share = afresh || square == 0 ? 1 : fmax(0, fmin(1, toward / square));
    for (slong j = 0; j < self->dim; j++) {
        heading[j] += share * (rates[j] - heading[j]);
        most = fmax(most, fabs(heading[j]));
    }
    return most;
}

/* Steps from the best point that mix the gradients on both sides of a ridge, and so follow it. */
static void creep(climber *self, double length)
{
    bool afresh = true;
    for (int k = 0; k < 2 * STEPS && self->term >= 0 && !is_stopped(self); k++) {
        const double most = turn(self, afresh), before = self->height;
        if (most == 0 || length < GRAIN)
            return;
        for (slong j = 0; j < self->dim; j++)
            move(self, j, self->best[j].middle + length * (self->heading[j] / most));
        estimate(self);
        length *= self->height > before ? 1.5 : 0.6;
        afresh = self->height > before && k % 4 == 3;
    }
}

static void ascend(climber *self, double length)
{
    (self->term < 0 ? stride : creep)(self, length);
}

static void propose(const climber *self)
{
    crease_branch *branch = self->branch;
    if (!(self->height > branch->tried))
        return;
    branch->tried = self->height;
    if (!crease_branch_is_hopeless(branch, self->height))
        crease_branch_try(branch, self->best);
}

/* Moves to the best of `count` random points. Extremes like the walls of a box, so a point that is
 * drawn from a larger cube is pressed onto them. */
static void sample(climber *self, double scale, int count)
{
    const double wall = self->branch->terrain->options.box ? 1 : INFINITY;
    self->height = -INFINITY;
    for (int k = 0; k < count && !is_stopped(self); k++) {
        for (slong j = 0; j < self->dim; j++)
            self->at[j].middle = fmax(-wall, fmin(wall, scale * uniform(self)));
        estimate(self);
    }
    memcpy(self->at, self->best, (size_t)self->dim * sizeof(crease_ball));
    if (count > 1)
        estimate(self);
}

/* The first climb starts at the centre. */
void crease_branch_climb(crease_branch *branch, int worker, slong estimates)
{
    static const double box_scales[] = {1, 2, 4}, open_scales[] = {1, 8, 1, 64, 0x1p24};
    const bool boxed = branch->terrain->options.box != NULL;
    climber self;
    climber_init(&self, branch, worker);
    if (branch->climbs == 0 && (branch->goal.least == -INFINITY || !branch->terrain->relaxation))
        crease_branch_try(branch, self.at);
    while (branch->terrain->relaxation && self.estimates <= estimates && !is_stopped(&self) &&
           branch->best.kind <= CREASE_FOUND_VALUE) {
        const slong number = branch->climbs++;
        const double scale = boxed ? box_scales[number % 3] : open_scales[number % 5];
        sample(&self, number > 0 ? scale : 0, number % 2 ? SAMPLES : 1);
        if (number % 2)
            ascend(&self, boxed ? 0.125 : scale / 8);
        else
            stride(&self, boxed ? 0.5 : scale / 2);
        propose(&self);
    }
    climber_clear(&self);
}

void crease_branch_probe(crease_branch *branch, int worker, const crease_ball *point,
                         const crease_ball *box)
{
    climber self;
    climber_init(&self, branch, worker);
    memcpy(self.at, point, (size_t)self.dim * sizeof(crease_ball));
    estimate(&self);
    if (self.height > branch->tried) {
        double length = 0;
        for (slong j = 0; j < self.dim; j++)
            length = fmax(length, box[j].radius / 2);
        ascend(&self, length);
        propose(&self);
    }
    climber_clear(&self);
}
