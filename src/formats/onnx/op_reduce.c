/* ONNX's operators that work along whole axes: reductions, norms, softmaxes and running sums. */
#include "formats/onnx/reader.h"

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

/* Reductions that are no pool. They continue crease_pool. */
enum { L1 = CREASE_POOL_MIN + 1, L2, SUM_SQUARE, LOG_SUM, LOG_SUM_EXP, PRODUCT };

static crease_status pool(crease_value *result, const onnx_step *step, const crease_value *x,
                          crease_pool kind, crease_window window)
{
    return crease_lower_pool(result, step->builder, x, kind, window, step->origin, step->err);
}

static crease_status apply(crease_value *result, const onnx_step *step, const crease_value *a,
                           crease_arithmetic operation, const crease_value *b)
{
    return crease_lower_arithmetic(result, step->builder, a, operation, b, step->err);
}

static crease_status norm(crease_value *result, onnx_step *step, const crease_value *x, slong kind,
                          crease_window window)
{
    crease_status status = kind == L1
                               ? crease_lower_slope(result, step->builder, x, &(const fmpq){-1, 1},
                                                    step->origin, step->err)
                               : apply(result, step, x, CREASE_MULTIPLY, x);
    if (status == CREASE_OK)
        status = pool(result, step, result, CREASE_POOL_SUM, window);
    return status == CREASE_OK && kind == L2 ? crease_onnx_curve(result, step, ONNX_SQRT, result)
                                             : status;
}

/* Sets the result to exp(x - top) and `sum` to its sums, where top is the largest of each window.
 */
static crease_status exponentials(crease_value *top, crease_value *sum, onnx_step *step,
                                  crease_window window)
{
    crease_status status = pool(top, step, step->x, CREASE_POOL_MAX, window);
    if (status == CREASE_OK)
        status = apply(step->result, step, step->x, CREASE_SUBTRACT, top);
    if (status == CREASE_OK)
        status = crease_onnx_curve(step->result, step, ONNX_EXP, step->result);
    return status == CREASE_OK ? pool(sum, step, step->result, CREASE_POOL_SUM, window) : status;
}

static crease_status log_sum_exp(onnx_step *step, crease_window window)
{
    crease_value top = {0}, sum = {0};
    crease_status status = exponentials(&top, &sum, step, window);
    if (status == CREASE_OK)
        status = crease_onnx_curve(&sum, step, ONNX_LOG, &sum);
    if (status == CREASE_OK)
        status = apply(step->result, step, &sum, CREASE_ADD, &top);
    crease_value_release(&top, step->builder);
    crease_value_release(&sum, step->builder);
    return status;
}

/* Starts the result as zeros, one for each window. */
static crease_status one_for_each(const onnx_step *step, crease_window window)
{
    crease_dims dims = step->x->dims;
    for (int k = 0; k < dims.rank; k++)
        dims.axis[k] = window.axis[k].size == 1 ? dims.axis[k] : 1;
    return crease_lower_constant(step->result, step->builder, dims, NULL, step->err);
}

static crease_status product(const onnx_step *step, crease_window window)
{
    crease_status status = one_for_each(step, window);
    for (slong i = 0; i < step->result->size; i++)
        fmpq_one(step->result->at[i].bias);
    for (slong i = 0; status == CREASE_OK && i < step->x->size; i++) {
        crease_form *entry =
            step->result->at + crease_dims_source(step->result->dims, step->x->dims, i);
        fmpq_mul(entry->bias, entry->bias, step->x->at[i].bias);
        status = crease_entry_pay(step->builder, entry, 1, step->err);
    }
    return status;
}

static crease_status reduce(onnx_step *step, crease_window window)
{
    slong kind = step->op->variant;
    if (kind == PRODUCT)
        return product(step, window);
    if (kind == LOG_SUM_EXP)
        return log_sum_exp(step, window);
    if (kind >= L1 && kind <= SUM_SQUARE)
        return norm(step->result, step, step->x, kind, window);
    crease_status status = pool(step->result, step, step->x,
                                kind == LOG_SUM ? CREASE_POOL_SUM : (crease_pool)kind, window);
    return status == CREASE_OK && kind == LOG_SUM
               ? crease_onnx_curve(step->result, step, ONNX_LOG, step->result)
               : status;
}

static crease_status lower_reduce(onnx_step *step)
{
    crease_window window;
    crease_dims kept;
    crease_status status = read_reduction(&window, &kept, step);
    if (status == CREASE_OK)
        status = reduce(step, window);
    if (status == CREASE_OK)
        step->result->dims = kept;
    return status;
}

/* The window over the axis that the attribute names and, if `onwards`, over those after it. */
static crease_status read_axis_window(crease_window *window, int *axis, const onnx_step *step,
                                      int64_t fallback, bool onwards)
{
    crease_dims dims = step->x->dims;
    *window = crease_window_unit();
    crease_status status =
        crease_onnx_axis(axis, step, crease_onnx_integer(step, "axis", fallback), dims.rank);
    for (int k = 0; status == CREASE_OK && k < dims.rank; k++)
        if (k == *axis || (onwards && k > *axis))
            window->axis[k].size = dims.axis[k];
    return status;
}

/* The variant is 1 for the logarithm. Before opset 13, all axes from `axis` on count as one. */
static crease_status lower_softmax(onnx_step *step)
{
    bool old;
    int axis;
    crease_window window;
    crease_value top = {0}, sum = {0};
    crease_status status = crease_onnx_opset_before(&old, step, 13);
    if (status == CREASE_OK)
        status = read_axis_window(&window, &axis, step, old ? 1 : -1, old);
    if (status == CREASE_OK)
        status =
            step->op->variant ? log_sum_exp(step, window) : exponentials(&top, &sum, step, window);
    if (status == CREASE_OK)
        status = step->op->variant
                     ? apply(step->result, step, step->x, CREASE_SUBTRACT, step->result)
                     : apply(step->result, step, step->result, CREASE_DIVIDE, &sum);
    crease_value_release(&top, step->builder);
    crease_value_release(&sum, step->builder);
    return status == CREASE_OK ? crease_onnx_round_result(step) : status;
}

/* Where the norm is 0, so is the result. */
static crease_status share_of(fmpq_t result, const fmpq_t x, const fmpq_t length, onnx_step *step)
{
    if (!fmpq_is_zero(length))
        fmpq_div(result, x, length);
    return crease_onnx_round(result, step);
}

static crease_status lower_normalisation(onnx_step *step)
{
    int axis;
    crease_window window;
    int64_t p = crease_onnx_integer(step, "p", 2);
    if (p != 1 && p != 2)
        return crease_fail(step->err, CREASE_EINPUT, "its \"p\" is neither 1 nor 2");
    crease_status status = read_axis_window(&window, &axis, step, -1, false);
    if (status == CREASE_OK)
        status = norm(step->result, step, step->x, p == 1 ? L1 : L2, window);
    return status == CREASE_OK
               ? crease_onnx_map(step->result, step, share_of, 8, step->x, step->result)
               : status;
}

/* The variant is 1 for the largest and -1 for the least. */
static crease_status lower_arg_extreme(onnx_step *step)
{
    int axis;
    crease_window window;
    crease_value held = {0};
    crease_status status = read_axis_window(&window, &axis, step, 0, false);
    if (status == CREASE_OK)
        status = crease_lower_constant(&held, step->builder, step->x->dims, NULL, step->err);
    if (status == CREASE_OK)
        status = one_for_each(step, window);
    bool last = crease_onnx_integer(step, "select_last_index", 0);
    for (slong i = 0; status == CREASE_OK && i < held.size; i++) {
        status = crease_onnx_held(held.at[i].bias, step->x->at[i].bias, step, 0);
        fmpz *best = fmpq_numref(
            step->result->at[crease_dims_source(step->result->dims, held.dims, i)].bias);
        slong at = crease_dims_position(held.dims, axis, i);
        slong rival =
            i - (at - fmpz_get_si(best)) * crease_dims_product(held.dims, axis + 1, held.dims.rank);
        slong order = step->op->variant * fmpq_cmp(held.at[i].bias, held.at[rival].bias);
        if (order > 0 || (order == 0 && last))
            fmpz_set_si(best, at);
    }
    crease_value_clear(&held);
    step->out->type = CREASE_I64;
    crease_dims *dims = &step->result->dims;
    if (status == CREASE_OK && !crease_onnx_integer(step, "keepdims", 1))
        for (dims->rank--; axis < dims->rank; axis++)
            dims->axis[axis] = dims->axis[axis + 1];
    return status;
}

static crease_status running_row(crease_form *row, slong at, slong length, void *context)
{
    const onnx_step *step = context;
    slong own = !crease_onnx_integer(step, "exclusive", 0);
    bool reverse = crease_onnx_integer(step, "reverse", 0);
    for (slong k = reverse ? at + 1 - own : 0; k < (reverse ? length : at + own); k++)
        crease_form_push(row, k, &(const fmpq){1, 1});
    return CREASE_OK;
}

static crease_status lower_running_sum(onnx_step *step)
{
    int axis;
    onnx_list list;
    crease_status status = crease_onnx_list(&list, step, NULL, 1);
    if (status != CREASE_OK)
        return status;
    if (list.count != 1)
        return crease_fail(step->err, CREASE_ESHAPE, "its axis is not one number");
    status = crease_onnx_axis(&axis, step, list.at[0], step->x->dims.rank);
    return status == CREASE_OK
               ? crease_lower_mix(step->result, step->builder, step->x, axis,
                                  step->x->dims.axis[axis], running_row, step, step->err)
               : status;
}

#define REDUCTION "axes:I keepdims:i noop_with_empty_axes:i"
#define POSITION "axis:i keepdims:i select_last_index:i"

const onnx_operator crease_onnx_reduce_operators[] = {
    {"ReduceSum", lower_reduce, CREASE_POOL_SUM, 1, 2, REDUCTION, 0},
    {"ReduceMean", lower_reduce, CREASE_POOL_MEAN, 1, 2, REDUCTION, 0},
    {"ReduceMax", lower_reduce, CREASE_POOL_MAX, 1, 2, REDUCTION, ONNX_CREASE},
    {"ReduceMin", lower_reduce, CREASE_POOL_MIN, 1, 2, REDUCTION, ONNX_CREASE},
    {"ReduceL1", lower_reduce, L1, 1, 2, REDUCTION, ONNX_CREASE},
    {"ReduceL2", lower_reduce, L2, 1, 2, REDUCTION, ONNX_CONSTANTS},
    {"ReduceSumSquare", lower_reduce, SUM_SQUARE, 1, 2, REDUCTION, ONNX_CONSTANTS},
    {"ReduceLogSum", lower_reduce, LOG_SUM, 1, 2, REDUCTION, ONNX_CONSTANTS},
    {"ReduceLogSumExp", lower_reduce, LOG_SUM_EXP, 1, 2, REDUCTION, ONNX_CONSTANTS},
    {"ReduceProd", lower_reduce, PRODUCT, 1, 2, REDUCTION, ONNX_CONSTANTS},
    {"Softmax", lower_softmax, 0, 1, 1, "axis:i", ONNX_CONSTANTS},
    {"LogSoftmax", lower_softmax, 1, 1, 1, "axis:i", ONNX_CONSTANTS},
    {"LpNormalization", lower_normalisation, 0, 1, 1, "axis:i p:i", ONNX_CONSTANTS},
    {"ArgMax", lower_arg_extreme, 1, 1, 1, POSITION, ONNX_CONSTANTS},
    {"ArgMin", lower_arg_extreme, -1, 1, 1, POSITION, ONNX_CONSTANTS},
    {"CumSum", lower_running_sum, 0, 2, 2, "exclusive:i reverse:i", 0},
    {0}};
