/* The three kinds of Keras file. */
#include <string.h>

#include "base/fail.h"
#include "formats/keras/keras.h"
#include "formats/tensors/readers.h"

crease_status crease_read_keras_zip(crease_net *net, crease_archive *archive,
                                    const crease_read_options *options, crease_error *err)
{
    const crease_source *config = NULL, *weights = NULL;
    crease_hdf5 file = {0};
    crease_status status = crease_refuse_options(options, err);
    if (status == CREASE_OK)
        status = crease_archive_read(&config, archive, "config.json", err);
    if (status == CREASE_OK)
        status = crease_archive_read(&weights, archive, "model.weights.h5", err);
    if (status == CREASE_OK)
        status = crease_hdf5_read(&file, weights, err);
    if (status == CREASE_OK)
        status = crease_keras_read(net, (const char *)config->bytes, config->size, &file.stored,
                                   false, err);
    crease_state_clear(&file.stored);
    return status;
}

crease_status crease_keras_read_listed(crease_net *net, const crease_hdf5 *file,
                                       const crease_read_options *options, crease_error *err)
{
    if (!file->config)
        return crease_keras_bare(net, file, options, err);
    crease_status status = crease_refuse_options(options, err);
    if (status != CREASE_OK)
        return status;
    return crease_keras_read(net, file->config, strlen(file->config), &file->stored, true, err);
}

crease_status crease_read_keras_hdf5(crease_net *net, const crease_source *source,
                                     const crease_read_options *options, crease_error *err)
{
    crease_hdf5 file = {0};
    crease_status status = crease_hdf5_read(&file, source, err);
    if (status == CREASE_OK)
        status = crease_keras_read_listed(net, &file, options, err);
    crease_state_clear(&file.stored);
    return status;
}
