/* A network's canonical text, which docs/network-format.md specifies. Certificates hold it and the
 * fingerprint hashes it, so it can never change. */
#ifndef CREASE_NETWORK_CANONICAL_H
#define CREASE_NETWORK_CANONICAL_H

#include <crease/net.h>

void crease_net_write_canonical(FILE *stream, const crease_net *net);

#endif
