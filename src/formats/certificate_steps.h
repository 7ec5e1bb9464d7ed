/* The steps of a certificate's tree, as text. docs/certificate-format.md defines the words. */
#ifndef CREASE_FORMATS_CERTIFICATE_STEPS_H
#define CREASE_FORMATS_CERTIFICATE_STEPS_H

#include <crease/box.h>
#include <crease/net.h>

#include "exact/farkas.h"

/* What one tree is to prove: the counts of cells or, if it has cases, that none of those holds.
 * Their conditions are then the neurons of net's last layer, which the tree does not decide. */
typedef struct {
    const crease_net *net; /* of the free inputs */
    const crease_box *box;
    slong min_dim;
    slong cases;
    const slong *first;   /* case c has the neurons first[c] .. first[c + 1] - 1 */
    const slong *case_of; /* this and the next, for the neurons from first[0] on */
    const bool *is_strict;
} crease_tree_goal;

static inline slong goal_layers(const crease_tree_goal *goal)
{
    return goal->net->layers - (goal->cases > 0);
}

/* The number of the first wall's row. The rows of the splits follow those of the walls. */
static inline slong goal_first_wall(const crease_tree_goal *goal)
{
    return goal->cases > 0 ? 1 : 1 + goal->net->dim;
}

/* Starts zeroed but for `goal`. Free `text` with flint_free. */
typedef struct {
    const crease_tree_goal *goal;
    char *text;
    slong length, capacity;
} crease_steps;

void crease_steps_keep(crease_steps *steps, slong neuron, int sign, const slong *names,
                       slong count);

/* `names` has one witness for each sign, the negative first, or anything if the goal has cases. */
void crease_steps_split(crease_steps *steps, slong neuron, const slong *names);

/* A leaf is its start, a refutation of each case in turn, and its end. */
void crease_steps_start_leaf(crease_steps *steps);
void crease_steps_refute(crease_steps *steps, slong number, slong strict_row, const slong *names,
                         slong count);
void crease_steps_end_leaf(crease_steps *steps);

/* Refutes a case on the solver's cell, whose rows have numbers below `next_row`. `rows` has those
 * of the neurons. Fails with CREASE_ESTOPPED, or as crease_case_holds does. */
crease_status crease_steps_solve_case(crease_steps *steps, slong number,
                                      crease_farkas_solver *solver, slong next_row,
                                      const fmpz *rows, const crease_run *run, crease_error *err);

/* Fails with CREASE_EINPUT, saying that the property has a solution. */
crease_status crease_case_holds(crease_error *err);

#endif
