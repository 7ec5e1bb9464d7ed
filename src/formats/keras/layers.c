/* Keras's layers, as they compute at inference. */
#include "formats/keras/keras.h"

#include <math.h>
#include <string.h>

#include "base/fail.h"
#include "formats/lower/entries.h"
#include "formats/tensors/names.h"

typedef const crease_keras_layer *layer_ref;

crease_status crease_keras_affine_parts(crease_weight *parts, layer_ref layer, crease_error *err)
{
    crease_status status = crease_keras_weight(parts + CREASE_WEIGHT, layer, "kernel", 0, err);
    if (status == CREASE_OK && crease_keras_flag(layer, "use_bias", true))
        status = crease_keras_weight(parts + CREASE_BIAS, layer, "bias", 1, err);
    return status;
}

static crease_status apply_activation(crease_flow *flow, layer_ref layer, crease_error *err)
{
    const char *name = crease_keras_text(layer, "activation", "linear");
    if (strcmp(name, "linear") == 0)
        return CREASE_OK;
    if (strcmp(name, "relu") == 0 || strcmp(name, "leaky_relu") == 0)
        return crease_flow_leaky(flow, *name == 'r' ? 0 : 0.2, err);
    if (strcmp(name, "relu6") == 0)
        return crease_flow_clip(flow, 0, 6, err);
    if (strcmp(name, "hard_tanh") == 0)
        return crease_flow_clip(flow, -1, 1, err);
    if (crease_name_matches(name, "softmax log_softmax sigmoid log_sigmoid tanh")) {
        crease_flow_close(flow, name, layer->name);
        return CREASE_OK;
    }
    if (strcmp(name, "?") == 0)
        return crease_fail(err, CREASE_EUNSUPPORTED,
                           "its activation is the model's own code; export the model to ONNX");
    return crease_fail(err, CREASE_EUNSUPPORTED,
                       "the activation %s is not among the piecewise linear ones that are read",
                       name);
}

static crease_status apply_dense(crease_flow *flow, layer_ref layer, crease_error *err)
{
    crease_weight parts[CREASE_PARTS] = {0};
    crease_status status = crease_keras_affine_parts(parts, layer, err);
    if (status != CREASE_OK)
        return status;
    if (crease_keras_number(layer, "units", 0) != (double)parts[CREASE_WEIGHT].array->shape[1])
        return crease_fail(err, CREASE_ESHAPE, "its kernel does not have as many columns as units");
    return crease_flow_dense(flow, parts, false, layer->name, err);
}

static crease_status apply_relu(crease_flow *flow, layer_ref layer, crease_error *err)
{
    if (crease_keras_number(layer, "threshold", 0) != 0)
        return crease_fail(err, CREASE_EUNSUPPORTED, "with a threshold it is not continuous");
    double slope =
        crease_keras_number(layer, "negative_slope", crease_keras_number(layer, "alpha", 0));
    double most = crease_keras_number(layer, "max_value", INFINITY);
    if (slope == 0 && most != INFINITY)
        return crease_flow_clip(flow, 0, most, err);
    crease_status status = crease_flow_leaky(flow, slope, err);
    return status == CREASE_OK && most != INFINITY ? crease_flow_clip(flow, -INFINITY, most, err)
                                                   : status;
}

static crease_status apply_prelu(crease_flow *flow, layer_ref layer, crease_error *err)
{
    crease_weight slopes;
    crease_status status = crease_keras_weight(&slopes, layer, "alpha", 0, err);
    return status == CREASE_OK ? crease_flow_prelu(flow, &slopes, false, err) : status;
}

static crease_status apply_softmax(crease_flow *flow, layer_ref layer, crease_error *err)
{
    (void)err;
    crease_flow_close(flow, "softmax", layer->name);
    return CREASE_OK;
}

static crease_status apply_batch_norm(crease_flow *flow, layer_ref layer, crease_error *err)
{
    static const char *const names[CREASE_PARTS] = {"gamma", "beta", "moving_mean",
                                                    "moving_variance"};
    const bool present[CREASE_PARTS] = {crease_keras_flag(layer, "scale", true),
                                        crease_keras_flag(layer, "center", true), true, true};
    crease_weight parts[CREASE_PARTS] = {0};
    int axis = 0;
    crease_status status = crease_keras_axis(&axis, layer, &flow->x, err);
    for (int k = 0, position = 0; status == CREASE_OK && k < CREASE_PARTS; k++)
        if (present[k])
            status = crease_keras_weight(parts + k, layer, names[k], position++, err);
    if (status != CREASE_OK)
        return status;
    return crease_flow_stored_norm(flow, parts, crease_keras_number(layer, "epsilon", NAN), axis,
                                   layer->name, err);
}

/* Keras divides by max(sqrt(variance), 1e-7). This raises each variance to 1e-14. */
static void floor_variances(crease_value *variance)
{
    fmpq_t least;
    fmpq_init(least);
    fmpq_set_si(least, 1, 100000000000000);
    for (slong i = 0; i < variance->size; i++)
        if (fmpq_cmp(variance->at[i].bias, least) < 0)
            fmpq_set(variance->at[i].bias, least);
    fmpq_clear(least);
}

/* A setting that is a number or a flat list of numbers, as a vector. */
static crease_status load_numbers(crease_value *vector, crease_flow *flow, layer_ref layer,
                                  const char *key, slong length, crease_error *err)
{
    json_t *value = crease_keras_list(json_object_get(layer->config, key));
    if (json_is_array(value) && json_array_size(value) == 1)
        value = json_array_get(value, 0);
    if (json_is_array(value) && (slong)json_array_size(value) != length)
        return crease_keras_bad_setting(key, err);
    crease_status status =
        crease_lower_constant(vector, flow->builder, (crease_dims){1, {length}}, NULL, err);
    for (slong i = 0; status == CREASE_OK && i < length; i++) {
        json_t *number = json_is_array(value) ? json_array_get(value, (size_t)i) : value;
        if (!json_is_number(number))
            return crease_keras_bad_setting(key, err);
        status = crease_flow_setting(vector->at[i].bias, flow, json_number_value(number), key, err);
        if (status == CREASE_OK)
            status = crease_entry_pay(flow->builder, vector->at + i, 0, err);
    }
    return status;
}

/* The statistics are settings if they were given, and variables if they were adapted. */
static crease_status load_statistics(crease_value statistics[2], crease_flow *flow, layer_ref layer,
                                     int axis, crease_error *err)
{
    static const char *const names[] = {"mean", "variance", "count"};
    json_t *given = json_object_get(layer->config, "mean");
    crease_status status = CREASE_OK;
    for (int k = 0; status == CREASE_OK && given && !json_is_null(given) && k < 2; k++)
        status = load_numbers(statistics + k, flow, layer, names[k], flow->x.dims.axis[axis], err);
    for (int k = 0; status == CREASE_OK && (!given || json_is_null(given)) && k < 3; k++) {
        crease_weight weight;
        status = crease_keras_weight(&weight, layer, names[k], k, err);
        if (status == CREASE_OK && k < 2)
            status = crease_weight_load(statistics + k, flow->builder, &weight, err);
    }
    for (int k = 0; k < 2; k++)
        statistics[k].dims = (crease_dims){1, {statistics[k].size}};
    return status;
}

/* With axis=None, one mean and one variance serve all entries. */
static bool has_no_axis(layer_ref layer)
{
    json_t *axis = crease_keras_list(json_object_get(layer->config, "axis"));
    return json_is_null(axis) || (json_is_array(axis) && json_array_size(axis) == 0);
}

static crease_status apply_normalization(crease_flow *flow, layer_ref layer, crease_error *err)
{
    if (crease_keras_flag(layer, "invert", false))
        return crease_keras_bad_setting("invert", err);
    const fmpq zero = {0, 1};
    crease_value statistics[2] = {0};
    crease_batch_norm norm = {.mean = statistics, .variance = statistics + 1, .epsilon = &zero};
    /* Axis 0, the batch of one, stands for none. */
    crease_status status =
        has_no_axis(layer) ? CREASE_OK : crease_keras_axis(&norm.axis, layer, &flow->x, err);
    if (status == CREASE_OK)
        status = load_statistics(statistics, flow, layer, norm.axis, err);
    if (status == CREASE_OK) {
        floor_variances(statistics + 1);
        status =
            crease_lower_batch_norm(&flow->x, flow->builder, &flow->x, &norm, layer->name, err);
    }
    crease_value_clear(statistics);
    crease_value_clear(statistics + 1);
    return status;
}

static crease_status apply_rescaling(crease_flow *flow, layer_ref layer, crease_error *err)
{
    int last = flow->x.dims.rank - 1;
    crease_value vector = {0};
    crease_status status = CREASE_OK;
    for (int k = 0; status == CREASE_OK && k < 2; k++) {
        status = load_numbers(&vector, flow, layer, k ? "offset" : "scale", flow->x.dims.axis[last],
                              err);
        if (status == CREASE_OK)
            status = crease_lower_along(&flow->x, flow->builder, &flow->x,
                                        k ? CREASE_ADD : CREASE_MULTIPLY, &vector, last, err);
    }
    crease_value_clear(&vector);
    return status;
}

static crease_status apply_flatten(crease_flow *flow, layer_ref layer, crease_error *err)
{
    crease_status status = CREASE_OK;
    if (strcmp(crease_keras_text(layer, "data_format", ""), "channels_first") == 0)
        status = crease_flow_move_channels(flow, false, err);
    return status == CREASE_OK ? crease_flow_reshape(flow, (crease_dims){2, {1, -1}}, err) : status;
}

static crease_status apply_reshape(crease_flow *flow, layer_ref layer, crease_error *err)
{
    crease_dims dims = {1, {1}};
    if (!crease_keras_append_dims(&dims, json_object_get(layer->config, "target_shape"), 0))
        return crease_keras_bad_setting("target_shape", err);
    return crease_flow_reshape(flow, dims, err);
}

static crease_status apply_permute(crease_flow *flow, layer_ref layer, crease_error *err)
{
    crease_dims order = {1, {0}};
    if (!crease_keras_append_dims(&order, json_object_get(layer->config, "dims"), 0) ||
        order.rank != flow->x.dims.rank)
        return crease_keras_bad_setting("dims", err);
    return crease_lower_transpose(&flow->x, flow->builder, &flow->x, order.axis, err);
}

static const struct {
    const char *classes;
    crease_status (*apply)(crease_flow *flow, layer_ref layer, crease_error *err);
    bool keeps_values; /* so that it may follow a closing softmax */
} rules[] = {
    {"InputLayer Identity Dropout AlphaDropout GaussianDropout GaussianNoise SpatialDropout# "
     "ActivityRegularization",
     NULL, true},
    {"Flatten", apply_flatten, true},
    {"Reshape", apply_reshape, true},
    {"Permute", apply_permute, true},
    {"Activation", NULL, false},
    {"Dense", apply_dense, false},
    {"ReLU Relu LeakyReLU", apply_relu, false},
    {"PReLU", apply_prelu, false},
    {"Softmax", apply_softmax, false},
    {"BatchNormalization", apply_batch_norm, false},
    {"Normalization", apply_normalization, false},
    {"Rescaling", apply_rescaling, false},
    {"Conv#", crease_keras_conv, false},
    {"MaxPooling# AveragePooling# GlobalMaxPooling# GlobalAveragePooling#", crease_keras_pool,
     false},
    {"ZeroPadding#", crease_keras_zero_padding, false},
};

static crease_status unsupported(crease_error *err)
{
    return crease_fail(err, CREASE_EUNSUPPORTED,
                       "not among the piecewise linear layers that are read; if it is piecewise "
                       "linear, export the model to ONNX");
}

/* An activation may be a whole layer, as in Dense(8, activation=LeakyReLU(0.1)). */
static crease_status apply_own_activation(crease_flow *flow, layer_ref layer, crease_error *err)
{
    crease_keras_layer inner = *layer;
    json_t *whole = json_object_get(layer->config, "activation");
    const char *class = json_string_value(json_object_get(whole, "class_name"));
    inner.config = json_object_get(whole, "config");
    if (class && crease_name_matches(class, "ReLU LeakyReLU") && crease_keras_is_builtin(whole))
        return apply_relu(flow, &inner, err);
    return apply_activation(flow, layer, err);
}

crease_status crease_keras_apply(crease_flow *flow, layer_ref layer, crease_error *err)
{
    for (size_t k = 0; k < sizeof rules / sizeof rules[0]; k++) {
        if (!crease_name_matches(layer->class, rules[k].classes))
            continue;
        crease_status status =
            rules[k].keeps_values ? CREASE_OK : crease_flow_require_open(flow, err);
        if (status == CREASE_OK && rules[k].apply)
            status = rules[k].apply(flow, layer, err);
        return status == CREASE_OK ? apply_own_activation(flow, layer, err) : status;
    }
    return unsupported(err);
}

static crease_status merge_one(crease_flow *flow, const crease_value *other, layer_ref layer,
                               crease_error *err)
{
    crease_value *x = &flow->x;
    if (other->dims.rank != x->dims.rank)
        return crease_fail(err, CREASE_EUNSUPPORTED, "its inputs differ in their number of axes");
    if (crease_name_matches(layer->class, "Add Average Subtract"))
        return crease_lower_arithmetic(
            x, flow->builder, x, *layer->class == 'S' ? CREASE_SUBTRACT : CREASE_ADD, other, err);
    if (crease_name_matches(layer->class, "Maximum Minimum"))
        return crease_lower_extreme(x, flow->builder, x, other,
                                    strcmp(layer->class, "Maximum") == 0, layer->name, err);
    const crease_value *parts[] = {x, other};
    int axis = 0;
    crease_status status = crease_keras_axis(&axis, layer, x, err);
    return status == CREASE_OK ? crease_lower_concat(x, flow->builder, parts, 2, axis, err)
                               : status;
}

crease_status crease_keras_merge(crease_flow *flow, const crease_flow *const *others, slong count,
                                 layer_ref layer, crease_error *err)
{
    if (!crease_name_matches(layer->class, "Add Average Subtract Maximum Minimum Concatenate"))
        return unsupported(err);
    crease_status status = crease_flow_require_open(flow, err);
    for (slong i = 0; status == CREASE_OK && i < count; i++) {
        status = crease_flow_require_open(others[i], err);
        if (status == CREASE_OK)
            status = merge_one(flow, &others[i]->x, layer, err);
    }
    const fmpq inputs = {count + 1, 1};
    if (status == CREASE_OK && strcmp(layer->class, "Average") == 0)
        status =
            crease_lower_scalar(&flow->x, flow->builder, &flow->x, CREASE_DIVIDE, &inputs, err);
    snprintf(flow->origin, sizeof flow->origin, "%s", layer->name);
    return status;
}
