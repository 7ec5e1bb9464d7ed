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

/* The same, but an array of strings is accepted too, as the codes of their characters along one
 * more axis. *text_size is the bytes in a character, or 0 for numbers. */
crease_status crease_npy_parse_or_text(crease_array *array, size_t *text_size,
                                       const unsigned char *bytes, size_t size, crease_error *err);

/* Sets *text to string `index` of such an array, in UTF-8. Free it with flint_free either way. */
crease_status crease_npy_text(char **text, const crease_array *array, slong index,
                              crease_error *err);

#endif
