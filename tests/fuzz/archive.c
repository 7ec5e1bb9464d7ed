/* Zipped .pt and .npz files. */
// Seeds: tests/fixtures/tensors/*.pt tests/fixtures/tensors/*.npz
// Seeds: tests/fixtures/tensors/written/*.pt tests/fixtures/tensors/written/*.npz
#include "fuzz/model.h"

/* A checksum of 0 in the central directory is not checked, so mutations reach the parsers. */
static void clear_checksums(crease_source *source)
{
    enum { CHECKSUM_OFFSET = 16, CHECKSUM_SIZE = 4 };
    for (size_t i = 0; i + CHECKSUM_OFFSET + CHECKSUM_SIZE <= source->size; i++)
        if (source->bytes[i] == 'P' && memcmp(source->bytes + i, "PK\1\2", 4) == 0)
            memset(source->bytes + i + CHECKSUM_OFFSET, 0, CHECKSUM_SIZE);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    crease_source source = fuzz_source(data, size, "model.pt");
    clear_checksums(&source);
    fuzz_read_model(&source);
    return 0;
}
