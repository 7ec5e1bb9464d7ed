/* Choosing the reader for a file. */
#include <crease/read.h>

#include "base/fail.h"
#include "formats/native.h"
#include "formats/tensors/readers.h"

crease_status crease_net_read(crease_net *net, const char *path, const crease_read_options *options,
                              crease_error *err)
{
    const crease_read_options none = {0};
    options = options ? options : &none;
    bool tensors = crease_path_has_extension(path, ".safetensors");
    if (options->slope && !tensors)
        return crease_fail(err, CREASE_EINPUT, "%s: the file gives its own slopes", path);
    crease_source source;
    crease_status status = crease_source_read(&source, path, CREASE_NATIVE_MAX_BYTES, err);
    if (status == CREASE_OK) {
        status = tensors ? crease_read_safetensors(net, &source, options, err)
                         : crease_read_native(net, &source, err);
        if (status != CREASE_OK)
            crease_error_locate(err, "%s", path);
    }
    crease_source_clear(&source);
    return status;
}
