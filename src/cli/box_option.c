/* The value of --box: ranges, or the name of a .vnnlib file. */
#include "cli/cli.h"

#include "base/fail.h"
#include "formats/vnnlib.h"

static crease_status read_property(crease_box *box, const char *path, crease_error *err)
{
    crease_source source;
    crease_status status = crease_source_read(&source, path, CREASE_VNNLIB_MAX_BYTES, err);
    if (status == CREASE_OK) {
        status = crease_read_vnnlib(box, &source, err);
        if (status != CREASE_OK)
            crease_error_locate(err, "%s", path);
    }
    crease_source_clear(&source);
    return status;
}

int cli_read_box(crease_box *box, const char *value, const char *path)
{
    crease_error err;
    crease_status status = crease_path_has_extension(value, ".vnnlib")
                               ? read_property(box, value, &err)
                               : crease_box_parse(box, value, &err);
    return status == CREASE_OK ? CLI_DONE : cli_fail("%s: --box: %s", path, err.message);
}
