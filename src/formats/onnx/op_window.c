/* ONNX's convolution, pools and reductions. */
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

static crease_status lower_conv(onnx_step *step)
{
    const crease_value *kernel = crease_onnx_operand(step, 1);
    crease_window window;
    crease_status status = read_window(&window, step);
    if (status != CREASE_OK)
        return status;
    for (int k = FIRST_SPATIAL; k < kernel->dims.rank; k++)
        if (crease_onnx_attribute(step, "kernel_shape") &&
            window.axis[k].size != kernel->dims.axis[k])
            return crease_fail(step->err, CREASE_ESHAPE,
                               "its \"kernel_shape\" is not that of its kernel, %s",
                               crease_dims_show(kernel->dims).text);
    return crease_lower_conv(step->result, step->builder, step->x, kernel,
                             crease_onnx_operand(step, 2), window,
                             crease_onnx_integer(step, "group", 1), step->err);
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

/* Finds the window of a reduction and the shape of its result. */
static crease_status read_reduction(crease_window *window, crease_dims *kept, onnx_step *step)
{
    onnx_list list;
    crease_dims axes, dims = step->x->dims;
    crease_status status = crease_onnx_list(&list, step, "axes", 1);
    if (status != CREASE_OK)
        return status;
    list.given = list.count > 0 || crease_onnx_integer(step, "noop_with_empty_axes", 0);
    status = crease_onnx_axes(&axes, step, list, dims.rank);
    bool reduced[CREASE_LOWER_MAX_RANK] = {false};
    for (int k = 0; k < axes.rank; k++)
        reduced[axes.axis[k]] = true;
    *window = crease_window_unit();
    *kept = (crease_dims){0};
    for (int k = 0; k < dims.rank; k++) {
        window->axis[k].size = reduced[k] ? dims.axis[k] : 1;
        if (!reduced[k] || crease_onnx_integer(step, "keepdims", 1))
            kept->axis[kept->rank++] = reduced[k] ? 1 : dims.axis[k];
    }
    return status;
}

static crease_status lower_reduce(onnx_step *step)
{
    crease_window window;
    crease_dims kept;
    crease_status status = read_reduction(&window, &kept, step);
    if (status == CREASE_OK)
        status = crease_lower_pool(step->result, step->builder, step->x,
                                   (crease_pool)step->op->variant, window, step->origin, step->err);
    if (status == CREASE_OK)
        step->result->dims = kept;
    return status;
}

/* Exporters use it to multiply the sizes of a shape. */
static crease_status lower_reduce_product(onnx_step *step)
{
    crease_window window;
    crease_dims kept;
    crease_status status = read_reduction(&window, &kept, step);
    if (status != CREASE_OK)
        return status;
    if (step->x->variable || crease_dims_product(kept, 0, kept.rank) != 1)
        return crease_fail(step->err, CREASE_EUNSUPPORTED,
                           "only the product of a whole constant is supported");
    status =
        crease_lower_constant(step->result, step->builder, kept, &(const fmpq){1, 1}, step->err);
    for (slong i = 0; status == CREASE_OK && i < step->x->size; i++)
        status = crease_lower_scalar(step->result, step->builder, step->result, CREASE_MULTIPLY,
                                     step->x->at[i].bias, step->err);
    return status;
}

#define WINDOW "auto_pad:s dilations:I kernel_shape:I pads:I strides:I "
#define REDUCTION "axes:I keepdims:i noop_with_empty_axes:i"

const onnx_operator crease_onnx_window_operators[] = {
    {"Conv", lower_conv, 0, 2, 3, WINDOW "group:i", ONNX_WEIGHTS},
    {"AveragePool", lower_pool, CREASE_POOL_MEAN, 1, 1, WINDOW "ceil_mode:i count_include_pad:i",
     0},
    {"MaxPool", lower_pool, CREASE_POOL_MAX, 1, 1, WINDOW "ceil_mode:i storage_order:i",
     ONNX_CREASE},
    {"GlobalAveragePool", lower_global_pool, CREASE_POOL_MEAN, 1, 1, "", 0},
    {"GlobalMaxPool", lower_global_pool, CREASE_POOL_MAX, 1, 1, "", ONNX_CREASE},
    {"ReduceSum", lower_reduce, CREASE_POOL_SUM, 1, 2, REDUCTION, 0},
    {"ReduceMean", lower_reduce, CREASE_POOL_MEAN, 1, 2, REDUCTION, 0},
    {"ReduceMax", lower_reduce, CREASE_POOL_MAX, 1, 2, REDUCTION, ONNX_CREASE},
    {"ReduceMin", lower_reduce, CREASE_POOL_MIN, 1, 2, REDUCTION, ONNX_CREASE},
    {"ReduceProd", lower_reduce_product, 0, 1, 2, REDUCTION, 0},
    {0}};
