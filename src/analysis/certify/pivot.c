/* A certificate's tree by pivoting alone, for the networks that the split engine cannot trace.
 *
 * At each node, every neuron of the current layer that misses the cell is settled before one that
 * cuts it is split. It is then proved once, and not again in each descendant.
 *
 * The steps at a node depend only on the path to it. So every thread walks the top of the tree,
 * down to PIECE_SPLITS splits. A piece of the file runs to the end of the next subtree below that,
 * or leaf above it, and only the thread that has claimed the piece enters its subtree. */
#include "analysis/certify/tree.h"

#include <string.h>

#include "analysis/certify/pieces.h"
#include "base/fail.h"
#include "base/memory.h"
#include "base/threads.h"
#include "network/rows.h"

enum { PIECE_SPLITS = 8 };

typedef struct {
    slong neuron, layer;
    bool is_split;
} decision;

typedef struct {
    crease_steps steps;
    const crease_run *run;
    crease_row_maker maker;
    slong size;
    slong dim;   /* of the current cell */
    slong layer; /* the first with an undecided neuron */
    slong depth, splits;
    decision *path;
    int8_t *signs;
    bool *decided;
    slong row_count;
    fmpz *exact; /* the neurons' rows, and then the walls' */
    double *rough;
    crease_farkas_solver solver;
    crease_farkas tried[2], split[2]; /* for the form and for its negation */
    slong *names;                     /* the memory of those four */
} tree;

static slong next_row(const tree *self)
{
    return self->solver.cell.count - self->size + goal_first_wall(self->steps.goal);
}

static void add_row(tree *self, slong index, int sign, crease_row_condition condition)
{
    crease_farkas_add(&self->solver, self->exact + index * self->size, sign, condition,
                      next_row(self));
}

static crease_signed_row neuron_row(const tree *self, slong neuron, int sign)
{
    const slong at = neuron * self->size;
    return (crease_signed_row){self->exact + at, self->rough + at, sign};
}

static void enter_layer(tree *self, slong layer)
{
    const crease_net *net = self->maker.net;
    self->layer = layer;
    if (layer == net->layers)
        return;
    for (slong i = net->first[layer]; i < net->first[layer + 1]; i++) {
        crease_make_row(self->exact, &self->maker, i, self->signs);
        crease_roughen(self->rough + i * self->size, self->exact + i * self->size, self->size);
    }
}

static void tree_init(tree *self, const crease_tree_goal *goal, const crease_run *run)
{
    const crease_net *net = goal->net;
    const slong size = net->dim + 1, rows = net->neurons + (goal->box ? 2 * net->dim : 0);
    *self = (tree){.steps.goal = goal,
                   .run = run,
                   .size = size,
                   .dim = net->dim,
                   .path = crease_alloc(net->neurons, sizeof(decision)),
                   .signs = crease_alloc(net->neurons, sizeof(int8_t)),
                   .decided = crease_alloc(net->neurons, sizeof(bool)),
                   .row_count = rows,
                   .exact = crease_integers_new(rows * size),
                   .rough = crease_alloc(net->neurons * size, sizeof(double)),
                   .names = crease_alloc(4 * size, sizeof(slong))};
    crease_row_maker_init(&self->maker, net);
    crease_farkas_init(&self->solver, size, rows);
    for (int side = 0; side < 2; side++) {
        self->tried[side].basis = self->names + side * size;
        self->split[side].basis = self->names + (2 + side) * size;
    }
    for (slong r = net->neurons; r < rows; r++) {
        crease_wall_row(self->exact + r * size, goal->box, r - net->neurons);
        add_row(self, r, 1, CREASE_ROW_POSITIVE);
    }
    enter_layer(self, 0);
}

static void tree_clear(tree *self)
{
    flint_free(self->steps.text);
    flint_free(self->path);
    flint_free(self->signs);
    flint_free(self->decided);
    crease_integers_free(self->exact, self->row_count * self->size);
    flint_free(self->rough);
    flint_free(self->names);
    crease_farkas_clear(&self->solver);
    crease_row_maker_clear(&self->maker);
}

static void decide(tree *self, slong neuron, int sign, bool is_split)
{
    self->path[self->depth++] = (decision){neuron, self->layer, is_split};
    self->decided[neuron] = true;
    self->signs[neuron] = (int8_t)sign;
}

/* Settles a guess about sign times the neuron. If that is never negative, the neuron is decided. */
static bool settles_one_sign(tree *self, crease_farkas *evidence, slong neuron, int sign)
{
    crease_farkas_solver *solver = &self->solver;
    crease_settle_evidence(evidence, &solver->prover, &solver->cell, neuron_row(self, neuron, sign),
                           self->run);
    crease_farkas_number(evidence, solver);
    if (evidence->finding == CREASE_FORM_ZERO)
        sign = 0;
    else if (evidence->finding != CREASE_FORM_POSITIVE)
        return false;
    crease_steps_keep(&self->steps, neuron, sign, evidence->basis, evidence->name_count);
    decide(self, neuron, sign, false);
    return true;
}

/* Decides a neuron that misses the cell, and otherwise returns true. That it cuts is proved, in
 * self->split, only if `for_split`: a wrong guess merely puts the neuron off. */
static bool cuts(tree *self, slong neuron, bool for_split)
{
    crease_farkas *sides = for_split ? self->split : self->tried;
    bool settled[2];
    for (int side = 0; side < 2; side++) {
        int sign = 1 - 2 * side;
        crease_guess_evidence(sides + side, &self->solver.guesser, &self->solver.cell,
                              neuron_row(self, neuron, sign));
        settled[side] = sides[side].finding != CREASE_FORM_REACHES_NEGATIVE;
        if (settled[side] && settles_one_sign(self, sides + side, neuron, sign))
            return false;
    }
    for (int side = 0; for_split && side < 2; side++)
        if (!settled[side] && settles_one_sign(self, sides + side, neuron, 1 - 2 * side))
            return false;
    return true;
}

/* Writes the steps up to the next split, enters its first child and returns true; or writes those
 * before a leaf. After a stop the text means nothing. */
static bool advance(tree *self)
{
    const crease_net *net = self->maker.net;
    crease_guesser_reset(&self->solver.guesser);
    for (; self->layer < goal_layers(self->steps.goal); enter_layer(self, self->layer + 1)) {
        slong cutting = -1;
        for (slong i = net->first[self->layer]; i < net->first[self->layer + 1]; i++) {
            if (!self->decided[i] && cuts(self, i, cutting < 0) && cutting < 0)
                cutting = i;
            if (crease_run_stopped(self->run))
                return false;
        }
        if (cutting >= 0) {
            slong *witnesses = self->split[0].basis;
            memmove(witnesses + net->dim, self->split[1].basis, (size_t)net->dim * sizeof(slong));
            crease_steps_split(&self->steps, cutting, witnesses);
            decide(self, cutting, -1, true);
            self->splits++;
            add_row(self, cutting, -1, CREASE_ROW_POSITIVE);
            return true;
        }
    }
    return false;
}

/* The rows of the split's layer are still right, since no earlier sign has changed. */
static void next_child(tree *self, const decision *split)
{
    int8_t *sign = self->signs + split->neuron;
    if (*sign == 0)
        self->dim++;
    *sign = *sign < 0 && self->dim > self->steps.goal->min_dim ? 0 : 1;
    if (*sign == 0)
        self->dim--;
    self->layer = split->layer;
    self->solver.cell.count--;
    add_row(self, split->neuron, 1, *sign == 0 ? CREASE_ROW_VANISHING : CREASE_ROW_POSITIVE);
}

/* Leaves the current subtree for the next. Returns false if there is none. */
static bool backtrack(tree *self)
{
    for (; self->depth > 0; self->depth--) {
        const decision *last = self->path + self->depth - 1;
        if (last->is_split && self->signs[last->neuron] <= 0) {
            next_child(self, last);
            return true;
        }
        self->solver.cell.count -= last->is_split;
        self->splits -= last->is_split;
        self->decided[last->neuron] = false;
    }
    return false;
}

static crease_status write_leaf(tree *self, crease_error *err)
{
    crease_status status =
        crease_run_stopped(self->run) ? crease_fail(err, CREASE_ESTOPPED, "stopped") : CREASE_OK;
    crease_steps_start_leaf(&self->steps);
    for (slong c = 0; c < self->steps.goal->cases && status == CREASE_OK; c++)
        status = crease_steps_solve_case(&self->steps, c, &self->solver, next_row(self),
                                         self->exact, self->run, err);
    crease_steps_end_leaf(&self->steps);
    return status;
}

typedef struct {
    const crease_tree_goal *goal;
    crease_pieces pieces;
    _Atomic uint64_t *leaves; /* by dimension */
} job;

/* Returns false if the work has failed. */
static bool end_leaf(job *shared, tree *self, int worker)
{
    crease_error err;
    const crease_status status = write_leaf(self, &err);
    if (status != CREASE_OK)
        crease_pieces_fail(&shared->pieces, status, &err);
    shared->leaves[self->dim]++;
    if (worker == 0)
        crease_run_report(self->run, "regions", shared->leaves[shared->goal->net->dim], -1);
    return status == CREASE_OK;
}

static void work(void *context, int worker)
{
    job *shared = context;
    tree self;
    tree_init(&self, shared->goal, shared->pieces.options->run);
    slong own = crease_pieces_claim(&shared->pieces);
    bool more = true;
    for (slong piece = 0; more && own >= 0;) {
        while ((piece == own || self.splits < PIECE_SPLITS) && advance(&self))
            continue;
        if ((piece == own || crease_run_stopped(self.run)) && !end_leaf(shared, &self, worker))
            break;
        more = backtrack(&self);
        const bool finished = !more || self.splits <= PIECE_SPLITS;
        if (piece != own)
            self.steps.length = 0;
        else if (!crease_pieces_offer(&shared->pieces, &self.steps, own, finished))
            break;
        else if (finished && more)
            own = crease_pieces_claim(&shared->pieces);
        piece += finished;
    }
    tree_clear(&self);
}

crease_status crease_pivot_tree(fmpz *leaves, const crease_tree_goal *goal,
                                const crease_walk_options *options, crease_error *err)
{
    job shared = {goal,
                  {.options = options,
                   .err = err,
                   .lock = PTHREAD_MUTEX_INITIALIZER,
                   .moved = PTHREAD_COND_INITIALIZER},
                  crease_alloc(goal->net->dim + 1, sizeof *shared.leaves)};
    crease_in_parallel(FLINT_MIN(crease_run_threads(options->run), PIECES_AHEAD), work, &shared);
    for (slong k = 0; k <= goal->net->dim; k++)
        fmpz_add_ui(leaves + k, leaves + k, shared.leaves[k]);
    crease_pieces_clear(&shared.pieces);
    flint_free((void *)shared.leaves);
    return shared.pieces.status;
}
