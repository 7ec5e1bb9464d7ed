/* The part of a certificate before its tree: the version, the network and the domain. */
#ifndef CREASE_FORMATS_CERTIFICATE_H
#define CREASE_FORMATS_CERTIFICATE_H

#include <crease/box.h>
#include <crease/net.h>

#include "base/file.h"

/* A certificate's first word. */
#define CREASE_CERTIFICATE_MAGIC "crease-certificate"
enum { CERTIFICATE_OF_COUNTS = 1, CERTIFICATE_OF_PROPERTY = 2 }; /* the versions */

/* Each fails with CREASE_ELIMIT if a certificate cannot hold its argument. box may be NULL. */
crease_status crease_certificate_fits(const crease_net *net, int version, crease_error *err);
crease_status crease_certificate_fits_box(const crease_box *box, crease_error *err);
crease_status crease_certificate_fits_form(const crease_form *form, crease_error *err);

void crease_write_certificate_network(FILE *stream, const crease_net *net, int version);
void crease_write_certificate_domain(FILE *stream, const crease_box *box);

/* Replaces net by the network in a certificate, and reads no further than the domain. A message
 * names the line and the cause; the caller adds the file. */
crease_status crease_read_certificate(crease_net *net, const crease_source *source,
                                      crease_error *err);

#endif
