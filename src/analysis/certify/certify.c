/* A certificate of counts, which are compared with those of the engine. */
#include <crease/certify.h>

#include "analysis/certify/tree.h"
#include "base/fail.h"
#include "base/memory.h"
#include "formats/certificate.h"
#include "network/domain.h"

/* N_k as the engine found it. Without its cells, k is d or d - 1, and a facet has two regions. */
static void counted_cells(fmpz_t cells, const crease_counts *counts, slong dim, slong k)
{
    if (counts->cell_count > 0 || k == dim) {
        fmpz_set(cells, k == dim ? counts->regions : counts->cells + k);
        return;
    }
    fmpz_zero(cells);
    for (slong degree = 0; degree < counts->degree_count; degree++)
        fmpz_addmul_ui(cells, counts->degrees + degree, (ulong)degree);
    fmpz_fdiv_q_2exp(cells, cells, 1);
}

static crease_status write_claims(FILE *stream, const crease_tree_goal *goal, const fmpz *leaves,
                                  const crease_counts *counts, crease_error *err)
{
    slong dim = goal->net->dim;
    crease_status status = CREASE_OK;
    fmpz_t cells;
    fmpz_init(cells);
    fputs("cells", stream);
    for (slong k = goal->min_dim; k <= dim && status == CREASE_OK; k++) {
        counted_cells(cells, counts, dim, k);
        fputc(' ', stream);
        fmpz_fprint(stream, cells);
        if (!fmpz_equal(cells, leaves + k))
            status = crease_fail(err, CREASE_ESHAPE,
                                 "the certificate and the engine disagree on the cells of "
                                 "dimension %ld; this is a bug in crease",
                                 k);
    }
    fmpz_clear(cells);
    fputc('\n', stream);
    return status == CREASE_OK ? crease_write_end(stream, err) : status;
}

static crease_status certify_free_inputs(crease_counts *counts, FILE *stream, const crease_net *net,
                                         const crease_box *box, slong min_dim,
                                         const crease_run *run, crease_error *err)
{
    crease_status status = crease_certificate_fits(net, CERTIFICATE_OF_COUNTS, err);
    if (status == CREASE_OK)
        status = crease_certificate_fits_box(box, err);
    if (status != CREASE_OK)
        return status;
    if (min_dim < 0 || min_dim > net->dim)
        return crease_fail(err, CREASE_EINPUT, "the least dimension must be from 0 to %ld, not %ld",
                           net->dim, min_dim);
    crease_count_options options = {
        .box = box, .cells = min_dim == 0 || min_dim < net->dim - 1, .run = run};
    status = crease_count(counts, net, &options, err);
    if (status != CREASE_OK)
        return status;

    crease_write_certificate_network(stream, net, CERTIFICATE_OF_COUNTS);
    crease_write_certificate_domain(stream, box);
    fprintf(stream, "min-dim %ld\n", min_dim);
    const crease_tree_goal goal = {.net = net, .box = box, .min_dim = min_dim};
    fmpz *leaves = crease_integers_new(net->dim + 1);
    status = crease_write_tree(leaves, stream, &goal, fmpz_get_d(counts->regions), run, err);
    if (status == CREASE_OK)
        status = write_claims(stream, &goal, leaves, counts, err);
    counts->complete = status == CREASE_OK;
    crease_integers_free(leaves, net->dim + 1);
    return status;
}

crease_status crease_certify(crease_counts *counts, FILE *stream, const crease_net *net,
                             const crease_box *box, slong min_dim, const crease_run *run,
                             crease_error *err)
{
    CREASE_REQUIRE(counts && stream, err);
    crease_domain domain;
    crease_status status = crease_domain_init(&domain, net, box, err);
    if (status == CREASE_OK)
        status = certify_free_inputs(counts, stream, domain.net, domain.box, min_dim, run, err);
    crease_domain_clear(&domain);
    return status;
}

void crease_certified_fingerprint(char hex[65], const crease_net *net, const crease_box *box)
{
    crease_domain domain;
    bool valid = crease_domain_init(&domain, net, box, NULL) == CREASE_OK;
    crease_net_fingerprint(hex, valid ? domain.net : NULL);
    crease_domain_clear(&domain);
}
