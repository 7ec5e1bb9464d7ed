/* Newton's method for the sum of log(row) and of log(1 - z_j^2).
 *
 * Divide each row by its value, and each column by the root of the walls' curvature, to get B. The
 * Hessian is then I + B'B, and only I + BB', of the order of the rows, is ever factored. */
#include "exact/centre.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "exact/tableau.h"

enum { MOST_STEPS = 80, BISECTIONS = 30, MOST_PUSHES = 100, SWEEPS = 4 };

/* A row's goal is a share of its value at the centre, which shrinks so as to suit thin facets. */
#define FIRST_GOAL 0.125
#define GOAL_DECAY 0.95
#define OVERSHOOT 1.8

struct crease_centre {
    const crease_rough_system *system;
    const crease_tableau_kernel *kernel;
    slong count, dim, stride;
    slong *listed; /* the system's row for each of B's */
    double *z, *widths, *step;
    double *rates;          /* the rows' relative changes along the step */
    double *transposed;     /* B', whose rows are `stride` long */
    const double **columns; /* those rows */
    double *gram, *factor, *sum;
    double *rays; /* for each row, a step that raises it and moves the others little */
};

static crease_centre *centre_new(const crease_rough_system *system)
{
    crease_centre *self = crease_alloc(1, sizeof *self);
    slong count = 0, dim = system->dim;
    self->listed = crease_alloc(system->count, sizeof(slong));
    for (slong i = 0; i < system->count; i++)
        if (system->relations[i] == CREASE_POSITIVE)
            self->listed[count++] = i;
    self->system = system;
    self->kernel = crease_best_tableau_kernel();
    self->count = count;
    self->dim = dim;
    self->stride = whole_lanes(count);
    self->z = crease_alloc(3 * dim, sizeof(double));
    self->widths = self->z + dim;
    self->step = self->widths + dim;
    self->rates = crease_alloc(2 * self->stride, sizeof(double));
    self->sum = self->rates + self->stride;
    self->transposed = crease_alloc(dim * self->stride, sizeof(double));
    self->columns = crease_alloc(dim, sizeof(double *));
    for (slong j = 0; j < dim; j++)
        self->columns[j] = self->transposed + j * self->stride;
    self->gram = crease_alloc(2 * count * count, sizeof(double));
    self->factor = self->gram + count * count;
    return self;
}

void crease_centre_free(crease_centre *centre)
{
    if (!centre)
        return;
    flint_free(centre->listed);
    flint_free(centre->z);
    flint_free(centre->rates);
    flint_free(centre->transposed);
    flint_free((void *)centre->columns);
    flint_free(centre->gram);
    flint_free(centre->rays);
    flint_free(centre);
}

/* Sets sum to the first `length` entries of B times step. */
static void multiply(crease_centre *self, slong length)
{
    self->kernel->add_rows(self->sum, whole_lanes(length), self->columns, self->step, self->dim);
}

/* Makes B at z, and factors I + BB'. */
static bool factor_at(crease_centre *self)
{
    const slong count = self->count, dim = self->dim;
    for (slong j = 0; j < dim; j++) {
        const double square = self->z[j] * self->z[j];
        self->widths[j] = (1 - square) / sqrt(2 + 2 * square);
        if (!(self->widths[j] > 0))
            return false;
    }
    for (slong i = 0; i < count; i++) {
        const crease_rough *row = self->system->rows + self->listed[i];
        const double value = crease_rough_value(row, self->z, dim);
        if (!(value > row->error))
            return false;
        for (slong j = 0; j < dim; j++)
            self->transposed[j * self->stride + i] = self->step[j] =
                row->entry[j + 1] * self->widths[j] / value;
        multiply(self, i + 1);
        memcpy(self->gram + i * count, self->sum, (size_t)(i + 1) * sizeof(double));
    }
    return crease_cholesky(self->factor, self->gram, count, -1);
}

/* Takes B' (I + BB')^-1 sum from step, and goes back to the coordinates of z. */
static void finish_step(crease_centre *self)
{
    const slong count = self->count;
    double *y = self->sum;
    for (slong i = 0; i < count; i++) {
        for (slong k = 0; k < i; k++)
            y[i] -= self->factor[i * count + k] * y[k];
        y[i] /= self->factor[i * count + i];
    }
    for (slong i = count - 1; i >= 0; i--) {
        y[i] /= self->factor[i * count + i];
        crease_add_multiple(y, self->factor + i * count, -y[i], i);
    }
    for (slong j = 0; j < self->dim; j++)
        for (slong i = 0; i < count; i++)
            self->step[j] -= self->columns[j][i] * y[i];
    multiply(self, count);
    memcpy(self->rates, self->sum, (size_t)count * sizeof(double));
    for (slong j = 0; j < self->dim; j++)
        self->step[j] *= self->widths[j];
}

/* How many steps fit in the cube. */
static double room_in_cube(const crease_centre *self)
{
    double room = 0x1p100;
    for (slong j = 0; j < self->dim; j++)
        if (self->step[j] != 0)
            room = fmin(room, (copysign(1, self->step[j]) - self->z[j]) / self->step[j]);
    return room;
}

/* The objective's derivative after t steps. */
static double slope_after(const crease_centre *self, double t)
{
    double slope = 0;
    for (slong i = 0; i < self->count; i++)
        slope += self->rates[i] / (1 + t * self->rates[i]);
    for (slong j = 0; j < self->dim; j++) {
        const double z = self->z[j] + t * self->step[j];
        slope -= 2 * z * self->step[j] / (1 - z * z);
    }
    return slope;
}

/* Goes to the best point in Newton's direction, unless z is near enough to the centre. */
static bool improve(crease_centre *self)
{
    for (slong j = 0; j < self->dim; j++) {
        self->step[j] = -2 * self->z[j] / (1 - self->z[j] * self->z[j]) * self->widths[j];
        for (slong i = 0; i < self->count; i++)
            self->step[j] += self->columns[j][i];
    }
    multiply(self, self->count);
    finish_step(self);
    if (!(slope_after(self, 0) > 1))
        return false;
    double low = 0, high = room_in_cube(self);
    for (slong i = 0; i < self->count; i++)
        if (self->rates[i] < 0)
            high = fmin(high, -1 / self->rates[i]);
    for (int k = 0; k < BISECTIONS; k++)
        *(slope_after(self, (low + high) / 2) > 0 ? &low : &high) = (low + high) / 2;
    for (slong j = 0; j < self->dim; j++)
        self->z[j] += low * self->step[j];
    return true;
}

/* The Gram matrix is done with, and gets what each ray does to the rows. */
static void make_rays(crease_centre *self)
{
    self->rays = crease_alloc(self->count * self->dim, sizeof(double));
    for (slong i = 0; i < self->count; i++) {
        memset(self->step, 0, (size_t)self->dim * sizeof(double));
        memset(self->sum, 0, (size_t)self->count * sizeof(double));
        self->sum[i] = -1;
        finish_step(self);
        for (slong j = 0; j < self->dim; j++)
            self->rays[i * self->dim + j] = self->step[j] / self->rates[i];
        for (slong k = 0; k < self->count; k++)
            self->gram[i * self->count + k] = self->rates[k] / self->rates[i];
    }
}

crease_centre *crease_centre_find(double *z, const crease_rough_system *system,
                                  const crease_run *run)
{
    crease_centre *self = centre_new(system);
    memcpy(self->z, z, (size_t)self->dim * sizeof(double));
    for (int steps = 0; !crease_run_stopped(run) && factor_at(self); steps++) {
        if (steps == MOST_STEPS || !improve(self)) {
            memcpy(z, self->z, (size_t)self->dim * sizeof(double));
            make_rays(self);
            return self;
        }
    }
    crease_centre_free(self);
    return NULL;
}

/* Motzkin's relaxation, which ignores the cube: goes along the ray of each row that is short of its
 * goal, and past it. `sum` has the rows' relative changes so far. Returns false if all of them
 * have their signs already. */
static bool push_rows(double *end, crease_centre *self, slong row, double goal)
{
    const slong count = self->count;
    bool wrong = false;
    for (slong i = 0; i < count; i++) {
        wrong |= !((self->listed[i] == row ? -1 : 1) * (1 + self->sum[i]) > goal / 16);
        self->rates[i] = 0;
    }
    for (slong k = 0; wrong && k < SWEEPS * count; k++) {
        const slong i = k % count;
        const double sign = self->listed[i] == row ? -1 : 1;
        const double push = sign * OVERSHOOT * (goal - sign * (1 + self->sum[i]));
        if (sign * push > 0) {
            self->rates[i] += push;
            crease_add_multiple(self->sum, self->gram + i * count, push, count);
        }
    }
    for (slong i = 0; i < count; i++)
        if (self->rates[i] != 0)
            crease_add_multiple(end, self->rays + i * self->dim, self->rates[i], self->dim);
    return wrong;
}

void crease_centre_aim(double *end, crease_centre *centre, slong row)
{
    memcpy(end, centre->z, (size_t)centre->dim * sizeof(double));
    memset(centre->sum, 0, (size_t)centre->count * sizeof(double));
    double goal = FIRST_GOAL;
    for (int k = 0; k < MOST_PUSHES && push_rows(end, centre, row, goal); k++) {
        goal *= GOAL_DECAY;
        for (slong j = 0; j < centre->dim; j++) {
            end[j] = fabs(end[j]) <= 1 ? end[j] : copysign(1, end[j]);
            centre->step[j] = (end[j] - centre->z[j]) / centre->widths[j];
        }
        multiply(centre, centre->count);
    }
}
