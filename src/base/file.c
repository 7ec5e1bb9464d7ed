#include "base/file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

#include "base/fail.h"
#include "base/memory.h"

static crease_status fail_errno(crease_error *err, const char *path, const char *action)
{
    return crease_fail(err, CREASE_EIO, "%s: cannot %s: %s", path, action, strerror(errno));
}

static crease_status check_stream(gzFile stream, const char *path, crease_error *err)
{
    int fault;
    gzerror(stream, &fault);
    if (fault == Z_ERRNO || fault == Z_MEM_ERROR)
        return fail_errno(err, path, "read");
    if (fault != Z_OK)
        return crease_fail(err, CREASE_EINPUT, "%s: its gzip data is %s", path,
                           fault == Z_BUF_ERROR ? "cut short" : "damaged");
    return CREASE_OK;
}

/* `expected` is a hint, since a pipe has no size and a packed file grows. */
static crease_status read_stream(crease_source *source, gzFile stream, size_t expected,
                                 size_t limit, crease_error *err)
{
    size_t room = FLINT_MAX(expected, 4096) + 1;
    while (expected <= limit) {
        unsigned char *grown = realloc(source->bytes, room + 1);
        if (!grown)
            return fail_errno(err, source->path, "read");
        source->bytes = grown;
        source->size += gzfread(grown + source->size, 1, room - source->size, stream);
        grown[source->size] = 0;
        crease_status status = check_stream(stream, source->path, err);
        if (status != CREASE_OK || (source->size < room && source->size <= limit))
            return status;
        expected = source->size;
        room = FLINT_MIN(2 * room, limit + 1);
    }
    return crease_fail(err, CREASE_ELIMIT, "%s: larger than the limit of %zu bytes%s", source->path,
                       limit, source->size && !gzdirect(stream) ? " once unpacked" : "");
}

crease_status crease_source_read(crease_source *source, const char *path, size_t limit,
                                 crease_error *err)
{
    *source = (crease_source){.path = path};
    crease_announce_read(path);
    gzFile stream = gzopen(path, "rbe");
    if (!stream)
        return fail_errno(err, path, "open");
    struct stat about;
    bool sized = stat(path, &about) == 0 && S_ISREG(about.st_mode);
    crease_status status =
        read_stream(source, stream, sized ? (size_t)about.st_size : 0, limit, err);
    gzclose(stream);
    return status;
}

bool crease_source_named(const char *path, const char *extension)
{
    char *packed = crease_format("%s.gz", extension);
    bool named =
        crease_path_has_extension(path, extension) || crease_path_has_extension(path, packed);
    flint_free(packed);
    return named;
}

void crease_source_clear(crease_source *source)
{
    free(source->bytes);
    *source = (crease_source){0};
}

size_t crease_source_bom(const crease_source *source)
{
    return source->size >= 3 && memcmp(source->bytes, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
}
