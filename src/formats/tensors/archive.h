/* A zip archive in memory, as .pt, .npz and .keras files are. Nothing is written to disk. */
#ifndef CREASE_FORMATS_TENSORS_ARCHIVE_H
#define CREASE_FORMATS_TENSORS_ARCHIVE_H

#include <zip.h>

#include <crease/number.h>

#include "base/dynamic.h"
#include "base/file.h"

/* libzip brings OpenSSL with it, and loading that at start-up would slow every small job. */
/* clang-format off */
#define CREASE_ZIP_FUNCTIONS(X) \
    X(zip_discard) X(zip_error_fini) X(zip_error_init) X(zip_error_strerror) X(zip_fclose) \
    X(zip_fopen_index) X(zip_fread) X(zip_get_name) X(zip_get_num_entries) X(zip_name_locate) \
    X(zip_open_from_source) X(zip_source_buffer_create) X(zip_source_free) X(zip_stat_index) \
    X(zip_strerror)
/* clang-format on */

typedef struct {
    struct {
        CREASE_ZIP_FUNCTIONS(CREASE_DYNAMIC_FIELD)
    } api;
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
