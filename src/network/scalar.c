#include <crease/scalar.h>

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/fail.h"
#include "base/memory.h"
#include "network/expression.h"
#include "network/forms.h"

struct crease_scalar {
    slong class_number; /* -1 if it is linear */
    crease_form form;
};

static crease_scalar *new_scalar(slong class_number)
{
    crease_scalar *f = crease_alloc(1, sizeof *f);
    f->class_number = class_number;
    crease_form_init(&f->form);
    return f;
}

crease_status crease_scalar_linear(crease_scalar **f, const crease_form *form, crease_error *err)
{
    CREASE_REQUIRE(f, err);
    *f = NULL;
    CREASE_REQUIRE(crease_form_is_valid(form), err);
    *f = new_scalar(-1);
    crease_form_set(&(*f)->form, form);
    return CREASE_OK;
}

crease_status crease_scalar_margin(crease_scalar **f, slong class_number, crease_error *err)
{
    CREASE_REQUIRE(f, err);
    *f = NULL;
    CREASE_REQUIRE(class_number >= 0, err);
    *f = new_scalar(class_number);
    return CREASE_OK;
}

/* Reads what follows the word "class". */
static crease_status parse_class(crease_scalar **f, const char *text, crease_error *err)
{
    char *end = NULL;
    text += strspn(text, " ");
    long number = *text == '=' ? strtol(text + 1, &end, 10) : -1;
    if (number < 0 || end == text + 1 || end[strspn(end, " ")] != 0)
        return crease_fail(err, CREASE_EINPUT, "expected class=K, with an output's number from 0");
    return crease_scalar_margin(f, number, err);
}

crease_status crease_scalar_parse(crease_scalar **f, const char *text, crease_error *err)
{
    CREASE_REQUIRE(f, err);
    *f = NULL;
    CREASE_REQUIRE(text, err);
    text += strspn(text, " ");
    if (strncasecmp(text, "class", strlen("class")) == 0)
        return parse_class(f, text + strlen("class"), err);
    crease_form form;
    crease_form_init(&form);
    crease_status status = crease_expression_parse(&form, text, err);
    if (status == CREASE_OK && !strpbrk(text, "Yy")) /* such as 0-1, meant for Y_0-Y_1 */
        status = crease_fail(err, CREASE_EINPUT,
                             "this constant names no output; write Y_0, Y_0-Y_1 or class=0");
    if (status == CREASE_OK)
        status = crease_scalar_linear(f, &form, err);
    crease_form_clear(&form);
    return status;
}

void crease_scalar_free(crease_scalar *f)
{
    if (f)
        crease_form_clear(&f->form);
    flint_free(f);
}

const crease_form *crease_scalar_form(const crease_scalar *f)
{
    return f && f->class_number < 0 ? &f->form : NULL;
}

slong crease_scalar_class(const crease_scalar *f)
{
    return f ? f->class_number : -1;
}

static crease_status check_fit(const crease_scalar *f, slong outputs, crease_error *err)
{
    if (outputs < 1)
        return crease_fail(err, CREASE_ESHAPE, "the network has no outputs");
    if (!f && outputs > 1)
        return crease_fail(err, CREASE_EAMBIGUOUS,
                           "the network has %ld outputs; choose a function of them, such as "
                           "`of=Y_0-Y_1` or `of=class=0`",
                           outputs);
    if (!f)
        return CREASE_OK;
    if (f->class_number >= 0 && outputs == 1)
        return crease_fail(err, CREASE_ESHAPE,
                           "a class needs other outputs to exceed, and there is only Y_0");
    slong last = f->form.length > 0 ? f->form.signal[f->form.length - 1] : f->class_number;
    if (last >= outputs)
        return crease_fail(err, CREASE_ESHAPE, "there is no Y_%ld; the last output is Y_%ld", last,
                           outputs - 1);
    return CREASE_OK;
}

crease_status crease_scalar_eval(fmpq_t value, const crease_scalar *f, const fmpq *outputs,
                                 slong count, crease_error *err)
{
    CREASE_REQUIRE(value && outputs, err);
    crease_status status = check_fit(f, count, err);
    if (status != CREASE_OK)
        return status;
    if (!f) {
        fmpq_set(value, outputs);
    } else if (f->class_number < 0) {
        crease_form_eval(value, &f->form, outputs);
    } else {
        const fmpq *own = outputs + f->class_number, *rival = outputs + (f->class_number == 0);
        for (const fmpq *other = outputs; other < outputs + count; other++)
            if (other != own && fmpq_cmp(other, rival) > 0)
                rival = other;
        fmpq_sub(value, own, rival);
    }
    return CREASE_OK;
}

/* Adds the layers that take the maximum of `count` values, and leaves it in values[0]. They use
 * max(a, b) = b + relu(a - b). */
static crease_status add_maximum(crease_net *net, crease_form *values, slong count,
                                 crease_error *err)
{
    crease_status status = CREASE_OK;
    for (; count > 1 && status == CREASE_OK; count = (count + 1) / 2) {
        slong pairs = count / 2;
        crease_form *gaps = crease_forms_new(pairs);
        for (slong p = 0; p < pairs; p++) {
            crease_form_add(gaps + p, values + 2 * p, -1, values + 2 * p + 1);
            crease_form_set(values + p, values + 2 * p + 1);
            crease_form_push_signal(values + p, net->dim + net->neurons + p);
        }
        if (count % 2)
            crease_form_set(values + pairs, values + count - 1);
        status = crease_net_add_layer(net, gaps, NULL, pairs, "the largest other output", err);
        crease_forms_free(gaps, pairs);
    }
    return status;
}

static crease_status add_margin(crease_form *margin, crease_net *made, const crease_net *net,
                                slong class_number, crease_error *err)
{
    slong count = net->outputs - 1;
    crease_form *others = crease_forms_new(count);
    for (slong k = 0; k < count; k++)
        crease_form_set(others + k, net->out + k + (k >= class_number));
    crease_status status = add_maximum(made, others, count, err);
    crease_form_add(margin, net->out + class_number, -1, others);
    crease_forms_free(others, count);
    return status;
}

static crease_status apply(crease_net *result, const crease_net *net, const crease_scalar *f,
                           bool cutting, crease_error *err)
{
    crease_status status = check_fit(f, net->outputs, err);
    if (status != CREASE_OK)
        return status;
    crease_net made;
    crease_form output;
    crease_net_init(&made, 0);
    crease_form_init(&output);
    crease_net_prefix(&made, net, net->neurons);
    if (!f)
        crease_form_set(&output, net->out);
    else if (f->class_number < 0)
        crease_form_substitute(&output, &f->form, net->out);
    else
        status = add_margin(&output, &made, net, f->class_number, err);
    if (status == CREASE_OK)
        status = crease_net_set_outputs(&made, &output, 1, net->origin[net->layers], err);
    if (status == CREASE_OK && cutting)
        status = crease_net_with_output(&made, &made, err);
    if (status == CREASE_OK)
        crease_net_swap(result, &made);
    crease_form_clear(&output);
    crease_net_clear(&made);
    return status;
}

crease_status crease_net_of(crease_net *result, const crease_net *net, const crease_scalar *f,
                            crease_error *err)
{
    CREASE_REQUIRE(result && net, err);
    return apply(result, net, f, false, err);
}

crease_status crease_net_with_level(crease_net *result, const crease_net *net,
                                    const crease_scalar *f, crease_error *err)
{
    CREASE_REQUIRE(result && net, err);
    return apply(result, net, f, true, err);
}
