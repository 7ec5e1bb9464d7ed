/* Working out a chain of layers from tensors alone; docs/tensor-files.md gives the rules. */
#ifndef CREASE_FORMATS_TENSORS_CHAIN_H
#define CREASE_FORMATS_TENSORS_CHAIN_H

#include "formats/tensors/flow.h"
#include "formats/tensors/phrase.h"
#include "formats/tensors/state.h"

typedef enum {
    CREASE_LAYER_DENSE,
    CREASE_LAYER_NORM,
    CREASE_LAYER_PRELU,
    CREASE_LAYER_OTHER
} crease_layer_kind;

typedef struct {
    crease_layer_kind kind;
    const char *problem; /* why it is of the OTHER kind */
    char *key;           /* by which it is sorted */
    char *name;          /* by which the user knows it */
    crease_weight parts[CREASE_PARTS];
    bool pruned[CREASE_PARTS];
    crease_layout custom;
    slong position; /* of its first tensor in the file */
    slong index;    /* N if PyTorch named it "N" or "family.N", else -1 */
} crease_layer;

/* Both parts start zeroed. */
typedef struct {
    slong count, capacity;
    crease_layer *at; /* sorted by key */
} crease_layers;

typedef struct {
    slong count;
    const crease_layer **steps; /* NULL stands for the activation */
    crease_layout layout;
    const char *order_from;  /* the evidence for an order that is only assumed, or NULL */
    const char *layout_from; /* likewise */
} crease_chain;

/* layers.c */

/* Groups the tensors into layers. Those not under prefix, unless that is NULL, go to `left`. */
crease_status crease_layers_group(crease_layers *layers, crease_phrase *left,
                                  const crease_state *state, const char *prefix, crease_error *err);
void crease_layers_clear(crease_layers *layers);

/* The widths that a dense layer takes and gives. */
slong crease_layer_inputs(const crease_layer *layer, crease_layout layout);
slong crease_layer_outputs(const crease_layer *layer, crease_layout layout);

/* Whether both are numbered members of one Sequential or ModuleList. */
bool crease_layers_are_siblings(const crease_layer *a, const crease_layer *b);

/* order.c */

/* Sets the layout of a chain of dense layers and, unless `fixed`, puts them in order. They come
 * sorted by key. `ordered` says that their positions are the order of declaration. */
crease_status crease_chain_order(crease_chain *chain, bool fixed, bool ordered, crease_layout given,
                                 crease_error *err);

/* place.c: each needs room in chain for twice as many steps as it will have layers. */

/* Inserts the batch norms and PReLUs among the dense layers. */
crease_status crease_chain_place_layers(crease_chain *chain, const crease_layers *layers,
                                        crease_error *err);

/* Inserts an activation between each two dense layers that have room for one. Where indices do
 * not say, it comes after a batch norm, or before it if `at_once`. */
crease_status crease_chain_place_activations(crease_chain *chain, bool at_once, crease_error *err);

/* The steps as the value of --layers. */
crease_phrase crease_chain_text(const crease_layer *const *steps, slong count);

#endif
