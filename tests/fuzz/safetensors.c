/* safetensors, and working out a chain from the names and shapes of tensors. */
// Seeds: tests/fixtures/tensors/*.safetensors tests/fixtures/tensors/written/*.safetensors
#include "fuzz/model.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    crease_source source = fuzz_source(data, size, "model.safetensors");
    fuzz_read_model(&source);
    return 0;
}
