/* Choosing an engine. */
#include "engine/counts.h"

#include "base/fail.h"
#include "engine/simplex/engine.h"
#include "engine/split/job.h"

/* The split engine pays for every vertex of a region, and the simplex engine for every facet. The
 * first is far ahead until regions have thousands of vertices; on a box they start with 2^dim. */
enum { AUTO_MAX_BOX_DIM = 9 };

bool crease_count_uses_simplex(const crease_net *net, const crease_count_options *options)
{
    if (options->engine != CREASE_ENGINE_AUTO || options->checkpoint)
        return options->engine == CREASE_ENGINE_SIMPLEX;
    return options->box ? net->dim > AUTO_MAX_BOX_DIM : !crease_split_space_has_orthants(net);
}

crease_status crease_count(crease_counts *counts, const crease_net *net,
                           const crease_count_options *options, crease_error *err)
{
    const crease_count_options defaults = {0};
    options = options ? options : &defaults;
    crease_counts_reset(counts, options->cells ? net->dim + 1 : 0);
    if (options->box && options->box->dim != net->dim)
        return crease_fail(err, CREASE_ESHAPE, "the box has %ld ranges for %ld inputs",
                           options->box->dim, net->dim);
    if (options->checkpoint && (options->visit || options->engine == CREASE_ENGINE_SIMPLEX))
        return crease_fail(err, CREASE_EINPUT, "only a count by the split engine has checkpoints");

    bool simplex = crease_count_uses_simplex(net, options);
    crease_status status =
        (simplex ? crease_simplex_count : crease_split_count)(counts, net, options, err);
    counts->complete = status == CREASE_OK;
    return status;
}
