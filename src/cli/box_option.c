/* The value of --box. */
#include "cli/cli.h"

int cli_read_box(crease_box *box, const char *value, const char *path)
{
    crease_error err;
    if (crease_box_parse(box, value, &err) != CREASE_OK)
        return cli_fail("%s: --box: %s", path, err.message);
    return CLI_DONE;
}
