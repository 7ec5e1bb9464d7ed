/* A walk by the split engine. Its other entry, for counts, is in frontier.h. */
#ifndef CREASE_ENGINE_SPLIT_POOL_H
#define CREASE_ENGINE_SPLIT_POOL_H

#include "cell/cursor.h"
#include "formats/certificate_steps.h"

/* crease_walk. Adds to counts unless that is NULL. */
crease_status crease_split_walk(crease_counts *counts, crease_scene *scene,
                                const crease_walk_options *options, crease_error *err);

/* Passes the text of a goal's tree to options->deliver, and adds the leaves of each dimension to
 * `leaves`. Returns CREASE_EUNSUPPORTED, with nothing written, unless crease_trace_fits. */
crease_status crease_split_trace(fmpz *leaves, const crease_tree_goal *goal,
                                 const crease_walk_options *options, crease_error *err);

#endif
