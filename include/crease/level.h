/* What the analyses of a level set share: topology.h, surface.h and volume.h. */
#ifndef CREASE_LEVEL_H
#define CREASE_LEVEL_H

#include <crease/engine.h>
#include <crease/scalar.h>

CREASE_BEGIN_DECLS

/* The parts of the open domain in which f < 0, f = 0 and f > 0. */
typedef enum { CREASE_BELOW, CREASE_LEVEL, CREASE_ABOVE } crease_level_set;

/* "below", "level" or "above", and "unknown" for another value. */
const char *crease_level_set_name(crease_level_set set);

/* Zeroed options, or NULL, take the one output on all of R^d, with one thread. No result depends
 * on the threads. */
typedef struct {
    const crease_scalar *of; /* f */
    const crease_box *box;
    crease_engine engine;
    const crease_run *run;
    size_t memory; /* the bytes that the job may plan on; 0 is half of what there is */
} crease_level_options;

CREASE_END_DECLS

#endif
