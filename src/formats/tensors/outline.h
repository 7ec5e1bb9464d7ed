/* The tree of a model's modules, as far as the file shows it: from the classes of a whole module,
 * a state dict's _metadata, Keras's layer_names or groups, or else the indices in the names. */
#ifndef CREASE_FORMATS_TENSORS_OUTLINE_H
#define CREASE_FORMATS_TENSORS_OUTLINE_H

#include "formats/tensors/state.h"

typedef struct crease_node crease_node;
struct crease_node {
    crease_module module; /* it owns its path; its role is no longer BY_NAME */
    const char *name;     /* the end of the path that gives a role by name */
    crease_node *parent, *first, *last, *previous, *next;
    int depth;
    slong rank;     /* increases from sibling to sibling */
    slong position; /* in the file's list of modules; that of its parent if it is not listed */
    slong index;    /* its name as a number, or -1 */
    bool listed;    /* by the file, which then lists all of its members too */
    bool guessed;   /* its role comes from its name */
    bool has_tensors, is_layer;
    bool ordered; /* its members run in their order, with who knows what between */
    bool loose;   /* it is a leaf without tensors, and the file does not say where it runs */
};

/* It starts zeroed. Each node comes after its parent, and the first is the root. */
typedef struct {
    slong count, capacity;
    crease_node **nodes;
    json_t *places; /* indices into nodes, by path */
    const char *root;
} crease_outline;

void crease_outline_clear(crease_outline *outline);

/* Starts from the modules under prefix, unless that is NULL. With `classes_only`, leaves out those
 * that the file only names. */
void crease_outline_start(crease_outline *outline, const crease_state *state, const char *prefix,
                          bool classes_only);

/* The node of a layer, which has this tensor. Under PyTorch's names, the parts of its path are
 * modules, and the gaps in their numbers too. Add the layers in the order of their names. */
const crease_node *crease_outline_add_layer(crease_outline *outline, const char *path,
                                            const char *tensor, bool by_torch);

/* Works out the roles once the layers are in. Fails past the limit on nesting. */
crease_status crease_outline_finish(crease_outline *outline, crease_error *err);

/* Negative if the file shows that a runs before b, positive if after, and else 0. */
int crease_node_compare(const crease_node *a, const crease_node *b);

/* What runs between two successive layers. */
typedef struct {
    slong creases;             /* ReLUs, leaky or not */
    const crease_node *gap;    /* a module that may be an activation */
    const crease_node *smooth; /* a softmax, a sigmoid or a tanh */
    bool creases_after_smooth;
    bool open;            /* code that is not stored runs here too */
    bool ends_sequential; /* the first layer closes a container that holds its own activations */
} crease_link;

/* `from` is NULL before the first layer, and `to` after the last. */
crease_link crease_outline_link(const crease_node *from, const crease_node *to);

#endif
