/* ONNX's operators that pick, repeat, pad and join entries. */
#include "formats/onnx/reader.h"

#include <assert.h>
#include <inttypes.h>

/* In the order of the names of Pad's modes. */
typedef enum { BEYOND_CONSTANT, BEYOND_REFLECT, BEYOND_EDGE, BEYOND_WRAP } beyond;

/* The positions first + k * stride, for k < count, of the stretch of an axis that has `length`
 * positions from `offset`. `mode` says what lies beyond that stretch. */
typedef struct {
    slong first, stride, count;
    slong offset, length;
    beyond mode;
    const fmpq *fill;
} run;

static slong position_at(const run *r, slong k)
{
    slong at = r->first + k * r->stride;
    if (at >= 0 && at < r->length)
        return r->offset + at;
    if (r->mode == BEYOND_CONSTANT)
        return -1;
    if (r->mode == BEYOND_EDGE || r->length <= 1)
        return r->offset + (at < 0 ? 0 : r->length - 1);
    slong period = r->mode == BEYOND_WRAP ? r->length : 2 * r->length - 2;
    at = (at % period + period) % period;
    return r->offset + (at < r->length ? at : period - at);
}

static crease_status take_run(crease_value *result, const onnx_step *step, const crease_value *x,
                              int axis, run r)
{
    slong size;
    crease_status status = crease_dims_size(&size, (crease_dims){1, {r.count}}, step->err);
    if (status == CREASE_OK)
        status = crease_builder_spend(step->builder, 0, size, step->err);
    if (status != CREASE_OK)
        return status;
    if (r.length == 0 && r.count > 0 && r.mode != BEYOND_CONSTANT)
        return crease_fail(step->err, CREASE_ESHAPE, "axis %d has nothing to repeat", axis);
    slong *index = crease_alloc(r.count, sizeof(slong));
    for (slong k = 0; k < r.count; k++)
        index[k] = position_at(&r, k);
    status = crease_lower_take(result, step->builder, x, axis, index, r.count, r.fill, step->err);
    flint_free(index);
    return status;
}

static int64_t clamp(int64_t x, int64_t low, int64_t high)
{
    return FLINT_MIN(FLINT_MAX(x, low), high);
}

static run slice_run(slong length, int64_t start, int64_t end, int64_t stride)
{
    stride = clamp(stride, -CREASE_LOWER_MAX_ENTRIES, CREASE_LOWER_MAX_ENTRIES);
    assert(stride != 0);
    start = clamp(start < 0 ? start + length : start, 0, length - (stride < 0));
    end = clamp(end < 0 ? end + length : end, -(stride < 0), length - (stride < 0));
    slong reach = stride > 0 ? end - start : start - end;
    slong count = reach > 0 ? (reach - 1) / FLINT_ABS(stride) + 1 : 0;
    return (run){.first = start, .stride = stride, .count = count, .length = length};
}

static crease_status lower_slice(onnx_step *step)
{
    static const char *const names[] = {"starts", "ends", "axes", "steps"};
    onnx_list lists[4], *starts = lists, *ends = lists + 1, *strides = lists + 3;
    for (size_t k = 0; k < 4; k++) {
        crease_status status = crease_onnx_list(lists + k, step, names[k], k + 1);
        if (status != CREASE_OK)
            return status;
        if (lists[k].given ? lists[k].count != starts->count : k < 2)
            return crease_fail(step->err, CREASE_EINPUT,
                               "its \"%s\" is missing or of the wrong length", names[k]);
    }
    crease_dims axes;
    crease_status status = crease_onnx_axes(&axes, step, lists[2], step->x->dims.rank);
    if (status == CREASE_OK && starts->count > axes.rank)
        status = crease_fail(step->err, CREASE_ESHAPE, "it slices more axes than there are");
    if (status == CREASE_OK)
        status = crease_onnx_pass(step);
    for (slong k = 0; status == CREASE_OK && k < starts->count; k++) {
        int axis = (int)axes.axis[k];
        int64_t stride = strides->given ? strides->at[k] : 1;
        if (stride == 0)
            return crease_fail(step->err, CREASE_EINPUT, "a step is 0");
        if (stride < 0 && (ends->at[k] == INT64_MAX || ends->at[k] == INT32_MAX))
            return crease_fail(step->err, CREASE_EAMBIGUOUS,
                               "it steps backwards to the largest integer, which runtimes read as "
                               "nothing or as everything");
        status = take_run(step->result, step, step->result, axis,
                          slice_run(step->x->dims.axis[axis], starts->at[k], ends->at[k], stride));
    }
    return status;
}

/* A negative pad crops, and does so before the other end is padded. */
static crease_status pad_axis(const onnx_step *step, int axis, int64_t before, int64_t after,
                              beyond mode, const fmpq_t fill)
{
    slong length = step->x->dims.axis[axis], most = CREASE_LOWER_MAX_ENTRIES;
    if (before < -length || after < -length || before > most || after > most ||
        FLINT_MIN(before, 0) + FLINT_MIN(after, 0) < -length)
        return crease_fail(step->err, CREASE_ESHAPE, "its padding of axis %d is out of range",
                           axis);
    if (before == 0 && after == 0)
        return CREASE_OK;
    step->reader->named_first_axis |= axis == 0;
    run r = {.first = -FLINT_MAX(before, 0),
             .stride = 1,
             .count = before + length + after,
             .offset = -FLINT_MIN(before, 0),
             .length = length + FLINT_MIN(before, 0) + FLINT_MIN(after, 0),
             .mode = mode,
             .fill = fill};
    return take_run(step->result, step, step->result, axis, r);
}

static crease_status pad_with(onnx_step *step, const fmpq_t fill)
{
    static const char *const modes[] = {"constant", "reflect", "edge", "wrap", NULL};
    int mode;
    onnx_list pads, list;
    crease_dims axes;
    crease_status status = crease_onnx_choice(&mode, step, "mode", modes);
    if (status == CREASE_OK)
        status = crease_onnx_list(&pads, step, "pads", 1);
    if (status == CREASE_OK)
        status = crease_onnx_list(&list, step, NULL, 3);
    if (status == CREASE_OK)
        status = crease_onnx_axes(&axes, step, list, step->x->dims.rank);
    if (status != CREASE_OK)
        return status;
    if (pads.count != 2 * axes.rank)
        return crease_fail(step->err, CREASE_ESHAPE, "it has %ld pads for %d axes", pads.count,
                           axes.rank);
    step->reader->named_first_axis = false; /* unless it is padded */
    status = crease_onnx_pass(step);
    for (int k = 0; status == CREASE_OK && k < axes.rank; k++)
        status = pad_axis(step, (int)axes.axis[k], pads.at[k], pads.at[axes.rank + k], (beyond)mode,
                          fill);
    return status;
}

static crease_status lower_pad(onnx_step *step)
{
    if (crease_onnx_attribute(step, "value") && crease_onnx_input(step, 2))
        return crease_fail(step->err, CREASE_EINPUT,
                           "it has \"value\" as an attribute and as an input");
    fmpq_t fill;
    fmpq_init(fill);
    crease_status status = crease_onnx_number(fill, step, "value", 0);
    if (status == CREASE_OK)
        status = crease_onnx_scalar(fill, step, 2);
    if (status == CREASE_OK)
        status = pad_with(step, fill);
    fmpq_clear(fill);
    return status;
}

/* The axis that the attribute names in the first input. */
static crease_status read_axis(int *axis, const onnx_step *step)
{
    return crease_onnx_axis(axis, step, crease_onnx_integer(step, "axis", 0), step->x->dims.rank);
}

static crease_status take_listed(const onnx_step *step, int axis, onnx_list list)
{
    slong length = step->x->dims.axis[axis];
    for (slong k = 0; k < list.count; k++)
        if (list.at[k] < -length || list.at[k] >= length)
            return crease_fail(step->err, CREASE_ESHAPE, "axis %d of %s has no position %" PRId64,
                               axis, crease_dims_show(step->x->dims).text, list.at[k]);
    slong *index = crease_alloc(list.count, sizeof(slong));
    for (slong k = 0; k < list.count; k++)
        index[k] = list.at[k] < 0 ? list.at[k] + length : list.at[k];
    crease_status status = crease_lower_take(step->result, step->builder, step->x, axis, index,
                                             list.count, NULL, step->err);
    flint_free(index);
    return status;
}

static crease_status lower_gather(onnx_step *step)
{
    int axis;
    onnx_list list;
    crease_status status = read_axis(&axis, step);
    if (status == CREASE_OK)
        status = crease_onnx_list(&list, step, NULL, 1);
    if (status != CREASE_OK)
        return status;
    crease_dims from = step->x->dims, inserted = crease_onnx_operand(step, 1)->dims, dims;
    int64_t sizes[2 * CREASE_LOWER_MAX_RANK];
    slong rank = 0;
    for (int k = 0; k < from.rank; k++)
        for (int j = 0; j < (k == axis ? inserted.rank : 1); j++)
            sizes[rank++] = k == axis ? inserted.axis[j] : from.axis[k];
    status = crease_onnx_dims(&dims, (onnx_list){true, rank, sizes}, step->err);
    if (status == CREASE_OK)
        status = take_listed(step, axis, list);
    if (status == CREASE_OK)
        status = crease_lower_reshape(step->result, step->builder, step->result, dims, step->err);
    return status;
}

static crease_status lower_feature_extractor(onnx_step *step)
{
    if (step->x->dims.rank < 2)
        return crease_fail(step->err, CREASE_ESHAPE,
                           "its input of shape %s is not rows of features",
                           crease_dims_show(step->x->dims).text);
    onnx_list list;
    crease_status status = crease_onnx_list(&list, step, NULL, 1);
    return status == CREASE_OK ? take_listed(step, step->x->dims.rank - 1, list) : status;
}

/* Without a list of sizes the parts are equal, but for a smaller last one. */
static crease_status lower_split(onnx_step *step)
{
    int axis;
    onnx_list sizes;
    crease_status status = read_axis(&axis, step);
    if (status == CREASE_OK)
        status = crease_onnx_list(&sizes, step, "split", 1);
    if (status != CREASE_OK)
        return status;
    slong parts = (slong)step->node->n_output, length = step->x->dims.axis[axis], used = 0;
    if ((sizes.given && sizes.count != parts) ||
        crease_onnx_integer(step, "num_outputs", parts) != parts)
        return crease_fail(step->err, CREASE_ESHAPE, "it has %ld outputs, but not as many parts",
                           parts);
    for (slong p = 0; status == CREASE_OK && p < parts; p++) {
        slong count = sizes.given     ? sizes.at[p]
                      : p + 1 < parts ? (length + parts - 1) / parts
                                      : length - used;
        if (count < 0 || count > length - used || (p + 1 == parts && used + count < length))
            return crease_fail(step->err, CREASE_ESHAPE, "its parts do not add up to %ld", length);
        onnx_wire *wire = crease_onnx_wire(&step->reader->wiring, step->node->output[p]);
        if (wire) {
            wire->type = step->out->type;
            wire->packed_bits = step->out->packed_bits;
            wire->weighted_by = step->out->weighted_by;
            status = take_run(&wire->value, step, step->x, axis,
                              (run){.first = used, .stride = 1, .count = count, .length = length});
        }
        used += count;
    }
    return status;
}

static crease_status lower_concat(onnx_step *step)
{
    if (!crease_onnx_attribute(step, "axis"))
        return crease_fail(step->err, CREASE_EINPUT, "its attribute \"axis\" is missing");
    int axis;
    crease_status status = read_axis(&axis, step);
    if (status != CREASE_OK)
        return status;
    slong count = (slong)step->node->n_input;
    const crease_value **parts = crease_alloc(count, sizeof(crease_value *));
    for (slong k = 0; k < count; k++)
        parts[k] = crease_onnx_operand(step, (size_t)k);
    status = crease_lower_concat(step->result, step->builder, parts, count, axis, step->err);
    flint_free(parts);
    return status;
}

static crease_status lower_tile(onnx_step *step)
{
    onnx_list repeats;
    crease_status status = crease_onnx_list(&repeats, step, NULL, 1);
    if (status == CREASE_OK && repeats.count != step->x->dims.rank)
        status = crease_fail(step->err, CREASE_ESHAPE, "its repeats do not fit the shape %s",
                             crease_dims_show(step->x->dims).text);
    if (status == CREASE_OK)
        status = crease_onnx_pass(step);
    for (int k = 0; status == CREASE_OK && k < repeats.count; k++) {
        slong length = step->x->dims.axis[k];
        slong count = length * clamp(repeats.at[k], -1, CREASE_LOWER_MAX_ENTRIES + 1);
        status =
            take_run(step->result, step, step->result, k,
                     (run){.stride = 1, .count = count, .length = length, .mode = BEYOND_WRAP});
    }
    return status;
}

static crease_status lower_expand(onnx_step *step)
{
    crease_dims dims;
    crease_status status = crease_onnx_shape(&dims, step, 1);
    if (status == CREASE_OK)
        status = crease_lower_constant(step->result, step->builder, dims, NULL, step->err);
    if (status == CREASE_OK)
        status = crease_lower_arithmetic(step->result, step->builder, step->x, CREASE_ADD,
                                         step->result, step->err);
    return status;
}

const onnx_operator crease_onnx_index_operators[] = {
    {"Slice", lower_slice, 0, 1, 5, "axes:I ends:I starts:I", 0},
    {"Pad", lower_pad, 0, 1, 4, "mode:s pads:I value:f", 0},
    {"Gather", lower_gather, 0, 2, 2, "axis:i", 0},
    {"ArrayFeatureExtractor", lower_feature_extractor, 0, 2, 2, "", ONNX_ML},
    {"Split", lower_split, 0, 1, 2, "axis:i num_outputs:i split:I", ONNX_ALL_OUTPUTS},
    {"Concat", lower_concat, 0, 1, ONNX_MANY, "axis:i", 0},
    {"Tile", lower_tile, 0, 2, 2, "", 0},
    {"Expand", lower_expand, 0, 2, 2, "", 0},
    {0}};
