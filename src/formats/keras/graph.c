/* A Functional model. Each call of a layer is a node, which names the nodes that it reads as
 * [layer, call, output]. */
#include "formats/keras/keras.h"

#include <string.h>

#include "base/fail.h"
#include "base/memory.h"

/* Layers are listed in an order in which they can run, except for those called more than once. */
enum { MAX_PASSES = 1000 };

typedef struct {
    slong count, capacity;
    crease_flow *results; /* of the calls made so far */
} calls;

typedef struct {
    const crease_keras_model *model;
    json_t *indices; /* of layers, by name */
    calls *made;     /* by layer */
} graph;

static bool is_unset(json_t *value)
{
    bool unset = json_is_null(value) || json_is_false(value) || json_is_array(value);
    for (size_t k = 0; unset && k < json_array_size(value); k++)
        unset = is_unset(json_array_get(value, k));
    return unset;
}

/* Keyword arguments such as training=True or a mask would change what a layer computes. */
static bool are_harmless(json_t *keywords)
{
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(keywords, key, value) if (!is_unset(value)) return false;
    return true;
}

/* Appends each reference in value. Returns false if it holds anything else. */
static bool collect(json_t *references, json_t *value)
{
    json_t *history = json_object_get(json_object_get(value, "config"), "keras_history");
    value = crease_keras_list(history ? history : value);
    if (json_is_string(json_array_get(value, 0)))
        return json_array_append(references, value) == 0 && are_harmless(json_array_get(value, 3));
    if (json_object_get(value, "args"))
        return are_harmless(json_object_get(value, "kwargs")) &&
               collect(references, json_object_get(value, "args"));
    bool plain = json_is_array(value) || json_is_object(value);
    for (size_t k = 0; plain && k < json_array_size(value); k++)
        plain = collect(references, json_array_get(value, k));
    const char *key = NULL;
    json_t *entry = NULL;
    json_object_foreach(value, key, entry) plain = plain && collect(references, entry);
    return plain;
}

static slong layer_of(const graph *g, json_t *reference)
{
    const char *name = json_string_value(json_array_get(reference, 0));
    json_t *index = name ? json_object_get(g->indices, name) : NULL;
    return index ? json_integer_value(index) : -1;
}

/* NULL until that call is made. Versions of Keras differ on whether the calls of a nested model
 * count from 0 or 1, so it may be called only once. */
static const crease_flow *result_of(const graph *g, json_t *reference)
{
    slong i = layer_of(g, reference), call = json_integer_value(json_array_get(reference, 1));
    if (i < 0 || json_integer_value(json_array_get(reference, 2)) != 0)
        return NULL;
    if (crease_keras_is_model(g->model->layers + i))
        call = 0;
    return call >= 0 && call < g->made[i].count ? g->made[i].results + call : NULL;
}

static crease_status copy_flow(crease_flow *copy, const crease_flow *flow, crease_error *err)
{
    *copy = *flow;
    copy->x = (crease_value){0};
    return crease_lower_reshape(&copy->x, flow->builder, &flow->x, flow->x.dims, err);
}

/* Takes over the flow's value. */
static void record(calls *made, const crease_flow *flow)
{
    made->results = crease_reserve(made->results, &made->capacity, made->count + 1, sizeof *flow);
    made->results[made->count++] = *flow;
}

/* Makes the layer's next call, if it has one whose inputs are ready. */
static crease_status try_call(bool *progress, graph *g, slong i, crease_error *err)
{
    const crease_keras_layer *layer = g->model->layers + i;
    json_t *nodes = json_object_get(layer->whole, "inbound_nodes");
    json_t *node = json_array_get(nodes, (size_t)g->made[i].count);
    if (!node)
        return CREASE_OK;
    json_t *references = json_array();
    bool plain = collect(references, node) && json_array_size(references) > 0 &&
                 (json_array_size(nodes) == 1 || !crease_keras_is_model(layer));
    slong count = (slong)json_array_size(references), ready = 0;
    const crease_flow **inputs = crease_alloc(count, sizeof *inputs);
    while (ready < count && (inputs[ready] = result_of(g, json_array_get(references, ready))))
        ready++;

    crease_status status = CREASE_OK;
    if (!plain) {
        status = crease_fail(err, CREASE_EUNSUPPORTED,
                             "layer %s (%s): it is called with constants or settings, or is a "
                             "model called twice; export the model to ONNX",
                             layer->name, layer->class);
    } else if (ready == count) {
        crease_flow flow;
        status = copy_flow(&flow, inputs[0], err);
        if (status == CREASE_OK)
            status = crease_keras_call(&flow, inputs + 1, count - 1, layer, err);
        record(g->made + i, &flow);
        *progress = true;
    }
    flint_free(inputs);
    json_decref(references);
    return status;
}

static crease_status start_inputs(graph *g, const crease_flow *flow, json_t *inputs,
                                  crease_error *err)
{
    crease_phrase names = {0};
    crease_status status = CREASE_OK;
    for (size_t k = 0; status == CREASE_OK && k < json_array_size(inputs); k++) {
        slong i = layer_of(g, json_array_get(inputs, k));
        if (i < 0 || g->made[i].count > 0 || strcmp(g->model->layers[i].class, "InputLayer") != 0)
            return crease_fail(err, CREASE_EINPUT, "input %zu is not an InputLayer of its own",
                               k + 1);
        crease_flow input = *flow;
        status = g->model->outer->depth > 0
                     ? copy_flow(&input, flow, err)
                     : crease_keras_start(&input, g->model->layers + i, g->model->outer, err);
        record(g->made + i, &input);
        crease_phrase_add(&names, ", ", "%s", g->model->layers[i].name);
    }
    if (json_array_size(inputs) > 1)
        crease_net_note(&flow->builder->net, CREASE_NOTE_ASSUMED,
                        "the inputs are joined in the order %s", names.text);
    return status;
}

/* Several outputs are flattened and joined. */
static crease_status join_outputs(crease_flow *flow, const graph *g, json_t *outputs,
                                  crease_error *err)
{
    crease_status status = CREASE_OK;
    for (size_t k = 0; status == CREASE_OK && k < json_array_size(outputs); k++) {
        const crease_flow *result = result_of(g, json_array_get(outputs, k));
        if (!result)
            return crease_fail(err, CREASE_EINPUT, "output %zu is not computed from the inputs",
                               k + 1);
        crease_flow part;
        status = copy_flow(&part, result, err);
        if (json_array_size(outputs) > 1) {
            part.x.dims = (crease_dims){2, {1, part.x.size}};
            crease_flow_drop_closing(&part);
        }
        const crease_value *both[] = {&flow->x, &part.x};
        if (status == CREASE_OK && k > 0)
            status = crease_lower_concat(&part.x, flow->builder, both, 2, 1, err);
        crease_value_clear(&flow->x);
        *flow = part;
    }
    return status;
}

static crease_status run(crease_flow *flow, graph *g, json_t *inputs, json_t *outputs,
                         crease_error *err)
{
    json_t *config = g->model->outer->config;
    if (!collect(inputs, json_object_get(config, "input_layers")) || !json_array_size(inputs) ||
        !collect(outputs, json_object_get(config, "output_layers")) || !json_array_size(outputs))
        return crease_fail(err, CREASE_EINPUT, "the model does not list its inputs and outputs");
    if (g->model->outer->depth > 0 && json_array_size(inputs) + json_array_size(outputs) > 2)
        return crease_fail(err, CREASE_EUNSUPPORTED,
                           "a nested model has several inputs or outputs; export it to ONNX");
    crease_status status = start_inputs(g, flow, inputs, err);
    bool progress = true;
    for (int pass = 0; status == CREASE_OK && progress; pass++) {
        if (pass > MAX_PASSES)
            return crease_fail(err, CREASE_ELIMIT, "layers are reused past the limit of %d times",
                               MAX_PASSES);
        progress = false;
        for (slong i = 0; status == CREASE_OK && i < g->model->count; i++)
            status = try_call(&progress, g, i, err);
    }
    return status == CREASE_OK ? join_outputs(flow, g, outputs, err) : status;
}

crease_status crease_keras_graph(crease_flow *flow, const crease_keras_model *model,
                                 crease_error *err)
{
    graph g = {model, json_object(), crease_alloc(model->count, sizeof(calls))};
    for (slong i = 0; i < model->count; i++)
        json_object_set_new(g.indices, model->layers[i].name, json_integer(i));
    json_t *inputs = json_array(), *outputs = json_array();
    crease_status status = (slong)json_object_size(g.indices) == model->count
                               ? run(flow, &g, inputs, outputs, err)
                               : crease_fail(err, CREASE_EINPUT, "two layers have the same name");
    for (slong i = 0; i < model->count; i++) {
        for (slong k = 0; k < g.made[i].count; k++)
            crease_value_clear(&g.made[i].results[k].x);
        flint_free(g.made[i].results);
    }
    flint_free(g.made);
    json_decref(g.indices);
    json_decref(inputs);
    json_decref(outputs);
    return status;
}
