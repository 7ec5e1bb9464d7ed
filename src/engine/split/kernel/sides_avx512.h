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

INLINE void select_pair(split_cone *side, const split_cone *cone, uint64_t bits, int lane,
                        bool keep)
{
    __m512i wanted[2], facets[2], seen[2];
    uint64_t *kept_on[2], *kept_tag[2];
    slong count[2] = {0, 0};
    EACH_BELOW (turn, 2) {
        wanted[turn] = _mm512_set1_epi64((long long)(bits | tag_side(lane, turn)));
        facets[turn] = seen[turn] = _mm512_setzero_si512();
        kept_on[turn] = keep ? side[turn].on : NULL;
        kept_tag[turn] = keep ? side[turn].tag : NULL;
    }
    const uint64_t *ons = cone->on, *tags = cone->tag;
    for (slong v = 0, end = cone->count; v < end; v += LANES) {
        const __m512i on = _mm512_loadu_si512(ons + v), tag = _mm512_loadu_si512(tags + v);
        EACH_BELOW (turn, 2) {
            const __mmask8 mask = _mm512_mask_cmpeq_epi64_mask(
                (__mmask8)first_lanes(end - v), _mm512_and_si512(tag, wanted[turn]), wanted[turn]);
            facets[turn] = _mm512_mask_or_epi64(facets[turn], mask, facets[turn], on);
            seen[turn] = _mm512_mask_or_epi64(seen[turn], mask, seen[turn], tag);
            if (!keep)
                continue;
            _mm512_storeu_si512(kept_on[turn] + count[turn],
                                _mm512_mask_compress_epi64(on, mask, on));
            _mm512_storeu_si512(kept_tag[turn] + count[turn],
                                _mm512_mask_compress_epi64(tag, mask, tag));
            count[turn] += bit_count(mask);
        }
    }
    EACH_BELOW (turn, 2) {
        side[turn].count = count[turn];
        reduce_unions(&side[turn].facets, &side[turn].seen, facets[turn], seen[turn]);
    }
}

/* The first vertices stay in registers, since they are usually all. */
enum { HELD_VECTORS = 3 };

typedef struct {
    __m512i held[HELD_VECTORS];
    __mmask8 present[HELD_VECTORS];
    const uint64_t *on;
    slong count;
} far_side;

INLINE void far_side_init(far_side *far, const split_cone *side, uint64_t facets,
                          crease_arena *arena)
{
    (void)facets, (void)arena;
    far->on = side->on;
    far->count = side->count;
    const unsigned present = _bzhi_u32(~0U, (unsigned)FLINT_MIN(side->count, 32));
    EACH_BELOW (k, HELD_VECTORS) {
        far->present[k] = (__mmask8)(present >> k * LANES);
        far->held[k] = _mm512_maskz_loadu_epi64(far->present[k], side->on + k * LANES);
    }
}

INLINE slong list_among(uint64_t *edges, uint64_t first, __m512i own, __m512i others,
                        __mmask8 present)
{
    const __m512i lacking = _mm512_andnot_si512(others, own);
    const __mmask8 mask = _mm512_mask_testn_epi64_mask(
        present, lacking, _mm512_add_epi64(lacking, _mm512_set1_epi64(-1)));
    const __m512i numbers = _mm512_add_epi64(_mm512_set1_epi64((long long)first),
                                             _mm512_setr_epi64(0, 1, 2, 3, 4, 5, 6, 7));
    _mm512_storeu_si512(edges, _mm512_mask_compress_epi64(numbers, mask, numbers));
    return bit_count(mask);
}

INLINE slong list_neighbours(uint64_t *edges, uint64_t base, uint64_t on, const far_side *far)
{
    const __m512i own = _mm512_set1_epi64((long long)on);
    slong found = 0;
    EACH_BELOW (k, HELD_VECTORS)
        found += list_among(edges + found, base + (uint64_t)k * LANES, own, far->held[k],
                            far->present[k]);
    for (slong b = HELD_VECTORS * LANES; UNLIKELY(b < far->count); b += LANES)
        found += list_among(edges + found, base + (uint64_t)b, own, _mm512_loadu_si512(far->on + b),
                            (__mmask8)first_lanes(far->count - b));
    return found;
}

#endif
