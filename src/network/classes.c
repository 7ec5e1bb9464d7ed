/* The networks that hold the classes' regions. */
#include <crease/classes.h>

#include "base/fail.h"
#include "base/memory.h"
#include "network/forms.h"

slong crease_class_of(const fmpq *outputs, slong count)
{
    if (!outputs || count < 1)
        return -1;
    slong best = 0;
    for (slong k = 1; k < count; k++)
        if (fmpq_cmp(outputs + k, outputs + best) > 0)
            best = k;
    return count == 1 ? fmpq_sgn(outputs) > 0 : best;
}

slong crease_class_net_count(const crease_net *net)
{
    return !net ? 0 : net->outputs == 2 ? 1 : net->outputs;
}

crease_status crease_class_net(crease_net *result, const crease_net *net, slong k,
                               crease_error *err)
{
    CREASE_REQUIRE(result && net, err);
    if (k < 0 || k >= crease_class_net_count(net))
        return crease_fail(err, CREASE_ESHAPE, "%ld outputs have no class network %ld",
                           net->outputs, k);
    if (net->outputs == 1)
        return crease_net_with_output(result, net, err);
    slong width = net->outputs - 1;
    crease_form *leads = crease_forms_new(width);
    fmpq *ones = crease_rationals_new(width);
    for (slong j = 0; j < width; j++) {
        crease_form_add(leads + j, net->out + k, -1, net->out + j + (j >= k));
        fmpq_one(ones + j);
    }
    crease_net made;
    crease_net_init(&made, 0);
    crease_net_prefix(&made, net, net->neurons);
    crease_status status =
        crease_net_add_layer(&made, leads, ones, width, "the boundaries between classes", err);
    if (status == CREASE_OK)
        status =
            crease_net_set_outputs(&made, net->out, net->outputs, net->origin[net->layers], err);
    if (status == CREASE_OK)
        crease_net_swap(result, &made);
    crease_net_clear(&made);
    crease_rationals_free(ones, width);
    crease_forms_free(leads, width);
    return status;
}

slong crease_class_of_signs(const crease_net *class_net, slong k, const int8_t *signs)
{
    if (!signs || k < 0 || k >= crease_class_net_count(class_net))
        return -1;
    slong width = FLINT_MAX(class_net->outputs - 1, 1);
    if (width > class_net->neurons)
        return -1;
    const int8_t *leads = signs + class_net->neurons - width;
    if (width == 1)
        return class_net->outputs == 1 ? *leads > 0 : *leads < 0;
    for (slong j = 0; j < width; j++)
        if (leads[j] < (j < k))
            return -1;
    return k;
}
