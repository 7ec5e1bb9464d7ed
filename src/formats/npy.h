/* NumPy's .npy format, versions 1 to 3. */
#ifndef CREASE_FORMATS_NPY_H
#define CREASE_FORMATS_NPY_H

#include "formats/array.h"

bool crease_is_npy(const unsigned char *bytes, size_t size);

/* Reads a type code such as "<f4" into array. Fails with CREASE_EUNSUPPORTED. */
crease_status crease_npy_type(crease_array *array, const char *code, crease_error *err);

/* If the bytes are an array of Python objects, the offset of its pickle; else 0. */
size_t crease_npy_pickle_offset(const unsigned char *bytes, size_t size);

/* Makes array a view into bytes. Fails with CREASE_EUNSUPPORTED unless the elements are floats,
 * integers or booleans. A message names the cause; the caller adds the file. */
crease_status crease_npy_parse(crease_array *array, const unsigned char *bytes, size_t size,
                               crease_error *err);

#endif
