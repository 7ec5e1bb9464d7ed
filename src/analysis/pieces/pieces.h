#ifndef CREASE_ANALYSIS_PIECES_PIECES_H
#define CREASE_ANALYSIS_PIECES_PIECES_H

#include <crease/pieces.h>

/* crease_count_pieces with residues modulo a prime above `least_prime`, which changes no result.
 * Only a test has reason to choose it. */
crease_status crease_count_pieces_modulo(slong *affine_maps, slong *pieces, const crease_net *net,
                                         const crease_pieces_options *options, ulong least_prime,
                                         crease_error *err);

#endif
