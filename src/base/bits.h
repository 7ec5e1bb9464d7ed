/* Sets of small numbers, as arrays of words. */
#ifndef CREASE_BASE_BITS_H
#define CREASE_BASE_BITS_H

#include <crease/number.h>

static inline int bit_count(uint64_t word)
{
    return __builtin_popcountll(word);
}

static inline int lowest_bit(uint64_t word)
{
    return __builtin_ctzll(word);
}

static inline int highest_bit(uint64_t word)
{
    return 63 - __builtin_clzll(word);
}

static inline bool set_has(const uint64_t *set, slong member)
{
    return set[member / 64] >> (member % 64) & 1;
}

static inline void set_put(uint64_t *set, slong member, bool present)
{
    uint64_t bit = UINT64_C(1) << (member % 64);
    set[member / 64] = present ? set[member / 64] | bit : set[member / 64] & ~bit;
}

static inline bool set_contains(const uint64_t *set, const uint64_t *subset, slong words)
{
    for (slong k = 0; k < words; k++)
        if (subset[k] & ~set[k])
            return false;
    return true;
}

static inline slong set_size(const uint64_t *set, slong words)
{
    slong size = 0;
    for (slong k = 0; k < words; k++)
        size += bit_count(set[k]);
    return size;
}

/* The least number that is not a member. There must be one within the set's words. */
static inline slong set_first_absent(const uint64_t *set)
{
    slong k = 0;
    while (set[k] == UINT64_MAX)
        k++;
    return 64 * k + lowest_bit(~set[k]);
}

/* The least member that is at least `from`, or -1. */
static inline slong set_next(const uint64_t *set, slong words, slong from)
{
    for (slong k = from / 64; k < words; from = ++k * 64)
        if (set[k] >> (from % 64))
            return from + lowest_bit(set[k] >> (from % 64));
    return -1;
}

#endif
