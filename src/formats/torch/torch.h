/* Finding a model among the values of a pickle, which PyTorch or NumPy wrote. */
#ifndef CREASE_FORMATS_TORCH_TORCH_H
#define CREASE_FORMATS_TORCH_TORCH_H

#include "formats/tensors/archive.h"
#include "formats/tensors/state.h"
#include "formats/torch/pickle.h"

/* Where the bytes of tensors are, and what has been gathered. Unused fields are zero. */
typedef struct {
    crease_archive *archive; /* the zip container, with storages in FOLDER/data */
    const char *folder;
    bool big_endian;
    const crease_source *source; /* or the old one, with [offset, size] by storage key */
    json_t *extents;
    crease_state *state;
    slong steps; /* spent on walking */
} crease_store;

/* container.c: the value that torch.save wrote, from the store's archive or from its source. */
crease_status crease_torch_load_zipped(const crease_py **root, crease_pickle *pickle,
                                       crease_store *store, crease_error *err);
crease_status crease_torch_load_old(const crease_py **root, crease_pickle *pickle,
                                    crease_store *store, crease_error *err);

/* tensor.c */

/* Whether value is a PyTorch tensor or a NumPy array of numbers. */
bool crease_py_is_tensor(const crease_py *value);

/* What a NumPy array of objects holds, the module that torch.compile wraps, or else value. */
const crease_py *crease_py_unwrap(const crease_py *value);

/* The bytes in an element of the storage that a persistent id describes, or 0 if unknown. */
size_t crease_storage_element_size(const crease_py *id);

/* Makes array a view of a tensor. It lasts as long as the store's parts do. */
crease_status crease_store_array(crease_array *array, crease_store *store, const crease_py *tensor,
                                 crease_error *err);

/* gather.c */

/* Pays for looking through value, which is `depth` containers deep. Fails past the limits. */
crease_status crease_store_visit(crease_store *store, const crease_py *value, int depth,
                                 crease_error *err);

/* "PATH.KEY" for entry i of a dict, "PATH.i" for that of a list. Free it with flint_free. */
char *crease_py_path(const char *path, const crease_py *container, slong i);

/* The number of entries in a dict or a list, else 0, and the value of one. */
slong crease_py_entries(const crease_py *container);
const crease_py *crease_py_entry(const crease_py *container, slong i);

bool crease_py_is_optimizer(const crease_py *value);

/* Adds each tensor in value to the store's state, under the name that state_dict would give. */
crease_status crease_store_gather(crease_store *store, const crease_py *value, const char *path,
                                  int depth, crease_error *err);

/* settings.c */

/* Records what a setting of a model or of a checkpoint says about what the model computes. */
void crease_store_setting(crease_store *store, const char *key, const crease_py *value);

/* Gathers the tensors, functions and settings among the attributes of a module. */
crease_status crease_store_attributes(crease_store *store, const crease_py *module,
                                      const char *path, int depth, crease_error *err);

/* classes.c */

typedef enum {
    CREASE_MODULE_CUSTOM, /* its forward() is not in the file */
    CREASE_MODULE_UNSUPPORTED,
    CREASE_MODULE_SEQUENTIAL,
    CREASE_MODULE_CONTAINER,
    CREASE_MODULE_LOSS,
    CREASE_MODULE_IDENTITY, /* in evaluation mode */
    CREASE_MODULE_FLATTEN,
    CREASE_MODULE_UNFLATTEN,
    CREASE_MODULE_SOFTMAX,
    CREASE_MODULE_SQUASH,
    CREASE_MODULE_LINEAR,
    CREASE_MODULE_CONV,
    CREASE_MODULE_NORM,
    CREASE_MODULE_RELU,
    CREASE_MODULE_PRELU,
    CREASE_MODULE_CLIP,
    CREASE_MODULE_POOL,
    CREASE_MODULE_ADAPTIVE_POOL
} crease_module_kind;

bool crease_py_is_module(const crease_py *value);
crease_module_kind crease_module_kind_of(const crease_py *module);

/* The name of the class, without its package. */
const char *crease_module_class(const crease_py *module);

/* Whether a replaced forward(), or a hook other than those of pruning and of weight and spectral
 * norms, may change what it computes. */
bool crease_module_is_altered(const crease_py *module);

/* An attribute that is an integer or a float, `absent` if it is missing or None, or else NaN. */
double crease_module_number(const crease_py *module, const char *key, double absent);

/* sequential.c */

/* Replaces net by a module of PyTorch's own classes, or by the children of any other in turn. */
crease_status crease_read_sequential(crease_net *net, crease_store *store, const crease_py *module,
                                     const char *path, const char *input_shape, crease_error *err);

/* checkpoint.c */

/* Replaces net by the one model in root, or by the one that the options choose. */
crease_status crease_read_checkpoint(crease_net *net, crease_store *store, const crease_py *root,
                                     const crease_read_options *options, crease_error *err);

#endif
