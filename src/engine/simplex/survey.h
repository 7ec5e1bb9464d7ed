/* Sorting the rows of a region of R^d into facets and redundant rows, by a tour of its vertices. */
#ifndef CREASE_ENGINE_SIMPLEX_SURVEY_H
#define CREASE_ENGINE_SIMPLEX_SURVEY_H

#include "engine/simplex/screen.h"
#include "exact/tour.h"

/* Its rows are numbered as a system's. They are kept while the signs that they depend on last. */
typedef struct {
    crease_sketch sketch;
    crease_rough_system cone;
    crease_tour *tour;
    int8_t *turned; /* the sign for which each row was made, or 0 if it is constant */
    bool *facets;
    slong current; /* rows below this match the system's signs */
} crease_survey;

void crease_survey_init(crease_survey *survey, const crease_space *space);
void crease_survey_clear(crease_survey *survey);

/* Must follow each load of the system. Gives each neuron a role: undecided, vanishing or clear. */
void crease_survey_start(crease_row_role *roles, crease_survey *survey, crease_system *system);

/* Calls undecided rows clear or facets where doubles prove it, disregarding copies. The row of the
 * domain has a role too, which is that of a facet only if the region is unbounded. Returns whether
 * no row is left undecided. */
bool crease_survey_rows(crease_row_role *roles, crease_survey *survey, const crease_system *system);

#endif
