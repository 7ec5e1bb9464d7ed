/* --inputs and --hidden, for the commands that take a shape instead of a model. */
#ifndef CREASE_CLI_SHAPE_OPTION_H
#define CREASE_CLI_SHAPE_OPTION_H

#include <crease/search.h>

#include "cli/cli.h"

/* Each size is a range, of one value unless "LOW:HIGH" was written. */
typedef struct {
    crease_architecture least, most;
    slong *storage;
} cli_shapes;

/* Reads both options, which are required. Clear shapes whatever the result. */
int cli_read_shapes(cli_shapes *shapes, const cli_args *args, bool ranges);
void cli_shapes_clear(cli_shapes *shapes);

/* Reads ranges of shapes, --family and --seed. The sampler borrows from shapes. */
int cli_read_sampler(crease_sampler *sampler, cli_shapes *shapes, const cli_args *args);
int cli_read_seed(uint64_t *seed, const cli_args *args);

#define CLI_FAMILY_NAMES                                                                           \
    "gaussian, pytorch, small-integers, zero-biases, nearly-parallel, all (those five), cube, "    \
    "cube-plain"

/* clang-format off */
#define CLI_SAMPLER_OPTIONS                                                                        \
    {"inputs", "D", "The number of inputs, or a range such as 1:3"},                               \
    {"hidden", "W,W,...", "The widths of the hidden layers; each may be a range"},                 \
    {"family", "NAME,...", "Of " CLI_FAMILY_NAMES " (default: the first)"},                        \
    {"seed", "S", "The seed (default 0); it gives the same networks on every machine"}
/* clang-format on */

#endif
