#include "engine/simplex/survey.h"

#include <flint/fmpz_vec.h>

#include "base/memory.h"

void crease_survey_init(crease_survey *survey, const crease_space *space)
{
    slong neurons = space->net->neurons;
    const crease_chart *chart = space->charts + CREASE_CHART_DOMAIN;
    *survey = (crease_survey){.tour = crease_tour_new(neurons + 2, chart->dim),
                              .turned = crease_alloc(neurons, 1),
                              .facets = crease_alloc(neurons + 1, sizeof(bool))};
    crease_sketch_init(&survey->sketch, &space->rounded);
    crease_rough_rows_init(&survey->cone, chart, neurons,
                           crease_alloc(neurons + 2, sizeof(crease_relation)));
}

void crease_survey_clear(crease_survey *survey)
{
    crease_sketch_clear(&survey->sketch);
    crease_rough_rows_clear(&survey->cone);
    crease_tour_free(survey->tour);
    flint_free(survey->cone.relations);
    flint_free(survey->turned);
    flint_free(survey->facets);
}

/* Returns false for a constant row, which is not written. */
static bool make_row(crease_survey *survey, crease_system *system, slong i)
{
    crease_rough *row = survey->cone.rows + i;
    crease_sketch_row(&survey->sketch, i, system->signs);
    if (crease_sketch_rough(row, &survey->sketch, i))
        return true;
    const fmpz *exact = crease_system_core_row(system, i);
    if (_fmpz_vec_is_zero(exact + 1, system->space->rank))
        return false;
    crease_chart_rough_row(row, system->space->charts + CREASE_CHART_DOMAIN, exact, 1);
    return true;
}

void crease_survey_start(crease_row_role *roles, crease_survey *survey, crease_system *system)
{
    slong kept = FLINT_MIN(survey->current, system->unchanged);
    for (slong i = 0; i < system->neurons; i++) {
        if (i >= kept)
            survey->turned[i] = make_row(survey, system, i) ? 1 : 0;
        if (survey->turned[i] * system->signs[i] < 0) {
            double *entry = survey->cone.rows[i].entry;
            for (slong j = 1; j <= survey->cone.dim; j++)
                entry[j] = -entry[j];
            survey->turned[i] = system->signs[i];
        }
        roles[i] = system->signs[i] == 0    ? CREASE_ROW_VANISHES
                   : survey->turned[i] == 0 ? CREASE_ROW_CLEAR
                                            : CREASE_ROW_UNDECIDED;
    }
    roles[system->neurons] = CREASE_ROW_UNDECIDED;
    survey->current = system->neurons;
}

bool crease_survey_rows(crease_row_role *roles, crease_survey *survey, const crease_system *system)
{
    crease_relation *relations = survey->cone.relations;
    for (slong i = 0; i <= system->neurons; i++) {
        survey->facets[i] = roles[i] == CREASE_ROW_FACET;
        relations[i] = survey->facets[i] || roles[i] == CREASE_ROW_UNDECIDED ? CREASE_POSITIVE
                                                                             : CREASE_IGNORED;
    }
    slong left = crease_tour_run(survey->facets, survey->tour, &survey->cone, system->run);
    for (slong i = 0; i <= system->neurons; i++)
        if (roles[i] == CREASE_ROW_UNDECIDED && (survey->facets[i] || !relations[i]))
            roles[i] = survey->facets[i] ? CREASE_ROW_FACET : CREASE_ROW_CLEAR;
    return left == 0;
}
