/* After its "//" comments, a .nnet file has these lines of numbers:
 *
 *   layers, and optionally inputs, outputs, widest layer
 *   the layers + 1 sizes
 *   a flag that is no longer used
 *   the least inputs; the greatest inputs; the means; the ranges
 *   for each layer, a line for each row of weights and then a line for each bias
 *
 * Writers put anything on the five lines in the middle, which do not reach the network. The sizes
 * fix the number of lines after them, so one too many or too few there is still found out. */
#include "formats/nnet.h"

#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "formats/lower/entries.h"

#define SEPARATORS ",; \t"

/* The text ends with a NUL and holds no other. */
typedef struct {
    const char *at, *next_line;
    long line;
    bool closes_lines; /* a comma followed the last number of the line before */
    crease_builder builder;
    crease_error *err;
} scanner;

/* Moves to the next field of the line and returns its length, which is 0 at the line's end. */
static size_t next_field(const char **at)
{
    *at += strspn(*at, SEPARATORS);
    return strncmp(*at, "//", 2) == 0 ? 0 : strcspn(*at, SEPARATORS "\r\n");
}

/* Moves to the next line that has fields, and returns how many. Returns 0 at the end. */
static slong next_line(scanner *s)
{
    slong fields = 0;
    while (fields == 0 && *s->next_line) {
        const char *at = s->at = s->next_line;
        for (size_t length; (length = next_field(&at)) > 0; at += length)
            fields++;
        at += strcspn(at, "\r\n");
        s->next_line = at + (strncmp(at, "\r\n", 2) == 0 ? 2 : *at != 0);
        s->line++;
    }
    return fields;
}

static crease_status expect_line(slong *fields, scanner *s, slong least, slong most,
                                 const char *what)
{
    *fields = next_line(s);
    if (*fields == 0)
        return crease_fail(s->err, CREASE_EINPUT, "cut short: it ends before %s", what);
    if (*fields < least || *fields > most)
        return crease_fail(s->err, CREASE_ESHAPE, "%ld field%s where %s should have %ld", *fields,
                           *fields == 1 ? "" : "s", what, *fields < least ? least : most);
    return CREASE_OK;
}

static crease_status read_number(fmpq_t value, scanner *s)
{
    size_t length = next_field(&s->at);
    const char *text = s->at;
    s->at += length;
    if (!*s->at && s->closes_lines)
        return crease_fail(s->err, CREASE_EINPUT,
                           "it may be cut short: no comma or line break follows the last number");
    if (!*s->at)
        crease_net_note(&s->builder.net, CREASE_NOTE_ASSUMED,
                        "the file's last number is whole, though no line break follows it");
    s->closes_lines = *s->at == ',';
    return crease_number_parse(value, text, length, s->err);
}

static crease_status read_sizes(slong *sizes, scanner *s, slong count, slong most)
{
    fmpq_t value;
    fmpq_init(value);
    crease_status status = CREASE_OK;
    for (slong k = 0; status == CREASE_OK && k < count; k++) {
        status = read_number(value, s);
        if (status == CREASE_OK && (!fmpz_is_one(fmpq_denref(value)) || fmpq_sgn(value) <= 0))
            status = crease_fail(s->err, CREASE_EINPUT, "a size is not a positive integer");
        if (status == CREASE_OK && fmpq_cmp_si(value, most) > 0)
            status = crease_fail(s->err, CREASE_ELIMIT, "a size is past the limit of %ld", most);
        if (status == CREASE_OK)
            sizes[k] = fmpz_get_si(fmpq_numref(value));
    }
    fmpq_clear(value);
    return status;
}

/* Sets *sizes to a new array of *layers + 1 entries. */
static crease_status read_architecture(slong **sizes, slong *layers, scanner *s)
{
    slong fields, ends[2] = {0};
    crease_status status = expect_line(&fields, s, 1, WORD_MAX, "the header");
    bool gives_ends = fields >= 3;
    if (status == CREASE_OK)
        status = read_sizes(layers, s, 1, CREASE_MAX_LAYERS + 1);
    if (status == CREASE_OK && gives_ends)
        status = read_sizes(ends, s, 2, CREASE_MAX_NEURONS);
    if (status == CREASE_OK)
        status = expect_line(&fields, s, *layers + 1, WORD_MAX, "the list of sizes");
    if (status != CREASE_OK)
        return status;
    *sizes = crease_alloc(*layers + 1, sizeof(slong));
    status = read_sizes(*sizes, s, *layers + 1, CREASE_MAX_NEURONS);
    if (status == CREASE_OK && gives_ends &&
        ((*sizes)[0] != ends[0] || (*sizes)[*layers] != ends[1]))
        return crease_fail(s->err, CREASE_ESHAPE,
                           "the sizes do not lead from the header's %ld inputs to its %ld outputs",
                           ends[0], ends[1]);
    if (fields > *layers + 1)
        crease_net_note(
            &s->builder.net, CREASE_NOTE_ASSUMED,
            "the file has the %ld layers that its header says, though it lists %ld sizes", *layers,
            fields);
    return status;
}

/* Reads the means or the ranges, and clears *neutral unless they change nothing. Some writers put
 * a single 0 on the line when there is no scaling. */
static crease_status read_scaling(bool *neutral, scanner *s, slong dim, slong identity,
                                  const char *what)
{
    slong fields;
    fmpq_t value;
    fmpq_init(value);
    crease_status status = expect_line(&fields, s, 1, WORD_MAX, what);
    for (size_t length; status == CREASE_OK && (length = next_field(&s->at)) > 0; s->at += length)
        *neutral &= crease_number_parse(value, s->at, length, NULL) == CREASE_OK &&
                    (fmpq_cmp_si(value, identity) == 0 || (fields <= dim && fmpq_is_zero(value)));
    fmpq_clear(value);
    return status;
}

static crease_status read_coordinates(scanner *s, slong dim)
{
    slong fields;
    bool neutral = true;
    crease_status status = expect_line(&fields, s, 1, WORD_MAX, "the unused flag");
    if (status == CREASE_OK)
        status = expect_line(&fields, s, 1, WORD_MAX, "the list of least inputs");
    if (status == CREASE_OK)
        status = expect_line(&fields, s, 1, WORD_MAX, "the list of greatest inputs");
    if (status == CREASE_OK)
        status = read_scaling(&neutral, s, dim, 0, "the list of means");
    if (status == CREASE_OK)
        status = read_scaling(&neutral, s, dim, 1, "the list of ranges");
    if (neutral)
        crease_net_note(&s->builder.net, CREASE_NOTE_ASSUMED,
                        "the file scales nothing, so boxes and points are in its own coordinates, "
                        "and are not clipped to its bounds");
    else
        crease_net_note(&s->builder.net, CREASE_NOTE_DROPPED,
                        "the file's scaling and bounds; boxes, points and outputs are in "
                        "normalised coordinates, (x - mean) / range");
    return status;
}

/* One long row could exhaust memory, so it is measured as it grows, and paid for when whole. */
static crease_status read_row(crease_form *form, scanner *s, slong first, slong length)
{
    slong fields, bytes_left = s->builder.bytes_left;
    fmpq_t weight;
    fmpq_init(weight);
    crease_status status = expect_line(&fields, s, length, length, "a row of weights");
    for (slong k = 0; status == CREASE_OK && k < length; k++) {
        status = read_number(weight, s);
        if (status == CREASE_OK)
            status = crease_builder_spend(&s->builder, crease_number_bytes(weight), 0, s->err);
        if (status == CREASE_OK)
            crease_form_push(form, first + k, weight);
    }
    fmpq_clear(weight);
    s->builder.bytes_left = bytes_left;
    return status == CREASE_OK ? crease_entry_pay(&s->builder, form, 0, s->err) : status;
}

/* Replaces x, the latest signals, by the affine map of them that comes next in the file. */
static crease_status read_layer(crease_value *x, scanner *s, slong width)
{
    slong fields, length = x->size, first = x->at->signal[0];
    crease_status status =
        crease_lower_constant(x, &s->builder, (crease_dims){1, {width}}, NULL, s->err);
    x->variable = true;
    for (slong i = 0; status == CREASE_OK && i < width; i++)
        status = read_row(x->at + i, s, first, length);
    for (slong i = 0; status == CREASE_OK && i < width; i++) {
        status = expect_line(&fields, s, 1, 1, "a bias");
        if (status == CREASE_OK)
            status = read_number(x->at[i].bias, s);
        if (status == CREASE_OK)
            status =
                crease_builder_spend(&s->builder, crease_number_bytes(x->at[i].bias), 0, s->err);
    }
    return status;
}

static crease_status read_layers(crease_net *net, scanner *s, const slong *sizes, slong layers)
{
    crease_value x = {0};
    crease_status status =
        crease_lower_input(&x, &s->builder, (crease_dims){1, {sizes[0]}}, s->err);
    for (slong l = 1; status == CREASE_OK && l <= layers; l++) {
        char origin[64];
        long before = s->line;
        status = read_layer(&x, s, sizes[l]);
        snprintf(origin, sizeof origin, "lines %ld to %ld", before + 1, s->line);
        if (status == CREASE_OK && l < layers)
            status = crease_lower_slope(&x, &s->builder, &x, NULL, origin, s->err);
        else if (status == CREASE_OK && next_line(s) > 0)
            status = crease_fail(s->err, CREASE_EINPUT, "more follows the last layer");
        else if (status == CREASE_OK)
            status = crease_lower_finish(net, &s->builder, &x, origin, s->err);
    }
    crease_value_clear(&x);
    return status;
}

crease_status crease_read_nnet(crease_net *net, const crease_source *source, crease_error *err)
{
    if (memchr(source->bytes, 0, source->size))
        return crease_fail(err, CREASE_EINPUT, "it is not text in ASCII or UTF-8");
    scanner s = {.next_line = (const char *)source->bytes + crease_source_bom(source), .err = err};
    crease_builder_init(&s.builder);
    slong *sizes = NULL, layers = 0;
    crease_status status = read_architecture(&sizes, &layers, &s);
    if (status == CREASE_OK)
        status = read_coordinates(&s, sizes[0]);
    if (status == CREASE_OK)
        status = read_layers(net, &s, sizes, layers);
    if (status != CREASE_OK)
        crease_error_locate(err, "line %ld", FLINT_MAX(s.line, 1));
    flint_free(sizes);
    crease_builder_clear(&s.builder);
    return status;
}
