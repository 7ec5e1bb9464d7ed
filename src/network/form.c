/* Sparse affine forms. */
#include "network/forms.h"

#include <stdlib.h>

#include "base/memory.h"

void crease_form_init(crease_form *form)
{
    if (!form)
        return;
    *form = (crease_form){0};
    fmpq_init(form->bias);
}

void crease_form_clear(crease_form *form)
{
    if (!form)
        return;
    crease_rationals_free(form->weight, form->length);
    flint_free(form->signal);
    fmpq_clear(form->bias);
}

crease_form *crease_forms_new(slong count)
{
    crease_form *forms = crease_alloc(count, sizeof(crease_form));
    for (slong i = 0; i < count; i++)
        crease_form_init(forms + i);
    return forms;
}

void crease_forms_free(crease_form *forms, slong count)
{
    for (slong i = 0; forms && i < count; i++)
        crease_form_clear(forms + i);
    flint_free(forms);
}

static void reserve_terms(crease_form *form, slong needed)
{
    slong capacity = form->capacity;
    form->signal = crease_reserve(form->signal, &capacity, needed, sizeof(slong));
    form->weight = crease_reserve(form->weight, &form->capacity, needed, sizeof(fmpq));
}

bool crease_form_is_valid(const crease_form *form)
{
    for (slong k = 0; form && k < form->length; k++)
        if (form->signal[k] <= (k ? form->signal[k - 1] : -1) || fmpq_is_zero(form->weight + k))
            return false;
    return form != NULL;
}

void crease_form_push(crease_form *form, slong signal, const fmpq_t weight)
{
    if (!form || !weight || fmpq_is_zero(weight))
        return;
    fmpq copy = {0, 1}; /* weight may be one of the form's, which are about to move */
    fmpq_set(&copy, weight);
    reserve_terms(form, form->length + 1);
    form->signal[form->length] = signal;
    form->weight[form->length++] = copy;
}

void crease_form_push_signal(crease_form *form, slong signal)
{
    crease_form_push(form, signal, &(fmpq){1, 1});
}

void crease_form_scale(crease_form *form, const fmpq_t factor)
{
    fmpq_mul(form->bias, form->bias, factor);
    for (slong k = 0; k < form->length; k++)
        fmpq_mul(form->weight + k, form->weight + k, factor);
    if (fmpq_is_zero(factor)) {
        crease_form_clear(form);
        crease_form_init(form);
    }
}

void crease_form_add(crease_form *result, const crease_form *a, int sign, const crease_form *b)
{
    const crease_form terms[] = {*a, *b};
    const crease_form sum = {.length = 2,
                             .signal = (slong[]){0, 1},
                             .weight = (fmpq[]){{1, 1}, {sign, 1}},
                             .bias = {{0, 1}}};
    crease_form_substitute(result, &sum, terms);
}

void crease_form_set(crease_form *form, const crease_form *from)
{
    if (!form || !from || form == from)
        return;
    crease_form_clear(form);
    crease_form_init(form);
    if (from->length > 0)
        reserve_terms(form, from->length);
    for (slong k = 0; k < from->length; k++)
        crease_form_push(form, from->signal[k], from->weight + k);
    fmpq_set(form->bias, from->bias);
}

typedef struct {
    slong signal;
    const fmpq *outer, *inner;
} product;

static int by_signal(const void *a, const void *b)
{
    slong x = ((const product *)a)->signal, y = ((const product *)b)->signal;
    return (x > y) - (x < y);
}

static bool is_readable(const crease_form *form, const void *signals)
{
    return form && (form->length == 0 || (signals && form->signal[0] >= 0));
}

void crease_form_substitute(crease_form *result, const crease_form *form, const crease_form *values)
{
    if (!result || !is_readable(form, values))
        return;
    crease_form sum;
    crease_form_init(&sum);
    fmpq_set(sum.bias, form->bias);

    slong count = 0;
    for (slong k = 0; k < form->length; k++)
        count += values[form->signal[k]].length;
    product *products = crease_alloc(count, sizeof(product)), *next = products;
    for (slong k = 0; k < form->length; k++) {
        const crease_form *value = values + form->signal[k];
        fmpq_addmul(sum.bias, form->weight + k, value->bias);
        for (slong j = 0; j < value->length; j++)
            *next++ = (product){value->signal[j], form->weight + k, value->weight + j};
    }
    qsort(products, (size_t)count, sizeof(product), by_signal);

    fmpq_t weight;
    fmpq_init(weight);
    for (slong i = 0; i < count; i++) {
        fmpq_addmul(weight, products[i].outer, products[i].inner);
        if (i + 1 == count || products[i + 1].signal != products[i].signal) {
            crease_form_push(&sum, products[i].signal, weight);
            fmpq_zero(weight);
        }
    }
    fmpq_clear(weight);
    flint_free(products);
    crease_form_clear(result);
    *result = sum;
}

void crease_form_eval(fmpq_t value, const crease_form *form, const fmpq *signals)
{
    if (!value || !is_readable(form, signals))
        return;
    fmpq_set(value, form->bias);
    for (slong k = 0; k < form->length; k++)
        if (!fmpq_is_zero(signals + form->signal[k]))
            fmpq_addmul(value, form->weight + k, signals + form->signal[k]);
}
