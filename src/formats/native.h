/* crease's own JSON format, which docs/network-format.md specifies. */
#ifndef CREASE_FORMATS_NATIVE_H
#define CREASE_FORMATS_NATIVE_H

#include <crease/net.h>

#include "base/file.h"

#define CREASE_NATIVE_VERSION 1
#define CREASE_NATIVE_MAX_BYTES ((size_t)1 << 28)

/* Replaces net on success. A message names the place and the cause; the caller adds the file. */
crease_status crease_read_native(crease_net *net, const crease_source *source, crease_error *err);

#endif
