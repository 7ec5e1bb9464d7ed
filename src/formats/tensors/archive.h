/* A zip archive in memory, as .pt, .npz and .keras files are. Nothing is written to disk. */
#ifndef CREASE_FORMATS_TENSORS_ARCHIVE_H
#define CREASE_FORMATS_TENSORS_ARCHIVE_H

#include <zip.h>

#include <crease/number.h>

#include "base/file.h"

typedef struct {
    zip_t *zip;
    slong count;
    crease_source *members; /* each unpacked when first asked for */
    size_t allowance;       /* the bytes that may still be unpacked */
} crease_archive;

/* Borrows source, and will unpack at most `limit` bytes. Clear archive whatever the result. */
crease_status crease_archive_open(crease_archive *archive, const crease_source *source,
                                  size_t limit, crease_error *err);
void crease_archive_clear(crease_archive *archive);

const char *crease_archive_name(const crease_archive *archive, slong index);
bool crease_archive_has(const crease_archive *archive, const char *name);

/* The member's bytes, which last as long as archive. */
crease_status crease_archive_read(const crease_source **member, crease_archive *archive,
                                  const char *name, crease_error *err);

#endif
