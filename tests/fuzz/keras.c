/* The architecture of a Keras model. The weights stay fixed. */
// Seeds: tests/fixtures/tensors/written/*.config
#include "fuzz/fuzz.h"

#include "formats/keras/keras.h"

/* What crease-hdf5 wrote about the model's file, which lasts as long as the program. */
static void load_weights(crease_hdf5 *file, crease_source *listing, const char *path)
{
    if (crease_source_read(listing, path, CREASE_MAX_HDF5_BYTES, NULL) != CREASE_OK ||
        crease_hdf5_parse(file, listing->bytes, listing->size, NULL) != CREASE_OK)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static crease_hdf5 files[2];
    static crease_source listings[2];
    static bool loaded;
    if (!loaded) {
        load_weights(files, listings, "tests/fixtures/tensors/listings/keras_conv.listing");
        load_weights(files + 1, listings + 1,
                     "tests/fixtures/tensors/listings/keras_graph.listing");
        loaded = true;
    }
    crease_net net;
    crease_net_init(&net, 0);
    crease_error err;
    for (int k = 0; k < 2; k++)
        if (crease_keras_read(&net, (const char *)data, size, &files[k].stored, true, &err) ==
            CREASE_OK)
            fuzz_use_net(&net);
    crease_net_clear(&net);
    return 0;
}
