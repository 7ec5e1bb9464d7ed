/* ONNX's operators that make constants or change types. */
#include "formats/onnx/reader.h"

static crease_status set_integers(const onnx_step *step, int rank, const int64_t *values,
                                  slong count)
{
    step->out->type = CREASE_I64;
    crease_status status = crease_lower_constant(step->result, step->builder,
                                                 (crease_dims){rank, {count}}, NULL, step->err);
    for (slong i = 0; status == CREASE_OK && i < count; i++) {
        fmpq_set_si(step->result->at[i].bias, values[i], 1);
        status = crease_entry_pay(step->builder, step->result->at + i, 0, step->err);
    }
    return status;
}

/* A tensor is decoded by the node that reads it: it may be a label or an infinite bound. */
static crease_status lower_constant(onnx_step *step)
{
    if (step->node->n_attribute != 1)
        return crease_fail(step->err, CREASE_EINPUT, "it must have exactly one value");
    const onnx_attribute *value = step->node->attribute[0];
    if (crease_onnx_attribute(step, "value")) {
        step->out->stored = value->t;
        return CREASE_OK;
    }
    if (crease_onnx_attribute(step, "value_int"))
        return set_integers(step, 0, &value->i, 1);
    if (crease_onnx_attribute(step, "value_ints"))
        return set_integers(step, 1, value->ints, (slong)value->n_ints);
    crease_status status = crease_onnx_vector(step->result, step, value);
    if (crease_onnx_attribute(step, "value_float"))
        step->result->dims.rank = 0;
    return status;
}

static crease_status lower_constant_of_shape(onnx_step *step)
{
    const onnx_attribute *value = crease_onnx_attribute(step, "value");
    crease_dims dims;
    onnx_wire fill = {.name = "value", .type = CREASE_F32};
    crease_status status = crease_onnx_shape(&dims, step, 0);
    if (status == CREASE_OK && value)
        status = crease_onnx_decode(&fill, NULL, step->reader, value->t, step->err);
    if (status == CREASE_OK && value && fill.value.size != 1)
        status = crease_fail(step->err, CREASE_ESHAPE, "its \"value\" is not one number");
    if (status == CREASE_OK)
        status = crease_lower_constant(step->result, step->builder, dims, NULL, step->err);
    if (status == CREASE_OK && value)
        status = crease_lower_scalar(step->result, step->builder, step->result, CREASE_ADD,
                                     fill.value.at->bias, step->err);
    step->out->type = fill.type;
    step->out->packed_bits = fill.packed_bits;
    crease_value_clear(&fill.value);
    return status;
}

static int shape_end(const onnx_step *step, const char *name, int fallback)
{
    int64_t rank = step->x->dims.rank, end = crease_onnx_integer(step, name, fallback);
    return (int)(end < 0 ? FLINT_MAX(end + rank, 0) : FLINT_MIN(end, rank));
}

static crease_status lower_shape(onnx_step *step)
{
    int64_t sizes[CREASE_LOWER_MAX_RANK];
    slong count = 0;
    for (int k = shape_end(step, "start", 0); k < shape_end(step, "end", step->x->dims.rank); k++)
        sizes[count++] = crease_onnx_whole_dims(step, step->x).axis[k];
    return set_integers(step, 1, sizes, count);
}

static crease_status lower_size(onnx_step *step)
{
    crease_dims dims = crease_onnx_whole_dims(step, step->x);
    return set_integers(step, 0, &(const int64_t){crease_dims_product(dims, 0, dims.rank)}, 1);
}

static crease_status lower_sqrt(onnx_step *step)
{
    return crease_lower_sqrt(step->result, step->builder, step->x, step->label, step->err);
}

static crease_status lower_reciprocal(onnx_step *step)
{
    crease_form entry = {.bias = {{1, 1}}};
    const crease_value one = {.size = 1, .at = &entry};
    return crease_lower_arithmetic(step->result, step->builder, &one, CREASE_DIVIDE, step->x,
                                   step->err);
}

/* A runtime holds a float in its type before it cuts off the fraction. */
static crease_status to_integer(fmpq_t result, const fmpq_t x, const fmpq_t unused, onnx_step *step)
{
    (void)unused;
    crease_status status = crease_onnx_held(result, x, step, 0);
    if (step->out->type == CREASE_BOOL)
        fmpq_set_si(result, !fmpq_is_zero(result), 1);
    return status == CREASE_OK ? crease_onnx_round(result, step) : status;
}

/* A constant is converted as the file says. What depends on the input stays exact, as it does in
 * every other operator. `saturate` and `round_mode` concern only casts to floats of 8 bits, which
 * are refused. */
static crease_status cast_to(onnx_step *step, crease_dtype type)
{
    crease_dtype from = step->out->type;
    step->out->type = type;
    step->out->packed_bits = 0;
    if (!step->x->variable && !crease_onnx_is_float(type))
        return crease_onnx_map(step->result, step, to_integer, 1, step->x, NULL);
    crease_status status = crease_onnx_pass(step);
    if (status != CREASE_OK || from == type)
        return status;
    if (!step->x->variable)
        return crease_onnx_round_result(step);
    if (crease_onnx_is_float(from) && crease_onnx_precision(type) < crease_onnx_precision(from))
        crease_net_note(&step->builder->net, CREASE_NOTE_DROPPED, "the rounding by %s",
                        step->label);
    return CREASE_OK;
}

static crease_status lower_cast(onnx_step *step)
{
    crease_dtype type;
    crease_status status = crease_onnx_type(&type, crease_onnx_integer(step, "to", 0), step->err);
    return status == CREASE_OK ? cast_to(step, type) : status;
}

static crease_status lower_cast_like(onnx_step *step)
{
    const onnx_wire *like = crease_onnx_input(step, 1);
    if (like->packed_bits)
        return crease_fail(step->err, CREASE_EUNSUPPORTED, "it casts to a narrow type");
    return cast_to(step, like->type);
}

static crease_status lower_eye(onnx_step *step)
{
    crease_dims dims = crease_onnx_whole_dims(step, step->x);
    if (dims.rank != 2)
        return crease_fail(step->err, CREASE_ESHAPE, "its input is not a matrix");
    crease_status status =
        crease_lower_constant(step->result, step->builder, dims, NULL, step->err);
    if (status == CREASE_OK && crease_onnx_attribute(step, "dtype"))
        status =
            crease_onnx_type(&step->out->type, crease_onnx_integer(step, "dtype", 0), step->err);
    int64_t diagonal = crease_onnx_integer(step, "k", 0);
    for (slong i = 0; status == CREASE_OK && i < step->result->size; i++)
        fmpq_set_si(step->result->at[i].bias, i % dims.axis[1] - i / dims.axis[1] == diagonal, 1);
    return status;
}

/* The number of entries, ceil((limit - start) / delta). Overwrites the limit. */
static crease_status range_length(slong *length, fmpq ends[3], const onnx_step *step)
{
    if (fmpq_is_zero(ends + 2))
        return crease_fail(step->err, CREASE_EINPUT, "its step is 0");
    fmpq *span = ends + 1;
    fmpq_sub(span, span, ends);
    fmpq_div(span, span, ends + 2);
    fmpz_t exact;
    fmpz_init(exact);
    fmpz_cdiv_q(exact, fmpq_numref(span), fmpq_denref(span));
    *length = fmpz_sgn(exact) < 0 ? 0 : fmpz_fits_si(exact) ? fmpz_get_si(exact) : WORD_MAX;
    fmpz_clear(exact);
    if (crease_onnx_is_float(step->out->type) && crease_onnx_nearest(span, span, step->out->type) &&
        *length > 0 && fmpq_cmp_si(span, *length - 1) <= 0)
        return crease_fail(step->err, CREASE_EAMBIGUOUS,
                           "its length depends on how a runtime rounds");
    return CREASE_OK;
}

static crease_status lower_range(onnx_step *step)
{
    fmpq *ends = crease_rationals_new(3);
    crease_dims dims = {.rank = 1};
    crease_status status = CREASE_OK;
    for (size_t k = 0; status == CREASE_OK && k < 3; k++)
        status = crease_onnx_scalar(ends + k, step, k);
    if (status == CREASE_OK)
        status = range_length(dims.axis, ends, step);
    if (status == CREASE_OK)
        status = crease_lower_constant(step->result, step->builder, dims, NULL, step->err);
    for (slong i = 0; status == CREASE_OK && i < dims.axis[0]; i++) {
        fmpq_set(step->result->at[i].bias, ends);
        fmpq_add(ends, ends, ends + 2);
        status = crease_entry_pay(step->builder, step->result->at + i, 1, step->err);
    }
    crease_rationals_free(ends, 3);
    return status;
}

static crease_status lower_non_zero(onnx_step *step)
{
    const crease_value *x = step->x;
    slong count = 0;
    for (slong i = 0; i < x->size; i++)
        count += !fmpq_is_zero(x->at[i].bias);
    step->out->type = CREASE_I64;
    crease_status status = crease_lower_constant(
        step->result, step->builder, (crease_dims){2, {x->dims.rank, count}}, NULL, step->err);
    for (slong i = 0, found = 0; status == CREASE_OK && i < x->size; i++) {
        if (fmpq_is_zero(x->at[i].bias))
            continue;
        for (int k = 0; k < x->dims.rank; k++)
            fmpq_set_si(step->result->at[k * count + found].bias,
                        crease_dims_position(x->dims, k, i), 1);
        found++;
    }
    return status;
}

const onnx_operator crease_onnx_constant_operators[] = {
    {"Constant", lower_constant, 0, 0, 0,
     "value:t value_float:f value_floats:F value_int:i value_ints:I", 0},
    {"ConstantOfShape", lower_constant_of_shape, 0, 1, 1, "value:t", 0},
    {"Shape", lower_shape, 0, 1, 1, "end:i start:i", 0},
    {"Size", lower_size, 0, 1, 1, "", 0},
    {"Sqrt", lower_sqrt, 0, 1, 1, "", 0},
    {"Reciprocal", lower_reciprocal, 0, 1, 1, "", 0},
    {"Cast", lower_cast, 0, 1, 1, "round_mode:s saturate:i to:i", 0},
    {"CastLike", lower_cast_like, 0, 2, 2, "round_mode:s saturate:i", 0},
    {"EyeLike", lower_eye, 0, 1, 1, "dtype:i k:i", 0},
    {"Range", lower_range, 0, 3, 3, "", 0},
    {"NonZero", lower_non_zero, 0, 1, 1, "", ONNX_CONSTANTS},
    {0}};
