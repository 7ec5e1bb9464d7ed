/* Named tensors, as a file without an architecture stores them. */
#ifndef CREASE_FORMATS_TENSORS_STATE_H
#define CREASE_FORMATS_TENSORS_STATE_H

#include <jansson.h>

#include <crease/read.h>

#include "formats/array.h"
#include "formats/tensors/phrase.h"

typedef struct {
    char *name;
    crease_array array;
} crease_entry;

/* A state starts zeroed. */
typedef struct {
    slong count, capacity;
    crease_entry *entries;
    slong buffer_count, buffer_capacity;
    void **buffers;
    bool ordered; /* the entries are in the order in which the model declared them */

    /* What else the file lets slip about the model. */
    json_t *modules;        /* the names of all its modules as keys, or NULL */
    bool activates_at_once; /* each activation is part of a dense layer, and so before a norm */
    bool mentions_relu;
    char squashing[80];        /* the mention of an activation that may only close it, or "" */
    char other_activation[80]; /* the mention of one that cannot be taken for a ReLU, or "" */
    char other_layer[160];     /* something that a plain chain would leave out, or "" */
    crease_phrase skipped;     /* the entries that were passed over */
    bool has_slope;
    double slope, epsilon; /* epsilon is 0 if unknown */
} crease_state;

void crease_state_clear(crease_state *state);

/* Copies name and the view, whose bytes must outlive state. Fails past the limits. */
crease_status crease_state_add(crease_state *state, const char *name, const crease_array *array,
                               crease_error *err);

/* Room for a tensor's bytes, which lasts as long as state. */
void *crease_state_buffer(crease_state *state, size_t size);

/* Looks in text from the file for a word that names an activation. */
void crease_state_mention(crease_state *state, const char *text);

/* The same for a setting's value, if its key is about activations. */
void crease_state_add_setting(crease_state *state, const char *key, const char *value);

void crease_state_add_module(crease_state *state, const char *name);

/* Whether the first tensor of two or more axes is of binary64. */
bool crease_state_has_doubles(const crease_state *state);

/* Works out the network that state holds, and replaces net by it. */
crease_status crease_state_to_net(crease_net *net, const crease_state *state,
                                  const crease_read_options *options, crease_error *err);

#endif
