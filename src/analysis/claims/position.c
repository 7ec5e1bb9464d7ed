/* General position, by a depth-first walk over the subsets of each layer's rows.
 *
 * Rows that are independent modulo a prime are independent. Rows that are not are checked in
 * integers, and if they prove independent after all, the walk starts again with the next prime. */
#include "analysis/claims/evidence.h"

#include <flint/fmpq_vec.h>
#include <flint/fmpz_mat.h>
#include <flint/nmod_vec.h>
#include <flint/ulong_extras.h>

#include "analysis/claims/edit.h"
#include "base/memory.h"

typedef enum { INDEPENDENT, DEPENDENT, GAVE_UP } outcome;

typedef struct {
    slong count, columns, size; /* any `size` of the rows should be independent */
    const fmpz *exact;          /* rows, `stride` apart */
    slong stride;
    nmod_t mod;
    ulong *rows; /* each less its part in the span of the chosen rows before it */
    slong *chosen, chosen_count;
    slong *work_left;
    const crease_run *run;
} walk;

static outcome choose_from(walk *w, slong first);

/* Chooses a row, clears its pivot column from the later ones, goes deeper, and restores them. */
static outcome choose(walk *w, slong row)
{
    const ulong *pivot_row = w->rows + row * w->columns;
    slong pivot = 0, later = w->count - row - 1;
    while (pivot_row[pivot] == 0)
        pivot++;
    *w->work_left -= 64 + 2 * later * w->columns;
    if (*w->work_left < 0 || crease_run_stopped(w->run))
        return GAVE_UP;
    ulong inverse = n_invmod(pivot_row[pivot], w->mod.n);
    ulong *factors = crease_alloc(later, sizeof(ulong));
    for (slong i = 0; i < later; i++) {
        ulong *target = w->rows + (row + 1 + i) * w->columns;
        factors[i] = nmod_mul(target[pivot], inverse, w->mod);
        _nmod_vec_scalar_addmul_nmod(target, pivot_row, w->columns, nmod_neg(factors[i], w->mod),
                                     w->mod);
    }
    w->chosen[w->chosen_count++] = row;
    outcome result = choose_from(w, row + 1);
    if (result == INDEPENDENT) {
        w->chosen_count--;
        for (slong i = 0; i < later; i++)
            _nmod_vec_scalar_addmul_nmod(w->rows + (row + 1 + i) * w->columns, pivot_row,
                                         w->columns, factors[i], w->mod);
    }
    flint_free(factors);
    return result;
}

/* On DEPENDENT, the chosen rows are the ones. */
static outcome choose_from(walk *w, slong first)
{
    for (slong row = first; row < w->count; row++)
        if (_nmod_vec_is_zero(w->rows + row * w->columns, w->columns)) {
            w->chosen[w->chosen_count++] = row;
            return DEPENDENT;
        }
    slong missing = w->size - w->chosen_count;
    outcome result = INDEPENDENT;
    for (slong row = first; missing > 1 && row + missing <= w->count && result == INDEPENDENT;
         row++)
        result = choose(w, row);
    return result;
}

/* Decides in integers whether the chosen rows are dependent. If so, keeps only those of one
 * relation among them. */
static bool confirm(walk *w)
{
    fmpz_mat_t transposed, relations;
    fmpz_mat_init(transposed, w->columns, w->chosen_count);
    fmpz_mat_init(relations, w->chosen_count, w->chosen_count);
    for (slong i = 0; i < w->chosen_count; i++)
        for (slong j = 0; j < w->columns; j++)
            fmpz_set(fmpz_mat_entry(transposed, j, i), w->exact + w->chosen[i] * w->stride + j);
    bool dependent = fmpz_mat_nullspace(relations, transposed) > 0;
    slong kept = 0;
    for (slong i = 0; dependent && i < w->chosen_count; i++)
        if (!fmpz_is_zero(fmpz_mat_entry(relations, i, 0)))
            w->chosen[kept++] = w->chosen[i];
    w->chosen_count = kept;
    fmpz_mat_clear(transposed);
    fmpz_mat_clear(relations);
    return dependent;
}

static outcome examine(walk *w, slong columns, slong size)
{
    w->columns = columns;
    w->size = size;
    for (ulong prime = UWORD(1) << 60;;) {
        prime = n_nextprime(prime, 1);
        nmod_init(&w->mod, prime);
        for (slong i = 0; i < w->count * columns; i++)
            w->rows[i] = fmpz_fdiv_ui(w->exact + i / columns * w->stride + i % columns, prime);
        w->chosen_count = 0;
        outcome result = choose_from(w, 0);
        if (result != DEPENDENT || confirm(w))
            return result;
    }
}

/* Each row is a neuron's weights and then its bias, scaled to integers. */
static fmpz *integer_rows(const crease_net *net, slong layer, crease_signal_range inputs)
{
    slong stride = inputs.to - inputs.from + 1, width = crease_net_width(net, layer);
    fmpz *rows = crease_integers_new(width * stride);
    fmpz_t denominator;
    fmpz_init(denominator);
    for (slong i = 0; i < width; i++) {
        const crease_form *form = net->pre + net->first[layer] + i;
        fmpq *row = crease_rationals_new(stride);
        for (slong k = 0; k < form->length; k++)
            fmpq_set(row + form->signal[k] - inputs.from, form->weight + k);
        fmpq_set(row + stride - 1, form->bias);
        _fmpq_vec_get_fmpz_vec_fmpz(rows + i * stride, denominator, row, stride);
        crease_rationals_free(row, stride);
    }
    fmpz_clear(denominator);
    return rows;
}

static outcome examine_layer(crease_finding *finding, const crease_evidence *e, slong layer)
{
    crease_signal_range inputs = crease_layer_signals(e->net, layer);
    slong m = inputs.to - inputs.from, n = crease_net_width(e->net, layer);
    slong work_left = CREASE_BUDGET_ELIMINATION * e->budget - 20 * n * (m + 1);
    if (work_left < 0)
        return GAVE_UP;
    fmpz *exact = integer_rows(e->net, layer, inputs);
    walk w = {.count = n,
              .exact = exact,
              .stride = m + 1,
              .rows = crease_alloc(n * (m + 1), sizeof(ulong)),
              .chosen = crease_alloc(n, sizeof(slong)),
              .work_left = &work_left,
              .run = e->domain.run};
    outcome result = examine(&w, m, FLINT_MIN(n, m));
    if (result == INDEPENDENT && n > m)
        result = examine(&w, m + 1, m + 1);
    if (result == DEPENDENT) {
        crease_conclude(finding, CREASE_FAILS, "in layer %ld, %ld row%s of %s %s", layer + 1,
                        w.chosen_count, w.chosen_count == 1 ? "" : "s",
                        w.columns == m ? "W" : "[W b]",
                        w.chosen_count == 1 ? "is zero" : "are dependent");
        for (slong i = 0; i < w.chosen_count; i++)
            crease_blame_neuron(finding, e->net->first[layer] + w.chosen[i]);
    }
    crease_integers_free(exact, n * (m + 1));
    flint_free(w.rows);
    flint_free(w.chosen);
    return result;
}

void crease_judge_general_position(crease_finding *finding, crease_evidence *e)
{
    crease_conclude(finding, CREASE_HOLDS, "in every hidden layer");
    for (slong l = 0; l < e->net->layers && finding->standing != CREASE_FAILS; l++)
        if (examine_layer(finding, e, l) == GAVE_UP && finding->standing == CREASE_HOLDS)
            crease_conclude(finding, CREASE_UNDECIDED,
                            crease_run_stopped(e->domain.run)
                                ? "stopped in layer %ld"
                                : "over budget: layer %ld has too many sets of rows",
                            l + 1);
}
