#include "network/restrict.h"

#include <flint/fmpq_mat.h>

#include "base/fail.h"
#include "base/memory.h"

static crease_form *substituted(const crease_form *forms, slong count, const crease_form *signals)
{
    crease_form *result = crease_forms_new(count);
    for (slong i = 0; i < count; i++)
        crease_form_substitute(result + i, forms + i, signals);
    return result;
}

/* Keeps the layers from `skipped` on. `signals` says what each signal before them becomes, and has
 * room for the rest. Nothing grows, so adding the layers cannot fail. */
static void rebuild(crease_net *result, const crease_net *net, slong skipped, crease_form *signals,
                    slong dim)
{
    crease_net made;
    crease_net_init(&made, dim);
    fmpq_t one;
    fmpq_init(one);
    fmpq_one(one);
    for (slong i = net->first[skipped]; i < net->neurons; i++)
        crease_form_push(signals + net->dim + i, dim + i - net->first[skipped], one);
    fmpq_clear(one);
    for (slong l = skipped; l < net->layers; l++) {
        slong width = crease_net_width(net, l);
        crease_form *pre = substituted(net->pre + net->first[l], width, signals);
        crease_net_add_layer(&made, pre, net->slope + net->first[l], width, net->origin[l], NULL);
        crease_forms_free(pre, width);
    }
    crease_form *out = substituted(net->out, net->outputs, signals);
    crease_net_set_outputs(&made, out, net->outputs, net->origin[net->layers], NULL);
    crease_forms_free(out, net->outputs);
    for (slong i = 0; i < net->note_count; i++)
        crease_net_note(&made, net->notes[i].kind, "%s", net->notes[i].text);
    crease_net_swap(result, &made);
    crease_net_clear(&made);
}

void crease_net_compose(crease_net *result, const crease_net *net, const crease_form *inputs,
                        slong dim)
{
    slong count = net->dim + net->neurons;
    crease_form *signals = crease_forms_new(count);
    for (slong j = 0; j < net->dim; j++)
        crease_form_set(signals + j, inputs + j);
    rebuild(result, net, 0, signals, dim);
    crease_forms_free(signals, count);
}

static bool reads_before(const crease_form *forms, slong count, slong signal)
{
    for (slong i = 0; i < count; i++)
        if (forms[i].length > 0 && forms[i].signal[0] < signal)
            return true;
    return false;
}

crease_status crease_net_from_layer(crease_net *result, const crease_net *net, slong layer,
                                    crease_error *err)
{
    if (layer < 1 || layer > net->layers)
        return crease_fail(err, CREASE_ESHAPE, "there is no hidden layer %ld; the network has %ld",
                           layer, net->layers);
    slong start = net->dim + net->first[layer - 1], next = net->first[layer];
    if (reads_before(net->pre + next, net->neurons - next, start) ||
        reads_before(net->out, net->outputs, start))
        return crease_fail(err, CREASE_EUNSUPPORTED,
                           "a skip connection passes over hidden layer %ld, so its outputs do "
                           "not determine the rest of the network",
                           layer);
    slong count = net->dim + net->neurons, width = crease_net_width(net, layer - 1);
    crease_form *signals = crease_forms_new(count);
    fmpq_t one;
    fmpq_init(one);
    fmpq_one(one);
    for (slong j = 0; j < width; j++)
        crease_form_push(signals + start + j, j, one);
    fmpq_clear(one);
    rebuild(result, net, layer, signals, width);
    crease_forms_free(signals, count);
    return CREASE_OK;
}

/* Initialises `reduced` to the echelon form of the columns p_1 - p_0 .. p_k - p_0 and, unless it
 * is NULL, extra - p_0. Returns the rank. */
static slong reduce_edges(fmpq_mat_t reduced, const fmpq *points, slong count, slong dim,
                          const fmpq *extra)
{
    slong columns = count - 1 + (extra != NULL);
    fmpq_mat_t edges;
    fmpq_mat_init(edges, dim, columns);
    fmpq_mat_init(reduced, dim, columns);
    for (slong k = 0; k < columns; k++)
        for (slong j = 0; j < dim; j++)
            fmpq_sub(fmpq_mat_entry(edges, j, k),
                     (extra && k == count - 1 ? extra : points + (k + 1) * dim) + j, points + j);
    slong rank = fmpq_mat_rref(reduced, edges);
    fmpq_mat_clear(edges);
    return rank;
}

crease_status crease_slice_check_count(slong count, slong dim, crease_error *err)
{
    if (count < 2 || count > dim + 1)
        return crease_fail(err, CREASE_EINPUT,
                           "a slice of %ld inputs needs from 2 to %ld points, not %ld", dim,
                           dim + 1, count);
    return CREASE_OK;
}

crease_status crease_net_slice(crease_net *result, const crease_net *net, const fmpq *points,
                               slong count, crease_error *err)
{
    slong dim = net->dim;
    crease_status status = crease_slice_check_count(count, dim, err);
    if (status != CREASE_OK)
        return status;
    fmpq_mat_t reduced;
    slong rank = reduce_edges(reduced, points, count, dim, NULL);
    fmpq_mat_clear(reduced);
    if (rank < count - 1)
        return crease_fail(err, CREASE_EINPUT,
                           "the %ld points are affinely dependent: their span has dimension %ld, "
                           "not %ld",
                           count, rank, count - 1);
    crease_form *inputs = crease_forms_new(dim);
    for (slong j = 0; j < dim; j++) {
        for (slong k = 1; k < count; k++) {
            fmpq_sub(inputs[j].bias, points + k * dim + j, points + j);
            crease_form_push(inputs + j, k - 1, inputs[j].bias);
        }
        fmpq_set(inputs[j].bias, points + j);
    }
    crease_net_compose(result, net, inputs, count - 1);
    crease_forms_free(inputs, dim);
    return CREASE_OK;
}

bool crease_slice_coordinates(fmpq *t, const fmpq *point, const fmpq *points, slong count,
                              slong dim)
{
    fmpq_mat_t reduced;
    bool inside = reduce_edges(reduced, points, count, dim, point) == count - 1;
    for (slong k = 0; inside && k < count - 1; k++)
        fmpq_set(t + k, fmpq_mat_entry(reduced, k, count - 1));
    fmpq_mat_clear(reduced);
    return inside;
}
