/* A seeded generator (SplitMix64) that gives the same numbers on every machine. */
#ifndef CREASE_BASE_RNG_H
#define CREASE_BASE_RNG_H

#include <stdint.h>

typedef struct {
    uint64_t state;
} crease_rng;

/* A bijection in which every output bit depends on every input bit; it also serves as a hash. */
static inline uint64_t crease_mix(uint64_t x)
{
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9U;
    x = (x ^ x >> 27) * 0x94D049BB133111EBU;
    return x ^ x >> 31;
}

static inline crease_rng crease_rng_seeded(uint64_t seed)
{
    return (crease_rng){crease_mix(seed)};
}

static inline uint64_t crease_rng_next(crease_rng *rng)
{
    rng->state += 0x9E3779B97F4A7C15U;
    return crease_mix(rng->state);
}

/* An integer from low to high inclusive, with a bias below (high - low + 1) / 2^64. */
static inline long crease_rng_between(crease_rng *rng, long low, long high)
{
    return low + (long)(crease_rng_next(rng) % (uint64_t)(high - low + 1));
}

#endif
