/* From named tensors to the network, with a note of everything that had to be assumed. */
#include "formats/tensors/chain.h"

#include "base/fail.h"

static crease_status choose_slope(fmpq_t slope, const crease_flow *flow, const crease_chain *chain,
                                  const crease_layers *layers, const crease_read_options *options,
                                  crease_error *err)
{
    if (options->slope) {
        fmpq_set(slope, options->slope);
        return CREASE_OK;
    }
    double number = 0;
    bool stored = false;
    crease_status status = crease_survey_slope(&number, &stored, layers, chain, err);
    if (status != CREASE_OK)
        return status;
    crease_net_note(&flow->builder->net, CREASE_NOTE_ASSUMED, "%s; `slope` changes that",
                    stored ? "the activation is the one that the module holds"
                           : "the activation is ReLU (slope 0)");
    return crease_flow_setting(slope, flow, number, "slope", err);
}

static crease_status apply_norm(crease_flow *flow, const crease_layer *layer,
                                const crease_read_options *options, crease_error *err)
{
    if (options->norm_epsilon)
        return crease_flow_norm(flow, layer->parts, options->norm_epsilon, 1, layer->name, err);
    double stored = layer->node->module.number;
    if (!layer->node->module.class) {
        stored = layer->custom == CREASE_LAYOUT_IN_OUT ? 1e-3 : 1e-5;
        crease_net_note(&flow->builder->net, CREASE_NOTE_ASSUMED,
                        "batch norms use their running statistics and epsilon %g; `norm_epsilon` "
                        "changes that",
                        stored);
    }
    return crease_flow_stored_norm(flow, layer->parts, stored, 1, layer->name, err);
}

static crease_status apply_layer(crease_flow *flow, const crease_layer *layer, crease_layout layout,
                                 const crease_read_options *options, crease_error *err)
{
    crease_status status = CREASE_OK;
    if (layer->kind == CREASE_LAYER_DENSE) {
        status =
            crease_flow_dense(flow, layer->parts, layout == CREASE_LAYOUT_OUT_IN, layer->name, err);
    } else if (layer->kind == CREASE_LAYER_NORM) {
        status = apply_norm(flow, layer, options, err);
    } else {
        crease_net_note(&flow->builder->net, CREASE_NOTE_ASSUMED,
                        "a layer with only a vector of weights is a PReLU");
        status = crease_flow_prelu(flow, layer->parts + CREASE_WEIGHT, false, err);
    }
    return status == CREASE_OK ? status : crease_fail_at(err, status, "layer %s", layer->name);
}

static crease_status apply_chain(crease_flow *flow, const crease_chain *chain,
                                 const crease_layers *layers, const crease_read_options *options,
                                 crease_error *err)
{
    crease_dims input = {2, {1, 0}};
    for (slong i = chain->count - 1; i >= 0; i--)
        if (chain->steps[i] && chain->steps[i]->kind == CREASE_LAYER_DENSE)
            input.axis[1] = crease_layer_inputs(chain->steps[i], chain->layout);
    fmpq_t slope;
    fmpq_init(slope);
    crease_status status = crease_lower_input(&flow->x, flow->builder, input, err);
    if (status == CREASE_OK && crease_chain_has_step(chain, NULL))
        status = choose_slope(slope, flow, chain, layers, options, err);
    for (slong i = 0; status == CREASE_OK && i < chain->count; i++)
        status = chain->steps[i] ? apply_layer(flow, chain->steps[i], chain->layout, options, err)
                                 : crease_lower_slope(&flow->x, flow->builder, &flow->x, slope,
                                                      flow->origin, err);
    fmpq_clear(slope);
    return status;
}

static void note_chain(crease_net *net, const crease_chain *chain, const crease_layers *layers,
                       const crease_read_options *options)
{
    if (chain->spare)
        crease_net_note(net, CREASE_NOTE_DROPPED,
                        "%s, taken to be unused; if the model ends in it, give `layers=%s,relu`",
                        chain->spare->module.path, crease_chain_text(chain).text);
    if (layers->state->skipped.text[0])
        crease_net_note(net, CREASE_NOTE_DROPPED, "the entries %s", layers->state->skipped.text);
    crease_survey_note(net, layers);
    if (!options->layers)
        crease_net_note(net, CREASE_NOTE_ASSUMED,
                        "the model is the plain chain %s%s%s; `layers` changes that",
                        crease_chain_text(chain).text, chain->order_from ? ", ordered by " : "",
                        chain->order_from ? chain->order_from : "");
    if (chain->layout_from)
        crease_net_note(net, CREASE_NOTE_ASSUMED, "the matrices are %s; `layout` changes that",
                        chain->layout_from);
    crease_phrase left = layers->left;
    for (slong i = 0; options->layers && i < layers->count; i++)
        if (!crease_chain_has_step(chain, layers->at + i))
            crease_phrase_add(&left, ", ", "%s", layers->at[i].name);
    if (left.text[0])
        crease_net_note(net, CREASE_NOTE_DROPPED, "%s: %s",
                        options->layers || options->model_key ? "what the options leave out"
                                                              : "what only training uses",
                        left.text);
}

crease_status crease_state_to_net(crease_net *net, const crease_state *state,
                                  const crease_read_options *options, crease_error *err)
{
    if (options->input_shape)
        return crease_fail(err, CREASE_EINPUT,
                           "`input_shape` applies only to a whole PyTorch Sequential");
    crease_builder builder;
    crease_builder_init(&builder);
    crease_flow flow = {.builder = &builder, .doubles = crease_state_has_doubles(state)};
    crease_layers layers = {.state = state};
    crease_chain chain = {0};

    crease_status status = crease_layers_group(&layers, options->model_key, err);
    if (status == CREASE_OK)
        status = crease_chain_find(&chain, &layers, options, err);
    if (status == CREASE_OK) {
        note_chain(&builder.net, &chain, &layers, options);
        status = apply_chain(&flow, &chain, &layers, options, err);
    }
    if (status == CREASE_OK)
        status = crease_flow_finish(net, &flow, err);

    flint_free(chain.steps);
    crease_layers_clear(&layers);
    crease_value_clear(&flow.x);
    crease_builder_clear(&builder);
    return status;
}
