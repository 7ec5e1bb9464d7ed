#include <config.h>

#include "analysis/relax/layout.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "network/rows.h"

static slong blocks_for(slong rows)
{
    return (rows + LANES - 1) / LANES;
}

static slong layer_end(const crease_net *net, slong layer)
{
    return layer < net->layers ? net->first[layer + 1] : net->neurons + net->outputs;
}

/* The least signal that one of the block's rows has yet to read, or -1. */
static slong next_signal(const relax_block *block, const crease_net *net, const slong *read)
{
    slong least = -1;
    for (slong k = 0; k < block->count; k++) {
        const crease_form *form = crease_row_form(net, block->first + k);
        if (read[k] < form->length && (least < 0 || form->signal[read[k]] < least))
            least = form->signal[read[k]];
    }
    return least;
}

static void fill_block(relax_block *block, const crease_net *net, const slong *place)
{
    slong read[LANES] = {0}, source_room = 0, weight_room = 0;
    for (slong signal; (signal = next_signal(block, net, read)) >= 0;) {
        const slong t = block->term_count++;
        block->sources = crease_reserve(block->sources, &source_room, t + 1, sizeof(slong));
        block->weights =
            crease_reserve(block->weights, &weight_room, (t + 1) * LANES, sizeof(double));
        block->sources[t] = place[signal];
        for (slong k = 0; k < block->count; k++) {
            const crease_form *form = crease_row_form(net, block->first + k);
            if (read[k] < form->length && form->signal[read[k]] == signal)
                block->weights[t * LANES + k] = crease_number_get_double(form->weight + read[k]++);
        }
    }
    block->inputs_only = block->term_count == 0 || block->sources[block->term_count - 1] < net->dim;
    for (slong k = 0, i = block->first; k < block->count; k++, i++) {
        block->bias[k] = crease_number_get_double(crease_row_form(net, i)->bias);
        if (i < net->neurons && !fmpq_is_zero(net->slope + i)) {
            block->slope[k] = crease_number_get_double(net->slope + i);
            block->leaky |= 1U << k;
        }
    }
}

static bool same_sources(const relax_block *a, const relax_block *b)
{
    return a->term_count == b->term_count && a->term_count > 0 &&
           memcmp(a->sources, b->sources, (size_t)a->term_count * sizeof(slong)) == 0;
}

static void fill_blocks(crease_relaxation *relaxation)
{
    const crease_net *net = relaxation->net;
    slong *place = relaxation->places =
        crease_alloc(net->dim + net->neurons + net->outputs, sizeof(slong));
    for (slong j = 0; j < net->dim; j++)
        place[j] = j;
    slong b = relaxation->first_block[0];
    for (slong layer = 0, row = 0; layer <= net->layers; layer++)
        for (; row < layer_end(net, layer); b++) {
            relax_block *block = relaxation->blocks + b;
            block->first = row;
            block->count = FLINT_MIN(LANES, layer_end(net, layer) - row);
            fill_block(block, net, place);
            block->same_sources =
                b > relaxation->first_block[layer] && same_sources(block, block - 1);
            relaxation->most_terms = FLINT_MAX(relaxation->most_terms, block->term_count);
            for (slong k = 0; k < block->count; k++)
                place[net->dim + row++] = b * LANES + k;
        }
}

crease_relaxation *crease_relaxation_new(const crease_net *net, int workers, slong symbols)
{
    const slong columns = COLUMN_INPUTS + net->dim + symbols + COLUMNS_AT_ONCE;
    crease_relaxation *relaxation = crease_alloc(1, sizeof *relaxation);
    *relaxation = (crease_relaxation){.net = net,
                                      .stride = columns * LANES,
                                      .symbols = symbols,
                                      .first_block = crease_alloc(net->layers + 2, sizeof(slong)),
                                      .pass = crease_relax_pass_portable,
                                      .worker_count = workers,
                                      .workers = crease_alloc(workers, sizeof(relax_worker *))};
#ifdef HAVE_X86_KERNELS
    if (crease_best_isa() != CREASE_PORTABLE)
        relaxation->pass =
            crease_best_isa() == CREASE_AVX512 ? crease_relax_pass_avx512 : crease_relax_pass_avx2;
#endif
    slong *first = relaxation->first_block;
    first[0] = blocks_for(net->dim);
    for (slong layer = 0, row = 0; layer <= net->layers; row = layer_end(net, layer++))
        first[layer + 1] = first[layer] + blocks_for(layer_end(net, layer) - row);
    relaxation->block_count = first[net->layers + 1];
    relaxation->blocks = crease_alloc(relaxation->block_count, sizeof(relax_block));
    fill_blocks(relaxation);
    relaxation->gamma = (double)(relaxation->most_terms + columns + 16) * 0x1p-52;
    return relaxation;
}

void crease_relaxation_add_gaps(crease_relaxation *relaxation, const crease_gap *gaps, slong count)
{
    const crease_net *net = relaxation->net;
    const slong first = net->neurons - count;
    relaxation->gaps =
        memcpy(crease_alloc(count, sizeof *gaps), gaps, (size_t)count * sizeof *gaps);
    for (slong b = relaxation->first_block[0]; b < relaxation->first_block[net->layers]; b++)
        if (relaxation->blocks[b].first >= first)
            relaxation->blocks[b].gaps = relaxation->gaps + (relaxation->blocks[b].first - first);
}

crease_relaxation *crease_relaxation_of_slopes(const crease_net *net, int workers, slong symbols,
                                               crease_norm norm)
{
    crease_relaxation *relaxation = crease_relaxation_new(net, workers, symbols);
    relaxation->of_slopes = true;
    relaxation->norm = norm;
    for (slong b = 0; b < relaxation->block_count; b++)
        memset(relaxation->blocks[b].bias, 0, sizeof relaxation->blocks[b].bias);
    return relaxation;
}

void crease_relaxation_free(crease_relaxation *relaxation)
{
    if (!relaxation)
        return;
    for (int w = 0; w < relaxation->worker_count; w++) {
        relax_worker *worker = relaxation->workers[w];
        if (!worker)
            continue;
        crease_free_aligned(worker->values);
        flint_free(worker->used);
        flint_free(worker->active);
        flint_free(worker->terms);
        flint_free(worker->ranges);
        flint_free(worker->signs);
        flint_free(worker->blur);
        flint_free(worker->origins);
        flint_free(worker->mixture);
        crease_guess_clear(&worker->game);
        flint_free(worker);
    }
    for (slong b = 0; b < relaxation->block_count; b++) {
        flint_free(relaxation->blocks[b].sources);
        flint_free(relaxation->blocks[b].weights);
    }
    flint_free(relaxation->places);
    flint_free(relaxation->gaps);
    flint_free(relaxation->blocks);
    flint_free(relaxation->first_block);
    flint_free(relaxation->workers);
    flint_free(relaxation);
}

static relax_worker *worker_of(crease_relaxation *relaxation, int number)
{
    if (relaxation->workers[number])
        return relaxation->workers[number];
    const crease_net *net = relaxation->net;
    const size_t bytes = (size_t)(relaxation->block_count * relaxation->stride) * sizeof(double);
    relax_worker *worker = relaxation->workers[number] = crease_alloc(1, sizeof *worker);
    *worker =
        (relax_worker){.values = crease_zeros_aligned(bytes),
                       .used = crease_alloc(relaxation->block_count, sizeof(slong)),
                       .active = crease_alloc(relaxation->block_count * LANES, sizeof(bool)),
                       .terms = crease_alloc(relaxation->most_terms, sizeof(relax_term)),
                       .ranges = crease_alloc(net->neurons + net->outputs, sizeof(crease_interval)),
                       .signs = crease_alloc(net->neurons, 1),
                       .blur = crease_alloc(net->dim, sizeof(double)),
                       .origins = crease_alloc(relaxation->symbols, sizeof(slong))};
    return worker;
}

static void start_inputs(relax_worker *worker, const crease_relaxation *relaxation, double reach)
{
    worker->reach = reach;
    worker->kept = 0;
    for (slong j = 0; j < relaxation->net->dim; j++) {
        double *values = worker->values + j / LANES * relaxation->stride + j % LANES;
        values[COLUMN_ERROR] = relaxation->gamma * reach;
        values[(COLUMN_INPUTS + j) * LANES] = 1;
        worker->active[j] = true;
    }
}

/* The reach is rounded up coarsely, so that the settled layers can mostly be kept. */
static bool take_points(relax_worker *worker, const crease_relaxation *relaxation,
                        const crease_ball *points, slong count)
{
    const slong dim = relaxation->net->dim;
    double reach = 4;
    for (slong j = 0; j < dim; j++) {
        double size = 0, blur = 0;
        for (const crease_ball *ball = points + j; ball < points + count * dim; ball += dim) {
            size = fabs(ball->middle) > size ? fabs(ball->middle) : size;
            blur = ball->radius > blur ? ball->radius : blur;
        }
        if (!(size + blur < RELAX_HUGE / 16))
            return false;
        while (size + blur >= reach)
            reach *= 16;
        worker->blur[j] = blur;
    }
    if (reach != worker->reach)
        start_inputs(worker, relaxation, reach);
    worker->points = points;
    worker->point_count = count;
    return true;
}

/* Copies `known` signs, and computes all but the settled layers that are as they were. */
static bool pass_layers(const crease_relaxation *relaxation, relax_worker *self,
                        const int8_t *signs, slong known, slong settled)
{
    const crease_net *net = relaxation->net;
    const slong *first = net->first;
    slong layer = 0;
    while (layer < self->kept && first[layer + 1] <= settled &&
           memcmp(self->signs + first[layer], signs + first[layer],
                  (size_t)(first[layer + 1] - first[layer])) == 0)
        layer++;
    if (known > 0)
        memcpy(self->signs, signs, (size_t)known);
    self->settled = settled;
    self->columns = COLUMN_INPUTS + net->dim;
    for (self->kept = layer; layer <= net->layers; layer++) {
        bool is_settled = layer < net->layers && first[layer + 1] <= settled;
        if (!relaxation->pass(relaxation, self, layer, is_settled))
            return false;
        self->kept += is_settled;
    }
    return true;
}

const crease_interval *crease_relax_hull(crease_relaxation *relaxation, int worker,
                                         const crease_ball *points, slong count,
                                         const int8_t *signs, slong settled)
{
    relax_worker *self = worker_of(relaxation, worker);
    return take_points(self, relaxation, points, count) &&
                   pass_layers(relaxation, self, signs, settled, settled)
               ? self->ranges
               : NULL;
}

bool crease_relax_slopes(crease_relaxation *relaxation, int worker, const int8_t *signs,
                         slong settled)
{
    relax_worker *self = worker_of(relaxation, worker);
    if (self->reach == 0)
        start_inputs(self, relaxation, 1);
    return pass_layers(relaxation, self, signs, relaxation->net->neurons, settled);
}

void crease_relax_band(crease_band *band, const crease_relaxation *relaxation, int worker,
                       slong output)
{
    const relax_worker *self = relaxation->workers[worker];
    const slong dim = relaxation->net->dim;
    const double *values = relax_output(relaxation, self, output);
    band->constant = values[COLUMN_CONSTANT * LANES];
    for (slong j = 0; j < dim; j++)
        band->weights[j] = values[(COLUMN_INPUTS + j) * LANES];
    band->slack = values[COLUMN_ERROR];
    for (slong c = COLUMN_INPUTS + dim; c < self->columns; c++)
        band->slack += fabs(values[c * LANES]);
    band->slack *= 1 + relaxation->gamma;
}

/* A symbol's part of the slack is shared as the sides share the spread of its neuron. */
void crease_relax_blame(double *blame, const crease_relaxation *relaxation, int worker,
                        slong output, const crease_ball *box)
{
    const relax_worker *self = relaxation->workers[worker];
    const slong dim = relaxation->net->dim, symbols = COLUMN_INPUTS + dim;
    const double *target = output < 0 ? NULL : relax_output(relaxation, self, output);
    memset(blame, 0, (size_t)dim * sizeof(double));
    for (slong c = symbols; c < self->columns; c++) {
        const double *rates =
            relax_values_at(relaxation, self, self->origins[c - symbols]) + COLUMN_INPUTS * LANES;
        double spread = RELAX_TINY;
        for (slong j = 0; j < dim; j++)
            spread += fabs(rates[j * LANES]) * box[j].radius;
        const double part = (target ? fabs(target[c * LANES]) : 1) / spread;
        for (slong j = 0; j < dim; j++)
            blame[j] += part * fabs(rates[j * LANES]) * box[j].radius;
    }
}

/* As in kernel.h, gamma is twice what the sums can lose. A NaN comes only from an infinite ball. */
crease_interval crease_band_range(const crease_band *band, slong dim, const crease_ball *points,
                                  slong count)
{
    const double gamma = (double)(dim + 8) * 0x1p-52;
    crease_interval range = {INFINITY, -INFINITY};
    for (slong p = 0; p < count; p++, points += dim) {
        double value = band->constant, mass = fabs(value), doubt = band->slack + RELAX_TINY;
        for (slong j = 0; j < dim; j++) {
            const double term = band->weights[j] * points[j].middle;
            value += term;
            mass += fabs(term);
            doubt += fabs(band->weights[j]) * points[j].radius;
        }
        doubt += gamma * (mass + doubt);
        if (!isfinite(value + doubt))
            return (crease_interval){-INFINITY, INFINITY};
        range.low = value - doubt < range.low ? value - doubt : range.low;
        range.high = value + doubt > range.high ? value + doubt : range.high;
    }
    return range;
}
