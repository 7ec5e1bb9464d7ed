#include "formats/tensors/outline.h"

#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "formats/tensors/limits.h"
#include "formats/tensors/names.h"

void crease_outline_clear(crease_outline *outline)
{
    for (slong i = 0; i < outline->count; i++) {
        flint_free(outline->nodes[i]->module.path);
        flint_free(outline->nodes[i]);
    }
    flint_free(outline->nodes);
    json_decref(outline->places);
}

static crease_node *find(const crease_outline *outline, const char *path)
{
    json_t *place = json_object_get(outline->places, path);
    return place ? outline->nodes[json_integer_value(place)] : NULL;
}

/* The length of path without its last part. */
static size_t parent_length(const char *path)
{
    size_t length = strlen(path);
    while (length > 0 && !strchr("./", path[length - 1]))
        length--;
    return length ? length - 1 : 0;
}

/* The innermost node whose path starts this one. */
static crease_node *find_owner(const crease_outline *outline, const char *path)
{
    char *prefix = crease_format("%s", path);
    crease_node *owner = NULL;
    for (int depth = 0; !owner && *prefix && depth < CREASE_MAX_NESTING; depth++) {
        prefix[parent_length(prefix)] = 0;
        owner = find(outline, prefix);
    }
    flint_free(prefix);
    return owner ? owner : outline->nodes[0];
}

static slong index_of(const char *path)
{
    size_t stem = crease_name_stem(path), digits = strlen(path + stem);
    bool numbered = digits > 0 && digits < 10 && (stem == 0 || path[stem - 1] == '.');
    return numbered ? strtol(path + stem, NULL, 10) : -1;
}

static crease_node *append(crease_outline *outline, crease_node *parent, const char *path)
{
    crease_node *node = crease_alloc(1, sizeof *node);
    *node = (crease_node){.module.path = crease_format("%s", path),
                          .parent = parent,
                          .rank = outline->count,
                          .index = index_of(path)};
    if (parent) {
        node->depth = parent->depth + 1;
        node->position = parent->position;
        node->previous = parent->last;
        *(parent->last ? &parent->last->next : &parent->first) = node;
        parent->last = node;
    }
    if (!find(outline, path))
        json_object_set_new_nocheck(outline->places, path, json_integer(outline->count));
    outline->nodes =
        crease_reserve(outline->nodes, &outline->capacity, outline->count + 1, sizeof node);
    return outline->nodes[outline->count++] = node;
}

static void mark_tensors(crease_node *node)
{
    for (; node && !node->has_tensors; node = node->parent)
        node->has_tensors = true;
}

void crease_outline_start(crease_outline *outline, const crease_state *state, const char *prefix,
                          bool classes_only)
{
    outline->places = json_object();
    outline->root = prefix ? prefix : "";
    crease_node *root = append(outline, NULL, outline->root);
    for (slong i = 0; i < state->module_count; i++) {
        crease_module module = state->modules[i];
        bool is_root = strcmp(module.path, outline->root) == 0;
        if ((prefix && !is_root && !crease_name_after(module.path, prefix)) ||
            (classes_only && module.role == CREASE_ROLE_BY_NAME))
            continue;
        crease_node *node =
            is_root ? root : append(outline, find_owner(outline, module.path), module.path);
        module.path = node->module.path;
        node->module = module;
        node->position = i;
        node->listed = true;
    }
    for (slong i = 0; i < state->count; i++)
        mark_tensors(find_owner(outline, state->entries[i].name));
}

/* The node of a PyTorch module, made with its ancestors if the file does not list it. */
static crease_node *find_or_add(crease_outline *outline, const char *path, int depth)
{
    crease_node *node = find(outline, path);
    if (node || strlen(path) <= strlen(outline->root) || depth > CREASE_MAX_NESTING)
        return node ? node : outline->nodes[0];
    char *prefix = crease_format("%.*s", (int)parent_length(path), path);
    crease_node *parent = find_or_add(outline, prefix, depth + 1);
    flint_free(prefix);
    slong before = parent->last ? parent->last->index : -1;
    if (before >= 0 && index_of(path) > before + 1) {
        char *gap = crease_format("%.*s%ld", (int)crease_name_stem(path), path, before + 1);
        append(outline, parent, gap);
        flint_free(gap);
    }
    return append(outline, parent, path);
}

const crease_node *crease_outline_add_layer(crease_outline *outline, const char *path,
                                            const char *tensor, bool by_torch)
{
    crease_node *node = by_torch ? find_or_add(outline, path, 0) : find_owner(outline, tensor);
    if (node->is_layer || strcmp(node->module.path, path) != 0) {
        node = append(outline, node, tensor);
        node->index = -1;
    }
    node->is_layer = true;
    mark_tensors(node);
    return node;
}

static const crease_node *holder_of(const crease_node *leaf)
{
    const crease_node *holder = leaf->parent;
    while (holder->parent && !holder->has_tensors)
        holder = holder->parent;
    return holder;
}

/* "relu6" is the function, unless it follows a relu5. */
static bool is_relu6(const crease_outline *outline, const char *path)
{
    const char *word = strcasestr(path, "relu6");
    char *fifth = word ? crease_format("%.*s5%s", (int)(word - path) + 4, path, word + 5) : NULL;
    bool alone = fifth && !find(outline, fifth);
    flint_free(fifth);
    return alone;
}

static void guess_role(const crease_outline *outline, crease_node *node)
{
    const char *path = node->module.path;
    node->guessed = true;
    if (node->has_tensors || node->first || !node->parent)
        node->module.role = CREASE_ROLE_HOLDER;
    else if (crease_name_matches(node->name, "parametrizations.weight.0 weight.0 0") &&
             strstr(path, "parametrizations.")) /* the one that the layer's tensors show */
        node->module.role = CREASE_ROLE_HARMLESS;
    else if (strstr(path, "parametrizations."))
        node->module.role = CREASE_ROLE_FOREIGN;
    else
        node->module.role =
            is_relu6(outline, path) ? CREASE_ROLE_CURVE : crease_role_of_name(node->name);
}

/* A numbered member that may be an activation shows that a container holds its activations, like a
 * Sequential. Without one it may be a ModuleList, unless it is the whole of a listed model. */
static void find_order(const crease_outline *outline, crease_node *node)
{
    bool numbered = node->first != NULL, activates = false;
    for (const crease_node *member = node->first; member; member = member->next) {
        numbered &= member->index >= 0;
        activates |= member->index >= 0 && !member->has_tensors &&
                     member->module.role != CREASE_ROLE_HARMLESS;
    }
    bool is_model = !node->parent && !*outline->root && node->listed && node->guessed;
    if (node->module.role == CREASE_ROLE_HOLDER && !node->is_layer &&
        ((activates && (numbered || node->listed)) || (numbered && is_model)))
        node->module.role = CREASE_ROLE_IN_TURN;
    node->ordered = numbered || node->module.role == CREASE_ROLE_IN_TURN;
}

crease_status crease_outline_finish(crease_outline *outline, crease_error *err)
{
    for (slong i = 0; i < outline->count; i++) {
        crease_node *node = outline->nodes[i];
        if (node->depth > CREASE_MAX_NESTING)
            return crease_fail(err, CREASE_ELIMIT, "modules are nested past the limit of %d deep",
                               CREASE_MAX_NESTING);
        const char *path = node->module.path;
        const char *name = i ? crease_name_after(path, holder_of(node)->module.path) : NULL;
        node->name = name ? name : path;
        if (node->module.role == CREASE_ROLE_BY_NAME)
            guess_role(outline, node);
    }
    for (slong i = 0; i < outline->count; i++) {
        crease_node *node = outline->nodes[i];
        find_order(outline, node);
        node->loose = i > 0 && !node->has_tensors && !node->first &&
                      holder_of(node)->module.role != CREASE_ROLE_IN_TURN;
    }
    return CREASE_OK;
}

/* Moves both up until they are siblings. They end up equal if one holds the other. */
static void climb(const crease_node **a, const crease_node **b)
{
    while ((*a)->depth > (*b)->depth)
        *a = (*a)->parent;
    while ((*b)->depth > (*a)->depth)
        *b = (*b)->parent;
    while ((*a)->parent != (*b)->parent) {
        *a = (*a)->parent;
        *b = (*b)->parent;
    }
}

int crease_node_compare(const crease_node *a, const crease_node *b)
{
    climb(&a, &b);
    return a == b || !a->parent->ordered ? 0 : a->rank < b->rank ? -1 : 1;
}

static void pass_through(crease_link *link, const crease_node *node)
{
    for (const crease_node *member = node->first; member; member = member->next)
        pass_through(link, member);
    switch (node->module.role) {
    case CREASE_ROLE_RELU:
    case CREASE_ROLE_LEAKY:
        link->creases++;
        link->creases_after_smooth |= link->smooth != NULL;
        break;
    case CREASE_ROLE_SOFTMAX:
    case CREASE_ROLE_SQUASH:
        link->smooth = node;
        break;
    case CREASE_ROLE_GAP:
    case CREASE_ROLE_ACTIVATION:
    case CREASE_ROLE_CURVE:
    case CREASE_ROLE_FOREIGN:
        link->gap = node;
        break;
    default:
        break;
    }
}

/* Passes the siblings on one side of node, up to the next with tensors. */
static void pass_siblings(crease_link *link, const crease_node *node, bool forwards)
{
    if (node->parent->module.role != CREASE_ROLE_IN_TURN) {
        link->open = true;
        return;
    }
    while ((node = forwards ? node->next : node->previous) && !node->has_tensors)
        pass_through(link, node);
}

crease_link crease_outline_link(const crease_node *from, const crease_node *to)
{
    if (from && to && from == to)
        return (crease_link){.open = true};
    const crease_node *left = from, *right = to;
    if (from && to)
        climb(&left, &right);
    crease_link link = {0};
    for (const crease_node *node = from; node && node->parent && (!to || node != left);
         node = node->parent) {
        bool in_turn = node->parent->module.role == CREASE_ROLE_IN_TURN;
        link.open |= in_turn && !node->parent->listed; /* its last members may be unseen */
        link.ends_sequential |= in_turn && node->parent->listed && node->previous;
        pass_siblings(&link, node, true);
    }
    if (from && to && crease_node_compare(from, to) < 0)
        pass_siblings(&link, left, true);
    else if (from && to)
        link.open = true;
    for (const crease_node *node = to; node && node->parent && (!from || node != right);
         node = node->parent)
        pass_siblings(&link, node, false);
    return link;
}
