#include "engine/simplex/system.h"

#include <assert.h>
#include <math.h>
#include <string.h>

#include <flint/fmpz_mat.h>

#include "base/memory.h"

/* A guessed multiplier below this is taken for 0 in choosing which rows to try first. */
#define NOISE 0x1p-36

void crease_rough_rows_init(crease_rough_system *rough, const crease_chart *chart, slong neurons,
                            crease_relation *relations)
{
    slong count = neurons + 2, width = chart->dim + 1;
    *rough = (crease_rough_system){.count = count,
                                   .dim = chart->dim,
                                   .rows = crease_alloc(count, sizeof(crease_rough)),
                                   .relations = relations};
    double *entries = crease_alloc(count * width, sizeof(double));
    for (slong i = 0; i < count; i++)
        rough->rows[i].entry = entries + i * width;
    crease_rough *domain = rough->rows + neurons;
    domain->entry[0] = chart->boxed ? -1 : 0;
    domain->entry[1] = 2;
    crease_rough_normalise(domain, chart->dim);
}

void crease_rough_rows_clear(crease_rough_system *rough)
{
    flint_free(rough->rows->entry);
    flint_free(rough->rows);
    flint_free(rough->scratch);
}

static void sheet_init(crease_sheet *sheet, const crease_chart *chart, crease_system *system)
{
    *sheet = (crease_sheet){.chart = chart,
                            .made_for = crease_alloc(system->neurons, 1),
                            .exact_ready = crease_alloc(system->neurons, sizeof(bool))};
    crease_rough_rows_init(&sheet->rough, chart, system->neurons, system->relations);
}

static void sheet_clear(crease_sheet *sheet)
{
    crease_integers_free(sheet->exact, sheet->rough.count * (sheet->chart->dim + 1));
    crease_rough_rows_clear(&sheet->rough);
    flint_free(sheet->made_for);
    flint_free(sheet->exact_ready);
}

void crease_system_init(crease_system *system, const crease_space *space)
{
    slong neurons = space->net->neurons, room = space->net->dim + 3;
    *system = (crease_system){.space = space,
                              .neurons = neurons,
                              .signs = crease_alloc(neurons, 1),
                              .core = crease_integers_new(neurons * (space->rank + 1)),
                              .relations = crease_alloc(neurons + 2, sizeof(crease_relation)),
                              .multipliers = crease_integers_new(neurons + 1),
                              .point = crease_alloc(room, sizeof(double)),
                              .guessed = crease_alloc(room, sizeof(double)),
                              .basis = crease_alloc(room, sizeof(slong))};
    for (int c = 0; c < space->chart_count; c++)
        sheet_init(system->sheets + c, space->charts + c, system);
}

void crease_system_clear(crease_system *system)
{
    for (int c = 0; c < system->space->chart_count; c++)
        sheet_clear(system->sheets + c);
    crease_guess_clear(&system->guess);
    crease_integers_free(system->core, system->neurons * (system->space->rank + 1));
    crease_integers_free(system->multipliers, system->neurons + 1);
    flint_free(system->signs);
    flint_free(system->relations);
    flint_free(system->point);
    flint_free(system->guessed);
    flint_free(system->basis);
}

void crease_system_load(crease_system *system, const int8_t *signs)
{
    const crease_net *core = &system->space->core;
    slong count = system->neurons, same = 0;
    while (same < count && signs[same] == system->signs[same])
        same++;
    slong kept = same < count ? core->first[crease_net_layer_of(core, same) + 1] : count;
    system->unchanged = kept;
    system->current = FLINT_MIN(kept, system->current);
    memmove(system->signs, signs, (size_t)count);
    for (int c = 0; c < system->space->chart_count; c++) {
        crease_sheet *sheet = system->sheets + c;
        sheet->ready = false;
        memset(sheet->made_for + kept, 0, (size_t)(count - kept));
        memset(sheet->exact_ready, 0, (size_t)count * sizeof(bool));
    }
    for (slong i = 0; i < count; i++)
        system->relations[i] = CREASE_IGNORED;
    system->relations[count] = CREASE_POSITIVE;
}

const fmpz *crease_system_core_row(crease_system *system, slong i)
{
    for (; system->current <= i; system->current++)
        crease_make_row(system->core, &system->space->core_maker, system->current, system->signs);
    return system->core + i * (system->space->rank + 1);
}

static void make_section(crease_sheet *sheet, const crease_system *system)
{
    crease_relation *all = crease_alloc(sheet->rough.count, sizeof(crease_relation));
    for (slong i = 0; i <= system->neurons; i++)
        if (i == system->neurons || system->signs[i] != 0)
            all[i] = CREASE_POSITIVE;
    sheet->rough.relations = all;
    sheet->has_section = crease_rough_make_section(&sheet->rough);
    sheet->rough.relations = system->relations;
    flint_free(all);
}

crease_sheet *crease_system_sheet(crease_system *system, int chart)
{
    crease_sheet *sheet = system->sheets + chart;
    for (slong i = 0; !sheet->ready && i < system->neurons; i++) {
        crease_rough *row = sheet->rough.rows + i;
        int8_t sign = system->signs[i];
        if (sign == 0 || sign == sheet->made_for[i])
            continue;
        if (!sheet->made_for[i])
            crease_chart_rough_row(row, sheet->chart, crease_system_core_row(system, i), sign);
        for (slong j = 0; sheet->made_for[i] && j <= sheet->chart->dim; j++)
            row->entry[j] = -row->entry[j];
        sheet->made_for[i] = sign;
    }
    if (!sheet->ready && !sheet->chart->boxed)
        make_section(sheet, system);
    sheet->ready = true;
    return sheet;
}

/* The section takes part in guessing and refuting only: a solution need not lie on it. */
static void use_section(crease_sheet *sheet, bool use)
{
    sheet->rough.relations[sheet->rough.count - 1] =
        use && sheet->has_section ? CREASE_ZERO : CREASE_IGNORED;
}

void crease_system_pose(crease_guess *guess, crease_sheet *sheet)
{
    crease_guess_reset(guess, sheet->chart->dim);
    use_section(sheet, true);
    for (slong i = sheet->rough.count - 1; i >= 0; i--)
        if (sheet->rough.relations[i] != CREASE_IGNORED)
            crease_guess_add(guess, &sheet->rough, i);
    use_section(sheet, false);
}

void crease_system_guessed_point(double *z, const crease_sheet *sheet, const crease_guess *guess)
{
    double margin = crease_guess_point(z, guess), largest = 0x1p-200;
    for (slong j = 0; j < guess->dim; j++)
        largest = fmax(largest, fabs(z[j]));
    double scale = sheet->chart->boxed ? 1 - fmin(fabs(margin), 1) / 4 : 0.5 / largest;
    for (slong j = 0; j < guess->dim; j++)
        z[j] *= scale;
}

bool crease_system_refuted(crease_system *system, crease_sheet *sheet)
{
    slong count = crease_guess_basis(system->basis, system->guessed, &system->guess);
    use_section(sheet, true);
    bool empty = crease_rough_proves_empty(&sheet->rough, system->basis, system->guessed, count);
    use_section(sheet, false);
    return empty;
}

bool crease_system_try(crease_verdict *verdict, crease_system *system, int chart)
{
    crease_sheet *sheet = crease_system_sheet(system, chart);
    crease_system_pose(&system->guess, sheet);
    *verdict = crease_guess_solve(&system->guess) ? CREASE_SOLVABLE : CREASE_EMPTY;
    if (*verdict == CREASE_EMPTY)
        return crease_system_refuted(system, sheet);
    crease_system_guessed_point(system->point, sheet, &system->guess);
    return crease_rough_proves_solvable(&sheet->rough, system->point);
}

static crease_verdict solve_exactly(fmpq *solution, crease_system *system, int chart,
                                    const crease_relation *relations)
{
    crease_sheet *sheet = system->sheets + chart;
    slong domain = system->neurons, width = sheet->chart->dim + 1;
    if (!sheet->exact) {
        sheet->exact = crease_integers_new(sheet->rough.count * width);
        fmpz_set_si(sheet->exact + domain * width, sheet->chart->boxed ? -1 : 0);
        fmpz_set_si(sheet->exact + domain * width + 1, 2);
    }
    for (slong i = 0; i < domain; i++) {
        if (relations[i] != CREASE_IGNORED && !sheet->exact_ready[i]) {
            crease_chart_exact_row(sheet->exact + i * width, sheet->chart,
                                   crease_system_core_row(system, i), system->signs[i]);
            sheet->exact_ready[i] = true;
        }
    }
    crease_lp lp = {.count = domain + 1,
                    .dim = width - 1,
                    .rows = sheet->exact,
                    .relations = relations,
                    .run = system->run};
    crease_verdict verdict = crease_lp_solve(solution, system->multipliers, &lp);
    bool outside = verdict == CREASE_TIGHT && !fmpz_is_zero(system->multipliers + domain);
    return outside ? CREASE_EMPTY : verdict;
}

/* Where doubles prove nothing, the rows of their basis usually have no solution by themselves. */
static crease_verdict decide_on(crease_system *system, int chart)
{
    crease_verdict verdict;
    system->independent = crease_system_try(&verdict, system, chart);
    if (system->independent)
        return verdict;
    slong domain = system->neurons;
    crease_relation *few = crease_alloc(domain + 2, sizeof(crease_relation));
    slong count = crease_guess_basis(system->basis, system->guessed, &system->guess);
    for (slong k = 0; k < count; k++)
        if (fabs(system->guessed[k]) > NOISE)
            few[system->basis[k]] = system->relations[system->basis[k]];
    for (slong i = 0; i <= domain; i++)
        if (i == domain || system->relations[i] == CREASE_ZERO)
            few[i] = system->relations[i];
    verdict = solve_exactly(NULL, system, chart, few);
    flint_free(few);
    return verdict != CREASE_SOLVABLE ? verdict
                                      : solve_exactly(NULL, system, chart, system->relations);
}

crease_verdict crease_system_decide(crease_system *system)
{
    if (system->space->wide) {
        crease_verdict verdict;
        system->independent = crease_system_try(&verdict, system, CREASE_CHART_INNER);
        if (system->independent && verdict == CREASE_SOLVABLE)
            return verdict;
        verdict = decide_on(system, CREASE_CHART_OUTER);
        if (verdict != CREASE_SOLVABLE)
            return verdict;
        if (!system->independent &&
            solve_exactly(NULL, system, CREASE_CHART_INNER, system->relations) == CREASE_SOLVABLE)
            return CREASE_SOLVABLE;
    }
    return decide_on(system, CREASE_CHART_DOMAIN);
}

/* Without equations, the point that doubles prove is itself a solution. */
static bool solve_roughly(fmpq *z, crease_system *system, int chart)
{
    for (slong i = 0; i < system->neurons; i++)
        if (system->relations[i] == CREASE_ZERO)
            return false;
    crease_verdict verdict;
    if (!crease_system_try(&verdict, system, chart) || verdict != CREASE_SOLVABLE)
        return false;
    for (slong j = 0; j < system->space->charts[chart].dim; j++)
        crease_number_set_double(z + j, system->point[j]);
    return true;
}

void crease_system_solve(fmpq *x, crease_system *system)
{
    slong room = system->space->net->dim + 2;
    fmpq *z = crease_rationals_new(room);
    int chart = system->space->wide ? CREASE_CHART_INNER : CREASE_CHART_DOMAIN;
    bool solved = system->space->rank >= CREASE_HIGH_RANK && solve_roughly(z, system, chart);
    while (!solved && solve_exactly(z, system, chart, system->relations) != CREASE_SOLVABLE) {
        assert(chart == CREASE_CHART_INNER);
        chart = CREASE_CHART_DOMAIN;
    }
    crease_space_point(x, system->space, chart, z);
    crease_rationals_free(z, room);
}

bool crease_system_independent(crease_system *system)
{
    int chart = system->space->wide ? CREASE_CHART_OUTER : CREASE_CHART_DOMAIN;
    crease_sheet *sheet = crease_system_sheet(system, chart);
    return crease_rough_least_singular(&sheet->rough, CREASE_ZERO, false) > 0;
}

slong crease_system_rank(crease_system *system, crease_relation which)
{
    slong count = 0, dim = system->space->rank;
    for (slong i = 0; i < system->neurons; i++)
        count += system->relations[i] == which;
    fmpz_mat_t normals;
    fmpz_mat_init(normals, count, dim);
    for (slong i = 0, row = 0; i < system->neurons; row += system->relations[i++] == which)
        for (slong j = 0; system->relations[i] == which && j < dim; j++)
            fmpz_set(fmpz_mat_entry(normals, row, j), crease_system_core_row(system, i) + j + 1);
    slong rank = fmpz_mat_rank(normals);
    fmpz_mat_clear(normals);
    return rank;
}
