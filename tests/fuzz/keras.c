/* The architecture of a Keras model. The weights stay fixed, since libhdf5 parses their file. */
// Seeds: tests/fixtures/tensors/written/*.config
#include "fuzz/fuzz.h"

#include "formats/keras/keras.h"

/* Without HDF5 the state stays empty, and each model ends at its first layer with weights. */
static void load_weights(crease_state *stored, const char *path)
{
    crease_source source;
    char *config = NULL;
    if (crease_source_read(&source, path, CREASE_MAX_HDF5_BYTES, NULL) != CREASE_OK)
        abort();
    crease_hdf5_read(stored, &config, &source, NULL);
    flint_free(config);
    crease_source_clear(&source);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static crease_state stored[2];
    static bool loaded;
    if (!loaded) {
        load_weights(stored, "tests/fixtures/tensors/written/keras_conv.h5");
        load_weights(stored + 1, "tests/fixtures/tensors/written/keras_graph.h5");
        loaded = true;
    }
    crease_net net;
    crease_net_init(&net, 0);
    crease_error err;
    for (int k = 0; k < 2; k++)
        if (crease_keras_read(&net, (const char *)data, size, stored + k, true, &err) == CREASE_OK)
            fuzz_use_net(&net);
    crease_net_clear(&net);
    return 0;
}
