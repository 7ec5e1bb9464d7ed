/* ONNX's convolutions and pools. */
#include "formats/onnx/reader.h"

enum { FIRST_SPATIAL = 2 };

/* An attribute with `each` integers for every spatial axis, if it is given. */
static crease_status spatial_list(onnx_list *list, onnx_step *step, const char *name, slong each)
{
    crease_status status = crease_onnx_list(list, step, name, 0);
    if (status == CREASE_OK && list->given &&
        list->count != each * (step->x->dims.rank - FIRST_SPATIAL))
        return crease_fail(step->err, CREASE_ESHAPE, "its \"%s\" does not fit an input of shape %s",
                           name, crease_dims_show(step->x->dims).text);
    return status;
}

static crease_status check_spatial(const onnx_step *step)
{
    if (step->x->dims.rank <= FIRST_SPATIAL)
        return crease_fail(step->err, CREASE_ESHAPE, "its input of shape %s has no spatial axis",
                           crease_dims_show(step->x->dims).text);
    return CREASE_OK;
}

/* Under auto_pad, the specification's sizes are the same with and without ceil_mode. Runtimes
 * differ from it for VALID, so that pair is refused. */
static crease_status read_padding(crease_window *window, onnx_step *step)
{
    enum { NOTSET, VALID, SAME_UPPER, SAME_LOWER };
    static const char *const modes[] = {"NOTSET", "VALID", "SAME_UPPER", "SAME_LOWER", NULL};
    int mode;
    onnx_list pads;
    crease_status status = crease_onnx_choice(&mode, step, "auto_pad", modes);
    if (status == CREASE_OK)
        status = spatial_list(&pads, step, "pads", 2);
    if (status != CREASE_OK)
        return status;
    bool ceil_mode = crease_onnx_integer(step, "ceil_mode", 0), padded = false;
    for (slong k = 0; k < pads.count / 2; k++) {
        window->axis[FIRST_SPATIAL + k].before = pads.at[k];
        window->axis[FIRST_SPATIAL + k].after = pads.at[pads.count / 2 + k];
        padded |= pads.at[k] || pads.at[pads.count / 2 + k];
    }
    if ((mode != NOTSET && padded) || (mode == VALID && ceil_mode))
        return crease_fail(step->err, CREASE_EAMBIGUOUS, "it has both auto_pad %s and \"%s\"",
                           modes[mode], padded ? "pads" : "ceil_mode");
    window->ceil_mode = ceil_mode && mode == NOTSET;
    window->padding = mode == SAME_UPPER   ? CREASE_PAD_SAME_UPPER
                      : mode == SAME_LOWER ? CREASE_PAD_SAME_LOWER
                                           : CREASE_PAD_GIVEN;
    return CREASE_OK;
}

static crease_status read_window(crease_window *window, onnx_step *step)
{
    onnx_list sizes, strides, dilations;
    crease_status status = check_spatial(step);
    if (status == CREASE_OK)
        status = spatial_list(&sizes, step, "kernel_shape", 1);
    if (status == CREASE_OK)
        status = spatial_list(&strides, step, "strides", 1);
    if (status == CREASE_OK)
        status = spatial_list(&dilations, step, "dilations", 1);
    if (status != CREASE_OK)
        return status;
    *window = crease_window_unit();
    for (int k = 0; FIRST_SPATIAL + k < step->x->dims.rank; k++) {
        window->axis[FIRST_SPATIAL + k].size = sizes.given ? sizes.at[k] : 1;
        window->axis[FIRST_SPATIAL + k].stride = strides.given ? strides.at[k] : 1;
        window->axis[FIRST_SPATIAL + k].dilation = dilations.given ? dilations.at[k] : 1;
    }
    return read_padding(window, step);
}

/* The cells from the first of a window to its last, or 0 if its numbers are out of range. */
static slong span_of(const crease_window *window, int k)
{
    bool fits = crease_lower_in_range(window->axis[k].size, 1) &&
                crease_lower_in_range(window->axis[k].dilation, 1) &&
                crease_lower_in_range(window->axis[k].stride, 1);
    return fits ? (window->axis[k].size - 1) * window->axis[k].dilation + 1 : 0;
}

/* Where strides outrun the window, the padding of auto_pad is negative. Some runtimes then pad
 * nothing, and others leave out half of the excess at the start. */
static crease_status check_same(const onnx_step *step, const crease_window *window)
{
    for (int k = FIRST_SPATIAL; window->padding != CREASE_PAD_GIVEN && k < step->x->dims.rank;
         k++) {
        slong span = span_of(window, k);
        slong excess = span ? (step->x->dims.axis[k] - 1) % window->axis[k].stride + 1 - span : 0;
        if (excess > 1 + (window->padding == CREASE_PAD_SAME_LOWER))
            return crease_fail(step->err, CREASE_EAMBIGUOUS,
                               "its auto_pad asks for a negative padding on axis %d, on which "
                               "runtimes differ; export it with \"pads\"",
                               k);
    }
    return CREASE_OK;
}

static crease_status read_kernel_window(crease_window *window, onnx_step *step)
{
    crease_dims sizes = crease_onnx_operand(step, 1)->dims;
    crease_status status = read_window(window, step);
    for (int k = FIRST_SPATIAL; status == CREASE_OK && k < sizes.rank; k++) {
        if (crease_onnx_attribute(step, "kernel_shape") && window->axis[k].size != sizes.axis[k])
            return crease_fail(step->err, CREASE_ESHAPE,
                               "its \"kernel_shape\" is not that of its kernel, %s",
                               crease_dims_show(sizes).text);
        window->axis[k].size = sizes.axis[k];
    }
    return status;
}

static crease_status lower_conv(onnx_step *step)
{
    crease_window window;
    crease_status status = read_kernel_window(&window, step);
    if (status == CREASE_OK)
        status = check_same(step, &window);
    if (status != CREASE_OK)
        return status;
    return crease_lower_conv(step->result, step->builder, step->x, crease_onnx_operand(step, 1),
                             crease_onnx_operand(step, 2), window,
                             crease_onnx_integer(step, "group", 1), step->err);
}

/* Settles what a transposed convolution crops from axis k, which `extra` lengthens. `wanted` is the
 * length of the result, if the node gives that. */
static crease_status settle_crop(crease_window *window, const onnx_step *step, int k, int64_t extra,
                                 const int64_t *wanted)
{
    slong *before = &window->axis[k].before, *after = &window->axis[k].after;
    slong span = span_of(window, k), length = step->x->dims.axis[k],
          stride = window->axis[k].stride;
    if (!span || !crease_lower_in_range(extra, 0) || !crease_lower_in_range(*before, 0) ||
        !crease_lower_in_range(*after, 0) || (wanted && !crease_lower_in_range(*wanted, 1)))
        return crease_fail(step->err, CREASE_ESHAPE,
                           "its window or padding on axis %d is out of range", k);
    if (wanted || window->padding != CREASE_PAD_GIVEN) {
        slong total = (length - 1) * stride + span + extra - (wanted ? *wanted : length * stride);
        bool old = false; /* the specification gave an odd cell to the other end */
        if (wanted && total > 0 && total % 2 &&
            crease_onnx_opset_before(&old, step, 11) != CREASE_OK)
            return CREASE_EAMBIGUOUS;
        if (old || (total < 0 && (!wanted || extra - total >= stride)))
            return crease_fail(step->err, CREASE_EAMBIGUOUS,
                               "runtimes differ on its padding of axis %d; export it with \"pads\"",
                               k);
        *before = FLINT_MAX(0, (total + (window->padding != CREASE_PAD_SAME_UPPER)) / 2);
        *after = total - *before;
    }
    *after -= extra;
    return CREASE_OK;
}

static crease_status lower_conv_transpose(onnx_step *step)
{
    crease_window window;
    onnx_list extra, wanted;
    crease_status status = read_kernel_window(&window, step);
    if (status == CREASE_OK)
        status = spatial_list(&extra, step, "output_padding", 1);
    if (status == CREASE_OK)
        status = spatial_list(&wanted, step, "output_shape", 1);
    for (int k = 0; status == CREASE_OK && FIRST_SPATIAL + k < step->x->dims.rank; k++)
        status = settle_crop(&window, step, FIRST_SPATIAL + k, extra.given ? extra.at[k] : 0,
                             wanted.given ? wanted.at + k : NULL);
    if (status != CREASE_OK)
        return status;
    return crease_lower_conv_transpose(step->result, step->builder, step->x,
                                       crease_onnx_operand(step, 1), crease_onnx_operand(step, 2),
                                       window, crease_onnx_integer(step, "group", 1), step->err);
}

/* `storage_order` concerns only MaxPool's second output. */
static crease_status lower_pool(onnx_step *step)
{
    if (!crease_onnx_attribute(step, "kernel_shape"))
        return crease_fail(step->err, CREASE_EINPUT, "its attribute \"kernel_shape\" is missing");
    crease_pool pool = crease_onnx_integer(step, "count_include_pad", 0)
                           ? CREASE_POOL_PADDED_MEAN
                           : (crease_pool)step->op->variant;
    crease_window window;
    crease_status status = read_window(&window, step);
    if (status == CREASE_OK)
        status = check_same(step, &window);
    if (status != CREASE_OK)
        return status;
    return crease_lower_pool(step->result, step->builder, step->x, pool, window, step->origin,
                             step->err);
}

static crease_status lower_global_pool(onnx_step *step)
{
    crease_status status = check_spatial(step);
    if (status != CREASE_OK)
        return status;
    crease_window window = crease_window_unit();
    for (int k = FIRST_SPATIAL; k < step->x->dims.rank; k++)
        window.axis[k].size = step->x->dims.axis[k];
    return crease_lower_pool(step->result, step->builder, step->x, (crease_pool)step->op->variant,
                             window, step->origin, step->err);
}

#define WINDOW "auto_pad:s dilations:I kernel_shape:I pads:I strides:I "

const onnx_operator crease_onnx_window_operators[] = {
    {"Conv", lower_conv, 0, 2, 3, WINDOW "group:i", ONNX_WEIGHTS},
    {"ConvTranspose", lower_conv_transpose, 0, 2, 3,
     WINDOW "group:i output_padding:I output_shape:I", ONNX_WEIGHTS},
    {"AveragePool", lower_pool, CREASE_POOL_MEAN, 1, 1, WINDOW "ceil_mode:i count_include_pad:i",
     0},
    {"MaxPool", lower_pool, CREASE_POOL_MAX, 1, 1, WINDOW "ceil_mode:i storage_order:i",
     ONNX_CREASE},
    {"GlobalAveragePool", lower_global_pool, CREASE_POOL_MEAN, 1, 1, "", 0},
    {"GlobalMaxPool", lower_global_pool, CREASE_POOL_MAX, 1, 1, "", ONNX_CREASE},
    {0}};
