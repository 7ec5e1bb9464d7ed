/* Vertices and rays as wide balls: Cramer's rule on their planes, LANES systems at a time.
 *
 * A ray is solved as a vertex too: of its facets moved to the origin, and of one more facet set to
 * 1. Neighbouring regions share most vertices, so solutions are remembered under their equations.
 * The same equations give the same bits, so what is remembered changes no result. */
#include "cell/cursor.h"

#include <string.h>

#include "base/memory.h"
#include "exact/lanes/inline.h"

/* The expansion has 2^rank minors; past this, integers are quicker. */
enum { MAX_RANK = 12, MEMORY_BITS = 11 };

/* How a plane's row enters a system. */
enum { AS_IT_IS, THROUGH_ORIGIN, EQUAL_TO_ONE, EQUAL_TO_MINUS_ONE, USES };

struct crease_solver {
    int rank;
    bool remembers;
    crease_wides *walls; /* their rows, as long as a neuron's */
    crease_wides *matrix, *minors, *solution;
    uint64_t *keys;         /* `rank` names of equations for each place in the memory */
    crease_wide *solutions; /* and as many coordinates */

    int waiting; /* systems in the matrix */
    struct {
        slong generator, place;
        uint64_t key[MAX_RANK];
        crease_wide *result;
    } lanes[LANES];
};

static crease_wides *new_wides(slong count)
{
    size_t bytes = (size_t)count * sizeof(crease_wides);
    return crease_zeros_aligned(bytes);
}

static crease_solver *new_solver(const crease_cursor *cursor)
{
    const slong rank = cursor->incidence.rank, blocks = cursor->rows.blocks;
    const crease_box *box = cursor->scene->domain.box;
    crease_solver *solver = crease_alloc(1, sizeof *solver);
    *solver = (crease_solver){.rank = (int)rank,
                              .walls = new_wides(cursor->walls * blocks),
                              .matrix = new_wides(rank * (rank + 1)),
                              .minors = new_wides(WORD(2) << rank),
                              .solution = new_wides(rank + 1),
                              .keys = crease_alloc(rank << MEMORY_BITS, sizeof(uint64_t)),
                              .solutions = crease_alloc(rank << MEMORY_BITS, sizeof(crease_wide))};
    for (slong wall = 0; box && wall < cursor->walls; wall++) {
        crease_wides *row = solver->walls + wall * blocks;
        wide_put(row, 0, crease_wide_from((wall % 2 ? box->high : box->low) + wall / 2));
        wide_put(row, (size_t)(1 + wall / 2), wide_integer(-1));
    }
    return solver;
}

void crease_solver_free(crease_solver *solver)
{
    if (!solver)
        return;
    crease_free_aligned(solver->walls);
    crease_free_aligned(solver->matrix);
    crease_free_aligned(solver->minors);
    crease_free_aligned(solver->solution);
    flint_free(solver->keys);
    flint_free(solver->solutions);
    flint_free(solver);
}

static void round_exact(crease_wide *result, crease_cursor *cursor, slong generator)
{
    fmpq *point = crease_rationals_new(cursor->dim);
    crease_cursor_coordinates(point, cursor, generator);
    for (slong k = 0; k < cursor->incidence.rank; k++)
        result[k] = crease_wide_from(point + cursor->lineality.kept[k]);
    crease_rationals_free(point, cursor->dim);
}

static void scale_to_unit_norm(crease_solver *solver, const crease_wide_kernel *kernel)
{
    const crease_wide one = wide_integer(1);
    crease_wide_term terms[MAX_RANK];
    crease_wides norm = {0}, *sizes = solver->minors;
    for (int k = 0; k < solver->rank; k++) {
        for (size_t lane = 0; lane < LANES; lane++)
            wide_put(sizes + k, lane, wide_absolute(wide_get(solver->solution + k, lane)));
        terms[k] = (crease_wide_term){&one, sizes + k};
    }
    kernel->add_rows(&norm, solver->waiting, terms, solver->rank);
    kernel->divide(solver->solution, solver->rank, &norm, solver->waiting);
}

/* Coordinate k is minus the minor without column k + 1 over that without column 0, if k is even,
 * and plus if it is odd. */
static void solve_waiting(crease_cursor *cursor, bool rays)
{
    crease_solver *solver = cursor->solver;
    const crease_wide_kernel *kernel = cursor->scene->weights.kernel;
    const int rank = solver->rank;
    const slong all = (WORD(2) << rank) - 1;
    kernel->minors(solver->minors, solver->matrix, rank, rank + 1, solver->waiting);
    for (int k = 0; k < rank; k++)
        solver->solution[k] = solver->minors[all ^ WORD(2) << k];
    kernel->divide(solver->solution, rank, solver->minors + (all ^ 1), solver->waiting);
    if (rays)
        scale_to_unit_norm(solver, kernel);
    for (int lane = 0; lane < solver->waiting; lane++) {
        crease_wide *result = solver->lanes[lane].result;
        bool solved = true;
        for (int k = 0; k < rank; k++) {
            crease_wide x = wide_get(solver->solution + k, (size_t)lane);
            result[k] = k % 2 ? x : wide_negated(x);
            solved &= isfinite(wide_doubt(x)) != 0;
        }
        if (!solved) {
            round_exact(result, cursor, solver->lanes[lane].generator);
            continue;
        }
        slong place = solver->lanes[lane].place;
        for (int k = 0; solver->remembers && k < rank; k++) {
            solver->keys[place + k] = solver->lanes[lane].key[k];
            solver->solutions[place + k] = result[k];
        }
    }
    solver->waiting = 0;
}

/* A plane's row, and a name that no other row has had. */
typedef struct {
    const crease_wides *row;
    uint64_t name;
} named_row;

static named_row *name_rows(crease_cursor *cursor)
{
    const slong degree = cursor->region.degree;
    crease_rows *rows = crease_cursor_rows(cursor);
    named_row *named = cursor_take(cursor, degree + cursor->walls, sizeof(named_row));
    for (slong f = 0; f < degree; f++) {
        slong neuron = cursor_facet_neuron(cursor, f);
        named[f].row = crease_rows_wide(rows, neuron);
        named[f].name = USES * (rows->serial[neuron] + (uint64_t)cursor->walls);
    }
    for (slong wall = 0; wall < cursor->walls; wall++)
        named[degree + wall] =
            (named_row){cursor->solver->walls + wall * rows->blocks, USES * (uint64_t)(1 + wall)};
    return named;
}

INLINE void enter_system(crease_cursor *cursor, const named_row *named, const slong *planes,
                         const uint64_t *key, int rank)
{
    static const double constants[USES] = {0, 0, -1, 1};
    crease_solver *solver = cursor->solver;
    const size_t lane = (size_t)solver->waiting++ % LANES;
    const slong *kept = cursor->lineality.kept;
    crease_wides *matrix = solver->matrix;
    EACH_BELOW (r, rank) {
        const crease_wides *row = named[planes[r]].row;
        const uint64_t use = key[r] % USES;
        solver->lanes[lane].key[r] = key[r];
        wide_put(matrix + r * (rank + 1), lane,
                 use == AS_IT_IS ? wide_get(row, 0) : wide_integer(constants[use]));
        EACH_BELOW (k, rank)
            wide_put(matrix + r * (rank + 1) + 1 + k, lane, wide_get(row, (size_t)(1 + kept[k])));
    }
}

/* Chooses a generator's last planes, which puts the walls first, and names their equations. If it
 * lies on more than are needed, the choice may be dependent; the division then fails, and integers
 * take over. */
INLINE void pose(uint64_t *key, slong *planes, const crease_cursor *cursor, const named_row *named,
                 slong generator, int rank)
{
    const crease_incidence *incidence = &cursor->incidence;
    const uint64_t *on = incidence->on + generator * incidence->words;
    slong word = incidence->words - 1;
    uint64_t left = on[word];
    EACH_BELOW (r, rank) {
        while (UNLIKELY(!left))
            left = on[--word];
        const int bit = highest_bit(left);
        left ^= UINT64_C(1) << bit;
        planes[r] = 64 * word + bit;
        key[r] = named[planes[r]].name;
    }
    if (generator < incidence->vertices)
        return;
    /* A ray's first plane is the wall at infinity. */
    planes[0] = set_first_absent(on);
    bool positive = cursor->signs[cursor_facet_neuron(cursor, planes[0])] > 0;
    key[0] = named[planes[0]].name + (positive ? EQUAL_TO_ONE : EQUAL_TO_MINUS_ONE);
    for (int r = 1; r < rank; r++)
        key[r] += THROUGH_ORIGIN;
}

INLINE void solve_with_rank(crease_wide *wides, crease_cursor *cursor, const slong *chosen,
                            slong count, int rank)
{
    crease_solver *solver = cursor->solver;
    const named_row *named = name_rows(cursor);
    for (slong k = 0; k < count; k++, wides += rank) {
        const slong g = chosen[k];
        slong planes[MAX_RANK];
        uint64_t key[MAX_RANK], hash = 0, differs = !solver->remembers;
        pose(key, planes, cursor, named, g, rank);
        EACH_BELOW (r, rank)
            hash = (hash + key[r]) * UINT64_C(0x9E3779B97F4A7C15);
        const slong place = (slong)(hash >> (64 - MEMORY_BITS)) * rank;
        if (solver->remembers)
            EACH_BELOW (r, rank)
                differs |= solver->keys[place + r] ^ key[r];
        if (!differs) {
            memcpy(wides, solver->solutions + place, (size_t)rank * sizeof(crease_wide));
            continue;
        }
        solver->lanes[solver->waiting].generator = g;
        solver->lanes[solver->waiting].place = place;
        solver->lanes[solver->waiting].result = wides;
        enter_system(cursor, named, planes, key, rank);
        if (solver->waiting == LANES)
            solve_waiting(cursor, chosen[0] >= cursor->incidence.vertices);
    }
    if (solver->waiting > 0)
        solve_waiting(cursor, chosen[0] >= cursor->incidence.vertices);
}

/* With a constant rank the loops over the planes become straight code. */
void crease_cursor_solve(crease_wide *wides, crease_cursor *cursor, const slong *chosen,
                         slong count, bool remember)
{
    const slong rank = cursor->incidence.rank;
    if (count == 0 || rank == 0 || rank > MAX_RANK) {
        for (slong g = 0; g < count; g++)
            round_exact(wides + g * rank, cursor, chosen[g]);
        return;
    }
    if (!cursor->solver)
        cursor->solver = new_solver(cursor);
    cursor->solver->remembers = remember;
    if (rank == 2)
        solve_with_rank(wides, cursor, chosen, count, 2);
    else if (rank == 3)
        solve_with_rank(wides, cursor, chosen, count, 3);
    else if (rank == 4)
        solve_with_rank(wides, cursor, chosen, count, 4);
    else
        solve_with_rank(wides, cursor, chosen, count, (int)rank);
}
