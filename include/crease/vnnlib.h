/* Properties in VNN-LIB 1.0. */
#ifndef CREASE_VNNLIB_H
#define CREASE_VNNLIB_H

#include <crease/box.h>

CREASE_BEGIN_DECLS

/* Whether path is named as a property is: NAME.vnnlib or NAME.vnnlib.gz, in any letter case. */
bool crease_vnnlib_named(const char *path);

/* Sets an initialised box to the one that the file at path puts X_0, X_1, ... in. A fixed input
 * gets low = high. Assertions on outputs alone play no part. Anything else that is not one bounded
 * box of box->dim inputs is refused, and the ends are then unspecified. A message names the file,
 * the line and the cause. */
crease_status crease_vnnlib_read_box(crease_box *box, const char *path, crease_error *err);

CREASE_END_DECLS

#endif
