#include <immintrin.h>

#include "exact/lanes/inline.h"

typedef __m256d part;
enum { PART = 4 };

INLINE part part_all(double x)
{
    return _mm256_set1_pd(x);
}

INLINE part part_abs(part a)
{
    return _mm256_andnot_pd(_mm256_set1_pd(-0.0), a);
}

INLINE part part_min(part a, part b)
{
    return _mm256_min_pd(a, b);
}

INLINE part part_fma(part a, part b, part c)
{
    return _mm256_fmadd_pd(a, b, c);
}

#include "exact/wide/kernel.h"

const crease_wide_kernel crease_wide_avx2 = {add_rows, find_minors, divide};
