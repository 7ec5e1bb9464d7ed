#include "formats/tensors/flow.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"

typedef struct {
    crease_value value[CREASE_PARTS];
    const crease_value *part[CREASE_PARTS]; /* NULL where absent */
} loaded;

/* Loads the first `count` parts. All but a kernel or a matrix become vectors. */
static crease_status load_parts(loaded *all, crease_builder *builder, const crease_weight *parts,
                                int count, crease_error *err)
{
    *all = (loaded){0};
    crease_status status = CREASE_OK;
    for (int k = 0; status == CREASE_OK && k < count; k++) {
        if (!parts[k].array)
            continue;
        all->part[k] = all->value + k;
        status = crease_weight_load(all->value + k, builder, parts + k, err);
        if (k != CREASE_WEIGHT || count == CREASE_PARTS)
            all->value[k].dims = (crease_dims){1, {all->value[k].size}};
    }
    return status;
}

static void unload(loaded *all)
{
    for (int k = 0; k < CREASE_PARTS; k++)
        crease_value_clear(all->value + k);
}

static crease_status load_affine(loaded *all, crease_flow *flow, const crease_weight *parts,
                                 const char *name, crease_error *err)
{
    snprintf(flow->origin, sizeof flow->origin, "%s", name);
    crease_status status = load_parts(all, flow->builder, parts, CREASE_BIAS + 1, err);
    if (status == CREASE_OK && !all->part[CREASE_WEIGHT])
        return crease_fail(err, CREASE_EINPUT, "it has no weights");
    return status;
}

static const char *origin_of(const crease_flow *flow)
{
    return flow->origin[0] ? flow->origin : NULL;
}

crease_status crease_flow_setting(fmpq_t value, const crease_flow *flow, double stored,
                                  const char *what, crease_error *err)
{
    double used = flow->doubles || !(fabs(stored) <= FLT_MAX) ? stored : (float)stored;
    if (!crease_number_set_double(value, used))
        return crease_fail(err, CREASE_EINPUT, "the %s is not a finite number", what);
    if (used != stored)
        crease_net_note(&flow->builder->net, CREASE_NOTE_ROUNDED,
                        "each %s, to the binary32 number that the model computes with", what);
    return CREASE_OK;
}

crease_status crease_flow_dense(crease_flow *flow, const crease_weight *parts, bool out_in,
                                const char *name, crease_error *err)
{
    loaded all;
    crease_status status = load_affine(&all, flow, parts, name, err);
    if (status == CREASE_OK)
        status = crease_lower_dense(&flow->x, flow->builder, &flow->x, all.part[CREASE_WEIGHT],
                                    out_in, all.part[CREASE_BIAS], err);
    unload(&all);
    return status;
}

crease_status crease_flow_move_channels(crease_flow *flow, bool to_front, crease_error *err)
{
    int last = flow->x.dims.rank - 1;
    slong order[CREASE_LOWER_MAX_RANK] = {0};
    for (int k = 1; k <= last; k++)
        order[k] = to_front ? (k == 1 ? last : k - 1) : (k == last ? 1 : k + 1);
    return crease_lower_transpose(&flow->x, flow->builder, &flow->x, order, err);
}

/* Turns [space..., channels, filters] into [filters, channels, space...]. */
static crease_status turn_kernel(crease_value *kernel, crease_builder *builder, crease_error *err)
{
    slong order[CREASE_LOWER_MAX_RANK];
    for (int k = 0; k < kernel->dims.rank; k++)
        order[k] = k < 2 ? kernel->dims.rank - 1 - k : k - 2;
    return crease_lower_transpose(kernel, builder, kernel, order, err);
}

crease_status crease_flow_conv(crease_flow *flow, const crease_weight *parts, crease_window window,
                               slong groups, crease_conv_axes axes, const char *name,
                               crease_error *err)
{
    loaded all;
    crease_status status = load_affine(&all, flow, parts, name, err);
    if (status == CREASE_OK && axes != CREASE_TORCH_AXES)
        status = turn_kernel(all.value + CREASE_WEIGHT, flow->builder, err);
    if (status == CREASE_OK && axes == CREASE_KERAS_CHANNELS_LAST)
        status = crease_flow_move_channels(flow, true, err);
    if (status == CREASE_OK)
        status = crease_lower_conv(&flow->x, flow->builder, &flow->x, all.part[CREASE_WEIGHT],
                                   all.part[CREASE_BIAS], window, groups, err);
    if (status == CREASE_OK && axes == CREASE_KERAS_CHANNELS_LAST)
        status = crease_flow_move_channels(flow, false, err);
    unload(&all);
    return status;
}

crease_status crease_flow_norm(crease_flow *flow, const crease_weight *parts, const fmpq_t epsilon,
                               int axis, const char *name, crease_error *err)
{
    if (!parts[CREASE_MEAN].array || !parts[CREASE_VARIANCE].array)
        return crease_fail(err, CREASE_EUNSUPPORTED,
                           "a norm without running statistics is not piecewise linear");
    loaded all;
    crease_status status = load_parts(&all, flow->builder, parts, CREASE_PARTS, err);
    const crease_batch_norm norm = {.mean = all.part[CREASE_MEAN],
                                    .variance = all.part[CREASE_VARIANCE],
                                    .scale = all.part[CREASE_WEIGHT],
                                    .shift = all.part[CREASE_BIAS],
                                    .epsilon = epsilon,
                                    .axis = axis};
    if (status == CREASE_OK)
        status = crease_lower_batch_norm(&flow->x, flow->builder, &flow->x, &norm, name, err);
    unload(&all);
    return status;
}

crease_status crease_flow_stored_norm(crease_flow *flow, const crease_weight *parts, double epsilon,
                                      int axis, const char *name, crease_error *err)
{
    fmpq_t exact;
    fmpq_init(exact);
    crease_status status = crease_flow_setting(exact, flow, epsilon, "epsilon", err);
    if (status == CREASE_OK)
        status = crease_flow_norm(flow, parts, exact, axis, name, err);
    fmpq_clear(exact);
    return status;
}

crease_status crease_flow_prelu(crease_flow *flow, const crease_weight *slopes, bool by_channel,
                                crease_error *err)
{
    if (!slopes->array)
        return crease_fail(err, CREASE_EINPUT, "it has no slopes");
    crease_value value = {0};
    crease_status status = crease_weight_load(&value, flow->builder, slopes, err);
    while (by_channel && value.dims.rank < flow->x.dims.rank - 1)
        value.dims.axis[value.dims.rank++] = 1;
    if (status == CREASE_OK)
        status =
            crease_lower_slopes(&flow->x, flow->builder, &flow->x, &value, origin_of(flow), err);
    crease_value_clear(&value);
    return status;
}

crease_status crease_flow_leaky(crease_flow *flow, double slope, crease_error *err)
{
    fmpq_t exact;
    fmpq_init(exact);
    crease_status status = crease_flow_setting(exact, flow, slope, "slope", err);
    if (status == CREASE_OK)
        status = crease_lower_slope(&flow->x, flow->builder, &flow->x, exact, origin_of(flow), err);
    fmpq_clear(exact);
    return status;
}

crease_status crease_flow_clip(crease_flow *flow, double low, double high, crease_error *err)
{
    fmpq *exact = crease_rationals_new(2);
    fmpq *lower = low == -INFINITY ? NULL : exact, *upper = high == INFINITY ? NULL : exact + 1;
    crease_status status = lower ? crease_flow_setting(lower, flow, low, "bound", err) : CREASE_OK;
    if (status == CREASE_OK && upper)
        status = crease_flow_setting(upper, flow, high, "bound", err);
    if (status == CREASE_OK)
        status = crease_lower_clip(&flow->x, flow->builder, &flow->x, lower, upper, origin_of(flow),
                                   err);
    crease_rationals_free(exact, 2);
    return status;
}

crease_status crease_flow_flatten(crease_flow *flow, int from, int to, crease_error *err)
{
    crease_dims old = flow->x.dims, dims = {0};
    for (int k = 0; k < old.rank; k++)
        if (k > from && k <= to)
            dims.axis[from] *= old.axis[k];
        else
            dims.axis[dims.rank++] = old.axis[k];
    return crease_lower_reshape(&flow->x, flow->builder, &flow->x, dims, err);
}

crease_status crease_flow_reshape(crease_flow *flow, crease_dims dims, crease_error *err)
{
    slong rest = flow->x.size, *open = NULL;
    for (int k = 0; k < dims.rank; k++)
        if (dims.axis[k] > 0)
            rest /= dims.axis[k];
        else if (dims.axis[k] == -1)
            open = dims.axis + k;
    if (open)
        *open = rest;
    return crease_lower_reshape(&flow->x, flow->builder, &flow->x, dims, err);
}

void crease_flow_close(crease_flow *flow, const char *function, const char *name)
{
    snprintf(flow->closing, sizeof flow->closing, "%.40s of layer %.100s", function, name);
}

crease_status crease_flow_require_open(const crease_flow *flow, crease_error *err)
{
    if (flow->closing[0])
        return crease_fail(err, CREASE_EUNSUPPORTED,
                           "it follows the %s, which is not piecewise linear", flow->closing);
    return CREASE_OK;
}

void crease_flow_drop_closing(crease_flow *flow)
{
    if (flow->closing[0])
        crease_net_note(&flow->builder->net, CREASE_NOTE_DROPPED, "the closing %s", flow->closing);
    flow->closing[0] = 0;
}

crease_status crease_flow_finish(crease_net *net, crease_flow *flow, crease_error *err)
{
    crease_flow_drop_closing(flow);
    return crease_lower_finish(net, flow->builder, &flow->x, origin_of(flow), err);
}
