/* Placing batch norms and PReLUs among dense layers that are already in order. Slot s is the
 * stretch of the chain just before dense layer s. */
#include "formats/tensors/chain.h"

#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "formats/tensors/names.h"

typedef struct {
    const crease_layer *layer;
    slong low, high; /* the slots that the outline leaves it */
    slong declared;  /* the slot in which it was declared, if it fits there; else -1 */
    slong slot;      /* -1 until it is known */
} seat;

static bool fits(const seat *wanted, const crease_chain *dense, slong slot)
{
    bool is_norm = wanted->layer->kind == CREASE_LAYER_NORM;
    slong width = wanted->layer->parts[is_norm ? CREASE_MEAN : CREASE_WEIGHT].array->count;
    return slot >= wanted->low && slot <= wanted->high &&
           ((!is_norm && width == 1) ||
            width == (slot ? crease_layer_outputs(dense->steps[slot - 1], dense->layout)
                           : crease_layer_inputs(dense->steps[0], dense->layout)));
}

/* Sets *last to the last slot that fits. */
static slong count_slots(slong *last, const seat *wanted, const crease_chain *dense)
{
    slong count = 0;
    for (slong slot = wanted->low; slot <= wanted->high; slot++)
        if (fits(wanted, dense, slot)) {
            *last = slot;
            count++;
        }
    return count;
}

static seat find_seat(const crease_layer *layer, const crease_chain *dense, bool ordered)
{
    seat found = {layer, 0, dense->count, 0, -1};
    for (slong s = 0; s < dense->count; s++) {
        int order = crease_node_compare(dense->steps[s]->node, layer->node);
        if (order < 0)
            found.low = s + 1;
        if (order > 0)
            found.high = FLINT_MIN(found.high, s);
        if (dense->steps[s]->position < layer->position)
            found.declared = s + 1;
    }
    if (!ordered || !fits(&found, dense, found.declared))
        found.declared = -1;
    slong only = -1;
    found.slot = count_slots(&only, &found, dense) == 1 ? only : -1;
    return found;
}

/* Whether it fits after the last dense layer and has its number, as bn2 does with fc1 and fc2. */
static bool may_close(const seat *wanted, const crease_chain *dense)
{
    const char *own = wanted->layer->key, *last = dense->steps[dense->count - 1]->key;
    const char *number = own + crease_name_stem(own);
    return *number && strcmp(number, last + crease_name_stem(last)) == 0 &&
           fits(wanted, dense, dense->count);
}

/* Numbered layers of one kind, one for each hidden layer and of its width, go there in turn. If
 * they were declared in other slots that fit as well, that is a second reading. */
static void seat_in_turn(seat *seats, slong count, crease_layer_kind kind,
                         const crease_chain *dense, crease_choices *choices)
{
    const seat *previous = NULL, *moved = NULL;
    bool all_declared = true;
    slong slot = 1;
    for (seat *here = seats; here < seats + count; here++) {
        if (here->layer->kind != kind)
            continue;
        bool by_number = true;
        if (previous)
            crease_name_compare(&by_number, previous->layer->key, here->layer->key);
        if (!by_number || slot == dense->count || !fits(here, dense, slot))
            return;
        /* A PReLU with one slope fits anywhere, and is often declared last. */
        all_declared &= here->declared > (previous ? previous->declared : -1) &&
                        (kind == CREASE_LAYER_NORM || previous || here->declared < dense->count);
        moved = here->declared != slot++ && !moved ? here : moved;
        previous = here;
    }
    if (slot != dense->count || (previous && may_close(previous, dense)))
        return;
    bool as_declared = moved && all_declared &&
                       crease_choose(choices, 2, "where %s goes", moved->layer->name) == 0;
    for (slong i = count - 1; i >= 0; i--)
        if (seats[i].layer->kind == kind)
            seats[i].slot = as_declared ? seats[i].declared : --slot;
}

/* The slot in which it was declared comes first, and the one before all layers last. */
static void seat_by_choice(seat *wanted, const crease_chain *dense, crease_choices *choices)
{
    slong last = -1, count = count_slots(&last, wanted, dense);
    int answer = crease_choose(choices, (int)count, "where %s goes", wanted->layer->name);
    wanted->slot = wanted->declared;
    for (slong k = 1, skip = answer - (wanted->declared >= 0); skip >= 0; k++) {
        wanted->slot = k % (dense->count + 1);
        skip -= wanted->slot != wanted->declared && fits(wanted, dense, wanted->slot);
    }
}

/* Whether the only PReLU could serve every hidden layer. */
static bool may_be_shared(const seat *seats, slong count, slong i, const crease_chain *dense)
{
    bool shared = seats[i].layer->kind == CREASE_LAYER_PRELU && dense->count > 2;
    for (slong k = 0; shared && k < count; k++)
        shared = k == i || seats[k].layer->kind != CREASE_LAYER_PRELU;
    for (slong slot = 1; shared && slot < dense->count; slot++)
        shared = fits(seats + i, dense, slot);
    return shared;
}

/* A lone vector may also be the weight of an RMS norm, or a parameter of another activation. */
static bool is_surely_prelu(const crease_layer *layer, const crease_layer *dense)
{
    const crease_node *node = layer->node;
    if (node->module.class)
        return crease_name_matches(node->module.class, "PReLU");
    if (layer->custom != dense->custom)
        return false;
    return crease_name_find(layer->key, "prelu prelus relu re").length > 0 ||
           crease_name_is_about_activation(layer->key) ||
           (node->index >= 0 && (layer->parts[CREASE_WEIGHT].array->count == 1 ||
                                 (node->next && node->next->has_tensors)));
}

static int by_seat(const void *a, const void *b)
{
    const seat *x = a, *y = b;
    if (x->slot != y->slot)
        return x->slot < y->slot ? -1 : 1;
    slong p = x->layer->node->rank, q = y->layer->node->rank;
    return (p > q) - (p < q);
}

/* Where the outline does not say, a norm comes before a PReLU unless it was declared after it. */
static void order_within_slots(seat *seats, slong count, bool ordered, crease_choices *choices)
{
    qsort(seats, (size_t)count, sizeof(seat), by_seat);
    for (slong i = 1; i < count; i++) {
        const crease_layer *a = seats[i - 1].layer, *b = seats[i].layer;
        if (seats[i - 1].slot != seats[i].slot || crease_node_compare(a->node, b->node) != 0 ||
            a->kind < b->kind)
            continue;
        bool open = a->kind == b->kind || (ordered && seats[i - 1].declared == seats[i].slot &&
                                           seats[i].declared == seats[i].slot);
        if (!open || crease_choose(choices, 2, "the order of %s and %s", a->name, b->name) == 1) {
            seat first = seats[i - 1];
            seats[i - 1] = seats[i];
            seats[i] = first;
        }
    }
}

static void merge(crease_chain *chain, const seat *seats, slong count)
{
    const crease_layer **steps = crease_alloc(chain->count + count, sizeof *steps);
    slong made = 0;
    for (slong slot = 0, i = 0; slot <= chain->count; slot++) {
        while (i < count && seats[i].slot == slot)
            steps[made++] = seats[i++].layer;
        if (slot < chain->count)
            steps[made++] = chain->steps[slot];
    }
    flint_free(chain->steps);
    chain->steps = steps;
    chain->count = made;
}

/* Returns the new count, which grows if a PReLU is shared. */
static slong seat_the_rest(seat *seats, slong count, const crease_chain *dense,
                           crease_choices *choices)
{
    slong total = count;
    for (slong i = 0; i < count; i++) {
        const crease_layer *layer = seats[i].layer;
        if (layer->kind == CREASE_LAYER_PRELU && !is_surely_prelu(layer, dense->steps[0]) &&
            !choices->suspicion_count)
            crease_suspect(choices, "%s is a lone vector, which need not be a PReLU's slopes",
                           layer->name);
        if (seats[i].slot >= 0)
            continue;
        if (!may_be_shared(seats, count, i, dense) ||
            crease_choose(choices, 2, "where %s goes", layer->name) == 1) {
            seat_by_choice(seats + i, dense, choices);
            continue;
        }
        seats[i].slot = 1;
        for (slong slot = 2; slot < dense->count; slot++)
            seats[total++] = (seat){layer, slot, slot, -1, slot};
    }
    return total;
}

crease_status crease_chain_place_layers(crease_chain *chain, crease_choices *choices,
                                        const crease_layers *layers, crease_error *err)
{
    seat *seats = crease_alloc(layers->count + chain->count, sizeof(seat));
    slong count = 0, last = 0;
    for (slong i = 0; i < layers->count; i++) {
        const crease_layer *layer = layers->at + i;
        if (layer->kind != CREASE_LAYER_NORM && layer->kind != CREASE_LAYER_PRELU)
            continue;
        seats[count] = find_seat(layer, chain, layers->state->ordered);
        if (count_slots(&last, seats + count++, chain) == 0) {
            flint_free(seats);
            return crease_fail(err, CREASE_ESHAPE,
                               "%s has the width of no layer that it may follow", layer->name);
        }
    }
    seat_in_turn(seats, count, CREASE_LAYER_NORM, chain, choices);
    seat_in_turn(seats, count, CREASE_LAYER_PRELU, chain, choices);
    count = seat_the_rest(seats, count, chain, choices);
    order_within_slots(seats, count, layers->state->ordered, choices);
    merge(chain, seats, count);
    flint_free(seats);
    return CREASE_OK;
}
