/* The readers of files that store tensors. Each replaces net on success, and takes options that
 * are not NULL. A message names the place and the cause; the caller adds the file. */
#ifndef CREASE_FORMATS_TENSORS_READERS_H
#define CREASE_FORMATS_TENSORS_READERS_H

#include <crease/read.h>

#include "base/file.h"

crease_status crease_read_safetensors(crease_net *net, const crease_source *source,
                                      const crease_read_options *options, crease_error *err);

#endif
