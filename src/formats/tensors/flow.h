/* A value passing through layers whose weights are stored arrays. This is what PyTorch's modules,
 * Keras's layers and bare tensors have in common, on top of the builder. */
#ifndef CREASE_FORMATS_TENSORS_FLOW_H
#define CREASE_FORMATS_TENSORS_FLOW_H

#include "formats/tensors/weight.h"

/* The tensors that one layer may have. A batch norm's scale and shift are its weight and bias. */
typedef enum { CREASE_WEIGHT, CREASE_BIAS, CREASE_MEAN, CREASE_VARIANCE, CREASE_PARTS } crease_part;

/* Set builder and zero the rest, then start. Axis 0 of x is a batch of one. */
typedef struct {
    crease_builder *builder;
    crease_value x;
    bool doubles;      /* the model computes in binary64 */
    char origin[80];   /* the last layer with a matrix or a kernel */
    char closing[160]; /* a smooth activation that was met, which must turn out to be the last */
} crease_flow;

/* A slope, bound or epsilon as the model computes with it: in binary32 unless flow->doubles, as
 * an export to ONNX stores it too. A change is noted. */
crease_status crease_flow_setting(fmpq_t value, const crease_flow *flow, double stored,
                                  const char *what, crease_error *err);

crease_status crease_flow_dense(crease_flow *flow, const crease_weight *parts, bool out_in,
                                const char *name, crease_error *err);

/* Turns [batch, space..., channels] into [batch, channels, space...], or back. */
crease_status crease_flow_move_channels(crease_flow *flow, bool to_front, crease_error *err);

/* PyTorch's kernels are [filters, channels, space...] and Keras's [space..., channels, filters]. */
typedef enum {
    CREASE_TORCH_AXES,
    CREASE_KERAS_CHANNELS_FIRST,
    CREASE_KERAS_CHANNELS_LAST
} crease_conv_axes;

/* The window's spatial axes start at 2, whatever `axes` says. */
crease_status crease_flow_conv(crease_flow *flow, const crease_weight *parts, crease_window window,
                               slong groups, crease_conv_axes axes, const char *name,
                               crease_error *err);

crease_status crease_flow_norm(crease_flow *flow, const crease_weight *parts, const fmpq_t epsilon,
                               int axis, const char *name, crease_error *err);

/* The same with an epsilon that is a stored setting. */
crease_status crease_flow_stored_norm(crease_flow *flow, const crease_weight *parts, double epsilon,
                                      int axis, const char *name, crease_error *err);

/* Slopes that broadcast from the last axis or, if `by_channel`, lie along axis 1. */
crease_status crease_flow_prelu(crease_flow *flow, const crease_weight *slopes, bool by_channel,
                                crease_error *err);

/* These take stored settings. An infinite bound is no bound. */
crease_status crease_flow_leaky(crease_flow *flow, double slope, crease_error *err);
crease_status crease_flow_clip(crease_flow *flow, double low, double high, crease_error *err);

/* Joins the axes from .. to into one. */
crease_status crease_flow_flatten(crease_flow *flow, int from, int to, crease_error *err);

/* Reshapes to dims, in which one axis may be -1. */
crease_status crease_flow_reshape(crease_flow *flow, crease_dims dims, crease_error *err);

/* Records a softmax, sigmoid or tanh. Only layers that change no value may follow it: call
 * crease_flow_require_open before any other. */
void crease_flow_close(crease_flow *flow, const char *function, const char *name);
crease_status crease_flow_require_open(const crease_flow *flow, crease_error *err);

/* Notes that a smooth activation which closes the flow is dropped. */
void crease_flow_drop_closing(crease_flow *flow);

/* Makes the flow's value the outputs, and moves the network into net. */
crease_status crease_flow_finish(crease_net *net, crease_flow *flow, crease_error *err);

#endif
