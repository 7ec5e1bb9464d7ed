/* The .nnet text format of the ACAS Xu networks. */
#ifndef CREASE_FORMATS_NNET_H
#define CREASE_FORMATS_NNET_H

#include <crease/net.h>

#include "base/file.h"

/* Replaces net on success by the layers as stored, which take normalised inputs: the scaling lines
 * are not applied, and a note says so. A message names the line and the cause; the caller adds the
 * file. */
crease_status crease_read_nnet(crease_net *net, const crease_source *source, crease_error *err);

#endif
