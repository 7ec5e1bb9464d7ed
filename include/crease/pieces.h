/* The affine pieces of a network's function, which can be fewer than its regions. */
#ifndef CREASE_PIECES_H
#define CREASE_PIECES_H

#include <crease/engine.h>

CREASE_BEGIN_DECLS

/* Zeroed options, or NULL, take all of R^d with one thread. */
typedef struct {
    const crease_box *box;
    crease_engine engine;
    const crease_run *run;
    size_t memory; /* the bytes that the job may plan on; 0 is half of what there is */
} crease_pieces_options;

/* Sets *affine_maps to the number of distinct maps, from the free inputs to all the outputs, that
 * the regions have, and *pieces to the number of sets left when adjacent regions with one map are
 * merged. It takes 24 bytes for each region, and more for those that share a map.
 *
 * Fails as crease_walk does, and with CREASE_ELIMIT past the memory; both are then unchanged. */
crease_status crease_count_pieces(slong *affine_maps, slong *pieces, const crease_net *net,
                                  const crease_pieces_options *options, crease_error *err);

CREASE_END_DECLS

#endif
