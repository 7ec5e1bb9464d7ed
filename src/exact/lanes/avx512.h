/* The functions of portable.h for AVX-512 (F, DQ and VL). */
#ifndef CREASE_EXACT_LANES_AVX512_H
#define CREASE_EXACT_LANES_AVX512_H

#include <immintrin.h>

#include "exact/lanes/inline.h"

typedef __m512d lanes;
enum { LANES_IN_REGISTERS = 32, HALF_LANES = LANES };

INLINE lanes lanes_load(const double *from)
{
    return _mm512_loadu_pd(from);
}

INLINE void lanes_store(double *to, lanes a)
{
    _mm512_storeu_pd(to, a);
}

INLINE lanes lanes_all(double x)
{
    return _mm512_set1_pd(x);
}

INLINE lanes lanes_add(lanes a, lanes b)
{
    return _mm512_add_pd(a, b);
}

INLINE lanes lanes_sub(lanes a, lanes b)
{
    return _mm512_sub_pd(a, b);
}

INLINE lanes lanes_mul(lanes a, lanes b)
{
    return _mm512_mul_pd(a, b);
}

INLINE lanes lanes_min(lanes a, lanes b)
{
    return _mm512_min_pd(a, b);
}

INLINE lanes lanes_max(lanes a, lanes b)
{
    return _mm512_max_pd(a, b);
}

INLINE lanes lanes_fma(lanes a, lanes b, lanes c)
{
    return _mm512_fmadd_pd(a, b, c);
}

INLINE lanes lanes_div(lanes a, lanes b)
{
    return _mm512_div_pd(a, b);
}

INLINE lanes lanes_abs(lanes a)
{
    return _mm512_abs_pd(a);
}

INLINE unsigned lanes_greater(lanes a, lanes b)
{
    return _mm512_cmp_pd_mask(a, b, _CMP_GT_OQ);
}

INLINE void lanes_store_first(double *to, lanes a, int width)
{
    (void)width;
    lanes_store(to, a);
}

INLINE unsigned lanes_greater_first(lanes a, lanes b, int width)
{
    (void)width;
    return lanes_greater(a, b);
}

#endif
