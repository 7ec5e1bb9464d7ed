/* What the searches on one domain share: a network whose outputs are the terms that they ask about,
 * and the means to bound it. A box becomes the cube [-1, 1]^dim of its free inputs, so that halving
 * it is exact in doubles. Points in this folder are in those coordinates, z, unless called inputs.
 */
#ifndef CREASE_ANALYSIS_BRANCH_TERRAIN_H
#define CREASE_ANALYSIS_BRANCH_TERRAIN_H

#include <crease/extreme.h>

#include "analysis/relax/relax.h"
#include "cell/rows.h"

/* It must not be moved. */
typedef struct {
    crease_net net;
    crease_extreme_options options;
    int workers;
    slong inputs;
    slong *input;        /* for each coordinate, its input */
    fmpq *centre, *half; /* per input, and per coordinate */
    crease_weights weights;
    double *biases;                /* per term, rounded up */
    crease_relaxation *relaxation; /* NULL if it would be too large, or too coarse */
    crease_net with_gaps;          /* what it relaxes instead of net, if this has neurons */
    slong first_term;              /* among its ranges */
    slong symbols;
    double cost; /* about the products in one relaxation at a point */
} crease_terrain;

/* Fails unless net has outputs and options, which may be NULL, fit it. */
crease_status crease_terrain_check(const crease_net *net, const crease_extreme_options *options,
                                   crease_error *err);

/* Whether a terrain with so many coordinates, and neurons and terms, gets a relaxation. */
bool crease_can_relax(slong dim, slong rows);

/* Takes a box that fits. `terms` are forms in net's signals. */
void crease_terrain_init(crease_terrain *terrain, const crease_net *net, const crease_form *terms,
                         slong count, const crease_extreme_options *options);
void crease_terrain_clear(crease_terrain *terrain);

/* From now on relaxes another network, of the same inputs and with the terms as its outputs, whose
 * neurons are the terrain's and then these gaps. */
void crease_terrain_use_gaps(crease_terrain *terrain, const crease_net *net,
                             const crease_gap *gaps);

/* Sets an initialised net to the terrain's, with the free inputs in their own units. */
void crease_terrain_unscaled(crease_net *net, const crease_terrain *terrain);

void crease_terrain_input(fmpq *input, const crease_terrain *terrain, const fmpq *z);

/* The exact terms and signs at z; either may be NULL. */
void crease_terrain_eval(fmpq *terms, int8_t *signs, crease_terrain *terrain, const fmpq *z);

/* A part of the domain, as bounds see it: a point, a box, or a node of the walk. */
typedef struct {
    crease_terrain *terrain;
    int worker;
    const crease_ball *points; /* it lies in their hull; NULL if none is known */
    slong count;
    bool is_point;
    crease_cursor *cursor;         /* NULL off the walk */
    const crease_interval *ranges; /* from the worker's last relaxation, or NULL */
    crease_ball *map;              /* at a leaf, the terms' rows, if those have been worked out */
    double *ceilings;              /* from those rows */
    slong term;                    /* left by a goal's bound: the one that decided it, or -1 */
} crease_view;

/* Sets the ranges, if it can. */
void crease_view_relax(crease_view *view);

/* Sets the map, in the cursor's memory. Its balls are far narrower than a relaxation's errors,
 * which matters in a deep network. */
void crease_view_sharpen(crease_view *view);

/* A proved upper bound on a row of dim + 1 balls. */
double crease_view_row_ceiling(const crease_view *view, const crease_ball *row);

/* Whether the neuron is proved to be nowhere positive (-1), or nowhere negative (1). `known` is
 * crease_cursor_known_signs, or NULL. */
int crease_view_sign(const crease_view *view, const int8_t *known, slong neuron);

/* A proved upper bound on a term. Where the term is flat at its bias, this is sharp. */
double crease_view_ceiling(const crease_view *view, slong term);

#endif
