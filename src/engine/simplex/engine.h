/* The simplex engine: from one region across every facet, breadth first. */
#ifndef CREASE_ENGINE_SIMPLEX_ENGINE_H
#define CREASE_ENGINE_SIMPLEX_ENGINE_H

#include "cell/cursor.h"
#include "engine/simplex/probe.h"

/* crease_walk, with `from` in the scene's free inputs. Adds to counts unless that is NULL. */
crease_status crease_simplex_walk(crease_counts *counts, crease_scene *scene,
                                  const crease_walk_options *options, const fmpq *from,
                                  crease_error *err);

/* The probe that holds a cursor's region, or NULL if the cursor is another engine's. */
crease_probe *crease_simplex_probe(const crease_cursor *cursor);

#endif
