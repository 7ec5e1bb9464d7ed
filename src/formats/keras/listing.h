/* What crease-hdf5 writes about an HDF5 file: CREASE_LISTING_GREETING, and then records. Each is
 * this header in the machine's own layout, a name, and `size` bytes. The last is END or a fault. */
#ifndef CREASE_FORMATS_KERAS_LISTING_H
#define CREASE_FORMATS_KERAS_LISTING_H

#include <stddef.h>
#include <stdint.h>

#define CREASE_LISTING_GREETING "crease-hdf5 1\n"
#define CREASE_LISTING_MAX_RANK 8
#define CREASE_MAX_HDF5_BYTES ((size_t)1 << 28)

typedef enum {
    CREASE_RECORD_GROUP = 'g',
    CREASE_RECORD_DATASET = 'd',   /* the bytes are its elements, in C order */
    CREASE_RECORD_ATTRIBUTE = 'a', /* of the root; the bytes are strings that each end in NUL */
    CREASE_RECORD_SKIPPED = 's',   /* a group that only training reads */
    CREASE_RECORD_END = '.',
    /* The name of a fault is its message. */
    CREASE_RECORD_DAMAGED = 'D',
    CREASE_RECORD_UNSUPPORTED = 'U',
    CREASE_RECORD_TOO_LARGE = 'L'
} crease_record_kind;

typedef struct {
    uint8_t kind;
    uint8_t element; /* NumPy's 'f', 'i' or 'u', or 'B' for bfloat16 */
    uint8_t element_size, big_endian;
    uint32_t name_size; /* with its NUL */
    uint32_t size;
    uint32_t rank, shape[CREASE_LISTING_MAX_RANK];
} crease_hdf5_record;

#endif
