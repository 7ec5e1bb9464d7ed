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
                      .band = crease_alloc(1, crease_band_size(dim))};
    self->best = self->at + dim;
}

static void climber_clear(climber *self)
{
    flint_free(self->at);
    flint_free(self->band);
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

/* Steps have the gradient's signs. Without one they are random, and start from the best point.
 * Returns false on a plateau. */
static bool step(climber *self, const crease_ball *box, double length)
{
    const crease_terrain *terrain = self->branch->terrain;
    bool moving = self->term < 0;
    if (self->term >= 0)
        crease_relax_band(self->band, terrain->relaxation, self->worker, self->term);
    for (slong j = 0; j < self->dim; j++) {
        const double size = box ? length * box[j].radius : length, rate = self->band->weights[j];
        double z = self->term < 0 ? self->best[j].middle + size * uniform(self)
                                  : self->at[j].middle + size * ((rate > 0) - (rate < 0));
        z = rint(z / GRAIN) * GRAIN;
        const double next = terrain->options.box ? fmax(-1, fmin(1, z)) : z;
        moving |= next != self->at[j].middle;
        self->at[j].middle = next;
    }
    return moving;
}

static bool is_stopped(const climber *self)
{
    return crease_run_stopped(self->branch->terrain->options.run);
}

static void ascend(climber *self, const crease_ball *box, double length)
{
    for (int k = 0; k < STEPS && !is_stopped(self) && step(self, box, length); k++) {
        estimate(self);
        length *= SHRINKING;
    }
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
        ascend(&self, NULL, boxed ? 0.5 : scale / 2);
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
        ascend(&self, box, 0.5);
        propose(&self);
    }
    climber_clear(&self);
}
