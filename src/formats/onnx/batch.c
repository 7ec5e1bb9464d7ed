/* A fixed batch, of any size, lowered as one sample.
 *
 * Constants keep the values that they have in the file's model. A variable there is `rows` blocks,
 * one after another along its first axis, and block s is the same function of sample s alone. The
 * wire holds one block. Each node must be seen to keep that true; one that is not listed here, or
 * that names the first axis, fails the attempt. */
#include "formats/onnx/reader.h"

#include <string.h>

crease_dims crease_onnx_whole_dims(const onnx_step *step, const crease_value *x)
{
    crease_dims dims = x->dims;
    if (x->variable)
        dims.axis[0] *= step->reader->rows;
    return dims;
}

static crease_status may_mix(const onnx_step *step)
{
    return crease_fail(step->err, CREASE_EUNSUPPORTED, "it may mix the rows of the input");
}

/* A first size of 0 or -1 means the same for one sample as for all. */
crease_status crease_onnx_sample_dims(crease_dims *dims, const onnx_step *step)
{
    if (!step->x->variable || dims->rank == 0 || dims->axis[0] <= 0)
        return CREASE_OK;
    if (dims->axis[0] % step->reader->rows)
        return may_mix(step);
    dims->axis[0] /= step->reader->rows;
    return CREASE_OK;
}

static bool is_listed(const char *list, const char *name)
{
    char *word = crease_format(" %s ", name);
    bool listed = strstr(list, word) != NULL;
    flint_free(word);
    return listed;
}

/* Whether broadcasting lays an input's blocks on those of the result, or a constant on each. */
static bool spreads_by_rows(const onnx_step *step, const crease_value *input)
{
    crease_dims dims = step->result->dims;
    if (input && input->variable)
        return input->dims.rank == dims.rank && input->dims.axis[0] == dims.axis[0];
    return !input || input->dims.rank < dims.rank || input->dims.axis[0] == 1;
}

static bool keeps_rows(const onnx_step *step)
{
    static const char entrywise[] =
        " Abs Add Cast CastLike Clip Div Dropout HardSigmoid Identity "
        "LeakyRelu Max Mean Min Mul Neg PRelu Relu Scaler Sub Sum Where ";
    static const char within_rows[] =
        " ArrayFeatureExtractor AveragePool BatchNormalization Conv ConvTranspose CumSum "
        "DepthToSpace "
        "Flatten Gather GlobalAveragePool GlobalMaxPool MaxPool Pad ReduceL1 ReduceMax ReduceMean "
        "ReduceMin ReduceSum Reshape Resize Slice SpaceToDepth Split Squeeze Unsqueeze Upsample ";
    const char *op = step->op->name;
    bool all_spread = true, all_vary = true, first_alone = step->x->variable;
    for (size_t k = 0; k < step->node->n_input; k++) {
        const crease_value *input = crease_onnx_operand(step, k);
        all_spread &= spreads_by_rows(step, input);
        all_vary &= input && input->variable;
        first_alone &= k == 0 || !input || !input->variable;
    }
    if (is_listed(entrywise, op))
        return all_spread;
    if (strcmp(op, "Concat") == 0)
        return all_vary;
    if (strcmp(op, "Transpose") == 0)
        return crease_onnx_attribute(step, "perm") &&
               crease_onnx_attribute(step, "perm")->ints[0] == 0;
    if (strcmp(op, "Gemm") == 0)
        return first_alone && !crease_onnx_integer(step, "transA", 0) &&
               spreads_by_rows(step, crease_onnx_operand(step, 2));
    if (is_listed(" MatMul MatMulNBits ", op))
        return first_alone && step->x->dims.rank >= 2 &&
               (strcmp(op, "MatMul") != 0 || crease_onnx_operand(step, 1)->dims.rank <= 2);
    return first_alone && is_listed(within_rows, op);
}

crease_status crease_onnx_check_rows(const onnx_step *step)
{
    if (step->reader->rows == 1 || !step->result->variable ||
        (step->result->dims.rank > 0 && !step->reader->named_first_axis && keeps_rows(step)))
        return CREASE_OK;
    return may_mix(step);
}
