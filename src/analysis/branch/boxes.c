/* Halving boxes, the most promising first. Their ends are short binary fractions, so all the
 * arithmetic on them is exact. */
#include "analysis/branch/branch.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

/* Past these the walk does better. Each walk starts by preparing the network, so there are few. */
enum { MAX_LOTS = 32 };
enum { MANY_SIDES = 32 };
enum { CLIMB_EVERY = 1024 }; /* halvings, for as many estimates */
#define MAX_RELAXATIONS 0x1p15
#define MAX_WORK 0x1p36
#define MAX_BALLS 0x1p23
#define LEAST_RADIUS 0x1p-30

/* A cover is divided where that leaves less than this share of its volume. */
#define WORTHWHILE_SHARE 0.6

typedef struct {
    crease_lot lot;
    slong side; /* across which to halve it, or -1 if that is no use */
} piece;

typedef struct {
    piece *at;
    slong count, capacity;
} pieces;

typedef struct {
    crease_branch *branch;
    int worker;
    slong dim;
    pieces heap, kept;
    double *blame;
    crease_ball *corner;
    crease_band *band;
} splitter;

static void append(pieces *list, piece added)
{
    list->at = crease_reserve(list->at, &list->capacity, list->count + 1, sizeof(piece));
    list->at[list->count++] = added;
}

static void push(pieces *heap, piece added)
{
    append(heap, added);
    slong k = heap->count - 1;
    for (; k > 0 && heap->at[(k - 1) / 2].lot.bound < added.lot.bound; k = (k - 1) / 2)
        heap->at[k] = heap->at[(k - 1) / 2];
    heap->at[k] = added;
}

static piece pop(pieces *heap)
{
    const piece top = heap->at[0], last = heap->at[--heap->count];
    slong k = 0;
    for (slong child = 1; child < heap->count; k = child, child = 2 * k + 1) {
        child +=
            child + 1 < heap->count && heap->at[child + 1].lot.bound > heap->at[child].lot.bound;
        if (heap->at[child].lot.bound <= last.lot.bound)
            break;
        heap->at[k] = heap->at[child];
    }
    heap->at[k] = last;
    return top;
}

/* A gap that got no symbol is blamed on nothing. */
static slong choose_side(const splitter *self, const crease_view *view, slong term)
{
    crease_relax_blame(self->blame, view->terrain->relaxation, self->worker, term, view->points);
    slong side = -1;
    for (slong j = 0; j < self->dim; j++)
        if (view->points[j].radius > LEAST_RADIUS &&
            self->blame[j] > (side < 0 ? 0 : self->blame[side]))
            side = j;
    return side < 0 && term >= 0 && view->terrain->with_gaps.neurons > 0
               ? choose_side(self, view, -1)
               : side;
}

/* Tries the corner at which the deciding term's bound is reached, or else the centre. */
static void probe(const splitter *self, const crease_view *view)
{
    const crease_ball *box = view->points;
    if (view->term >= 0)
        crease_relax_band(self->band, view->terrain->relaxation, self->worker, view->term);
    for (slong j = 0; j < self->dim; j++)
        self->corner[j].middle =
            box[j].middle + (view->term < 0 ? 0 : copysign(box[j].radius, self->band->weights[j]));
    crease_branch_probe(self->branch, self->worker, self->corner, box);
}

/* Takes the lot's box, whose bound is that of a box round it. */
static void examine(splitter *self, crease_lot lot)
{
    crease_branch *branch = self->branch;
    crease_view view = {
        .terrain = branch->terrain, .worker = self->worker, .points = lot.box, .count = 1};
    lot.bound = fmin(lot.bound, crease_branch_bound(branch, &view));
    if (crease_branch_is_hopeless(branch, lot.bound)) {
        flint_free(lot.box);
        return;
    }
    const slong side = view.ranges ? choose_side(self, &view, view.term) : -1;
    if (view.ranges && branch->goal.evaluate)
        probe(self, &view);
    push(side < 0 ? &self->kept : &self->heap, (piece){lot, side});
}

static void halve(splitter *self, piece whole)
{
    const size_t bytes = (size_t)self->dim * sizeof(crease_ball);
    crease_ball *cut = whole.lot.box + whole.side;
    cut->radius /= 2;
    crease_lot other = {whole.lot.bound, memcpy(crease_alloc(1, bytes), whole.lot.box, bytes)};
    cut->middle -= cut->radius;
    other.box[whole.side].middle += cut->radius;
    examine(self, whole.lot);
    examine(self, other);
}

/* Pieces that one walk is to cover. */
typedef struct {
    piece *first;
    slong count;
} group;

/* Writes the least box round the group, which is not empty, and returns the greatest bound. */
static double surround(crease_ball *box, group part, slong dim)
{
    double bound = -INFINITY;
    for (slong j = 0; j < dim; j++)
        box[j] = (crease_ball){INFINITY, -INFINITY}; /* the low and high ends, for now */
    for (const piece *p = part.first; p < part.first + part.count; p++) {
        bound = p->lot.bound > bound ? p->lot.bound : bound;
        for (slong j = 0; j < dim; j++) {
            const crease_ball side = p->lot.box[j];
            box[j].middle = fmin(box[j].middle, side.middle - side.radius);
            box[j].radius = fmax(box[j].radius, side.middle + side.radius);
        }
    }
    for (slong j = 0; j < dim; j++)
        box[j] =
            (crease_ball){(box[j].middle + box[j].radius) / 2, (box[j].radius - box[j].middle) / 2};
    return bound;
}

/* Puts first the pieces whose centre is below `middle` on a side, and returns them. */
static group sort_out(group part, slong side, double middle)
{
    group below = {part.first, 0};
    for (piece *p = part.first; p < part.first + part.count; p++) {
        if (p->lot.box[side].middle >= middle)
            continue;
        const piece moved = *p;
        *p = below.first[below.count];
        below.first[below.count++] = moved;
    }
    return below;
}

static group rest_of(group part, group start)
{
    return (group){part.first + start.count, part.count - start.count};
}

static double share_of(const splitter *self, group part, const crease_ball *whole)
{
    if (part.count == 0)
        return 0;
    surround(self->corner, part, self->dim);
    double share = 1;
    for (slong j = 0; j < self->dim; j++)
        share *= self->corner[j].radius / whole[j].radius;
    return share;
}

/* Adds at most `room` lots that cover the group. */
static void cover(const splitter *self, group part, slong room)
{
    crease_ball *box = crease_alloc(self->dim, sizeof(crease_ball));
    const double bound = surround(box, part, self->dim);
    double least = WORTHWHILE_SHARE;
    slong side = -1;
    for (slong j = 0; room > 1 && j < self->dim; j++) {
        const group below = sort_out(part, j, box[j].middle);
        const double share = share_of(self, below, box) + share_of(self, rest_of(part, below), box);
        side = share < least ? j : side;
        least = fmin(least, share);
    }
    if (side < 0) {
        self->branch->lots[self->branch->lot_count++] = (crease_lot){bound, box};
        return;
    }
    const group below = sort_out(part, side, box[side].middle);
    flint_free(box);
    cover(self, below, room / 2);
    cover(self, rest_of(part, below), room / 2);
}

static int by_bound(const void *a, const void *b)
{
    const double x = ((const crease_lot *)a)->bound, y = ((const crease_lot *)b)->bound;
    return (x > y) - (x < y);
}

static void leave_lots(splitter *self)
{
    crease_branch *branch = self->branch;
    pieces *kept = &self->kept;
    for (slong k = 0; k < self->heap.count; k++)
        append(kept, self->heap.at[k]);
    group left = {kept->at, 0};
    for (slong k = 0; k < kept->count; k++)
        if (crease_branch_is_hopeless(branch, kept->at[k].lot.bound))
            flint_free(kept->at[k].lot.box);
        else
            left.first[left.count++] = kept->at[k];
    flint_free(branch->lots);
    branch->lots = crease_alloc(MAX_LOTS, sizeof(crease_lot));
    /* Dividing takes the square of the dimension for each piece. */
    const bool divide =
        !crease_run_stopped(branch->terrain->options.run) && self->dim <= MANY_SIDES;
    if (left.count > 0)
        cover(self, left, divide && branch->best.kind <= CREASE_FOUND_VALUE ? MAX_LOTS : 1);
    qsort(branch->lots, (size_t)branch->lot_count, sizeof(crease_lot), by_bound);
    for (slong k = 0; k < left.count; k++)
        flint_free(left.first[k].lot.box);
}

void crease_branch_narrow(crease_branch *branch, int worker)
{
    const crease_terrain *terrain = branch->terrain;
    const slong dim = terrain->net.dim;
    if (!terrain->relaxation || crease_run_stopped(terrain->options.run))
        return;
    slong budget =
        crease_branch_budget(branch, fmin(MAX_RELAXATIONS, MAX_BALLS / (double)dim), MAX_WORK);
    if (!terrain->options.box || dim > MANY_SIDES) { /* halving one side then does little */
        if (branch->goal.evaluate)
            crease_branch_climb(branch, worker, budget / 4);
        budget /= 8;
    }
    if (!terrain->options.box || crease_branch_is_done(branch))
        return;
    splitter self = {.branch = branch,
                     .worker = worker,
                     .dim = dim,
                     .blame = crease_alloc(dim, sizeof(double)),
                     .corner = crease_alloc(dim, sizeof(crease_ball)),
                     .band = crease_alloc(1, crease_band_size(dim))};
    examine(&self, branch->lots[--branch->lot_count]);
    slong halvings = 0;
    for (; budget > 0 && self.heap.count > 0 && branch->best.kind <= CREASE_FOUND_VALUE &&
           !crease_branch_is_hopeless(branch, self.heap.at->lot.bound) &&
           !crease_run_stopped(terrain->options.run);
         budget -= 2) {
        halve(&self, pop(&self.heap));
        if (++halvings % CLIMB_EVERY == 0 && branch->goal.evaluate)
            crease_branch_climb(branch, worker, CLIMB_EVERY);
    }
    leave_lots(&self);
    flint_free(self.heap.at);
    flint_free(self.kept.at);
    flint_free(self.blame);
    flint_free(self.corner);
    flint_free(self.band);
}
