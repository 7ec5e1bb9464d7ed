/* crease-hdf5 turns the HDF5 file on its standard input into the records of listing.h.
 *
 * The HDF5 library crashes or loops on some damaged files, and is slow to load. So only this
 * program links it, and libcrease runs it for each Keras file. Whatever could lead to another file,
 * or load a plug-in, is refused: links, external and virtual storage, and unusual filters. */
#include <hdf5.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "formats/keras/listing.h"
#include "formats/tensors/limits.h"

#ifdef __has_feature
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define HAS_SHADOW_MEMORY
#endif
#endif
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define HAS_SHADOW_MEMORY
#endif

enum { MOST_DEFLATION = 1032 };

typedef struct {
    size_t file_size, allowance;
    long objects;
} budget;

typedef struct {
    budget *budget;
    const char *path;
    int depth;
} folder;

static void emit(crease_hdf5_record record, const char *name, const void *bytes)
{
    record.name_size = (uint32_t)strlen(name) + 1;
    fwrite(&record, sizeof record, 1, stdout);
    fwrite(name, 1, record.name_size, stdout);
    if (record.size > 0)
        fwrite(bytes, 1, record.size, stdout);
}

/* Skips the library's cleanup, which a damaged file can upset too. */
__attribute__((format(printf, 2, 3))) static _Noreturn void finish(crease_record_kind kind,
                                                                   const char *format, ...)
{
    char message[2 * CREASE_MAX_NAME_LENGTH];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    emit((crease_hdf5_record){.kind = kind}, message, NULL);
    _Exit(fflush(stdout) != 0);
}

static void require(bool sound)
{
    if (!sound)
        finish(CREASE_RECORD_DAMAGED, "the HDF5 data is cut short or damaged");
}

static void *allocate(size_t size)
{
    void *memory = calloc(size + 1, 1);
    if (!memory)
        finish(CREASE_RECORD_TOO_LARGE, "too large for the memory available");
    return memory;
}

/* The strings of an attribute, each followed by a NUL. Returns NULL if it holds something else. */
static char *read_strings(size_t *size, hid_t object, const char *name)
{
    hid_t attribute = H5Aopen(object, name, H5P_DEFAULT);
    hid_t type = H5Aget_type(attribute);
    hssize_t count = H5Sget_simple_extent_npoints(H5Aget_space(attribute));
    size_t width = H5Tget_size(type);
    if (H5Tget_class(type) != H5T_STRING || count < 1)
        return NULL;
    require(width > 0 && (size_t)count <= CREASE_MAX_HEADER_BYTES / width);
    void *cells = allocate((size_t)count * width);
    require(H5Aread(attribute, type, cells) >= 0);
    bool pointers = H5Tis_variable_str(type) > 0;
    char *text = NULL;
    FILE *stream = open_memstream(&text, size);
    require(stream);
    for (size_t k = 0; k < (size_t)count; k++) {
        const char *string = pointers ? ((char **)cells)[k] : (char *)cells + k * width;
        if (string)
            fwrite(string, 1, pointers ? strlen(string) : strnlen(string, width), stream);
        fputc(0, stream);
    }
    require(fclose(stream) == 0);
    free(cells);
    H5Aclose(attribute);
    return text;
}

static void list_attribute(hid_t file, const char *name, bool may_be_empty)
{
    if (H5Aexists(file, name) == 0)
        return;
    size_t size = 0;
    char *text = read_strings(&size, file, name);
    require((text || may_be_empty) && size <= CREASE_MAX_HDF5_BYTES);
    if (text)
        emit((crease_hdf5_record){.kind = CREASE_RECORD_ATTRIBUTE, .size = (uint32_t)size}, name,
             text);
    free(text);
}

/* As in crease_hdf5_record, or 0 unless the elements are plain numbers. */
static char find_element(hid_t dataset, hid_t type)
{
    size_t size = H5Tget_size(type), bias = size == 2 ? 15 : size == 4 ? 127 : 1023, length = 0;
    H5T_class_t class = size <= sizeof(uint64_t) ? H5Tget_class(type) : H5T_NO_CLASS;
    if (class == H5T_OPAQUE) {
        char *name = read_strings(&length, dataset, "dtype");
        bool known = size == 2 && name && strcmp(name, "bfloat16") == 0;
        free(name);
        return known ? 'B' : 0;
    }
    if (class == H5T_INTEGER)
        return H5Tget_sign(type) == H5T_SGN_NONE ? 'u' : 'i';
    return class == H5T_FLOAT && H5Tget_ebias(type) == bias ? 'f' : 0;
}

/* Returns the bytes that the elements take, or some number past every limit. */
static uint64_t read_shape(crease_hdf5_record *record, hid_t dataset, const char *path)
{
    hsize_t shape[CREASE_LISTING_MAX_RANK];
    hid_t space = H5Dget_space(dataset);
    int rank = H5Sget_simple_extent_ndims(space);
    if (rank > CREASE_LISTING_MAX_RANK)
        finish(CREASE_RECORD_TOO_LARGE, "%s has more than the limit of %d axes", path,
               CREASE_LISTING_MAX_RANK);
    require(rank >= 0 && H5Sget_simple_extent_dims(space, shape, NULL) >= 0);
    H5Sclose(space);
    uint64_t size = record->element_size;
    for (record->rank = 0; record->rank < (uint32_t)rank; record->rank++) {
        hsize_t length = shape[record->rank];
        record->shape[record->rank] = length < UINT32_MAX ? (uint32_t)length : UINT32_MAX;
        size = (size < UINT32_MAX ? size : UINT32_MAX) * record->shape[record->rank];
    }
    return size;
}

static int count_filters(hid_t dataset, const char *path)
{
    hid_t creation = H5Dget_create_plist(dataset);
    int count = H5Pget_nfilters(creation);
    require(count >= 0);
    bool safe = H5Pget_layout(creation) != H5D_VIRTUAL && H5Pget_external_count(creation) == 0;
    for (int k = 0; k < count; k++) {
        H5Z_filter_t filter =
            H5Pget_filter2(creation, (unsigned)k, NULL, NULL, NULL, 0, NULL, NULL);
        safe &= filter == H5Z_FILTER_DEFLATE || filter == H5Z_FILTER_SHUFFLE ||
                filter == H5Z_FILTER_FLETCHER32;
    }
    if (!safe)
        finish(CREASE_RECORD_UNSUPPORTED,
               "%s: it is stored in another file or with an unusual filter", path);
    H5Pclose(creation);
    return count;
}

static void list_dataset(budget *left, hid_t dataset, const char *path)
{
    hid_t type = H5Dget_type(dataset);
    require(type >= 0);
    int filters = count_filters(dataset, path);
    crease_hdf5_record record = {.kind = CREASE_RECORD_DATASET,
                                 .element = (uint8_t)find_element(dataset, type),
                                 .element_size = (uint8_t)H5Tget_size(type),
                                 .big_endian = H5Tget_order(type) == H5T_ORDER_BE};
    if (!record.element)
        finish(CREASE_RECORD_UNSUPPORTED, "%s: its elements are not plain numbers", path);
    uint64_t size = read_shape(&record, dataset, path), on_disk = H5Dget_storage_size(dataset);
    on_disk = on_disk < left->file_size ? on_disk : left->file_size;
    if (size > on_disk * (filters ? MOST_DEFLATION : 1))
        finish(CREASE_RECORD_DAMAGED, "%s: its shape needs more than the %zu bytes that it has",
               path, (size_t)on_disk);
    if (size > left->allowance)
        finish(CREASE_RECORD_TOO_LARGE, "the weights are past the limit of %zu bytes",
               CREASE_MAX_HDF5_BYTES);
    left->allowance -= size;
    record.size = (uint32_t)size;
    void *bytes = allocate(size);
    require(size == 0 || H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, bytes) >= 0);
    emit(record, path, bytes);
    free(bytes);
    H5Tclose(type);
}

static bool is_for_training(const char *path)
{
    size_t length = strcspn(path, "/");
    return strncmp(path, "optimizer", strlen("optimizer")) == 0 ||
           (length == strlen("metrics") && strncmp(path, "metrics", length) == 0) ||
           strstr(path, "seed_generator");
}

static herr_t visit(hid_t group, const char *name, const H5L_info_t *link, void *context);

static void list_members(hid_t group, folder inside)
{
    require(H5Literate(group, H5_INDEX_NAME, H5_ITER_INC, NULL, visit, &inside) >= 0);
}

static herr_t visit(hid_t group, const char *name, const H5L_info_t *link, void *context)
{
    const folder *here = context;
    char path[CREASE_MAX_NAME_LENGTH + 1];
    if (snprintf(path, sizeof path, "%s%s%s", here->path, *here->path ? "/" : "", name) >
            CREASE_MAX_NAME_LENGTH ||
        ++here->budget->objects > CREASE_MAX_TENSORS || here->depth > CREASE_MAX_NESTING)
        finish(CREASE_RECORD_TOO_LARGE,
               "past the limit of %d objects, %d levels or %d bytes in a name", CREASE_MAX_TENSORS,
               CREASE_MAX_NESTING, CREASE_MAX_NAME_LENGTH);
    for (char *slash = path; (slash = strchr(slash, '\\'));) /* as Keras wrote it on Windows */
        *slash = '/';
    if (link->type != H5L_TYPE_HARD)
        finish(CREASE_RECORD_UNSUPPORTED, "%s is a link, which is not followed", path);
    if (is_for_training(path)) {
        emit((crease_hdf5_record){.kind = CREASE_RECORD_SKIPPED}, path, NULL);
        return 0;
    }
    hid_t object = H5Oopen(group, name, H5P_DEFAULT);
    if (H5Iget_type(object) == H5I_GROUP) {
        emit((crease_hdf5_record){.kind = CREASE_RECORD_GROUP}, path, NULL);
        list_members(object, (folder){here->budget, path, here->depth + 1});
    } else {
        list_dataset(here->budget, object, path);
    }
    H5Oclose(object);
    return 0;
}

static void lower_limit(int resource, rlim_t most)
{
    setrlimit(resource, &(struct rlimit){most, most}); /* fails only if it is lower already */
}

/* The time is several times what a sound file takes, if it has many objects or unpacks to much. */
static void confine(size_t file_size)
{
    size_t seconds = 3 + file_size / (1 << 17);
    lower_limit(RLIMIT_CPU, seconds < 60 ? seconds : 60);
    lower_limit(RLIMIT_CORE, 0);
#ifndef HAS_SHADOW_MEMORY
    lower_limit(RLIMIT_DATA, 8 * CREASE_MAX_HDF5_BYTES);
#endif
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    H5PLset_loading_state(0);
}

static char *read_input(size_t *size)
{
    char *image = NULL, block[1 << 16];
    FILE *stream = open_memstream(&image, size);
    require(stream);
    for (size_t count = 0; (count = fread(block, 1, sizeof block, stdin)) > 0;)
        fwrite(block, 1, count, stream);
    require(fclose(stream) == 0);
    return image;
}

int main(void)
{
    budget left = {.allowance = CREASE_MAX_HDF5_BYTES};
    fputs(CREASE_LISTING_GREETING, stdout);
    fflush(stdout);
    char *image = read_input(&left.file_size);
    confine(left.file_size);

    hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    require(H5Pset_fapl_core(access, 1 << 16, false) >= 0 &&
            H5Pset_file_image(access, image, left.file_size) >= 0);
    free(image);
    /* The library wants a name that no file has. */
    hid_t file = H5Fopen("/dev/null/image", H5F_ACC_RDONLY, access);
    require(file >= 0);
    list_members(file, (folder){&left, "", 0});
    list_attribute(file, "model_config", false);
    list_attribute(file, "layer_names", true);
    finish(CREASE_RECORD_END, "%s", "");
}
