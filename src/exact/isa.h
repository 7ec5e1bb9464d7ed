/* The instruction sets that code over lanes is compiled for. */
#ifndef CREASE_EXACT_ISA_H
#define CREASE_EXACT_ISA_H

#include <crease/number.h>

enum { LANES = 8 };

static inline slong whole_lanes(slong count)
{
    return (count + LANES - 1) / LANES * LANES;
}

typedef enum { CREASE_PORTABLE, CREASE_AVX2, CREASE_AVX512 } crease_isa;

/* The widest instructions that this processor has, or fewer if CREASE_SIMD says so. */
crease_isa crease_best_isa(void);

#endif
