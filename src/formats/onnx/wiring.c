/* The names of an ONNX graph, and the order in which its nodes are lowered. */
#include "formats/onnx/reader.h"

onnx_label crease_onnx_label(const CreaseOnnx__Graph *graph, slong node)
{
    const onnx_node *about = graph->node[node];
    onnx_label label;
    if (*about->name)
        snprintf(label.text, sizeof label.text, "%.80s \"%.200s\"", about->op, about->name);
    else
        snprintf(label.text, sizeof label.text, "%.80s node %ld", about->op, node + 1);
    return label;
}

onnx_wire *crease_onnx_wire(const onnx_wiring *wiring, const char *name)
{
    const json_t *place = json_object_get(wiring->index, name);
    return place ? wiring->wires + json_integer_value(place) : NULL;
}

static crease_status define(onnx_wiring *wiring, const char *name, slong producer,
                            const onnx_tensor *stored, crease_error *err)
{
    if (!*name)
        return CREASE_OK;
    if (json_object_get(wiring->index, name))
        return crease_fail(err, CREASE_EINPUT, "the tensor \"%s\" is defined twice", name);
    json_object_set_new_nocheck(wiring->index, name, json_integer(wiring->wire_count));
    wiring->wires[wiring->wire_count++] =
        (onnx_wire){.name = name, .producer = producer, .stored = stored, .weighted_by = -1};
    return CREASE_OK;
}

static crease_status define_all(onnx_wiring *wiring, const CreaseOnnx__Graph *graph,
                                crease_error *err)
{
    size_t names = graph->n_initializer + graph->n_input;
    for (size_t i = 0; i < graph->n_node; i++)
        names += graph->node[i]->n_output;
    if (graph->n_node > CREASE_ONNX_MAX_NODES || names > CREASE_ONNX_MAX_NAMES)
        return crease_fail(err, CREASE_ELIMIT, "more than the limit of %d nodes or %d tensors",
                           CREASE_ONNX_MAX_NODES, CREASE_ONNX_MAX_NAMES);
    wiring->wires = crease_alloc((slong)names, sizeof(onnx_wire));

    crease_status status = CREASE_OK;
    for (size_t i = 0; status == CREASE_OK && i < graph->n_initializer; i++)
        status = define(wiring, graph->initializer[i]->name, -1, graph->initializer[i], err);
    for (size_t i = 0; status == CREASE_OK && i < graph->n_input; i++) {
        /* Older exporters list the weights among the inputs too. */
        const json_t *known = json_object_get(wiring->index, graph->input[i]->name);
        if (!known || !wiring->wires[json_integer_value(known)].stored)
            status = define(wiring, graph->input[i]->name, -1, NULL, err);
    }
    for (size_t i = 0; i < graph->n_node; i++)
        for (size_t k = 0; status == CREASE_OK && k < graph->node[i]->n_output; k++)
            status = define(wiring, graph->node[i]->output[k], (slong)i, NULL, err);
    return status;
}

typedef struct {
    enum { UNSEEN, OPEN, PLACED } state;
    size_t next_input;
    slong caller;
} visit;

/* Appends `root` to the order after the nodes that it reads, depth first without recursion. */
static crease_status place(onnx_wiring *wiring, visit *visits, const CreaseOnnx__Graph *graph,
                           slong root, crease_error *err)
{
    visits[root] = (visit){OPEN, 0, -1};
    for (slong at = root; at >= 0;) {
        if (visits[at].next_input == graph->node[at]->n_input) {
            visits[at].state = PLACED;
            wiring->order[wiring->needed++] = at;
            at = visits[at].caller;
            continue;
        }
        const char *name = graph->node[at]->input[visits[at].next_input++];
        const onnx_wire *wire = crease_onnx_wire(wiring, name);
        if (*name && !wire)
            return crease_fail(err, CREASE_EINPUT, "%s: its input \"%s\" is not defined",
                               crease_onnx_label(graph, at).text, name);
        if (!wire || wire->producer < 0 || visits[wire->producer].state == PLACED)
            continue;
        if (visits[wire->producer].state == OPEN)
            return crease_fail(err, CREASE_EINPUT, "%s: it depends on its own result",
                               crease_onnx_label(graph, at).text);
        visits[wire->producer] = (visit){OPEN, 0, at};
        at = wire->producer;
    }
    return CREASE_OK;
}

/* The order of the file is kept wherever it is a valid one. */
static crease_status sort_nodes(onnx_wiring *wiring, const CreaseOnnx__Graph *graph,
                                crease_error *err)
{
    visit *visits = crease_alloc((slong)graph->n_node, sizeof(visit));
    wiring->order = crease_alloc((slong)graph->n_node, sizeof(slong));
    crease_status status = CREASE_OK;
    for (size_t i = 0; status == CREASE_OK && i < graph->n_node; i++)
        if (visits[i].state == UNSEEN)
            status = place(wiring, visits, graph, (slong)i, err);
    flint_free(visits);
    return status;
}

static bool is_needed(const onnx_wiring *wiring, const onnx_node *node)
{
    for (size_t k = 0; k < node->n_output; k++)
        if (*node->output[k] && crease_onnx_wire(wiring, node->output[k])->readers > 0)
            return true;
    return false;
}

static crease_status keep_needed(onnx_wiring *wiring, const CreaseOnnx__Graph *graph,
                                 crease_error *err)
{
    for (size_t i = 0; i < graph->n_output; i++) {
        onnx_wire *wire = crease_onnx_wire(wiring, graph->output[i]->name);
        if (!wire)
            return crease_fail(err, CREASE_EINPUT, "the output \"%s\" is not defined",
                               graph->output[i]->name);
        wire->readers++;
    }
    for (slong k = wiring->needed - 1; k >= 0; k--) {
        const onnx_node *node = graph->node[wiring->order[k]];
        if (!is_needed(wiring, node))
            wiring->order[k] = -1;
        for (size_t i = 0; wiring->order[k] >= 0 && i < node->n_input; i++)
            if (*node->input[i])
                crease_onnx_wire(wiring, node->input[i])->readers++;
    }
    wiring->needed = 0;
    for (size_t k = 0; k < graph->n_node; k++)
        if (wiring->order[k] >= 0)
            wiring->order[wiring->needed++] = wiring->order[k];
    return CREASE_OK;
}

crease_status crease_onnx_wiring_init(onnx_wiring *wiring, const CreaseOnnx__Graph *graph,
                                      crease_error *err)
{
    *wiring = (onnx_wiring){.index = json_object()};
    if (graph->n_sparse_initializer > 0)
        return crease_fail(err, CREASE_EUNSUPPORTED, "it has sparse tensors; save them as dense");
    crease_status status = define_all(wiring, graph, err);
    if (status == CREASE_OK)
        status = sort_nodes(wiring, graph, err);
    if (status == CREASE_OK)
        status = keep_needed(wiring, graph, err);
    return status;
}

void crease_onnx_wiring_clear(onnx_wiring *wiring)
{
    for (slong i = 0; i < wiring->wire_count; i++)
        crease_value_clear(&wiring->wires[i].value);
    flint_free(wiring->wires);
    flint_free(wiring->order);
    json_decref(wiring->index);
}
