#include "formats/tensors/state.h"

#include <string.h>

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
    flint_free(state->modules);
    json_decref(state->module_places);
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

void *crease_state_keep(crease_state *state, void *memory)
{
    state->buffers = crease_reserve(state->buffers, &state->buffer_capacity,
                                    state->buffer_count + 1, sizeof(void *));
    return state->buffers[state->buffer_count++] = memory;
}

void *crease_state_buffer(crease_state *state, size_t size)
{
    return crease_state_keep(state, crease_alloc((slong)size, 1));
}

static char *keep_name(crease_state *state, const char *name)
{
    return crease_state_keep(state, crease_format("%.*s", CREASE_MAX_NAME_LENGTH, name));
}

const crease_module *crease_state_find_module(const crease_state *state, const char *path)
{
    json_t *place = json_object_get(state->module_places, path);
    return place ? state->modules + json_integer_value(place) : NULL;
}

void crease_state_add_module(crease_state *state, const char *path, crease_module module)
{
    const json_t *place = json_object_get(state->module_places, path);
    if (place) {
        crease_module *known = state->modules + json_integer_value(place);
        module.path = known->path;
        *known = module;
        return;
    }
    if (state->module_count == CREASE_MAX_TENSORS) {
        state->modules[0].role = CREASE_ROLE_FOREIGN;
        state->modules[0].remark = "with more modules than the limit";
        return;
    }
    if (!state->module_places)
        state->module_places = json_object();
    module.path = keep_name(state, path);
    json_object_set_new_nocheck(state->module_places, module.path,
                                json_integer(state->module_count));
    state->modules = crease_reserve(state->modules, &state->module_capacity,
                                    state->module_count + 1, sizeof module);
    state->modules[state->module_count++] = module;
}

void crease_state_add_setting(crease_state *state, const char *key, const char *value)
{
    if (strnlen(value, CREASE_MAX_NAME_LENGTH) == CREASE_MAX_NAME_LENGTH)
        return;
    crease_role role = crease_role_of_activation(value);
    if (crease_name_is_about_output(key)) {
        if (crease_role_may_crease(role) && !state->closing_setting)
            state->closing_setting = keep_name(state, key);
        if (role != CREASE_ROLE_CURVE && role != CREASE_ROLE_LEAKY)
            return;
    }
    if (!state->settings[role].path)
        state->settings[role] =
            (crease_module){.path = keep_name(state, key), .class = value, .role = role};
}

crease_phrase crease_module_text(const crease_module *module)
{
    crease_phrase text = {0};
    crease_phrase_add(&text, "", "%s%.80s",
                      !*module->path                          ? "the model"
                      : crease_name_word(module->path).length ? ""
                                                              : "module ",
                      module->path);
    if (module->class)
        crease_phrase_add(&text, " ", "(%.60s)", module->class);
    if (module->remark)
        crease_phrase_add(&text, ", ", "%s,", module->remark);
    return text;
}

bool crease_module_is_block(const char *class)
{
    return class && (strcasestr(class, "block") || strcasestr(class, "bottleneck"));
}

bool crease_state_has_doubles(const crease_state *state)
{
    for (slong i = 0; i < state->count; i++)
        if (state->entries[i].array.rank >= 2)
            return state->entries[i].array.dtype == CREASE_F64;
    return false;
}
