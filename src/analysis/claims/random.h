/* Random numbers for networks, in integer arithmetic alone. */
#ifndef CREASE_ANALYSIS_CLAIMS_RANDOM_H
#define CREASE_ANALYSIS_CLAIMS_RANDOM_H

#include <crease/search.h>

#include "base/rng.h"

enum { CREASE_FRACTION_BITS = 24 };

/* An independent generator for each trial of a seed. */
static inline crease_rng crease_trial_rng(uint64_t seed, slong trial)
{
    return crease_rng_seeded(crease_mix(seed + 1) + (uint64_t)trial);
}

/* A standard normal number, in units of 2^-CREASE_FRACTION_BITS. */
slong crease_gaussian(crease_rng *rng);

#endif
