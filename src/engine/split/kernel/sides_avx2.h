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

/* Reduces two vectors at once, sharing the shuffles. */
INLINE void reduce_unions(uint64_t *first, uint64_t *second, __m256i a, __m256i b)
{
    const __m256i pairs = _mm256_or_si256(_mm256_unpacklo_epi64(a, b), _mm256_unpackhi_epi64(a, b));
    const __m128i pair =
        _mm_or_si128(_mm256_castsi256_si128(pairs), _mm256_extracti128_si256(pairs, 1));
    *first = (uint64_t)_mm_cvtsi128_si64(pair);
    *second = (uint64_t)_mm_extract_epi64(pair, 1);
}

INLINE void select_pair(split_cone *side, const split_cone *cone, uint64_t bits, int lane,
                        bool keep)
{
    const uint64_t *ons = cone->on, *tags = cone->tag;
    const slong end = cone->count;
    __m256i wanted[2], facets[2], seen[2];
    uint64_t *to_on[2], *to_tag[2];
    slong count[2] = {0, 0};
    EACH_BELOW (turn, 2) {
        wanted[turn] = _mm256_set1_epi64x((long long)(bits | tag_side(lane, turn)));
        facets[turn] = seen[turn] = _mm256_setzero_si256();
        to_on[turn] = keep ? side[turn].on : NULL;
        to_tag[turn] = keep ? side[turn].tag : NULL;
    }
    __m256i left = _mm256_sub_epi64(_mm256_set1_epi64x(end), _mm256_setr_epi64x(0, 1, 2, 3));
    for (slong v = 0; v < end; v += 4) {
        const __m256i on = load_words(ons + v);
        const __m256i tag = _mm256_and_si256(load_words(tags + v),
                                             _mm256_cmpgt_epi64(left, _mm256_setzero_si256()));
        left = _mm256_sub_epi64(left, _mm256_set1_epi64x(4));
        EACH_BELOW (turn, 2) {
            const __m256i chosen =
                _mm256_cmpeq_epi64(_mm256_and_si256(tag, wanted[turn]), wanted[turn]);
            facets[turn] = _mm256_or_si256(facets[turn], _mm256_and_si256(chosen, on));
            seen[turn] = _mm256_or_si256(seen[turn], _mm256_and_si256(chosen, tag));
            if (keep) {
                store_chosen(to_on[turn] + count[turn], on, chosen);
                count[turn] += store_chosen(to_tag[turn] + count[turn], tag, chosen);
            }
        }
    }
    EACH_BELOW (turn, 2) {
        side[turn].count = count[turn];
        reduce_unions(&side[turn].facets, &side[turn].seen, facets[turn], seen[turn]);
    }
}

/* The low half of each vertex's facets, so that eight fit a vector. Few cones have any others. */
typedef struct {
    const uint64_t *on;
    const __m256i *halves; /* in pairs */
    slong count;
    bool high_slots;
} far_side;

INLINE __m256i low_halves(const uint64_t *words)
{
    const __m256 mixed = _mm256_shuffle_ps(_mm256_castsi256_ps(load_words(words)),
                                           _mm256_castsi256_ps(load_words(words + 4)), 0x88);
    return _mm256_permute4x64_epi64(_mm256_castps_si256(mixed), 0xD8);
}

INLINE void far_side_init(far_side *far, const split_cone *side, uint64_t facets,
                          crease_arena *arena)
{
    const uint64_t *on = side->on;
    const slong count = side->count;
    __m256i *halves = arena_take(arena, (size_t)(count + 16) * sizeof(uint32_t));
    *far = (far_side){on, halves, count, facets >> 32 != 0};
    slong b = 0;
    do {
        *halves++ = low_halves(on + b);
        *halves++ = low_halves(on + FLINT_MIN(b + 8, count));
    } while ((b += 16) < count);
}

/* Those of sixteen vertices that lack at most one of the facets `own`. */
INLINE uint32_t lacking_one(const __m256i *halves, __m256i own)
{
    uint32_t found = 0;
    EACH_BELOW (k, 2) {
        const __m256i lacking = _mm256_andnot_si256(halves[k], own);
        const __m256i beyond_one =
            _mm256_and_si256(lacking, _mm256_add_epi32(lacking, _mm256_set1_epi32(-1)));
        const __m256i chosen = _mm256_cmpeq_epi32(beyond_one, _mm256_setzero_si256());
        found |= (uint32_t)_mm256_movemask_ps(_mm256_castsi256_ps(chosen)) << 8 * k;
    }
    return found;
}

OUT_OF_LINE uint32_t check_whole_words(uint32_t found, uint64_t on, const uint64_t *others)
{
    for (uint32_t left = found; left; left &= left - 1)
        if (bit_count(on & ~others[lowest_bit(left)]) > 1)
            found ^= left & -left;
    return found;
}

/* list_neighbours for the 32 vertices from `first` on. */
INLINE slong list_some_neighbours(uint64_t *edges, uint64_t base, uint64_t on, const far_side *far,
                                  size_t first)
{
    const __m256i own = _mm256_set1_epi32((int)on);
    const slong here = FLINT_MIN(far->count - (slong)first, 32);
    uint32_t found = lacking_one(far->halves + first / 8, own);
    if (here > 16)
        found |= lacking_one(far->halves + first / 8 + 2, own) << 16;
    found = _bzhi_u32(found, (unsigned)here);
    if (UNLIKELY(far->high_slots))
        found = check_whole_words(found, on, far->on + first);
    const slong count = bit_count(found);
    do {
        EACH_BELOW (k, 3) {
            *edges++ = base + first + _tzcnt_u32(found);
            found &= found - 1;
        }
    } while (UNLIKELY(found));
    return count;
}

INLINE slong list_neighbours(uint64_t *edges, uint64_t base, uint64_t on, const far_side *far)
{
    slong count = list_some_neighbours(edges, base, on, far, 0);
    for (slong first = 32; UNLIKELY(first < far->count); first += 32)
        count += list_some_neighbours(edges + count, base, on, far, (size_t)first);
    return count;
}

#endif
