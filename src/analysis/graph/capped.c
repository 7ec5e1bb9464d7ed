#include "analysis/graph/capped.h"

#include <flint/nmod_mat.h>
#include <flint/ulong_extras.h>

#include "base/fail.h"
#include "base/memory.h"
#include "network/rows.h"

fmpz *crease_first_layer_rows(const crease_net *net)
{
    crease_net layer;
    crease_net_init(&layer, 0);
    crease_net_prefix(&layer, net, net->first[1]);
    crease_row_maker maker;
    crease_row_maker_init(&maker, &layer);
    fmpz *rows = crease_integers_new(layer.neurons * (net->dim + 1));
    for (slong i = 0; i < layer.neurons; i++)
        crease_make_row(rows, &maker, i, NULL);
    crease_row_maker_clear(&maker);
    crease_net_clear(&layer);
    return rows;
}

/* On all of R^d, r independent neurons in the first layer already cut 2^r regions. The rank modulo
 * a prime is no larger than the true one. */
bool crease_surely_exceeds(const crease_net *net, slong cap)
{
    slong needed = n_sizeinbase((ulong)cap, 2), width = net->layers ? net->first[1] : 0;
    if (FLINT_MIN(net->dim, width) < needed)
        return false;
    const ulong prime = 2147483647;
    fmpz *rows = crease_first_layer_rows(net);
    nmod_mat_t weights;
    nmod_mat_init(weights, FLINT_MIN(width, 4 * needed), net->dim, prime);
    for (slong i = 0; i < nmod_mat_nrows(weights); i++)
        for (slong j = 0; j < net->dim; j++)
            nmod_mat_set_entry(weights, i, j,
                               fmpz_fdiv_ui(rows + i * (net->dim + 1) + 1 + j, prime));
    bool exceeds = nmod_mat_rank(weights) >= needed;
    nmod_mat_clear(weights);
    crease_integers_free(rows, width * (net->dim + 1));
    return exceeds;
}

static bool spend_one(void *context, int worker, const crease_region *region)
{
    (void)worker;
    (void)region;
    return atomic_fetch_sub((atomic_long *)context, 1) > 0;
}

crease_status crease_count_capped(crease_counts *counts, const crease_net *net,
                                  const crease_count_options *options, slong cap, crease_error *err)
{
    atomic_long left = !options->box && crease_surely_exceeds(net, cap) ? -1 : cap;
    crease_count_options capped = *options;
    capped.visit = spend_one;
    capped.context = &left;
    crease_status status = left < 0 ? CREASE_ELIMIT : crease_count(counts, net, &capped, err);
    return left < 0 ? crease_fail(err, CREASE_ELIMIT, "more than %ld regions", cap) : status;
}
