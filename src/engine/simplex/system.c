#include "engine/simplex/system.h"

#include <assert.h>
#include <float.h>
#include <math.h>
#include <string.h>

#include <flint/fmpz_mat.h>

#include "base/memory.h"

/* A guessed multiplier below this is taken for 0 in choosing which rows to try first. */
#define NOISE 0x1p-36

static void sheet_init(crease_sheet *sheet, const crease_chart *chart, crease_system *system)
{
    slong count = system->neurons + 2, width = chart->dim + 1;
    *sheet = (crease_sheet){.chart = chart,
                            .rough = {.count = count,
                                      .dim = chart->dim,
                                      .rows = crease_alloc(count, sizeof(crease_rough)),
                                      .relations = system->relations},
                            .made_for = crease_alloc(count, 1),
                            .exact_ready = crease_alloc(count, sizeof(bool))};
    double *entries = crease_alloc(count * width, sizeof(double));
    for (slong i = 0; i < count; i++)
        sheet->rough.rows[i].entry = entries + i * width;
    crease_rough *domain = sheet->rough.rows + system->neurons;
    domain->entry[0] = chart->boxed ? -1 : 0;
    domain->entry[1] = 2;
    crease_rough_normalise(domain, chart->dim);
}

static void sheet_clear(crease_sheet *sheet)
{
    crease_integers_free(sheet->exact, sheet->rough.count * (sheet->chart->dim + 1));
    flint_free(sheet->rough.rows->entry);
    flint_free(sheet->rough.rows);
    flint_free(sheet->rough.scratch);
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
    kept = FLINT_MIN(kept, system->current);
    memmove(system->signs, signs, (size_t)count);
    for (slong i = kept; i < count; i++)
        crease_make_row(system->core, &system->space->core_maker, i, signs);
    system->current = count;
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

const fmpz *crease_system_core_row(const crease_system *system, slong i)
{
    return system->core + i * (system->space->rank + 1);
}

/* On the cone the m rows are >= 0, so their sum is at least s |z|, for s a lower bound on their
 * least singular value. The section is sum = s. Summing errs by at most 2 m^2 u in 1-norm. */
static void make_section(crease_sheet *sheet, const crease_system *system)
{
    crease_rough_system all = sheet->rough;
    slong count = system->neurons + 1;
    all.count = count;
    all.relations = crease_alloc(count, sizeof(crease_relation));
    crease_rough *section = all.rows + count;
    memset(section->entry, 0, (size_t)(all.dim + 1) * sizeof(double));
    section->error = 2 * (double)count * (double)count * DBL_EPSILON;
    for (slong i = 0; i < count; i++) {
        if (i < system->neurons && system->signs[i] == 0)
            continue;
        all.relations[i] = CREASE_POSITIVE;
        for (slong j = 1; j <= all.dim; j++)
            section->entry[j] += all.rows[i].entry[j];
        section->error += all.rows[i].error;
    }
    double least = crease_rough_least_singular(&all, CREASE_POSITIVE, true);
    sheet->has_section = least > 0;
    section->entry[0] = -least;
    crease_rough_normalise(section, all.dim);
    sheet->rough.scratch = all.scratch;
    sheet->rough.scratch_size = all.scratch_size;
    flint_free(all.relations);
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

void crease_system_solve(fmpq *x, crease_system *system)
{
    slong room = system->space->net->dim + 2;
    fmpq *z = crease_rationals_new(room);
    int chart = system->space->wide ? CREASE_CHART_INNER : CREASE_CHART_DOMAIN;
    while (solve_exactly(z, system, chart, system->relations) != CREASE_SOLVABLE) {
        assert(chart == CREASE_CHART_INNER);
        chart = CREASE_CHART_DOMAIN;
    }
    crease_chart_point(x, system->space->charts + chart, z);
    crease_rationals_free(z, room);
}

bool crease_system_independent(crease_system *system)
{
    int chart = system->space->wide ? CREASE_CHART_OUTER : CREASE_CHART_DOMAIN;
    crease_sheet *sheet = crease_system_sheet(system, chart);
    return crease_rough_least_singular(&sheet->rough, CREASE_ZERO, false) > 0;
}

slong crease_system_rank(const crease_system *system, crease_relation which)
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
