#include "analysis/branch/twins.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "network/forms.h"

#define LEAST_COSINE 0.9
#define MAX_PRODUCTS 0x1p30 /* to compare all the neurons of a layer */

/* The bias and the weights on signals that are not gaps, scaled to length 1. */
typedef struct {
    slong length;
    double bias, *weights;
} direction;

typedef struct {
    const crease_net *net;
    const bool *second;
    crease_net *result;
    crease_form *signals; /* net's, with a twin and a gap in place of each neuron that has them */
    crease_gap *gaps;
    double *dense; /* for each of net's signals; zero between uses */
} matcher;

static direction direction_of(const crease_form *form, slong signals)
{
    direction made = {0, crease_number_get_double(form->bias),
                      crease_alloc(form->length, sizeof(double))};
    double size = fabs(made.bias);
    for (; made.length < form->length && form->signal[made.length] < signals; made.length++) {
        made.weights[made.length] = crease_number_get_double(form->weight + made.length);
        size = hypot(size, made.weights[made.length]);
    }
    made.bias /= size;
    for (slong k = 0; k < made.length; k++)
        made.weights[k] /= size;
    return made;
}

/* The place in the layer of the neuron most like the one at place `own`, or -1. */
static slong closest(const matcher *self, slong layer, const crease_form *forms,
                     const direction *directions, slong own)
{
    const slong first = self->net->first[layer];
    for (slong k = 0; k < directions[own].length; k++)
        self->dense[forms[own].signal[k]] = directions[own].weights[k];
    double best = LEAST_COSINE;
    slong found = -1;
    for (slong i = 0; i < crease_net_width(self->net, layer); i++) {
        if (self->second[first + i] ||
            !fmpq_equal(self->net->slope + first + i, self->net->slope + first + own))
            continue;
        double cosine = directions[i].bias * directions[own].bias;
        for (slong k = 0; k < directions[i].length; k++)
            cosine += directions[i].weights[k] * self->dense[forms[i].signal[k]];
        found = cosine > best ? i : found;
        best = cosine > best ? cosine : best;
    }
    for (slong k = 0; k < directions[own].length; k++)
        self->dense[forms[own].signal[k]] = 0;
    return found;
}

static int by_size(const void *a, const void *b)
{
    return fmpq_cmp(a, b);
}

/* The median ratio of their weights, which is a rescaled copy's factor even if a few have changed.
 * Returns whether it is positive. */
static bool find_factor(fmpq_t factor, const crease_form *form, const crease_form *twin)
{
    fmpq *ratios = crease_rationals_new(form->length);
    slong count = 0;
    for (slong k = 0, t = 0; k < form->length; k++) {
        while (t < twin->length && twin->signal[t] < form->signal[k])
            t++;
        if (t < twin->length && twin->signal[t] == form->signal[k])
            fmpq_div(ratios + count++, form->weight + k, twin->weight + t);
    }
    qsort(ratios, (size_t)count, sizeof(fmpq), by_size);
    if (count > 0)
        fmpq_set(factor, ratios + count / 2);
    crease_rationals_free(ratios, form->length);
    return count > 0 && fmpq_sgn(factor) > 0;
}

/* Neuron b is factor times the sum of its twin a and the gap, whose own input is z_b / factor -
 * z_a.
 */
static void add_gap(crease_form *pre, const matcher *self, slong number, crease_gap gap,
                    const crease_form *forms, fmpq_t factor)
{
    const slong dim = self->net->dim;
    const slong first = self->net->first[crease_net_layer_of(self->net, gap.neurons[0])];
    crease_form *signal = self->signals + dim + gap.neurons[1];
    crease_form_clear(signal);
    crease_form_init(signal);
    crease_form_push(signal, dim + gap.neurons[0], factor);
    crease_form_push(signal, dim + number, factor);
    fmpq_inv(factor, factor);
    crease_form_set(pre, forms + (gap.neurons[1] - first));
    crease_form_scale(pre, factor);
    crease_form_add(pre, pre, -1, forms + (gap.neurons[0] - first));
    self->gaps[number - self->net->neurons] = gap;
}

static crease_status match_layer(const matcher *self, slong layer)
{
    const crease_net *net = self->net;
    const slong first = net->first[layer], width = crease_net_width(net, layer);
    crease_form *forms = crease_forms_new(2 * width), *pre = forms + width;
    fmpq *slopes = crease_rationals_new(width + 1), *factor = slopes + width;
    direction *directions = crease_alloc(width, sizeof(direction));
    double products = 0;
    for (slong i = 0; i < width; i++) {
        crease_form_substitute(forms + i, net->pre + first + i, self->signals);
        directions[i] = direction_of(forms + i, net->dim + net->neurons);
        products += (double)(directions[i].length + 1) * (double)width;
    }
    slong count = 0;
    for (slong i = 0; products <= MAX_PRODUCTS && i < width; i++) {
        const slong twin =
            self->second[first + i] ? closest(self, layer, forms, directions, i) : -1;
        if (twin < 0 || !find_factor(factor, forms + i, forms + twin))
            continue;
        add_gap(pre + count, self, self->result->neurons + count,
                (crease_gap){{first + twin, first + i}}, forms, factor);
        fmpq_set(slopes + count++, net->slope + first + i);
    }
    const crease_status status =
        count > 0 ? crease_net_add_layer(self->result, pre, slopes, count, NULL, NULL) : CREASE_OK;
    for (slong i = 0; i < width; i++)
        flint_free(directions[i].weights);
    flint_free(directions);
    crease_forms_free(forms, 2 * width);
    crease_rationals_free(slopes, width + 1);
    return status;
}

crease_gap *crease_find_twins(crease_net *result, const crease_net *net, const bool *second)
{
    const slong count = net->dim + net->neurons;
    const matcher self = {net,
                          second,
                          result,
                          crease_forms_new(count),
                          crease_alloc(net->neurons, sizeof(crease_gap)),
                          crease_alloc(count, sizeof(double))};
    crease_net_prefix(result, net, net->neurons);
    for (slong s = 0; s < count; s++)
        crease_form_push_signal(self.signals + s, s);
    crease_status status = CREASE_OK;
    for (slong l = 0; l < net->layers && status == CREASE_OK; l++)
        status = match_layer(&self, l);
    crease_form *out = crease_forms_new(net->outputs);
    for (slong k = 0; k < net->outputs; k++)
        crease_form_substitute(out + k, net->out + k, self.signals);
    if (status == CREASE_OK)
        status = crease_net_set_outputs(result, out, net->outputs, NULL, NULL);
    crease_forms_free(out, net->outputs);
    crease_forms_free(self.signals, count);
    flint_free(self.dense);
    if (status == CREASE_OK && result->neurons > net->neurons)
        return self.gaps;
    flint_free(self.gaps);
    return NULL;
}
