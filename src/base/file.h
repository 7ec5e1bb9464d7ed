/* Files read whole. Messages name the path. */
#ifndef CREASE_BASE_FILE_H
#define CREASE_BASE_FILE_H

#include <crease/file.h>

/* A file in memory, followed by a NUL that `size` does not count. path is borrowed. */
typedef struct {
    const char *path;
    unsigned char *bytes;
    size_t size;
} crease_source;

/* Unpacks gzip. Fails with CREASE_ELIMIT if the file has more than `limit` bytes, packed or
 * unpacked. Clear source either way. */
crease_status crease_source_read(crease_source *source, const char *path, size_t limit,
                                 crease_error *err);
void crease_source_clear(crease_source *source);

/* Whether a file to be read ends in extension (".onnx"), or in that and ".gz", in any case. */
bool crease_source_named(const char *path, const char *extension);

/* The length of the UTF-8 byte order mark that source starts with: 3 or 0. */
size_t crease_source_bom(const crease_source *source);

/* Tells the observer of crease_on_read. Whatever reads a file but through a source calls this. */
void crease_announce_read(const char *path);

#endif
