/* ONNX's quantisation, of weights only. */
#include "formats/onnx/reader.h"

/* Which entry of a scale or a zero point goes with each entry of the weights. */
typedef struct {
    crease_dims weights, given;
    int axis;
    slong block; /* 0 for one entry to each position of the axis, or to the whole tensor */
} granularity;

static slong parameter_of(slong entry, const void *context)
{
    const granularity *g = context;
    if (g->axis < 0)
        return 0;
    if (g->block == 0)
        return crease_dims_position(g->weights, g->axis, entry);
    slong index = 0;
    for (int k = 0; k < g->weights.rank; k++)
        index = index * g->given.axis[k] +
                crease_dims_position(g->weights, k, entry) / (k == g->axis ? g->block : 1);
    return index;
}

/* Input `index` with an entry for each weight, or 0 if it is left out. */
static crease_status spread_parameter(crease_value *result, const onnx_step *step, size_t index)
{
    const crease_value *given = crease_onnx_operand(step, index);
    if (!given)
        return crease_lower_constant(result, step->builder, (crease_dims){0}, NULL, step->err);
    granularity g = {step->x->dims, given->dims, -1, crease_onnx_integer(step, "block_size", 0)};
    if (given->size != 1) {
        crease_status status =
            crease_onnx_axis(&g.axis, step, crease_onnx_integer(step, "axis", 1), g.weights.rank);
        if (status != CREASE_OK)
            return status;
        crease_dims wanted = g.block > 0 ? g.weights : (crease_dims){1, {g.weights.axis[g.axis]}};
        if (g.block > 0 && wanted.axis[g.axis] > 0)
            wanted.axis[g.axis] = (wanted.axis[g.axis] - 1) / g.block + 1;
        if (g.block < 0 || !crease_dims_equal(wanted, g.given))
            return crease_fail(step->err, CREASE_ESHAPE,
                               "its input %zu, of shape %s, does not fit %s", index + 1,
                               crease_dims_show(g.given).text, crease_dims_show(g.weights).text);
    }
    return crease_lower_pick(result, step->builder, given, g.weights, parameter_of, &g, step->err);
}

static crease_status dequantise(onnx_step *step, const crease_value *scale,
                                const crease_value *zero)
{
    int64_t code = crease_onnx_integer(step, "output_dtype", 0);
    step->out->type = crease_onnx_input(step, 1)->type;
    step->out->packed_bits = 0;
    crease_status status = code ? crease_onnx_type(&step->out->type, code, step->err) : CREASE_OK;
    if (status == CREASE_OK)
        status = crease_lower_arithmetic(step->result, step->builder, step->x, CREASE_SUBTRACT,
                                         zero, step->err);
    if (status == CREASE_OK)
        status = crease_lower_arithmetic(step->result, step->builder, step->result, CREASE_MULTIPLY,
                                         scale, step->err);
    return status == CREASE_OK ? crease_onnx_round_result(step) : status;
}

/* The quotient is rounded in the scale's type, and then to an integer. */
static crease_status nearest_level(fmpq_t result, const fmpq_t x, const fmpq_t scale,
                                   onnx_step *step)
{
    crease_status status = crease_onnx_held(result, x, step, 0);
    if (status == CREASE_OK && fmpq_is_zero(scale))
        status = crease_fail(step->err, CREASE_EINPUT, "it divides by zero");
    if (status != CREASE_OK)
        return status;
    fmpq_div(result, result, scale);
    status = crease_onnx_held(result, result, step, 1);
    crease_onnx_nearest_integer(result, result);
    return status;
}

static crease_status saturated_level(fmpq_t result, const fmpq_t level, const fmpq_t zero,
                                     onnx_step *step)
{
    const onnx_wire *out = step->out;
    slong levels =
        1L << (out->packed_bits ? out->packed_bits : 8 * (int)crease_dtype_size(out->type));
    slong least = out->type == CREASE_I8 || out->type == CREASE_I16 ? -levels / 2 : 0;
    fmpq_add(result, level, zero);
    if (fmpq_cmp_si(result, least) < 0)
        fmpq_set_si(result, least, 1);
    if (fmpq_cmp_si(result, least + levels) >= 0)
        fmpq_set_si(result, least + levels - 1, 1);
    return CREASE_OK;
}

static crease_status quantise(onnx_step *step, const crease_value *scale, const crease_value *zero)
{
    const onnx_wire *typed = crease_onnx_input(step, 2);
    int64_t code = crease_onnx_integer(step, "output_dtype", 0);
    step->out->type = typed ? typed->type : CREASE_U8;
    step->out->packed_bits = typed ? typed->packed_bits : 0;
    crease_status status = code ? crease_onnx_stored_type(step->out, code, step->err) : CREASE_OK;
    if (status == CREASE_OK &&
        (crease_onnx_is_float(step->out->type) || crease_dtype_size(step->out->type) > 2 ||
         !crease_onnx_is_float(crease_onnx_input(step, 1)->type) ||
         crease_onnx_integer(step, "precision", 0)))
        status = crease_fail(
            step->err, CREASE_EUNSUPPORTED,
            "only integers of up to 16 bits are supported, in the precision of a scale of floats");
    if (status == CREASE_OK)
        status = crease_onnx_map(step->result, step, nearest_level, 16, step->x, scale);
    return status == CREASE_OK
               ? crease_onnx_map(step->result, step, saturated_level, 1, step->result, zero)
               : status;
}

/* The variant is 1 for QuantizeLinear. `saturate` concerns only floats of 8 bits. */
static crease_status lower_linear(onnx_step *step)
{
    crease_value scale = {0}, zero = {0};
    crease_status status = spread_parameter(&scale, step, 1);
    if (status == CREASE_OK)
        status = spread_parameter(&zero, step, 2);
    if (status == CREASE_OK)
        status = (step->op->variant ? quantise : dequantise)(step, &scale, &zero);
    crease_value_release(&scale, step->builder);
    crease_value_release(&zero, step->builder);
    return status;
}

/* ONNX Runtime's packed matrix: a row of `blocks` blocks for each output, with a scale and a zero
 * point to each block. Levels fill bytes from the low bits up, and each row starts a byte. */
typedef struct {
    slong inputs, outputs, bits, block, blocks;
    const crease_value *levels, *scales, *zeros;
    bool zeros_packed;
} packing;

static slong bytes_for(const packing *p, slong count)
{
    return (count * p->bits + 7) / 8;
}

static slong unpacked(const packing *p, const crease_value *bytes, slong row, slong length, slong k)
{
    const fmpq *byte = bytes->at[row * bytes_for(p, length) + k * p->bits / 8].bias;
    return (slong)(fmpz_get_ui(fmpq_numref(byte)) >> (k * p->bits % 8)) & ((1L << p->bits) - 1);
}

static crease_status read_packing(packing *p, const onnx_step *step)
{
    *p = (packing){.inputs = crease_onnx_integer(step, "K", 0),
                   .outputs = crease_onnx_integer(step, "N", 0),
                   .bits = crease_onnx_integer(step, "bits", 4),
                   .block = crease_onnx_integer(step, "block_size", 0),
                   .levels = crease_onnx_operand(step, 1),
                   .scales = crease_onnx_operand(step, 2),
                   .zeros = crease_onnx_operand(step, 3)};
    if (crease_onnx_input(step, 4) || (p->bits != 2 && p->bits != 4 && p->bits != 8) ||
        p->levels->variable || p->scales->variable || (p->zeros && p->zeros->variable) ||
        crease_onnx_input(step, 1)->type != CREASE_U8)
        return crease_fail(
            step->err, CREASE_EUNSUPPORTED,
            "only constant weights of 2, 4 or 8 bits, in their own order, are supported");
    bool fits = FLINT_MIN(FLINT_MIN(p->inputs, p->outputs), p->block) > 0 && p->block % 8 == 0 &&
                FLINT_MAX(FLINT_MAX(p->inputs, p->outputs), p->block) <= CREASE_LOWER_MAX_ENTRIES;
    p->blocks = fits ? (p->inputs - 1) / p->block + 1 : 0;
    p->zeros_packed = p->zeros && crease_onnx_input(step, 3)->type == CREASE_U8;
    if (!fits || p->levels->size != p->outputs * bytes_for(p, p->blocks * p->block) ||
        p->scales->size != p->outputs * p->blocks ||
        (p->zeros &&
         p->zeros->size != p->outputs * (p->zeros_packed ? bytes_for(p, p->blocks) : p->blocks)))
        return crease_fail(step->err, CREASE_ESHAPE,
                           "its inputs do not fit its K, N and block_size");
    return CREASE_OK;
}

static void unpack_weight(fmpq_t weight, const packing *p, slong row, slong k)
{
    slong block = k / p->block;
    fmpq_set_si(weight, unpacked(p, p->levels, row, p->blocks * p->block, k), 1);
    if (p->zeros && !p->zeros_packed)
        fmpq_sub(weight, weight, p->zeros->at[row * p->blocks + block].bias);
    else
        fmpq_sub_si(weight, weight,
                    p->zeros ? unpacked(p, p->zeros, row, p->blocks, block) : 1L << (p->bits - 1));
    fmpq_mul(weight, weight, p->scales->at[row * p->blocks + block].bias);
}

/* `accuracy_level` only allows a runtime to round. */
static crease_status lower_packed_product(onnx_step *step)
{
    packing p;
    crease_value weights = {0};
    crease_status status = read_packing(&p, step);
    if (status == CREASE_OK)
        status = crease_lower_constant(&weights, step->builder,
                                       (crease_dims){2, {p.outputs, p.inputs}}, NULL, step->err);
    for (slong i = 0; status == CREASE_OK && i < weights.size; i++) {
        unpack_weight(weights.at[i].bias, &p, i / p.inputs, i % p.inputs);
        status = crease_onnx_round(weights.at[i].bias, step);
        if (status == CREASE_OK)
            status = crease_entry_pay(step->builder, weights.at + i, 1, step->err);
    }
    if (status == CREASE_OK)
        status = crease_lower_dense(step->result, step->builder, step->x, &weights, true,
                                    crease_onnx_operand(step, 5), step->err);
    crease_value_release(&weights, step->builder);
    return status;
}

#define LINEAR "axis:i block_size:i output_dtype:i "

const onnx_operator crease_onnx_quantised_operators[] = {
    {"DequantizeLinear", lower_linear, 0, 2, 3, LINEAR, ONNX_CONSTANTS | ONNX_RUNTIME},
    {"QuantizeLinear", lower_linear, 1, 2, 3, LINEAR "precision:i saturate:i",
     ONNX_CONSTANTS | ONNX_RUNTIME},
    {"MatMulNBits", lower_packed_product, 0, 3, 6, "K:i N:i accuracy_level:i bits:i block_size:i",
     ONNX_WEIGHTS | ONNX_RUNTIME},
    {0}};
