/* A walk over the certificate's tree that writes its steps.
 *
 * At each node, every neuron of the current layer that misses the cell is settled before one that
 * cuts it is split. It is then proved once, and not again in each descendant. The steps at a node
 * depend only on the path to it, so any walker that comes there writes the same. */
#ifndef CREASE_ANALYSIS_CERTIFY_TREE_H
#define CREASE_ANALYSIS_CERTIFY_TREE_H

#include "analysis/certify/evidence.h"
#include "analysis/certify/pieces.h"
#include "network/rows.h"

typedef struct {
    slong neuron, layer;
    bool is_split;
} crease_tree_decision;

typedef struct {
    const crease_row_maker *maker;
    const crease_run *run;
    slong min_dim, dim; /* dim is that of the current cell */
    slong layer;        /* the first with an undecided neuron */
    slong depth, splits;
    crease_tree_decision *path;
    int8_t *signs;
    bool *decided;
    slong row_count; /* exact and rough hold the neurons' rows, the identity and the walls */
    fmpz *exact;
    double *rough;
    crease_cell_rows cell;
    crease_guesser guesser;
    crease_prover prover;
    crease_farkas tried[2], split[2]; /* for the form and for its negation */
} crease_tree;

/* Starts at the root. Borrows maker and run. */
void crease_tree_init(crease_tree *tree, const crease_row_maker *maker, const crease_box *box,
                      slong min_dim, const crease_run *run);
void crease_tree_clear(crease_tree *tree);

typedef enum { CREASE_TREE_SPLIT, CREASE_TREE_LEAF, CREASE_TREE_STOPPED } crease_tree_event;

/* Appends the steps up to and including the next split or leaf. After a split the walk is at its
 * first child. */
crease_tree_event crease_tree_advance(crease_tree *tree, crease_piece *text);

/* Leaves the current subtree for the next. Returns false if there is none. */
bool crease_tree_backtrack(crease_tree *tree);

#endif
