/* A stored tensor: a strided view of bytes that it does not own. */
#ifndef CREASE_FORMATS_ARRAY_H
#define CREASE_FORMATS_ARRAY_H

#include "formats/dtype.h"

#define CREASE_ARRAY_MAX_RANK 8
#define CREASE_ARRAY_MAX_ELEMENTS (WORD(1) << 27)

typedef struct {
    crease_dtype dtype;
    bool big_endian;
    int rank;
    slong shape[CREASE_ARRAY_MAX_RANK];
    slong stride[CREASE_ARRAY_MAX_RANK]; /* in elements */
    slong count;                         /* the product of the shape */
    const unsigned char *data;
} crease_array;

/* An array starts as a scalar. Each push appends an axis, and fails past the limits above. */
crease_array crease_array_scalar(crease_dtype dtype);
crease_status crease_array_push_axis(crease_array *array, slong length, crease_error *err);

/* Points array at exactly `size` bytes that hold it without gaps, in C or Fortran order. */
crease_status crease_array_attach(crease_array *array, const unsigned char *data, size_t size,
                                  bool fortran_order, crease_error *err);

/* Sets value to the element that is number `index` in C order. Returns false, changing nothing,
 * for a NaN or an infinity. */
bool crease_array_get(fmpq_t value, const crease_array *array, slong index);

#endif
