/* The primitives of sides_portable.h for AVX2 with FMA and BMI2. */
#ifndef CREASE_ENGINE_SPLIT_KERNEL_SIDES_AVX2_H
#define CREASE_ENGINE_SPLIT_KERNEL_SIDES_AVX2_H

#include "engine/split/kernel/inline.h"
#include "exact/lanes/avx2.h"

INLINE uint64_t pack_bits(uint64_t word, uint64_t mask)
{
    return _pext_u64(word, mask);
}

INLINE __m256i load_words(const uint64_t *from)
{
    return _mm256_loadu_si256((const __m256i *)from);
}

/* All ones in the first `count` of four words. */
INLINE __m256i first_words(slong count)
{
    return _mm256_cmpgt_epi64(_mm256_set1_epi64x(count), _mm256_setr_epi64x(0, 1, 2, 3));
}

/* Stores the words that `chosen` selects, in order, and returns how many there are. */
INLINE int store_chosen(uint64_t *to, __m256i words, __m256i chosen)
{
    static const int32_t orders[16][8] = {
        {0, 1},
        {0, 1},
        {2, 3},
        {0, 1, 2, 3},
        {4, 5},
        {0, 1, 4, 5},
        {2, 3, 4, 5},
        {0, 1, 2, 3, 4, 5},
        {6, 7},
        {0, 1, 6, 7},
        {2, 3, 6, 7},
        {0, 1, 2, 3, 6, 7},
        {4, 5, 6, 7},
        {0, 1, 4, 5, 6, 7},
        {2, 3, 4, 5, 6, 7},
        {0, 1, 2, 3, 4, 5, 6, 7},
    };
    int mask = _mm256_movemask_pd(_mm256_castsi256_pd(chosen));
    __m256i order = _mm256_loadu_si256((const __m256i *)orders[mask]);
    _mm256_storeu_si256((__m256i *)to, _mm256_permutevar8x32_epi32(words, order));
    return bit_count((uint64_t)mask);
}

INLINE uint64_t reduce_union(__m256i words)
{
    __m128i pair = _mm_or_si128(_mm256_castsi256_si128(words), _mm256_extracti128_si256(words, 1));
    return (uint64_t)(_mm_cvtsi128_si64(pair) | _mm_extract_epi64(pair, 1));
}

INLINE void select_side(split_cone *side, const split_cone *cone, uint64_t bits, bool keep)
{
    const __m256i wanted = _mm256_set1_epi64x((long long)bits);
    __m256i facets = _mm256_setzero_si256(), seen = facets;
    const uint64_t *ons = cone->on, *tags = cone->tag;
    slong count = 0;
    for (slong v = 0, end = cone->count; v < end; v += 4) {
        __m256i on = load_words(ons + v), tag = load_words(tags + v);
        __m256i chosen = _mm256_and_si256(
            first_words(end - v), _mm256_cmpeq_epi64(_mm256_and_si256(tag, wanted), wanted));
        facets = _mm256_or_si256(facets, _mm256_and_si256(chosen, on));
        seen = _mm256_or_si256(seen, _mm256_and_si256(chosen, tag));
        if (keep) {
            store_chosen(side->on + count, on, chosen);
            count += store_chosen(side->tag + count, tag, chosen);
        }
    }
    side->count = count;
    side->facets = reduce_union(facets);
    side->seen = reduce_union(seen);
}

INLINE slong list_neighbours(uint64_t *edges, uint64_t base, uint64_t on, const uint64_t *others,
                             slong count)
{
    const __m256i own = _mm256_set1_epi64x((long long)on), ones = _mm256_set1_epi64x(-1);
    __m256i numbers =
        _mm256_add_epi64(_mm256_set1_epi64x((long long)base), _mm256_setr_epi64x(0, 1, 2, 3));
    slong found = 0;
    for (slong b = 0; b < count; b += 4) {
        __m256i lacking = _mm256_andnot_si256(load_words(others + b), own);
        __m256i beyond_one = _mm256_and_si256(lacking, _mm256_add_epi64(lacking, ones));
        __m256i chosen = _mm256_and_si256(first_words(count - b),
                                          _mm256_cmpeq_epi64(beyond_one, _mm256_setzero_si256()));
        found += store_chosen(edges + found, numbers, chosen);
        numbers = _mm256_add_epi64(numbers, _mm256_set1_epi64x(4));
    }
    return found;
}

#endif
