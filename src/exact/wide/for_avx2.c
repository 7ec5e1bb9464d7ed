#include "exact/lanes/avx2.h"

#include "exact/wide/kernel.h"

const crease_wide_kernel crease_wide_avx2 = {combine, find_minors, divide};
