#include <config.h>

#include "formats/tensors/archive.h"

#include <stdlib.h>

#include "base/fail.h"
#include "base/memory.h"
#include "formats/tensors/limits.h"

crease_status crease_archive_open(crease_archive *archive, const crease_source *source,
                                  size_t limit, crease_error *err)
{
    *archive = (crease_archive){.allowance = limit};
    static const char *const names[] = {CREASE_ZIP_FUNCTIONS(CREASE_DYNAMIC_NAME) NULL};
    crease_status status = crease_dynamic_load(&archive->api, LIBZIP_NAME, names, err);
    if (status != CREASE_OK)
        return status;
    zip_error_t fault;
    archive->api.zip_error_init(&fault);
    zip_source_t *buffer =
        archive->api.zip_source_buffer_create(source->bytes, source->size, 0, &fault);
    archive->zip = buffer ? archive->api.zip_open_from_source(buffer, ZIP_RDONLY, &fault) : NULL;
    if (!archive->zip) {
        status = crease_fail(err, CREASE_EINPUT, "the zip archive is cut short or damaged (%s)",
                             archive->api.zip_error_strerror(&fault));
        archive->api.zip_source_free(buffer);
    } else if (archive->api.zip_get_num_entries(archive->zip, 0) > CREASE_MAX_TENSORS) {
        status = crease_fail(err, CREASE_ELIMIT, "more than the limit of %d members",
                             CREASE_MAX_TENSORS);
    } else {
        archive->count = archive->api.zip_get_num_entries(archive->zip, 0);
        archive->members = crease_alloc(archive->count, sizeof(crease_source));
    }
    archive->api.zip_error_fini(&fault);
    return status;
}

void crease_archive_clear(crease_archive *archive)
{
    for (slong i = 0; i < archive->count; i++)
        crease_source_clear(archive->members + i);
    flint_free(archive->members);
    if (archive->zip)
        archive->api.zip_discard(archive->zip);
}

const char *crease_archive_name(const crease_archive *archive, slong index)
{
    const char *name = archive->api.zip_get_name(archive->zip, (zip_uint64_t)index, 0);
    return name ? name : "";
}

bool crease_archive_has(const crease_archive *archive, const char *name)
{
    return archive->api.zip_name_locate(archive->zip, name, 0) >= 0;
}

static crease_status unpack(crease_source *member, crease_archive *archive, zip_uint64_t index,
                            crease_error *err)
{
    zip_stat_t about;
    if (archive->api.zip_stat_index(archive->zip, index, 0, &about) != 0)
        return crease_fail(err, CREASE_EINPUT, "%s", archive->api.zip_strerror(archive->zip));
    if (about.size > archive->allowance)
        return crease_fail(err, CREASE_ELIMIT, "the archive unpacks to more than the size limit");
    archive->allowance -= about.size;
    zip_file_t *file = archive->api.zip_fopen_index(archive->zip, index, 0);
    if (!file)
        return crease_fail(err, CREASE_EINPUT, "%s", archive->api.zip_strerror(archive->zip));

    /* Asking for a byte too many makes libzip check the CRC, which PyTorch may have left 0. */
    *member = (crease_source){about.name, calloc(about.size + 1, 1), about.size};
    crease_status status = CREASE_OK;
    char extra = 0;
    if (!member->bytes)
        status = crease_fail(err, CREASE_EIO, "too large for the memory available");
    else if (archive->api.zip_fread(file, member->bytes, about.size) != (zip_int64_t)about.size ||
             (about.crc != 0 && archive->api.zip_fread(file, &extra, 1) != 0))
        status = crease_fail(err, CREASE_EINPUT, "damaged: its size or checksum is wrong");
    archive->api.zip_fclose(file);
    if (status != CREASE_OK)
        crease_source_clear(member);
    return status;
}

crease_status crease_archive_read(const crease_source **member, crease_archive *archive,
                                  const char *name, crease_error *err)
{
    zip_int64_t index = archive->api.zip_name_locate(archive->zip, name, 0);
    if (index < 0)
        return crease_fail(err, CREASE_EINPUT, "the archive has no member %s", name);
    crease_source *found = archive->members + index;
    crease_status status =
        found->bytes ? CREASE_OK : unpack(found, archive, (zip_uint64_t)index, err);
    *member = found;
    return status == CREASE_OK ? status : crease_fail_at(err, status, "member %s", name);
}
