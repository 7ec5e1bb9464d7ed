/* The limits of the certificate format, which docs/certificate-format.md specifies. */
#ifndef CREASE_CERTIFICATE_H
#define CREASE_CERTIFICATE_H

#define CREASE_CERTIFICATE_MAX_INPUTS 1024
#define CREASE_CERTIFICATE_MAX_NEURONS 100000
#define CREASE_CERTIFICATE_MAX_INPUTS_TIMES_NEURONS (1 << 22)

#endif
