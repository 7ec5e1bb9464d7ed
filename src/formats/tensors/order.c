/* The order and the layout of dense layers. Where there are several, one is chosen. */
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

/* The first MAX_SHOWN that were found, and room for one more. */
typedef struct {
    int count;
    bool incomplete; /* there are more, or the search gave up */
    layer_ref *orders;
    crease_layout layouts[MAX_SHOWN + 1];
} readings;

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
    int order = crease_node_compare(a->node, b->node);
    if (order != 0)
        return order < 0;
    bool by_number = false;
    order = crease_name_compare(&by_number, a->key, b->key);
    if (by_number && level >= BY_NUMBERS)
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
    if (found->count == MAX_SHOWN) {
        found->incomplete = true;
        return;
    }
    memcpy(found->orders + found->count * p->count, order, (size_t)p->count * sizeof *order);
    found->layouts[found->count++] = layout;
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
    s->found->incomplete |= ++s->steps >= MAX_SEARCH_STEPS;
    for (slong i = 0; i < s->p->count && !s->found->incomplete; i++) {
        s->order[depth] = s->p->layers[i];
        if (!(placed >> i & 1) && !(s->needs[i] & ~placed) &&
            (depth == 0 || feeds(s->order[depth - 1], s->order[depth], s->layout)))
            extend(s, depth + 1, placed | UINT64_C(1) << i);
    }
}

static void find_readings(readings *found, const puzzle *p, evidence level)
{
    *found = (readings){.orders = found->orders};
    bool as_sorted = p->fixed || all_precede(p, FLINT_MIN(level, BY_NUMBERS));
    for (crease_layout layout = CREASE_LAYOUT_OUT_IN; layout <= CREASE_LAYOUT_IN_OUT; layout++) {
        if (!p->allowed[layout] || found->incomplete)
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

static crease_status fail_unchained(const puzzle *p, crease_layout given, crease_error *err)
{
    crease_phrase advice = {0};
    if (!p->fixed && !all_precede(p, BY_SHAPES))
        for (slong i = 0; i < p->count; i++)
            crease_phrase_add(&advice, ", ", "%s%s",
                              i ? ""
                                : "if there are several models or branches, choose one with "
                                  "`model_key` and a prefix, or with `layers` and some of ",
                              p->layers[i]->name);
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

static bool is_only(const readings *found)
{
    return found->count == 1 && !found->incomplete;
}

static bool starts_with(const readings *found, const puzzle *p, const layer_ref *order)
{
    return memcmp(order, found->orders, (size_t)p->count * sizeof *order) == 0;
}

/* Puts the order of declaration before the others, if it chains. */
static void prefer_declared(readings *found, const puzzle *p, const layer_ref *declared)
{
    if (!declared || found->count == 0 || starts_with(found, p, declared) ||
        fitting(declared, p->count, found->layouts[0]) < p->count)
        return;
    for (slong i = 1; i < p->count; i++)
        if (must_precede(declared[i], declared[i - 1], BY_SHAPES))
            return;
    size_t size = (size_t)p->count * sizeof *declared;
    memmove(found->orders + p->count, found->orders, (size_t)found->count * size);
    memmove(found->layouts + 1, found->layouts, (size_t)found->count++ * sizeof(crease_layout));
    memcpy(found->orders, declared, size);
}

/* Leaves the readings in found, and returns what is open about them or NULL. The order of
 * declaration can confirm or contradict others, but settles nothing alone: a forward() may call
 * layers in any order. */
static const char *solve(readings *found, const char **order_from, const puzzle *p,
                         const layer_ref *declared)
{
    *order_from = "the names and the shapes";
    find_readings(found, p, BY_NUMBERS);
    if (found->count == 0 && !found->incomplete) {
        find_readings(found, p, BY_SHAPES);
        *order_from = "the shapes and the order in the file";
        if (is_only(found) && declared && starts_with(found, p, declared))
            return NULL;
        prefer_declared(found, p, declared);
        return "the order of the layers, whose shapes do not chain as they are numbered";
    }
    if (!is_only(found))
        find_readings(found, p, BY_WORDS);
    if (!is_only(found))
        find_readings(found, p, BY_NUMBERS);
    bool was_only = is_only(found);
    prefer_declared(found, p, declared);
    if (was_only)
        return is_only(found) ? NULL
                              : "the order of the layers, which are named in one order and stored "
                                "in another";
    return p->fixed || (all_precede(p, BY_NUMBERS) && found->count == 2)
               ? "the layout of the matrices"
               : "the order of the layers";
}

static void choose_reading(crease_chain *chain, crease_choices *choices, const puzzle *p,
                           const readings *found, const char *open)
{
    int chosen = 0;
    if (open) {
        chosen = crease_choose(choices, found->count, "%s", open);
        choices->incomplete |= found->incomplete;
        choices->about_layout =
            p->allowed[CREASE_LAYOUT_OUT_IN] && p->allowed[CREASE_LAYOUT_IN_OUT];
        choices->about_steps |= !strstr(open, "layout");
    }
    chain->layout = found->layouts[chosen];
    if (p->fixed || all_precede(p, BY_SHAPES))
        chain->order_from = NULL;
    memcpy(chain->steps, found->orders + chosen * p->count, (size_t)p->count * sizeof(layer_ref));
    crease_layout other = CREASE_LAYOUT_OUT_IN + CREASE_LAYOUT_IN_OUT - chain->layout;
    chain->layout_from = fitting(chain->steps, p->count, other) == p->count ? p->custom_of : NULL;
}

static int by_rank(const void *a, const void *b)
{
    slong x = (*(const layer_ref *)a)->node->rank, y = (*(const layer_ref *)b)->node->rank;
    return (x > y) - (x < y);
}

/* Sorts the layers as the outline has them, if it settles their whole order. */
static void follow_outline(crease_chain *chain)
{
    size_t size = (size_t)chain->count * sizeof(layer_ref);
    layer_ref *order = memcpy(crease_alloc(chain->count, sizeof *order), chain->steps, size);
    qsort(order, (size_t)chain->count, sizeof *order, by_rank);
    if (all_precede(&(puzzle){.layers = order, .count = chain->count}, BY_SHAPES))
        memcpy(chain->steps, order, size);
    flint_free(order);
}

crease_status crease_chain_order(crease_chain *chain, crease_choices *choices, bool fixed,
                                 bool ordered, crease_layout given, crease_error *err)
{
    if (chain->count == 0)
        return crease_fail(err, CREASE_EINPUT, "there is no weight matrix");
    if (!fixed)
        follow_outline(chain);
    puzzle p = {.layers = chain->steps, .count = chain->count, .fixed = fixed};
    allow_layouts(&p, given);
    layer_ref *declared = ordered && !fixed ? declared_order(&p) : NULL;
    readings found = {.orders = crease_alloc((MAX_SHOWN + 1) * p.count, sizeof(layer_ref))};
    const char *open = solve(&found, &chain->order_from, &p, declared);
    crease_status status = found.count > 0 ? CREASE_OK : fail_unchained(&p, given, err);
    if (status == CREASE_OK)
        choose_reading(chain, choices, &p, &found, open);
    flint_free(found.orders);
    flint_free(declared);
    return status;
}
