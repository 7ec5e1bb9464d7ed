/* A network as the commands see it: perhaps only its head, or a slice of its inputs, with another
 * function of its outputs or more creases. A model remembers enough to carry points along. */
#ifndef CREASE_MODEL_H
#define CREASE_MODEL_H

#include <crease/classes.h>
#include <crease/scalar.h>

CREASE_BEGIN_DECLS

typedef struct crease_model crease_model;

/* Zeroed options, or NULL, change nothing. They apply in this order. */
typedef struct {
    /* The outputs of this hidden layer, counted from 1, become the inputs, and are free. */
    slong from_layer;

    /* The inputs become the t in p_0 + t_1 (p_1 - p_0) + ... + t_k (p_k - p_0), for slice_count =
     * k + 1 affinely independent points of slice_dim coordinates each. Those are original inputs
     * or, if their number differs, the head's. */
    const fmpq *slice;
    slong slice_count, slice_dim;

    const crease_scalar *of; /* replaces the outputs, as in crease_net_of */
    bool with_output;        /* the outputs' zero sets cut too */
    bool with_classes;       /* the network becomes the one class network; see classes.h */

    /* The slice keeps its span and its origin, but its axes are those of Gram and Schmidt: exactly
     * orthogonal, and of length 1 within 2^-31. Coordinates are then distances. */
    bool orthonormal;
} crease_model_options;

/* Sets *model to a new model, or to NULL on failure. It takes over what net holds either way, and
 * leaves net empty but initialised. Fails with CREASE_ESHAPE if an option does not fit the network,
 * with CREASE_EUNSUPPORTED if a skip connection passes over from_layer or the classes need several
 * networks, with CREASE_EINPUT if the slice's points are dependent, and with CREASE_ELIMIT. */
crease_status crease_model_new(crease_model **model, crease_net *net,
                               const crease_model_options *options, crease_error *err);
void crease_model_free(crease_model *model);

/* The resulting network, which lives as long as the model. NULL for NULL. */
const crease_net *crease_model_net(const crease_model *model);

/* The number of inputs that the network had at first. 0 for NULL. */
slong crease_model_original_dim(const crease_model *model);

/* Writes the resulting network's input for an original one: it is sent through the layers that
 * were cut off, and placed on the slice. Fails with CREASE_EINPUT if it is not exactly on that. */
crease_status crease_model_carry(fmpq *point, const crease_model *model, const fmpq *original,
                                 crease_error *err);

/* The same, but a point off the slice gets the coordinates of the nearest point on it. */
crease_status crease_model_project(fmpq *point, const crease_model *model, const fmpq *original,
                                   crease_error *err);

/* The resulting coordinates of the slice's own points, one after another, or NULL without a slice.
 * They live as long as the model. */
const fmpq *crease_model_anchors(const crease_model *model);

CREASE_END_DECLS

#endif
