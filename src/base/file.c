#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/memory.h"

static crease_status fail_errno(crease_error *err, const char *path, const char *action)
{
    return crease_fail(err, CREASE_EIO, "%s: cannot %s: %s", path, action, strerror(errno));
}

/* `expected` is a hint, since a pipe has no size. */
static crease_status read_stream(crease_source *source, FILE *stream, size_t expected, size_t limit,
                                 crease_error *err)
{
    size_t room = FLINT_MAX(expected, 4096) + 1;
    while (expected <= limit) {
        unsigned char *grown = realloc(source->bytes, room + 1);
        if (!grown)
            return fail_errno(err, source->path, "read");
        source->bytes = grown;
        source->size += fread(grown + source->size, 1, room - source->size, stream);
        grown[source->size] = 0;
        if (ferror(stream))
            return fail_errno(err, source->path, "read");
        if (source->size < room && source->size <= limit)
            return CREASE_OK;
        expected = source->size;
        room = FLINT_MIN(2 * room, limit + 1);
    }
    return crease_fail(err, CREASE_ELIMIT, "%s: larger than the limit of %zu bytes", source->path,
                       limit);
}

crease_status crease_source_read(crease_source *source, const char *path, size_t limit,
                                 crease_error *err)
{
    *source = (crease_source){.path = path};
    FILE *stream = fopen(path, "rb");
    if (!stream)
        return fail_errno(err, path, "open");
    struct stat about;
    bool sized = fstat(fileno(stream), &about) == 0 && S_ISREG(about.st_mode);
    crease_status status =
        read_stream(source, stream, sized ? (size_t)about.st_size : 0, limit, err);
    fclose(stream);
    return status;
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

/* Not mkstemp, whose files are private whatever the umask says. */
static FILE *open_temporary(crease_sink *sink)
{
    int descriptor = -1;
    for (int attempt = 0; descriptor < 0; attempt++) {
        flint_free(sink->temporary);
        sink->temporary = crease_format("%s.%ld-%d.part", sink->path, (long)getpid(), attempt);
        descriptor = open(sink->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (descriptor < 0 && errno != EEXIST)
            return NULL;
    }
    return fdopen(descriptor, "wb");
}

crease_status crease_sink_open(crease_sink *sink, const char *path, crease_error *err)
{
    struct stat about;
    bool exists = stat(path, &about) == 0, direct = exists && !S_ISREG(about.st_mode);
    char *target = exists && !direct ? realpath(path, NULL) : NULL; /* a link stays a link */
    *sink = (crease_sink){.path = crease_format("%s", target ? target : path)};
    free(target);
    sink->stream = direct ? fopen(path, "wb") : open_temporary(sink);
    if (!sink->stream) {
        crease_status status = fail_errno(err, path, "write");
        crease_sink_discard(sink);
        return status;
    }
    if (exists && !direct)
        fchmod(fileno(sink->stream), about.st_mode & 0777);
    return CREASE_OK;
}

crease_status crease_sink_commit(crease_sink *sink, crease_error *err)
{
    bool written = fflush(sink->stream) == 0 && !ferror(sink->stream);
    if (written && sink->temporary)
        written = fsync(fileno(sink->stream)) == 0 && rename(sink->temporary, sink->path) == 0;
    crease_status status = written ? CREASE_OK : fail_errno(err, sink->path, "write");
    if (written) {
        flint_free(sink->temporary);
        sink->temporary = NULL;
    }
    crease_sink_discard(sink);
    return status;
}

void crease_sink_discard(crease_sink *sink)
{
    if (sink->stream) {
        fclose(sink->stream);
        if (sink->temporary)
            unlink(sink->temporary);
    }
    flint_free(sink->path);
    flint_free(sink->temporary);
    *sink = (crease_sink){0};
}

bool crease_path_has_extension(const char *path, const char *extension)
{
    size_t length = strlen(path), tail = strlen(extension);
    return length >= tail && strcasecmp(path + length - tail, extension) == 0;
}
