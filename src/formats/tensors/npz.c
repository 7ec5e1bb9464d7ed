/* NumPy's .npz: a zip archive with one .npy array to a member. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "formats/npy.h"
#include "formats/tensors/names.h"
#include "formats/tensors/readers.h"
#include "formats/torch/torch.h"

/* An array of objects is a pickle, and its tensors are named as the entries of a list are. */
static crease_status add_objects(crease_store *store, crease_pickle *pickle, const char *name,
                                 const crease_source *member, size_t offset, crease_error *err)
{
    const crease_py *root = NULL;
    crease_status status =
        crease_pickle_load(&root, pickle, member->bytes, member->size, &offset, err);
    return status == CREASE_OK ? crease_store_gather(store, crease_py_unwrap(root), name, 0, err)
                               : status;
}

static void add_step(crease_state *state, const char *name)
{
    const char *dot = strrchr(name, '.');
    char *path = crease_format("%.*s", dot ? (int)(dot - name) : 0, name);
    if (*path)
        crease_state_add_module(state, path, (crease_module){0});
    flint_free(path);
}

/* An empty array such as "01.relu.mark" stands for a step without tensors. */
static bool is_marker(const char *name, const crease_array *array)
{
    return array->count == 0 && array->rank == 1 && strchr(name, '.');
}

static crease_status add_array(crease_state *state, const char *name, const crease_source *member,
                               crease_error *err)
{
    crease_array array;
    crease_status status = crease_npy_parse(&array, member->bytes, member->size, err);
    if (status == CREASE_OK && is_marker(name, &array)) {
        add_step(state, name);
        return CREASE_OK;
    }
    if (status != CREASE_EUNSUPPORTED)
        return status == CREASE_OK ? crease_state_add(state, name, &array, err) : status;
    crease_phrase_add(&state->suspicion, "; ", "%.100s is not of real numbers", name);
    return CREASE_OK;
}

static crease_status add_member(crease_store *store, crease_pickle *pickle, const char *path,
                                const crease_source *member, crease_error *err)
{
    size_t extension = crease_path_has_extension(path, ".npy") ? strlen(".npy") : 0;
    char *name = crease_format("%.*s", (int)(strlen(path) - extension), path);
    size_t offset = crease_npy_pickle_offset(member->bytes, member->size);
    crease_status status = offset ? add_objects(store, pickle, name, member, offset, err)
                                  : add_array(store->state, name, member, err);
    flint_free(name);
    return status == CREASE_OK ? status : crease_fail_at(err, status, "member %s", path);
}

static int by_path(const void *a, const void *b)
{
    return crease_name_compare(NULL, *(char *const *)a, *(char *const *)b);
}

/* A file with markers lists every step. If all are numbered, they run in that order. */
static void list_steps(crease_state *state)
{
    for (slong i = 0; i < state->count; i++)
        add_step(state, state->entries[i].name);
    slong count = state->module_count;
    char **paths = crease_alloc(count, sizeof(char *));
    bool numbered = true;
    for (slong i = 0; i < count; i++) {
        paths[i] = state->modules[i].path;
        numbered &= isdigit((unsigned char)*paths[i]) != 0;
    }
    if (numbered) {
        qsort(paths, (size_t)count, sizeof(char *), by_path);
        state->module_count = 0;
        json_object_clear(state->module_places);
        crease_state_add_module(state, "", (crease_module){.role = CREASE_ROLE_IN_TURN});
        for (slong i = 0; i < count; i++)
            crease_state_add_module(state, paths[i], (crease_module){0});
    }
    flint_free(paths);
}

crease_status crease_read_npz(crease_net *net, crease_archive *archive,
                              const crease_read_options *options, crease_error *err)
{
    crease_state state = {.ordered = true};
    crease_store store = {.state = &state};
    crease_pickle pickle = {0};
    crease_status status = CREASE_OK;
    for (slong i = 0; status == CREASE_OK && i < archive->count; i++) {
        const char *path = crease_archive_name(archive, i);
        const crease_source *member = NULL;
        status = crease_archive_read(&member, archive, path, err);
        if (status == CREASE_OK)
            status = add_member(&store, &pickle, path, member, err);
    }
    if (state.module_count > 0 && !pickle.newest)
        list_steps(&state);
    if (status == CREASE_OK)
        status = crease_state_to_net(net, &state, options, err);
    crease_pickle_clear(&pickle);
    crease_state_clear(&state);
    return status;
}
