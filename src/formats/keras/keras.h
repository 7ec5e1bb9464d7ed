/* Keras models: an architecture in JSON, and weights that HDF5 stores under paths. */
#ifndef CREASE_FORMATS_KERAS_KERAS_H
#define CREASE_FORMATS_KERAS_KERAS_H

#include "base/file.h"
#include "formats/keras/listing.h"
#include "formats/tensors/flow.h"
#include "formats/tensors/state.h"

/* What an HDF5 file holds. It starts zeroed, and clearing `stored` releases all of it. */
typedef struct {
    crease_state stored; /* the datasets and groups by path, but for optimisers and metrics */
    const char *config;  /* the attribute model_config, or NULL */
    const char *layer_names, *layer_names_end; /* that attribute's strings in a row, or NULL */
} crease_hdf5;

/* hdf5.c */

/* Runs crease-hdf5 on source, and parses its listing. */
crease_status crease_hdf5_read(crease_hdf5 *file, const crease_source *source, crease_error *err);

/* listing.c */

/* The file borrows the listing's bytes. */
crease_status crease_hdf5_parse(crease_hdf5 *file, const unsigned char *listing, size_t size,
                                crease_error *err);

/* files.c */

/* Replaces net by the model in a .h5 file, which may have an architecture or not. */
crease_status crease_keras_read_listed(crease_net *net, const crease_hdf5 *file,
                                       const crease_read_options *options, crease_error *err);

/* bare.c */

/* Replaces net by the chain that a file from save_weights holds. */
crease_status crease_keras_bare(crease_net *net, const crease_hdf5 *file,
                                const crease_read_options *options, crease_error *err);

/* weights.c */

typedef struct {
    const crease_state *stored;
    bool legacy;      /* the layout of .h5 models, by layer name; else by class and counter */
    const char *root; /* the group that holds a model's layers */
    json_t *places;   /* indices into stored */
    bool *used;
} crease_keras_weights;

/* A layer of the architecture. */
typedef struct {
    crease_keras_weights *weights;
    const char *class, *name;
    json_t *whole, *config;
    char *path; /* leads to its weights; free it with flint_free */
    int depth;  /* of the models around it */
} crease_keras_layer;

void crease_keras_weights_init(crease_keras_weights *weights, const crease_state *stored,
                               bool legacy);
void crease_keras_weights_clear(crease_keras_weights *weights);

/* Sets the path of a layer of `model`. Call it for each layer in turn, with the same counters. */
void crease_keras_locate(crease_keras_layer *layer, const crease_keras_layer *model,
                         json_t *counters);

/* The layer's variable that has this name and comes at this position. */
crease_status crease_keras_weight(crease_weight *weight, const crease_keras_layer *layer,
                                  const char *name, int position, crease_error *err);

/* Fails if a stored variable of some layer was never asked for. */
crease_status crease_keras_check_used(const crease_keras_weights *weights, crease_error *err);

/* settings.c */

/* Whether a serialised object is of one of Keras's own classes, and not just named like one. */
bool crease_keras_is_builtin(json_t *whole);

/* A list, however the version of Keras wrote a tuple; or else value itself. */
json_t *crease_keras_list(json_t *value);

/* A setting, or `absent` if it is missing or null. One of the wrong type gives NaN or "?". */
double crease_keras_number(const crease_keras_layer *layer, const char *key, double absent);
const char *crease_keras_text(const crease_keras_layer *layer, const char *key, const char *absent);
bool crease_keras_flag(const crease_keras_layer *layer, const char *key, bool absent);

/* An integer setting or, if it is a list, entry k. Leaves *integer alone if it is missing. */
crease_status crease_keras_integer(slong *integer, const crease_keras_layer *layer, const char *key,
                                   int k, crease_error *err);

/* The setting "axis", by default the last, as an axis of x other than the batch. */
crease_status crease_keras_axis(int *axis, const crease_keras_layer *layer, const crease_value *x,
                                crease_error *err);

/* Appends a list of integers to dims, as far as the limit on axes allows. */
bool crease_keras_append_dims(crease_dims *dims, json_t *list, size_t from);

/* Fails with CREASE_EUNSUPPORTED. */
crease_status crease_keras_bad_setting(const char *key, crease_error *err);

/* layers.c and windows.c: each sends flow through the layer. */

crease_status crease_keras_apply(crease_flow *flow, const crease_keras_layer *layer,
                                 crease_error *err);

/* A layer of several inputs: flow and then the others. */
crease_status crease_keras_merge(crease_flow *flow, const crease_flow *const *others, slong count,
                                 const crease_keras_layer *layer, crease_error *err);

/* The kernel, and the bias if the layer has one. */
crease_status crease_keras_affine_parts(crease_weight *parts, const crease_keras_layer *layer,
                                        crease_error *err);

crease_status crease_keras_conv(crease_flow *flow, const crease_keras_layer *layer,
                                crease_error *err);
crease_status crease_keras_pool(crease_flow *flow, const crease_keras_layer *layer,
                                crease_error *err);
crease_status crease_keras_zero_padding(crease_flow *flow, const crease_keras_layer *layer,
                                        crease_error *err);

/* model.c */

typedef struct {
    const crease_keras_layer *outer; /* the model as a layer */
    slong count;
    crease_keras_layer *layers;
} crease_keras_model;

bool crease_keras_is_model(const crease_keras_layer *layer);

/* Makes flow a new input, of the shape that the first layer of a model takes. */
crease_status crease_keras_start(crease_flow *flow, const crease_keras_layer *layer,
                                 const crease_keras_layer *model, crease_error *err);

/* Sends flow and `count` other inputs through any layer or model, which a message names. */
crease_status crease_keras_call(crease_flow *flow, const crease_flow *const *others, slong count,
                                const crease_keras_layer *layer, crease_error *err);

/* Replaces net by the Sequential or Functional model that the JSON text describes. */
crease_status crease_keras_read(crease_net *net, const char *json, size_t size,
                                const crease_state *stored, bool legacy, crease_error *err);

/* graph.c */

/* Sends flow through a Functional model. The whole model makes its own inputs. */
crease_status crease_keras_graph(crease_flow *flow, const crease_keras_model *model,
                                 crease_error *err);

#endif
