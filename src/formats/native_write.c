/* Writes crease's JSON format a weight row to a line, streaming, since a convolution's dense
 * matrix is far larger than the network in memory. */
#include "formats/native.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include <crease/json.h>

typedef struct {
    FILE *stream;
    size_t written;
    bool unreadable; /* a limit of the reader has been passed */
} writer;

__attribute__((format(printf, 2, 3))) static void put(writer *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vfprintf(out->stream, format, arguments);
    va_end(arguments);
    out->written += (size_t)FLINT_MAX(length, 0);
    out->unreadable |= out->written > CREASE_NATIVE_MAX_BYTES;
}

/* Takes ownership of json. */
static void put_json(writer *out, json_t *json)
{
    char *text = json_dumps(json, JSON_ENCODE_ANY);
    put(out, "%s", text);
    free(text);
    json_decref(json);
}

/* Only integers that a binary64 holds go unquoted, so that the text means what it says. */
static void put_number(writer *out, const char *before, const fmpq_t value)
{
    bool plain = fmpz_is_one(fmpq_denref(value)) && fmpz_bits(fmpq_numref(value)) <= 53;
    char *text = fmpq_get_str(NULL, 10, value);
    put(out, plain ? "%s%s" : "%s\"%s\"", before, text);
    out->unreadable |= strlen(text) > CREASE_MAX_NUMBER_LENGTH;
    flint_free(text);
}

/* Block 0 is the input and block k is hidden layer k. */
static slong block_start(const crease_net *net, slong block)
{
    return block ? net->dim + net->first[block - 1] : 0;
}

/* next[i] is the first term of form i that is not written yet. */
static void put_matrix(writer *out, const crease_net *net, const crease_form *forms, slong *next,
                       slong rows, slong block)
{
    slong start = block_start(net, block), end = block_start(net, block + 1);
    put(out, "\"weight\": [");
    for (slong i = 0; i < rows && !out->unreadable; i++) {
        put(out, i ? ",\n    [" : "\n    [");
        for (slong signal = start; signal < end; signal++) {
            const char *before = signal > start ? ", " : "";
            if (next[i] < forms[i].length && forms[i].signal[next[i]] == signal)
                put_number(out, before, forms[i].weight + next[i]++);
            else
                put(out, "%s0", before);
        }
        put(out, "]");
    }
    put(out, "]");
}

static void put_weights(writer *out, const crease_net *net, const crease_form *forms, slong rows,
                        slong layer)
{
    slong *next = flint_calloc((size_t)rows + 1, sizeof(slong));
    bool skips = false;
    for (slong block = 0; block < layer; block++) {
        bool used = false;
        for (slong i = 0; i < rows && !used; i++)
            used =
                next[i] < forms[i].length && forms[i].signal[next[i]] < block_start(net, block + 1);
        if (!used)
            continue;
        put(out, "%s{\"from\": %ld, ", skips ? ",\n   " : "\"skips\": [", block);
        put_matrix(out, net, forms, next, rows, block);
        put(out, "}");
        skips = true;
    }
    if (skips)
        put(out, "],\n   ");
    put_matrix(out, net, forms, next, rows, layer);
    flint_free(next);
}

static void put_slopes(writer *out, const fmpq *slope, slong rows)
{
    slong same = 1;
    while (same < rows && fmpq_equal(slope + same, slope))
        same++;
    if (same == rows) {
        put_number(out, ",\n   \"slope\": ", slope);
        return;
    }
    for (slong i = 0; i < rows; i++)
        put_number(out, i ? ", " : ",\n   \"slope\": [", slope + i);
    put(out, "]");
}

static void put_layer(writer *out, const crease_net *net, slong layer)
{
    bool hidden = layer < net->layers;
    const crease_form *forms = hidden ? net->pre + net->first[layer] : net->out;
    slong rows = hidden ? crease_net_width(net, layer) : net->outputs;
    put(out, "  {");
    if (net->origin[layer]) {
        put(out, "\"origin\": ");
        put_json(out, crease_json_text(net->origin[layer]));
        put(out, ",\n   ");
    }
    put_weights(out, net, forms, rows, layer);
    put(out, ",\n   \"bias\": [");
    for (slong i = 0; i < rows; i++)
        put_number(out, i ? ", " : "", forms[i].bias);
    put(out, "]");
    if (hidden)
        put_slopes(out, net->slope + net->first[layer], rows);
    put(out, hidden ? "},\n" : "}\n");
}

crease_status crease_net_write_json(FILE *stream, const crease_net *net, crease_error *err)
{
    CREASE_REQUIRE(stream && net, err);
    writer out = {.stream = stream};
    put(&out, "{\"version\": %d,\n", CREASE_NATIVE_VERSION);
    if (net->note_count > 0) {
        put(&out, " \"notes\": ");
        put_json(&out, crease_json_notes(net));
        put(&out, ",\n");
    }
    put(&out, " \"layers\": [\n");
    for (slong layer = 0; layer <= net->layers && !out.unreadable; layer++)
        put_layer(&out, net, layer);
    put(&out, "]}\n");
    if (ferror(stream))
        return crease_fail(err, CREASE_EIO, "cannot write: %s", strerror(errno));
    if (out.unreadable)
        return crease_fail(err, CREASE_ELIMIT,
                           "the network passes the JSON format's limit of %zu bytes, or of %d "
                           "characters a number",
                           CREASE_NATIVE_MAX_BYTES, CREASE_MAX_NUMBER_LENGTH);
    return CREASE_OK;
}
