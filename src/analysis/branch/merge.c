#include "analysis/branch/merge.h"

#include "base/memory.h"
#include "base/rng.h"
#include "base/table.h"
#include "network/forms.h"

typedef struct {
    slong dim, count;
    crease_form *pre; /* of the neurons so far, in the joint signals */
    fmpq *slope;
    bool *second;
    crease_table hashes;
    slong *first_with; /* for each hash, a neuron */
} joint;

static uint64_t hash_number(uint64_t hash, const fmpq_t value)
{
    const ulong prime = UWORD(0xFFFFFFFB);
    return crease_mix(hash + (fmpz_fdiv_ui(fmpq_numref(value), prime) << 16 << 16) +
                      fmpz_fdiv_ui(fmpq_denref(value), prime));
}

/* The same for all positive multiples of a form that is not constant. */
static uint64_t hash_neuron(const crease_form *form, const fmpq_t slope)
{
    fmpq_t ratio;
    fmpq_init(ratio);
    uint64_t hash = hash_number(fmpq_sgn(form->weight) > 0, slope);
    for (slong k = 0; k < form->length; k++) {
        fmpq_div(ratio, k ? form->weight + k : form->bias, form->weight);
        hash = hash_number(hash + (uint64_t)form->signal[k], ratio);
    }
    fmpq_clear(ratio);
    return hash;
}

/* Whether form is a positive multiple of other, by `factor`. Neither is constant. */
static bool is_multiple(fmpq_t factor, const crease_form *form, const crease_form *other)
{
    crease_form rest;
    crease_form_init(&rest);
    fmpq_div(factor, form->weight, other->weight);
    crease_form_set(&rest, other);
    crease_form_scale(&rest, factor);
    crease_form_add(&rest, &rest, -1, form);
    const bool same = fmpq_sgn(factor) > 0 && rest.length == 0 && fmpq_is_zero(rest.bias);
    crease_form_clear(&rest);
    return same;
}

/* Sets value, which is 0, to the neuron's output in the joint signals. A collision of hashes only
 * leaves two neurons apart. */
static void place_neuron(crease_form *value, joint *self, const crease_net *net, slong i,
                         const crease_form *signals)
{
    crease_form *pre = self->pre + self->count;
    const fmpq *slope = net->slope + i;
    crease_form_substitute(pre, net->pre + i, signals);
    if (pre->length == 0) {
        fmpq_set(value->bias, pre->bias);
        if (fmpq_sgn(pre->bias) < 0)
            fmpq_mul(value->bias, value->bias, slope);
        return;
    }
    const uint64_t hash = hash_neuron(pre, slope);
    const slong known = self->hashes.count, number = crease_table_insert(&self->hashes, &hash);
    if (number == known)
        self->first_with[number] = self->count;
    const slong twin = self->first_with[number];
    fmpq_t factor;
    fmpq_init(factor);
    if (number < known && fmpq_equal(slope, self->slope + twin) &&
        is_multiple(factor, pre, self->pre + twin)) {
        crease_form_push(value, self->dim + twin, factor);
    } else {
        fmpq_set(self->slope + self->count, slope);
        crease_form_push_signal(value, self->dim + self->count++);
    }
    fmpq_clear(factor);
}

static void mark_read(bool *read, const crease_form *form)
{
    for (slong k = 0; k < form->length; k++)
        read[form->signal[k]] = true;
}

static void renumber(crease_form *form, const slong *number)
{
    for (slong k = 0; k < form->length; k++)
        form->signal[k] = number[form->signal[k]];
}

/* Makes the network of the neurons that the outputs need. Layer l ends before neuron ends[l]. */
static crease_status keep_needed(crease_net *result, joint *self, const slong *ends, slong layers,
                                 crease_form *out, slong outputs, crease_error *err)
{
    const slong dim = self->dim;
    bool *read = crease_alloc(dim + self->count, sizeof(bool));
    slong *number = crease_alloc(dim + self->count, sizeof(slong)), kept = 0;
    for (slong k = 0; k < outputs; k++)
        mark_read(read, out + k);
    for (slong i = self->count - 1; i >= 0; i--)
        if (read[dim + i])
            mark_read(read, self->pre + i);
    for (slong j = 0; j < dim; j++)
        number[j] = j;
    crease_status status = CREASE_OK;
    for (slong l = 0, i = 0; l < layers && status == CREASE_OK; l++) {
        const slong first = kept;
        for (; i < ends[l]; i++) {
            if (!read[dim + i])
                continue;
            renumber(self->pre + i, number);
            crease_form_set(self->pre + kept, self->pre + i);
            fmpq_set(self->slope + kept, self->slope + i);
            self->second[kept] = self->second[i];
            number[dim + i] = dim + kept++;
        }
        if (kept > first)
            status = crease_net_add_layer(result, self->pre + first, self->slope + first,
                                          kept - first, NULL, err);
    }
    for (slong k = 0; k < outputs; k++)
        renumber(out + k, number);
    flint_free(read);
    flint_free(number);
    return status == CREASE_OK ? crease_net_set_outputs(result, out, outputs, NULL, err) : status;
}

crease_status crease_net_subtract(crease_net *result, bool *second, const crease_net *a,
                                  const crease_net *b, crease_error *err)
{
    const crease_net *nets[] = {a, b};
    const slong room = a->neurons + b->neurons, layers = FLINT_MAX(a->layers, b->layers);
    joint self = {.dim = a->dim,
                  .pre = crease_forms_new(room),
                  .slope = crease_rationals_new(room),
                  .second = second,
                  .first_with = crease_alloc(room, sizeof(slong))};
    crease_table_init(&self.hashes, 1);
    crease_form *signals[2], *out = crease_forms_new(a->outputs + 1), *other = out + a->outputs;
    for (int n = 0; n < 2; n++) {
        signals[n] = crease_forms_new(self.dim + nets[n]->neurons);
        for (slong j = 0; j < self.dim; j++)
            crease_form_push_signal(signals[n] + j, j);
    }
    slong *ends = crease_alloc(layers, sizeof(slong));
    for (slong l = 0; l < layers; ends[l++] = self.count)
        for (int n = 0; n < 2; n++)
            for (slong k = 0; k < crease_net_width(nets[n], l); k++) {
                const slong i = nets[n]->first[l] + k;
                second[self.count] = n == 1;
                place_neuron(signals[n] + self.dim + i, &self, nets[n], i, signals[n]);
            }
    for (slong k = 0; k < a->outputs; k++) {
        crease_form_substitute(out + k, a->out + k, signals[0]);
        crease_form_substitute(other, b->out + k, signals[1]);
        crease_form_add(out + k, out + k, -1, other);
    }
    crease_net made;
    crease_net_init(&made, self.dim);
    const crease_status status = keep_needed(&made, &self, ends, layers, out, a->outputs, err);
    if (status == CREASE_OK)
        crease_net_swap(result, &made);
    crease_net_clear(&made);
    for (int n = 0; n < 2; n++)
        crease_forms_free(signals[n], self.dim + nets[n]->neurons);
    crease_forms_free(out, a->outputs + 1);
    crease_forms_free(self.pre, room);
    crease_rationals_free(self.slope, room);
    crease_table_clear(&self.hashes);
    flint_free(self.first_with);
    flint_free(ends);
    return status;
}
