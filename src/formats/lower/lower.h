/* Lowering tensor operations to the exact network; docs/lowering.md gives the conventions.
 *
 * A reader runs its model once on symbolic tensors, whose entries are affine forms in the signals
 * of the network built so far. Affine operations only compose forms. A crease appends a layer.
 *
 * Each function replaces `result`, which may be one of its operands, and leaves it alone on
 * failure. Each may fail with CREASE_ESHAPE, with CREASE_ELIMIT and, where the operation is not
 * piecewise linear, with CREASE_EUNSUPPORTED. Messages give the cause; the reader adds the place.
 * After a failure, only clear the builder. */
#ifndef CREASE_FORMATS_LOWER_LOWER_H
#define CREASE_FORMATS_LOWER_LOWER_H

#include <crease/net.h>

#define CREASE_LOWER_MAX_RANK 8
#define CREASE_LOWER_MAX_ENTRIES (1L << 24)
#define CREASE_LOWER_MAX_BITS 32768L
#define CREASE_LOWER_MAX_BYTES (1L << 30)
#define CREASE_LOWER_MAX_STEPS (1L << 29)

typedef struct {
    int rank;
    slong axis[CREASE_LOWER_MAX_RANK];
} crease_dims;

/* A tensor in C order. It starts as {0}. */
typedef struct {
    crease_dims dims;
    slong size;
    crease_form *at;
    bool variable; /* computed from an input, even if by zero weights; else only biases count */
} crease_value;

/* Readers record their notes in `net`. The allowances bound the memory in use and the work. */
typedef struct {
    crease_net net;
    slong bytes_left, steps_left;
    slong samples; /* 1, or the size of a batch that the reader will take apart afterwards */
} crease_builder;

/* builder.c */

void crease_builder_init(crease_builder *builder);
void crease_builder_clear(crease_builder *builder);
void crease_value_clear(crease_value *value);

/* Adds inputs to the network, after those that it has. Call it before any crease. */
crease_status crease_lower_input(crease_value *result, crease_builder *builder, crease_dims dims,
                                 crease_error *err);

/* A constant with copies of `entries`, or zeros if that is NULL. */
crease_status crease_lower_constant(crease_value *result, crease_builder *builder, crease_dims dims,
                                    const fmpq *entries, crease_error *err);

/* Makes x the outputs and moves the network into `net`. origin may be NULL. */
crease_status crease_lower_finish(crease_net *net, crease_builder *builder, const crease_value *x,
                                  const char *origin, crease_error *err);

/* batch.c: if net is `samples` copies of one network, each on its own run of the inputs, of every
 * layer and of the outputs, replaces it by one copy and returns true. */
bool crease_lower_unbatch(crease_net *net, slong samples);

/* layout.c */

/* The same entries under dims of the same size. */
crease_status crease_lower_reshape(crease_value *result, crease_builder *builder,
                                   const crease_value *x, crease_dims dims, crease_error *err);

/* Axis k of the result is axis order[k] of x. */
crease_status crease_lower_transpose(crease_value *result, crease_builder *builder,
                                     const crease_value *x, const slong *order, crease_error *err);

/* Position k along `axis` is position index[k] of x, or where index[k] is -1, the constant
 * `fill` (NULL for 0). This slices, gathers, repeats and pads. */
crease_status crease_lower_take(crease_value *result, crease_builder *builder,
                                const crease_value *x, int axis, const slong *index, slong count,
                                const fmpq *fill, crease_error *err);

/* Entry i of the result is entry source(i, context) of x, or 0 where that is -1. */
typedef slong crease_entry_source(slong index, const void *context);
crease_status crease_lower_pick(crease_value *result, crease_builder *builder,
                                const crease_value *x, crease_dims dims,
                                crease_entry_source *source, const void *context,
                                crease_error *err);

crease_status crease_lower_concat(crease_value *result, crease_builder *builder,
                                  const crease_value *const *parts, slong count, int axis,
                                  crease_error *err);

/* arithmetic.c */

typedef enum { CREASE_ADD, CREASE_SUBTRACT, CREASE_MULTIPLY, CREASE_DIVIDE } crease_arithmetic;

/* Entry by entry, broadcasting as NumPy does. */
crease_status crease_lower_arithmetic(crease_value *result, crease_builder *builder,
                                      const crease_value *a, crease_arithmetic operation,
                                      const crease_value *b, crease_error *err);

/* The same with one number for b. */
crease_status crease_lower_scalar(crease_value *result, crease_builder *builder,
                                  const crease_value *a, crease_arithmetic operation,
                                  const fmpq_t b, crease_error *err);

/* The same with a constant vector b laid along `axis` of a. A NULL b changes nothing. */
crease_status crease_lower_along(crease_value *result, crease_builder *builder,
                                 const crease_value *a, crease_arithmetic operation,
                                 const crease_value *b, int axis, crease_error *err);

/* The square roots of a constant: exact where rational, else the nearest number of 53 bits, with
 * a note that names `origin`. */
crease_status crease_lower_sqrt(crease_value *result, crease_builder *builder,
                                const crease_value *x, const char *origin, crease_error *err);

/* (x - mean) / sqrt(variance + epsilon) * scale + shift along `axis`. */
typedef struct {
    const crease_value *mean, *variance;
    const crease_value *scale, *shift; /* each may be NULL */
    const fmpq *epsilon;
    int axis;
} crease_batch_norm;

crease_status crease_lower_batch_norm(crease_value *result, crease_builder *builder,
                                      const crease_value *x, const crease_batch_norm *norm,
                                      const char *origin, crease_error *err);

/* product.c */

/* NumPy's matmul, with a constant on at least one side. */
crease_status crease_lower_matmul(crease_value *result, crease_builder *builder,
                                  const crease_value *a, const crease_value *b, crease_error *err);

/* x W + bias on the last axis, for W of in x out, or of out x in if `transposed`. bias may be
 * NULL. */
crease_status crease_lower_dense(crease_value *result, crease_builder *builder,
                                 const crease_value *x, const crease_value *weight, bool transposed,
                                 const crease_value *bias, crease_error *err);

/* Position k of `count` along an axis of x is the combination of its `length` positions that
 * row(form, k, length, context) pushes on an empty form. */
typedef crease_status crease_mixing_row(crease_form *row, slong position, slong length,
                                        void *context);
crease_status crease_lower_mix(crease_value *result, crease_builder *builder, const crease_value *x,
                               int axis, slong count, crease_mixing_row *row, void *context,
                               crease_error *err);

/* creases.c: on a constant, these only compute. origin labels the new layer and may be NULL. */

/* One neuron for each entry, with the slope given or, for NULL, a ReLU. */
crease_status crease_lower_slope(crease_value *result, crease_builder *builder,
                                 const crease_value *x, const fmpq *slope, const char *origin,
                                 crease_error *err);

/* The same with a constant tensor of slopes, broadcast to x. */
crease_status crease_lower_slopes(crease_value *result, crease_builder *builder,
                                  const crease_value *x, const crease_value *slopes,
                                  const char *origin, crease_error *err);

/* low + relu(x - low) - relu(x - high), in one layer. Either bound may be NULL. */
crease_status crease_lower_clip(crease_value *result, crease_builder *builder,
                                const crease_value *x, const fmpq *low, const fmpq *high,
                                const char *origin, crease_error *err);

/* b + relu(a - b) for the `larger`, else a - relu(a - b), broadcasting. If only a is constant,
 * the two change places. */
crease_status crease_lower_extreme(crease_value *result, crease_builder *builder,
                                   const crease_value *a, const crease_value *b, bool larger,
                                   const char *origin, crease_error *err);

/* window.c */

typedef enum {
    CREASE_PAD_GIVEN,      /* as `before` and `after` say */
    CREASE_PAD_SAME_UPPER, /* to ceil(size / stride) outputs, an odd cell after: Keras's "same" */
    CREASE_PAD_SAME_LOWER  /* likewise, an odd cell before */
} crease_padding;

/* How a window slides along each axis of a tensor, batch and channel axes included. */
typedef struct {
    struct {
        slong size, stride, dilation, before, after;
    } axis[CREASE_LOWER_MAX_RANK];
    crease_padding padding;
    bool ceil_mode; /* keep a last window that overhangs, if it starts before the end of the data */
} crease_window;

/* A window of one cell, which changes nothing. Set the axes that matter. */
crease_window crease_window_unit(void);

/* Cross-correlation of x [batch, channels, space...] with kernel [filters, channels / groups,
 * space...]. The window's sizes come from the kernel. bias may be NULL. */
crease_status crease_lower_conv(crease_value *result, crease_builder *builder,
                                const crease_value *x, const crease_value *kernel,
                                const crease_value *bias, crease_window window, slong groups,
                                crease_error *err);

/* The adjoint of that, with kernel [channels, filters / groups, space...]. `before` and `after`
 * crop the result, or lengthen it if negative. The window's numbers are at most
 * CREASE_LOWER_MAX_ENTRIES in size, its strides and dilations positive, and its `padding` plays no
 * part. */
crease_status crease_lower_conv_transpose(crease_value *result, crease_builder *builder,
                                          const crease_value *x, const crease_value *kernel,
                                          const crease_value *bias, crease_window window,
                                          slong groups, crease_error *err);

typedef enum {
    CREASE_POOL_SUM,
    CREASE_POOL_MEAN,        /* over the cells of data */
    CREASE_POOL_PADDED_MEAN, /* over the cells of data and of padding */
    CREASE_POOL_MAX,         /* a knockout of neighbours in C order, a layer to each round */
    CREASE_POOL_MIN
} crease_pool;

crease_status crease_lower_pool(crease_value *result, crease_builder *builder,
                                const crease_value *x, crease_pool pool, crease_window window,
                                const char *origin, crease_error *err);

/* Whether a size, stride or padding is from `least` to the limit on entries. */
static inline bool crease_lower_in_range(int64_t value, int64_t least)
{
    return value >= least && value <= CREASE_LOWER_MAX_ENTRIES;
}

#endif
