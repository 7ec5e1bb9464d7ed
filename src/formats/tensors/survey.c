/* Looking through all that a file holds beside its dense layers, for what a plain chain of them
 * would get wrong. */
#include "formats/tensors/chain.h"

#include <string.h>

#include "base/fail.h"
#include "formats/tensors/names.h"

static const char way_out[] = "export the model to ONNX";

static crease_status fail_unreadable(const crease_layers *layers, const char *name,
                                     const char *problem, crease_error *err)
{
    crease_phrase usable = {0};
    for (slong i = 0; i < layers->count; i++)
        if (!layers->at[i].problem)
            crease_phrase_add(&usable, ", ", "%s", layers->at[i].name);
    return crease_fail(err, CREASE_EUNSUPPORTED, "%.200s %s; %s%s%s", name, problem, way_out,
                       usable.text[0] ? ", or read a part of it with `layers` and some of " : "",
                       usable.text);
}

crease_status crease_survey_layers(crease_choices *choices, const crease_layers *layers,
                                   crease_error *err)
{
    const crease_outline *outline = &layers->outline;
    for (slong i = 0; i < layers->count; i++)
        if (layers->at[i].kind == CREASE_LAYER_OTHER)
            return fail_unreadable(layers, layers->at[i].name, layers->at[i].problem, err);
    for (slong i = 0; i < outline->count; i++) {
        const crease_module *module = &outline->nodes[i]->module;
        if (module->role == CREASE_ROLE_FOREIGN)
            return fail_unreadable(layers, crease_module_text(module).text,
                                   "has no place in a plain chain of layers", err);
    }
    for (slong i = 0; i < layers->count; i++)
        if (layers->at[i].kind == CREASE_LAYER_STRAY)
            crease_suspect(choices, "%s %s", layers->at[i].name, layers->at[i].problem);
    if (layers->state->suspicion.text[0])
        crease_suspect(choices, "%s", layers->state->suspicion.text);
    bool skips = false;
    for (slong i = 0; i < outline->count; i++) {
        const crease_node *node = outline->nodes[i];
        if (!skips && (crease_name_suggests_skip(node->name) ||
                       (node->module.class && crease_name_suggests_skip(node->module.class)))) {
            crease_suspect(choices, "%s suggests a skip connection, which tensors cannot show",
                           crease_module_text(&node->module).text);
            skips = true;
        } else if (node->module.role == CREASE_ROLE_STRANGE) {
            crease_suspect(choices, "%s is not known to leave values as they are",
                           crease_module_text(&node->module).text);
        }
    }
    return CREASE_OK;
}

static bool is_within(const crease_node *node, const crease_node *block)
{
    while (node && node != block)
        node = node->parent;
    return node != NULL;
}

void crease_survey_blocks(crease_choices *choices, const crease_chain *chain)
{
    for (slong first = 0; first < chain->count; first++)
        for (const crease_node *block = chain->steps[first]->node; block; block = block->parent) {
            if (!crease_module_is_block(block->module.class) ||
                (first > 0 && is_within(chain->steps[first - 1]->node, block)))
                continue;
            slong last = first;
            while (last + 1 < chain->count && is_within(chain->steps[last + 1]->node, block))
                last++;
            if (crease_layer_inputs(chain->steps[first], chain->layout) !=
                crease_layer_outputs(chain->steps[last], chain->layout))
                continue;
            crease_suspect(choices, "%s keeps its width, and its forward() may add its input",
                           crease_module_text(&block->module).text);
            return;
        }
}

/* The first setting or module with this role, or NULL. */
static const crease_module *find_role(const crease_layers *layers, crease_role role,
                                      bool loose_only)
{
    for (slong i = 0; i < layers->outline.count; i++) {
        const crease_node *node = layers->outline.nodes[i];
        if (node->module.role == role && (node->loose || !loose_only))
            return &node->module;
    }
    const crease_module *setting = layers->state->settings + role;
    return setting->path ? setting : NULL;
}

crease_status crease_survey_curves(const crease_layers *layers, crease_error *err)
{
    const crease_module *curve = find_role(layers, CREASE_ROLE_CURVE, false);
    for (slong i = 0; !curve && i < layers->outline.count; i++) { /* such as a Siren */
        const crease_node *node = layers->outline.nodes[i];
        if (node->has_tensors &&
            crease_role_of_name(node->module.class ? node->module.class : node->name) ==
                CREASE_ROLE_CURVE)
            curve = &node->module;
    }
    if (curve)
        return crease_fail(
            err, CREASE_EUNSUPPORTED,
            "the file mentions %.200s, which is not known as a ReLU; %s or, if the hidden "
            "layers do not use it, give their `slope`",
            crease_module_text(curve).text, way_out);
    return CREASE_OK;
}

static crease_status fail_slope(const crease_module *module, crease_error *err)
{
    return crease_fail(err, CREASE_EAMBIGUOUS,
                       "the file mentions %.200s, so ReLU is not assumed; if all hidden layers use "
                       "a ReLU or one leaky ReLU, give its `slope` (0 for ReLU)",
                       crease_module_text(module).text);
}

crease_status crease_survey_slope(double *slope, bool *stored, const crease_layers *layers,
                                  const crease_chain *chain, crease_error *err)
{
    const crease_node *first = NULL;
    bool any_loose = false;
    for (slong i = 0; i < layers->outline.count; i++) {
        const crease_node *node = layers->outline.nodes[i];
        if (node->module.role == CREASE_ROLE_LEAKY)
            return fail_slope(&node->module, err);
        if (node->module.role != CREASE_ROLE_RELU)
            continue;
        if (first && first->module.number != node->module.number)
            return crease_fail(err, CREASE_EUNSUPPORTED, "%.200s and %.200s differ in slope; %s",
                               crease_module_text(&first->module).text,
                               crease_module_text(&node->module).text, way_out);
        first = first ? first : node;
        any_loose |= node->loose;
    }
    *slope = first ? first->module.number : 0;
    *stored = first && !first->guessed;
    const crease_module *leaky = find_role(layers, CREASE_ROLE_LEAKY, true);
    if (leaky && *slope == 0)
        return fail_slope(leaky, err);
    /* The slope of a Sequential's own activations says nothing of those that forward() calls. */
    if (*slope != 0 && chain->guessed > 0 && !any_loose)
        return fail_slope(&first->module, err);
    const crease_module *squash = find_role(layers, CREASE_ROLE_SQUASH, true);
    if (squash && (chain->guessed > 0 || !first) && !find_role(layers, CREASE_ROLE_RELU, true))
        return fail_slope(squash, err);
    return CREASE_OK;
}

void crease_survey_note(crease_net *net, const crease_layers *layers)
{
    crease_phrase closing = {0}, others = layers->state->suspicion;
    for (slong i = 0; i < layers->outline.count; i++) {
        const crease_module *module = &layers->outline.nodes[i]->module;
        if (module->role >= CREASE_ROLE_SOFTMAX)
            crease_phrase_add(module->role <= CREASE_ROLE_SQUASH ? &closing : &others, ", ", "%s",
                              crease_module_text(module).text);
    }
    if (layers->state->settings[CREASE_ROLE_SQUASH].path)
        crease_phrase_add(&closing, ", ", "%s",
                          crease_module_text(layers->state->settings + CREASE_ROLE_SQUASH).text);
    if (closing.text[0])
        crease_net_note(net, CREASE_NOTE_DROPPED, "%s, taken to close the model", closing.text);
    if (others.text[0])
        crease_net_note(net, CREASE_NOTE_DROPPED, "%s", others.text);
}
