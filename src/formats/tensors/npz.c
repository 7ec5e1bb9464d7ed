/* NumPy's .npz: a zip archive with one .npy array to a member. */
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "formats/npy.h"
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

static crease_status add_array(crease_state *state, const char *name, const crease_source *member,
                               crease_error *err)
{
    crease_array array;
    crease_status status = crease_npy_parse(&array, member->bytes, member->size, err);
    if (status != CREASE_EUNSUPPORTED)
        return status == CREASE_OK ? crease_state_add(state, name, &array, err) : status;
    snprintf(state->other_layer, sizeof state->other_layer, "%.100s (not of real numbers)", name);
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
    if (status == CREASE_OK)
        status = crease_state_to_net(net, &state, options, err);
    crease_pickle_clear(&pickle);
    crease_state_clear(&state);
    return status;
}
