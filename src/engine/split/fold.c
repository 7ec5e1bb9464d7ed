#include "engine/split/fold.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"

/* A fold is given up once a layer's errors pass this share of its rows. If they pass the second
 * share of its whole norms too, depth is the cause, and not the number of open neurons. */
#define MAX_ERROR 0x1p-20
#define DEEP_ERROR 0x1p-32

static split_fold *new_fold(const split_plan *plan)
{
    const slong neurons = plan->space.net.neurons;
    split_fold *fold = crease_alloc(1, sizeof(split_fold));
    fold->sources = crease_alloc(neurons + 1, sizeof(fold_source));
    fold->excesses = crease_alloc(neurons, sizeof(fold_excess));
    fold->sums = crease_alloc_aligned((size_t)neurons * LANES * sizeof(double));
    fold->term_of = crease_alloc(neurons, sizeof(slong));
    fold->terms = crease_alloc(plan->most_terms + 1, sizeof(fold_term));
    fold->dead = crease_alloc(neurons, sizeof(int32_t));
    crease_arena_init(&fold->scratch);
    fold->empty_scratch = fold->scratch;
    return fold;
}

void crease_fold_free(split_fold *fold)
{
    if (!fold)
        return;
    crease_arena_clear(&fold->scratch);
    crease_free_aligned(fold->sums);
    void *plain[] = {fold->sources, fold->excesses, fold->term_of, fold->dead,
                     fold->terms,   fold->extents,  fold};
    for (size_t k = 0; k < sizeof plain / sizeof plain[0]; k++)
        flint_free(plain[k]);
}

split_fold *crease_fold_start(split_worker *worker, split_batch *batch, slong open, slong vertices)
{
    const slong layers = worker->plan->space.net.layers;
    if (!worker->fold)
        worker->fold = new_fold(worker->plan);
    split_fold *fold = worker->fold;
    fold->serial++;
    fold->vertices = vertices;
    fold->open = fold->earlier = fold->dead_count = fold->multiples = 0;
    fold->first_layer = fold->layer = batch->layer;
    fold->from_plan = batch->layers == worker->plan->layers;
    fold->tight = fold->from_plan && worker->folds_tightly;
    fold->errors = fold->norms = fold->row_norms = 0;
    fold->mark = worker->arena;
    fold->layers = arena_take(&worker->arena, (size_t)layers * sizeof(split_layer));
    const slong work = batch->layers[batch->layer + 1].work;
    fold->most_work = worker->plan->folding == FOLD_ALWAYS ? WORD_MAX : work / 2;
    batch->fold_below = open / 2;
    worker->tight = FLINT_MIN(worker->tight, batch->layer); /* later rows will be overwritten */
    worker->credit -= work / LANES;
    return fold;
}

static bool is_open(const split_fold *fold, slong neuron)
{
    return fold->sources[neuron].serial == fold->serial && fold->sources[neuron].column >= 0;
}

/* Whether a neuron vanishes on the whole cone because all that it reads does. */
static bool is_dead(const split_fold *fold, const split_worker *worker, slong neuron)
{
    const crease_net *net = &worker->plan->space.net;
    const crease_form *form = net->pre + neuron;
    if (!fmpq_is_zero(form->bias))
        return false;
    for (slong k = 0; k < form->length; k++) {
        const slong source = form->signal[k] - net->dim;
        if (source < 0 || is_open(fold, source) || worker_passes_on(worker, source))
            return false;
    }
    return true;
}

static void keep_multiples(fold_source *source, split_fold *fold, int lane)
{
    const slong columns = fold->earlier;
    fold_multiple *multiples =
        arena_take(&fold->scratch, (size_t)(columns + 2) * sizeof(fold_multiple));
    int32_t count = 0;
    for (slong c = 0; c < columns; c++) {
        multiples[count] = (fold_multiple){c, fold->sums[c * LANES + lane]};
        count += multiples[count].factor != 0;
    }
    multiples[count] = (fold_multiple){source->column, -1};
    multiples[count + 1] = (fold_multiple){source->column, 1};
    arena_shorten(&fold->scratch, multiples, (size_t)(count + 2) * sizeof(fold_multiple));
    source->multiples = multiples;
    source->count = count;
    fold->multiples += count;
}

static void add_excess(split_fold *fold, const fold_block *block, int lane, int32_t neuron,
                       bool positive)
{
    const slong start = fold->open * fold->vertices;
    fold->extents = crease_reserve(fold->extents, &fold->extent_capacity, start + fold->vertices,
                                   sizeof(double));
    for (slong v = 0; v < fold->vertices; v++)
        fold->extents[start + v] =
            positive ? FLINT_MIN(block->low[v][lane], 0) : FLINT_MAX(block->high[v][lane], 0);
    fold->excesses[fold->open++] = (fold_excess){block->norm[lane], block->error[lane], neuron};
}

/* A term on its neuron's usual side is the neuron less its excess. One on the other side is the
 * excess. */
void crease_fold_list_terms(split_fold *fold, const split_worker *worker, const split_block *block)
{
    fold_term *next = fold->terms;
    for (slong t = 0; t < block->term_count; t++) {
        const split_term *term = block->terms + t;
        const fold_source *source = fold->sources + term->neuron;
        if (source->serial != fold->serial)
            continue;
        const bool usual = worker->signs[term->neuron] == term->side, open = source->column >= 0;
        *next = (fold_term){source->multiples + (usual ? 0 : source->count + 1),
                            (usual ? source->count : 0) + open, (int32_t)(t * LANES), source->norm};
        next += usual | open;
    }
    fold->term_count = next - fold->terms;
}

void crease_fold_record(split_fold *fold, split_worker *worker, const fold_block *block,
                        const int32_t *neurons, slong count)
{
    const split_plan *plan = worker->plan;
    for (int lane = 0; lane < FLINT_MIN(count, LANES); lane++) {
        const int32_t neuron = neurons[lane];
        const double least = block->least[lane], most = block->most[lane];
        const bool positive = most > -least, open = !(least > 0 || most < 0);
        fold_source *source = fold->sources + neuron;
        source->serial = 0;
        if (open && is_dead(fold, worker, neuron)) {
            worker->signs[neuron] = 0;
            worker->counts.generic = false;
            if (fold->layer > fold->first_layer)
                fold->dead[fold->dead_count++] = neuron;
            continue;
        }
        worker->signs[neuron] = positive ? 1 : -1;
        fold->errors += block->error[lane];
        fold->norms += block->norm[lane];
        fold->row_norms += block->row_norm[lane];
        /* A fold's layers may read the negative side of any neuron. */
        const bool silent = fold->from_plan && !worker_passes_on(worker, neuron);
        if (!open && (plan->last_reader[neuron] == 0 || silent))
            continue;
        *source = (fold_source){fold->serial, open ? (int32_t)fold->open : -1, 0, NULL,
                                block->norm[lane]};
        keep_multiples(source, fold, lane);
        if (open)
            add_excess(fold, block, lane, neuron, positive);
    }
}

/* Lists the coordinates, and the excesses that the layer's open neurons read. */
static slong list_terms(split_term *terms, split_fold *fold, const split_worker *worker)
{
    memset(fold->term_of, 0, (size_t)fold->earlier * sizeof(slong));
    for (slong i = fold->earlier; i < fold->open; i++) {
        const fold_source *source = fold->sources + fold->excesses[i].neuron;
        for (slong k = 0; k < source->count; k++)
            fold->term_of[source->multiples[k].column] = 1;
    }
    slong count = 0;
    for (; count < worker->size; count++)
        terms[count] = plan_coordinate_term(worker->plan, count);
    for (slong c = 0; c < fold->earlier; c++)
        if (fold->term_of[c]) {
            const int32_t neuron = fold->excesses[c].neuron;
            terms[count] =
                (split_term){worker->plan->place[neuron], neuron, -worker->signs[neuron]};
            fold->term_of[c] = count++;
        }
    return count;
}

static void put_neuron(split_block *block, slong lane, const split_fold *fold,
                       const split_worker *worker, const fold_excess *excess)
{
    const fold_source *source = fold->sources + excess->neuron;
    const double *row = worker->rows + worker->plan->place[excess->neuron];
    for (int k = 0; k < worker->size; k++)
        block->weights[k * LANES + lane] = row[k * LANES];
    for (slong k = 0; k < source->count; k++)
        block->weights[fold->term_of[source->multiples[k].column] * LANES + lane] =
            source->multiples[k].factor;
    /* Gamma need not cover the roundings of so many terms. */
    const double terms = (double)(worker->size + source->count + 2);
    block->floor[lane] = excess->floor + terms * worker->plan->epsilon * excess->norm;
}

/* Returns false, before it takes room for weights, if the layer is too much work. */
static bool make_open_layer(split_layer *layer, split_fold *fold, split_worker *worker)
{
    crease_arena *arena = &worker->arena;
    const slong width = fold->open - fold->earlier, count = whole_lanes(width) / LANES;
    split_term *terms =
        arena_take(arena, (size_t)(worker->size + fold->earlier) * sizeof(split_term));
    const slong term_count = list_terms(terms, fold, worker);
    fold->most_work -= count * (term_count + SIFTING_WORK);
    if (fold->most_work < 0)
        return false;
    split_block *blocks = arena_take(arena, (size_t)count * sizeof(split_block));
    const size_t bytes = (size_t)term_count * LANES * sizeof(double);
    for (slong b = 0; b < count; b++)
        blocks[b] = (split_block){.term_count = term_count,
                                  .terms = terms,
                                  .weights = memset(arena_take(arena, bytes), 0, bytes),
                                  .same_terms = b > 0};
    int32_t *neurons = arena_take(arena, (size_t)count * LANES * sizeof(int32_t));
    for (slong i = 0; i < width; i++) {
        const fold_excess *excess = fold->excesses + fold->earlier + i;
        neurons[i] = excess->neuron;
        put_neuron(blocks + i / LANES, i % LANES, fold, worker, excess);
    }
    *layer = (split_layer){.blocks = blocks, .neurons = neurons, .width = width, .place = -1};
    return true;
}

bool crease_fold_end_layer(split_fold *fold, split_worker *worker)
{
    /* A fold of a fold starts with that one's errors. The limit on the norms rules out overflow. */
    const double share = fold->from_plan ? MAX_ERROR : 16 * MAX_ERROR;
    if (!(fold->errors <= share * fmin(fold->row_norms, 0x1p100))) {
        worker->folds_tightly |= fold->from_plan && fold->errors > DEEP_ERROR * fold->norms;
        return false;
    }
    fold->errors = fold->norms = fold->row_norms = 0;
    split_layer *layer = fold->layers + fold->layer;
    if (fold->layer++ == fold->first_layer)
        *layer = (split_layer){0};
    else if (!make_open_layer(layer, fold, worker))
        return false;
    fold->earlier = fold->open;
    return true;
}

void crease_fold_mark_dead(split_worker *worker, const split_batch *batch, const split_cone *cone,
                           bool zero)
{
    for (slong v = 0; v < cone->count; v++)
        for (slong k = 0; k < batch->dead_count; k++)
            worker_mark_zero(worker, worker_vertex(worker, cone->tag[v]), batch->dead[k], zero);
}

void crease_fold_finish(split_fold *fold, split_worker *worker, split_batch *batch,
                        const split_cone *cone, bool keep)
{
    fold->scratch = fold->empty_scratch;
    if (!keep) {
        worker->arena = fold->mark;
        return;
    }
    crease_layers_measure(fold->layers, worker->plan, batch->layer);
    batch->layers = fold->layers;
    const size_t bytes = (size_t)fold->dead_count * sizeof(int32_t);
    batch->dead = memcpy(arena_take(&worker->arena, bytes + 1), fold->dead, bytes);
    batch->dead_count = fold->dead_count;
    crease_fold_mark_dead(worker, batch, cone, true);
    worker->folds++;
}
