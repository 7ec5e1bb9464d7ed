/* Sequential and Functional models, which may be nested. */
#include "formats/keras/keras.h"

#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "formats/tensors/limits.h"
#include "formats/tensors/names.h"

static crease_status describe(crease_keras_layer *layer, json_t *whole, crease_error *err)
{
    layer->whole = whole;
    layer->config = json_object_get(whole, "config");
    layer->class = json_string_value(json_object_get(whole, "class_name"));
    layer->name = json_string_value(json_object_get(whole, "name"));
    if (!layer->name)
        layer->name = crease_keras_text(layer, "name", layer->class);
    if (!layer->class || !layer->config)
        return crease_fail(err, CREASE_EINPUT, "a layer has no class_name or no config");
    if (strlen(layer->name) > CREASE_MAX_NAME_LENGTH)
        return crease_fail(err, CREASE_ELIMIT, "a name is longer than the limit of %d bytes",
                           CREASE_MAX_NAME_LENGTH);
    return CREASE_OK;
}

static crease_status list_layers(crease_keras_model *model, const crease_keras_layer *outer,
                                 crease_error *err)
{
    /* Before Keras 2.2.3, a Sequential's config was the list itself. */
    json_t *list =
        json_is_array(outer->config) ? outer->config : json_object_get(outer->config, "layers");
    *model = (crease_keras_model){.outer = outer};
    if (json_array_size(list) == 0)
        return crease_fail(err, CREASE_EINPUT, "the model has no layers");
    if (json_array_size(list) > CREASE_MAX_LAYERS || outer->depth > CREASE_MAX_NESTING)
        return crease_fail(err, CREASE_ELIMIT, "past the limit of %d layers or %d nested models",
                           CREASE_MAX_LAYERS, CREASE_MAX_NESTING);
    model->layers = crease_alloc((slong)json_array_size(list), sizeof(crease_keras_layer));
    json_t *counters = json_object();
    crease_status status = CREASE_OK;
    while (status == CREASE_OK && model->count < (slong)json_array_size(list)) {
        crease_keras_layer *layer = model->layers + model->count;
        *layer = (crease_keras_layer){.weights = outer->weights, .depth = outer->depth + 1};
        status = describe(layer, json_array_get(list, (size_t)model->count++), err);
        if (status == CREASE_OK)
            crease_keras_locate(layer, outer, counters);
    }
    json_decref(counters);
    return status;
}

crease_status crease_keras_start(crease_flow *flow, const crease_keras_layer *layer,
                                 const crease_keras_layer *model, crease_error *err)
{
    json_t *const shapes[] = {
        json_object_get(layer->config, "batch_shape"),
        json_object_get(layer->config, "batch_input_shape"),
        json_object_get(model->config, "build_input_shape"),
        json_object_get(json_object_get(layer->whole, "build_config"), "input_shape")};
    for (size_t k = 0; k < sizeof shapes / sizeof shapes[0]; k++) {
        crease_dims dims = {1, {1}};
        if (crease_keras_append_dims(&dims, shapes[k], 1) && dims.rank > 1)
            return crease_lower_input(&flow->x, flow->builder, dims, err);
    }
    return crease_fail(err, CREASE_EUNSUPPORTED,
                       "layer %s: the input has no fixed shape; build the model on "
                       "keras.Input(shape) and save it again",
                       layer->name);
}

bool crease_keras_is_model(const crease_keras_layer *layer)
{
    return crease_name_matches(layer->class, "Sequential Functional Model");
}

/* Flow has no value yet if this is the whole model. */
static crease_status apply_model(crease_flow *flow, const crease_keras_layer *outer,
                                 crease_error *err)
{
    crease_keras_model model;
    crease_status status = list_layers(&model, outer, err);
    if (status == CREASE_OK && strcmp(outer->class, "Sequential") != 0) {
        status = crease_keras_graph(flow, &model, err);
    } else {
        if (status == CREASE_OK && outer->depth == 0)
            status = crease_keras_start(flow, model.layers, outer, err);
        for (slong i = 0; status == CREASE_OK && i < model.count; i++)
            status = crease_keras_call(flow, NULL, 0, model.layers + i, err);
    }
    for (slong i = 0; i < model.count; i++)
        flint_free(model.layers[i].path);
    flint_free(model.layers);
    return status;
}

crease_status crease_keras_call(crease_flow *flow, const crease_flow *const *others, slong count,
                                const crease_keras_layer *layer, crease_error *err)
{
    crease_status status = CREASE_OK;
    if (!crease_keras_is_builtin(layer->whole))
        status = crease_fail(err, CREASE_EUNSUPPORTED,
                             "its code is not stored; export the model to ONNX or, if it is a "
                             "plain chain, use save_weights");
    else if (count > 0)
        status = crease_keras_merge(flow, others, count, layer, err);
    else if (crease_keras_is_model(layer))
        status = apply_model(flow, layer, err);
    else
        status = crease_keras_apply(flow, layer, err);
    if (status == CREASE_OK || layer->depth == 0)
        return status;
    return crease_fail_at(err, status, "layer %s (%s)", layer->name, layer->class);
}

crease_status crease_keras_read(crease_net *net, const char *json, size_t size,
                                const crease_state *stored, bool legacy, crease_error *err)
{
    if (size > CREASE_MAX_HEADER_BYTES)
        return crease_fail(err, CREASE_ELIMIT, "the architecture is past the limit of %d bytes",
                           CREASE_MAX_HEADER_BYTES);
    json_error_t fault;
    json_t *whole = json_loadb(json, size, JSON_REJECT_DUPLICATES, &fault);
    if (!whole)
        return crease_fail(err, CREASE_EINPUT, "architecture, byte %d: %s", fault.position,
                           fault.text);

    crease_keras_weights weights;
    crease_keras_weights_init(&weights, stored, legacy);
    crease_builder builder;
    crease_builder_init(&builder);
    crease_flow flow = {.builder = &builder, .doubles = crease_state_has_doubles(stored)};
    char no_path[] = "";
    crease_keras_layer model = {.weights = &weights, .path = no_path};
    crease_status status = describe(&model, whole, err);
    if (status == CREASE_OK && !crease_keras_is_model(&model))
        status = crease_fail(err, CREASE_EUNSUPPORTED,
                             "the code of class %s is not stored; export the model to ONNX or, if "
                             "it is a plain chain, use save_weights",
                             model.class);
    if (status == CREASE_OK)
        status = crease_keras_call(&flow, NULL, 0, &model, err);
    if (status == CREASE_OK)
        status = crease_keras_check_used(&weights, err);
    if (status == CREASE_OK && stored->skipped.text[0])
        crease_net_note(&builder.net, CREASE_NOTE_DROPPED, "the entries %s", stored->skipped.text);
    if (status == CREASE_OK)
        status = crease_flow_finish(net, &flow, err);

    crease_value_clear(&flow.x);
    crease_builder_clear(&builder);
    crease_keras_weights_clear(&weights);
    json_decref(whole);
    return status;
}
