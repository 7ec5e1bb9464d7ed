#include "formats/tensors/state.h"

#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"

void crease_state_clear(crease_state *state)
{
    for (slong i = 0; i < state->count; i++)
        flint_free(state->entries[i].name);
    flint_free(state->entries);
}

crease_status crease_state_add(crease_state *state, const char *name, const crease_array *array,
                               crease_error *err)
{
    if (state->count == CREASE_MAX_TENSORS)
        return crease_fail(err, CREASE_ELIMIT, "more than the limit of %d tensors",
                           CREASE_MAX_TENSORS);
    state->entries =
        crease_reserve(state->entries, &state->capacity, state->count + 1, sizeof(crease_entry));
    state->entries[state->count++] = (crease_entry){crease_format("%s", name), *array};
    return CREASE_OK;
}

static const crease_array *find(const crease_state *state, slong module, const char *part)
{
    char name[40];
    sprintf(name, "%ld.%s", module, part);
    for (slong i = 0; i < state->count; i++)
        if (strcmp(state->entries[i].name, name) == 0)
            return &state->entries[i].array;
    return NULL;
}

static crease_status add_layer(crease_net *net, const crease_array *weight,
                               const crease_array *bias, const fmpq *slope, bool last,
                               crease_error *err)
{
    slong rows = weight->shape[0], columns = weight->shape[1];
    slong first = net->layers ? net->dim + net->first[net->layers - 1] : 0;
    if (weight->rank != 2 || !weight->count || first + columns != net->dim + net->neurons ||
        (bias && bias->count != rows))
        return crease_fail(err, CREASE_ESHAPE, "the shapes do not chain");
    crease_form *forms = crease_forms_new(rows);
    fmpq *slopes = crease_rationals_new(rows + 1), *value = slopes + rows;
    bool finite = true;
    for (slong i = 0; i < rows; i++) {
        for (slong j = 0; j < columns; j++) {
            finite &= crease_array_get(value, weight, i * columns + j);
            crease_form_push(forms + i, first + j, value);
        }
        finite &= !bias || crease_array_get(forms[i].bias, bias, i);
        if (slope)
            fmpq_set(slopes + i, slope);
    }
    crease_status status = !finite ? crease_fail(err, CREASE_EINPUT, "a weight is not finite")
                           : last  ? crease_net_set_outputs(net, forms, rows, NULL, err)
                                   : crease_net_add_layer(net, forms, slopes, rows, NULL, err);
    crease_forms_free(forms, rows);
    crease_rationals_free(slopes, rows + 1);
    return status;
}

crease_status crease_state_to_net(crease_net *net, const crease_state *state,
                                  const crease_read_options *options, crease_error *err)
{
    const crease_array *weight = find(state, 0, "weight");
    crease_net result;
    crease_net_init(&result, weight ? weight->shape[1] : 0);
    crease_status status = CREASE_OK;
    slong used = 0;
    for (slong module = 0; weight && status == CREASE_OK; module += 2) {
        const crease_array *bias = find(state, module, "bias");
        const crease_array *next = find(state, module + 2, "weight");
        status = add_layer(&result, weight, bias, options->slope, !next, err);
        used += 1 + (bias != NULL);
        weight = next;
    }
    if (status == CREASE_OK && (used == 0 || used < state->count))
        status = crease_fail(err, CREASE_EUNSUPPORTED, "not the state of a plain Sequential");
    if (status == CREASE_OK)
        crease_net_swap(net, &result);
    crease_net_clear(&result);
    return status;
}
