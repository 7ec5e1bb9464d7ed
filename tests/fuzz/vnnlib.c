/* .vnnlib boxes. */
// Seeds: data/examples/*.vnnlib tests/fixtures/properties/*.vnnlib
#include "fuzz/fuzz.h"

#include "formats/vnnlib.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    crease_source source = fuzz_source(data, size, "property.vnnlib");
    crease_box box;
    crease_box_init(&box, 2);
    crease_error err;
    if (crease_read_vnnlib(&box, &source, &err) == CREASE_OK)
        for (slong j = 0; j < box.dim; j++)
            if (fmpq_cmp(box.low + j, box.high + j) > 0)
                abort();
    crease_box_clear(&box);
    crease_source_clear(&source);
    return 0;
}
