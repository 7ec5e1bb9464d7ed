/* Collecting the tensors of a dict, a list or a module whose forward() is unknown, together with
 * whatever else there hints at what the model computes. */
#include "formats/torch/torch.h"

#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "formats/tensors/limits.h"
#include "formats/tensors/names.h"

crease_status crease_store_visit(crease_store *store, const crease_py *value, int depth,
                                 crease_error *err)
{
    store->steps += 1 + value->count + (value->state ? value->state->count : 0);
    if (depth > CREASE_MAX_NESTING)
        return crease_fail(err, CREASE_ELIMIT, "values are nested past the limit of %d deep",
                           CREASE_MAX_NESTING);
    if (store->steps > CREASE_MAX_PICKLE_STEPS)
        return crease_fail(err, CREASE_ELIMIT, "searching the pickle passes the limit of %d steps",
                           CREASE_MAX_PICKLE_STEPS);
    return CREASE_OK;
}

slong crease_py_entries(const crease_py *container)
{
    if (!container)
        return 0;
    if (container->kind == CREASE_PY_DICT)
        return container->count / 2;
    return container->kind == CREASE_PY_LIST ? container->count : 0;
}

const crease_py *crease_py_entry(const crease_py *container, slong i)
{
    return crease_py_unwrap(container->items[container->kind == CREASE_PY_DICT ? 2 * i + 1 : i]);
}

/* A path may be cut, but only where it is past the limit on names anyway. */
char *crease_py_path(const char *path, const crease_py *container, slong i)
{
    const crease_py *key = container->kind == CREASE_PY_DICT ? container->items[2 * i] : NULL;
    const char *dot = *path ? "." : "";
    int most = CREASE_MAX_NAME_LENGTH + 1;
    if (key && key->kind == CREASE_PY_TEXT)
        return crease_format("%.*s%s%.*s", most, path, dot, most, key->text);
    return crease_format("%.*s%s%ld", most, path, dot,
                         key && key->kind == CREASE_PY_INT ? key->integer : i);
}

bool crease_py_is_optimizer(const crease_py *value)
{
    return crease_py_get(value, "param_groups") != NULL;
}

void crease_store_setting(crease_store *store, const char *key, const crease_py *value)
{
    const char *text = value->kind == CREASE_PY_BYTES ? NULL : value->text;
    if (value->kind == CREASE_PY_CALL) /* torch.tanh is stored as getattr(..., "tanh") */
        text = crease_py_text(crease_py_item(value->arguments, 1));
    if (text && value->kind != CREASE_PY_TEXT) /* a function or a class, under whatever key */
        crease_state_mention(store->state, text);
    if (text || value->kind == CREASE_PY_CALL)
        crease_state_add_setting(store->state, key, text ? text : crease_py_callee(value));
    if (value->kind == CREASE_PY_FLOAT && value->real != 0 && crease_name_find(key, "slope").length)
        snprintf(store->state->other_activation, sizeof store->state->other_activation,
                 "%.40s = %g", key, value->real);
}

static crease_status gather_entries(crease_store *store, const crease_py *container,
                                    const char *path, int depth, crease_error *err)
{
    crease_status status = container ? crease_store_visit(store, container, depth, err) : CREASE_OK;
    for (slong i = 0; status == CREASE_OK && i < crease_py_entries(container); i++) {
        char *name = crease_py_path(path, container, i);
        status = crease_store_gather(store, crease_py_entry(container, i), name, depth + 1, err);
        flint_free(name);
    }
    return status;
}

static void set_aside(crease_state *state, const crease_py *module, const char *path,
                      const char *remark)
{
    snprintf(state->other_layer, sizeof state->other_layer, "module %.60s%s(%.40s%s)", path,
             *path ? " " : "", crease_module_class(module), remark);
}

static void record_slope(crease_state *state, double slope)
{
    if (state->has_slope && state->slope != slope)
        snprintf(state->other_activation, sizeof state->other_activation, "several slopes");
    state->has_slope = state->mentions_relu = true;
    state->slope = slope;
}

/* A softmax, sigmoid or tanh with more after it in a Sequential does not close the model. */
static void find_inner_smooth(crease_state *state, const crease_py *children, const char *path)
{
    for (slong i = 0; i + 1 < crease_py_entries(children); i++) {
        crease_module_kind kind = crease_module_kind_of(crease_py_entry(children, i));
        if (kind != CREASE_MODULE_SOFTMAX && kind != CREASE_MODULE_SQUASH)
            continue;
        char *name = crease_py_path(path, children, i);
        set_aside(state, crease_py_entry(children, i), name, "");
        flint_free(name);
    }
}

static void record_class(crease_state *state, const crease_py *module, const char *path)
{
    const crease_py *children = crease_py_get(module, "_modules");
    double epsilon = crease_module_number(module, "eps", 0);
    switch (crease_module_kind_of(module)) {
    case CREASE_MODULE_CUSTOM:
        if (!children->count && !crease_py_entries(crease_py_get(module, "_parameters")))
            set_aside(state, module, path, "");
        if (crease_name_suggests_skip(crease_module_class(module)))
            set_aside(state, module, path, ", by its name with a skip");
        break;
    case CREASE_MODULE_SEQUENTIAL:
        find_inner_smooth(state, children, path);
        break;
    case CREASE_MODULE_RELU:
        record_slope(state, crease_module_number(module, "negative_slope", 0));
        break;
    case CREASE_MODULE_SQUASH:
        snprintf(state->squashing, sizeof state->squashing, "%s", crease_module_class(module));
        break;
    case CREASE_MODULE_NORM:
        if (state->epsilon != 0 && state->epsilon != epsilon)
            set_aside(state, module, path, " with an epsilon of its own");
        state->epsilon = epsilon;
        break;
    case CREASE_MODULE_UNSUPPORTED:
    case CREASE_MODULE_CLIP:
    case CREASE_MODULE_POOL:
    case CREASE_MODULE_ADAPTIVE_POOL:
        set_aside(state, module, path, "");
        break;
    default:
        break;
    }
    if (crease_module_is_altered(module))
        set_aside(state, module, path, " with a hook");
}

/* PyTorch's own modules keep no tensors in plain attributes, except for pruning's cached product.
 */
static crease_status gather_attributes(crease_store *store, const crease_py *module,
                                       const char *path, int depth, crease_error *err)
{
    crease_status status = CREASE_OK;
    for (slong i = 0; status == CREASE_OK && i < crease_py_entries(module->state); i++) {
        const crease_py *value = crease_py_entry(module->state, i);
        char *name = crease_py_path(path, module->state, i);
        if (crease_py_is_tensor(value))
            status = crease_store_gather(store, value, name, depth + 1, err);
        else
            crease_store_setting(store, name, value);
        flint_free(name);
    }
    return status;
}

static crease_status gather_module(crease_store *store, const crease_py *module, const char *path,
                                   int depth, crease_error *err)
{
    static const char *const holders[] = {"_parameters", "_buffers", "_modules"};
    crease_module_kind kind = crease_module_kind_of(module);
    if (kind == CREASE_MODULE_LOSS)
        return CREASE_OK;
    crease_state_add_module(store->state, path);
    record_class(store->state, module, path);
    crease_status status = CREASE_OK;
    for (int k = 0; status == CREASE_OK && k < 3; k++)
        status = gather_entries(store, crease_py_get(module, holders[k]), path, depth, err);
    if (status == CREASE_OK && kind == CREASE_MODULE_CUSTOM)
        status = gather_attributes(store, module, path, depth, err);
    return status;
}

crease_status crease_store_gather(crease_store *store, const crease_py *value, const char *path,
                                  int depth, crease_error *err)
{
    crease_status status = crease_store_visit(store, value, depth, err);
    if (status != CREASE_OK || crease_py_is_optimizer(value))
        return status;
    if (crease_py_is_module(value))
        return gather_module(store, value, path, depth, err);
    if (crease_py_is_tensor(value)) {
        crease_array array;
        status = crease_store_array(&array, store, value, err);
        return status == CREASE_OK ? crease_state_add(store->state, path, &array, err)
                                   : crease_fail_at(err, status, "tensor %s", path);
    }
    if (value->kind != CREASE_PY_DICT && value->kind != CREASE_PY_LIST) {
        crease_store_setting(store, path, value);
        if (value->kind != CREASE_PY_NONE)
            crease_phrase_add(&store->state->skipped, ", ", "%s", path);
        return CREASE_OK;
    }
    const crease_py *modules = crease_py_get(value->state, "_metadata");
    store->steps += crease_py_entries(modules);
    for (slong i = 0; i < crease_py_entries(modules); i++) {
        char *name = crease_py_path(path, modules, i);
        crease_state_add_module(store->state, name);
        crease_state_mention(store->state, name);
        flint_free(name);
    }
    return gather_entries(store, value, path, depth, err);
}
