/* ONNX's Resize and Upsample, to the nearest entry or linearly, one axis after another. */
#include "formats/onnx/reader.h"

#include <math.h>

/* Each in the order of its names below. */
enum {
    HALF_PIXEL,
    PYTORCH_HALF_PIXEL,
    HALF_PIXEL_SYMMETRIC,
    ALIGN_CORNERS,
    ASYMMETRIC,
    TF_HALF_PIXEL
};
enum { PREFER_FLOOR, PREFER_CEIL, FLOOR, CEIL };

typedef struct {
    const onnx_step *step;
    int linear, mapping, rounding;
    bool old; /* as before opset 11, which takes the floor when it enlarges and else the ceiling */
    bool by_sizes;       /* and not by scales */
    slong length, count; /* of the axis at hand, before and after */
    fmpq_t scale;
} resizing;

/* Where position k of the result lies on the axis of the input. */
static void source_of(fmpq_t at, const resizing *r, slong k)
{
    if (r->mapping == ALIGN_CORNERS || (r->mapping == PYTORCH_HALF_PIXEL && r->count == 1)) {
        fmpq_set_si(at, k * (r->length - 1), (ulong)FLINT_MAX(r->count - 1, 1));
        return;
    }
    bool centred = r->mapping == HALF_PIXEL_SYMMETRIC;
    fmpq_set_si(at, 2 * k + (r->mapping != ASYMMETRIC) - (centred ? r->count : 0), 2);
    fmpq_div(at, at, r->scale);
    fmpq_t outer;
    fmpq_init(outer);
    fmpq_set_si(outer, (r->mapping < ALIGN_CORNERS) - (centred ? r->length : 0), 2);
    fmpq_sub(at, at, outer);
    fmpq_clear(outer);
}

/* The same in binary32, as runtimes compute it. */
static float runtime_source_of(const resizing *r, slong k)
{
    float scale = (float)crease_number_get_double(r->scale), x = (float)k;
    float length = (float)r->length, count = (float)r->count;
    if (r->mapping == ALIGN_CORNERS || (r->mapping == PYTORCH_HALF_PIXEL && r->count == 1))
        return r->count == 1 ? 0 : x * (length - 1) / (count - 1);
    float at = (r->mapping == ASYMMETRIC ? x : x + 0.5F) / scale;
    if (r->mapping == HALF_PIXEL_SYMMETRIC)
        at += length / 2 * (1 - count / (scale * length));
    return r->mapping < ALIGN_CORNERS ? at - 0.5F : at;
}

/* Clamps `at` to the axis, and leaves in it only its fraction. Returns the whole part. */
static slong split_position(fmpq_t at, const resizing *r)
{
    if (fmpq_sgn(at) < 0)
        fmpq_zero(at);
    if (fmpq_cmp_si(at, r->length - 1) > 0)
        fmpq_set_si(at, r->length - 1, 1);
    fmpz_t whole;
    fmpz_init(whole);
    fmpz_fdiv_qr(whole, fmpq_numref(at), fmpq_numref(at), fmpq_denref(at));
    slong position = fmpz_get_si(whole);
    fmpz_clear(whole);
    return position;
}

static slong nearest_position(fmpq_t at, const resizing *r)
{
    int rounding = !r->old ? r->rounding : fmpq_cmp_si(r->scale, 1) < 0 ? CEIL : FLOOR;
    slong position = split_position(at, r);
    int half = fmpq_cmp(at, &(const fmpq){1, 2});
    return position + (rounding == CEIL ? !fmpq_is_zero(at)
                                        : rounding != FLOOR && half >= (rounding == PREFER_FLOOR));
}

/* A scale such as 4/3 is stored inexactly, and binary32 arithmetic finds the entry that was meant.
 * Sizes are exact, so where that arithmetic finds another entry than theirs, runtimes differ. */
static crease_status resized_row(crease_form *row, slong k, slong length, void *context)
{
    const resizing *r = context;
    crease_status status = CREASE_OK;
    fmpq_t at, other;
    fmpq_init(at);
    fmpq_init(other);
    source_of(at, r, k);
    if (r->linear) {
        slong position = split_position(at, r);
        fmpq_sub(other, &(const fmpq){1, 1}, at);
        crease_form_push(row, position, other);
        if (position + 1 < length)
            crease_form_push(row, position + 1, at);
    } else {
        crease_number_set_double(other, runtime_source_of(r, k));
        slong position = nearest_position(other, r);
        crease_form_push(row, position, &(const fmpq){1, 1});
        if (r->by_sizes && position != nearest_position(at, r))
            status =
                crease_fail(r->step->err, CREASE_EAMBIGUOUS,
                            "from %ld entries to %ld, the nearest depends on how a runtime rounds",
                            length, r->count);
    }
    fmpq_clear(at);
    fmpq_clear(other);
    return status;
}

/* Sets the count and the scale from the size or the scale given. */
static crease_status read_factor(resizing *r, const fmpq_t given)
{
    const onnx_step *step = r->step;
    float value = (float)fmin(fmax(crease_number_get_double(given), 0), 0x1p100);
    float count = r->by_sizes ? value : floorf(value * (float)r->length);
    if (r->length == 0 || count < 1 || count > (float)CREASE_LOWER_MAX_ENTRIES)
        return crease_fail(step->err, CREASE_ESHAPE, "its sizes or scales are out of range");
    r->count = (slong)count;
    if (r->by_sizes)
        fmpq_set_si(r->scale, r->count, (ulong)r->length);
    else
        crease_number_set_double(r->scale, value);
    if (r->count == r->length && r->length > 1 && !fmpq_is_one(r->scale))
        return crease_fail(step->err, CREASE_EAMBIGUOUS,
                           "it scales an axis without changing its size, which some runtimes skip");
    if (r->linear && r->count < r->length && crease_onnx_integer(step, "antialias", 0))
        return crease_fail(step->err, CREASE_EUNSUPPORTED, "its antialiasing is not supported");
    return CREASE_OK;
}

static crease_status resize_axes(resizing *r, onnx_step *step, const crease_value *factors)
{
    onnx_list list;
    crease_dims axes;
    crease_status status = crease_onnx_list(&list, step, "axes", 0);
    if (status == CREASE_OK)
        status = crease_onnx_axes(&axes, step, list, step->x->dims.rank);
    if (status != CREASE_OK)
        return status;
    if (!factors || factors->variable || factors->size != axes.rank)
        return crease_fail(step->err, CREASE_ESHAPE,
                           "it needs either a constant scale or a constant size for each axis");
    step->reader->named_first_axis &= r->by_sizes; /* or else it is scaled */
    status = crease_onnx_pass(step);
    for (int k = 0; status == CREASE_OK && k < axes.rank; k++) {
        int axis = (int)axes.axis[k];
        r->length = step->x->dims.axis[axis];
        status = read_factor(r, factors->at[k].bias);
        step->reader->named_first_axis |= axis == 0 && !fmpq_is_one(r->scale);
        if (status == CREASE_OK && r->count != r->length)
            status = crease_lower_mix(step->result, step->builder, step->result, axis, r->count,
                                      resized_row, r, step->err);
    }
    return status;
}

static crease_status read_modes(resizing *r, const onnx_step *step)
{
    static const char *const modes[] = {"nearest", "linear", "bilinear", NULL};
    static const char *const mappings[] = {"half_pixel",
                                           "pytorch_half_pixel",
                                           "half_pixel_symmetric",
                                           "align_corners",
                                           "asymmetric",
                                           "tf_half_pixel_for_nn",
                                           NULL};
    static const char *const roundings[] = {"round_prefer_floor", "round_prefer_ceil", "floor",
                                            "ceil", NULL};
    static const char *const policies[] = {"stretch", NULL};
    int policy;
    crease_status status = crease_onnx_choice(&r->linear, step, "mode", modes);
    if (status == CREASE_OK)
        status = crease_onnx_choice(&r->mapping, step, "coordinate_transformation_mode", mappings);
    if (status == CREASE_OK)
        status = crease_onnx_choice(&r->rounding, step, "nearest_mode", roundings);
    if (status == CREASE_OK)
        status = crease_onnx_choice(&policy, step, "keep_aspect_ratio_policy", policies);
    if (r->old)
        r->mapping = ASYMMETRIC;
    return status;
}

static const crease_value *filled(const onnx_step *step, size_t index)
{
    const crease_value *input = crease_onnx_operand(step, index);
    return input && input->size > 0 ? input : NULL;
}

/* Before opset 11 the scales are the second input or an attribute. Since then they are the third,
 * unless the fourth gives sizes. The attributes that are not read concern only refused modes. */
static crease_status lower_resize(onnx_step *step)
{
    resizing r = {.step = step,
                  .old = step->node->n_input <= 2,
                  .by_sizes = filled(step, 3),
                  .scale = {{0, 1}}};
    const onnx_attribute *listed = crease_onnx_attribute(step, "scales");
    crease_value own = {0};
    const crease_value *factors = listed            ? &own
                                  : !r.by_sizes     ? filled(step, r.old ? 1 : 2)
                                  : filled(step, 2) ? NULL
                                                    : filled(step, 3);
    crease_status status = read_modes(&r, step);
    if (status == CREASE_OK && listed)
        status = crease_onnx_vector(&own, step, listed);
    if (status == CREASE_OK)
        status = resize_axes(&r, step, factors);
    crease_value_clear(&own);
    fmpq_clear(r.scale);
    return status;
}

const onnx_operator crease_onnx_resize_operators[] = {
    {"Resize", lower_resize, 0, 1, 4,
     "antialias:i axes:I coordinate_transformation_mode:s cubic_coeff_a:f exclude_outside:i "
     "extrapolation_value:f keep_aspect_ratio_policy:s mode:s nearest_mode:s",
     0},
    {"Upsample", lower_resize, 0, 1, 2, "mode:s scales:F", 0},
    {0}};
