/* Placing the activations in a chain of layers. Link i leads to step i, and the last link leads
 * out. A slot is the run of links between two dense layers. */
#include "formats/tensors/chain.h"

#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "formats/tensors/names.h"

typedef enum { AFTER_NORM, BEFORE_NORM, EITHER_SIDE, SIDE_UNASKED } side;

typedef struct {
    crease_chain *chain;
    crease_choices *choices;
    const crease_layers *layers;
    bool listed;
    crease_link *links;
    slong *acts;     /* how many go on each link */
    slong *assumed;  /* 1 where only the plain chain put one */
    slong *declared; /* how many loose ones were declared there */
    slong slots;     /* the number of assumed activations */
    slong loose;     /* the number of loose ones */
    bool in_order;   /* the steps were declared in the order in which they run */
    side side;       /* the same answer is offered for all norms first */
    const crease_node *last_loose;
} plan;

static bool is_dense(const plan *p, slong step)
{
    return p->chain->steps[step]->kind == CREASE_LAYER_DENSE;
}

static slong choose_side(plan *p, slong before, slong after)
{
    static const char question[] = "whether the activation comes before or after the batch norm %s";
    const char *norm = p->chain->steps[before]->name;
    if (p->side == SIDE_UNASKED)
        p->side = crease_choose(p->choices, 3, question, norm);
    side chosen =
        p->side == EITHER_SIDE ? (side)crease_choose(p->choices, 2, question, norm) : p->side;
    return chosen == AFTER_NORM ? after : before;
}

/* What the links from .. to hold. An index is -1 if there is no such link. */
typedef struct {
    bool activates, ends_sequential;
    slong first_gap, last_gap, first_open, last_open;
} stretch;

static stretch look_at(const plan *p, slong from, slong to)
{
    stretch s = {false, false, -1, -1, -1, -1};
    for (slong i = from; i <= to; i++) {
        const crease_link *link = p->links + i;
        s.activates |= link->creases > 0 || (link->smooth && !p->listed) ||
                       (i < to && p->chain->steps[i]->kind == CREASE_LAYER_PRELU);
        s.ends_sequential |= link->ends_sequential;
        if (link->gap || link->smooth) {
            s.first_gap = s.first_gap < 0 ? i : s.first_gap;
            s.last_gap = i;
        }
        if (link->open) {
            s.first_open = s.first_open < 0 ? i : s.first_open;
            s.last_open = i;
        }
    }
    return s;
}

/* Whether a link joins members k and k + 1 of one container, which leaves no place between. */
static bool is_tight(const plan *p, slong link)
{
    const crease_node *from = p->chain->steps[link - 1]->node, *to = p->chain->steps[link]->node;
    return from->parent == to->parent && from->index >= 0 && to->index == from->index + 1;
}

/* Returns whether the slot has an activation or may have one. */
static bool fill_slot(plan *p, slong from, slong to)
{
    stretch s = look_at(p, from, to);
    if (s.activates)
        return true;
    if (s.first_gap >= 0) {
        p->acts[s.first_gap == s.last_gap ? s.last_gap : choose_side(p, s.first_gap, s.last_gap)]++;
        p->chain->guessed++;
        return true;
    }
    if (s.first_open < 0)
        return false;
    /* An encoder that ends in a dense layer may feed its decoder with or without an activation. */
    if (s.ends_sequential && !p->listed &&
        crease_choose(p->choices, 2, "whether an activation follows %s, which ends its Sequential",
                      p->chain->steps[from - 1]->name) == 1)
        return true;
    slong link = s.last_open;
    if (p->layers->state->dense_may_activate && !p->listed && s.first_open != s.last_open)
        link = p->loose == 0 ? s.first_open : s.last_open;
    else if (!p->listed && is_tight(p, s.last_open) && !is_tight(p, s.first_open))
        link = choose_side(p, s.first_open, s.last_open);
    p->acts[link] = p->assumed[link] = 1;
    p->slots++;
    p->chain->guessed++;
    return true;
}

/* Before the first dense layer or after the last, a module that may be an activation leaves the
 * reading open. One that comes before all layers is taken for a Flatten or a Dropout. */
static void fill_end(plan *p, slong from, slong to)
{
    if (look_at(p, from, to).activates)
        return;
    for (slong i = FLINT_MAX(from, 1); i <= to; i++)
        if (p->links[i].gap &&
            crease_choose(p->choices, 2, "whether %s is a ReLU, or else is to be left out",
                          crease_module_text(&p->links[i].gap->module).text) == 1) {
            p->acts[i] = 1;
            p->chain->guessed++;
        }
}

static void fill_slots(plan *p)
{
    slong first = -1, previous = -1;
    bool activates = false;
    for (slong i = 0; i < p->chain->count; i++) {
        if (!is_dense(p, i))
            continue;
        if (previous >= 0)
            activates |= fill_slot(p, previous + 1, i);
        first = first < 0 ? i : first;
        previous = i;
    }
    /* A Sequential without any activation may serve as a mere list. */
    if (!activates && first < previous &&
        (p->listed || crease_choose(p->choices, 2,
                                    "whether activations come between the layers, "
                                    "since it shows none") == 0))
        for (slong i = first + 1; i <= previous; i++)
            p->chain->guessed += p->acts[i] = is_dense(p, i);
    if (!p->listed) {
        fill_end(p, 0, first);
        fill_end(p, previous + 1, p->chain->count);
    }
}

/* The link at which a loose module was declared, provided that the steps are in_order. */
static slong declared_link(const plan *p, const crease_node *node)
{
    slong low = 0, high = p->chain->count;
    while (low < high) {
        slong middle = (low + high) / 2;
        if (p->chain->steps[middle]->node->position < node->position)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Whether the same object also has a place in a Sequential. Missing one only asks the user. */
static bool runs_elsewhere(const crease_outline *outline, const crease_node *node)
{
    enum { MAX_SEARCHED = 4096 };
    for (slong i = 0; node->module.object && i < FLINT_MIN(outline->count, MAX_SEARCHED); i++)
        if (!outline->nodes[i]->loose && outline->nodes[i]->module.object == node->module.object)
            return true;
    return false;
}

static void count_loose(plan *p)
{
    const crease_outline *outline = &p->layers->outline;
    p->in_order = p->layers->state->ordered;
    for (slong i = 1; i < p->chain->count; i++)
        p->in_order &= p->chain->steps[i - 1]->node->position < p->chain->steps[i]->node->position;
    for (slong i = 0; i < outline->count && p->loose <= CREASE_MAX_LAYERS; i++) {
        const crease_node *node = outline->nodes[i];
        if (!node->loose || !crease_role_may_crease(node->module.role) ||
            runs_elsewhere(outline, node))
            continue;
        p->loose++;
        if (!p->last_loose || !crease_name_is_about_output(p->last_loose->name))
            p->last_loose = node;
        if (p->in_order)
            p->declared[declared_link(p, node)]++;
    }
}

static crease_status fail_inner(const crease_node *smooth, crease_error *err)
{
    return crease_fail(err, CREASE_EUNSUPPORTED,
                       "%.200s is not piecewise linear, and does not close the model",
                       crease_module_text(&smooth->module).text);
}

static crease_status check_smooth(const plan *p, crease_error *err)
{
    slong end = p->chain->count;
    for (slong i = 0; i <= end; i++)
        if (p->links[i].smooth && (i < end || p->links[i].creases_after_smooth))
            return fail_inner(p->links[i].smooth, err);
    for (slong i = 0; p->in_order && i < p->layers->outline.count; i++) {
        const crease_node *node = p->layers->outline.nodes[i];
        crease_role role = node->module.role;
        if (!node->loose || (role != CREASE_ROLE_SOFTMAX && role != CREASE_ROLE_SQUASH))
            continue;
        slong link = declared_link(p, node);
        if (link > 0 && link < end && p->declared[link] == 0)
            return fail_inner(node, err);
    }
    return CREASE_OK;
}

/* Whether the loose activations were declared as a Sequential with names would have them: one at
 * a time and among the layers. A single one that all layers share tells only its side of a norm. */
static bool are_interleaved(const plan *p)
{
    slong end = p->chain->count, inner = -1;
    for (slong i = 0; i <= end; i++) {
        if (p->declared[i] > 1)
            return false;
        inner = p->declared[i] && i > 0 && i < end ? i : inner;
    }
    return inner >= 0 && (p->loose > 1 || !p->acts[inner] ||
                          crease_name_stem(p->last_loose->name) < strlen(p->last_loose->name));
}

/* Moves each assumed activation to the other side of the norms in its slot, on request. */
static void choose_sides(plan *p)
{
    for (slong i = 1; i < p->chain->count; i++) {
        slong before = i;
        slong after = i;
        while (p->assumed[i] && !is_dense(p, before - 1))
            before--;
        while (p->assumed[i] && !is_dense(p, after))
            after++;
        if (before < after) {
            p->acts[i] = 0;
            p->acts[choose_side(p, before, after)] = 1;
        }
    }
}

static void follow_declarations(plan *p)
{
    for (slong i = 0; i <= p->chain->count; i++)
        p->acts[i] += p->declared[i] - p->assumed[i];
}

/* Whether an activation was declared after the first layer and before a norm, as in a class with a
 * list of layers, its activation, and then a list of norms. */
static bool precedes_a_norm(const plan *p)
{
    if (!p->last_loose || !p->layers->state->ordered ||
        p->last_loose->position < p->chain->steps[0]->node->position)
        return false;
    for (slong i = 0; i < p->chain->count; i++)
        if (p->chain->steps[i]->kind == CREASE_LAYER_NORM)
            return p->last_loose->position < p->chain->steps[i]->node->position;
    return false;
}

/* Keras 2 lists the layers of a model, but of a model nested in it only those with weights. */
static bool has_nested_norm(const plan *p)
{
    bool lists_layers = p->layers->state->dense_may_activate && p->layers->state->ordered &&
                        p->layers->outline.nodes[0]->module.role == CREASE_ROLE_IN_TURN;
    for (slong i = 0; lists_layers && i < p->chain->count; i++)
        if (p->chain->steps[i]->node->depth > 1 && p->chain->steps[i]->kind == CREASE_LAYER_NORM)
            return true;
    return false;
}

/* Compares the activations that the model holds with those that the plain chain needs. */
static void reconcile(plan *p)
{
    slong end = p->chain->count;
    bool interleaved = p->in_order && are_interleaved(p), agree = true;
    for (slong i = 0; i < end; i++)
        agree &= p->declared[i] == p->assumed[i];
    if (interleaved && !agree) {
        if (crease_choose(p->choices, 2, "whether the activations run where they were declared") ==
            0)
            follow_declarations(p);
        else if (p->loose == 1)
            choose_sides(p);
        return;
    }
    if ((p->layers->state->dense_may_activate && p->loose > 0 && p->loose < p->slots) ||
        (!p->in_order && precedes_a_norm(p)) || has_nested_norm(p))
        choose_sides(p);
    const crease_node *last = p->last_loose;
    const char *setting = p->layers->state->closing_setting;
    bool closes = last && crease_name_is_about_output(last->name);
    if (p->acts[end] > 0 || p->links[end].gap || (p->loose <= p->slots && !closes && !setting))
        return;
    /* Classes that declare an activation for each layer in a loop, and skip the last, are common.
     */
    if (interleaved && !closes && !setting && last->guessed && !last->parent->parent &&
        !p->layers->state->dense_may_activate) {
        p->chain->spare = last;
        return;
    }
    slong places = 1; /* it may come before a closing norm */
    while (!is_dense(p, end - places))
        places++;
    int answer = crease_choose(p->choices, (int)places + 1,
                               "whether the model ends in a ReLU, as %s suggests",
                               setting ? setting : crease_module_text(&last->module).text);
    if (answer > 0) {
        p->acts[end + 1 - answer]++;
        p->chain->guessed++;
    }
}

static crease_status insert(crease_chain *chain, const slong *acts, crease_error *err)
{
    slong total = 0, made = 0;
    for (slong i = 0; i <= chain->count; i++)
        total += acts[i];
    if (total > CREASE_MAX_LAYERS)
        return crease_fail(err, CREASE_ELIMIT, "more than the limit of %d layers",
                           CREASE_MAX_LAYERS);
    const crease_layer **steps = crease_alloc(chain->count + total, sizeof *steps);
    for (slong i = 0; i < chain->count; i++) {
        made += acts[i];
        steps[made++] = chain->steps[i];
    }
    flint_free(chain->steps);
    chain->steps = steps;
    chain->count += total;
    return CREASE_OK;
}

static void find_links(plan *p)
{
    const crease_layer *const *steps = p->chain->steps;
    slong end = p->chain->count;
    for (slong i = p->listed; i <= end - p->listed; i++) {
        p->links[i] =
            crease_outline_link(i > 0 ? steps[i - 1]->node : NULL, i < end ? steps[i]->node : NULL);
        p->links[i].open |= p->layers->state->dense_may_activate && i > 0 && is_dense(p, i - 1);
        p->acts[i] = p->links[i].creases;
    }
}

crease_status crease_chain_place_activations(crease_chain *chain, crease_choices *choices,
                                             const crease_layers *layers, bool listed,
                                             crease_error *err)
{
    slong links = chain->count + 1;
    plan p = {.chain = chain,
              .choices = choices,
              .layers = layers,
              .listed = listed,
              .links = crease_alloc(links, sizeof(crease_link)),
              .acts = crease_alloc(3 * links, sizeof(slong)),
              .side = SIDE_UNASKED};
    p.assumed = p.acts + links;
    p.declared = p.assumed + links;
    int asked = choices->asked;
    find_links(&p);
    count_loose(&p);
    crease_status status = listed ? CREASE_OK : check_smooth(&p, err);
    if (status == CREASE_OK) {
        fill_slots(&p);
        if (!listed)
            reconcile(&p);
        status = insert(chain, p.acts, err);
    }
    choices->about_steps |= choices->asked > asked;
    flint_free(p.links);
    flint_free(p.acts);
    return status;
}
