/* The volumes of f < 0, f = 0 and f > 0 in a box, in the dimension of its free inputs. */
#ifndef CREASE_VOLUME_H
#define CREASE_VOLUME_H

#include <crease/level.h>

CREASE_BEGIN_DECLS

typedef struct crease_volumes crease_volumes;

/* Sets *volumes to a new result, whose bounds are at most 2^-47 of the box's volume apart. They are
 * equal if the job is small and its fractions are short, and always if `exact` is set: a trained
 * network's then have hundreds of digits for each region.
 *
 * Fails as crease_net_of, crease_walk and crease_cursor_volume do, and with CREASE_EINPUT if there
 * is no box; *volumes is then NULL. After CREASE_ESTOPPED it holds wider bounds, still proved. */
crease_status crease_volumes_new(crease_volumes **volumes, const crease_net *net,
                                 const crease_level_options *options, bool exact,
                                 crease_error *err);
void crease_volumes_free(crease_volumes *volumes);

/* Each lends a bound on a set's volume, or returns NULL if there is no such result or set. */
const fmpq *crease_volumes_lower(const crease_volumes *volumes, crease_level_set set);
const fmpq *crease_volumes_upper(const crease_volumes *volumes, crease_level_set set);

CREASE_END_DECLS

#endif
