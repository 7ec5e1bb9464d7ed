#include "network/domain.h"

#include "base/fail.h"
#include "base/memory.h"
#include "network/restrict.h"

static void fix_inputs(crease_domain *domain, slong dim)
{
    const crease_box *whole = domain->whole_box;
    crease_form *inputs = crease_forms_new(whole->dim);
    for (slong j = 0; j < whole->dim; j++)
        fmpq_set(inputs[j].bias, whole->low + j);
    crease_box_init(&domain->own_box, dim);
    for (slong k = 0; k < dim; k++) {
        slong j = domain->input[k];
        fmpq_zero(inputs[j].bias);
        crease_form_push(inputs + j, k, &(const fmpq){1, 1});
        fmpq_set(domain->own_box.low + k, whole->low + j);
        fmpq_set(domain->own_box.high + k, whole->high + j);
    }
    crease_net_init(&domain->own_net, 0);
    crease_net_compose(&domain->own_net, domain->whole_net, inputs, dim);
    crease_forms_free(inputs, whole->dim);
    domain->net = &domain->own_net;
    domain->box = &domain->own_box;
}

crease_status crease_box_check(const crease_box *box, slong dim, crease_error *err)
{
    if (box && box->dim != dim)
        return crease_fail(err, CREASE_ESHAPE, "the box has %ld ranges for %ld inputs", box->dim,
                           dim);
    for (slong j = 0; box && j < dim; j++)
        if (fmpq_cmp(box->low + j, box->high + j) > 0)
            return crease_fail(err, CREASE_EINPUT, "range %ld of the box is reversed", j + 1);
    return CREASE_OK;
}

crease_status crease_domain_init(crease_domain *domain, const crease_net *net,
                                 const crease_box *box, crease_error *err)
{
    *domain = (crease_domain){.whole_net = net, .net = net, .whole_box = box, .box = box};
    if (!net)
        return crease_fail(err, CREASE_EINPUT, "there is no network");
    const crease_status status = crease_box_check(box, net->dim, err);
    if (status != CREASE_OK)
        return status;
    domain->input = crease_alloc(net->dim, sizeof(slong));
    slong dim = 0;
    for (slong j = 0; j < net->dim; j++)
        if (!box || !fmpq_equal(box->low + j, box->high + j))
            domain->input[dim++] = j;
    if (dim == 0 && net->dim > 0)
        return crease_fail(err, CREASE_EINPUT, "the box fixes every input; leave one free");
    if (dim < net->dim)
        fix_inputs(domain, dim);
    return CREASE_OK;
}

void crease_domain_clear(crease_domain *domain)
{
    if (domain->net != domain->whole_net) {
        crease_net_clear(&domain->own_net);
        crease_box_clear(&domain->own_box);
    }
    flint_free(domain->input);
}

bool crease_domain_project(fmpq *point, const crease_domain *domain, const fmpq *whole)
{
    for (slong k = 0; k < domain->net->dim; k++)
        fmpq_set(point + k, whole + domain->input[k]);
    return crease_box_contains(domain->whole_box, whole);
}

void crease_domain_embed(fmpq *whole, const crease_domain *domain, const fmpq *point)
{
    for (slong j = 0; domain->net != domain->whole_net && j < domain->whole_net->dim; j++)
        fmpq_set(whole + j, domain->whole_box->low + j);
    for (slong k = 0; k < domain->net->dim; k++)
        fmpq_set(whole + domain->input[k], point + k);
}
