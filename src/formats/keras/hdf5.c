/* HDF5 through its library, from memory. Whatever could lead to another file, or load a plug-in, is
 * refused: links, external and virtual storage, and filters that are not built in. */
#include <config.h>

#include "formats/keras/keras.h"

#include "base/fail.h"

#ifdef HAVE_HDF5

#include <hdf5.h>
#include <string.h>

#include "base/memory.h"
#include "formats/tensors/limits.h"

enum { MOST_DEFLATION = 1032 };

typedef struct {
    crease_state *stored;
    size_t file_size, allowance;
    slong objects;
    crease_status status;
    crease_error *err;
} reader;

typedef struct {
    reader *reader;
    const char *path;
    int depth;
} folder;

static crease_status damaged(crease_error *err)
{
    return crease_fail(err, CREASE_EINPUT, "the HDF5 data is cut short or damaged");
}

static char *read_string(hid_t attribute, hid_t type)
{
    if (H5Tis_variable_str(type) <= 0) {
        size_t size = H5Tget_size(type);
        char *text = size <= CREASE_MAX_HEADER_BYTES ? crease_alloc((slong)size + 1, 1) : NULL;
        if (text && H5Aread(attribute, type, text) >= 0)
            return text;
        flint_free(text);
        return NULL;
    }
    char *theirs = NULL;
    char *text =
        H5Aread(attribute, type, &theirs) >= 0 && theirs ? crease_format("%s", theirs) : NULL;
    H5free_memory(theirs);
    return text;
}

/* NULL unless the attribute is one string. */
static char *read_attribute(hid_t object, const char *name)
{
    hid_t attribute = H5Aopen(object, name, H5P_DEFAULT);
    hid_t type = H5Aget_type(attribute), space = H5Aget_space(attribute);
    bool is_string = H5Tget_class(type) == H5T_STRING && H5Sget_simple_extent_npoints(space) == 1;
    char *text = is_string ? read_string(attribute, type) : NULL;
    H5Sclose(space);
    H5Tclose(type);
    H5Aclose(attribute);
    return text;
}

static bool find_dtype(crease_dtype *dtype, hid_t dataset, hid_t type)
{
    size_t size = H5Tget_size(type), bias = size == 2 ? 15 : size == 4 ? 127 : 1023;
    H5T_class_t class = H5Tget_class(type);
    if (class == H5T_OPAQUE) {
        char *name = read_attribute(dataset, "dtype");
        bool known = size == 2 && name && strcmp(name, "bfloat16") == 0;
        flint_free(name);
        *dtype = CREASE_BF16;
        return known;
    }
    if (class == H5T_FLOAT)
        return H5Tget_ebias(type) == bias && crease_dtype_of_kind(dtype, 'f', size);
    return class == H5T_INTEGER &&
           crease_dtype_of_kind(dtype, H5Tget_sign(type) == H5T_SGN_NONE ? 'u' : 'i', size);
}

static crease_status read_shape(crease_array *array, hid_t dataset, crease_error *err)
{
    hsize_t shape[H5S_MAX_RANK];
    hid_t space = H5Dget_space(dataset);
    int rank = H5Sget_simple_extent_ndims(space);
    bool known =
        rank >= 0 && rank <= H5S_MAX_RANK && H5Sget_simple_extent_dims(space, shape, NULL) >= 0;
    H5Sclose(space);
    crease_status status = known ? CREASE_OK : damaged(err);
    for (int k = 0; status == CREASE_OK && k < rank; k++)
        status = crease_array_push_axis(array, (slong)FLINT_MIN(shape[k], WORD_MAX), err);
    return status;
}

/* The number of filters, or -1 unless the data is in this file and the library alone decodes it. */
static int count_safe_filters(hid_t dataset)
{
    hid_t creation = H5Dget_create_plist(dataset);
    int count = H5Pget_layout(creation) == H5D_VIRTUAL || H5Pget_external_count(creation) != 0
                    ? -1
                    : H5Pget_nfilters(creation);
    for (int k = 0; k < count; k++) {
        H5Z_filter_t filter =
            H5Pget_filter2(creation, (unsigned)k, NULL, NULL, NULL, 0, NULL, NULL);
        if (filter != H5Z_FILTER_DEFLATE && filter != H5Z_FILTER_SHUFFLE &&
            filter != H5Z_FILTER_FLETCHER32)
            count = -1;
    }
    H5Pclose(creation);
    return count;
}

static crease_status read_dataset(reader *r, hid_t dataset, hid_t type, const char *path)
{
    int filters = count_safe_filters(dataset);
    crease_dtype dtype = CREASE_F32;
    if (filters < 0)
        return crease_fail(r->err, CREASE_EUNSUPPORTED,
                           "it is stored in another file or with an unusual filter");
    if (!find_dtype(&dtype, dataset, type))
        return crease_fail(r->err, CREASE_EUNSUPPORTED, "its elements are not plain numbers");
    crease_array array = crease_array_scalar(dtype);
    array.big_endian = H5Tget_order(type) == H5T_ORDER_BE;
    crease_status status = read_shape(&array, dataset, r->err);
    if (status != CREASE_OK)
        return status;

    size_t size = (size_t)array.count * crease_dtype_size(dtype);
    size_t on_disk = FLINT_MIN(H5Dget_storage_size(dataset), r->file_size);
    if (size > on_disk * (filters ? MOST_DEFLATION : 1))
        return crease_fail(r->err, CREASE_EINPUT, "its shape needs %zu bytes, but there are %zu",
                           size, on_disk);
    if (size > r->allowance)
        return crease_fail(r->err, CREASE_ELIMIT, "the weights are past the limit of %zu bytes",
                           CREASE_MAX_HDF5_BYTES);
    r->allowance -= size;
    unsigned char *bytes = crease_state_buffer(r->stored, size);
    if (size > 0 && H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, bytes) < 0)
        return damaged(r->err);
    status = crease_array_attach(&array, bytes, size, false, r->err);
    return status == CREASE_OK ? crease_state_add(r->stored, path, &array, r->err) : status;
}

static herr_t visit(hid_t group, const char *name, const H5L_info_t *link, void *context);

static crease_status read_group(reader *r, hid_t group, const char *path, int depth)
{
    folder inside = {r, path, depth};
    if (H5Literate(group, H5_INDEX_NAME, H5_ITER_INC, NULL, visit, &inside) < 0)
        return damaged(r->err);
    return r->status;
}

static crease_status read_object(reader *r, hid_t object, const char *path, int depth)
{
    if (H5Iget_type(object) == H5I_GROUP) {
        crease_state_add_module(r->stored, path);
        return read_group(r, object, path, depth + 1);
    }
    hid_t type = H5Dget_type(object);
    crease_status status = type < 0 ? damaged(r->err) : read_dataset(r, object, type, path);
    H5Tclose(type);
    return status == CREASE_OK ? status : crease_fail_at(r->err, status, "%s", path);
}

static bool is_for_training(const char *path)
{
    size_t length = strcspn(path, "/");
    return strncmp(path, "optimizer", strlen("optimizer")) == 0 ||
           (length == strlen("metrics") && strncmp(path, "metrics", length) == 0) ||
           strstr(path, "seed_generator");
}

static herr_t visit(hid_t group, const char *name, const H5L_info_t *link, void *context)
{
    const folder *here = context;
    reader *r = here->reader;
    char *path = crease_format("%s%s%s", here->path, *here->path ? "/" : "", name);
    for (char *slash = path; (slash = strchr(slash, '\\'));) /* as Keras wrote it on Windows */
        *slash = '/';
    if (++r->objects > CREASE_MAX_TENSORS || here->depth > CREASE_MAX_NESTING ||
        strlen(path) > CREASE_MAX_NAME_LENGTH) {
        r->status = crease_fail(r->err, CREASE_ELIMIT,
                                "past the limit of %d objects, %d levels or %d bytes in a name",
                                CREASE_MAX_TENSORS, CREASE_MAX_NESTING, CREASE_MAX_NAME_LENGTH);
    } else if (link->type != H5L_TYPE_HARD) {
        r->status =
            crease_fail(r->err, CREASE_EUNSUPPORTED, "%s is a link, which is not followed", path);
    } else if (is_for_training(path)) {
        crease_phrase_add(&r->stored->skipped, ", ", "%s", path);
    } else {
        hid_t object = H5Oopen(group, name, H5P_DEFAULT);
        r->status = read_object(r, object, path, here->depth);
        H5Oclose(object);
    }
    flint_free(path);
    return r->status != CREASE_OK;
}

static crease_status read_file(reader *r, char **config, const crease_source *source)
{
    /* The library wants a name that no file has, nor another image that is open. */
    char name[64];
    snprintf(name, sizeof name, "/dev/null/%p", (void *)r);
    hid_t access = H5Pcreate(H5P_FILE_ACCESS), file = H5I_INVALID_HID;
    if (H5Pset_fapl_core(access, 1 << 16, false) >= 0 &&
        H5Pset_file_image(access, source->bytes, source->size) >= 0)
        file = H5Fopen(name, H5F_ACC_RDONLY, access);
    H5Pclose(access);
    if (file < 0)
        return damaged(r->err);
    crease_status status = read_group(r, file, "", 0);
    if (status == CREASE_OK && H5Aexists(file, "model_config") != 0 &&
        !(*config = read_attribute(file, "model_config")))
        status = damaged(r->err);
    H5Fclose(file);
    return status;
}

crease_status crease_hdf5_read(crease_state *stored, char **config, const crease_source *source,
                               crease_error *err)
{
    *config = NULL;
    if (source->size > CREASE_MAX_HDF5_BYTES)
        return crease_fail(err, CREASE_ELIMIT, "HDF5 data larger than the limit of %zu bytes",
                           CREASE_MAX_HDF5_BYTES);
    H5E_auto2_t print = NULL;
    void *stream = NULL;
    H5Eget_auto2(H5E_DEFAULT, &print, &stream);
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    reader r = {stored, source->size, CREASE_MAX_HDF5_BYTES, .err = err};
    crease_status status = read_file(&r, config, source);
    H5Eset_auto2(H5E_DEFAULT, print, stream);
    return status;
}

#else

crease_status crease_hdf5_read(crease_state *stored, char **config, const crease_source *source,
                               crease_error *err)
{
    (void)stored;
    (void)source;
    *config = NULL;
    return crease_fail(err, CREASE_EUNSUPPORTED,
                       "this build has no HDF5, which Keras files need; install it and build "
                       "again, or export the model to ONNX");
}

#endif
