/* The types of stored elements, and the rationals that they encode. */
#ifndef CREASE_FORMATS_DTYPE_H
#define CREASE_FORMATS_DTYPE_H

#include <crease/number.h>

typedef enum {
    CREASE_F16,
    CREASE_BF16,
    CREASE_F32,
    CREASE_F64,
    CREASE_I8,
    CREASE_I16,
    CREASE_I32,
    CREASE_I64,
    CREASE_U8,
    CREASE_U16,
    CREASE_U32,
    CREASE_U64,
    CREASE_BOOL,
    CREASE_DTYPE_COUNT
} crease_dtype;

/* The bytes in one element. */
size_t crease_dtype_size(crease_dtype dtype);

/* Finds a type by its name in safetensors ("BF16"), or by NumPy's kind and size ('f', 4). */
bool crease_dtype_named(crease_dtype *dtype, const char *name);
bool crease_dtype_of_kind(crease_dtype *dtype, char kind, size_t size);

/* The unsigned integer in `size` <= 8 bytes. */
uint64_t crease_load_bits(const unsigned char *bytes, size_t size, bool big_endian);

/* Sets value to the element whose encoding is the low bits of `bits`. Returns false, changing
 * nothing, for a NaN or an infinity. */
bool crease_dtype_value(fmpq_t value, crease_dtype dtype, uint64_t bits);

#endif
