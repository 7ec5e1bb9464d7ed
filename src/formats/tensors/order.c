/* The order and the layout of dense layers. A reading is accepted only if it is the only one. */
#include "formats/tensors/chain.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/fail.h"
#include "base/memory.h"
#include "formats/tensors/names.h"

/* Orders are searched for among at most 64 layers, so that a set of them is a word. */
enum { MAX_SEARCHED = 64, MAX_SEARCH_STEPS = 100000, MAX_SHOWN = 4 };

/* How much an order must respect. Each includes those before it. */
typedef enum { BY_SHAPES, BY_NUMBERS, BY_WORDS } evidence;

typedef const crease_layer *layer_ref;

typedef struct {
    const layer_ref *layers; /* sorted by key */
    slong count;
    bool fixed;
    bool allowed[3];       /* by layout */
    const char *custom_of; /* the framework whose names alone ruled out a layout, or NULL */
} puzzle;

typedef struct {
    int count; /* up to MAX_SHOWN + 1, which also stands for a search that gave up */
    layer_ref *first;
    crease_layout layout;
    bool layouts_differ;
    crease_phrase shown; /* each reading as the options that select it */
} readings;

static const char *layout_name(crease_layout layout)
{
    return layout == CREASE_LAYOUT_OUT_IN ? "out-in" : "in-out";
}

static bool bias_fits(layer_ref layer, crease_layout layout)
{
    const crease_array *bias = layer->parts[CREASE_BIAS].array;
    return !bias || bias->count == crease_layer_outputs(layer, layout);
}

static bool feeds(layer_ref a, layer_ref b, crease_layout layout)
{
    return crease_layer_outputs(a, layout) == crease_layer_inputs(b, layout);
}

/* How many of the layers, from the first, fit their biases and one another. */
static slong fitting(const layer_ref *layers, slong count, crease_layout layout)
{
    slong i = 0;
    while (i < count && bias_fits(layers[i], layout) &&
           (i == 0 || feeds(layers[i - 1], layers[i], layout)))
        i++;
    return i;
}

static void allow_layouts(puzzle *p, crease_layout given)
{
    crease_layout custom = p->layers[0]->custom;
    for (crease_layout layout = CREASE_LAYOUT_OUT_IN; layout <= CREASE_LAYOUT_IN_OUT; layout++) {
        p->allowed[layout] = given == CREASE_LAYOUT_UNKNOWN || given == layout;
        for (slong i = 0; i < p->count; i++) {
            p->allowed[layout] &= bias_fits(p->layers[i], layout);
            custom = p->layers[i]->custom == custom ? custom : CREASE_LAYOUT_UNKNOWN;
        }
    }
    if (custom == CREASE_LAYOUT_UNKNOWN || !p->allowed[CREASE_LAYOUT_OUT_IN] ||
        !p->allowed[CREASE_LAYOUT_IN_OUT])
        return;
    p->allowed[CREASE_LAYOUT_OUT_IN + CREASE_LAYOUT_IN_OUT - custom] = false;
    p->custom_of = custom == CREASE_LAYOUT_OUT_IN ? "out-in, as PyTorch's names suggest"
                                                  : "in-out, as Keras's names suggest";
}

/* Whether a has one of the words and b does not have the same. */
static bool stands_out(layer_ref a, layer_ref b, const char *words)
{
    crease_word x = crease_name_find(a->key, words), y = crease_name_find(b->key, words);
    return x.length > 0 && (x.length != y.length || strncasecmp(x.start, y.start, x.length) != 0);
}

static bool must_precede(layer_ref a, layer_ref b, evidence level)
{
    bool by_number = false;
    int order = crease_name_compare(&by_number, a->key, b->key);
    if (by_number && (level >= BY_NUMBERS || crease_layers_are_siblings(a, b)))
        return order < 0;
    return level == BY_WORDS &&
           (stands_out(a, b, "in input first stem encoder") ||
            stands_out(b, a, "out output last final head tail classifier logits predict decoder"));
}

static bool all_precede(const puzzle *p, evidence level)
{
    for (slong i = 1; i < p->count; i++)
        if (!must_precede(p->layers[i - 1], p->layers[i], level))
            return false;
    return true;
}

static void record(readings *found, const puzzle *p, const layer_ref *order, crease_layout layout)
{
    if (found->count == 0) {
        memcpy(found->first, order, (size_t)p->count * sizeof *order);
        found->layout = layout;
    }
    found->layouts_differ |= layout != found->layout;
    if (found->count++ >= MAX_SHOWN) {
        crease_phrase_add(&found->shown, " or ", "others");
        return;
    }
    crease_phrase options = {0};
    if ((!p->fixed && !all_precede(p, BY_NUMBERS)) ||
        memcmp(order, p->layers, (size_t)p->count * sizeof *order) != 0)
        crease_phrase_add(&options, "", "--layers %s", crease_chain_text(order, p->count).text);
    if (p->allowed[CREASE_LAYOUT_OUT_IN] && p->allowed[CREASE_LAYOUT_IN_OUT])
        crease_phrase_add(&options, " ", "--layout %s", layout_name(layout));
    crease_phrase_add(&found->shown, " or ", "%s", options.text);
}

typedef struct {
    const puzzle *p;
    readings *found;
    crease_layout layout;
    uint64_t needs[MAX_SEARCHED]; /* the layers that must come earlier */
    layer_ref order[MAX_SEARCHED];
    slong steps;
} search;

static void extend(search *s, slong depth, uint64_t placed)
{
    if (depth == s->p->count) {
        record(s->found, s->p, s->order, s->layout);
        return;
    }
    if (++s->steps >= MAX_SEARCH_STEPS) {
        crease_phrase_add(&s->found->shown, " or ", "--layers with the layers in order");
        s->found->count = MAX_SHOWN + 1;
    }
    for (slong i = 0; i < s->p->count && s->found->count <= MAX_SHOWN; i++) {
        s->order[depth] = s->p->layers[i];
        if (!(placed >> i & 1) && !(s->needs[i] & ~placed) &&
            (depth == 0 || feeds(s->order[depth - 1], s->order[depth], s->layout)))
            extend(s, depth + 1, placed | UINT64_C(1) << i);
    }
}

static void find_readings(readings *found, const puzzle *p, evidence level)
{
    *found = (readings){.first = found->first};
    bool as_sorted = p->fixed || all_precede(p, FLINT_MIN(level, BY_NUMBERS));
    for (crease_layout layout = CREASE_LAYOUT_OUT_IN; layout <= CREASE_LAYOUT_IN_OUT; layout++) {
        if (!p->allowed[layout] || found->count > MAX_SHOWN)
            continue;
        if (as_sorted && fitting(p->layers, p->count, layout) == p->count)
            record(found, p, p->layers, layout);
        if (as_sorted || p->count > MAX_SEARCHED)
            continue;
        search s = {.p = p, .found = found, .layout = layout};
        for (slong i = 0; i < p->count; i++)
            for (slong j = 0; j < p->count; j++)
                s.needs[i] |= (uint64_t)must_precede(p->layers[j], p->layers[i], level) << j;
        extend(&s, 0, 0);
    }
}

/* Explains the first misfit in the order of the names, under the layout that gets further. */
static crease_status fail_shapes(const puzzle *p, crease_layout given, const char *advice,
                                 crease_error *err)
{
    crease_layout layout = given ? given : p->layers[0]->custom;
    if (layout == CREASE_LAYOUT_UNKNOWN)
        layout = fitting(p->layers, p->count, CREASE_LAYOUT_OUT_IN) >=
                         fitting(p->layers, p->count, CREASE_LAYOUT_IN_OUT)
                     ? CREASE_LAYOUT_OUT_IN
                     : CREASE_LAYOUT_IN_OUT;
    slong at = fitting(p->layers, p->count, layout);
    for (slong i = p->count - 1; i >= 0; i--)
        at = bias_fits(p->layers[i], layout) ? at : i;
    if (at == p->count)
        return crease_fail(err, CREASE_EAMBIGUOUS, "the order of the layers is not settled; %s",
                           advice);
    layer_ref layer = p->layers[at];
    if (!bias_fits(layer, layout))
        return crease_fail(err, CREASE_ESHAPE, "%s has %ld entries, but %s gives %ld values",
                           layer->parts[CREASE_BIAS].name, layer->parts[CREASE_BIAS].array->count,
                           layer->parts[CREASE_WEIGHT].name, crease_layer_outputs(layer, layout));
    layer_ref before = p->layers[at - 1];
    return crease_fail(err, CREASE_ESHAPE,
                       "the shapes do not chain: %s takes %ld values, but %s gives %ld%s%s",
                       layer->parts[CREASE_WEIGHT].name, crease_layer_inputs(layer, layout),
                       before->parts[CREASE_WEIGHT].name, crease_layer_outputs(before, layout),
                       *advice ? "; " : "", advice);
}

static crease_status fail_unchained(const puzzle *p, const readings *found, crease_layout given,
                                    crease_error *err)
{
    crease_phrase advice = {0};
    if (found->count > 0)
        crease_phrase_add(&advice, "", "if the numbers mislead, give %s", found->shown.text);
    else if (!p->fixed && !all_precede(p, BY_SHAPES))
        crease_phrase_add(&advice, "",
                          "if there are several models or branches, choose with --model-key "
                          "PREFIX, or with --layers and some of %s",
                          crease_chain_text(p->layers, p->count).text);
    return fail_shapes(p, given, advice.text, err);
}

static int by_position(const void *a, const void *b)
{
    slong x = (*(const layer_ref *)a)->position, y = (*(const layer_ref *)b)->position;
    return (x > y) - (x < y);
}

/* The layers as they were declared, or NULL if the file lost that order by sorting them. */
static layer_ref *declared_order(const puzzle *p)
{
    layer_ref *order = crease_alloc(p->count, sizeof *order);
    memcpy(order, p->layers, (size_t)p->count * sizeof *order);
    qsort(order, (size_t)p->count, sizeof *order, by_position);
    for (slong i = 1; i < p->count; i++)
        if (strcmp(order[i - 1]->parts[CREASE_WEIGHT].name, order[i]->parts[CREASE_WEIGHT].name) >
            0)
            return order;
    flint_free(order);
    return NULL;
}

/* Leaves the one reading in found. The order of declaration can confirm or contradict others, but
 * settles nothing alone: a forward() may call layers in any order. */
static crease_status solve(readings *found, const char **order_from, const puzzle *p,
                           const layer_ref *declared, crease_layout given, crease_error *err)
{
    size_t size = (size_t)p->count * sizeof(layer_ref);
    *order_from = "the names and the shapes";
    find_readings(found, p, BY_NUMBERS);
    if (found->count == 0) {
        find_readings(found, p, BY_SHAPES);
        *order_from = "the shapes and the order in the file";
        bool confirmed = found->count == 1 && declared && memcmp(declared, found->first, size) == 0;
        return confirmed ? CREASE_OK : fail_unchained(p, found, given, err);
    }
    crease_phrase choices = found->shown;
    const char *open = !found->layouts_differ ? "order of the layers"
                       : p->fixed || all_precede(p, BY_NUMBERS)
                           ? "layout of the matrices"
                           : "order or the layout of the layers";
    crease_phrase stored = {0};
    if (declared && fitting(declared, p->count, found->layout) == p->count)
        crease_phrase_add(&stored, "", " (they are stored as %s)",
                          crease_chain_text(declared, p->count).text);
    if (found->count > 1)
        find_readings(found, p, BY_WORDS);
    if (found->count != 1)
        return crease_fail(err, CREASE_EAMBIGUOUS, "the file does not settle the %s%.300s; give %s",
                           open, stored.text, choices.text);
    if (declared && memcmp(declared, found->first, size) != 0 && !all_precede(p, BY_SHAPES) &&
        fitting(declared, p->count, found->layout) == p->count)
        return crease_fail(err, CREASE_EAMBIGUOUS,
                           "the layers are named in one order and stored in another; give "
                           "--layers %s or --layers %s",
                           crease_chain_text(found->first, p->count).text,
                           crease_chain_text(declared, p->count).text);
    return CREASE_OK;
}

crease_status crease_chain_order(crease_chain *chain, bool fixed, bool ordered, crease_layout given,
                                 crease_error *err)
{
    if (chain->count == 0)
        return crease_fail(err, CREASE_EINPUT, "there is no weight matrix");
    puzzle p = {.layers = chain->steps, .count = chain->count, .fixed = fixed};
    allow_layouts(&p, given);
    layer_ref *declared = ordered && !fixed ? declared_order(&p) : NULL;
    readings found = {.first = crease_alloc(p.count, sizeof(layer_ref))};
    crease_status status = solve(&found, &chain->order_from, &p, declared, given, err);
    if (status == CREASE_OK) {
        if (fixed || all_precede(&p, BY_SHAPES))
            chain->order_from = NULL;
        crease_layout other = CREASE_LAYOUT_OUT_IN + CREASE_LAYOUT_IN_OUT - found.layout;
        chain->layout_from = fitting(found.first, p.count, other) == p.count ? p.custom_of : NULL;
        chain->layout = found.layout;
        memcpy(chain->steps, found.first, (size_t)p.count * sizeof(layer_ref));
    }
    flint_free(found.first);
    flint_free(declared);
    return status;
}
