/* ONNX's operators that give the same entries another shape. */
#include "formats/onnx/reader.h"

static crease_status reshape_to(const onnx_step *step, crease_dims dims)
{
    return crease_lower_reshape(step->result, step->builder, step->x, dims, step->err);
}

/* The ratio and the seed matter only in training. */
static crease_status lower_dropout(onnx_step *step)
{
    fmpq_t training;
    fmpq_init(training);
    crease_status status = crease_onnx_scalar(training, step, 2);
    if (status == CREASE_OK &&
        (!fmpq_is_zero(training) || !crease_onnx_integer(step, "is_test", 1)))
        status = crease_fail(step->err, CREASE_EUNSUPPORTED,
                             "it is in training mode; export the model in evaluation mode");
    fmpq_clear(training);
    return status == CREASE_OK ? crease_onnx_pass(step) : status;
}

static crease_status lower_reshape(onnx_step *step)
{
    crease_dims dims;
    crease_status status = crease_onnx_shape(&dims, step, 1);
    if (status == CREASE_OK)
        status = crease_onnx_sample_dims(&dims, step);
    if (status != CREASE_OK)
        return status;
    int inferred = -1;
    for (int k = 0; k < dims.rank; k++) {
        if (dims.axis[k] == 0 && k < step->x->dims.rank &&
            !crease_onnx_integer(step, "allowzero", 0))
            dims.axis[k] = step->x->dims.axis[k];
        if (dims.axis[k] == -1 && inferred < 0)
            dims.axis[inferred = k] = 1;
    }
    slong known;
    status = crease_dims_size(&known, dims, step->err);
    if (status != CREASE_OK)
        return status;
    if (inferred >= 0 && (known == 0 || step->x->size % known))
        return crease_fail(step->err, CREASE_ESHAPE,
                           "the shape %s does not divide into parts of %ld",
                           crease_dims_show(step->x->dims).text, known);
    if (inferred >= 0)
        dims.axis[inferred] = step->x->size / known;
    return reshape_to(step, dims);
}

static crease_status lower_flatten(onnx_step *step)
{
    crease_dims dims = step->x->dims;
    int64_t given = crease_onnx_integer(step, "axis", 1);
    int axis = dims.rank;
    crease_status status =
        given == axis ? CREASE_OK : crease_onnx_axis(&axis, step, given, dims.rank);
    if (status != CREASE_OK)
        return status;
    slong rows = crease_dims_product(dims, 0, axis);
    return reshape_to(step, (crease_dims){2, {rows, crease_dims_product(dims, axis, dims.rank)}});
}

static bool is_among(int axis, crease_dims axes)
{
    for (int k = 0; k < axes.rank; k++)
        if (axes.axis[k] == axis)
            return true;
    return false;
}

static crease_status lower_squeeze(onnx_step *step)
{
    onnx_list list;
    crease_dims axes, from = step->x->dims, dims = {0};
    crease_status status = crease_onnx_list(&list, step, "axes", 1);
    if (status == CREASE_OK && list.given && list.count == 0)
        status = crease_fail(step->err, CREASE_EAMBIGUOUS,
                             "its list of axes is empty, which runtimes read as none or as all");
    if (status == CREASE_OK)
        status = crease_onnx_axes(&axes, step, list, from.rank);
    if (status != CREASE_OK)
        return status;
    for (int k = 0; k < from.rank; k++)
        if (list.given ? !is_among(k, axes) : from.axis[k] != 1)
            dims.axis[dims.rank++] = from.axis[k];
    return reshape_to(step, dims);
}

static crease_status lower_unsqueeze(onnx_step *step)
{
    onnx_list list;
    crease_status status = crease_onnx_list(&list, step, "axes", 1);
    if (status != CREASE_OK)
        return status;
    if (!list.given)
        return crease_fail(step->err, CREASE_EINPUT, "its axes are missing");
    if (list.count > CREASE_LOWER_MAX_RANK - step->x->dims.rank)
        return crease_fail(step->err, CREASE_ELIMIT, "more than the limit of %d axes",
                           CREASE_LOWER_MAX_RANK);
    crease_dims axes, dims = {.rank = step->x->dims.rank + (int)list.count};
    status = crease_onnx_axes(&axes, step, list, dims.rank);
    if (status != CREASE_OK)
        return status;
    for (int k = 0, next = 0; k < dims.rank; k++)
        dims.axis[k] = is_among(k, axes) ? 1 : step->x->dims.axis[next++];
    return reshape_to(step, dims);
}

static crease_status lower_transpose(onnx_step *step)
{
    onnx_list list;
    int rank = step->x->dims.rank;
    crease_status status = crease_onnx_list(&list, step, "perm", 0);
    if (status != CREASE_OK)
        return status;
    if (list.given && list.count != rank)
        return crease_fail(step->err, CREASE_ESHAPE, "its \"perm\" does not fit the shape %s",
                           crease_dims_show(step->x->dims).text);
    slong order[CREASE_LOWER_MAX_RANK] = {0};
    for (int k = 0; k < rank; k++)
        order[k] = list.given ? list.at[k] : rank - 1 - k;
    return crease_lower_transpose(step->result, step->builder, step->x, order, step->err);
}

/* The variant is 1 for DepthToSpace. Both cut the axes into six and put those in another order. */
static crease_status lower_blocks(onnx_step *step)
{
    static const char *const modes[] = {"DCR", "CRD", NULL};
    static const slong orders[3][6] = {{0, 3, 4, 1, 5, 2}, {0, 1, 4, 2, 5, 3}, {0, 3, 5, 1, 2, 4}};
    int mode;
    crease_status status = crease_onnx_choice(&mode, step, "mode", modes);
    if (status != CREASE_OK)
        return status;
    const slong *size = step->x->dims.axis, n = size[0], c = size[1], h = size[2], w = size[3];
    slong b = crease_onnx_integer(step, "blocksize", 0);
    bool spreads = step->op->variant;
    if (step->x->dims.rank != 4 || step->x->size == 0 || b < 1 || b > step->x->size ||
        (spreads ? c % (b * b) : h % b + w % b) != 0)
        return crease_fail(step->err, CREASE_ESHAPE, "its blocks do not fit the shape %s",
                           crease_dims_show(step->x->dims).text);
    crease_value cut = *step->x;
    cut.dims = !spreads ? (crease_dims){6, {n, c, h / b, b, w / b, b}}
               : mode   ? (crease_dims){6, {n, c / (b * b), b, b, h, w}}
                        : (crease_dims){6, {n, b, b, c / (b * b), h, w}};
    status = crease_lower_transpose(step->result, step->builder, &cut, orders[spreads ? mode : 2],
                                    step->err);
    if (status == CREASE_OK)
        step->result->dims = spreads ? (crease_dims){4, {n, c / (b * b), h * b, w * b}}
                                     : (crease_dims){4, {n, c * b * b, h / b, w / b}};
    return status;
}

const onnx_operator crease_onnx_shape_operators[] = {
    {"Identity", crease_onnx_pass, 0, 1, 1, "", 0},
    {"Dropout", lower_dropout, 0, 1, 3, "is_test:i ratio:f seed:i", 0},
    {"Reshape", lower_reshape, 0, 2, 2, "allowzero:i", 0},
    {"Flatten", lower_flatten, 0, 1, 1, "axis:i", 0},
    {"Squeeze", lower_squeeze, 0, 1, 2, "axes:I", 0},
    {"Unsqueeze", lower_unsqueeze, 0, 1, 2, "axes:I", 0},
    {"Transpose", lower_transpose, 0, 1, 1, "perm:I", 0},
    {"DepthToSpace", lower_blocks, 1, 1, 1, "blocksize:i mode:s", 0},
    {"SpaceToDepth", lower_blocks, 0, 1, 1, "blocksize:i", 0},
    {0}};
