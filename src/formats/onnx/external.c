/* Tensors whose data lies in another file, which must be within the model's folder. */
#include "formats/onnx/reader.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct {
    const char *location;
    long long offset, length; /* a length of -1 reaches to the end of the file */
} extent;

static crease_status parse_count(long long *count, const CreaseOnnx__Entry *entry,
                                 crease_error *err)
{
    size_t digits = strspn(entry->value, "0123456789");
    if (digits == 0 || digits > 18 || entry->value[digits])
        return crease_fail(err, CREASE_EINPUT, "its external %s \"%s\" is not a number of bytes",
                           entry->key, entry->value);
    *count = strtoll(entry->value, NULL, 10);
    return CREASE_OK;
}

/* "basepath" is where the writer kept the model. "checksum" is a digest that is not checked, as
 * writers disagree on what it covers. */
static crease_status parse_extent(extent *where, const onnx_tensor *tensor, crease_error *err)
{
    *where = (extent){"", 0, -1};
    crease_status status = CREASE_OK;
    for (size_t i = 0; status == CREASE_OK && i < tensor->n_external; i++) {
        const CreaseOnnx__Entry *entry = tensor->external[i];
        if (strcmp(entry->key, "location") == 0)
            where->location = entry->value;
        else if (strcmp(entry->key, "offset") == 0)
            status = parse_count(&where->offset, entry, err);
        else if (strcmp(entry->key, "length") == 0)
            status = parse_count(&where->length, entry, err);
        else if (strcmp(entry->key, "basepath") != 0 && strcmp(entry->key, "checksum") != 0)
            status = crease_fail(err, CREASE_EUNSUPPORTED,
                                 "its external data has the unknown key \"%s\"", entry->key);
    }
    return status;
}

static bool climbs(const char *location)
{
    char *framed = crease_format("/%s/", location);
    bool found = *location == '/' || strstr(framed, "/../");
    flint_free(framed);
    return found;
}

/* Both paths are canonical. */
static bool lies_within(const char *path, const char *folder)
{
    size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    return strncmp(path, folder, length) == 0 && path[length] == '/';
}

/* Sets *path, to be released with free, to the location with its links resolved. */
static crease_status resolve(char **path, const char *location, const char *model_path,
                             crease_error *err)
{
    if (climbs(location))
        return crease_fail(err, CREASE_EINPUT, "it lies outside the model's folder");
    char *copy = crease_format("%s", model_path), *folder = realpath(dirname(copy), NULL);
    char *joined = folder ? crease_format("%s/%s", folder, location) : NULL;
    *path = joined ? realpath(joined, NULL) : NULL;
    crease_status status = CREASE_OK;
    if (!*path)
        status =
            crease_fail(err, CREASE_EIO, "cannot open it beside the model: %s", strerror(errno));
    else if (!lies_within(*path, folder))
        status = crease_fail(err, CREASE_EINPUT, "it leads outside the model's folder");
    free(folder);
    flint_free(joined);
    flint_free(copy);
    return status;
}

static crease_status read_extent(unsigned char **bytes, size_t size, const char *path, extent where,
                                 crease_error *err)
{
    struct stat about;
    if (stat(path, &about) != 0 || !S_ISREG(about.st_mode))
        return crease_fail(err, CREASE_EINPUT, "it is not a regular file");
    long long left = about.st_size - where.offset;
    long long length = where.length < 0 ? left : where.length;
    if (left < (long long)size)
        return crease_fail(err, CREASE_EINPUT,
                           "it is cut short: %zu bytes are needed at offset %lld of %lld", size,
                           where.offset, (long long)about.st_size);
    if (length != (long long)size)
        return crease_fail(err, CREASE_ESHAPE, "the tensor needs %zu bytes, but is given %lld",
                           size, length);
    crease_announce_read(path);
    FILE *stream = fopen(path, "rb");
    if (!stream)
        return crease_fail(err, CREASE_EIO, "cannot open it: %s", strerror(errno));
    *bytes = crease_alloc((slong)size, 1);
    bool whole =
        fseeko(stream, where.offset, SEEK_SET) == 0 && fread(*bytes, 1, size, stream) == size;
    fclose(stream);
    return whole ? CREASE_OK : crease_fail(err, CREASE_EIO, "cannot read it");
}

crease_status crease_onnx_external(unsigned char **bytes, size_t size, const onnx_tensor *tensor,
                                   const char *model_path, crease_error *err)
{
    extent where;
    crease_status status = parse_extent(&where, tensor, err);
    if (status != CREASE_OK)
        return status;
    char *path = NULL;
    status = resolve(&path, where.location, model_path, err);
    if (status == CREASE_OK)
        status = read_extent(bytes, size, path, where, err);
    free(path);
    if (status != CREASE_OK)
        crease_error_locate(err, "external data \"%s\"", where.location);
    return status;
}
