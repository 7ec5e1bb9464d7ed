/* A region's affine map, boiled down to one number modulo a prime. Regions with one map get one
 * residue, so different residues prove that the maps differ. Equal ones prove nothing. */
#ifndef CREASE_ANALYSIS_PIECES_RESIDUE_H
#define CREASE_ANALYSIS_PIECES_RESIDUE_H

#include <crease/net.h>

/* Threads share it. */
typedef struct {
    const crease_net *net; /* borrowed */
    ulong prime, inverse;  /* the prime divides no denominator */
    ulong *numbers;        /* for each row its slope or its share, its bias and its weights */
} crease_residues;

/* The prime is the first suitable one above `least`, which is at most 2^55. */
void crease_residues_init(crease_residues *residues, const crease_net *net, ulong least);
void crease_residues_clear(crease_residues *residues);

/* signals is scratch, for dim + neurons numbers. */
ulong crease_residue_of(const crease_residues *residues, const int8_t *signs, ulong *signals);

#endif
