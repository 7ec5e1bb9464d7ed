/* A network in which f = 0 cuts, and the proof that a node of its walk is clear of that. */
#ifndef CREASE_ANALYSIS_LEVEL_LEVEL_H
#define CREASE_ANALYSIS_LEVEL_LEVEL_H

#include <crease/level.h>
#include <crease/walk.h>

#include "analysis/level/pruner.h"
#include "network/domain.h"

/* f is the least of the network's last neurons, its leads. A linear f is its own one lead. */
typedef enum {
    /* A margin leads each other class. No tie between those cuts the set f = 0. */
    LEVEL_LEAD_PER_CLASS,
    /* Neurons take the maximum of the other classes, so that f is affine on each region. */
    LEVEL_ONE_LEAD
} crease_level_kind;

/* It must not be moved. */
typedef struct {
    crease_level_options options;
    crease_domain domain; /* of the caller's network */
    crease_net net;       /* in the free inputs */
    slong first_lead;
    int workers;
    crease_pruner *pruner; /* NULL where it would not pay */
} crease_level;

/* options may be NULL. Fails as crease_domain_init and crease_net_of do. Clear level whatever the
 * result. */
crease_status crease_level_init(crease_level *level, const crease_net *net,
                                const crease_level_options *options, crease_level_kind kind,
                                crease_error *err);
void crease_level_clear(crease_level *level);

/* Walks level->net on the domain, with the callbacks and the context of `consumer`. */
crease_status crease_level_walk(const crease_level *level, crease_walk_options consumer,
                                crease_error *err);

/* The sign of f on a cell. */
static inline int crease_level_sign(const crease_level *level, const int8_t *signs)
{
    int least = 1;
    for (slong i = level->first_lead; i < level->net.neurons; i++)
        least = signs[i] < least ? signs[i] : least;
    return least;
}

/* False only if no lead vanishes anywhere on the closure of the cursor's region. */
bool crease_level_may_touch(const crease_level *level, crease_cursor *cursor);

#endif
