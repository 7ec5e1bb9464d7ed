#include <config.h>

#include "exact/tableau.h"

const crease_tableau_kernel *crease_best_tableau_kernel(void)
{
#ifdef HAVE_X86_KERNELS
    if (crease_best_isa() != CREASE_PORTABLE)
        return &crease_tableau_avx2;
#endif
    return &crease_tableau_portable;
}
