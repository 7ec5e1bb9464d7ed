#include "analysis/branch/branch.h"

#include <math.h>

#include "base/memory.h"

void crease_extreme_init(crease_extreme *extreme)
{
    if (!extreme)
        return;
    *extreme = (crease_extreme){.lower.infinite = -1, .upper.infinite = 1};
    fmpq_init(extreme->lower.value);
    fmpq_init(extreme->upper.value);
}

void crease_extreme_clear(crease_extreme *extreme)
{
    if (!extreme)
        return;
    fmpq_clear(extreme->lower.value);
    fmpq_clear(extreme->upper.value);
    crease_rationals_free(extreme->point, extreme->dim);
    crease_rationals_free(extreme->direction, extreme->dim);
}

void crease_extreme_reset(crease_extreme *extreme, slong dim)
{
    crease_extreme_clear(extreme);
    crease_extreme_init(extreme);
    extreme->dim = dim;
}

bool crease_extreme_is_exact(const crease_extreme *extreme)
{
    return extreme && extreme->lower.infinite == extreme->upper.infinite &&
           (extreme->lower.infinite || fmpq_equal(extreme->lower.value, extreme->upper.value));
}

void crease_extreme_negate(crease_extreme *extreme)
{
    const crease_limit lower = extreme->lower;
    extreme->lower = extreme->upper;
    extreme->upper = lower;
    extreme->lower.infinite *= -1;
    extreme->upper.infinite *= -1;
    fmpq_neg(extreme->lower.value, extreme->lower.value);
    fmpq_neg(extreme->upper.value, extreme->upper.value);
}

static void set_upper(crease_limit *upper, const crease_branch *branch)
{
    const double rest =
        crease_branch_is_done(branch) ? -INFINITY : branch->lots[branch->lot_count - 1].bound;
    upper->infinite = crease_number_set_double(upper->value, rest) ? 0 : rest < 0 ? -1 : 1;
    if (branch->best.kind == CREASE_FOUND_NOTHING || upper->infinite > 0)
        return;
    if (upper->infinite || fmpq_cmp(branch->most, upper->value) > 0)
        fmpq_set(upper->value, branch->most);
    upper->infinite = 0;
}

void crease_branch_result(crease_extreme *extreme, const crease_branch *branch)
{
    const crease_terrain *terrain = branch->terrain;
    const crease_candidate *best = &branch->best;
    crease_extreme_reset(extreme, terrain->inputs);
    if (best->kind != CREASE_FOUND_NOTHING) {
        extreme->point = crease_rationals_new(terrain->inputs);
        crease_terrain_input(extreme->point, terrain, best->point);
        extreme->lower.infinite = best->kind == CREASE_FOUND_INFINITY;
    }
    if (best->kind == CREASE_FOUND_INFINITY) { /* on R^d, where coordinates are inputs */
        extreme->direction = crease_rationals_new(terrain->inputs);
        crease_terrain_input(extreme->direction, terrain, best->direction);
    } else {
        fmpq_set(extreme->lower.value, best->value);
        set_upper(&extreme->upper, branch);
    }
}
