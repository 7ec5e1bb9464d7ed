#include "exact/lanes/avx2.h"

#include "exact/tableau/kernel.h"

const crease_tableau_kernel crease_tableau_avx2 = {pivot, combine, first_to_fall, most_settled,
                                                   add_rows};
