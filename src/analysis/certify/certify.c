/* A whole certificate, and the sharing of its tree among threads.
 *
 * Every worker walks the top of the tree, down to PIECE_SPLITS splits. A piece of the file runs up
 * to the end of the next subtree below that, or leaf above it. Only the worker that has claimed a
 * piece enters its subtree and keeps its text. */
#include <crease/certify.h>

#include <errno.h>
#include <string.h>

#include "analysis/certify/tree.h"
#include "base/fail.h"
#include "base/memory.h"
#include "base/threads.h"
#include "formats/certificate.h"
#include "network/domain.h"

enum { PIECE_SPLITS = 8 };

typedef struct {
    crease_row_maker maker;
    const crease_box *box;
    const crease_run *run;
    slong min_dim;
    double regions; /* in all, for the progress line */
    crease_pieces pieces;
    _Atomic uint64_t *leaves; /* by dimension */
} certify_job;

static void count_leaf(certify_job *job, int worker, slong dim)
{
    uint64_t done = ++job->leaves[dim];
    if (worker == 0 && dim == job->maker.net->dim)
        crease_run_report(job->run, "regions certified", done, (double)done / job->regions);
}

/* Walks to the end of the current piece, or past it if it is another worker's. Sets *more to
 * whether the tree goes on, and returns false if the work is to end. */
static bool walk_piece(bool *more, certify_job *job, int worker, crease_tree *tree,
                       crease_piece *text, bool own)
{
    for (;;) {
        crease_tree_event event = CREASE_TREE_LEAF;
        if (own && !crease_pieces_spill(text, &job->pieces))
            return false;
        if (own || tree->splits < PIECE_SPLITS)
            event = crease_tree_advance(tree, text);
        if (event == CREASE_TREE_STOPPED)
            return false;
        if (event == CREASE_TREE_SPLIT)
            continue;
        if (own)
            count_leaf(job, worker, tree->dim);
        *more = crease_tree_backtrack(tree);
        if (!*more || tree->splits <= PIECE_SPLITS)
            return true;
    }
}

static void work(void *context, int worker)
{
    certify_job *job = context;
    crease_tree tree;
    crease_tree_init(&tree, &job->maker, job->box, job->min_dim, job->run);
    crease_piece text = {0};
    bool more = true, going = crease_pieces_claim(&text, &job->pieces);
    for (slong number = 0; going && more; number++) {
        bool own = number == text.number;
        text.length = 0;
        going = walk_piece(&more, job, worker, &tree, &text, own);
        if (going && own)
            going = crease_pieces_finish(&text, &job->pieces) &&
                    crease_pieces_claim(&text, &job->pieces);
    }
    if (!going)
        crease_pieces_abandon(&job->pieces);
    flint_free(text.text);
    crease_tree_clear(&tree);
}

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

static crease_status write_claims(FILE *stream, const certify_job *job, const crease_counts *counts,
                                  crease_error *err)
{
    slong dim = job->maker.net->dim;
    crease_status status = CREASE_OK;
    fmpz_t cells;
    fmpz_init(cells);
    fputs("cells", stream);
    for (slong k = job->min_dim; k <= dim && status == CREASE_OK; k++) {
        counted_cells(cells, counts, dim, k);
        fputc(' ', stream);
        fmpz_fprint(stream, cells);
        if (!fmpz_equal_ui(cells, job->leaves[k]))
            status = crease_fail(err, CREASE_ESHAPE,
                                 "the certificate and the engine disagree on the cells of "
                                 "dimension %ld; this is a bug in crease",
                                 k);
    }
    fmpz_clear(cells);
    if (status == CREASE_OK)
        fputs("\nend\n", stream);
    return status;
}

static crease_status write_proof(FILE *stream, certify_job *job, const crease_counts *counts,
                                 crease_error *err)
{
    crease_in_parallel(crease_run_threads(job->run), work, job);
    int error = job->pieces.error;
    if (job->pieces.abandoned && !error)
        return crease_fail(err, CREASE_ESTOPPED, "stopped before the certificate was complete");
    crease_status status = error ? CREASE_OK : write_claims(stream, job, counts, err);
    if (!error && (fflush(stream) != 0 || ferror(stream)))
        error = errno;
    if (error)
        return crease_fail(err, CREASE_EIO, "cannot write the certificate: %s", strerror(error));
    return status;
}

static crease_status certify_free_inputs(crease_counts *counts, FILE *stream, const crease_net *net,
                                         const crease_box *box, slong min_dim,
                                         const crease_run *run, crease_error *err)
{
    crease_status status = crease_certificate_fits(net, box, err);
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

    certify_job job = {.box = box,
                       .run = run,
                       .min_dim = min_dim,
                       .regions = fmpz_get_d(counts->regions),
                       .leaves = crease_alloc(net->dim + 1, sizeof *job.leaves)};
    crease_row_maker_init(&job.maker, net);
    crease_pieces_init(&job.pieces, stream, crease_run_threads(run));
    crease_write_certificate_header(stream, net, box, min_dim);
    status = write_proof(stream, &job, counts, err);
    counts->complete = status == CREASE_OK;
    crease_pieces_clear(&job.pieces);
    crease_row_maker_clear(&job.maker);
    flint_free(job.leaves);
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
