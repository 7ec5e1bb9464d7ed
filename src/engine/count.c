/* Choosing an engine. */
#include "engine/counts.h"

#include "base/fail.h"

crease_status crease_count(crease_counts *counts, const crease_net *net,
                           const crease_count_options *options, crease_error *err)
{
    crease_counts_reset(counts, options && options->cells ? net->dim + 1 : 0);
    return crease_fail(err, CREASE_EUNSUPPORTED, "this build has no engine");
}
