/* Writing NumPy's .npz format, when all the arrays grow at once and none need fit in memory. They
 * wait in nameless files until the end. */
#ifndef CREASE_FORMATS_NPZ_WRITE_H
#define CREASE_FORMATS_NPZ_WRITE_H

#include <crease/number.h>

typedef struct crease_npz crease_npz;

/* The files go in `folder`. Borrows both arguments. */
crease_npz *crease_npz_new(FILE *stream, const char *folder);
void crease_npz_free(crease_npz *npz);

/* Adds an empty array, before any row is appended, and returns its number. `type` is "f8", "i8",
 * "i1" or "b1". The first axis grows; `axes` more, at most two, have the sizes in `shape`. */
int crease_npz_array(crease_npz *npz, const char *name, const char *type, int axes,
                     const slong *shape);

/* Appends `rows` entries along the first axis, in the machine's byte order. */
void crease_npz_append(crease_npz *npz, int array, const void *data, slong rows);

/* Fails with CREASE_EIO if anything could not be written so far. */
crease_status crease_npz_status(const crease_npz *npz, crease_error *err);

/* Writes the archive, and fails in the same way. */
crease_status crease_npz_finish(crease_npz *npz, crease_error *err);

#endif
