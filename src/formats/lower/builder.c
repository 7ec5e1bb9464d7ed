/* The builder, its allowances, and the tensors that it starts and ends with. */
#include "formats/lower/entries.h"

#include <assert.h>

#include "base/fail.h"

/* Generous sizes for what malloc and GMP keep beside the data, and for a product being sorted. */
enum { BLOCK_BYTES = 32, BIG_INTEGER_BYTES = 64, PRODUCT_BYTES = 48 };

void crease_builder_init(crease_builder *builder)
{
    *builder = (crease_builder){
        .bytes_left = CREASE_LOWER_MAX_BYTES, .steps_left = CREASE_LOWER_MAX_STEPS, .samples = 1};
    crease_net_init(&builder->net, 0);
}

void crease_builder_clear(crease_builder *builder)
{
    crease_net_clear(&builder->net);
}

crease_status crease_builder_spend(crease_builder *builder, slong bytes, slong steps,
                                   crease_error *err)
{
    if (bytes > builder->bytes_left)
        return crease_fail(err, CREASE_ELIMIT,
                           "the model's exact tensors are past the limit of %ld MiB",
                           CREASE_LOWER_MAX_BYTES >> 20);
    if (steps > builder->steps_left)
        return crease_fail(err, CREASE_ELIMIT,
                           "composing the model's layers is past the limit of %ld steps",
                           CREASE_LOWER_MAX_STEPS);
    builder->bytes_left -= bytes;
    builder->steps_left -= steps;
    return CREASE_OK;
}

void crease_value_clear(crease_value *value)
{
    crease_forms_free(value->at, value->size);
    *value = (crease_value){0};
}

static slong longer_part(const fmpq_t number)
{
    return (slong)FLINT_MAX(fmpz_bits(fmpq_numref(number)), fmpz_bits(fmpq_denref(number)));
}

slong crease_number_bytes(const fmpq_t number)
{
    slong bits = longer_part(number);
    return (slong)sizeof(fmpq) + (bits > FLINT_BITS - 2 ? 2 * (BIG_INTEGER_BYTES + bits / 8) : 0);
}

/* The memory of an entry beyond its place in a tensor. */
static slong entry_bytes(const crease_form *entry)
{
    slong bytes = crease_number_bytes(entry->bias) - (slong)sizeof(fmpq);
    if (entry->capacity > 0)
        bytes += BLOCK_BYTES + entry->capacity * (slong)sizeof(slong) +
                 (entry->capacity - entry->length) * (slong)sizeof(fmpq);
    for (slong k = 0; k < entry->length; k++)
        bytes += crease_number_bytes(entry->weight + k);
    return bytes;
}

slong crease_value_bytes(const crease_value *value)
{
    slong bytes = value->size * (slong)sizeof(crease_form);
    for (slong i = 0; i < value->size; i++)
        bytes += entry_bytes(value->at + i);
    return bytes;
}

void crease_value_release(crease_value *value, crease_builder *builder)
{
    builder->bytes_left += crease_value_bytes(value);
    crease_value_clear(value);
}

crease_status crease_value_deliver(crease_value *result, crease_builder *builder,
                                   crease_value *made, crease_status status)
{
    if (status != CREASE_OK) {
        crease_value_clear(made);
        return status;
    }
    crease_value_release(result, builder);
    *result = *made;
    return CREASE_OK;
}

crease_status crease_entry_pay(crease_builder *builder, const crease_form *entry, slong steps,
                               crease_error *err)
{
    slong bits = longer_part(entry->bias);
    for (slong k = 0; k < entry->length; k++)
        bits = FLINT_MAX(bits, longer_part(entry->weight + k));
    if (bits > CREASE_LOWER_MAX_BITS)
        return crease_fail(err, CREASE_ELIMIT, "a composed weight is past the limit of %ld bits",
                           CREASE_LOWER_MAX_BITS);
    return crease_builder_spend(builder, entry_bytes(entry),
                                entry->length + steps * (bits / FLINT_BITS), err);
}

bool crease_entry_equal(const crease_form *a, const crease_form *b)
{
    bool equal = a->length == b->length && fmpq_equal(a->bias, b->bias);
    for (slong k = 0; equal && k < a->length; k++)
        equal = a->signal[k] == b->signal[k] && fmpq_equal(a->weight + k, b->weight + k);
    return equal;
}

crease_status crease_entry_copy(crease_form *entry, crease_builder *builder,
                                const crease_form *from, crease_error *err)
{
    crease_form_set(entry, from);
    return crease_entry_pay(builder, entry, 0, err);
}

crease_status crease_entry_combine(crease_form *entry, crease_builder *builder, crease_form *row,
                                   const crease_form *values, crease_error *err)
{
    slong steps = row->length;
    for (slong k = 0; k < row->length; k++)
        steps += values[row->signal[k]].length;
    slong scratch = steps * PRODUCT_BYTES;
    crease_status status = crease_builder_spend(builder, scratch, steps, err);
    if (status == CREASE_OK) {
        builder->bytes_left += scratch;
        /* Unlike the sum, its copy has no spare room. */
        crease_form sum;
        crease_form_init(&sum);
        crease_form_substitute(&sum, row, values);
        crease_form_set(entry, &sum);
        crease_form_clear(&sum);
        status = crease_entry_pay(builder, entry, steps, err);
    }
    while (row->length > 0)
        fmpq_clear(row->weight + --row->length);
    fmpq_zero(row->bias);
    return status;
}

crease_status crease_lower_constant(crease_value *result, crease_builder *builder, crease_dims dims,
                                    const fmpq *entries, crease_error *err)
{
    crease_value made = {.dims = dims};
    crease_status status = crease_dims_size(&made.size, dims, err);
    if (status == CREASE_OK)
        status =
            crease_builder_spend(builder, made.size * (slong)sizeof(crease_form), made.size, err);
    if (status != CREASE_OK)
        return status;
    made.at = crease_forms_new(made.size);
    for (slong i = 0; entries && status == CREASE_OK && i < made.size; i++) {
        fmpq_set(made.at[i].bias, entries + i);
        status = crease_entry_pay(builder, made.at + i, 0, err);
    }
    return crease_value_deliver(result, builder, &made, status);
}

crease_status crease_lower_signals(crease_value *result, crease_builder *builder, crease_dims dims,
                                   slong first, crease_error *err)
{
    const fmpq one = {1, 1};
    crease_value made = {0};
    crease_status status = crease_lower_constant(&made, builder, dims, NULL, err);
    made.variable = true;
    for (slong i = 0; status == CREASE_OK && i < made.size; i++) {
        crease_form_push(made.at + i, first + i, &one);
        status = crease_entry_pay(builder, made.at + i, 0, err);
    }
    return crease_value_deliver(result, builder, &made, status);
}

crease_status crease_lower_input(crease_value *result, crease_builder *builder, crease_dims dims,
                                 crease_error *err)
{
    assert(builder->net.neurons == 0);
    slong size, first = builder->net.dim;
    crease_status status = crease_dims_size(&size, dims, err);
    if (status != CREASE_OK)
        return status;
    if (size == 0)
        return crease_fail(err, CREASE_ESHAPE, "the input is empty");
    if (size > CREASE_MAX_INPUTS - first)
        return crease_fail(err, CREASE_ELIMIT, "more than the limit of %d inputs",
                           CREASE_MAX_INPUTS);
    builder->net.dim += size;
    return crease_lower_signals(result, builder, dims, first, err);
}

crease_status crease_lower_finish(crease_net *net, crease_builder *builder, const crease_value *x,
                                  const char *origin, crease_error *err)
{
    if (!x->variable || x->size == 0)
        return crease_fail(err, CREASE_ESHAPE, "the model computes no output from an input");
    crease_status status = crease_builder_spend(builder, crease_value_bytes(x), 0, err);
    if (status == CREASE_OK)
        status = crease_net_set_outputs(&builder->net, x->at, x->size, origin, err);
    if (status == CREASE_OK)
        crease_net_swap(net, &builder->net);
    return status;
}
