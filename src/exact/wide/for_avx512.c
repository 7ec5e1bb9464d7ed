#include "exact/lanes/avx512.h"

#include "exact/wide/kernel.h"

const crease_wide_kernel crease_wide_avx512 = {combine, find_minors, divide};
