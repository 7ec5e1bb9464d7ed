/* --inputs and --hidden, for the commands that take a shape instead of a model. */
#ifndef CREASE_CLI_SHAPE_OPTION_H
#define CREASE_CLI_SHAPE_OPTION_H

#include <crease/bounds.h>

#include "cli/cli.h"

/* Each size is a range, of one value unless "LOW:HIGH" was written. */
typedef struct {
    crease_architecture least, most;
    slong *storage;
} cli_shapes;

/* Reads both options, which are required. Clear shapes whatever the result. */
int cli_read_shapes(cli_shapes *shapes, const cli_args *args, bool ranges);
void cli_shapes_clear(cli_shapes *shapes);

#endif
