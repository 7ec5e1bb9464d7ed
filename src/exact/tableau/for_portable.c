#include "exact/lanes/portable.h"

#include "exact/tableau/kernel.h"

const crease_tableau_kernel crease_tableau_portable = {pivot, combine, first_to_fall, most_settled,
                                                       add_rows};
