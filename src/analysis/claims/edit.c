#include "analysis/claims/edit.h"

#include <crease/claims.h>

#include "base/memory.h"

crease_form *crease_net_row(const crease_net *net, slong row)
{
    return row < net->neurons ? net->pre + row : net->out + (row - net->neurons);
}

static slong layer_start(const crease_net *net, slong signal)
{
    return signal < net->dim ? 0
                             : net->dim + net->first[crease_net_layer_of(net, signal - net->dim)];
}

crease_signal_range crease_layer_signals(const crease_net *net, slong layer)
{
    slong to = net->dim + net->first[layer], earliest = to - 1;
    slong end = layer < net->layers ? net->first[layer + 1] : net->neurons + net->outputs;
    for (slong row = net->first[layer]; row < end; row++)
        if (crease_net_row(net, row)->length > 0)
            earliest = FLINT_MIN(earliest, crease_net_row(net, row)->signal[0]);
    return (crease_signal_range){layer_start(net, earliest), to};
}

bool crease_net_is_plain(const crease_net *net)
{
    if (!net)
        return false;
    for (slong i = 0; i < net->neurons; i++)
        if (!fmpq_is_zero(net->slope + i))
            return false;
    for (slong l = 1; l < net->layers; l++)
        if (crease_layer_signals(net, l).from != net->dim + net->first[l - 1])
            return false;
    return true;
}

/* Copies `from` without the signals in gap, and numbers the later ones accordingly. */
static void close_gap(crease_form *form, const crease_form *from, crease_signal_range gap)
{
    fmpq_set(form->bias, from->bias);
    for (slong k = 0; k < from->length; k++) {
        slong signal = from->signal[k];
        if (signal < gap.from)
            crease_form_push(form, signal, from->weight + k);
        else if (signal >= gap.to)
            crease_form_push(form, signal - (gap.to - gap.from), from->weight + k);
    }
}

/* Sets result to the layers from `layer` on, on `dim` inputs, without the signals in gap. It is no
 * larger than net, so building it cannot fail. */
static void rebuild(crease_net *result, const crease_net *net, slong layer, slong dim,
                    crease_signal_range gap)
{
    crease_net built;
    crease_net_init(&built, dim);
    for (slong l = layer; l <= net->layers; l++) {
        slong room = l < net->layers ? crease_net_width(net, l) : net->outputs, width = 0;
        crease_form *forms = crease_forms_new(room);
        fmpq *slopes = crease_rationals_new(room);
        for (slong row = net->first[l]; row < net->first[l] + room; row++) {
            if (net->dim + row >= gap.from && net->dim + row < gap.to)
                continue;
            if (l < net->layers)
                fmpq_set(slopes + width, net->slope + row);
            close_gap(forms + width++, crease_net_row(net, row), gap);
        }
        if (l == net->layers)
            crease_net_set_outputs(&built, forms, width, NULL, NULL);
        else if (width > 0)
            crease_net_add_layer(&built, forms, slopes, width, NULL, NULL);
        crease_forms_free(forms, room);
        crease_rationals_free(slopes, room);
    }
    crease_net_swap(result, &built);
    crease_net_clear(&built);
}

void crease_net_tail(crease_net *result, const crease_net *net, slong layer)
{
    crease_signal_range inputs = crease_layer_signals(net, layer);
    for (slong l = layer + 1; l <= net->layers; l++)
        inputs.from = FLINT_MIN(inputs.from, crease_layer_signals(net, l).from);
    rebuild(result, net, layer, inputs.to - inputs.from, (crease_signal_range){0, inputs.from});
}

void crease_net_drop_signal(crease_net *result, const crease_net *net, slong signal)
{
    rebuild(result, net, 0, net->dim - (signal < net->dim),
            (crease_signal_range){signal, signal + 1});
}

void crease_form_get_weight(fmpq_t weight, const crease_form *form, slong signal)
{
    fmpq_zero(weight);
    if (signal < 0)
        fmpq_set(weight, form->bias);
    for (slong k = 0; k < form->length; k++)
        if (form->signal[k] == signal)
            fmpq_set(weight, form->weight + k);
}

void crease_form_set_weight(crease_form *form, slong signal, const fmpq_t weight)
{
    crease_form changed;
    crease_form_init(&changed);
    fmpq_set(changed.bias, signal < 0 ? weight : form->bias);
    for (slong k = 0; k < form->length && form->signal[k] < signal; k++)
        crease_form_push(&changed, form->signal[k], form->weight + k);
    if (signal >= 0)
        crease_form_push(&changed, signal, weight);
    for (slong k = 0; k < form->length; k++)
        if (form->signal[k] > signal)
            crease_form_push(&changed, form->signal[k], form->weight + k);
    crease_form_clear(form);
    *form = changed;
}

void crease_form_height(fmpq_t height, const crease_form *form)
{
    fmpq_t size;
    fmpq_init(size);
    fmpq_abs(height, form->bias);
    for (slong k = 0; k < form->length; k++) {
        fmpq_abs(size, form->weight + k);
        if (fmpq_cmp(size, height) > 0)
            fmpq_swap(height, size);
    }
    fmpq_clear(size);
}
