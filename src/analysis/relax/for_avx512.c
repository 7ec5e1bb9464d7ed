#include "exact/lanes/avx512.h"

#include "analysis/relax/kernel.h"

bool crease_relax_pass_avx512(const crease_relaxation *relaxation, relax_worker *worker,
                              slong layer, bool settled)
{
    return pass_layer(relaxation, worker, layer, settled);
}
