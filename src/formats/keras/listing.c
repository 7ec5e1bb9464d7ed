/* Reading what crease-hdf5 wrote. A damaged file may have corrupted that program, so nothing in
 * the listing is trusted. */
#include "formats/keras/keras.h"

#include <string.h>

#include "base/fail.h"

static crease_status damaged(crease_error *err)
{
    return crease_fail(err, CREASE_EINPUT,
                       "the HDF5 data is damaged: the HDF5 library did not get to its end");
}

static crease_status add_dataset(crease_state *stored, const crease_hdf5_record *record,
                                 const char *path, const unsigned char *bytes, crease_error *err)
{
    crease_dtype dtype = CREASE_BF16;
    if (record->element != 'B' &&
        !crease_dtype_of_kind(&dtype, (char)record->element, record->element_size))
        return crease_fail(err, CREASE_EUNSUPPORTED, "its elements are not plain numbers");
    crease_array array = crease_array_scalar(dtype);
    array.big_endian = record->big_endian;
    crease_status status = record->rank <= CREASE_LISTING_MAX_RANK ? CREASE_OK : damaged(err);
    for (uint32_t k = 0; status == CREASE_OK && k < record->rank; k++)
        status = crease_array_push_axis(&array, record->shape[k], err);
    if (status == CREASE_OK)
        status = crease_array_attach(&array, bytes, record->size, false, err);
    return status == CREASE_OK ? crease_state_add(stored, path, &array, err) : status;
}

static crease_status add_attribute(crease_hdf5 *file, const char *name, const char *strings,
                                   size_t size, crease_error *err)
{
    if (size == 0 || strings[size - 1])
        return damaged(err);
    if (strcmp(name, "model_config") == 0) {
        file->config = strings;
    } else {
        file->layer_names = strings;
        file->layer_names_end = strings + size;
    }
    return CREASE_OK;
}

static crease_status add_record(crease_hdf5 *file, const crease_hdf5_record *record,
                                const char *name, const unsigned char *bytes, crease_error *err)
{
    crease_status status = CREASE_OK;
    switch (record->kind) {
    case CREASE_RECORD_GROUP:
        crease_state_add_module(&file->stored, name, (crease_module){0});
        return CREASE_OK;
    case CREASE_RECORD_DATASET:
        status = add_dataset(&file->stored, record, name, bytes, err);
        return status == CREASE_OK ? status : crease_fail_at(err, status, "%s", name);
    case CREASE_RECORD_ATTRIBUTE:
        return add_attribute(file, name, (const char *)bytes, record->size, err);
    case CREASE_RECORD_SKIPPED:
        crease_phrase_add(&file->stored.skipped, ", ", "%s", name);
        return CREASE_OK;
    case CREASE_RECORD_DAMAGED:
        return crease_fail(err, CREASE_EINPUT, "%s", name);
    case CREASE_RECORD_UNSUPPORTED:
        return crease_fail(err, CREASE_EUNSUPPORTED, "%s", name);
    case CREASE_RECORD_TOO_LARGE:
        return crease_fail(err, CREASE_ELIMIT, "%s", name);
    default:
        return damaged(err);
    }
}

crease_status crease_hdf5_parse(crease_hdf5 *file, const unsigned char *listing, size_t size,
                                crease_error *err)
{
    size_t at = strlen(CREASE_LISTING_GREETING);
    if (size < at || memcmp(listing, CREASE_LISTING_GREETING, at) != 0)
        return crease_fail(err, CREASE_EIO,
                           "crease-hdf5, which reads Keras files, cannot load the HDF5 library or "
                           "is of another release; install crease again");
    crease_status status = CREASE_OK;
    while (status == CREASE_OK) {
        crease_hdf5_record record;
        if (size - at < sizeof record)
            return damaged(err);
        memcpy(&record, listing + at, sizeof record);
        at += sizeof record;
        const char *name = (const char *)listing + at;
        if (record.name_size == 0 || size - at < (uint64_t)record.name_size + record.size ||
            name[record.name_size - 1])
            return damaged(err);
        if (record.kind == CREASE_RECORD_END)
            break;
        status = add_record(file, &record, name, listing + at + record.name_size, err);
        at += (size_t)record.name_size + record.size;
    }
    return status;
}
