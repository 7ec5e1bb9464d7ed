/* Named tensors, as a file without an architecture stores them. */
#ifndef CREASE_FORMATS_TENSORS_STATE_H
#define CREASE_FORMATS_TENSORS_STATE_H

#include <jansson.h>

#include <crease/read.h>

#include "formats/array.h"
#include "formats/tensors/phrase.h"
#include "formats/tensors/roles.h"

typedef struct {
    char *name;
    crease_array array;
} crease_entry;

/* A module of the model, a function that it stores, or a setting. */
typedef struct {
    char *path;
    const char *class;  /* or the function, or the setting's value; may be NULL */
    const char *remark; /* what else is amiss with it, or NULL */
    crease_role role;
    double number;      /* the slope of a ReLU, or the epsilon of a norm if that is not 0 */
    const void *object; /* the same for two names of one module; may be NULL */
} crease_module;

/* Its name in a message. */
crease_phrase crease_module_text(const crease_module *module);

/* Whether a class, which may be NULL, is named like the blocks of residual networks. */
bool crease_module_is_block(const char *class);

/* A state starts zeroed. */
typedef struct {
    slong count, capacity;
    crease_entry *entries;
    slong buffer_count, buffer_capacity;
    void **buffers;
    bool ordered; /* the entries and the modules are in the order in which they were declared */

    /* What else the file tells about the model. */
    slong module_count, module_capacity;
    crease_module *modules; /* each after the one that holds it */
    json_t *module_places;
    crease_module settings[CREASE_ROLE_CURVE + 1]; /* one that names an activation, by its role */
    const char *closing_setting;                   /* one that puts a ReLU at the end, or NULL */
    bool dense_may_activate; /* as in Keras, where an activation need not be a module */
    crease_phrase suspicion; /* what a plain chain would leave out, beside the modules */
    crease_phrase skipped;   /* the entries that were passed over */
} crease_state;

void crease_state_clear(crease_state *state);

/* Copies name and the view, whose bytes must outlive state. Fails past the limits. */
crease_status crease_state_add(crease_state *state, const char *name, const crease_array *array,
                               crease_error *err);

/* Room for a tensor's bytes, which lasts as long as state. */
void *crease_state_buffer(crease_state *state, size_t size);

/* Takes over memory from crease_alloc, and returns it. */
void *crease_state_keep(crease_state *state, void *memory);

/* Copies path. The module's other texts must outlive state. A path that is there already keeps its
 * place in the order. */
void crease_state_add_module(crease_state *state, const char *path, crease_module module);
const crease_module *crease_state_find_module(const crease_state *state, const char *path);

/* Records a setting that names an activation. The value must outlive state. */
void crease_state_add_setting(crease_state *state, const char *key, const char *value);

/* Whether the first tensor of two or more axes is of binary64. */
bool crease_state_has_doubles(const crease_state *state);

/* Works out the network that state holds, and replaces net by it. */
crease_status crease_state_to_net(crease_net *net, const crease_state *state,
                                  const crease_read_options *options, crease_error *err);

#endif
