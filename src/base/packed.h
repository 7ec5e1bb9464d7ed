/* Sign sequences at two bits a neuron, most significant first, so that comparing the words
 * compares the sequences. A sign s is stored as s + 1. */
#ifndef CREASE_BASE_PACKED_H
#define CREASE_BASE_PACKED_H

#include <crease/number.h>

static inline slong crease_packed_words(slong neurons)
{
    return neurons > 0 ? (neurons + 31) / 32 : 1;
}

static inline int crease_packed_shift(slong neuron)
{
    return 62 - 2 * (int)(neuron % 32);
}

static inline int8_t crease_packed_sign(const uint64_t *packed, slong neuron)
{
    return (int8_t)((int)(packed[neuron / 32] >> crease_packed_shift(neuron) & 3) - 1);
}

static inline void crease_packed_set(uint64_t *packed, slong neuron, int sign)
{
    int shift = crease_packed_shift(neuron);
    packed[neuron / 32] &= ~(UINT64_C(3) << shift);
    packed[neuron / 32] |= (uint64_t)(sign + 1) << shift;
}

static inline void crease_pack(uint64_t *packed, const int8_t *signs, slong neurons)
{
    for (slong w = 0; w < crease_packed_words(neurons); w++) {
        uint64_t word = 0;
        for (slong i = 32 * w; i < neurons && i < 32 * w + 32; i++)
            word |= (uint64_t)(signs[i] + 1) << crease_packed_shift(i);
        packed[w] = word;
    }
}

static inline void crease_unpack(int8_t *signs, const uint64_t *packed, slong neurons)
{
    for (slong i = 0; i < neurons; i++)
        signs[i] = crease_packed_sign(packed, i);
}

static inline int crease_packed_compare(const uint64_t *a, const uint64_t *b, slong words)
{
    for (slong w = 0; w < words; w++)
        if (a[w] != b[w])
            return a[w] < b[w] ? -1 : 1;
    return 0;
}

#endif
