#include <math.h>

#include "exact/lanes/inline.h"

typedef double part;
enum { PART = 1 };

INLINE part part_all(double x)
{
    return x;
}

INLINE part part_abs(part a)
{
    return fabs(a);
}

INLINE part part_min(part a, part b)
{
    return a < b ? a : b;
}

INLINE part part_fma(part a, part b, part c)
{
    return fma(a, b, c);
}

#include "exact/wide/kernel.h"

const crease_wide_kernel crease_wide_portable = {add_rows, find_minors, divide};
