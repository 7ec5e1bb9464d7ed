/* The one branch and bound. It maximises a goal's value over a terrain, in three stages:
 *
 *   climb.c   looks for good points in doubles, and has the goal confirm them exactly;
 *   boxes.c   halves the most promising box, for a while, and drops those that cannot win;
 *   branch.c  walks what is left, skips nodes likewise, and has the goal solve each other region.
 *
 * The first two run on one thread. The walk drops only what is worse than a known value, or no
 * better than one from before it began, and of equal regions keeps that with the least signs. A
 * finding that ends the search goes through `deliver`. So no result depends on the threads. */
#ifndef CREASE_ANALYSIS_BRANCH_BRANCH_H
#define CREASE_ANALYSIS_BRANCH_BRANCH_H

#include <crease/walk.h>

#include "analysis/branch/terrain.h"
#include "base/fail.h"
#include "base/rng.h"

typedef enum {
    CREASE_FOUND_NOTHING,
    CREASE_FOUND_VALUE,
    CREASE_FOUND_ANSWER,  /* a point that settles the question */
    CREASE_FOUND_INFINITY /* a point and a direction in which the value grows for ever */
} crease_found;

/* The point's value is from `value` to `value` + `doubt`. */
typedef struct {
    crease_found kind;
    fmpq_t value, doubt;
    fmpq *point, *direction;
} crease_candidate;

typedef struct crease_branch crease_branch;

/* Each function may run on several threads at once. A candidate comes with nothing found, and with
 * no doubt. */
typedef struct {
    /* A proved upper bound on the value in a view, which has been relaxed. */
    double (*bound)(void *context, crease_view *view);

    /* Judges candidate->point exactly. Without this there is no climbing. */
    void (*evaluate)(crease_candidate *candidate, void *context, crease_terrain *terrain);

    /* Finds the best in the closure of the view's region, unless that is hopeless. */
    void (*solve)(crease_candidate *candidate, void *context, const crease_view *view,
                  const crease_branch *branch);

    void *context;
    double least; /* lower values are of no interest */
} crease_goal;

/* A box, as balls, and a bound on the value in it. */
typedef struct {
    double bound;
    crease_ball *box; /* NULL for R^d */
} crease_lot;

struct crease_branch {
    crease_terrain *terrain;
    crease_goal goal;
    crease_candidate best;
    fmpq_t most;          /* the greatest value plus doubt of all that was found */
    _Atomic double floor; /* at most the best value, or else goal.least */
    double earlier;       /* the floor before this walk; NaN if nothing had been found */
    double tried;         /* the best estimate at a point that was evaluated */
    double regions;       /* a crude guess at their number, which sets the budgets */
    crease_rng rng;
    slong climbs;

    slong lot_count; /* what is not yet searched; the most promising is last */
    crease_lot *lots;
};

/* Borrows terrain. A branch must not be moved. */
void crease_branch_init(crease_branch *branch, crease_terrain *terrain, crease_goal goal);
void crease_branch_clear(crease_branch *branch);

/* Only bounds the whole domain, and climbs. */
void crease_branch_glance(crease_branch *branch);

/* Does every stage, each for all the branches before the next, so that a stop leaves bounds for
 * all. They share a terrain. Fails as crease_walk does. */
crease_status crease_branch_search(crease_branch *branches, slong count, crease_error *err);

/* Whether nothing is left to search. */
bool crease_branch_is_done(const crease_branch *branch);

/* Whether a part of the domain with this bound may be dropped. */
static inline bool crease_branch_is_hopeless(const crease_branch *branch, double bound)
{
    return bound < branch->floor || bound <= branch->earlier;
}

static inline crease_status crease_fail_stopped(crease_error *err)
{
    return crease_fail(err, CREASE_ESTOPPED, "stopped before the search was complete");
}

/* extreme.c */

/* Replaces extreme by what is proved of the greatest value, in the terrain's inputs. */
void crease_branch_result(crease_extreme *extreme, const crease_branch *branch);

/* Forgets all but the dimension. */
void crease_extreme_reset(crease_extreme *extreme, slong dim);

/* Turns the maximum of -f into the minimum of f. */
void crease_extreme_negate(crease_extreme *extreme);

/* For the stages. */

/* Relaxes the view, and returns the goal's bound on it. */
double crease_branch_bound(const crease_branch *branch, crease_view *view);

/* Evaluates a point exactly, and keeps it if it is the best. */
void crease_branch_try(crease_branch *branch, const crease_ball *point);

/* How many relaxations at a point are worth their cost: at most `most`, and about `work` products.
 */
slong crease_branch_budget(const crease_branch *branch, double most, double work);

/* climb.c: from new random points, for about so many estimates; and from one point, if that is
 * promising, with steps of the size of a box. */
void crease_branch_climb(crease_branch *branch, int worker, slong estimates);
void crease_branch_probe(crease_branch *branch, int worker, const crease_ball *point,
                         const crease_ball *box);

/* boxes.c: replaces the one lot, the cube, by a few that cover all that is not hopeless. R^d
 * stays whole, and gets more climbing instead. */
void crease_branch_narrow(crease_branch *branch, int worker);

#endif
