/* The input box of a VNN-LIB property. */
#ifndef CREASE_FORMATS_VNNLIB_H
#define CREASE_FORMATS_VNNLIB_H

#include <crease/vnnlib.h>

#include "base/file.h"

#define CREASE_VNNLIB_MAX_BYTES ((size_t)1 << 27)
#define CREASE_VNNLIB_MAX_DEPTH 64

/* Sets an initialised box to the interior of the box that the assertions put X_0, X_1, ... in.
 * Assertions on outputs alone play no part. Anything else that is not one bounded box of box->dim
 * inputs is refused, and the ends are then unspecified. A message names the line and the cause;
 * the caller adds the file. */
crease_status crease_read_vnnlib(crease_box *box, const crease_source *source, crease_error *err);

#endif
