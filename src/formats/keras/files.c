/* The three kinds of Keras file. */
#include <string.h>

#include "base/fail.h"
#include "formats/keras/keras.h"
#include "formats/tensors/readers.h"

crease_status crease_read_keras_zip(crease_net *net, crease_archive *archive,
                                    const crease_read_options *options, crease_error *err)
{
    const crease_source *config = NULL, *weights = NULL;
    crease_state stored = {0};
    char *unused = NULL;
    crease_status status = crease_refuse_options(options, err);
    if (status == CREASE_OK)
        status = crease_archive_read(&config, archive, "config.json", err);
    if (status == CREASE_OK)
        status = crease_archive_read(&weights, archive, "model.weights.h5", err);
    if (status == CREASE_OK)
        status = crease_hdf5_read(&stored, &unused, weights, err);
    if (status == CREASE_OK)
        status =
            crease_keras_read(net, (const char *)config->bytes, config->size, &stored, false, err);
    flint_free(unused);
    crease_state_clear(&stored);
    return status;
}

crease_status crease_read_keras_hdf5(crease_net *net, const crease_source *source,
                                     const crease_read_options *options, crease_error *err)
{
    crease_state stored = {0};
    char *config = NULL;
    crease_status status = crease_hdf5_read(&stored, &config, source, err);
    if (status == CREASE_OK && config)
        status = crease_refuse_options(options, err);
    if (status == CREASE_OK)
        status = config ? crease_keras_read(net, config, strlen(config), &stored, true, err)
                        : crease_keras_bare(net, &stored, options, err);
    flint_free(config);
    crease_state_clear(&stored);
    return status;
}
