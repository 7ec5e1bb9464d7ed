/* The part of a certificate before its tree: the version, the network and the domain. */
#ifndef CREASE_FORMATS_CERTIFICATE_H
#define CREASE_FORMATS_CERTIFICATE_H

#include <crease/box.h>
#include <crease/net.h>

#include "base/file.h"

/* A certificate's first word. */
#define CREASE_CERTIFICATE_MAGIC "crease-certificate"
#define CREASE_CERTIFICATE_VERSION 1

/* Fails with CREASE_ELIMIT if a certificate cannot hold this network or box. */
crease_status crease_certificate_fits(const crease_net *net, const crease_box *box,
                                      crease_error *err);

void crease_write_certificate_header(FILE *stream, const crease_net *net, const crease_box *box,
                                     slong min_dim);

/* Replaces net by the network in a certificate, and reads no further than the domain. A message
 * names the line and the cause; the caller adds the file. */
crease_status crease_read_certificate(crease_net *net, const crease_source *source,
                                      crease_error *err);

#endif
