/* A walk by the split engine. Its other entry, for counts, is in frontier.h. */
#ifndef CREASE_ENGINE_SPLIT_POOL_H
#define CREASE_ENGINE_SPLIT_POOL_H

#include "cell/cursor.h"

/* crease_walk. Adds to counts unless that is NULL. */
crease_status crease_split_walk(crease_counts *counts, crease_scene *scene,
                                const crease_walk_options *options, crease_error *err);

#endif
