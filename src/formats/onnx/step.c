/* Lowering one node: finding its operator, checking its form, and keeping the wires up to date. */
#include "formats/onnx/reader.h"

#include <string.h>

static const onnx_operator *find_operator(const char *name)
{
    const onnx_operator *const tables[] = {
        crease_onnx_affine_operators, crease_onnx_constant_operators,
        crease_onnx_crease_operators, crease_onnx_index_operators,
        crease_onnx_shape_operators,  crease_onnx_window_operators,
        crease_onnx_einsum_operators, crease_onnx_exact_operators,
        crease_onnx_pick_operators,   crease_onnx_quantised_operators,
        crease_onnx_reduce_operators, crease_onnx_resize_operators,
        crease_onnx_smooth_operators};
    for (size_t t = 0; t < sizeof tables / sizeof tables[0]; t++)
        for (const onnx_operator *op = tables[t]; op->name; op++)
            if (strcmp(op->name, name) == 0)
                return op;
    return NULL;
}

static bool reads_input(const onnx_step *step)
{
    for (size_t k = 0; k < step->node->n_input; k++)
        if (crease_onnx_input(step, k) && crease_onnx_operand(step, k)->variable)
            return true;
    return false;
}

static crease_status refuse_operator(const onnx_step *step)
{
    const char *name = step->node->op;
    if (reads_input(step) && (strstr(name, "uantize") || strstr(name, "QLinear")))
        return crease_fail(step->err, CREASE_EUNSUPPORTED,
                           "it quantises what depends on the input, which makes the network a step "
                           "function; quantise only the weights");
    if (reads_input(step) &&
        (strstr(name, "Normalization") || (step->op && step->op->flags & ONNX_CONSTANTS)))
        return crease_fail(step->err, CREASE_EUNSUPPORTED, "it is not piecewise linear");
    return crease_fail(step->err, CREASE_EUNSUPPORTED, "the operator is not supported");
}

static crease_status check_domain(const onnx_model *model, const onnx_node *node, crease_error *err)
{
    bool is_ml = strcmp(node->domain, ONNX_ML_DOMAIN) == 0;
    if (is_ml && !model->imports_ml)
        return crease_fail(err, CREASE_EINPUT, "the file is cut short, or lacks the opset of %s",
                           ONNX_ML_DOMAIN);
    const onnx_operator *op = find_operator(node->op);
    if (strcmp(node->domain, ONNX_RUNTIME_DOMAIN) == 0 && op && op->flags & ONNX_RUNTIME)
        return CREASE_OK;
    if (!is_ml && *node->domain && strcmp(node->domain, "ai.onnx") != 0)
        return crease_fail(err, CREASE_EUNSUPPORTED,
                           "operators of the domain \"%s\" are not supported; if it is a function "
                           "of the model, expand it with onnx.inliner",
                           node->domain);
    return CREASE_OK;
}

static crease_status check_ports(const onnx_step *step)
{
    const onnx_node *node = step->node;
    const onnx_operator *op = step->op;
    if (node->n_input > (size_t)op->most_inputs)
        return crease_fail(step->err, CREASE_EINPUT, "it has %zu inputs, but takes at most %d",
                           node->n_input, op->most_inputs);
    size_t required = op->most_inputs == ONNX_MANY ? node->n_input : 0;
    for (size_t k = 0; k < FLINT_MAX(required, (size_t)op->least_inputs); k++)
        if (!crease_onnx_input(step, k))
            return crease_fail(step->err, CREASE_EINPUT, "its input %zu is missing", k + 1);
    for (size_t k = 1; !(op->flags & ONNX_ALL_OUTPUTS) && k < node->n_output; k++) {
        const onnx_wire *wire = crease_onnx_wire(&step->reader->wiring, node->output[k]);
        if (wire && wire->readers > 0)
            return crease_fail(step->err, CREASE_EUNSUPPORTED,
                               "its output %zu is used, but only the first is supported", k + 1);
    }
    if (!step->out)
        return crease_fail(step->err, CREASE_EINPUT, "its first output has no name");
    return CREASE_OK;
}

static crease_status decode_inputs(const onnx_step *step)
{
    size_t count = step->op->flags & ONNX_LAZY ? 1 : step->node->n_input;
    crease_status status = CREASE_OK;
    for (size_t k = 0; status == CREASE_OK && k < count; k++) {
        onnx_wire *wire = crease_onnx_input(step, k);
        if (wire && wire->stored) {
            status = crease_onnx_decode(wire, NULL, step->reader, wire->stored, step->err);
            wire->stored = NULL;
        }
    }
    return status;
}

/* Exact arithmetic agrees with that of an integer type only while it stays within the type. */
static crease_status check_integers(const onnx_wire *wire, crease_error *err)
{
    if (wire->stored || crease_onnx_is_float(wire->type))
        return CREASE_OK;
    if (wire->value.variable)
        return crease_fail(err, CREASE_EUNSUPPORTED, "it computes in integers from the input");
    crease_status status = CREASE_OK;
    fmpq_t wrapped;
    fmpq_init(wrapped);
    uint64_t mask = UINT64_MAX >> (64 - 8 * crease_dtype_size(wire->type));
    for (slong i = 0; status == CREASE_OK && i < wire->value.size; i++) {
        const fmpq *entry = wire->value.at[i].bias;
        fmpz_fdiv_r_2exp(fmpq_numref(wrapped), fmpq_numref(entry), 64);
        crease_dtype_value(wrapped, wire->type, fmpz_get_ui(fmpq_numref(wrapped)) & mask);
        if (!fmpq_equal(wrapped, entry))
            status =
                crease_fail(err, CREASE_EUNSUPPORTED, "a result does not fit its integer type");
    }
    fmpq_clear(wrapped);
    return status;
}

crease_status crease_onnx_pass(onnx_step *step)
{
    return crease_lower_reshape(step->result, step->builder, step->x, step->x->dims, step->err);
}

static slong last_weights(const onnx_step *step)
{
    slong latest = -1;
    for (size_t k = 0; k < step->node->n_input; k++) {
        const onnx_wire *wire = crease_onnx_input(step, k);
        if (wire && wire->value.variable)
            latest = FLINT_MAX(latest, wire->weighted_by);
    }
    return latest;
}

static crease_status run(onnx_step *step, slong index)
{
    const onnx_wire *first = crease_onnx_input(step, 0);
    unsigned flags = step->op->flags;
    slong weights = last_weights(step);
    char *origin =
        weights < 0
            ? crease_format("%s", step->label)
            : crease_format("%s, %s", crease_onnx_label(step->reader->model->graph, weights).text,
                            step->label);
    step->origin = origin;
    step->x = first ? &first->value : NULL;
    step->result = &step->out->value;
    step->out->type = first ? first->type : CREASE_F32;
    step->out->packed_bits = first ? first->packed_bits : 0;
    step->reader->named_first_axis = false;
    step->out->weighted_by = flags & ONNX_WEIGHTS ? index : flags & ONNX_CREASE ? -1 : weights;

    crease_status status = step->op->lower(step);
    if (status == CREASE_OK)
        status = check_integers(step->out, step->err);
    if (status == CREASE_OK)
        status = crease_onnx_check_rows(step);
    if (step->rounded)
        crease_net_note(&step->builder->net, CREASE_NOTE_ROUNDED,
                        "constants, to the type that %s asks for", step->label);
    for (int k = 0; k < step->list_count; k++)
        flint_free(step->lists[k]);
    flint_free(origin);
    return status;
}

static crease_status lower_operator(onnx_reader *reader, slong index, const char *label,
                                    crease_error *err)
{
    const onnx_node *node = reader->model->graph->node[index];
    onnx_step step = {.reader = reader,
                      .builder = &reader->builder,
                      .node = node,
                      .op = find_operator(node->op),
                      .out = crease_onnx_wire(&reader->wiring, node->output[0]),
                      .label = label,
                      .err = err};
    if (!step.op || (strcmp(node->domain, ONNX_ML_DOMAIN) == 0) != !!(step.op->flags & ONNX_ML) ||
        (step.op->flags & ONNX_CONSTANTS && reads_input(&step)))
        return refuse_operator(&step);
    crease_status status = check_ports(&step);
    if (status == CREASE_OK)
        status = crease_onnx_check_attributes(&step);
    if (status == CREASE_OK)
        status = decode_inputs(&step);
    return status == CREASE_OK ? run(&step, index) : status;
}

crease_status crease_onnx_lower_node(onnx_reader *reader, slong index, crease_error *err)
{
    const onnx_node *node = reader->model->graph->node[index];
    onnx_label label = crease_onnx_label(reader->model->graph, index);
    crease_status status = check_domain(reader->model, node, err);
    if (status == CREASE_OK && crease_onnx_in_tail(reader, node))
        return crease_onnx_drop(reader, index, err);
    if (status == CREASE_OK)
        status = lower_operator(reader, index, label.text, err);
    if (status != CREASE_OK)
        return crease_fail_at(err, status, "%s", label.text);
    for (size_t k = 0; k < node->n_input; k++) {
        onnx_wire *wire = crease_onnx_wire(&reader->wiring, node->input[k]);
        if (wire && --wire->readers == 0)
            crease_value_release(&wire->value, &reader->builder);
    }
    return CREASE_OK;
}
