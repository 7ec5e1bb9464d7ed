#include "formats/tensors/state.h"

#include <string.h>
#include <strings.h>

#include "base/fail.h"
#include "base/memory.h"
#include "formats/tensors/limits.h"
#include "formats/tensors/names.h"

void crease_state_clear(crease_state *state)
{
    for (slong i = 0; i < state->count; i++)
        flint_free(state->entries[i].name);
    for (slong i = 0; i < state->buffer_count; i++)
        flint_free(state->buffers[i]);
    flint_free(state->entries);
    flint_free(state->buffers);
    json_decref(state->modules);
}

crease_status crease_state_add(crease_state *state, const char *name, const crease_array *array,
                               crease_error *err)
{
    if (state->count == CREASE_MAX_TENSORS)
        return crease_fail(err, CREASE_ELIMIT, "more than the limit of %d tensors",
                           CREASE_MAX_TENSORS);
    if (strlen(name) > CREASE_MAX_NAME_LENGTH)
        return crease_fail(err, CREASE_ELIMIT, "a name is longer than the limit of %d bytes",
                           CREASE_MAX_NAME_LENGTH);
    state->entries =
        crease_reserve(state->entries, &state->capacity, state->count + 1, sizeof(crease_entry));
    state->entries[state->count++] = (crease_entry){crease_format("%s", name), *array};
    return CREASE_OK;
}

void *crease_state_buffer(crease_state *state, size_t size)
{
    state->buffers = crease_reserve(state->buffers, &state->buffer_capacity,
                                    state->buffer_count + 1, sizeof(void *));
    return state->buffers[state->buffer_count++] = crease_alloc((slong)size, 1);
}

/* Softmax and sigmoid are not listed, since they nearly always close a model. */
void crease_state_mention(crease_state *state, const char *text)
{
    static const char others[] = "leaky leakyrelu lrelu rrelu elu selu celu gelu silu swish mish "
                                 "softplus softsign hardtanh hardswish sine siren";
    if (strnlen(text, CREASE_MAX_NAME_LENGTH) == CREASE_MAX_NAME_LENGTH)
        return;
    state->mentions_relu |= crease_name_find(text, "relu").length > 0;
    if (crease_name_find(text, "tanh").length > 0)
        snprintf(state->squashing, sizeof state->squashing, "%s", text);
    if (crease_name_find(text, others).length > 0)
        snprintf(state->other_activation, sizeof state->other_activation, "%s", text);
}

void crease_state_add_setting(crease_state *state, const char *key, const char *value)
{
    if (!crease_name_find(key, "act activation activations nonlinearity").length)
        return;
    crease_state_mention(state, value);
    if (strcasecmp(value, "sigmoid") == 0)
        snprintf(state->squashing, sizeof state->squashing, "%s", value);
}

void crease_state_add_module(crease_state *state, const char *name)
{
    if (!state->modules)
        state->modules = json_object();
    json_object_set_new_nocheck(state->modules, name, json_true());
}

bool crease_state_has_doubles(const crease_state *state)
{
    for (slong i = 0; i < state->count; i++)
        if (state->entries[i].array.rank >= 2)
            return state->entries[i].array.dtype == CREASE_F64;
    return false;
}
