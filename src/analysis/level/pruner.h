/* Proofs that the least of a network's last neurons keeps its sign on a node of the walk. */
#ifndef CREASE_ANALYSIS_LEVEL_PRUNER_H
#define CREASE_ANALYSIS_LEVEL_PRUNER_H

#include <crease/cursor.h>

typedef struct crease_pruner crease_pruner;

/* For the last layer of net, which has one. */
crease_pruner *crease_pruner_new(const crease_net *net, int workers);
void crease_pruner_free(crease_pruner *pruner);

/* Each returns the sign that is proved for all the closure of an inner node, or else 0. pruner may
 * be NULL. The first must see every inner node of the walk, and which proofs it finds depends on
 * the threads. The second takes a few times as long, and depends on the node alone. */
int crease_prove_sign(crease_pruner *pruner, crease_cursor *cursor);
int crease_prove_sign_repeatably(crease_pruner *pruner, crease_cursor *cursor);

#endif
