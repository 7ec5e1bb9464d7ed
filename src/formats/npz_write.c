/* An .npz file is a zip archive of .npy files. Ours are stored uncompressed, always with the 64-bit
 * fields of zip64 and with no dates, so equal arrays give equal bytes. */
#include "formats/npz_write.h"

#include <errno.h>
#include <fcntl.h>
#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "base/fail.h"
#include "base/memory.h"

enum { BUFFER_BYTES = 1 << 16, NPY_HEADER_BYTES = 128, ZIP64_VERSION = 45, FIRST_DAY = 0x21 };

typedef struct {
    char *name, type[3];
    int axes;
    slong shape[3];
    size_t row_bytes, buffered;
    unsigned char *buffer;
    FILE *spool; /* NULL until the buffer first fills */
    uint64_t bytes, offset;
    uint32_t crc;
} array;

struct crease_npz {
    FILE *stream;
    const char *folder;
    array *arrays;
    slong count, capacity;
    uint64_t offset;
    bool may_seek;
    array *first; /* the member that comes before the others, once there is one */
    int error;
};

static void note_error(crease_npz *npz, bool fine)
{
    if (!fine && !npz->error)
        npz->error = errno ? errno : EIO;
}

static void put(crease_npz *npz, const void *bytes, size_t size)
{
    note_error(npz, fwrite(bytes, 1, size, npz->stream) == size);
    npz->offset += size;
}

/* Each digit of `sizes` is the length in bytes of the next number. */
static void put_numbers(crease_npz *npz, const char *sizes, const uint64_t *numbers)
{
    for (; *sizes; sizes++, numbers++)
        for (int k = 0; k < *sizes - '0'; k++)
            put(npz, &(unsigned char){(unsigned char)(*numbers >> 8 * k)}, 1);
}

static void npy_header(char header[NPY_HEADER_BYTES], const array *a)
{
    static const char magic[] = {(char)0x93, 'N', 'U', 'M', 'P', 'Y', 1, 0, NPY_HEADER_BYTES - 10,
                                 0};
    const int order = a->type[1] == '1' ? '|' : __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? '>' : '<';
    char shape[72];
    for (int k = 0, used = 0; k <= a->axes; k++)
        used += snprintf(shape + used, sizeof shape - (size_t)used, "%ld,", a->shape[k]);
    char *text = crease_format("{'descr': '%c%s', 'fortran_order': False, 'shape': (%s)}%*s", order,
                               a->type, shape, NPY_HEADER_BYTES, "");
    memcpy(header, magic, sizeof magic);
    memcpy(header + sizeof magic, text, NPY_HEADER_BYTES - sizeof magic);
    header[NPY_HEADER_BYTES - 1] = '\n';
    flint_free(text);
}

/* The fields that a member's own header and its entry in the directory share. */
static void put_description(crease_npz *npz, const array *a, uint64_t extra_bytes)
{
    char header[NPY_HEADER_BYTES];
    npy_header(header, a);
    uLong crc = crc32_combine(crc32(0, (Bytef *)header, sizeof header), a->crc, (z_off_t)a->bytes);
    put_numbers(npz, "2222244422",
                (const uint64_t[]){ZIP64_VERSION, 0, 0, 0, FIRST_DAY, crc, UINT32_MAX, UINT32_MAX,
                                   strlen(a->name), extra_bytes});
}

static void put_headers(crease_npz *npz, array *a)
{
    const uint64_t size = NPY_HEADER_BYTES + a->bytes;
    char header[NPY_HEADER_BYTES];
    npy_header(header, a);
    a->offset = npz->offset;
    put(npz, "PK\3\4", 4);
    put_description(npz, a, 20);
    put(npz, a->name, strlen(a->name));
    put_numbers(npz, "2288", (const uint64_t[]){1, 16, size, size});
    put(npz, header, sizeof header);
}

static void put_directory(crease_npz *npz)
{
    const uint64_t start = npz->offset, count = (uint64_t)npz->count;
    for (const array *a = npz->arrays; a < npz->arrays + count; a++) {
        const uint64_t size = NPY_HEADER_BYTES + a->bytes;
        put(npz, "PK\1\2", 4);
        put_numbers(npz, "2", (const uint64_t[]){ZIP64_VERSION});
        put_description(npz, a, 28);
        put_numbers(npz, "22244", (const uint64_t[]){0, 0, 0, 0, UINT32_MAX});
        put(npz, a->name, strlen(a->name));
        put_numbers(npz, "22888", (const uint64_t[]){1, 24, size, size, a->offset});
    }
    const uint64_t end = npz->offset;
    put(npz, "PK\6\6", 4);
    put_numbers(npz, "822448888",
                (const uint64_t[]){44, ZIP64_VERSION, ZIP64_VERSION, 0, 0, count, count,
                                   end - start, start});
    put(npz, "PK\6\7", 4);
    put_numbers(npz, "484", (const uint64_t[]){0, end, 1});
    put(npz, "PK\5\6", 4);
    put_numbers(
        npz, "2222442",
        (const uint64_t[]){0, 0, count, count, end - start, FLINT_MIN(start, UINT32_MAX), 0});
}

crease_npz *crease_npz_new(FILE *stream, const char *folder)
{
    crease_npz *npz = crease_alloc(1, sizeof *npz);
    *npz = (crease_npz){.stream = stream, .folder = folder};
    struct stat about;
    npz->may_seek = fstat(fileno(stream), &about) == 0 && S_ISREG(about.st_mode) &&
                    !(fcntl(fileno(stream), F_GETFL) & O_APPEND) && ftello(stream) == 0;
    return npz;
}

void crease_npz_free(crease_npz *npz)
{
    for (slong k = 0; npz && k < npz->count; k++) {
        if (npz->arrays[k].spool)
            fclose(npz->arrays[k].spool);
        flint_free(npz->arrays[k].buffer);
        flint_free(npz->arrays[k].name);
    }
    if (npz)
        flint_free(npz->arrays);
    flint_free(npz);
}

int crease_npz_array(crease_npz *npz, const char *name, const char *type, int axes,
                     const slong *shape)
{
    npz->arrays = crease_reserve(npz->arrays, &npz->capacity, npz->count + 1, sizeof(array));
    array *a = npz->arrays + npz->count;
    *a = (array){.name = crease_format("%s.npy", name),
                 .type = {type[0], type[1]},
                 .axes = axes,
                 .row_bytes = (size_t)(type[1] - '0'),
                 .buffer = flint_malloc(BUFFER_BYTES)};
    for (int k = 0; k < axes; k++)
        a->row_bytes *= (size_t)(a->shape[k + 1] = shape[k]);
    return (int)npz->count++;
}

static FILE *open_spool(const char *folder)
{
    char *path = crease_format("%s/.crease-XXXXXX", folder);
    int descriptor = mkostemp(path, O_CLOEXEC);
    if (descriptor >= 0)
        unlink(path);
    flint_free(path);
    FILE *spool = descriptor < 0 ? NULL : fdopen(descriptor, "w+b");
    if (spool)
        setvbuf(spool, NULL, _IONBF, 0); /* it gets whole buffers */
    return spool;
}

static void seal_buffer(array *a)
{
    a->crc = libdeflate_crc32(a->crc, a->buffer, a->buffered); /* many times as fast as zlib's */
    a->bytes += a->buffered;
}

/* The array that first fills its buffer is the largest. It becomes the first member, and where the
 * stream lets us return to its headers, it needs no spool. */
static void empty_buffer(crease_npz *npz, array *a)
{
    seal_buffer(a);
    if (!npz->first) {
        npz->first = a;
        if (npz->may_seek)
            put_headers(npz, a);
    }
    if (a == npz->first && npz->may_seek) {
        put(npz, a->buffer, a->buffered);
    } else {
        if (!a->spool && !npz->error)
            a->spool = open_spool(npz->folder);
        note_error(npz, a->spool && fwrite(a->buffer, 1, a->buffered, a->spool) == a->buffered);
    }
    a->buffered = 0;
}

void crease_npz_append(crease_npz *npz, int number, const void *data, slong rows)
{
    array *a = npz->arrays + number;
    a->shape[0] += rows;
    for (size_t done = 0, size = (size_t)rows * a->row_bytes; done < size;) {
        size_t part = FLINT_MIN(size - done, BUFFER_BYTES - a->buffered);
        memcpy(a->buffer + a->buffered, (const char *)data + done, part);
        done += part;
        if ((a->buffered += part) == BUFFER_BYTES)
            empty_buffer(npz, a);
    }
}

crease_status crease_npz_status(const crease_npz *npz, crease_error *err)
{
    return npz->error
               ? crease_fail(err, CREASE_EIO, "cannot write the arrays: %s", strerror(npz->error))
               : CREASE_OK;
}

static void put_member(crease_npz *npz, array *a)
{
    if (a->spool)
        empty_buffer(npz, a);
    else
        seal_buffer(a);
    put_headers(npz, a);
    put(npz, a->buffer, a->buffered);
    if (!a->spool)
        return;
    note_error(npz, fseeko(a->spool, 0, SEEK_SET) == 0);
    for (size_t size; !npz->error && (size = fread(a->buffer, 1, BUFFER_BYTES, a->spool)) > 0;)
        put(npz, a->buffer, size);
    note_error(npz, !ferror(a->spool));
    fclose(a->spool);
    a->spool = NULL;
}

static void complete_in_place(crease_npz *npz, array *a)
{
    empty_buffer(npz, a);
    const uint64_t end = npz->offset;
    npz->offset = 0;
    note_error(npz, fseeko(npz->stream, 0, SEEK_SET) == 0);
    put_headers(npz, a);
    npz->offset = end;
    note_error(npz, fseeko(npz->stream, (off_t)end, SEEK_SET) == 0);
}

crease_status crease_npz_finish(crease_npz *npz, crease_error *err)
{
    if (npz->first)
        (npz->may_seek ? complete_in_place : put_member)(npz, npz->first);
    for (array *a = npz->arrays; a < npz->arrays + npz->count && !npz->error; a++)
        if (a != npz->first)
            put_member(npz, a);
    put_directory(npz);
    return crease_npz_status(npz, err);
}
