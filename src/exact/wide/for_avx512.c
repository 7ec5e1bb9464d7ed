#include <immintrin.h>

#include "exact/lanes/inline.h"

typedef __m512d part;
enum { PART = 8 };

INLINE part part_all(double x)
{
    return _mm512_set1_pd(x);
}

INLINE part part_abs(part a)
{
    return _mm512_abs_pd(a);
}

INLINE part part_min(part a, part b)
{
    return _mm512_min_pd(a, b);
}

INLINE part part_fma(part a, part b, part c)
{
    return _mm512_fmadd_pd(a, b, c);
}

#include "exact/wide/kernel.h"

const crease_wide_kernel crease_wide_avx512 = {add_rows, find_minors, divide};
