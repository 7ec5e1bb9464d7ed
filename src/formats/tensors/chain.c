/* From named tensors to the network, with a note of everything that had to be assumed. */
#include "formats/tensors/chain.h"

#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "formats/tensors/names.h"

static crease_phrase usable_names(const crease_layers *layers)
{
    crease_phrase names = {0};
    for (slong i = 0; i < layers->count; i++)
        if (layers->at[i].kind != CREASE_LAYER_OTHER)
            crease_phrase_add(&names, ",", "%s", layers->at[i].name);
    return names;
}

/* Whether step i is the last with tensors in a Sequential that holds its own activations. */
static bool ends_sequential(const crease_chain *chain, slong i)
{
    const crease_layer *const *step = chain->steps + i;
    const crease_layer *next = i + 2 < chain->count ? step[2] : NULL;
    return i >= 2 && step[0] && !step[-1] && crease_layers_are_siblings(step[-2], step[0]) &&
           step[0]->index > step[-2]->index + 1 &&
           (i + 1 == chain->count ||
            (!step[1] && next && next->index <= 0 && !crease_layers_are_siblings(step[0], next)));
}

static bool has_next_module(const crease_state *state, const crease_layer *layer)
{
    char *name =
        crease_format("%.*s%ld", (int)crease_name_stem(layer->key), layer->key, layer->index + 1);
    bool found = json_object_get(state->modules, name) != NULL;
    flint_free(name);
    return found;
}

/* An encoder that ends in a dense layer may feed its decoder with or without an activation. */
static crease_status check_joints(const crease_chain *chain, const crease_state *state,
                                  crease_error *err)
{
    for (slong i = 0; state->modules && i + 1 < chain->count; i++)
        if (ends_sequential(chain, i) && !has_next_module(state, chain->steps[i]))
            return crease_fail(err, CREASE_EAMBIGUOUS,
                               "%s ends its Sequential, and the file does not settle whether an "
                               "activation follows; give --layers %s, with or without that act",
                               chain->steps[i]->name,
                               crease_chain_text(chain->steps, chain->count).text);
    return CREASE_OK;
}

static crease_status infer_chain(crease_chain *chain, const crease_layers *layers,
                                 const crease_state *state, crease_layout given, crease_error *err)
{
    const char *stray = state->other_layer, *problem = "has no place in a plain chain of layers";
    chain->steps = crease_alloc(2 * layers->count, sizeof *chain->steps);
    for (slong i = 0; i < layers->count; i++) {
        if (layers->at[i].kind == CREASE_LAYER_DENSE)
            chain->steps[chain->count++] = layers->at + i;
        if (layers->at[i].kind == CREASE_LAYER_OTHER && !*stray) {
            stray = layers->at[i].name;
            problem = layers->at[i].problem;
        }
    }
    for (slong i = 0; !*stray && i < chain->count; i++)
        if (crease_name_suggests_skip(chain->steps[i]->name))
            return crease_fail(err, CREASE_EAMBIGUOUS,
                               "the name %s suggests a skip connection, which tensors cannot show; "
                               "export the model to ONNX or, if it is a plain chain, give --layers "
                               "in order, from %s",
                               chain->steps[i]->name, usable_names(layers).text);
    if (*stray && chain->count == 0)
        return crease_fail(err, CREASE_EUNSUPPORTED, "%s %s; export the model to ONNX", stray,
                           problem);
    if (*stray)
        return crease_fail(err, CREASE_EUNSUPPORTED,
                           "%s %s; export the model to ONNX or, to leave that out, give --layers "
                           "with those to read, in order, from %s",
                           stray, problem, usable_names(layers).text);
    crease_status status = crease_chain_order(chain, false, state->ordered, given, err);
    if (status == CREASE_OK)
        status = crease_chain_place_layers(chain, layers, err);
    if (status == CREASE_OK)
        status = crease_chain_place_activations(chain, state->activates_at_once, err);
    return status == CREASE_OK ? check_joints(chain, state, err) : status;
}

static bool is_named(const char *name, crease_word word)
{
    return name && strlen(name) == word.length && strncmp(name, word.start, word.length) == 0;
}

/* Appends the step that an item of --layers names. */
static crease_status add_step(crease_chain *chain, const crease_layers *layers, crease_word item,
                              crease_error *err)
{
    for (slong i = 0; i < layers->count; i++) {
        const crease_layer *layer = layers->at + i;
        if (!is_named(layer->name, item) && !is_named(layer->parts[CREASE_WEIGHT].name, item))
            continue;
        chain->steps[chain->count++] = layer;
        return layer->problem
                   ? crease_fail(err, CREASE_EUNSUPPORTED, "%s %s", layer->name, layer->problem)
                   : CREASE_OK;
    }
    if (!is_named("act", item) && !is_named("relu", item))
        return crease_fail(err, CREASE_EINPUT, "--layers: \"%.*s\" is not among the layers %s",
                           (int)FLINT_MIN(item.length, 100), item.start, usable_names(layers).text);
    chain->steps[chain->count++] = NULL;
    return CREASE_OK;
}

static crease_status parse_steps(crease_chain *chain, const crease_layers *layers, const char *text,
                                 crease_error *err)
{
    chain->steps = crease_alloc(2 * (slong)strlen(text) + 2, sizeof *chain->steps);
    crease_status status = CREASE_OK;
    do {
        text += strspn(text, " ");
        crease_word item = {text, strcspn(text, ",")};
        text += item.length;
        while (item.length > 0 && item.start[item.length - 1] == ' ')
            item.length--;
        status = add_step(chain, layers, item, err);
    } while (status == CREASE_OK && *text++);
    return status;
}

static bool has_step(const crease_chain *chain, const crease_layer *step)
{
    for (slong i = 0; i < chain->count; i++)
        if (chain->steps[i] == step)
            return true;
    return false;
}

static crease_status given_chain(crease_chain *chain, crease_phrase *left,
                                 const crease_layers *layers, const crease_read_options *options,
                                 crease_error *err)
{
    crease_status status = parse_steps(chain, layers, options->layers, err);
    if (status != CREASE_OK)
        return status;
    for (slong i = 0; i < layers->count; i++)
        if (!has_step(chain, layers->at + i))
            crease_phrase_add(left, ", ", "%s", layers->at[i].name);

    crease_chain dense = {.steps = crease_alloc(chain->count, sizeof *chain->steps)};
    for (slong i = 0; i < chain->count; i++)
        if (chain->steps[i] && chain->steps[i]->kind == CREASE_LAYER_DENSE)
            dense.steps[dense.count++] = chain->steps[i];
    status = crease_chain_order(&dense, true, false, options->layout, err);
    chain->layout = dense.layout;
    chain->layout_from = dense.layout_from;
    flint_free(dense.steps);
    if (status != CREASE_OK || has_step(chain, NULL))
        return status;
    return crease_chain_place_activations(chain, false, err);
}

static crease_status choose_slope(fmpq_t slope, const crease_flow *flow, const crease_state *state,
                                  const crease_read_options *options, crease_error *err)
{
    if (options->slope) {
        fmpq_set(slope, options->slope);
        return CREASE_OK;
    }
    if (state->other_activation[0] || (state->squashing[0] && !state->mentions_relu))
        return crease_fail(err, CREASE_EAMBIGUOUS,
                           "the file mentions %s, so ReLU is not assumed; if the hidden layers "
                           "use a ReLU or a leaky one, give --slope (0 for ReLU)",
                           state->other_activation[0] ? state->other_activation : state->squashing);
    crease_net_note(&flow->builder->net, CREASE_NOTE_ASSUMED, "%s; --slope changes that",
                    state->has_slope ? "the activation is the one that the module holds"
                                     : "the activation is ReLU (slope 0)");
    return crease_flow_setting(slope, flow, state->slope, "slope", err);
}

static crease_status apply_norm(crease_flow *flow, const crease_layer *layer,
                                const crease_state *state, const crease_read_options *options,
                                crease_error *err)
{
    if (options->norm_epsilon)
        return crease_flow_norm(flow, layer->parts, options->norm_epsilon, 1, layer->name, err);
    double stored = state->epsilon;
    if (stored == 0) {
        stored = layer->custom == CREASE_LAYOUT_IN_OUT ? 1e-3 : 1e-5;
        crease_net_note(&flow->builder->net, CREASE_NOTE_ASSUMED,
                        "batch norms use their running statistics and epsilon %g; --norm-epsilon "
                        "changes that",
                        stored);
    }
    return crease_flow_stored_norm(flow, layer->parts, stored, 1, layer->name, err);
}

static crease_status apply_layer(crease_flow *flow, const crease_layer *layer, crease_layout layout,
                                 const crease_state *state, const crease_read_options *options,
                                 crease_error *err)
{
    crease_status status = CREASE_OK;
    if (layer->kind == CREASE_LAYER_DENSE) {
        status =
            crease_flow_dense(flow, layer->parts, layout == CREASE_LAYOUT_OUT_IN, layer->name, err);
    } else if (layer->kind == CREASE_LAYER_NORM) {
        status = apply_norm(flow, layer, state, options, err);
    } else {
        crease_net_note(&flow->builder->net, CREASE_NOTE_ASSUMED,
                        "a layer with only a vector of weights is a PReLU");
        status = crease_flow_prelu(flow, layer->parts + CREASE_WEIGHT, false, err);
    }
    return status == CREASE_OK ? status : crease_fail_at(err, status, "layer %s", layer->name);
}

static crease_status apply_chain(crease_flow *flow, const crease_chain *chain,
                                 const crease_state *state, const crease_read_options *options,
                                 crease_error *err)
{
    crease_dims input = {2, {1, 0}};
    for (slong i = chain->count - 1; i >= 0; i--)
        if (chain->steps[i] && chain->steps[i]->kind == CREASE_LAYER_DENSE)
            input.axis[1] = crease_layer_inputs(chain->steps[i], chain->layout);
    fmpq_t slope;
    fmpq_init(slope);
    crease_status status = crease_lower_input(&flow->x, flow->builder, input, err);
    if (status == CREASE_OK && has_step(chain, NULL))
        status = choose_slope(slope, flow, state, options, err);
    for (slong i = 0; status == CREASE_OK && i < chain->count; i++)
        status =
            chain->steps[i]
                ? apply_layer(flow, chain->steps[i], chain->layout, state, options, err)
                : crease_lower_slope(&flow->x, flow->builder, &flow->x, slope, flow->origin, err);
    fmpq_clear(slope);
    return status;
}

static void note_chain(crease_net *net, const crease_chain *chain, const crease_phrase *left,
                       const crease_state *state, const crease_read_options *options)
{
    const crease_layer *last = chain->steps[chain->count - 1];
    if (!options->layers && ends_sequential(chain, chain->count - 1) &&
        has_next_module(state, last))
        crease_net_note(net, CREASE_NOTE_DROPPED,
                        "the module without tensors after %s; if it is the activation, give "
                        "--layers %s,act",
                        last->name, crease_chain_text(chain->steps, chain->count).text);
    if (state->skipped.text[0])
        crease_net_note(net, CREASE_NOTE_DROPPED, "the entries %s", state->skipped.text);
    if (state->other_layer[0])
        crease_net_note(net, CREASE_NOTE_DROPPED, "%s", state->other_layer);
    if (state->squashing[0])
        crease_net_note(net, CREASE_NOTE_DROPPED, "%s, taken to close the model", state->squashing);
    if (!options->layers)
        crease_net_note(
            net, CREASE_NOTE_ASSUMED, "the model is the plain chain %s%s%s; --layers changes that",
            crease_chain_text(chain->steps, chain->count).text,
            chain->order_from ? ", ordered by " : "", chain->order_from ? chain->order_from : "");
    if (chain->layout_from)
        crease_net_note(net, CREASE_NOTE_ASSUMED, "the matrices are %s; --layout changes that",
                        chain->layout_from);
    if (left->text[0])
        crease_net_note(net, CREASE_NOTE_DROPPED, "what the options leave out: %s", left->text);
}

crease_status crease_state_to_net(crease_net *net, const crease_state *state,
                                  const crease_read_options *options, crease_error *err)
{
    if (options->input_shape)
        return crease_fail(err, CREASE_EINPUT,
                           "--input-shape applies only to a whole PyTorch Sequential");
    crease_builder builder;
    crease_builder_init(&builder);
    crease_flow flow = {.builder = &builder, .doubles = crease_state_has_doubles(state)};
    crease_layers layers = {0};
    crease_chain chain = {0};
    crease_phrase left = {0};

    crease_status status = crease_layers_group(&layers, &left, state, options->model_key, err);
    if (status == CREASE_OK)
        status = options->layers ? given_chain(&chain, &left, &layers, options, err)
                                 : infer_chain(&chain, &layers, state, options->layout, err);
    if (status == CREASE_OK) {
        note_chain(&builder.net, &chain, &left, state, options);
        status = apply_chain(&flow, &chain, state, options, err);
    }
    if (status == CREASE_OK)
        status = crease_flow_finish(net, &flow, err);

    flint_free(chain.steps);
    crease_layers_clear(&layers);
    crease_value_clear(&flow.x);
    crease_builder_clear(&builder);
    return status;
}
