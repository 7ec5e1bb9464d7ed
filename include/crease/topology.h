/* The Betti numbers of f < 0, f = 0 and f > 0 inside the open domain: ordinary homology over Z/2,
 * with no compactification, for any network however degenerate. */
#ifndef CREASE_TOPOLOGY_H
#define CREASE_TOPOLOGY_H

#include <crease/level.h>

CREASE_BEGIN_DECLS

typedef struct crease_topology crease_topology;

/* Sets *topology to a new result. It holds in memory the cells on one side of the level and those
 * beside it or, if `level_only`, just the latter, which give only the numbers of f = 0.
 *
 * Fails as crease_net_of and crease_walk do, and with CREASE_ELIMIT, naming the size, if those
 * cells do not fit in the options' memory; *topology is then NULL. After CREASE_ESTOPPED it is a
 * result with the sets that were finished, if any. */
crease_status crease_topology_new(crease_topology **topology, const crease_net *net,
                                  const crease_level_options *options, bool level_only,
                                  crease_error *err);
void crease_topology_free(crease_topology *topology);

/* The number d of free inputs. 0 for NULL. */
slong crease_topology_dim(const crease_topology *topology);

/* Lends b_0 to b_(d-1), which are zeros for an empty set. NULL if they were not computed. */
const slong *crease_topology_betti(const crease_topology *topology, crease_level_set set);

CREASE_END_DECLS

#endif
