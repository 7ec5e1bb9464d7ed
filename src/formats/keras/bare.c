/* A file from save_weights, which lists the layers but stores none of their settings.
 *
 * Keras 2 has a group for each layer under the layer's name, and their order in layer_names.
 * Keras 3 has a group under the layer's class and a counter, and so an order only within a class.
 * The layers that a model of the user's own class holds are under the names of its attributes. */
#include "formats/keras/keras.h"

#include <string.h>

#include "base/memory.h"
#include "formats/tensors/names.h"

static const char lists[] = "layers _layer_checkpoint_dependencies";

static const char *last_part(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* The path without the model's own list of layers at its start. */
static const char *without_list(const char *path)
{
    char *first = crease_format("%.*s", (int)strcspn(path, "/"), path);
    const char *rest = crease_name_matches(first, lists) ? crease_name_after(path, first) : NULL;
    flint_free(first);
    return rest ? rest : path;
}

/* The class that Keras 3 named a group after, or "" if it is not in a list. */
static void find_class(char class[64], const char *path)
{
    const char *name = last_part(path);
    char *parent = crease_format("%.*s", (int)FLINT_MAX(name - path - 1, 0), path);
    size_t length = crease_name_stem(name);
    length = length > 0 && name[length - 1] == '_' ? length - 1 : strlen(name);
    snprintf(class, 64, "%.*s", crease_name_matches(last_part(parent), lists) ? (int)length : 0,
             name);
    flint_free(parent);
}

static const struct {
    const char *classes;
    crease_role role;
} classes[] = {
    {"dense batch_normalization p_re_lu sequential functional", CREASE_ROLE_HOLDER},
    {"input_layer identity flatten dropout alpha_dropout gaussian_dropout gaussian_noise "
     "activity_regularization",
     CREASE_ROLE_HARMLESS},
    {"re_lu", CREASE_ROLE_RELU},
    {"leaky_re_lu", CREASE_ROLE_LEAKY},
    {"activation", CREASE_ROLE_ACTIVATION},
    {"softmax", CREASE_ROLE_SOFTMAX},
    {"reshape", CREASE_ROLE_STRANGE},
};

static void add_group(crease_state *state, const char *path)
{
    if (crease_name_matches(last_part(path), "vars") || crease_name_matches(path, lists))
        return;
    char class[64];
    find_class(class, path);
    crease_module module = {.role = *class ? CREASE_ROLE_FOREIGN : CREASE_ROLE_BY_NAME};
    for (size_t k = 0; k < sizeof classes / sizeof classes[0]; k++)
        if (crease_name_matches(class, classes[k].classes))
            module.role = classes[k].role;
    if (crease_name_matches(last_part(path), lists))
        module.role = CREASE_ROLE_HOLDER;
    crease_state_add_module(state, without_list(path), module);
}

static bool is_floating(const crease_array *array, int rank)
{
    return array->dtype <= CREASE_F64 && array->rank == rank;
}

/* Keras 3 numbers the `count` variables of a layer. Returns the names of all, or NULL if they are
 * not those of a known class. A quantised Dense has integers and scales. */
static const char *const *name_variables(const crease_entry *first, slong count, const char *layer)
{
    static const char *const dense[] = {"kernel", "bias"}, *const prelu[] = {"alpha"};
    static const char *const norm[] = {"gamma", "beta", "moving_mean", "moving_variance"};
    char class[64];
    find_class(class, layer);
    for (slong i = 0; i < count; i++)
        if (last_part(first[i].name)[0] != '0' + i || last_part(first[i].name)[1] ||
            (i > 0 && !is_floating(&first[i].array, 1)))
            return NULL;
    if (is_floating(&first->array, 2))
        return count <= 2 && (!*class || strcmp(class, "dense") == 0) ? dense : NULL;
    if (!is_floating(&first->array, 1))
        return NULL;
    bool is_norm = strcmp(class, "batch_normalization") == 0;
    if (count == 1)
        return prelu;
    return count == 4 && (is_norm || !*class) ? norm : count == 2 && is_norm ? norm + 2 : NULL;
}

/* Turns "layers/dense/vars/0" into "dense/kernel". */
static crease_status add_numbered(crease_state *state, const crease_entry *first, slong count,
                                  const char *vars, crease_error *err)
{
    char *layer = crease_format("%.*s", (int)(vars - first->name), first->name);
    const char *const *names = name_variables(first, count, layer);
    if (!names)
        crease_state_add_module(
            state, without_list(layer),
            (crease_module){.role = CREASE_ROLE_FOREIGN,
                            .remark = first->array.dtype <= CREASE_F64
                                          ? "whose variables are not those of a known layer"
                                          : "which is quantised"});
    crease_status status = CREASE_OK;
    for (slong i = 0; status == CREASE_OK && i < count; i++) {
        char *name = crease_format("%s/%s", without_list(layer),
                                   names ? names[i] : last_part(first[i].name));
        status = crease_state_add(state, name, &first[i].array, err);
        flint_free(name);
    }
    flint_free(layer);
    return status;
}

/* Turns "dense/dense/kernel:0" into "dense/kernel:0". */
static crease_status add_named(crease_state *state, const crease_entry *entry, crease_error *err)
{
    const char *path = entry->name, *variable = last_part(path);
    size_t top = strcspn(path, "/");
    bool doubled = path[top] && variable > path + top + 1 &&
                   strncmp(path, path + top + 1, top) == 0 &&
                   !memchr(path + top + 1, '/', (size_t)(variable - path) - top - 2);
    char *name =
        doubled ? crease_format("%.*s/%s", (int)top, path, variable) : crease_format("%s", path);
    crease_status status = crease_state_add(state, name, &entry->array, err);
    flint_free(name);
    return status;
}

static slong count_siblings(const crease_state *stored, slong first)
{
    const char *name = stored->entries[first].name;
    size_t length = (size_t)(last_part(name) - name);
    slong end = first + 1;
    while (end < stored->count && strncmp(stored->entries[end].name, name, length) == 0 &&
           last_part(stored->entries[end].name) == stored->entries[end].name + length)
        end++;
    return end - first;
}

static crease_status add_variables(crease_state *state, const crease_state *stored,
                                   crease_error *err)
{
    crease_status status = CREASE_OK;
    for (slong i = 0, count = 0; status == CREASE_OK && i < stored->count; i += count) {
        const char *vars = strstr(stored->entries[i].name, "/vars/");
        count = vars ? count_siblings(stored, i) : 1;
        status = vars ? add_numbered(state, stored->entries + i, count, vars, err)
                      : add_named(state, stored->entries + i, err);
    }
    return status;
}

/* A model of the user's own class lists its layers as they were declared, not as they run. It
 * shows in the paths, which are "LAYER/MODEL/LAYER/VARIABLE". */
static bool is_subclassed(const crease_state *stored)
{
    for (slong i = 0; i < stored->count; i++) {
        const char *inner = strchr(stored->entries[i].name, '/');
        const char *rest = inner ? strchr(inner + 1, '/') : NULL;
        if (rest && strchr(rest + 1, '/') &&
            strncmp(inner, "/sequential", strlen("/sequential")) != 0)
            return true;
    }
    return false;
}

static void add_layer_names(crease_state *state, const crease_hdf5 *file)
{
    state->ordered = true;
    crease_state_add_module(state, "",
                            (crease_module){.role = is_subclassed(&file->stored)
                                                        ? CREASE_ROLE_HOLDER
                                                        : CREASE_ROLE_IN_TURN});
    for (const char *name = file->layer_names; name < file->layer_names_end;
         name += strlen(name) + 1)
        if (*name)
            crease_state_add_module(state, name, (crease_module){0});
}

crease_status crease_keras_bare(crease_net *net, const crease_hdf5 *file,
                                const crease_read_options *options, crease_error *err)
{
    const crease_state *stored = &file->stored;
    crease_state state = {.skipped = stored->skipped, .dense_may_activate = true};
    if (file->layer_names)
        add_layer_names(&state, file);
    for (slong i = 0; !file->layer_names && i < stored->module_count; i++)
        add_group(&state, stored->modules[i].path);
    crease_status status = add_variables(&state, stored, err);
    if (status == CREASE_OK)
        status = crease_state_to_net(net, &state, options, err);
    crease_state_clear(&state);
    return status;
}
