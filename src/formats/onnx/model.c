/* From the bytes of an ONNX file to the exact network. */
#include "formats/onnx/reader.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Two bytes of a file can ask protobuf-c for hundreds, so it draws on an allowance. */
typedef struct {
    size_t left;
    bool exhausted;
} allowance;

static void *allocate(void *context, size_t size)
{
    enum { OVERHEAD = 32 };
    allowance *room = context;
    if (room->left < OVERHEAD || size > room->left - OVERHEAD) {
        room->exhausted = true;
        return NULL;
    }
    room->left -= size + OVERHEAD;
    return malloc(size + 1);
}

static void release(void *context, void *block)
{
    (void)context;
    free(block);
}

static crease_status read_opsets(onnx_model *model, const CreaseOnnx__Model *file,
                                 crease_error *err)
{
    for (size_t i = 0; i < file->n_opset; i++) {
        const CreaseOnnx__Opset *opset = file->opset[i];
        model->imports_ml |= strcmp(opset->domain, ONNX_ML_DOMAIN) == 0;
        if (!*opset->domain || strcmp(opset->domain, "ai.onnx") == 0)
            model->opset = FLINT_MAX(model->opset, opset->version);
    }
    if (!file->graph)
        return crease_fail(err, CREASE_EINPUT, "cut short, or not ONNX: it has no graph");
    if (model->opset != 0 &&
        (model->opset < CREASE_ONNX_FIRST_OPSET || model->opset > CREASE_ONNX_LAST_OPSET))
        return crease_fail(err, CREASE_EUNSUPPORTED,
                           "it uses ONNX opset %" PRId64 "; export it with one from %d to %d",
                           model->opset, CREASE_ONNX_FIRST_OPSET, CREASE_ONNX_LAST_OPSET);
    return CREASE_OK;
}

static void note_dropped(onnx_reader *reader)
{
    slong unused = (slong)reader->model->graph->n_node - reader->wiring.needed;
    if (*reader->followers)
        crease_net_note(&reader->builder.net, CREASE_NOTE_DROPPED, "what follows that: %s",
                        reader->followers + strlen(", "));
    if (unused > 0)
        crease_net_note(&reader->builder.net, CREASE_NOTE_DROPPED,
                        "%ld node%s on which no output depends", unused, unused == 1 ? "" : "s");
}

/* How a first axis of fixed size is lowered. */
typedef enum {
    ONE_SAMPLE,  /* as one row that stands for all */
    EACH_SAMPLE, /* whole, with the network laid out sample by sample */
    NO_BATCH
} batching;

/* Lowers the whole graph. *batch receives the size of the batch that the inputs may be. */
static crease_status lower_graph(crease_net *net, slong *batch, batching how,
                                 const onnx_model *model, slong thrift, crease_error *err)
{
    onnx_reader reader = {.model = model};
    crease_builder_init(&reader.builder);
    reader.builder.bytes_left /= thrift;
    reader.builder.steps_left /= thrift;

    crease_status status = crease_onnx_wiring_init(&reader.wiring, model->graph, err);
    *batch = status == CREASE_OK ? crease_onnx_batch_size(&reader) : 1;
    reader.rows = how == ONE_SAMPLE ? *batch : 1;
    reader.builder.samples = how == EACH_SAMPLE ? *batch : 1;
    if (status == CREASE_OK)
        status = crease_onnx_lower_inputs(&reader, err);
    for (slong k = 0; status == CREASE_OK && k < reader.wiring.needed; k++)
        status = crease_onnx_lower_node(&reader, reader.wiring.order[k], err);
    if (status == CREASE_OK) {
        note_dropped(&reader);
        status = crease_onnx_lower_outputs(net, &reader, err);
    }
    crease_onnx_wiring_clear(&reader.wiring);
    crease_builder_clear(&reader.builder);
    return status;
}

/* A model exported from an example batch has that batch's size fixed in its inputs. Where the nodes
 * do not show one by one that the first axis is a batch, lowering all of it decides. */
static crease_status lower_model(crease_net *net, const onnx_model *model, slong thrift,
                                 crease_error *err)
{
    slong batch;
    crease_status status = lower_graph(net, &batch, ONE_SAMPLE, model, thrift, err);
    if (batch == 1)
        return status;
    bool is_batch = status == CREASE_OK;
    if (!is_batch) {
        crease_error first = err ? *err : (crease_error){""};
        status = lower_graph(net, &batch, EACH_SAMPLE, model, thrift, err);
        if (status == CREASE_ELIMIT)
            return crease_fail_at(err, status,
                                  "%.500s; with all of a fixed batch of %ld (export a batch of 1)",
                                  first.message, batch);
        if (status != CREASE_OK)
            return status;
        is_batch = crease_lower_unbatch(net, batch);
    }
    if (is_batch) {
        crease_net_note(net, CREASE_NOTE_ASSUMED,
                        "the input's first axis is a batch, as its %ld rows are treated alike and "
                        "apart; the network is that of one row",
                        batch);
        return CREASE_OK;
    }
    status = lower_graph(net, &batch, NO_BATCH, model, thrift, err);
    crease_net_note(net, CREASE_NOTE_ASSUMED,
                    "the input's first axis is no batch; the entries of all %ld rows are inputs",
                    batch);
    return status;
}

static crease_status read_model(crease_net *net, const CreaseOnnx__Model *file, const char *path,
                                slong thrift, crease_error *err)
{
    onnx_model model = {.graph = file->graph, .path = path};
    crease_net made;
    crease_net_init(&made, 0);
    crease_status status = read_opsets(&model, file, err);
    if (status == CREASE_OK)
        status = lower_model(&made, &model, thrift, err);
    if (status == CREASE_OK && model.opset == 0)
        crease_net_note(&made, CREASE_NOTE_ASSUMED,
                        "the file names no opset; its nodes mean the same in each from %d to %d",
                        CREASE_ONNX_FIRST_OPSET, CREASE_ONNX_LAST_OPSET);
    if (status == CREASE_OK)
        crease_net_swap(net, &made);
    crease_net_clear(&made);
    return status;
}

crease_status crease_read_onnx_thrifty(crease_net *net, const crease_source *source, slong thrift,
                                       crease_error *err)
{
    allowance room = {.left = CREASE_ONNX_MAX_DECODED_BYTES};
    ProtobufCAllocator allocator = {allocate, release, &room};
    CreaseOnnx__Model *file = crease_onnx__model__unpack(&allocator, source->size, source->bytes);
    if (!file && room.exhausted)
        return crease_fail(err, CREASE_ELIMIT, "decoding it is past the limit of %zu MiB",
                           CREASE_ONNX_MAX_DECODED_BYTES >> 20);
    if (!file)
        return crease_fail(err, CREASE_EINPUT,
                           "cut short, damaged or not ONNX: its %zu bytes do not decode",
                           source->size);
    crease_status status = read_model(net, file, source->path, thrift, err);
    crease_onnx__model__free_unpacked(file, &allocator);
    return status;
}

crease_status crease_read_onnx(crease_net *net, const crease_source *source, crease_error *err)
{
    return crease_read_onnx_thrifty(net, source, 1, err);
}
