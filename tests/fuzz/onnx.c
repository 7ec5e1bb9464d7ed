/* ONNX models. */
// Seeds: tests/fixtures/onnx/*.onnx data/examples/*.onnx
#include "fuzz/fuzz.h"

#include "formats/onnx/onnx.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    crease_source source = fuzz_source(data, size, "tests/fixtures/onnx/model.onnx");
    crease_net net;
    crease_net_init(&net, 0);
    crease_error err;
    if (crease_read_onnx_thrifty(&net, &source, 1024, &err) == CREASE_OK)
        fuzz_use_net(&net);
    crease_net_clear(&net);
    crease_source_clear(&source);
    return 0;
}
