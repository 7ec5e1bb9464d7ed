/* Named tensors, as a file without an architecture stores them. */
#ifndef CREASE_FORMATS_TENSORS_STATE_H
#define CREASE_FORMATS_TENSORS_STATE_H

#include <crease/read.h>

#include "formats/array.h"

#define CREASE_MAX_TENSORS 100000
#define CREASE_MAX_NAME_LENGTH 1000

typedef struct {
    char *name;
    crease_array array;
} crease_entry;

/* A state starts zeroed. */
typedef struct {
    slong count, capacity;
    crease_entry *entries;
} crease_state;

void crease_state_clear(crease_state *state);

/* Copies name and the view, whose bytes must outlive state. Fails past the limits above. */
crease_status crease_state_add(crease_state *state, const char *name, const crease_array *array,
                               crease_error *err);

/* Works out the network that state holds, and replaces net by it. */
crease_status crease_state_to_net(crease_net *net, const crease_state *state,
                                  const crease_read_options *options, crease_error *err);

#endif
