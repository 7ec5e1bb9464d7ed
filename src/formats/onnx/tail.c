/* Dropping a closing activation or classifier.
 *
 * A tail starts at a softmax, a sigmoid, a tanh or a decision. It may go on only through nodes
 * that rescale, rearrange or label that one result: anything that weighs it, bends it or mixes it
 * with the rest of the network shows that the smooth node was inside after all. */
#include "formats/onnx/reader.h"

#include <string.h>

typedef enum {
    NEVER,
    STARTS,   /* may start a tail or continue one; reads one tensor that depends on the input */
    FOLLOWS,  /* may continue one; likewise */
    ARRANGES, /* may continue one; reads any number of its tensors */
} role;

static role role_of(const onnx_node *node)
{
    static const struct {
        const char *op;
        role role;
    } roles[] = {{"ArgMax", STARTS},         {"ArgMin", STARTS},
                 {"Binarizer", STARTS},      {"Greater", STARTS},
                 {"GreaterOrEqual", STARTS}, {"Hardmax", STARTS},
                 {"Less", STARTS},           {"LessOrEqual", STARTS},
                 {"LogSoftmax", STARTS},     {"Sigmoid", STARTS},
                 {"Softmax", STARTS},        {"Tanh", STARTS},
                 {"Add", FOLLOWS},           {"Cast", FOLLOWS},
                 {"Div", FOLLOWS},           {"Flatten", FOLLOWS},
                 {"Identity", FOLLOWS},      {"LabelEncoder", FOLLOWS},
                 {"Log", FOLLOWS},           {"Mul", FOLLOWS},
                 {"Neg", FOLLOWS},           {"Normalizer", FOLLOWS},
                 {"Round", FOLLOWS},         {"Shape", FOLLOWS},
                 {"Slice", FOLLOWS},         {"Squeeze", FOLLOWS},
                 {"Sub", FOLLOWS},           {"TopK", FOLLOWS},
                 {"Transpose", FOLLOWS},     {"Unsqueeze", FOLLOWS},
                 {"ZipMap", FOLLOWS},        {"ArrayFeatureExtractor", ARRANGES},
                 {"Concat", ARRANGES},       {"Gather", ARRANGES},
                 {"Reshape", ARRANGES}};
    for (size_t k = 0; k < sizeof roles / sizeof roles[0]; k++)
        if (strcmp(node->op, roles[k].op) == 0)
            return roles[k].role;
    return NEVER;
}

/* The inputs of a node that are not constant. */
typedef struct {
    onnx_wire *tail, *live; /* one in a tail and one that is not, or NULL */
    slong count;
    bool two_tails;
} sources;

static sources sources_of(const onnx_reader *reader, const onnx_node *node)
{
    sources found = {0};
    for (size_t k = 0; k < node->n_input; k++) {
        onnx_wire *wire = crease_onnx_wire(&reader->wiring, node->input[k]);
        if (wire && wire->logits) {
            found.two_tails |= found.tail && found.tail->logits != wire->logits;
            found.tail = wire;
            found.count++;
        } else if (wire && wire->value.variable) {
            found.live = wire;
            found.count++;
        }
    }
    return found;
}

bool crease_onnx_in_tail(const onnx_reader *reader, const onnx_node *node)
{
    sources from = sources_of(reader, node);
    return from.tail || (from.count == 1 && role_of(node) == STARTS);
}

static void list_follower(onnx_reader *reader, const char *op)
{
    char *listed = crease_format("%s,", reader->followers), *item = crease_format(" %s,", op);
    size_t used = strlen(reader->followers);
    if (!strstr(listed, item))
        snprintf(reader->followers + used, sizeof reader->followers - used, ", %s", op);
    flint_free(listed);
    flint_free(item);
}

/* A dropped node never counts as having read its inputs, so the logits keep their value. */
crease_status crease_onnx_drop(onnx_reader *reader, slong index, crease_error *err)
{
    const CreaseOnnx__Graph *graph = reader->model->graph;
    const onnx_node *node = graph->node[index];
    sources from = sources_of(reader, node);
    role part = role_of(node);
    slong start = from.tail ? from.tail->tail_start : index;
    onnx_label label = crease_onnx_label(graph, start);
    if (from.tail &&
        (part == NEVER || from.live || from.two_tails || (from.count > 1 && part != ARRANGES)))
        return crease_fail(
            err, CREASE_EUNSUPPORTED,
            "%s: it is not piecewise linear, and it is inside the network, before %s", label.text,
            crease_onnx_label(graph, index).text);
    if (from.tail)
        list_follower(reader, node->op);
    else
        crease_net_note(&reader->builder.net, CREASE_NOTE_DROPPED,
                        "the closing %s; the outputs are the values before it", label.text);
    for (size_t k = 0; k < node->n_output; k++) {
        onnx_wire *wire = crease_onnx_wire(&reader->wiring, node->output[k]);
        if (wire) {
            wire->logits = from.tail ? from.tail->logits : from.live;
            wire->tail_start = start;
        }
    }
    return CREASE_OK;
}
