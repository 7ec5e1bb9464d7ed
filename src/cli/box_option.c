/* The value of --box: ranges, or the name of a .vnnlib file. */
#include "cli/cli.h"

#include "base/fail.h"
#include "formats/vnnlib.h"

int cli_read_box(crease_box *box, const char *value, const char *path)
{
    crease_error err;
    crease_status status = crease_vnnlib_named(value) ? crease_vnnlib_read_box(box, value, &err)
                                                      : crease_box_parse(box, value, &err);
    return status == CREASE_OK ? CLI_DONE : cli_fail("%s: --box: %s", path, err.message);
}
