/* Placing batch norms, PReLUs and activations among dense layers that are already in order.
 * Slot s is the stretch of the chain just before dense layer s. */
#include "formats/tensors/chain.h"

#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "formats/tensors/names.h"

crease_phrase crease_chain_text(const crease_layer *const *steps, slong count)
{
    crease_phrase text = {0};
    for (slong i = 0; i < count; i++)
        crease_phrase_add(&text, ",", "%s", steps[i] ? steps[i]->name : "act");
    return text;
}

/* Dense layer s has the place 2s + 1, and whatever is in slot s has 2s. */
typedef struct {
    const crease_layer *layer;
    slong place; /* -1 until it is known */
    int turn;    /* within a slot: 0 if its index decides, else its kind */
} seat;

static int by_seat(const void *a, const void *b)
{
    const seat *x = a, *y = b;
    if (x->place != y->place)
        return x->place < y->place ? -1 : 1;
    return x->turn != y->turn ? x->turn - y->turn : (x->layer > y->layer) - (x->layer < y->layer);
}

static void seat_beside_siblings(seat *seats, slong count)
{
    for (slong i = 1; i < count; i++)
        if (seats[i].place < 0 && seats[i - 1].place >= 0 &&
            crease_layers_are_siblings(seats[i - 1].layer, seats[i].layer))
            seats[i].place = seats[i - 1].place + seats[i - 1].place % 2;
    for (slong i = count - 2; i >= 0; i--)
        if (seats[i].place < 0 && seats[i + 1].place >= 0 &&
            crease_layers_are_siblings(seats[i].layer, seats[i + 1].layer))
            seats[i].place = seats[i + 1].place - seats[i + 1].place % 2;
}

static bool fits_slot(const crease_layer *layer, const crease_chain *dense, slong slot)
{
    bool is_norm = layer->kind == CREASE_LAYER_NORM;
    slong width = layer->parts[is_norm ? CREASE_MEAN : CREASE_WEIGHT].array->count;
    return (!is_norm && width == 1) ||
           width == (slot ? crease_layer_outputs(dense->steps[slot - 1], dense->layout)
                          : crease_layer_inputs(dense->steps[0], dense->layout));
}

/* Numbered layers of one kind, one for each hidden layer and of its width, go there in turn. */
static void seat_in_turn(seat *seats, slong count, crease_layer_kind kind,
                         const crease_chain *dense)
{
    const crease_layer *previous = NULL;
    slong slot = 1;
    for (slong i = 0; i < count; i++) {
        if (seats[i].layer->kind != kind)
            continue;
        bool by_number = true;
        if (previous)
            crease_name_compare(&by_number, previous->key, seats[i].layer->key);
        previous = seats[i].layer;
        if (seats[i].place >= 0 || !by_number || slot == dense->count ||
            !fits_slot(previous, dense, slot++))
            return;
    }
    for (slong i = count - 1, left = slot == dense->count ? slot - 1 : 0; left > 0; i--)
        if (seats[i].layer->kind == kind)
            seats[i] = (seat){seats[i].layer, 2 * left--, kind};
}

static void seat_by_width(seat *wanted, const crease_chain *dense)
{
    slong matches = 0, place = -1;
    for (slong slot = 0; slot <= dense->count; slot++)
        if (fits_slot(wanted->layer, dense, slot) && matches++ == 0)
            place = 2 * slot;
    *wanted = (seat){wanted->layer, matches == 1 ? place : -1, wanted->layer->kind};
}

/* A lone vector may also be the weight of an RMS norm, which an activation would follow. */
static bool is_surely_prelu(const seat *seats, slong count, slong i)
{
    const crease_layer *layer = seats[i].layer;
    return crease_name_find(layer->key, "prelu relu re act activation activations").length > 0 ||
           (layer->index >= 0 && layer->parts[CREASE_WEIGHT].array->count == 1) ||
           (i + 1 < count && crease_layers_are_siblings(layer, seats[i + 1].layer) &&
            seats[i + 1].layer->index == layer->index + 1);
}

static crease_status check_seats(const seat *seats, slong count, const crease_chain *dense,
                                 crease_error *err)
{
    for (slong i = 0; i < count; i++) {
        const seat *here = seats + i;
        if (here->layer->kind == CREASE_LAYER_PRELU && !is_surely_prelu(seats, count, i))
            return crease_fail(err, CREASE_EAMBIGUOUS,
                               "%s is a lone vector, which may be a norm's weight; if it holds a "
                               "PReLU's slopes, insert it in --layers %s",
                               here->layer->name,
                               crease_chain_text(dense->steps, dense->count).text);
        if (here->place < 0 ||
            (i > 0 && here->turn && here->place == here[-1].place && here->turn == here[-1].turn))
            return crease_fail(err, CREASE_EAMBIGUOUS,
                               "the file does not settle where %s goes; insert it in --layers %s",
                               here->layer->name,
                               crease_chain_text(dense->steps, dense->count).text);
    }
    return CREASE_OK;
}

crease_status crease_chain_place_layers(crease_chain *chain, const crease_layers *layers,
                                        crease_error *err)
{
    seat *seats = crease_alloc(layers->count, sizeof(seat));
    for (slong i = 0; i < layers->count; i++)
        seats[i] = (seat){layers->at + i, -1, 0};
    for (slong s = 0; s < chain->count; s++)
        seats[chain->steps[s] - layers->at].place = 2 * s + 1;
    seat_beside_siblings(seats, layers->count);
    seat_in_turn(seats, layers->count, CREASE_LAYER_NORM, chain);
    seat_in_turn(seats, layers->count, CREASE_LAYER_PRELU, chain);
    for (slong i = 0; i < layers->count; i++)
        if (seats[i].place < 0)
            seat_by_width(seats + i, chain);

    qsort(seats, (size_t)layers->count, sizeof(seat), by_seat);
    crease_status status = check_seats(seats, layers->count, chain, err);
    for (chain->count = 0; chain->count < layers->count; chain->count++)
        chain->steps[chain->count] = seats[chain->count].layer;
    flint_free(seats);
    return status;
}

/* What may lie between two successive layers. */
typedef enum { LINK_UNKNOWN, LINK_GAP, LINK_TIGHT } link_kind;

/* Link i leads to step i. A gap in the indices shows that their family is a Sequential which
 * holds its activations, so that where there is no gap, there is none. Without any gap it may be
 * a ModuleList, whose activations are elsewhere. */
static link_kind *find_links(const crease_chain *chain)
{
    link_kind *links = crease_alloc(chain->count, sizeof(link_kind));
    for (slong start = 0, end = 1; start < chain->count; start = end++) {
        bool has_gap = false;
        for (; end < chain->count &&
               crease_layers_are_siblings(chain->steps[end - 1], chain->steps[end]);
             end++)
            if (chain->steps[end]->index != chain->steps[end - 1]->index + 1) {
                links[end] = LINK_GAP;
                has_gap = true;
            }
        for (slong i = start + 1; has_gap && i < end; i++)
            links[i] = links[i] == LINK_GAP ? LINK_GAP : LINK_TIGHT;
    }
    return links;
}

/* Of the links after step `from` up to step `to`, the one for the activation: the only gap, or
 * else the first or the last that is unknown. Returns 0 for none and -1 for several gaps. */
static slong choose_link(const crease_chain *chain, const link_kind *links, slong from, slong to,
                         bool at_once)
{
    slong gap = 0, unknown = 0;
    for (slong i = from + 1; i <= to; i++) {
        if (chain->steps[i]->kind == CREASE_LAYER_PRELU)
            return 0;
        if (links[i] == LINK_GAP)
            gap = gap ? -1 : i;
        else if (links[i] == LINK_UNKNOWN && !(at_once && unknown))
            unknown = i;
    }
    return gap ? gap : unknown;
}

crease_status crease_chain_place_activations(crease_chain *chain, bool at_once, crease_error *err)
{
    link_kind *links = find_links(chain);
    bool *activated = crease_alloc(chain->count, sizeof(bool));
    slong added = 0, unsettled = -1;
    for (slong i = 0, previous = -1; i < chain->count; i++) {
        if (chain->steps[i]->kind != CREASE_LAYER_DENSE)
            continue;
        slong chosen = previous < 0 ? 0 : choose_link(chain, links, previous, i, at_once);
        if (chosen < 0 && unsettled < 0)
            unsettled = previous + 1;
        if (chosen != 0) {
            activated[chosen < 0 ? previous + 1 : chosen] = true;
            added++;
        }
        previous = i;
    }
    const char *norm = unsettled < 0 ? NULL : chain->steps[unsettled]->name;
    slong end = chain->count + added;
    for (slong i = chain->count - 1; i >= 0; i--) {
        chain->steps[--end] = chain->steps[i];
        if (activated[i])
            chain->steps[--end] = NULL;
    }
    chain->count += added;
    flint_free(activated);
    flint_free(links);
    if (norm)
        return crease_fail(err, CREASE_EAMBIGUOUS,
                           "the file does not settle whether the activation comes before or after "
                           "the batch norm %s; give --layers %s, with act where it belongs",
                           norm, crease_chain_text(chain->steps, chain->count).text);
    return CREASE_OK;
}
