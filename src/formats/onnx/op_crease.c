/* ONNX's piecewise-linear activations. */
#include "formats/onnx/reader.h"

#include <float.h>
#include <math.h>

/* The variant is the slope. */
static crease_status lower_fixed_slope(onnx_step *step)
{
    return crease_lower_slope(step->result, step->builder, step->x,
                              &(const fmpq){step->op->variant, 1}, step->origin, step->err);
}

static crease_status lower_leaky_relu(onnx_step *step)
{
    fmpq_t slope;
    fmpq_init(slope);
    crease_status status = crease_onnx_number(slope, step, "alpha", 0.01F);
    if (status == CREASE_OK)
        status = crease_lower_slope(step->result, step->builder, step->x, slope, step->origin,
                                    step->err);
    fmpq_clear(slope);
    return status;
}

/* Before opset 7 a vector of slopes lies along the channels, and not along the last axis. */
static crease_status lower_prelu(onnx_step *step)
{
    crease_value slopes = *crease_onnx_operand(step, 1);
    bool by_channel = false;
    if (slopes.dims.rank == 1 && slopes.size > 1 && step->x->dims.rank > 2 &&
        crease_onnx_opset_before(&by_channel, step, 7) != CREASE_OK)
        return CREASE_EAMBIGUOUS;
    while (by_channel && slopes.dims.rank < step->x->dims.rank - 1)
        slopes.dims.axis[slopes.dims.rank++] = 1;
    if (slopes.size == 1)
        slopes.dims.rank = 0;
    return crease_lower_slopes(step->result, step->builder, step->x, &slopes, step->origin,
                               step->err);
}

/* One end of a clip. `side` is -1 for the lower and 1 for the upper. */
typedef struct {
    const char *name;
    size_t input;
    int side;
    bool present;
    fmpq_t value;
} bound;

static crease_status read_bound(bound *end, int *infinite, const onnx_step *step)
{
    const onnx_attribute *attribute = crease_onnx_attribute(step, end->name);
    onnx_wire *wire = crease_onnx_input(step, end->input);
    end->present = attribute || wire;
    if (attribute && wire)
        return crease_fail(step->err, CREASE_EINPUT,
                           "it has \"%s\" as an attribute and as an input", end->name);
    if (attribute && isinf(attribute->f)) {
        *infinite = attribute->f > 0 ? 1 : -1;
        return CREASE_OK;
    }
    if (!wire)
        return crease_onnx_number(end->value, step, end->name, 0);
    crease_status status = CREASE_OK;
    if (wire->stored)
        status = crease_onnx_decode(wire, infinite, step->reader, wire->stored, step->err);
    return status == CREASE_OK ? crease_onnx_scalar(end->value, step, end->input) : status;
}

static bool is_largest(const fmpq_t value, double largest)
{
    fmpq_t limit;
    fmpq_init(limit);
    crease_number_set_double(limit, largest);
    bool equal = fmpq_equal(value, limit);
    fmpq_clear(limit);
    return equal;
}

/* The largest float is Clip's default bound, which exporters write out to mean no bound. */
static crease_status settle_bound(bound *end, const onnx_step *step)
{
    int infinite = 0;
    crease_status status = read_bound(end, &infinite, step);
    if (status != CREASE_OK || !end->present)
        return status;
    if (infinite == -end->side)
        return crease_fail(step->err, CREASE_EINPUT, "its \"%s\" makes every result infinite",
                           end->name);
    bool largest = is_largest(end->value, end->side * (double)FLT_MAX) ||
                   is_largest(end->value, end->side * DBL_MAX);
    if (largest)
        crease_net_note(&step->builder->net, CREASE_NOTE_ASSUMED,
                        "a clip at the largest float is no bound");
    end->present = !infinite && !largest;
    return CREASE_OK;
}

static crease_status lower_clip(onnx_step *step)
{
    bound low = {"min", 1, -1, false, {{0, 1}}}, high = {"max", 2, 1, false, {{0, 1}}};
    crease_status status = settle_bound(&low, step);
    if (status == CREASE_OK)
        status = settle_bound(&high, step);
    if (status == CREASE_OK)
        status =
            crease_lower_clip(step->result, step->builder, step->x, low.present ? low.value : NULL,
                              high.present ? high.value : NULL, step->origin, step->err);
    fmpq_clear(low.value);
    fmpq_clear(high.value);
    return status;
}

static crease_status lower_hard_sigmoid(onnx_step *step)
{
    crease_value *y = step->result;
    fmpq_t alpha, beta;
    fmpq_init(alpha);
    fmpq_init(beta);
    crease_status status = crease_onnx_number(alpha, step, "alpha", 0.2F);
    if (status == CREASE_OK)
        status = crease_onnx_number(beta, step, "beta", 0.5F);
    if (status == CREASE_OK)
        status = crease_lower_scalar(y, step->builder, step->x, CREASE_MULTIPLY, alpha, step->err);
    if (status == CREASE_OK)
        status = crease_lower_scalar(y, step->builder, y, CREASE_ADD, beta, step->err);
    if (status == CREASE_OK)
        status = crease_lower_clip(y, step->builder, y, &(const fmpq){0, 1}, &(const fmpq){1, 1},
                                   step->origin, step->err);
    fmpq_clear(alpha);
    fmpq_clear(beta);
    return status;
}

/* The variant is 1 for the maximum. */
static crease_status lower_extreme(onnx_step *step)
{
    crease_status status = crease_onnx_pass(step);
    for (size_t k = 1; status == CREASE_OK && k < step->node->n_input; k++)
        status = crease_lower_extreme(step->result, step->builder, step->result,
                                      crease_onnx_operand(step, k), step->op->variant, step->origin,
                                      step->err);
    return status;
}

const onnx_operator crease_onnx_crease_operators[] = {
    {"Relu", lower_fixed_slope, 0, 1, 1, "", ONNX_CREASE},
    {"Abs", lower_fixed_slope, -1, 1, 1, "", ONNX_CREASE},
    {"LeakyRelu", lower_leaky_relu, 0, 1, 1, "alpha:f", ONNX_CREASE},
    {"PRelu", lower_prelu, 0, 2, 2, "", ONNX_CREASE},
    {"Clip", lower_clip, 0, 1, 3, "max:f min:f", ONNX_CREASE | ONNX_LAZY},
    {"HardSigmoid", lower_hard_sigmoid, 0, 1, 1, "alpha:f beta:f", ONNX_CREASE},
    {"Max", lower_extreme, 1, 1, ONNX_MANY, "", ONNX_CREASE},
    {"Min", lower_extreme, 0, 1, ONNX_MANY, "", ONNX_CREASE},
    {0}};
