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
        sizes[count++] = step->x->dims.axis[k];
    return set_integers(step, 1, sizes, count);
}

static crease_status lower_size(onnx_step *step)
{
    return set_integers(step, 0, &(const int64_t){step->x->size}, 1);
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

void crease_onnx_truncate(crease_value *value)
{
    for (slong i = 0; i < value->size; i++) {
        fmpq *entry = value->at[i].bias;
        fmpz_tdiv_q(fmpq_numref(entry), fmpq_numref(entry), fmpq_denref(entry));
        fmpz_one(fmpq_denref(entry));
    }
}

/* Numbers of `precision` bits below 2^most, which are multiples of 2^least. */
typedef struct {
    slong precision, least, most;
} float_format;

static float_format format_of(crease_dtype type)
{
    return type == CREASE_F16    ? (float_format){11, -24, 16}
           : type == CREASE_BF16 ? (float_format){8, -133, 128}
           : type == CREASE_F32  ? (float_format){24, -149, 128}
                                 : (float_format){53, -1074, 1024};
}

/* Rounds x to the nearest number of the format, ties to even. Returns false on overflow. */
static bool round_to(fmpq_t result, const fmpq_t x, float_format format)
{
    mpfr_t rounded;
    mpfr_init2(rounded, format.precision);
    int direction = fmpq_get_mpfr(rounded, x, MPFR_RNDN);
    mpfr_exp_t emin = mpfr_get_emin(), emax = mpfr_get_emax();
    mpfr_set_emin(format.least + 1);
    mpfr_set_emax(format.most);
    mpfr_subnormalize(rounded, mpfr_check_range(rounded, direction, MPFR_RNDN), MPFR_RNDN);
    mpfr_set_emin(emin);
    mpfr_set_emax(emax);
    bool finite = crease_number_set_double(result, mpfr_get_d(rounded, MPFR_RNDN));
    mpfr_clear(rounded);
    return finite;
}

static crease_status round_constant(const onnx_step *step)
{
    bool changed = false;
    crease_status status =
        crease_lower_constant(step->result, step->builder, step->x->dims, NULL, step->err);
    for (slong i = 0; status == CREASE_OK && i < step->result->size; i++) {
        crease_form *entry = step->result->at + i;
        if (!round_to(entry->bias, step->x->at[i].bias, format_of(step->out->type)))
            return crease_fail(step->err, CREASE_EINPUT, "entry %ld becomes infinite", i + 1);
        changed |= !fmpq_equal(entry->bias, step->x->at[i].bias);
        status = crease_entry_pay(step->builder, entry, 1, step->err);
    }
    if (changed)
        crease_net_note(&step->builder->net, CREASE_NOTE_ROUNDED,
                        "constants, to the type that %s asks for", step->label);
    return status;
}

/* A constant is converted as the file says. What depends on the input stays exact, as it does in
 * every other operator. `saturate` concerns only floats of 8 bits, which are refused. */
static crease_status cast_to(onnx_step *step, crease_dtype type)
{
    crease_dtype from = step->out->type;
    step->out->type = type;
    crease_status status = crease_onnx_pass(step);
    if (status != CREASE_OK || from == type)
        return status;
    if (step->x->variable) {
        if (crease_onnx_is_float(from) && format_of(type).precision < format_of(from).precision)
            crease_net_note(&step->builder->net, CREASE_NOTE_DROPPED, "the rounding by %s",
                            step->label);
        return CREASE_OK;
    }
    if (crease_onnx_is_float(type))
        return round_constant(step);
    for (slong i = 0; type == CREASE_BOOL && i < step->result->size; i++)
        fmpq_set_si(step->result->at[i].bias, !fmpq_is_zero(step->x->at[i].bias), 1);
    crease_onnx_truncate(step->result);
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
    return cast_to(step, crease_onnx_input(step, 1)->type);
}

const onnx_operator crease_onnx_constant_operators[] = {
    {"Constant", lower_constant, 0, 0, 0,
     "value:t value_float:f value_floats:F value_int:i value_ints:I", 0},
    {"ConstantOfShape", lower_constant_of_shape, 0, 1, 1, "value:t", 0},
    {"Shape", lower_shape, 0, 1, 1, "end:i start:i", 0},
    {"Size", lower_size, 0, 1, 1, "", 0},
    {"Sqrt", lower_sqrt, 0, 1, 1, "", 0},
    {"Reciprocal", lower_reciprocal, 0, 1, 1, "", 0},
    {"Cast", lower_cast, 0, 1, 1, "saturate:i to:i", 0},
    {"CastLike", lower_cast_like, 0, 2, 2, "saturate:i", 0},
    {0}};
