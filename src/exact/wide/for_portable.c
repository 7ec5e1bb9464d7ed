#include "exact/lanes/portable.h"

#include "exact/wide/kernel.h"

const crease_wide_kernel crease_wide_portable = {combine, find_minors, divide};
