/* Recognising a network that is several copies of one, side by side. */
#include "formats/lower/entries.h"

#include "base/memory.h"

/* The inputs, each layer and the outputs are cut into equal runs, one for each sample. Signal s
 * belongs to sample[s], and is signal local[s] of that sample's own network. */
typedef struct {
    slong samples;
    slong *sample, *local;
} division;

static bool divide_signals(division *parts, slong first, slong count)
{
    if (count % parts->samples)
        return false;
    slong each = count / parts->samples;
    for (slong i = 0; i < count; i++) {
        parts->sample[first + i] = i / each;
        parts->local[first + i] = first / parts->samples + i % each;
    }
    return true;
}

/* Returns false if form reads another sample. */
static bool localise(crease_form *result, const crease_form *form, const division *parts,
                     slong sample)
{
    crease_form_clear(result);
    crease_form_init(result);
    fmpq_set(result->bias, form->bias);
    for (slong k = 0; k < form->length; k++) {
        if (parts->sample[form->signal[k]] != sample)
            return false;
        crease_form_push(result, parts->local[form->signal[k]], form->weight + k);
    }
    return true;
}

/* Sets `one` to the forms of the first sample, and returns whether all samples have the same. */
static bool one_sample(crease_form *one, const crease_form *forms, const fmpq *slopes, slong each,
                       const division *parts)
{
    crease_form other;
    crease_form_init(&other);
    bool alike = true;
    for (slong i = 0; alike && i < each; i++)
        alike = localise(one + i, forms + i, parts, 0);
    for (slong i = each; alike && i < each * parts->samples; i++)
        alike = localise(&other, forms + i, parts, i / each) &&
                crease_entry_equal(&other, one + i % each) &&
                (!slopes || fmpq_equal(slopes + i, slopes + i % each));
    crease_form_clear(&other);
    return alike;
}

/* Layer `net->layers` stands for the outputs. */
static bool copy_layer(crease_net *single, const crease_net *net, slong layer, division *parts)
{
    bool hidden = layer < net->layers;
    slong first = net->first[layer], count = hidden ? crease_net_width(net, layer) : net->outputs;
    if (hidden ? !divide_signals(parts, net->dim + first, count) : count % parts->samples != 0)
        return false;
    slong each = count / parts->samples;
    const fmpq *slopes = hidden ? net->slope + first : NULL;
    const char *origin = net->origin[layer];
    crease_form *one = crease_forms_new(each);
    bool alike = one_sample(one, hidden ? net->pre + first : net->out, slopes, each, parts) &&
                 (hidden ? crease_net_add_layer(single, one, slopes, each, origin, NULL)
                         : crease_net_set_outputs(single, one, each, origin, NULL)) == CREASE_OK;
    crease_forms_free(one, each);
    return alike;
}

bool crease_lower_unbatch(crease_net *net, slong samples)
{
    slong signals = net->dim + net->neurons;
    slong *room = crease_alloc(2 * signals, sizeof(slong));
    division parts = {samples, room, room + signals};
    crease_net single;
    crease_net_init(&single, net->dim / samples);
    bool alike = divide_signals(&parts, 0, net->dim);
    for (slong layer = 0; alike && layer <= net->layers; layer++)
        alike = copy_layer(&single, net, layer, &parts);
    for (slong i = 0; alike && i < net->note_count; i++)
        crease_net_note(&single, net->notes[i].kind, "%s", net->notes[i].text);
    if (alike)
        crease_net_swap(net, &single);
    crease_net_clear(&single);
    flint_free(room);
    return alike;
}
