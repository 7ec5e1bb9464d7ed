/* Building, copying and evaluating the exact network. */
#include <crease/net.h>

#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "network/forms.h"

void crease_net_init(crease_net *net, slong dim)
{
    if (!net)
        return;
    *net = (crease_net){.dim = FLINT_MAX(dim, 0),
                        .first = crease_alloc(1, sizeof(slong)),
                        .origin = crease_alloc(1, sizeof(char *))};
}

void crease_net_clear(crease_net *net)
{
    if (!net || !net->origin)
        return;
    crease_forms_free(net->pre, net->neurons);
    crease_forms_free(net->out, net->outputs);
    crease_rationals_free(net->slope, net->neurons);
    for (slong l = 0; l <= net->layers; l++)
        flint_free(net->origin[l]);
    for (slong i = 0; i < net->note_count; i++)
        flint_free(net->notes[i].text);
    flint_free(net->first);
    flint_free(net->origin);
    flint_free(net->notes);
}

void crease_net_swap(crease_net *a, crease_net *b)
{
    if (!a || !b)
        return;
    crease_net held = *a;
    *a = *b;
    *b = held;
}

static crease_status check_forms(const crease_net *net, const crease_form *forms, slong count,
                                 crease_error *err)
{
    if (net->dim > CREASE_MAX_INPUTS)
        return crease_fail(err, CREASE_ELIMIT, "more than the limit of %d inputs",
                           CREASE_MAX_INPUTS);
    for (slong i = 0; i < count; i++) {
        if (!crease_form_is_valid(forms + i))
            return crease_fail(err, CREASE_EINPUT,
                               "row %ld has signals that do not increase, or a weight of 0", i + 1);
        if (forms[i].length > 0 && forms[i].signal[forms[i].length - 1] >= net->dim + net->neurons)
            return crease_fail(err, CREASE_ESHAPE, "row %ld reads a value that is not computed yet",
                               i + 1);
    }
    return CREASE_OK;
}

static char *copy_origin(const char *origin)
{
    return origin ? crease_format("%s", origin) : NULL;
}

static void *resized(void *items, slong count, size_t size)
{
    return flint_realloc(items, (size_t)count * size);
}

/* pre and slope may be the network's own, so they are copied before those move. */
static void append_layer(crease_net *net, const crease_form *pre, const fmpq *slope, slong width,
                         const char *origin)
{
    crease_form *forms = crease_forms_new(width);
    fmpq *slopes = crease_rationals_new(width);
    for (slong i = 0; i < width; i++) {
        crease_form_set(forms + i, pre + i);
        if (slope)
            fmpq_set(slopes + i, slope + i);
    }
    net->pre = resized(net->pre, net->neurons + width, sizeof(crease_form));
    net->slope = resized(net->slope, net->neurons + width, sizeof(fmpq));
    memcpy(net->pre + net->neurons, forms, (size_t)width * sizeof(crease_form));
    memcpy(net->slope + net->neurons, slopes, (size_t)width * sizeof(fmpq));
    flint_free(forms);
    flint_free(slopes);
    net->neurons += width;
    slong layer = net->layers++;
    net->first = resized(net->first, layer + 2, sizeof(slong));
    net->first[layer + 1] = net->neurons;
    net->origin = resized(net->origin, layer + 2, sizeof(char *));
    net->origin[layer + 1] = net->origin[layer];
    net->origin[layer] = copy_origin(origin);
}

crease_status crease_net_add_layer(crease_net *net, const crease_form *pre, const fmpq *slope,
                                   slong width, const char *origin, crease_error *err)
{
    if (width < 1)
        return crease_fail(err, CREASE_ESHAPE, "a layer has no neurons");
    CREASE_REQUIRE(net && pre, err);
    if (width > CREASE_MAX_NEURONS - net->neurons || net->layers == CREASE_MAX_LAYERS)
        return crease_fail(err, CREASE_ELIMIT, "more than the limit of %d neurons or %d layers",
                           CREASE_MAX_NEURONS, CREASE_MAX_LAYERS);
    crease_status status = check_forms(net, pre, width, err);
    if (status == CREASE_OK)
        append_layer(net, pre, slope, width, origin);
    return status;
}

crease_status crease_net_set_outputs(crease_net *net, const crease_form *out, slong count,
                                     const char *origin, crease_error *err)
{
    CREASE_REQUIRE(net && count >= 0 && (out || count == 0), err);
    if (count > CREASE_MAX_NEURONS)
        return crease_fail(err, CREASE_ELIMIT, "more than the limit of %d outputs",
                           CREASE_MAX_NEURONS);
    crease_status status = check_forms(net, out, count, err);
    if (status != CREASE_OK)
        return status;
    crease_form *copies = crease_forms_new(count);
    for (slong i = 0; i < count; i++)
        crease_form_set(copies + i, out + i);
    char *label = copy_origin(origin);
    crease_forms_free(net->out, net->outputs);
    flint_free(net->origin[net->layers]);
    net->out = copies;
    net->outputs = count;
    net->origin[net->layers] = label;
    return CREASE_OK;
}

void crease_net_note(crease_net *net, crease_note_kind kind, const char *format, ...)
{
    if (!net || !format || (unsigned)kind > CREASE_NOTE_ROUNDED)
        return;
    va_list arguments;
    va_start(arguments, format);
    char *text = crease_vformat(format, arguments);
    va_end(arguments);
    for (slong i = 0; i < net->note_count; i++)
        if (net->notes[i].kind == kind && strcmp(net->notes[i].text, text) == 0) {
            flint_free(text);
            return;
        }
    net->notes = resized(net->notes, net->note_count + 1, sizeof(crease_note));
    net->notes[net->note_count++] = (crease_note){kind, text};
}

slong crease_net_width(const crease_net *net, slong layer)
{
    return net && layer >= 0 && layer < net->layers ? net->first[layer + 1] - net->first[layer] : 0;
}

slong crease_net_layer_of(const crease_net *net, slong neuron)
{
    if (!net || neuron < 0 || neuron >= net->neurons)
        return -1;
    slong low = 0, high = net->layers;
    while (high - low > 1) {
        slong middle = (low + high) / 2;
        if (net->first[middle] <= neuron)
            low = middle;
        else
            high = middle;
    }
    return low;
}

void crease_net_prefix(crease_net *result, const crease_net *net, slong neurons)
{
    if (!result || !net)
        return;
    neurons = FLINT_MIN(neurons, net->neurons);
    crease_net prefix;
    crease_net_init(&prefix, net->dim);
    for (slong l = 0; prefix.neurons < neurons; l++) {
        slong start = net->first[l], width = FLINT_MIN(net->first[l + 1], neurons) - start;
        append_layer(&prefix, net->pre + start, net->slope + start, width, net->origin[l]);
    }
    for (slong i = 0; i < net->note_count; i++)
        crease_net_note(&prefix, net->notes[i].kind, "%s", net->notes[i].text);
    crease_net_swap(result, &prefix);
    crease_net_clear(&prefix);
}

void crease_net_copy(crease_net *result, const crease_net *net)
{
    if (!result || !net || result == net)
        return;
    crease_net_prefix(result, net, net->neurons);
    crease_net_set_outputs(result, net->out, net->outputs, net->origin[net->layers], NULL);
}

crease_status crease_net_with_output(crease_net *result, const crease_net *net, crease_error *err)
{
    CREASE_REQUIRE(result && net, err);
    slong count = net->outputs;
    crease_net cut;
    crease_net_init(&cut, 0);
    crease_net_prefix(&cut, net, net->neurons);
    fmpq *ones = crease_rationals_new(count);
    crease_form *identity = crease_forms_new(count);
    for (slong i = 0; i < count; i++) {
        fmpq_one(ones + i);
        crease_form_push(identity + i, net->dim + net->neurons + i, ones + i);
    }
    crease_status status = CREASE_OK;
    if (count > 0)
        status = crease_net_add_layer(&cut, net->out, ones, count, net->origin[net->layers], err);
    if (status == CREASE_OK)
        status = crease_net_set_outputs(&cut, identity, count, NULL, err);
    if (status == CREASE_OK)
        crease_net_swap(result, &cut);
    crease_forms_free(identity, count);
    crease_rationals_free(ones, count);
    crease_net_clear(&cut);
    return status;
}

const char *crease_note_kind_name(crease_note_kind kind)
{
    static const char *const names[] = {"assumed", "dropped", "rounded"};
    return (unsigned)kind <= CREASE_NOTE_ROUNDED ? names[kind] : "unknown";
}

char *crease_signs_text(const int8_t *signs, slong count)
{
    char *text = crease_alloc(count + 1, 1);
    for (slong i = 0; signs && i < count; i++)
        text[i] = "-0+"[(signs[i] >= 0) + (signs[i] > 0)];
    return text;
}
