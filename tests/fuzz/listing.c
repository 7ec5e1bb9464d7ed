/* What crease-hdf5 reports about a .h5 file. That program may crash; its listing is what the
 * library must withstand. */
// Seeds: tests/fixtures/tensors/listings/*.listing
#include "fuzz/fuzz.h"

#include "formats/keras/keras.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    crease_hdf5 file = {0};
    crease_net net;
    crease_net_init(&net, 0);
    crease_error err;
    if (crease_hdf5_parse(&file, data, size, &err) == CREASE_OK &&
        crease_keras_read_listed(&net, &file, &(crease_read_options){0}, &err) == CREASE_OK)
        fuzz_use_net(&net);
    crease_net_clear(&net);
    crease_state_clear(&file.stored);
    return 0;
}
