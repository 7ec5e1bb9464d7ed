/* Certificates of counts and of properties, which crease-check verifies without trusting this
 * library. docs/certificate-format.md and docs/property-certificate-format.md specify them. */
#ifndef CREASE_CERTIFY_H
#define CREASE_CERTIFY_H

#include <crease/certificate.h>
#include <crease/engine.h>
#include <crease/property.h>

CREASE_BEGIN_DECLS

/* Writes to stream a certificate for the cells of dimension min_dim or more; net->dim - 1 proves
 * the regions and the average degree. box and run may be NULL. The bytes do not depend on the
 * threads, and the memory used does not grow with the number of cells.
 *
 * If the box fixes inputs, the certificate holds the network of the free ones, with the others
 * substituted, and their number stands for net->dim in all that is said here.
 *
 * Replaces counts as crease_count does, with the cells of every dimension if min_dim is 0 or below
 * net->dim - 1. They come from a separate walk, and are compared with the certificate's.
 *
 * Fails with CREASE_EINPUT unless 0 <= min_dim <= net->dim, with CREASE_ELIMIT past the limits
 * of certificate.h, with CREASE_EIO, with CREASE_ESHAPE if the two walks disagree, and as
 * crease_count does. What was written then lacks its last line, so no checker accepts it. */
crease_status crease_certify(crease_counts *counts, FILE *stream, const crease_net *net,
                             const crease_box *box, slong min_dim, const crease_run *run,
                             crease_error *err);

/* The fingerprint of the network in that certificate, which is net's own unless the box fixes
 * inputs. It is empty if the box does not fit. */
void crease_certified_fingerprint(char hex[65], const crease_net *net, const crease_box *box);

/* Writes to stream a certificate that no input has the property. run may be NULL. It has a leaf for
 * every region of the property's boxes, so it takes longer than counting them. The bytes do not
 * depend on the threads.
 *
 * Fails with CREASE_EINPUT if some input has the property, with CREASE_ESHAPE if that is for
 * another network, with CREASE_ELIMIT, with CREASE_EIO and with CREASE_ESTOPPED. What was written
 * then lacks its last line. */
crease_status crease_certify_property(FILE *stream, const crease_net *net,
                                      const crease_property *property, const crease_run *run,
                                      crease_error *err);

CREASE_END_DECLS

#endif
