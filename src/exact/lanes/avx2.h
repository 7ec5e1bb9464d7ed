/* The functions of portable.h for AVX2 with FMA. */
#ifndef CREASE_EXACT_LANES_AVX2_H
#define CREASE_EXACT_LANES_AVX2_H

#include <immintrin.h>

#include "exact/lanes/inline.h"

typedef struct {
    __m256d low, high;
} lanes;
enum { LANES_IN_REGISTERS = 8, HALF_LANES = LANES / 2 };

INLINE lanes lanes_load(const double *from)
{
    return (lanes){_mm256_loadu_pd(from), _mm256_loadu_pd(from + 4)};
}

INLINE void lanes_store(double *to, lanes a)
{
    _mm256_storeu_pd(to, a.low);
    _mm256_storeu_pd(to + 4, a.high);
}

INLINE lanes lanes_all(double x)
{
    return (lanes){_mm256_set1_pd(x), _mm256_set1_pd(x)};
}

INLINE lanes lanes_add(lanes a, lanes b)
{
    return (lanes){_mm256_add_pd(a.low, b.low), _mm256_add_pd(a.high, b.high)};
}

INLINE lanes lanes_sub(lanes a, lanes b)
{
    return (lanes){_mm256_sub_pd(a.low, b.low), _mm256_sub_pd(a.high, b.high)};
}

INLINE lanes lanes_mul(lanes a, lanes b)
{
    return (lanes){_mm256_mul_pd(a.low, b.low), _mm256_mul_pd(a.high, b.high)};
}

INLINE lanes lanes_min(lanes a, lanes b)
{
    return (lanes){_mm256_min_pd(a.low, b.low), _mm256_min_pd(a.high, b.high)};
}

INLINE lanes lanes_max(lanes a, lanes b)
{
    return (lanes){_mm256_max_pd(a.low, b.low), _mm256_max_pd(a.high, b.high)};
}

INLINE lanes lanes_fma(lanes a, lanes b, lanes c)
{
    return (lanes){_mm256_fmadd_pd(a.low, b.low, c.low), _mm256_fmadd_pd(a.high, b.high, c.high)};
}

INLINE lanes lanes_div(lanes a, lanes b)
{
    return (lanes){_mm256_div_pd(a.low, b.low), _mm256_div_pd(a.high, b.high)};
}

INLINE lanes lanes_abs(lanes a)
{
    const __m256d sign = _mm256_set1_pd(-0.0);
    return (lanes){_mm256_andnot_pd(sign, a.low), _mm256_andnot_pd(sign, a.high)};
}

INLINE unsigned lanes_greater(lanes a, lanes b)
{
    return (unsigned)(_mm256_movemask_pd(_mm256_cmp_pd(a.low, b.low, _CMP_GT_OQ)) |
                      _mm256_movemask_pd(_mm256_cmp_pd(a.high, b.high, _CMP_GT_OQ)) << 4);
}

INLINE void lanes_store_first(double *to, lanes a, int width)
{
    _mm256_storeu_pd(to, a.low);
    if (width == LANES)
        _mm256_storeu_pd(to + 4, a.high);
}

INLINE unsigned lanes_greater_first(lanes a, lanes b, int width)
{
    return width == LANES ? lanes_greater(a, b)
                          : (unsigned)_mm256_movemask_pd(_mm256_cmp_pd(a.low, b.low, _CMP_GT_OQ));
}

#endif
