/* One region's rows, and exact answers to whether relations on them can be met.
 *
 * Row i < neurons is neuron i, turned to be positive on the region. Row `neurons` is the domain.
 * Doubles answer where they can prove it, and the exact simplex does otherwise. */
#ifndef CREASE_ENGINE_SIMPLEX_SYSTEM_H
#define CREASE_ENGINE_SIMPLEX_SYSTEM_H

#include "engine/simplex/space.h"
#include "exact/guess.h"

/* The rows on one chart.
 *
 * On R^d a region is a cone, and its apex meets every weak relation, which leaves doubles no room
 * for a proof. One more row, the section, is an equation that every ray of the cone meets within
 * the cube. What has no solution on the section has none in the region's closure. */
typedef struct {
    const crease_chart *chart;
    crease_rough_system rough;
    int8_t *made_for; /* the sign for which each rough row was made, or 0 */
    bool ready, has_section;
    fmpz *exact; /* allocated when first needed */
    bool *exact_ready;
} crease_sheet;

/* Room for the rough rows of the neurons, the domain, which is written, and the section. */
void crease_rough_rows_init(crease_rough_system *rough, const crease_chart *chart, slong neurons,
                            crease_relation *relations);
void crease_rough_rows_clear(crease_rough_system *rough);

typedef struct {
    const crease_space *space;
    const crease_run *run; /* see crease_probe_load_until */
    slong neurons;
    int8_t *signs;
    slong current;              /* core rows below this match the signs */
    slong unchanged;            /* rows below this were not changed by the last load */
    fmpz *core;                 /* the core's rows, not turned */
    crease_relation *relations; /* the question: one per row */
    fmpz *multipliers;          /* after CREASE_TIGHT */
    bool independent;           /* after CREASE_SOLVABLE: true only if the equations are */
    crease_sheet sheets[CREASE_CHARTS];
    crease_guess guess;
    double *point, *guessed;
    slong *basis;
} crease_system;

void crease_system_init(crease_system *system, const crease_space *space);
void crease_system_clear(crease_system *system);

/* Loads a region, and asks only for a point of the domain. */
void crease_system_load(crease_system *system, const int8_t *signs);

/* The row is made when it is first asked for. */
const fmpz *crease_system_core_row(crease_system *system, slong i);

/* The sheet of a chart, brought up to date. */
crease_sheet *crease_system_sheet(crease_system *system, int chart);

/* Starts `guess` with every row that the question names, and the section if there is one. */
void crease_system_pose(crease_guess *guess, crease_sheet *sheet);

/* Writes the guess's point, rescaled to suit the proofs. The rows are homogeneous. */
void crease_system_guessed_point(double *z, const crease_sheet *sheet, const crease_guess *guess);

/* Whether the multipliers of system->guess prove CREASE_EMPTY. */
bool crease_system_refuted(crease_system *system, crease_sheet *sheet);

/* Tries doubles alone on one chart, and returns whether they prove a verdict. */
bool crease_system_try(crease_verdict *verdict, crease_system *system, int chart);

/* Answers the question. The rows that it names must describe the region, and at most one may be
 * asked to be negative. CREASE_EMPTY means that no point of the domain in the region's closure
 * meets the weak relations. */
crease_verdict crease_system_decide(crease_system *system);

/* Writes an exact input that meets the relations, which must be solvable. */
void crease_system_solve(fmpq *x, crease_system *system);

/* Whether doubles prove the rows that are asked to be zero independent. */
bool crease_system_independent(crease_system *system);

/* Their exact rank, without the constants. */
slong crease_system_rank(crease_system *system, crease_relation which);

#endif
