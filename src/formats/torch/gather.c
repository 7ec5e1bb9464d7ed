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

/* A module of the user's own class that holds nothing is some function of its input. */
static crease_role role_of_own(const crease_py *module, const char *path)
{
    if (crease_py_entries(crease_py_get(module, "_modules")) > 0 ||
        crease_py_entries(crease_py_get(module, "_parameters")) > 0 || !*path)
        return CREASE_ROLE_HOLDER;
    bool activates = crease_name_is_about_activation(path) ||
                     crease_role_of_name(crease_module_class(module)) == CREASE_ROLE_CURVE;
    return activates ? CREASE_ROLE_CURVE : CREASE_ROLE_STRANGE;
}

static crease_role role_of(const crease_py *module, const char *path)
{
    switch (crease_module_kind_of(module)) {
    case CREASE_MODULE_CUSTOM:
        return role_of_own(module, path);
    case CREASE_MODULE_SEQUENTIAL:
        return CREASE_ROLE_IN_TURN;
    case CREASE_MODULE_IDENTITY:
    case CREASE_MODULE_FLATTEN:
    case CREASE_MODULE_UNFLATTEN:
        return CREASE_ROLE_HARMLESS;
    case CREASE_MODULE_RELU:
        return CREASE_ROLE_RELU;
    case CREASE_MODULE_SOFTMAX:
        return CREASE_ROLE_SOFTMAX;
    case CREASE_MODULE_SQUASH:
        return CREASE_ROLE_SQUASH;
    case CREASE_MODULE_CONTAINER:
    case CREASE_MODULE_LINEAR:
    case CREASE_MODULE_CONV:
    case CREASE_MODULE_PRELU:
        return CREASE_ROLE_HOLDER;
    case CREASE_MODULE_NORM:
        return crease_module_number(module, "track_running_stats", 1) != 0 ? CREASE_ROLE_HOLDER
                                                                           : CREASE_ROLE_FOREIGN;
    default:
        return crease_name_after(crease_py_callee(module), "torch.nn.modules.activation")
                   ? CREASE_ROLE_CURVE
                   : CREASE_ROLE_FOREIGN;
    }
}

static crease_module describe(const crease_py *module, const char *path)
{
    crease_module_kind kind = crease_module_kind_of(module);
    crease_module about = {.class = crease_module_class(module),
                           .role = role_of(module, path),
                           .number = crease_module_number(
                               module, kind == CREASE_MODULE_NORM ? "eps" : "negative_slope", 0),
                           .object = module};
    if (crease_module_is_altered(module)) {
        about.role = CREASE_ROLE_STRANGE;
        about.remark = "which has a hook";
    } else if (kind == CREASE_MODULE_CUSTOM && *path &&
               crease_py_get(crease_py_get(module, "_parameters"), "weight")) {
        about.role = CREASE_ROLE_STRANGE;
        about.remark = "a layer whose forward() is not stored";
    }
    return about;
}

static crease_status gather_module(crease_store *store, const crease_py *module, const char *path,
                                   int depth, crease_error *err)
{
    static const char *const holders[] = {"_parameters", "_buffers", "_modules"};
    crease_module_kind kind = crease_module_kind_of(module);
    if (kind == CREASE_MODULE_LOSS)
        return CREASE_OK;
    crease_state_add_module(store->state, path, describe(module, path));
    crease_status status = CREASE_OK;
    for (int k = 0; status == CREASE_OK && k < 3; k++)
        status = gather_entries(store, crease_py_get(module, holders[k]), path, depth, err);
    /* PyTorch's own modules keep no tensors in plain attributes, except for a cached weight. */
    if (status == CREASE_OK && kind == CREASE_MODULE_CUSTOM)
        status = crease_store_attributes(store, module, path, depth, err);
    return status;
}

/* A state dict lists the names of all modules, those without tensors too, as they were declared. */
static void add_metadata(crease_store *store, const crease_py *dict, const char *path)
{
    const crease_py *modules = crease_py_get(dict->state, "_metadata");
    store->steps += crease_py_entries(modules);
    for (slong i = 0; i < crease_py_entries(modules); i++) {
        char *name = crease_py_path(path, modules, i);
        const char *inner = crease_name_after(name, path);
        crease_state_add_module(store->state, inner && !*inner ? path : name, (crease_module){0});
        flint_free(name);
    }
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
    add_metadata(store, value, path);
    return gather_entries(store, value, path, depth, err);
}
