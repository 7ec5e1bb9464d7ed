#include "cli/shape_option.h"

#include <limits.h>
#include <string.h>
#include <strings.h>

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

static bool is_word(const char *text, size_t length, const char *word)
{
    return strlen(word) == length && strncasecmp(text, word, length) == 0;
}

static int parse_families(unsigned *families, const char *text)
{
    for (; text; text = strchr(text, ',') ? strchr(text, ',') + 1 : NULL) {
        text += strspn(text, " ");
        size_t length = strcspn(text, ",");
        unsigned named = is_word(text, length, "all") ? (1U << CREASE_FAMILIES) - 1 : 0;
        for (crease_family f = 0; f < CREASE_FAMILY_END; f++)
            if (f != CREASE_FAMILIES && is_word(text, length, crease_family_name(f)))
                named = 1U << f;
        if (!named)
            return cli_fail("--family: \"%.*s\" is not one of " CLI_FAMILY_NAMES, (int)length,
                            text);
        *families |= named;
    }
    return CLI_DONE;
}

int cli_read_seed(uint64_t *seed, const cli_args *args)
{
    long value = 0;
    int status = cli_integer(&value, args, "seed", 0, LONG_MAX);
    *seed = (uint64_t)value;
    return status;
}

int cli_read_sampler(crease_sampler *sampler, cli_shapes *shapes, const cli_args *args)
{
    int status = cli_read_shapes(shapes, args, true);
    *sampler = (crease_sampler){.least = shapes->least, .most = shapes->most};
    if (status == CLI_DONE)
        status = parse_families(&sampler->families, cli_value(args, "family"));
    return status == CLI_DONE ? cli_read_seed(&sampler->seed, args) : status;
}
