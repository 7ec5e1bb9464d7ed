/* Convolutions, pools and padding. */
#include "formats/keras/keras.h"

#include <string.h>

#include "base/fail.h"
#include "base/memory.h"

/* The spatial axes of x are first .. first + count - 1. */
typedef struct {
    int first, count;
} space;

static crease_status find_space(space *axes, const crease_flow *flow,
                                const crease_keras_layer *layer, crease_error *err)
{
    const char *format = crease_keras_text(layer, "data_format", "channels_last");
    axes->count = layer->class[strlen(layer->class) - 2] - '0';
    axes->first = strcmp(format, "channels_last") == 0 ? 1 : 2;
    if (axes->first == 2 && strcmp(format, "channels_first") != 0)
        return crease_keras_bad_setting("data_format", err);
    if (flow->x.dims.rank != axes->count + 2)
        return crease_fail(err, CREASE_ESHAPE, "it takes samples of %d axes, but these have %d",
                           axes->count + 1, flow->x.dims.rank - 1);
    return CREASE_OK;
}

static crease_status read_window(crease_window *window, const crease_keras_layer *layer, space axes,
                                 const char *size_key, crease_error *err)
{
    const char *padding = crease_keras_text(layer, "padding", "valid");
    bool causal = strcmp(padding, "causal") == 0;
    *window = crease_window_unit();
    if (strcmp(padding, "same") == 0)
        window->padding = CREASE_PAD_SAME_UPPER;
    else if (!causal && strcmp(padding, "valid") != 0)
        return crease_keras_bad_setting("padding", err);
    crease_status status = CREASE_OK;
    for (int k = 0; status == CREASE_OK && k < axes.count; k++) {
        int at = axes.first + k;
        status = crease_keras_integer(&window->axis[at].size, layer, size_key, k, err);
        window->axis[at].stride = window->axis[at].size;
        if (status == CREASE_OK)
            status = crease_keras_integer(&window->axis[at].stride, layer, "strides", k, err);
        if (status == CREASE_OK)
            status =
                crease_keras_integer(&window->axis[at].dilation, layer, "dilation_rate", k, err);
        if (causal)
            window->axis[at].before = (window->axis[at].size - 1) * window->axis[at].dilation;
    }
    return status;
}

crease_status crease_keras_conv(crease_flow *flow, const crease_keras_layer *layer,
                                crease_error *err)
{
    space axes;
    crease_window window;
    crease_weight parts[CREASE_PARTS] = {0};
    slong groups = 1;
    crease_status status = find_space(&axes, flow, layer, err);
    if (status == CREASE_OK)
        status = read_window(&window, layer, (space){2, axes.count}, "kernel_size", err);
    if (status == CREASE_OK)
        status = crease_keras_integer(&groups, layer, "groups", 0, err);
    if (status == CREASE_OK)
        status = crease_keras_affine_parts(parts, layer, err);
    if (status != CREASE_OK)
        return status;
    crease_conv_axes order =
        axes.first == 1 ? CREASE_KERAS_CHANNELS_LAST : CREASE_KERAS_CHANNELS_FIRST;
    return crease_flow_conv(flow, parts, window, groups, order, layer->name, err);
}

crease_status crease_keras_pool(crease_flow *flow, const crease_keras_layer *layer,
                                crease_error *err)
{
    space axes;
    crease_status status = find_space(&axes, flow, layer, err);
    bool global = strstr(layer->class, "Global");
    crease_window window = crease_window_unit();
    if (status == CREASE_OK && !global)
        status = read_window(&window, layer, axes, "pool_size", err);
    if (status != CREASE_OK)
        return status;
    for (int k = axes.first; global && k < axes.first + axes.count; k++)
        window.axis[k].size = flow->x.dims.axis[k];
    crease_pool pool = strstr(layer->class, "Max") ? CREASE_POOL_MAX : CREASE_POOL_MEAN;
    status = crease_lower_pool(&flow->x, flow->builder, &flow->x, pool, window, layer->name, err);
    if (status == CREASE_OK && global && !crease_keras_flag(layer, "keepdims", false))
        status = crease_flow_flatten(flow, 1, axes.count + 1, err);
    return status;
}

static crease_status pad_axis(crease_flow *flow, int axis, json_t *setting, crease_error *err)
{
    crease_dims pair = {0};
    if (!crease_keras_append_dims(&pair, setting, 0) || pair.rank != 2 || pair.axis[0] < 0 ||
        pair.axis[1] < 0)
        return crease_keras_bad_setting("padding", err);
    slong before = pair.axis[0], length = flow->x.dims.axis[axis];
    slong count = before + length + pair.axis[1], *index = crease_alloc(count, sizeof(slong));
    for (slong i = 0; i < count; i++)
        index[i] = i >= before && i < before + length ? i - before : -1;
    crease_status status =
        crease_lower_take(&flow->x, flow->builder, &flow->x, axis, index, count, NULL, err);
    flint_free(index);
    return status;
}

/* The setting is (before, after) for one axis, and a tuple of such pairs for more. */
crease_status crease_keras_zero_padding(crease_flow *flow, const crease_keras_layer *layer,
                                        crease_error *err)
{
    space axes;
    crease_status status = find_space(&axes, flow, layer, err);
    json_t *pairs = crease_keras_list(json_object_get(layer->config, "padding"));
    for (int k = 0; status == CREASE_OK && k < axes.count; k++)
        status =
            pad_axis(flow, axes.first + k, axes.count == 1 ? pairs : json_array_get(pairs, k), err);
    return status;
}
