/* Choosing the model in a checkpoint, which may also hold an optimiser, settings and others. */
#include "formats/torch/torch.h"

#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "formats/tensors/limits.h"
#include "formats/tensors/names.h"

typedef struct {
    crease_store *store;
    const char *key; /* the option model_key, or NULL */
    bool unnamed;    /* matrices count whatever they are called */
    slong count, matches;
    crease_phrase paths;
    const crease_py *chosen; /* the first that key matches, or else the first */
    char *path;
} candidates;

/* Whether value is a matrix, or a list that starts with one. A tensor that cannot be read counts,
 * so that its fault is reported. */
static bool starts_with_matrix(crease_store *store, const crease_py *value)
{
    if (crease_py_item(value, 0))
        value = crease_py_entry(value, 0);
    crease_array array;
    return crease_py_is_tensor(value) &&
           (crease_store_array(&array, store, value, NULL) != CREASE_OK || array.rank >= 2);
}

static bool holds_weights(crease_store *store, const crease_py *dict)
{
    bool found = false;
    for (slong i = 0; !found && dict->kind == CREASE_PY_DICT && i < dict->count / 2; i++) {
        char *name = crease_py_path("", dict, i);
        crease_meaning meaning = crease_name_meaning(name);
        found = meaning.use != CREASE_USE_UNKNOWN && meaning.part == CREASE_WEIGHT &&
                starts_with_matrix(store, crease_py_entry(dict, i));
        flint_free(meaning.layer);
        flint_free(name);
    }
    return found;
}

/* Whether value holds a dict for each layer, as {"fc1": {"weight": ..., "bias": ...}, ...}. */
static bool holds_layers(const crease_py *value)
{
    for (slong i = 0; i < crease_py_entries(value); i++) {
        const crease_py *layer = crease_py_entry(value, i);
        if (layer->kind != CREASE_PY_DICT || crease_py_entries(layer) > 5 ||
            (!crease_py_is_tensor(crease_py_get(layer, "weight")) &&
             !crease_py_is_tensor(crease_py_get(layer, "kernel"))))
            return false;
    }
    return crease_py_entries(value) > 1;
}

static bool is_candidate(const candidates *found, const crease_py *value)
{
    if (crease_py_is_module(value))
        return crease_py_entries(crease_py_get(value, "_modules")) > 0 ||
               crease_py_entries(crease_py_get(value, "_parameters")) > 0;
    if (!found->unnamed)
        return holds_weights(found->store, value) || holds_layers(value);
    bool is_list = value->kind == CREASE_PY_LIST, matrices = false;
    for (slong i = 0; !matrices && i < crease_py_entries(value); i++)
        matrices = (is_list || crease_py_is_tensor(crease_py_entry(value, i))) &&
                   starts_with_matrix(found->store, crease_py_entry(value, i));
    return matrices;
}

static void add_candidate(candidates *found, const crease_py *value, const char *path)
{
    bool match =
        found->key && (strcmp(found->key, path) == 0 || crease_name_after(found->key, path));
    crease_phrase_add(&found->paths, " or ", "`model_key=%s`", path);
    found->count++;
    found->matches += match;
    if (found->count == 1 || (match && found->matches == 1)) {
        flint_free(found->path);
        found->path = crease_format("%s", path);
        found->chosen = value;
    }
}

static crease_status search(candidates *found, const crease_py *value, const char *path, int depth,
                            crease_error *err)
{
    crease_status status = crease_store_visit(found->store, value, depth, err);
    if (status != CREASE_OK || crease_py_is_optimizer(value))
        return status;
    if (is_candidate(found, value)) {
        add_candidate(found, value, path);
        return CREASE_OK;
    }
    crease_store_setting(found->store, path, value);
    const crease_py *inside = value->kind == CREASE_PY_CALL ? value->state : value;
    if (crease_py_is_tensor(value) || crease_py_is_module(value))
        return CREASE_OK;
    for (slong i = 0; status == CREASE_OK && i < crease_py_entries(inside); i++) {
        char *name = crease_py_path(path, inside, i);
        status = search(found, crease_py_entry(inside, i), name, depth + 1, err);
        flint_free(name);
    }
    return status;
}

static crease_status choose(candidates *found, const crease_py *root, bool layers_given,
                            crease_error *err)
{
    crease_status status = search(found, root, "", 0, err);
    if (status == CREASE_OK && found->count == 0) {
        found->unnamed = true;
        found->store->steps = 0;
        status = search(found, root, "", 0, err);
    }
    found->store->steps = 0;
    if (status != CREASE_OK || found->count == 1 || found->matches > 0)
        return status;
    if (found->count == 0)
        return crease_fail(err, CREASE_EINPUT, "the pickle holds no weights");
    if (found->key || !layers_given)
        return crease_fail(err, CREASE_EAMBIGUOUS, "the file holds %ld models%s%.100s; give %s",
                           found->count, found->key ? ", none of them " : "",
                           found->key ? found->key : "", found->paths.text);
    found->chosen = root; /* the layers may come from several of them */
    found->path[0] = 0;
    return CREASE_OK;
}

static const crease_py *find_submodule(const crease_py *module, const char *path)
{
    while (module && *path) {
        size_t length = strcspn(path, ".");
        char *name = crease_format("%.*s", (int)length, path);
        module = crease_py_unwrap(crease_py_get(crease_py_get(module, "_modules"), name));
        flint_free(name);
        path += length + (path[length] == '.');
    }
    return crease_py_is_module(module) ? module : NULL;
}

/* The index of the one child that matters in a module that has no tensors of its own, or -1. */
static slong find_only_child(const crease_py *module)
{
    const crease_py *children = crease_py_get(module, "_modules");
    slong only = -1, count = crease_py_entries(crease_py_get(module, "_parameters")) +
                             crease_py_entries(crease_py_get(module, "_buffers"));
    for (slong i = 0; i < crease_py_entries(children); i++) {
        crease_module_kind kind = crease_module_kind_of(crease_py_entry(children, i));
        char *name = crease_py_path("", children, i);
        count += crease_name_suggests_skip(name);
        flint_free(name);
        if (kind != CREASE_MODULE_LOSS && kind != CREASE_MODULE_IDENTITY &&
            kind != CREASE_MODULE_FLATTEN && kind != CREASE_MODULE_SOFTMAX) {
            only = i;
            count++;
        }
    }
    return count == 1 && !crease_module_is_altered(module) ? only : -1;
}

/* Whether module is PyTorch's own, or by its numbered children a subclass of Sequential. */
static bool runs_in_turn(const crease_py *module)
{
    crease_module_kind kind = crease_module_kind_of(module);
    if (kind != CREASE_MODULE_CUSTOM)
        return kind != CREASE_MODULE_CONTAINER;
    return crease_py_get(crease_py_get(module, "_modules"), "0") &&
           !crease_py_entries(crease_py_get(module, "_parameters")) &&
           !crease_py_entries(crease_py_get(module, "_buffers"));
}

/* Whether the name or the attributes of a class of the user's hint that it does more than call. */
static bool may_compute(crease_store *store, const crease_py *module)
{
    const char *class = crease_module_class(module);
    crease_state seen = {0};
    crease_store trial = *store;
    trial.state = &seen;
    bool computes = crease_name_suggests_skip(class) || crease_module_is_block(class) ||
                    crease_store_attributes(&trial, module, "", 0, NULL) != CREASE_OK ||
                    seen.count > 0 || seen.suspicion.text[0] || seen.closing_setting;
    for (slong i = 0; i < seen.module_count; i++)
        computes |= seen.modules[i].role != CREASE_ROLE_HARMLESS &&
                    seen.modules[i].role != CREASE_ROLE_SOFTMAX;
    store->steps = trial.steps;
    crease_state_clear(&seen);
    return computes;
}

/* The first module within Sequentials whose forward() is not stored, or NULL. */
static const crease_py *find_own_code(crease_store *store, const crease_py *sequential, int depth)
{
    const crease_py *children = crease_py_get(sequential, "_modules"), *found = NULL;
    for (slong i = 0; !found && i < crease_py_entries(children); i++) {
        const crease_py *child = crease_py_entry(children, i);
        crease_module_kind kind = crease_module_kind_of(child);
        if (crease_store_visit(store, child, depth, NULL) != CREASE_OK)
            break;
        found = kind == CREASE_MODULE_CUSTOM       ? child
                : kind == CREASE_MODULE_SEQUENTIAL ? find_own_code(store, child, depth + 1)
                                                   : NULL;
    }
    return found;
}

/* The Sequential that module is or merely wraps, with its name in path; or NULL. */
static const crease_py *find_sequential(char **path, crease_store *store, const crease_py *module)
{
    for (int depth = 0; depth < CREASE_MAX_NESTING && crease_py_is_module(module); depth++) {
        if (crease_module_kind_of(module) == CREASE_MODULE_CUSTOM && may_compute(store, module))
            break;
        if (runs_in_turn(module))
            return module;
        slong only = find_only_child(module);
        if (only < 0)
            break;
        const crease_py *children = crease_py_get(module, "_modules");
        char *inner = crease_py_path(*path, children, only);
        flint_free(*path);
        *path = inner;
        module = crease_py_entry(children, only);
    }
    return NULL;
}

static crease_status read_state(crease_net *net, crease_store *store, const crease_py *value,
                                const crease_read_options *options, crease_error *err)
{
    crease_status status = crease_store_gather(store, value, "", 0, err);
    return status == CREASE_OK ? crease_state_to_net(net, store->state, options, err) : status;
}

static crease_status read_module(crease_net *net, crease_store *store, const crease_py *module,
                                 crease_read_options options, crease_error *err)
{
    const char *key = options.model_key;
    if (key && !(module = find_submodule(module, key)))
        return crease_fail(err, CREASE_EINPUT, "`model_key`: the model has no module %s", key);
    options.model_key = NULL;
    char *path = crease_format("%s", "");
    const crease_py *sequential = options.layers ? NULL : find_sequential(&path, store, module);
    const crease_py *own = options.input_shape ? NULL : find_own_code(store, sequential, 0);
    if (own) {
        sequential = NULL;
        store->state->suspicion = (crease_phrase){0};
        crease_phrase_add(&store->state->suspicion, "", "the forward() of %.100s is not stored",
                          crease_module_class(own));
    }
    crease_status status = CREASE_OK;
    if (!sequential)
        status = read_state(net, store, module, &options, err);
    else if (options.slope || options.layout || options.norm_epsilon)
        status =
            crease_fail(err, CREASE_EINPUT, "the module gives its own slopes, layout and epsilons");
    else
        status = crease_read_sequential(net, store, sequential, path, options.input_shape, err);

    if (status == CREASE_OK && crease_module_kind_of(module) == CREASE_MODULE_CUSTOM)
        crease_net_note(
            net, CREASE_NOTE_ASSUMED, "the forward() of %s, which is not stored, only calls %s",
            crease_module_class(module), *path && sequential ? path : "the layers in turn");
    if (status == CREASE_OK && key)
        crease_net_note(net, CREASE_NOTE_DROPPED, "the modules outside %s", key);
    flint_free(path);
    return status;
}

static void note_other_entries(crease_net *net, const crease_py *root, const char *path)
{
    const crease_py *entries = root->kind == CREASE_PY_CALL ? root->state : root;
    crease_phrase others = {0};
    for (slong i = 0; i < crease_py_entries(entries); i++) {
        char *name = crease_py_path("", entries, i);
        if (strcmp(name, path) != 0)
            crease_phrase_add(&others, ", ", "%s%s",
                              crease_name_after(path, name) ? "the rest of " : "", name);
        flint_free(name);
    }
    if (others.text[0])
        crease_net_note(net, CREASE_NOTE_DROPPED, "the entries beside %s: %s", path, others.text);
}

crease_status crease_read_checkpoint(crease_net *net, crease_store *store, const crease_py *root,
                                     const crease_read_options *options, crease_error *err)
{
    root = crease_py_unwrap(root);
    candidates found = {.store = store, .key = options->model_key};
    crease_status status = choose(&found, root, options->layers != NULL, err);
    if (status == CREASE_OK) {
        crease_read_options rest = *options;
        if (found.matches > 0)
            rest.model_key = crease_name_after(found.key, found.path);
        store->state->ordered = true;
        status = crease_py_is_module(found.chosen)
                     ? read_module(net, store, found.chosen, rest, err)
                     : read_state(net, store, found.chosen, &rest, err);
        if (status == CREASE_OK && found.chosen != root)
            note_other_entries(net, root, found.path);
    }
    flint_free(found.path);
    return status;
}
