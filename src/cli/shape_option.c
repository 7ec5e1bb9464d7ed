#include "cli/shape_option.h"

#include <string.h>

#include "base/memory.h"

static bool parse_size(slong *size, const char *text, size_t length)
{
    fmpq_t number;
    fmpq_init(number);
    bool valid = crease_number_parse(number, text, length, NULL) == CREASE_OK &&
                 fmpz_is_one(fmpq_denref(number)) && fmpq_sgn(number) > 0 &&
                 fmpq_cmp_si(number, CREASE_MAX_NEURONS) <= 0;
    if (valid)
        *size = fmpz_get_si(fmpq_numref(number));
    fmpq_clear(number);
    return valid;
}

static int parse_range(slong *least, slong *most, const char *name, const char *text, size_t length,
                       bool ranges)
{
    const char *colon = ranges ? memchr(text, ':', length) : NULL;
    const char *second = colon ? colon + 1 : text;
    if (parse_size(least, text, colon ? (size_t)(colon - text) : length) &&
        parse_size(most, second, length - (size_t)(second - text)) && *least <= *most)
        return CLI_DONE;
    return cli_fail("--%s: \"%.*s\" is not a whole number from 1 to %d%s", name, (int)length, text,
                    CREASE_MAX_NEURONS, ranges ? ", or a range LOW:HIGH of them" : "");
}

int cli_read_shapes(cli_shapes *shapes, const cli_args *args, bool ranges)
{
    *shapes = (cli_shapes){0};
    const char *inputs = cli_value(args, "inputs"), *hidden = cli_value(args, "hidden");
    if (!inputs || !hidden)
        return cli_fail("%s needs --inputs D and --hidden W,W,...", args->command->name);
    slong layers = 1;
    for (const char *at = hidden; *at; at++)
        layers += *at == ',';
    if (layers > CREASE_MAX_LAYERS)
        return cli_fail("--hidden: more than the limit of %d layers", CREASE_MAX_LAYERS);
    slong *least = shapes->storage = crease_alloc(2 * layers, sizeof(slong)),
          *most = least + layers;
    shapes->least = (crease_architecture){.layers = layers, .widths = least};
    shapes->most = (crease_architecture){.layers = layers, .widths = most};
    int status = parse_range(&shapes->least.dim, &shapes->most.dim, "inputs", inputs,
                             strlen(inputs), ranges);
    for (slong l = 0; l < layers && status == CLI_DONE; l++) {
        size_t length = strcspn(hidden, ",");
        status = parse_range(least + l, most + l, "hidden", hidden, length, ranges);
        hidden += length + 1;
    }
    return status;
}

void cli_shapes_clear(cli_shapes *shapes)
{
    flint_free(shapes->storage);
}
