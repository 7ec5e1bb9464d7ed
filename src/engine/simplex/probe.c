/* A region's facets, boundedness, neighbours and an inner point. */
#include "engine/simplex/region.h"

#include <string.h>

#include <flint/fmpz_vec.h>

#include "base/memory.h"

crease_probe *crease_probe_new(const crease_space *space)
{
    slong neurons = space->net->neurons;
    crease_probe *probe = crease_alloc(1, sizeof *probe);
    crease_system_init(&probe->system, space);
    probe->roles = crease_alloc(neurons + 1, sizeof(crease_row_role));
    if (!space->box)
        crease_survey_init(&probe->survey, space);
    probe->next_copy = crease_alloc(neurons, sizeof(slong));
    probe->facet_start = crease_alloc(neurons + 1, sizeof(slong));
    probe->facet_zeros = crease_alloc(neurons, sizeof(slong));
    probe->rates = crease_integers_new(1 + space->rank + neurons);
    probe->region = (crease_region){.signs = probe->system.signs,
                                    .facet_start = probe->facet_start,
                                    .facet_zeros = probe->facet_zeros};
    return probe;
}

void crease_probe_free(crease_probe *probe)
{
    if (!probe)
        return;
    crease_integers_free(probe->rates, 1 + probe->system.space->rank + probe->system.neurons);
    if (!probe->system.space->box)
        crease_survey_clear(&probe->survey);
    crease_system_clear(&probe->system);
    crease_screen_clear(&probe->screen);
    flint_free(probe->roles);
    flint_free(probe->next_copy);
    flint_free(probe->facet_start);
    flint_free(probe->facet_zeros);
    flint_free(probe);
}

slong crease_probe_leading(crease_probe *probe, slong row)
{
    slong place = 1;
    while (fmpz_is_zero(crease_system_core_row(&probe->system, row) + place))
        place++;
    return place;
}

void crease_probe_ask(crease_probe *probe, crease_relation relation)
{
    for (slong i = 0; i < probe->system.neurons; i++)
        probe->system.relations[i] =
            probe->roles[i] == CREASE_ROW_FACET ? relation : CREASE_IGNORED;
}

static bool proportional(crease_probe *probe, slong first, slong second)
{
    const fmpz *a = crease_system_core_row(&probe->system, first);
    const fmpz *b = crease_system_core_row(&probe->system, second);
    slong lead = crease_probe_leading(probe, first);
    fmpz_t minor;
    fmpz_init(minor);
    for (slong j = 0; j <= probe->system.space->rank && fmpz_is_zero(minor); j++) {
        fmpz_mul(minor, a + lead, b + j);
        fmpz_submul(minor, b + lead, a + j);
    }
    bool same = fmpz_is_zero(minor);
    fmpz_clear(minor);
    return same;
}

/* Returns whether there are any among the undecided rows. */
static bool link_copies(crease_probe *probe)
{
    slong count = probe->system.neurons;
    bool found = false;
    for (slong i = 0; i < count; i++) {
        if (probe->roles[i] != CREASE_ROW_UNDECIDED)
            continue;
        for (slong k = i + 1, last = i; k < count; k++) {
            if (probe->roles[k] == CREASE_ROW_UNDECIDED && proportional(probe, i, k)) {
                probe->roles[k] = CREASE_ROW_COPY;
                last = probe->next_copy[last] = k;
                found = true;
            }
        }
    }
    return found;
}

/* A row is a facet exactly if it can be negative while the others are positive. */
static void settle_undecided(crease_probe *probe)
{
    crease_system *system = &probe->system;
    for (slong i = 0; i < system->neurons; i++) {
        bool needed =
            probe->roles[i] == CREASE_ROW_UNDECIDED || probe->roles[i] == CREASE_ROW_FACET;
        system->relations[i] = needed ? CREASE_POSITIVE : CREASE_IGNORED;
    }
    for (slong i = system->neurons - 1; i >= 0 && !crease_run_stopped(system->run); i--) {
        if (probe->roles[i] != CREASE_ROW_UNDECIDED)
            continue;
        system->relations[i] = CREASE_NEGATIVE;
        crease_verdict verdict = crease_system_decide(system);
        system->relations[i] = verdict == CREASE_SOLVABLE ? CREASE_POSITIVE : CREASE_IGNORED;
        probe->roles[i] = verdict == CREASE_SOLVABLE ? CREASE_ROW_FACET
                          : verdict == CREASE_TIGHT  ? CREASE_ROW_CLOSE
                                                     : CREASE_ROW_CLEAR;
    }
}

static void list_facets(crease_probe *probe)
{
    slong degree = 0, zeros = 0;
    probe->last_vanishing = -1;
    for (slong i = 0; i < probe->system.neurons; i++) {
        if (probe->roles[i] == CREASE_ROW_VANISHES)
            probe->last_vanishing = i;
        if (probe->roles[i] != CREASE_ROW_FACET)
            continue;
        probe->facet_zeros[zeros++] = i;
        for (slong copy = probe->next_copy[i]; copy; copy = probe->next_copy[copy])
            probe->facet_zeros[zeros++] = copy;
        probe->facet_start[++degree] = zeros;
    }
    probe->region.degree = degree;
}

/* Whether some direction lowers no facet's row and raises their sum. */
static bool has_rising_ray(crease_probe *probe)
{
    slong degree = probe->region.degree, dim = probe->system.space->rank;
    fmpz *rows = crease_integers_new((degree + 1) * (dim + 1)), *sum = rows + degree * (dim + 1);
    crease_relation *relations = crease_alloc(degree + 1, sizeof(crease_relation));
    for (slong f = 0; f < degree; f++) {
        slong i = crease_probe_facet_row(probe, f);
        fmpz *normal = rows + f * (dim + 1) + 1;
        _fmpz_vec_scalar_mul_si(normal, crease_system_core_row(&probe->system, i) + 1, dim,
                                probe->system.signs[i]);
        _fmpz_vec_add(sum + 1, sum + 1, normal, dim);
        relations[f] = CREASE_NONNEGATIVE;
    }
    relations[degree] = CREASE_POSITIVE;
    crease_lp lp = {.count = degree + 1,
                    .dim = dim,
                    .rows = rows,
                    .relations = relations,
                    .run = probe->system.run};
    bool found = crease_lp_solve(NULL, NULL, &lp) == CREASE_SOLVABLE;
    crease_integers_free(rows, (degree + 1) * (dim + 1));
    flint_free(relations);
    return found;
}

/* On R^d the domain's row vanishes exactly at infinity, so it is clear just if there is no ray. */
static bool is_bounded(crease_probe *probe)
{
    crease_system *system = &probe->system;
    const crease_space *space = system->space;
    if (space->box)
        return true;
    if (space->rank < space->net->dim || probe->region.degree <= space->rank)
        return false;
    if (probe->roles[system->neurons] != CREASE_ROW_UNDECIDED)
        return probe->roles[system->neurons] == CREASE_ROW_CLEAR;
    crease_verdict verdict;
    system->relations[system->neurons] = CREASE_NEGATIVE;
    bool proved = crease_system_try(&verdict, system, CREASE_CHART_DOMAIN);
    system->relations[system->neurons] = CREASE_POSITIVE;
    if (proved)
        return verdict == CREASE_EMPTY;
    return crease_system_rank(system, CREASE_POSITIVE) == space->rank && !has_rising_ray(probe);
}

/* A row and its copy hide each other from doubles, so a second tour goes without the copies. */
static void sort_roughly(crease_probe *probe)
{
    crease_system *system = &probe->system;
    memset(probe->next_copy, 0, (size_t)system->neurons * sizeof(slong));
    if (system->space->box) {
        crease_screen_rows(probe->roles, &probe->screen, system);
        link_copies(probe);
        return;
    }
    crease_survey_start(probe->roles, &probe->survey, system);
    if (!crease_survey_rows(probe->roles, &probe->survey, system) && link_copies(probe))
        crease_survey_rows(probe->roles, &probe->survey, system);
}

const crease_region *crease_probe_load(crease_probe *probe, const int8_t *signs)
{
    crease_system_load(&probe->system, signs);
    sort_roughly(probe);
    settle_undecided(probe);
    list_facets(probe);
    probe->region.bounded = !crease_run_stopped(probe->system.run) && is_bounded(probe);
    return &probe->region;
}

const crease_region *crease_probe_load_until(crease_probe *probe, const int8_t *signs,
                                             const crease_run *run)
{
    probe->system.run = run;
    const crease_region *region = crease_probe_load(probe, signs);
    probe->system.run = NULL;
    return crease_run_stopped(run) ? NULL : region;
}

/* A neuron that does not vanish on the facet keeps its sign. One that does takes the sign of its
 * rate of change along a direction that crosses, which depends on the new signs before it. */
void crease_probe_cross(int8_t *signs, crease_probe *probe, slong facet)
{
    crease_system *system = &probe->system;
    slong first = crease_probe_facet_row(probe, facet);
    slong last = probe->facet_zeros[probe->facet_start[facet + 1] - 1];
    last = FLINT_MAX(last, probe->last_vanishing);
    memcpy(signs, system->signs, (size_t)system->neurons);
    signs[first] = (int8_t)-signs[first];
    if (last == first)
        return;
    slong lead = crease_probe_leading(probe, first), copy = probe->next_copy[first];
    slong step = (slong)signs[first] * fmpz_sgn(crease_system_core_row(system, first) + lead);
    fmpz *rates = probe->rates + 1 + system->space->rank;
    fmpz_set_si(probe->rates + lead, step);
    for (slong i = 0; i <= first; i++)
        fmpz_mul_si(rates + i, crease_system_core_row(system, i) + lead, step);
    for (slong i = first + 1; i <= last; i++) {
        crease_row_product(probe->rates, &system->space->core_maker, i, signs);
        if (i == copy || signs[i] == 0)
            signs[i] = (int8_t)fmpz_sgn(rates + i);
        if (i == copy)
            copy = probe->next_copy[copy];
    }
    fmpz_zero(probe->rates + lead);
}

/* `point` has the constant 1 before its coordinates. */
static bool is_inside(crease_probe *probe, const fmpq *point)
{
    const crease_space *space = probe->system.space;
    fmpq *core = crease_rationals_new(space->rank + 2), *value = core + space->rank + 1;
    for (slong k = 0; k <= space->rank; k++)
        crease_form_eval(core + k, space->projection + k, point);
    bool inside = !space->box || crease_box_contains(space->box, point + 1);
    fmpq_t term;
    fmpq_init(term);
    for (slong f = 0; inside && f < probe->region.degree; f++) {
        slong i = crease_probe_facet_row(probe, f);
        fmpq_zero(value);
        for (slong k = 0; k <= space->rank; k++) {
            fmpq_mul_fmpz(term, core + k, crease_system_core_row(&probe->system, i) + k);
            fmpq_add(value, value, term);
        }
        inside = fmpq_sgn(value) == probe->system.signs[i];
    }
    fmpq_clear(term);
    crease_rationals_free(core, space->rank + 2);
    return inside;
}

/* The multiple of 1 / scale that is nearest to value. */
static void round_to(fmpq_t rounded, const fmpq_t value, const fmpz_t scale)
{
    fmpz *top = fmpq_numref(rounded);
    fmpz_mul(top, fmpq_numref(value), scale);
    fmpz_mul_2exp(top, top, 1);
    fmpz_add(top, top, fmpq_denref(value));
    fmpz_fdiv_q(top, top, fmpq_denref(value));
    fmpz_fdiv_q_2exp(top, top, 1);
    fmpz_set(fmpq_denref(rounded), scale);
    fmpq_canonicalise(rounded);
}

/* The region is open, so enough decimals of an inner point are inside too. */
void crease_probe_point(fmpq *point, crease_probe *probe)
{
    slong dim = probe->system.space->net->dim;
    crease_probe_ask(probe, CREASE_POSITIVE);
    crease_system_solve(point, &probe->system);
    fmpq *rounded = crease_rationals_new(dim + 1);
    fmpq_one(rounded);
    fmpz_t scale;
    fmpz_init(scale);
    ulong places = 0;
    do {
        fmpz_set_ui(scale, 10);
        fmpz_pow_ui(scale, scale, places);
        for (slong j = 0; j < dim; j++)
            round_to(rounded + j + 1, point + j, scale);
        places += 1 + places / 8;
    } while (!is_inside(probe, rounded));
    for (slong j = 0; j < dim; j++)
        fmpq_swap(point + j, rounded + j + 1);
    fmpz_clear(scale);
    crease_rationals_free(rounded, dim + 1);
}
