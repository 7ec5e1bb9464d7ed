#include "exact/tour.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "exact/tableau.h"

/* A witness nearer than this to a vertex is not worth keeping: a later vertex may do better. */
#define LEAST_STEP 0x1p-36

/* The tableau's first lines are the coordinates and then the costs of the first phase. Column 0 is
 * the section, and the others are the rows that vanish at the present vertex. */
struct crease_tour {
    const crease_tableau_kernel *kernel;
    crease_tableau tableau;
    crease_rough_system *cone, left; /* the second has only the rows that are not clear */
    slong *row_of_line, *line_of_row;
    slong *basis; /* the row of each column, and room for one more */
    slong *settled, settled_count;
    bool *open, *sighted; /* per row */
    double *witnesses;    /* per sighted row, a point at which it alone seems negative */
    double *factors, *rates;
};

crease_tour *crease_tour_new(slong count, slong dim)
{
    slong first = whole_lanes(dim + 1), lines = first + whole_lanes(count);
    crease_tour *tour = crease_alloc(1, sizeof *tour);
    *tour = (crease_tour){
        .kernel = crease_best_tableau_kernel(),
        .tableau = {.columns = dim,
                    .first = first,
                    .entries = crease_alloc_aligned((size_t)(lines * dim) * sizeof(double)),
                    .closed = crease_alloc(lines, sizeof(double)),
                    .scores = crease_alloc(lines, sizeof(double))},
        .left = {.dim = dim,
                 .rows = crease_alloc(count, sizeof(crease_rough)),
                 .relations = crease_alloc(count, sizeof(crease_relation))},
        .row_of_line = crease_alloc(lines, sizeof(slong)),
        .line_of_row = crease_alloc(count, sizeof(slong)),
        .basis = crease_alloc(dim + 1, sizeof(slong)),
        .settled = crease_alloc(lines, sizeof(slong)),
        .open = crease_alloc(count, sizeof(bool)),
        .sighted = crease_alloc(count, sizeof(bool)),
        .witnesses = crease_alloc(count * dim, sizeof(double)),
        .factors = crease_alloc(dim + 1, sizeof(double)),
        .rates = crease_alloc(lines, sizeof(double))};
    return tour;
}

void crease_tour_free(crease_tour *tour)
{
    if (!tour)
        return;
    crease_free_aligned(tour->tableau.entries);
    void *parts[] = {tour->tableau.closed, tour->tableau.scores,
                     tour->left.rows,      tour->left.relations,
                     tour->row_of_line,    tour->line_of_row,
                     tour->basis,          tour->settled,
                     tour->open,           tour->sighted,
                     tour->witnesses,      tour->factors,
                     tour->rates,          tour};
    for (size_t k = 0; k < sizeof parts / sizeof *parts; k++)
        flint_free(parts[k]);
}

static void seat(crease_tour *tour, slong line, slong row)
{
    tour->row_of_line[line] = row;
    tour->line_of_row[row] = line;
    tour->tableau.closed[line] = tour->open[row] ? 0 : TABLEAU_CLOSED;
}

static void drop_line(crease_tour *tour, slong line)
{
    crease_tableau *t = &tour->tableau;
    slong last = --t->lines;
    double *to = tableau_line(t, line), *from = tableau_line(t, last);
    for (slong j = 0; j < t->columns * LANES; j += LANES) {
        to[j] = from[j];
        from[j] = 0;
    }
    seat(tour, line, tour->row_of_line[last]);
    t->closed[last] = TABLEAU_CLOSED;
}

/* Exchanges a line's variable with a column's. A coordinate that leaves has its own line. */
static void exchange(crease_tour *tour, slong line, slong column)
{
    crease_tableau *t = &tour->tableau;
    double *entry = tableau_line(t, line), scale = -1 / entry[column * LANES];
    for (slong j = 0; j < t->columns; j++) {
        tour->factors[j] = entry[j * LANES] * scale;
        entry[j * LANES] = 0;
    }
    tour->factors[column] = -scale - 1;
    entry[column * LANES] = 1;
    slong leaving = tour->basis[column];
    tour->basis[column] = tour->row_of_line[line];
    if (leaving < 0)
        drop_line(tour, line);
    else
        seat(tour, line, leaving);
    tour->settled_count = tour->kernel->pivot(tour->settled, t, column, tour->factors);
}

/* Column 0 starts as the coordinate that the section weighs most. */
static void fill_tableau(crease_tour *tour)
{
    crease_tableau *t = &tour->tableau;
    const crease_rough_system *cone = tour->cone;
    slong dim = cone->dim, section = cone->count - 1, heaviest = 0;
    slong room = t->first + whole_lanes(cone->count);
    const double *weights = cone->rows[section].entry + 1;
    memset(t->entries, 0, (size_t)(room * dim) * sizeof(double));
    for (slong line = 0; line < room; line++)
        t->closed[line] = TABLEAU_CLOSED;
    for (slong j = 0; j < dim; j++)
        heaviest = fabs(weights[j]) > fabs(weights[heaviest]) ? j : heaviest;
    for (slong j = 0; j < dim; j++) {
        tableau_line(t, j ? (j == heaviest ? 0 : j) : heaviest)[j * LANES] = 1;
        tour->basis[j] = -1;
    }
    t->lines = t->first;
    for (slong i = 0; i <= section; i++) {
        if (i < section && cone->relations[i] == CREASE_IGNORED)
            continue;
        double *line = tableau_line(t, t->lines);
        for (slong j = 0; j < dim; j++)
            line[j * LANES] = cone->rows[i].entry[j + 1];
        line[heaviest * LANES] = cone->rows[i].entry[1];
        line[0] = cone->rows[i].entry[heaviest + 1];
        seat(tour, t->lines++, i);
    }
}

/* Gaussian elimination, which puts rows in the place of all coordinates. */
static bool find_basis(crease_tour *tour)
{
    crease_tableau *t = &tour->tableau;
    exchange(tour, t->lines - 1, 0);
    for (slong j = 1; j < t->columns; j++) {
        slong best = -1;
        double largest = TABLEAU_NOISE;
        for (slong line = t->first; line < t->lines; line++) {
            double size = fabs(tableau_line(t, line)[j * LANES]);
            best = size > largest ? line : best;
            largest = size > largest ? size : largest;
        }
        if (best < 0)
            return false;
        exchange(tour, best, j);
    }
    return true;
}

/* The dual simplex, for costs that suit the first basis and have no ties. */
static bool find_vertex(crease_tour *tour, const crease_run *run)
{
    crease_tableau *t = &tour->tableau;
    double *costs = tableau_line(t, t->columns);
    for (slong j = 1; j < t->columns; j++)
        costs[j * LANES] = 1 + (double)(j * 40503 & 0xFFFF) * 0x1p-17;
    for (slong steps = 50 * t->lines; steps > 0 && !crease_run_stopped(run); steps--) {
        slong worst = -1, entering = 0;
        double lowest = -TABLEAU_NOISE, cheapest = INFINITY;
        for (slong line = t->first; line < t->lines; line++) {
            double value = *tableau_line(t, line);
            worst = value < lowest ? line : worst;
            lowest = value < lowest ? value : lowest;
        }
        if (worst < 0)
            return true;
        const double *entry = tableau_line(t, worst);
        for (slong j = 1; j < t->columns; j++) {
            double rate = entry[j * LANES], ratio = (fabs(costs[j * LANES]) + 0x1p-30) / rate;
            if (rate > TABLEAU_NOISE && ratio < cheapest) {
                cheapest = ratio;
                entering = j;
            }
        }
        if (!entering)
            return false;
        exchange(tour, worst, entering);
    }
    return false;
}

/* Steps off the vertex, out through one row and in from the others that vanish there. */
static void sight_facet(crease_tour *tour, slong column)
{
    crease_tableau *t = &tour->tableau;
    slong row = tour->basis[column];
    if (!tour->open[row])
        return;
    for (slong j = 0; j < t->columns; j++)
        tour->factors[j] = j == column ? -1 : j > 0;
    tour->kernel->combine(tour->rates, t, tour->factors);
    double speed, largest = 0x1p-200, *z = tour->witnesses + row * t->columns;
    tour->kernel->first_to_fall(&speed, t, tour->rates, LANES);
    double step = 0.5 / (speed + 1);
    if (!(step > LEAST_STEP))
        return;
    for (slong j = 0; j < t->columns; j++) {
        z[j] = *tableau_line(t, j) + step * tour->rates[j];
        largest = fabs(z[j]) > largest ? fabs(z[j]) : largest;
    }
    for (slong j = 0; j < t->columns; j++)
        z[j] *= 0.5 / largest;
    tour->open[row] = false;
    tour->sighted[row] = true;
}

/* The line's entries are the multipliers that show its row to be positive on the section. */
static void close_line(crease_tour *tour, slong line)
{
    crease_tableau *t = &tour->tableau;
    slong row = tour->row_of_line[line], dim = t->columns;
    const double *entry = tableau_line(t, line);
    for (slong j = 0; j < dim; j++)
        tour->factors[j] = entry[j * LANES];
    tour->factors[dim] = -1;
    tour->basis[dim] = row;
    tour->cone->relations[row] = CREASE_NEGATIVE;
    bool clear = crease_rough_proves_empty(tour->cone, tour->basis, tour->factors, dim + 1);
    tour->cone->relations[row] = clear ? CREASE_IGNORED : CREASE_POSITIVE;
    tour->open[row] = false;
    t->closed[line] = TABLEAU_CLOSED;
    if (clear)
        drop_line(tour, line);
}

static void close_settled(crease_tour *tour)
{
    while (tour->settled_count > 0)
        close_line(tour, tour->settled[--tour->settled_count]);
}

/* Follows edges on which a row falls, until it is closed or vanishes. */
static void lower(crease_tour *tour, slong row, const crease_run *run)
{
    crease_tableau *t = &tour->tableau;
    for (slong steps = 20 * t->lines; steps > 0 && !crease_run_stopped(run); steps--) {
        const double *entry = tableau_line(t, tour->line_of_row[row]);
        slong column = 0;
        double steepest = -TABLEAU_NOISE, speed;
        for (slong j = 1; j < t->columns; j++) {
            column = entry[j * LANES] < steepest ? j : column;
            steepest = entry[j * LANES] < steepest ? entry[j * LANES] : steepest;
        }
        slong line = column ? tour->kernel->first_to_fall(&speed, t, t->entries + column * LANES,
                                                          t->columns * LANES)
                            : -1;
        if (line < 0)
            break;
        exchange(tour, line, column);
        close_settled(tour);
        sight_facet(tour, column);
        if (tour->basis[column] == row)
            tour->open[row] = false;
        if (!tour->open[row])
            return;
    }
    close_line(tour, tour->line_of_row[row]);
}

static void walk(crease_tour *tour, const crease_run *run)
{
    fill_tableau(tour);
    if (!find_basis(tour) || !find_vertex(tour, run))
        return;
    close_settled(tour);
    for (slong j = 1; j < tour->tableau.columns; j++)
        sight_facet(tour, j);
    for (slong line;
         !crease_run_stopped(run) && (line = tour->kernel->most_settled(&tour->tableau)) >= 0;)
        lower(tour, tour->row_of_line[line], run);
}

/* Clear rows do not bound the cone, so a witness need not heed them. Returns the rows left. */
static slong prove_sighted(bool *facets, crease_tour *tour)
{
    const crease_rough_system *cone = tour->cone;
    crease_rough_system *left = &tour->left;
    slong unproved = 0;
    left->count = 0;
    for (slong i = 0; i < cone->count - 1; i++) {
        if (cone->relations[i] != CREASE_IGNORED) {
            left->rows[left->count] = cone->rows[i];
            left->relations[left->count++] = CREASE_POSITIVE;
        }
    }
    for (slong i = 0, k = 0; i < cone->count - 1; i++) {
        if (cone->relations[i] == CREASE_IGNORED)
            continue;
        left->relations[k] = CREASE_NEGATIVE;
        if (tour->sighted[i])
            facets[i] = crease_rough_proves_solvable(left, tour->witnesses + i * cone->dim);
        left->relations[k++] = CREASE_POSITIVE;
        unproved += !facets[i];
    }
    return unproved;
}

/* Rounding builds up along a walk, so a fresh one may prove what the last could not. */
slong crease_tour_run(bool *facets, crease_tour *tour, crease_rough_system *cone,
                      const crease_run *run)
{
    slong section = cone->count - 1, before, after;
    tour->cone = cone;
    do {
        before = 0;
        for (slong i = 0; i < section; i++) {
            tour->open[i] = cone->relations[i] != CREASE_IGNORED && !facets[i];
            tour->sighted[i] = false;
            before += tour->open[i];
        }
        if (before == 0 || !crease_rough_make_section(cone))
            return before;
        cone->relations[section] = CREASE_ZERO;
        walk(tour, run);
        cone->relations[section] = CREASE_IGNORED;
        after = prove_sighted(facets, tour);
    } while (after > 0 && after < before && !crease_run_stopped(run));
    return after;
}
