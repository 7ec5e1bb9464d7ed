#include "cell/rows.h"

#include <string.h>

#include "base/memory.h"

static slong row_count(const crease_net *net)
{
    return net->neurons + net->outputs;
}

void crease_weights_init(crease_weights *weights, const crease_net *net)
{
    *weights = (crease_weights){.net = net,
                                .kernel = crease_wide_kernel_for(crease_best_isa()),
                                .lock = PTHREAD_MUTEX_INITIALIZER};
    crease_lazy_maker_init(&weights->maker, net);
}

void crease_weights_clear(crease_weights *weights)
{
    crease_lazy_maker_clear(&weights->maker);
    flint_free(weights->start);
    flint_free(weights->pattern);
    flint_free(weights->on);
    flint_free(weights->off);
    flint_free(weights->leaky);
}

static void convert_form(crease_weights *weights, slong i)
{
    const crease_net *net = weights->net;
    const crease_form *form = crease_row_form(net, i);
    slong start = weights->start[i];
    fmpq_t leaked;
    fmpq_init(leaked);
    weights->on[start - 1] = crease_wide_from(form->bias);
    for (slong k = 0; k < form->length; k++) {
        slong source = form->signal[k] - net->dim;
        weights->on[start + k] = crease_wide_from(form->weight + k);
        if (weights->off && source >= 0 && weights->leaky[source]) {
            fmpq_mul(leaked, form->weight + k, net->slope + source);
            weights->off[start + k] = crease_wide_from(leaked);
        }
    }
    fmpq_clear(leaked);
}

static bool read_the_same(const crease_form *a, const crease_form *b)
{
    return a->length == b->length &&
           (a->length == 0 || memcmp(a->signal, b->signal, (size_t)a->length * sizeof(slong)) == 0);
}

static void convert_weights(crease_weights *weights)
{
    const crease_net *net = weights->net;
    bool any_leaky = false;
    weights->leaky = crease_alloc(net->neurons, sizeof(bool));
    for (slong i = 0; i < net->neurons; i++)
        any_leaky |= weights->leaky[i] = !fmpq_is_zero(net->slope + i);
    slong total = 0;
    weights->start = crease_alloc(row_count(net), sizeof(slong));
    weights->pattern = crease_alloc(row_count(net), sizeof(slong));
    for (slong i = 0; i < row_count(net); i++) {
        slong length = crease_row_form(net, i)->length;
        bool repeats = i > 0 && read_the_same(crease_row_form(net, i - 1), crease_row_form(net, i));
        weights->pattern[i] = repeats ? weights->pattern[i - 1] : i;
        weights->start[i] = total + 1;
        total += 1 + length;
        weights->longest = FLINT_MAX(weights->longest, length);
    }
    weights->on = crease_alloc(total, sizeof(crease_wide));
    weights->off = any_leaky ? crease_alloc(total, sizeof(crease_wide)) : NULL;
    for (slong i = 0; i < row_count(net); i++)
        convert_form(weights, i);
}

void crease_rows_init(crease_rows *rows, crease_weights *weights)
{
    const crease_net *net = weights->net;
    *rows = (crease_rows){.weights = weights,
                          .net = net,
                          .listed = -1,
                          .signs = crease_alloc(net->neurons, 1),
                          .made = crease_alloc(row_count(net), 1),
                          .blocks = wide_blocks(net->dim + 1)};
}

void crease_rows_clear(crease_rows *rows)
{
    if (rows->exact)
        crease_integers_free(rows->exact, row_count(rows->net) * (rows->net->dim + 1));
    crease_free_aligned(rows->wide);
    flint_free(rows->signs);
    flint_free(rows->made);
    flint_free(rows->terms);
    flint_free(rows->serial);
}

void crease_rows_set_signs(crease_rows *rows, const int8_t *signs)
{
    const crease_net *net = rows->net;
    const slong *first = net->first;
    slong l = 0;
    while (l < net->layers &&
           memcmp(rows->signs + first[l], signs + first[l], (size_t)(first[l + 1] - first[l])) == 0)
        l++;
    if (l == net->layers)
        return;
    rows->listed = -1;
    memcpy(rows->signs + first[l], signs + first[l], (size_t)(net->neurons - first[l]));
    memset(rows->made + first[l + 1], 0, (size_t)(row_count(net) - first[l + 1]));
    for (int form = 0; form < ROW_FORMS; form++)
        rows->ready[form] = FLINT_MIN(rows->ready[form], l);
}

/* Lists the terms of row i from its k-th on, which read neurons, leaving out those that are 0. */
static void list_terms(crease_rows *rows, slong i, slong k)
{
    const crease_weights *weights = rows->weights;
    const crease_form *form = crease_row_form(rows->net, i);
    const slong dim = rows->net->dim, blocks = rows->blocks, start = weights->start[i];
    const crease_wide *on = weights->on + start, *off = weights->off ? weights->off + start : on;
    const slong *signal = form->signal, length = form->length, listed = rows->listed;
    const int8_t *signs = rows->signs;
    const bool *leaky = weights->leaky;
    const crease_wides *sources = rows->wide;
    crease_wide_term *terms = rows->terms;
    rows->listed = i;
    if (listed >= 0 && weights->pattern[listed] == weights->pattern[i]) {
        const slong shift = start - weights->start[listed], count = rows->term_count;
        for (slong t = 0; t < count; t++)
            terms[t].factor += shift;
        return;
    }
    slong count = 0;
    for (; k < length; k++) {
        const slong source = signal[k] - dim;
        const bool positive = signs[source] > 0;
        const crease_wide *factors[] = {off, on};
        terms[count] = (crease_wide_term){factors[positive] + k, sources + source * blocks};
        count += positive | leaky[source];
    }
    rows->term_count = count;
}

static void make_wide(crease_rows *rows, slong i)
{
    const crease_weights *weights = rows->weights;
    const crease_form *form = crease_row_form(rows->net, i);
    const slong dim = rows->net->dim, blocks = rows->blocks;
    const crease_wide *on = weights->on + weights->start[i];
    crease_wides *row = rows->wide + i * blocks;
    for (slong b = 0; b < blocks; b++)
        row[b] = (crease_wides){0};
    wide_put(row, 0, on[-1]);
    slong k = 0;
    for (; k < form->length && form->signal[k] < dim; k++)
        wide_put(row, (size_t)(1 + form->signal[k]), on[k]);
    list_terms(rows, i, k);
    if (rows->term_count > 0)
        weights->kernel->add_rows(row, dim + 1, rows->terms, rows->term_count);
    rows->serial[i] = ++rows->made_count;
}

static void make_one(crease_rows *rows, slong i, int form)
{
    if (form == ROW_WIDE)
        make_wide(rows, i);
    else
        crease_make_row(rows->exact, rows->maker, i, rows->signs);
    rows->made[i] |= (uint8_t)(1 << form);
}

/* First makes every row of the earlier layers that is not switched off. */
static void make(crease_rows *rows, slong i, int form)
{
    const crease_net *net = rows->net;
    for (slong *l = rows->ready + form; *l < net->layers && net->first[*l + 1] <= i; ++*l)
        for (slong source = net->first[*l]; source < net->first[*l + 1]; source++)
            if (!(rows->made[source] >> form & 1) &&
                (rows->signs[source] > 0 || !fmpq_is_zero(net->slope + source)))
                make_one(rows, source, form);
    make_one(rows, i, form);
}

static void start_wide(crease_rows *rows)
{
    crease_weights *weights = rows->weights;
    pthread_mutex_lock(&weights->lock);
    if (!weights->on)
        convert_weights(weights);
    pthread_mutex_unlock(&weights->lock);
    slong count = row_count(rows->net);
    rows->wide = crease_alloc_aligned((size_t)(count * rows->blocks) * sizeof(crease_wides));
    rows->terms = crease_alloc(weights->longest, sizeof(crease_wide_term));
    rows->serial = crease_alloc(count, sizeof(uint64_t));
}

const crease_wides *crease_rows_wide(crease_rows *rows, slong i)
{
    if (!rows->wide)
        start_wide(rows);
    if (!(rows->made[i] >> ROW_WIDE & 1))
        make(rows, i, ROW_WIDE);
    return rows->wide + i * rows->blocks;
}

const fmpz *crease_rows_exact(crease_rows *rows, slong i)
{
    if (!rows->exact) {
        rows->maker = crease_lazy_maker_get(&rows->weights->maker);
        rows->exact = crease_integers_new(row_count(rows->net) * (rows->net->dim + 1));
    }
    if (!(rows->made[i] >> ROW_EXACT & 1))
        make(rows, i, ROW_EXACT);
    return rows->exact + i * (rows->net->dim + 1);
}
