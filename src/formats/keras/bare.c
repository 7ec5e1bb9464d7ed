/* A file from save_weights, which names each layer's class but stores none of its settings. */
#include "formats/keras/keras.h"

#include <string.h>

#include "base/memory.h"
#include "formats/tensors/names.h"

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static const char *last_part(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* The variables of a layer are numbered. Returns NULL if one has no known meaning. */
static const char *variable_name(const crease_entry *entry, const char *layer, slong count)
{
    static const char *const norm[] = {"gamma", "beta", "moving_mean", "moving_variance"};
    const char *number = last_part(entry->name);
    int position = number[0] >= '0' && number[0] <= '3' && !number[1] ? number[0] - '0' : -1;
    if (position < 0)
        return NULL;
    if (count == 4 && entry->array.rank == 1)
        return norm[position];
    if (starts_with(last_part(layer), "p_re_lu"))
        return count == 1 ? "alpha" : NULL;
    if (count > 2 || position >= count || starts_with(last_part(layer), "embedding"))
        return NULL;
    return position == 0 ? "kernel" : "bias";
}

/* Turns "layers/dense/vars/0", or the older "dense/dense/kernel:0", into "dense/kernel". */
static char *plain_name(const crease_entry *entry, slong siblings)
{
    const char *name = entry->name, *variable = last_part(name), *vars = strstr(name, "/vars/");
    if (!vars) {
        size_t top = strcspn(name, "/");
        bool doubled = name[top] && variable > name + top + 1 &&
                       !memchr(name + top + 1, '/', (size_t)(variable - name) - top - 2);
        return doubled ? crease_format("%.*s/%s", (int)top, name, variable)
                       : crease_format("%s", name);
    }
    const char *start = crease_name_after(name, "layers");
    start = start && start < vars ? start : name;
    char *layer = crease_format("%.*s", (int)(vars - start), start);
    variable = variable_name(entry, layer, siblings);
    char *plain = variable ? crease_format("%s/%s", layer, variable) : crease_format("%s", name);
    flint_free(layer);
    return plain;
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

/* Layers without weights leave empty groups, which are named after their classes. */
static void record_group(crease_state *state, const char *path)
{
    static const char unchained[] = "add subtract multiply average maximum minimum concatenate dot "
                                    "lambda rescaling permute pooling padding";
    const char *name = last_part(path);
    if (crease_name_find(name, unchained).length > 0)
        snprintf(state->other_layer, sizeof state->other_layer, "layer %.100s", name);
    if (crease_name_find(name, "activation re").length > 0)
        state->activates_at_once = false;
    crease_state_mention(state, name);
}

crease_status crease_keras_bare(crease_net *net, const crease_state *stored,
                                const crease_read_options *options, crease_error *err)
{
    crease_state state = {.skipped = stored->skipped, .activates_at_once = true};
    crease_status status = CREASE_OK;
    for (slong first = 0, count = 0; first < stored->count; first += count) {
        count = count_siblings(stored, first);
        for (slong i = first; status == CREASE_OK && i < first + count; i++) {
            char *name = plain_name(stored->entries + i, count);
            status = crease_state_add(&state, name, &stored->entries[i].array, err);
            flint_free(name);
        }
    }
    const char *path = NULL;
    json_t *unused = NULL;
    json_object_foreach(stored->modules, path, unused) record_group(&state, path);
    if (status == CREASE_OK)
        status = crease_state_to_net(net, &state, options, err);
    crease_state_clear(&state);
    return status;
}
