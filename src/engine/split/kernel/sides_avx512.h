/* The primitives of sides_portable.h for AVX-512 (F, DQ and VL) with BMI2. */
#ifndef CREASE_ENGINE_SPLIT_KERNEL_SIDES_AVX512_H
#define CREASE_ENGINE_SPLIT_KERNEL_SIDES_AVX512_H

#include "engine/split/kernel/inline.h"
#include "exact/lanes/avx512.h"

INLINE uint64_t pack_bits(uint64_t word, uint64_t mask)
{
    return _pext_u64(word, mask);
}

/* Reduces two vectors at once, sharing the shuffles. */
INLINE void reduce_unions(uint64_t *first, uint64_t *second, __m512i a, __m512i b)
{
    __m512i pairs = _mm512_or_si512(_mm512_unpacklo_epi64(a, b), _mm512_unpackhi_epi64(a, b));
    __m256i half =
        _mm256_or_si256(_mm512_castsi512_si256(pairs), _mm512_extracti64x4_epi64(pairs, 1));
    __m128i pair = _mm_or_si128(_mm256_castsi256_si128(half), _mm256_extracti128_si256(half, 1));
    *first = (uint64_t)_mm_cvtsi128_si64(pair);
    *second = (uint64_t)_mm_extract_epi64(pair, 1);
}

INLINE void select_side(split_cone *side, const split_cone *cone, uint64_t bits, bool keep)
{
    const __m512i wanted = _mm512_set1_epi64((long long)bits);
    __m512i facets = _mm512_setzero_si512(), seen = facets;
    const uint64_t *ons = cone->on, *tags = cone->tag;
    slong count = 0;
    for (slong v = 0, end = cone->count; v < end; v += LANES) {
        __m512i on = _mm512_loadu_si512(ons + v), tag = _mm512_loadu_si512(tags + v);
        __mmask8 mask = _mm512_mask_cmpeq_epi64_mask((__mmask8)first_lanes(end - v),
                                                     _mm512_and_si512(tag, wanted), wanted);
        facets = _mm512_mask_or_epi64(facets, mask, facets, on);
        seen = _mm512_mask_or_epi64(seen, mask, seen, tag);
        if (keep) {
            _mm512_storeu_si512(side->on + count, _mm512_mask_compress_epi64(on, mask, on));
            _mm512_storeu_si512(side->tag + count, _mm512_mask_compress_epi64(tag, mask, tag));
            count += bit_count(mask);
        }
    }
    side->count = count;
    reduce_unions(&side->facets, &side->seen, facets, seen);
}

INLINE void select_pair(split_cone *side, const split_cone *cone, uint64_t bits, int lane,
                        bool keep)
{
    EACH_BELOW (turn, 2)
        select_side(side + turn, cone, bits | tag_side(lane, turn), keep);
}

typedef struct {
    const uint64_t *on;
    slong count;
} far_side;

INLINE void far_side_init(far_side *far, const split_cone *side, uint64_t facets,
                          crease_arena *arena)
{
    (void)facets, (void)arena;
    *far = (far_side){side->on, side->count};
}

INLINE slong list_neighbours(uint64_t *edges, uint64_t base, uint64_t on, const far_side *far)
{
    const uint64_t *others = far->on;
    const slong count = far->count;
    const __m512i own = _mm512_set1_epi64((long long)on), ones = _mm512_set1_epi64(-1);
    __m512i numbers = _mm512_add_epi64(_mm512_set1_epi64((long long)base),
                                       _mm512_setr_epi64(0, 1, 2, 3, 4, 5, 6, 7));
    slong found = 0;
    for (slong b = 0; b < count; b += LANES) {
        __m512i lacking = _mm512_andnot_si512(_mm512_loadu_si512(others + b), own);
        __mmask8 mask = _mm512_mask_testn_epi64_mask((__mmask8)first_lanes(count - b), lacking,
                                                     _mm512_add_epi64(lacking, ones));
        _mm512_storeu_si512(edges + found, _mm512_mask_compress_epi64(numbers, mask, numbers));
        found += bit_count(mask);
        numbers = _mm512_add_epi64(numbers, _mm512_set1_epi64(LANES));
    }
    return found;
}

#endif
