/* ONNX's arithmetic, matrix products and normalisations. */
#include "formats/onnx/reader.h"

/* Before opset 7, `axis` says where the second operand's axes start among the first's. */
static crease_status align_operand(crease_value *b, const onnx_step *step)
{
    if (!crease_onnx_attribute(step, "axis") || b->size == 1)
        return CREASE_OK;
    int axis, rank = step->x->dims.rank;
    crease_status status =
        crease_onnx_axis(&axis, step, crease_onnx_integer(step, "axis", 0), rank);
    if (status != CREASE_OK)
        return status;
    if (axis + b->dims.rank > rank)
        return crease_fail(step->err, CREASE_ESHAPE, "the shape %s does not fit from axis %d of %s",
                           crease_dims_show(b->dims).text, axis,
                           crease_dims_show(step->x->dims).text);
    while (axis + b->dims.rank < rank)
        b->dims.axis[b->dims.rank++] = 1;
    return CREASE_OK;
}

static crease_status lower_arithmetic(onnx_step *step)
{
    crease_arithmetic operation = (crease_arithmetic)step->op->variant;
    crease_value b = *crease_onnx_operand(step, 1);
    crease_status status = align_operand(&b, step);
    if (status == CREASE_OK)
        status =
            crease_lower_arithmetic(step->result, step->builder, step->x, operation, &b, step->err);
    if (status == CREASE_OK && operation == CREASE_DIVIDE && !step->result->variable &&
        !crease_onnx_is_float(step->out->type))
        status = crease_onnx_round_result(step);
    return status;
}

static crease_status lower_neg(onnx_step *step)
{
    return crease_lower_scalar(step->result, step->builder, step->x, CREASE_MULTIPLY,
                               &(const fmpq){-1, 1}, step->err);
}

/* The variant is 1 for the mean. */
static crease_status lower_sum(onnx_step *step)
{
    const crease_value *sum = step->x;
    for (size_t k = 1; k < step->node->n_input; k++, sum = step->result) {
        crease_status status = crease_lower_arithmetic(step->result, step->builder, sum, CREASE_ADD,
                                                       crease_onnx_operand(step, k), step->err);
        if (status != CREASE_OK)
            return status;
    }
    const fmpq divisor = {step->op->variant ? (slong)step->node->n_input : 1, 1};
    return crease_lower_scalar(step->result, step->builder, sum, CREASE_DIVIDE, &divisor,
                               step->err);
}

static crease_status lower_matmul(onnx_step *step)
{
    return crease_lower_matmul(step->result, step->builder, step->x, crease_onnx_operand(step, 1),
                               step->err);
}

/* Multiplies x by a float attribute that defaults to 1. */
static crease_status scale_by(crease_value *result, const onnx_step *step, const crease_value *x,
                              const char *name)
{
    fmpq_t factor;
    fmpq_init(factor);
    crease_status status = crease_onnx_number(factor, step, name, 1);
    if (status == CREASE_OK)
        status = crease_lower_scalar(result, step->builder, x, CREASE_MULTIPLY, factor, step->err);
    fmpq_clear(factor);
    return status;
}

/* Combines the result with an operand that is to be broadcast to it, and not the other way. */
static crease_status apply(const onnx_step *step, crease_arithmetic operation,
                           const crease_value *operand)
{
    if (!crease_dims_spreads(operand->dims, step->result->dims))
        return crease_fail(step->err, CREASE_ESHAPE, "the shape %s does not fit %s",
                           crease_dims_show(operand->dims).text,
                           crease_dims_show(step->result->dims).text);
    return crease_lower_arithmetic(step->result, step->builder, step->result, operation, operand,
                                   step->err);
}

static crease_status gemm_left_factor(crease_value *a, const onnx_step *step)
{
    crease_dims dims = step->x->dims;
    bool transposed = crease_onnx_integer(step, "transA", 0);
    if (dims.rank < 2 || (dims.rank > 2 && transposed))
        return crease_fail(step->err, CREASE_ESHAPE,
                           "its first input, of shape %s, is not a matrix",
                           crease_dims_show(dims).text);
    if (transposed)
        return crease_lower_transpose(a, step->builder, step->x, (const slong[]){1, 0}, step->err);
    /* MATLAB feeds an image to Gemm, which Caffe2 flattened. */
    if (dims.rank > 2)
        crease_net_note(&step->builder->net, CREASE_NOTE_ASSUMED,
                        "%s flattens its input of shape %s into rows", step->label,
                        crease_dims_show(dims).text);
    crease_dims flat = {2, {dims.axis[0], crease_dims_product(dims, 1, dims.rank)}};
    return crease_lower_reshape(a, step->builder, step->x, flat, step->err);
}

static crease_status lower_gemm(onnx_step *step)
{
    const crease_value *c = crease_onnx_operand(step, 2);
    crease_value term = {0};
    crease_status status = gemm_left_factor(&term, step);
    if (status == CREASE_OK)
        status =
            crease_lower_dense(step->result, step->builder, &term, crease_onnx_operand(step, 1),
                               crease_onnx_integer(step, "transB", 0), NULL, step->err);
    if (status == CREASE_OK)
        status = scale_by(step->result, step, step->result, "alpha");
    if (status == CREASE_OK && c)
        status = scale_by(&term, step, c, "beta");
    if (status == CREASE_OK && c)
        status = apply(step, CREASE_ADD, &term);
    crease_value_release(&term, step->builder);
    return status;
}

static crease_status apply_floats(const onnx_step *step, crease_arithmetic operation,
                                  const char *name)
{
    const onnx_attribute *attribute = crease_onnx_attribute(step, name);
    if (!attribute)
        return crease_fail(step->err, CREASE_EINPUT, "its attribute \"%s\" is missing", name);
    crease_value vector = {0};
    crease_status status = crease_onnx_vector(&vector, step, attribute);
    if (status == CREASE_OK)
        status = apply(step, operation, &vector);
    crease_value_clear(&vector);
    return status;
}

static crease_status lower_scaler(onnx_step *step)
{
    if (step->x->dims.rank > 2)
        return crease_fail(step->err, CREASE_ESHAPE,
                           "its input of shape %s is not rows of features",
                           crease_dims_show(step->x->dims).text);
    step->out->type = CREASE_F32;
    crease_status status = crease_onnx_pass(step);
    if (status == CREASE_OK)
        status = apply_floats(step, CREASE_SUBTRACT, "offset");
    return status == CREASE_OK ? apply_floats(step, CREASE_MULTIPLY, "scale") : status;
}

/* `momentum` matters only in training. With `spatial` 0, each entry has its own statistics. */
static crease_status lower_batch_norm(onnx_step *step)
{
    bool training =
        crease_onnx_integer(step, "training_mode", 0) || !crease_onnx_integer(step, "is_test", 1);
    for (size_t k = 1; k < step->node->n_output; k++)
        training |= *step->node->output[k] != 0;
    if (training)
        return crease_fail(step->err, CREASE_EUNSUPPORTED,
                           "it is in training mode; export the model in evaluation mode");
    crease_value x = *step->x;
    if (!crease_onnx_integer(step, "spatial", 1) && x.dims.rank > 2)
        x.dims = (crease_dims){2, {x.dims.axis[0], crease_dims_product(x.dims, 1, x.dims.rank)}};

    fmpq_t epsilon;
    fmpq_init(epsilon);
    const crease_batch_norm norm = {.scale = crease_onnx_operand(step, 1),
                                    .shift = crease_onnx_operand(step, 2),
                                    .mean = crease_onnx_operand(step, 3),
                                    .variance = crease_onnx_operand(step, 4),
                                    .epsilon = epsilon,
                                    .axis = 1};
    crease_status status = crease_onnx_number(epsilon, step, "epsilon", 1e-5F);
    if (status == CREASE_OK)
        status =
            crease_lower_batch_norm(step->result, step->builder, &x, &norm, step->label, step->err);
    if (status == CREASE_OK)
        step->result->dims = step->x->dims;
    fmpq_clear(epsilon);
    return status;
}

const onnx_operator crease_onnx_affine_operators[] = {
    {"Add", lower_arithmetic, CREASE_ADD, 2, 2, "axis:i broadcast:i", 0},
    {"Sub", lower_arithmetic, CREASE_SUBTRACT, 2, 2, "axis:i broadcast:i", 0},
    {"Mul", lower_arithmetic, CREASE_MULTIPLY, 2, 2, "axis:i broadcast:i", 0},
    {"Div", lower_arithmetic, CREASE_DIVIDE, 2, 2, "axis:i broadcast:i", 0},
    {"Neg", lower_neg, 0, 1, 1, "", 0},
    {"Sum", lower_sum, 0, 1, ONNX_MANY, "", 0},
    {"Mean", lower_sum, 1, 1, ONNX_MANY, "", 0},
    {"MatMul", lower_matmul, 0, 2, 2, "", ONNX_WEIGHTS},
    {"Gemm", lower_gemm, 0, 2, 3, "alpha:f beta:f broadcast:i transA:i transB:i", ONNX_WEIGHTS},
    {"Scaler", lower_scaler, 0, 1, 1, "offset:F scale:F", ONNX_ML},
    {"BatchNormalization", lower_batch_norm, 0, 5, 5,
     "epsilon:f is_test:i momentum:f spatial:i training_mode:i", 0},
    {0}};
