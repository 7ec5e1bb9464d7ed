/* Clarkson's method. Each row is tested against the facets found so far, starting from their
 * basis. If they imply it, it is redundant. If not, the ray from the centre to the counterexample
 * leaves the region through a new facet, and the row is tested again.
 *
 * In many dimensions, most facets are found before that, by aiming at them from the centre. */
#include "engine/simplex/screen.h"

#include <math.h>
#include <stdlib.h>

#include <flint/fmpz_vec.h>

#include "base/memory.h"
#include "exact/centre.h"

void crease_screen_clear(crease_screen *screen)
{
    crease_guess_clear(&screen->known);
    flint_free(screen->rows);
}

/* On a box z_0 > 1/2, so the row exceeds its value at the worst corner with z_0 = 1/2. */
static bool positive_on_box(const crease_rough *row, slong dim)
{
    double least = row->entry[1] / 2;
    for (slong j = 2; j <= dim; j++)
        least -= fabs(row->entry[j]);
    return least > row->error;
}

static crease_row_role role_at_sight(crease_system *system, const crease_sheet *sheet, slong i)
{
    if (system->signs[i] == 0)
        return CREASE_ROW_VANISHES;
    if (_fmpz_vec_is_zero(crease_system_core_row(system, i) + 1, system->space->rank) ||
        positive_on_box(sheet->rough.rows + i, sheet->chart->dim))
        return CREASE_ROW_CLEAR;
    return CREASE_ROW_UNDECIDED;
}

static int nearest_first(const void *first, const void *second)
{
    const crease_screen_row *a = first, *b = second;
    return a->inside != b->inside ? (a->inside > b->inside ? 1 : -1) : (a->row > b->row ? 1 : -1);
}

/* Lists the undecided rows, and last the domain, with their values at an inner point. That is the
 * analytic centre if *centre is set. */
static bool find_centre(crease_centre **centre, const crease_row_role *roles, crease_screen *screen,
                        crease_system *system, const crease_sheet *sheet)
{
    screen->rows =
        crease_reserve(screen->rows, &screen->capacity, system->neurons + 1, sizeof *screen->rows);
    screen->count = 0;
    for (slong i = 0; i <= system->neurons; i++) {
        if (i == system->neurons || roles[i] == CREASE_ROW_UNDECIDED) {
            screen->rows[screen->count++] = (crease_screen_row){.row = i};
            system->relations[i] = CREASE_POSITIVE;
        }
    }
    crease_verdict verdict;
    if (!crease_system_try(&verdict, system, CREASE_CHART_DOMAIN) || verdict != CREASE_SOLVABLE)
        return false;
    if (screen->count >= CREASE_HIGH_RANK && screen->count <= 2 * sheet->chart->dim &&
        system->space->rank >= CREASE_HIGH_RANK)
        *centre = crease_centre_find(system->point, &sheet->rough, system->run);
    for (slong k = 0; k < screen->count; k++) {
        crease_screen_row *row = screen->rows + k;
        row->inside =
            crease_rough_value(sheet->rough.rows + row->row, system->point, sheet->chart->dim);
    }
    qsort(screen->rows, (size_t)screen->count - 1, sizeof *screen->rows, nearest_first);
    return true;
}

/* Whether `hit` alone is negative at this share of the way along the ray. Both ends lie in the
 * cube, so a row's value there errs by its own bound, plus under 8u for the interpolation, which
 * is at most that bound again. */
static bool crosses_alone(const crease_screen *screen, const crease_row_role *roles,
                          const crease_sheet *sheet, const crease_screen_row *hit, double share)
{
    for (slong k = 0; k < screen->count; k++) {
        const crease_screen_row *row = screen->rows + k;
        if (k < screen->count - 1 && roles[row->row] == CREASE_ROW_CLEAR)
            continue;
        double value = (1 - share) * row->inside + share * row->outside;
        if (!((row == hit ? -value : value) > 2 * sheet->rough.rows[row->row].error))
            return false;
    }
    return true;
}

/* Returns the first row that the ray to z crosses, or NULL, and calls it a facet if it can. */
static crease_screen_row *shoot(crease_row_role *roles, crease_screen *screen,
                                const crease_sheet *sheet, const double *z)
{
    crease_screen_row *hit = NULL;
    double first = 1, second = 1;
    for (slong k = 0; k < screen->count; k++) {
        crease_screen_row *row = screen->rows + k;
        bool domain = k == screen->count - 1;
        if (!domain && roles[row->row] == CREASE_ROW_CLEAR)
            continue;
        row->outside = crease_rough_value(sheet->rough.rows + row->row, z, sheet->chart->dim);
        if (domain || !(row->outside < 0))
            continue;
        double share = row->inside / (row->inside - row->outside);
        if (share < second)
            second = share < first ? first : share;
        if (share < first) {
            first = share;
            hit = row;
        }
    }
    if (hit && crosses_alone(screen, roles, sheet, hit, (first + second) / 2))
        roles[hit->row] = CREASE_ROW_FACET;
    return hit;
}

/* Tests one row once. Returns whether that added to the working set, so is worth repeating. */
static bool test_row(crease_row_role *roles, crease_screen *screen, crease_system *system,
                     crease_sheet *sheet, slong i)
{
    system->relations[i] = CREASE_NEGATIVE;
    crease_guess_copy(&system->guess, &screen->known);
    crease_guess_add(&system->guess, &sheet->rough, i);
    bool solvable = crease_guess_solve(&system->guess);
    if (!solvable && crease_system_refuted(system, sheet))
        roles[i] = CREASE_ROW_CLEAR;
    system->relations[i] = CREASE_IGNORED;
    if (!solvable)
        return false;

    crease_system_guessed_point(system->point, sheet, &system->guess);
    crease_screen_row *hit = shoot(roles, screen, sheet, system->point);
    if (!hit || hit->working)
        return false;
    hit->working = true;
    system->relations[hit->row] = CREASE_POSITIVE;
    crease_guess_add(&screen->known, &sheet->rough, hit->row);
    crease_guess_solve(&screen->known);
    return true;
}

/* A miss costs more than a linear program, so this ends once misses are common. */
static void aim_at_rows(crease_row_role *roles, crease_screen *screen, crease_system *system,
                        const crease_sheet *sheet, crease_centre *centre)
{
    slong misses = 0;
    for (slong k = 0; k < screen->count - 1 && misses <= 2 + k / 4; k++) {
        if (crease_run_stopped(system->run))
            return;
        crease_centre_aim(system->point, centre, screen->rows[k].row);
        shoot(roles, screen, sheet, system->point);
        misses += roles[screen->rows[k].row] != CREASE_ROW_FACET;
    }
}

/* Makes the facets so far the working set. Returns whether any other row is left. */
static bool work_with_facets(const crease_row_role *roles, crease_screen *screen,
                             crease_system *system)
{
    bool left = false;
    for (slong k = 0; k < screen->count - 1; k++) {
        crease_screen_row *row = screen->rows + k;
        row->working = roles[row->row] == CREASE_ROW_FACET;
        system->relations[row->row] = row->working ? CREASE_POSITIVE : CREASE_IGNORED;
        left |= !row->working;
    }
    return left;
}

void crease_screen_rows(crease_row_role *roles, crease_screen *screen, crease_system *system)
{
    crease_sheet *sheet = crease_system_sheet(system, CREASE_CHART_DOMAIN);
    for (slong i = 0; i < system->neurons; i++)
        roles[i] = role_at_sight(system, sheet, i);
    crease_centre *centre = NULL;
    if (system->space->wide || !find_centre(&centre, roles, screen, system, sheet))
        return;
    if (centre)
        aim_at_rows(roles, screen, system, sheet, centre);
    crease_centre_free(centre);
    if (!work_with_facets(roles, screen, system))
        return;
    crease_system_pose(&screen->known, sheet);
    crease_guess_solve(&screen->known);
    for (slong k = 0; k < screen->count - 1; k++)
        while (!screen->rows[k].working && !crease_run_stopped(system->run) &&
               test_row(roles, screen, system, sheet, screen->rows[k].row))
            continue;
}
