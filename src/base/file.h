/* Files read whole, and files written whole or not at all. Messages name the path. */
#ifndef CREASE_BASE_FILE_H
#define CREASE_BASE_FILE_H

#include <stdbool.h>
#include <stdio.h>

#include <crease/status.h>

/* A file in memory, followed by a NUL that `size` does not count. path is borrowed. */
typedef struct {
    const char *path;
    unsigned char *bytes;
    size_t size;
} crease_source;

/* Fails with CREASE_ELIMIT if the file has more than `limit` bytes. Clear source either way. */
crease_status crease_source_read(crease_source *source, const char *path, size_t limit,
                                 crease_error *err);
void crease_source_clear(crease_source *source);

/* The length of the UTF-8 byte order mark that source starts with: 3 or 0. */
size_t crease_source_bom(const crease_source *source);

/* A file being written beside its destination, which it replaces on commit. A pipe or a device
 * is written directly. */
typedef struct {
    FILE *stream;
    char *path, *temporary;
} crease_sink;

/* After success, end with exactly one of commit and discard. Discard also accepts a sink that
 * is zeroed, failed to open or is already ended. */
crease_status crease_sink_open(crease_sink *sink, const char *path, crease_error *err);
crease_status crease_sink_commit(crease_sink *sink, crease_error *err);
void crease_sink_discard(crease_sink *sink);

/* Whether path ends in extension (".json"), in any letter case. */
bool crease_path_has_extension(const char *path, const char *extension);

#endif
