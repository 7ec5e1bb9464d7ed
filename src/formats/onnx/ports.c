/* The inputs and the outputs of an ONNX graph. */
#include "formats/onnx/reader.h"

/* The wire of input i, or NULL if that is a weight. */
static onnx_wire *free_input(const onnx_reader *reader, size_t i)
{
    onnx_wire *wire = crease_onnx_wire(&reader->wiring, reader->model->graph->input[i]->name);
    return wire && !wire->stored ? wire : NULL;
}

/* An axis of unknown size gets size 1 where it can only be a batch: in front, or as the columns
 * of a matrix. Sets *open if there is one. */
static crease_status input_shape(crease_dims *dims, bool *open, const CreaseOnnx__Port *port,
                                 crease_error *err)
{
    if (!port->type || !port->type->tensor || !port->type->tensor->shape)
        return crease_fail(err, CREASE_EUNSUPPORTED, "it is not a tensor of known shape");
    const CreaseOnnx__Shape *shape = port->type->tensor->shape;
    if (shape->n_axis > CREASE_LOWER_MAX_RANK)
        return crease_fail(err, CREASE_ELIMIT, "more than the limit of %d axes",
                           CREASE_LOWER_MAX_RANK);
    *dims = (crease_dims){.rank = (int)shape->n_axis};
    *open = false;
    for (int k = 0; k < dims->rank; k++) {
        dims->axis[k] = FLINT_MAX(shape->axis[k]->size, 1);
        if (shape->axis[k]->size > 0)
            continue;
        if (k > 0 && (dims->rank > 2 || dims->axis[0] == 1))
            return crease_fail(err, CREASE_EAMBIGUOUS,
                               "axis %d has no fixed size; export the model with only the batch "
                               "left open",
                               k);
        *open = true;
    }
    return CREASE_OK;
}

slong crease_onnx_batch_size(const onnx_reader *reader)
{
    slong batch = 0;
    for (size_t i = 0; i < reader->model->graph->n_input; i++) {
        crease_dims dims;
        bool open;
        if (!free_input(reader, i))
            continue;
        if (input_shape(&dims, &open, reader->model->graph->input[i], NULL) != CREASE_OK || open ||
            dims.rank < 2 || dims.axis[0] > INT32_MAX || (batch && batch != dims.axis[0]))
            return 1;
        batch = dims.axis[0];
    }
    return FLINT_MAX(batch, 1);
}

/* Gives wire its type and, with no entries yet, its shape. */
static crease_status declare_input(onnx_wire *wire, onnx_reader *reader,
                                   const CreaseOnnx__Port *port, crease_error *err)
{
    crease_net *net = &reader->builder.net;
    bool open;
    slong size;
    crease_status status = input_shape(&wire->value.dims, &open, port, err);
    wire->value.dims.axis[0] /= reader->rows;
    if (status == CREASE_OK)
        status = crease_dims_size(&size, wire->value.dims, err);
    if (status == CREASE_OK)
        status = crease_onnx_type(&wire->type, port->type->tensor->element, err);
    if (status != CREASE_OK)
        return crease_fail_at(err, status, "input \"%s\"", port->name);
    if (open)
        crease_net_note(net, CREASE_NOTE_ASSUMED,
                        "the input's axis of open size is a batch, and holds one sample");
    if (!crease_onnx_is_float(wire->type))
        crease_net_note(net, CREASE_NOTE_ASSUMED, "inputs declared as integers are real numbers");
    return CREASE_OK;
}

static slong width_per_sample(const onnx_reader *reader, crease_dims dims)
{
    return crease_dims_product(dims, 0, dims.rank) / reader->builder.samples;
}

/* Gives each input its columns of `all`, which has a row for each sample. */
static crease_status share_out(onnx_reader *reader, const crease_value *all, crease_error *err)
{
    slong *columns = crease_alloc(all->dims.axis[1], sizeof(slong)), used = 0;
    for (slong j = 0; j < all->dims.axis[1]; j++)
        columns[j] = j;
    crease_status status = CREASE_OK;
    for (size_t i = 0; status == CREASE_OK && i < reader->model->graph->n_input; i++) {
        onnx_wire *wire = free_input(reader, i);
        if (!wire)
            continue;
        crease_dims dims = wire->value.dims;
        slong width = width_per_sample(reader, dims);
        status = crease_lower_take(&wire->value, &reader->builder, all, 1, columns + used, width,
                                   NULL, err);
        if (status == CREASE_OK)
            status = crease_lower_reshape(&wire->value, &reader->builder, &wire->value, dims, err);
        used += width;
    }
    flint_free(columns);
    return status;
}

crease_status crease_onnx_lower_inputs(onnx_reader *reader, crease_error *err)
{
    const CreaseOnnx__Graph *graph = reader->model->graph;
    crease_dims dims = {2, {reader->builder.samples, 0}};
    slong count = 0;
    for (size_t i = 0; i < graph->n_input; i++) {
        onnx_wire *wire = free_input(reader, i);
        if (!wire)
            continue;
        crease_status status = declare_input(wire, reader, graph->input[i], err);
        if (status != CREASE_OK)
            return status;
        dims.axis[1] += width_per_sample(reader, wire->value.dims);
        count++;
    }
    if (count == 0)
        return crease_fail(err, CREASE_EINPUT, "the graph has no input");
    if (count > 1)
        crease_net_note(&reader->builder.net, CREASE_NOTE_ASSUMED,
                        "the graph's %ld inputs are laid end to end, in the file's order", count);
    crease_value all = {0};
    crease_status status = crease_lower_input(&all, &reader->builder, dims, err);
    if (status == CREASE_OK)
        status = share_out(reader, &all, err);
    crease_value_clear(&all);
    return status;
}

static bool same_entries(const crease_value *a, const crease_value *b)
{
    bool same = a->size == b->size;
    for (slong i = 0; a != b && same && i < a->size; i++)
        same = crease_entry_equal(a->at + i, b->at + i);
    return same;
}

/* Lists the different outputs that depend on the input, as a classifier's label and probabilities
 * both lead back to its logits. Returns how many there are. */
static slong list_outputs(const onnx_wire **outputs, onnx_reader *reader)
{
    slong count = 0;
    for (size_t i = 0; i < reader->model->graph->n_output; i++) {
        const onnx_wire *port =
            crease_onnx_wire(&reader->wiring, reader->model->graph->output[i]->name);
        const onnx_wire *wire = port->logits ? port->logits : port;
        bool repeats = false;
        for (slong k = 0; k < count && !repeats; k++)
            repeats = same_entries(&outputs[k]->value, &wire->value);
        if (!wire->value.variable)
            crease_net_note(&reader->builder.net, CREASE_NOTE_DROPPED,
                            "the output \"%s\", which is constant", port->name);
        else if (!repeats)
            outputs[count++] = wire;
        else if (!port->logits)
            crease_net_note(&reader->builder.net, CREASE_NOTE_DROPPED,
                            "the output \"%s\", which repeats another", port->name);
    }
    return count;
}

static crease_status join_outputs(crease_value *all, crease_builder *builder,
                                  const onnx_wire **outputs, slong count, crease_error *err)
{
    slong rows = builder->samples;
    for (slong k = 0; k < count; k++)
        if (outputs[k]->value.size % rows)
            rows = 1;
    crease_value *views = crease_alloc(count, sizeof(crease_value));
    const crease_value **parts = crease_alloc(count, sizeof(crease_value *));
    for (slong k = 0; k < count; k++) {
        views[k] = outputs[k]->value;
        views[k].dims = (crease_dims){2, {rows, views[k].size / rows}};
        parts[k] = views + k;
    }
    crease_status status = crease_lower_concat(all, builder, parts, count, 1, err);
    flint_free(views);
    flint_free(parts);
    return status;
}

crease_status crease_onnx_lower_outputs(crease_net *net, onnx_reader *reader, crease_error *err)
{
    const CreaseOnnx__Graph *graph = reader->model->graph;
    if (graph->n_output > CREASE_ONNX_MAX_OUTPUTS)
        return crease_fail(err, CREASE_ELIMIT, "more than the limit of %d output tensors",
                           CREASE_ONNX_MAX_OUTPUTS);
    const onnx_wire *outputs[CREASE_ONNX_MAX_OUTPUTS];
    slong count = list_outputs(outputs, reader);
    if (count == 0)
        return crease_fail(err, CREASE_EINPUT, "the graph has no output that depends on an input");
    if (count > 1)
        crease_net_note(&reader->builder.net, CREASE_NOTE_ASSUMED,
                        "the graph's %ld outputs are laid end to end, in the file's order", count);
    slong source = outputs[0]->weighted_by >= 0 ? outputs[0]->weighted_by : outputs[0]->producer;
    onnx_label origin = {""};
    if (source >= 0 && count == 1)
        origin = crease_onnx_label(graph, source);

    crease_value all = {0};
    crease_status status = join_outputs(&all, &reader->builder, outputs, count, err);
    if (status == CREASE_OK)
        status = crease_lower_finish(net, &reader->builder, &all, *origin.text ? origin.text : NULL,
                                     err);
    crease_value_clear(&all);
    return status;
}
