/* The two containers that torch.save writes. */
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "formats/tensors/readers.h"
#include "formats/torch/torch.h"

static crease_status read_byte_order(crease_store *store, crease_error *err)
{
    char *name = crease_format("%s/byteorder", store->folder);
    const crease_source *member = NULL;
    crease_status status = CREASE_OK;
    if (crease_archive_has(store->archive, name))
        status = crease_archive_read(&member, store->archive, name, err);
    flint_free(name);
    if (status != CREASE_OK || !member)
        return status;
    store->big_endian = strcmp((const char *)member->bytes, "big") == 0;
    if (!store->big_endian && strcmp((const char *)member->bytes, "little") != 0)
        return crease_fail(err, CREASE_EINPUT, "the byte order is neither little nor big");
    return CREASE_OK;
}

crease_status crease_torch_load_zipped(const crease_py **root, crease_pickle *pickle,
                                       crease_store *store, crease_error *err)
{
    char *data = crease_format("%s/data.pkl", store->folder);
    char *constants = crease_format("%s/constants.pkl", store->folder);
    const crease_source *member = NULL;
    crease_status status = read_byte_order(store, err);
    if (crease_archive_has(store->archive, constants) || !crease_archive_has(store->archive, data))
        status = crease_fail(err, CREASE_EUNSUPPORTED,
                             "a zip archive that torch.save, numpy.savez and Keras did not write; "
                             "if it is TorchScript or from torch.export, save the model's "
                             "state_dict() with torch.save, or export it to ONNX");
    if (status == CREASE_OK)
        status = crease_archive_read(&member, store->archive, data, err);
    size_t offset = 0;
    if (status == CREASE_OK)
        status = crease_pickle_load(root, pickle, member->bytes, member->size, &offset, err);
    flint_free(data);
    flint_free(constants);
    return status;
}

crease_status crease_read_torch_zip(crease_net *net, crease_archive *archive,
                                    const crease_read_options *options, crease_error *err)
{
    const char *first = crease_archive_name(archive, 0);
    char *folder = crease_format("%.*s", (int)strcspn(first, "/"), first);
    crease_state state = {0};
    crease_store store = {.archive = archive, .folder = folder, .state = &state};
    crease_pickle pickle = {0};
    const crease_py *root = NULL;
    crease_status status = crease_torch_load_zipped(&root, &pickle, &store, err);
    if (status == CREASE_OK)
        status = crease_read_checkpoint(net, &store, root, options, err);
    crease_pickle_clear(&pickle);
    crease_state_clear(&state);
    flint_free(folder);
    return status;
}

/* The size of an element by storage key, which only the persistent ids tell. */
static json_t *element_sizes(const crease_pickle *pickle)
{
    json_t *sizes = json_object();
    for (const crease_py *value = pickle->newest; value; value = value->older) {
        const crease_py *id = value->kind == CREASE_PY_STORED ? value->arguments : NULL;
        const char *key = crease_py_text(crease_py_item(id, 2));
        if (key && strnlen(key, 100) < 100)
            json_object_set_new_nocheck(sizes, key,
                                        json_integer((json_int_t)crease_storage_element_size(id)));
    }
    return sizes;
}

/* Each storage is its number of elements in eight bytes, and then the elements. */
static crease_status find_extents(crease_store *store, const json_t *sizes, const crease_py *keys,
                                  size_t offset, crease_error *err)
{
    for (slong i = 0; i < crease_py_entries(keys); i++) {
        const char *key = crease_py_text(crease_py_entry(keys, i));
        size_t width = key ? (size_t)json_integer_value(json_object_get(sizes, key)) : 0;
        if (width == 0)
            return crease_fail(err, CREASE_EUNSUPPORTED,
                               "storage %ld has elements of a type that is not read", i + 1);
        size_t left = store->source->size - offset;
        uint64_t count = left < 8 ? 0 : crease_load_bits(store->source->bytes + offset, 8, false);
        if (left < 8 || count > (left - 8) / width)
            return crease_fail(err, CREASE_EINPUT, "storage %ld is cut short", i + 1);
        size_t size = count * width;
        json_object_set_new_nocheck(store->extents, key,
                                    json_pack("[II]", (json_int_t)offset + 8, (json_int_t)size));
        offset += 8 + size;
    }
    return CREASE_OK;
}

/* joblib writes an array's bytes in the middle of its pickle, after naming a class of its own. */
static bool mentions_joblib(const crease_pickle *pickle)
{
    for (const crease_py *value = pickle->newest; value; value = value->older)
        if (value->kind == CREASE_PY_NAME && strstr(value->text, "joblib.numpy_pickle"))
            return true;
    return false;
}

/* Five pickles: a magic number, a version, the writer's system, the value and the storage keys. */
crease_status crease_torch_load_old(const crease_py **root, crease_pickle *pickle,
                                    crease_store *store, crease_error *err)
{
    const crease_py *values[5];
    size_t offset = 0;
    for (int k = 0; k < 5; k++) {
        crease_status status = crease_pickle_load(values + k, pickle, store->source->bytes,
                                                  store->source->size, &offset, err);
        if (k == 0 && mentions_joblib(pickle))
            return crease_fail(err, CREASE_EUNSUPPORTED, "%s", CREASE_JOBLIB_REFUSAL);
        if (status != CREASE_OK)
            return status;
        if (k == 0 && values[0]->kind != CREASE_PY_OTHER)
            return crease_fail(err, CREASE_EUNSUPPORTED,
                               "a pickle that torch.save did not write; save the weights with "
                               "torch.save or numpy.savez, or export the model to ONNX");
    }
    if (!crease_py_is(values[1], CREASE_PY_INT) || values[1]->integer != 1001)
        return crease_fail(err, CREASE_EUNSUPPORTED, "the container's version is not known");
    *root = values[3];
    json_t *sizes = element_sizes(pickle);
    crease_status status = find_extents(store, sizes, values[4], offset, err);
    json_decref(sizes);
    return status;
}

crease_status crease_read_torch_old(crease_net *net, const crease_source *source,
                                    const crease_read_options *options, crease_error *err)
{
    crease_state state = {0};
    crease_store store = {.source = source, .extents = json_object(), .state = &state};
    crease_pickle pickle = {0};
    const crease_py *root = NULL;
    crease_status status = crease_torch_load_old(&root, &pickle, &store, err);
    if (status == CREASE_OK)
        status = crease_read_checkpoint(net, &store, root, options, err);
    crease_pickle_clear(&pickle);
    crease_state_clear(&state);
    json_decref(store.extents);
    return status;
}
