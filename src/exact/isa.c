#include <config.h>

#include "exact/isa.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(FLT_EVAL_METHOD == 0 && DBL_MANT_DIG == 53, "the error bounds assume binary64");
#ifdef __FAST_MATH__
#error "the error bounds do not hold under -ffast-math"
#endif

crease_isa crease_best_isa(void)
{
    crease_isa best = CREASE_PORTABLE;
#ifdef HAVE_X86_KERNELS
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
        __builtin_cpu_supports("bmi2"))
        best = __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl")
                   ? CREASE_AVX512
                   : CREASE_AVX2;
#endif
    const char *cap = getenv("CREASE_SIMD");
    if (cap && strcmp(cap, "portable") == 0)
        return CREASE_PORTABLE;
    return cap && strcmp(cap, "avx2") == 0 && best > CREASE_AVX2 ? CREASE_AVX2 : best;
}
