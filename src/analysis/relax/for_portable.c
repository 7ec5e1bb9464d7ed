#include "exact/lanes/portable.h"

#include "analysis/relax/kernel.h"

bool crease_relax_pass_portable(const crease_relaxation *relaxation, relax_worker *worker,
                                slong layer, bool settled)
{
    return pass_layer(relaxation, worker, layer, settled);
}
