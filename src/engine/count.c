/* Choosing an engine. */
#include "engine/counts.h"

#include "base/fail.h"
#include "split/job.h"

crease_status crease_count(crease_counts *counts, const crease_net *net,
                           const crease_count_options *options, crease_error *err)
{
    const crease_count_options defaults = {0};
    options = options ? options : &defaults;
    crease_counts_reset(counts, options->cells ? net->dim + 1 : 0);
    if (options->box && options->box->dim != net->dim)
        return crease_fail(err, CREASE_ESHAPE, "the box has %ld ranges for %ld inputs",
                           options->box->dim, net->dim);
    crease_status status = crease_split_count(counts, net, options, err);
    counts->complete = status == CREASE_OK;
    return status;
}
