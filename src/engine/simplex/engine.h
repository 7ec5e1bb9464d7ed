/* The simplex engine: from one region across every facet, breadth first. */
#ifndef CREASE_ENGINE_SIMPLEX_ENGINE_H
#define CREASE_ENGINE_SIMPLEX_ENGINE_H

#include "cell/cursor.h"

/* crease_walk, with `from` in the scene's free inputs. Adds to counts unless that is NULL. */
crease_status crease_simplex_walk(crease_counts *counts, crease_scene *scene,
                                  const crease_walk_options *options, const fmpq *from,
                                  crease_error *err);

#endif
