/* Working out a chain of layers from tensors alone; docs/tensor-files.md gives the rules. */
#ifndef CREASE_FORMATS_TENSORS_CHAIN_H
#define CREASE_FORMATS_TENSORS_CHAIN_H

#include "formats/tensors/choices.h"
#include "formats/tensors/flow.h"
#include "formats/tensors/outline.h"

typedef enum {
    CREASE_LAYER_DENSE,
    CREASE_LAYER_NORM,
    CREASE_LAYER_PRELU,
    CREASE_LAYER_STRAY, /* a tensor that the model may not use */
    CREASE_LAYER_OTHER  /* a layer that cannot be read */
} crease_layer_kind;

typedef struct {
    crease_layer_kind kind;
    const char *problem; /* why it is of the last two kinds */
    char *key;           /* by which it is sorted */
    char *name;          /* by which the user knows it */
    crease_weight parts[CREASE_PARTS];
    crease_layout custom;
    slong position; /* in the file */
    const crease_node *node;
} crease_layer;

/* A file's tensors and modules, arranged. It starts zeroed but for the state. */
typedef struct {
    const crease_state *state;
    slong count, capacity;
    crease_layer *at; /* sorted by key */
    crease_outline outline;
    crease_phrase left; /* the tensors that are no part of it */
} crease_layers;

/* It starts zeroed. Free the steps with flint_free. */
typedef struct {
    slong count;
    const crease_layer **steps; /* NULL stands for the activation */
    crease_layout layout;
    const char *order_from;   /* the evidence for an order that is only assumed, or NULL */
    const char *layout_from;  /* likewise */
    slong guessed;            /* the activations for which no ReLU in a Sequential stands */
    const crease_node *spare; /* an activation that is taken to be unused, or NULL */
} crease_chain;

/* layers.c */

/* Groups the tensors under prefix, or all if that is NULL, into layers. */
crease_status crease_layers_group(crease_layers *layers, const char *prefix, crease_error *err);
void crease_layers_clear(crease_layers *layers);

/* The widths that a dense layer takes and gives. */
slong crease_layer_inputs(const crease_layer *layer, crease_layout layout);
slong crease_layer_outputs(const crease_layer *layer, crease_layout layout);

/* survey.c */

/* Fails if the file holds what no plain chain has, and suspects what is not known to be harmless.
 */
crease_status crease_survey_layers(crease_choices *choices, const crease_layers *layers,
                                   crease_error *err);

/* Suspects blocks of the user's own class round which a skip connection would fit. */
void crease_survey_blocks(crease_choices *choices, const crease_chain *chain);

/* Fails if the file names an activation that is no ReLU of any slope. */
crease_status crease_survey_curves(const crease_layers *layers, crease_error *err);

/* The slope of a chain's activations, and whether a module holds it. Fails if the file gives reason
 * to doubt it. */
crease_status crease_survey_slope(double *slope, bool *stored, const crease_layers *layers,
                                  const crease_chain *chain, crease_error *err);

/* Notes the modules that a chain does not show. */
void crease_survey_note(crease_net *net, const crease_layers *layers);

/* order.c */

/* Sets the layout of a chain of dense layers and, unless `fixed`, puts them in order. They come
 * sorted by key. `ordered` says that their positions are the order of declaration. */
crease_status crease_chain_order(crease_chain *chain, crease_choices *choices, bool fixed,
                                 bool ordered, crease_layout given, crease_error *err);

/* place.c */

/* Inserts the batch norms and PReLUs among the dense layers. */
crease_status crease_chain_place_layers(crease_chain *chain, crease_choices *choices,
                                        const crease_layers *layers, crease_error *err);

/* activations.c */

/* Inserts the activations. If the user has `listed` the layers, they go only between dense ones. */
crease_status crease_chain_place_activations(crease_chain *chain, crease_choices *choices,
                                             const crease_layers *layers, bool listed,
                                             crease_error *err);

/* readings.c */

/* Sets chain to the one reading that the file and the options leave. If there are several, fails
 * with the options that select each. */
crease_status crease_chain_find(crease_chain *chain, const crease_layers *layers,
                                const crease_read_options *options, crease_error *err);

/* The steps, as a value of the option `layers` that selects just them. */
crease_phrase crease_chain_text(const crease_chain *chain);

bool crease_chain_has_step(const crease_chain *chain, const crease_layer *step);

#endif
