/* PyTorch's old container, which is pickles and storages with no checksum in the way. */
// Seeds: tests/fixtures/tensors/pt_nozip.pt tests/fixtures/tensors/written/*old*.pt
#include "fuzz/model.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    crease_source source = fuzz_source(data, size, "model.pt");
    fuzz_read_model(&source);
    return 0;
}
