/* Reading a model file into the exact network. */
#ifndef CREASE_READ_H
#define CREASE_READ_H

#include <crease/net.h>

CREASE_BEGIN_DECLS

/* The order of a weight matrix's axes: PyTorch's, or that of Keras and scikit-learn. */
typedef enum { CREASE_LAYOUT_UNKNOWN, CREASE_LAYOUT_OUT_IN, CREASE_LAYOUT_IN_OUT } crease_layout;

/* What a file may leave open. Zeroed options, or NULL, settle nothing. An option that does not
 * apply to the file is refused. Each field is the command line's option of the same name. */
typedef struct {
    /* For a file that stores tensors but no architecture: */
    const fmpq *slope;        /* the activation's negative slope; NULL assumes 0 */
    const char *layers;       /* the layers to read, in order: "fc1,fc2" or "fc1,act,bn,fc2" */
    crease_layout layout;     /* of the weight matrices */
    const fmpq *norm_epsilon; /* of the batch norms; NULL assumes the framework's default */

    const char *model_key;   /* one of several models: a checkpoint's entry, or a prefix of names */
    const char *input_shape; /* of one sample, "1,8,8", for a whole PyTorch Sequential */
} crease_read_options;

/* Replaces net by the network in the file at path, whose content tells its format. No code in the
 * file is run. What was assumed, dropped or rounded is in net's notes. Fails with
 * CREASE_EAMBIGUOUS if the file has several readings. On failure net is unchanged and the message
 * names the file, the place and the cause. */
crease_status crease_net_read(crease_net *net, const char *path, const crease_read_options *options,
                              crease_error *err);

/* The same for the unpacked content of such a file. `name` stands for its path, in messages and
 * where an ONNX model refers to external data. */
crease_status crease_net_read_bytes(crease_net *net, const void *bytes, size_t size,
                                    const char *name, const crease_read_options *options,
                                    crease_error *err);

CREASE_END_DECLS

#endif
