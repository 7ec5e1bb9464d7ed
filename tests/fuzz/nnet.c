/* .nnet networks. */
// Seeds: data/examples/*.nnet
#include "fuzz/fuzz.h"

#include "formats/nnet.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    crease_source source = fuzz_source(data, size, "model.nnet");
    crease_net net;
    crease_net_init(&net, 0);
    crease_error err;
    if (crease_read_nnet(&net, &source, &err) == CREASE_OK)
        fuzz_use_net(&net);
    crease_net_clear(&net);
    crease_source_clear(&source);
    return 0;
}
