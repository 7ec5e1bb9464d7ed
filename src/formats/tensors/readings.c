/* Finding the one chain that a file holds, or else the options that select each. A hint is a whole
 * reading, so that pasting it leaves nothing out. */
#include "formats/tensors/chain.h"

#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "formats/tensors/names.h"

enum { MAX_HINTS = 4, MAX_RUNS = 32 };

bool crease_chain_has_step(const crease_chain *chain, const crease_layer *step)
{
    for (slong i = 0; i < chain->count; i++)
        if (chain->steps[i] == step)
            return true;
    return false;
}

crease_phrase crease_chain_text(const crease_chain *chain)
{
    const char *activation = "act"; /* unless a layer has that name */
    for (slong i = 0; i < chain->count; i++)
        if (chain->steps[i] && strcmp(chain->steps[i]->name, "act") == 0)
            activation = "relu";
    crease_phrase text = {0};
    for (slong i = 0; i < chain->count; i++)
        crease_phrase_add(&text, ",", "%s", chain->steps[i] ? chain->steps[i]->name : activation);
    if (chain->count > 1 && !crease_chain_has_step(chain, NULL))
        crease_phrase_add(&text, ",", "noact");
    return text;
}

static bool is_named(const char *name, crease_word word)
{
    return name && strlen(name) == word.length && strncmp(name, word.start, word.length) == 0;
}

static crease_status fail_unknown(const crease_layers *layers, crease_word item, crease_error *err)
{
    crease_phrase names = {0};
    for (slong i = 0; i < layers->count; i++)
        if (!layers->at[i].problem)
            crease_phrase_add(&names, ", ", "%s", layers->at[i].name);
    return crease_fail(err, CREASE_EINPUT, "`layers`: \"%.*s\" is not among the layers %s",
                       (int)FLINT_MIN(item.length, 100), item.start, names.text);
}

/* Appends the step that an item of the option names. Sets *explicit if it is about activations. */
static crease_status add_step(crease_chain *chain, bool *explicit, const crease_layers *layers,
                              crease_word item, crease_error *err)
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
    *explicit = true;
    if (is_named("act", item) || is_named("relu", item))
        chain->steps[chain->count++] = NULL;
    else if (!is_named("noact", item))
        return fail_unknown(layers, item, err);
    return CREASE_OK;
}

static crease_status parse_steps(crease_chain *chain, bool *explicit, const crease_layers *layers,
                                 const char *text, crease_error *err)
{
    chain->steps = crease_alloc((slong)strlen(text) + 1, sizeof *chain->steps);
    crease_status status = CREASE_OK;
    do {
        text += strspn(text, " ");
        crease_word item = {text, strcspn(text, ",")};
        text += item.length;
        while (item.length > 0 && item.start[item.length - 1] == ' ')
            item.length--;
        status = add_step(chain, explicit, layers, item, err);
    } while (status == CREASE_OK && *text++);
    return status;
}

static crease_status read_given(crease_chain *chain, crease_choices *choices,
                                const crease_layers *layers, const crease_read_options *options,
                                crease_error *err)
{
    bool explicit = false;
    crease_status status = parse_steps(chain, &explicit, layers, options->layers, err);
    if (status != CREASE_OK)
        return status;
    crease_chain dense = {.steps = crease_alloc(chain->count, sizeof *chain->steps)};
    for (slong i = 0; i < chain->count; i++)
        if (chain->steps[i] && chain->steps[i]->kind == CREASE_LAYER_DENSE)
            dense.steps[dense.count++] = chain->steps[i];
    status = crease_chain_order(&dense, choices, true, false, options->layout, err);
    chain->layout = dense.layout;
    chain->layout_from = dense.layout_from;
    flint_free(dense.steps);
    if (status != CREASE_OK || explicit)
        return status;
    return crease_chain_place_activations(chain, choices, layers, true, err);
}

static crease_status infer(crease_chain *chain, crease_choices *choices,
                           const crease_layers *layers, crease_layout given, crease_error *err)
{
    chain->steps = crease_alloc(layers->count, sizeof *chain->steps);
    for (slong i = 0; i < layers->count; i++)
        if (layers->at[i].kind == CREASE_LAYER_DENSE)
            chain->steps[chain->count++] = layers->at + i;
    crease_status status =
        crease_chain_order(chain, choices, false, layers->state->ordered, given, err);
    int asked = choices->asked;
    if (status == CREASE_OK && !choices->suspicion_count)
        crease_survey_blocks(choices, chain);
    if (status == CREASE_OK)
        status = crease_chain_place_layers(chain, choices, layers, err);
    if (status == CREASE_OK)
        status = crease_chain_place_activations(chain, choices, layers, false, err);
    choices->about_steps |= choices->asked > asked || choices->suspicion_count > 0;
    return status;
}

static crease_status run(crease_chain *chain, crease_choices *choices, const crease_layers *layers,
                         const crease_read_options *options, crease_error *err)
{
    flint_free(chain->steps);
    *chain = (crease_chain){0};
    return options->layers ? read_given(chain, choices, layers, options, err)
                           : infer(chain, choices, layers, options->layout, err);
}

typedef struct {
    crease_phrase text;
    int count;
} hints;

/* Returns false if there is no room for it, since a hint that is cut short is of no use. */
static bool add_hint(hints *all, const crease_chain *chain, const crease_choices *choices)
{
    crease_phrase hint = {0};
    if (choices->about_steps)
        crease_phrase_add(&hint, " ", "`layers=%s`", crease_chain_text(chain).text);
    if (choices->about_layout)
        crease_phrase_add(&hint, " ", "`layout=%s`",
                          chain->layout == CREASE_LAYOUT_OUT_IN ? "out-in" : "in-out");
    if (strstr(all->text.text, hint.text))
        return true;
    if (all->count == MAX_HINTS ||
        strlen(all->text.text) + strlen(hint.text) + sizeof " or " >= sizeof hint.text)
        return false;
    crease_phrase_add(&all->text, " or ", "%s", hint.text);
    all->count++;
    return true;
}

/* The first run has been made, and chain is its reading if status is CREASE_OK. */
static crease_phrase list_readings(crease_chain *chain, crease_status status,
                                   crease_choices *choices, const crease_layers *layers,
                                   const crease_read_options *options)
{
    hints all = {0};
    for (int runs = 1;; runs++) {
        bool fits = status != CREASE_OK || add_hint(&all, chain, choices);
        if (fits && !crease_choices_advance(choices))
            break;
        if (!fits || runs == MAX_RUNS) {
            choices->incomplete = true;
            break;
        }
        status = run(chain, choices, layers, options, NULL);
    }
    if (choices->incomplete || all.count == 0)
        crease_phrase_add(&all.text, " or ", "%s",
                          all.count ? "the like" : "`layers` with every layer and act in order");
    return all.text;
}

crease_status crease_chain_find(crease_chain *chain, const crease_layers *layers,
                                const crease_read_options *options, crease_error *err)
{
    crease_choices choices = {0};
    crease_status status = options->slope ? CREASE_OK : crease_survey_curves(layers, err);
    if (status == CREASE_OK && !options->layers)
        status = crease_survey_layers(&choices, layers, err);
    if (status != CREASE_OK)
        return status;
    status = run(chain, &choices, layers, options, err);
    if (status != CREASE_OK && choices.suspicion_count > 0)
        return crease_fail(err, CREASE_EUNSUPPORTED,
                           "%s; export the model to ONNX, or choose a part of it with `model_key` "
                           "or `layers`",
                           choices.suspicions.text);
    if (status != CREASE_OK || (choices.asked == 0 && choices.suspicion_count == 0))
        return status;

    crease_phrase readings = list_readings(chain, status, &choices, layers, options);
    if (choices.suspicion_count > 0)
        return crease_fail(err, CREASE_EAMBIGUOUS,
                           "%.230s; export the model to ONNX or, if it is a plain chain all the "
                           "same, give %s",
                           choices.suspicions.text, readings.text);
    return crease_fail(err, CREASE_EAMBIGUOUS, "the file does not settle %.250s; give %s",
                       choices.question.text, readings.text);
}
