#include "formats/certificate.h"

#include <string.h>

#include <crease/certificate.h>

#include "base/fail.h"
#include "base/memory.h"

/* The word at `at` is the first not yet taken. Its length is 0 at the end of a line. */
typedef struct {
    const char *at;
    size_t length;
    slong line;
    crease_error *err;
} cursor;

static void next_word(cursor *in)
{
    in->at += in->length;
    in->at += strspn(in->at, " \t\r");
    in->length = strcspn(in->at, " \t\r\n");
}

static void skip_empty_lines(cursor *in)
{
    while (*in->at == '\n') {
        in->at++;
        in->line++;
        next_word(in);
    }
}

static crease_status expected(const cursor *in, const char *what)
{
    if (in->at[in->length] == 0)
        return crease_fail(in->err, CREASE_EINPUT, "the certificate is cut short");
    return crease_fail(in->err, CREASE_EINPUT, "expected %s", what);
}

static crease_status next_line(cursor *in)
{
    if (*in->at != '\n')
        return expected(in, "the end of the line");
    skip_empty_lines(in);
    return CREASE_OK;
}

static bool looking_at(const cursor *in, const char *word)
{
    return in->length == strlen(word) && memcmp(in->at, word, in->length) == 0;
}

/* Takes the digits that start the word, and leaves the rest of it. */
static bool take_digits(slong *value, cursor *in)
{
    size_t digits = strspn(in->at, "0123456789");
    if (digits == 0 || digits > 18)
        return false;
    for (*value = 0; digits > 0; digits--, in->length--)
        *value = 10 * *value + (*in->at++ - '0');
    return true;
}

/* Reads a line of a keyword and a number. */
static crease_status read_count(slong *count, cursor *in, const char *keyword, slong low,
                                slong high)
{
    if (!looking_at(in, keyword))
        return expected(in, keyword);
    next_word(in);
    if (!take_digits(count, in) || in->length > 0)
        return expected(in, "a whole number");
    if (*count < low || *count > high)
        return crease_fail(in->err, CREASE_ELIMIT, "\"%s\" must be from %ld to %ld, not %ld",
                           keyword, low, high, *count);
    next_word(in);
    return next_line(in);
}

static crease_status read_number(fmpq_t value, cursor *in)
{
    if (in->length == 0 || in->at[in->length] == 0)
        return expected(in, "a number");
    crease_status status = crease_number_parse(value, in->at, in->length, in->err);
    next_word(in);
    return status;
}

static crease_status read_term(crease_form *form, slong *lowest, cursor *in, slong readable)
{
    slong signal = 0;
    if (!take_digits(&signal, in) || *in->at != ':' || signal < *lowest || signal >= readable)
        return expected(in, "SIGNAL:WEIGHT, with signals of earlier layers in increasing order");
    *lowest = signal + 1;
    in->at++;
    in->length--;
    fmpq_t weight;
    fmpq_init(weight);
    crease_status status = read_number(weight, in);
    crease_form_push(form, signal, weight);
    fmpq_clear(weight);
    return status;
}

/* slope is NULL for an output. */
static crease_status read_form(crease_form *form, fmpq *slope, cursor *in, slong readable)
{
    crease_status status = slope ? read_number(slope, in) : CREASE_OK;
    if (status == CREASE_OK)
        status = read_number(form->bias, in);
    for (slong lowest = 0; status == CREASE_OK && in->length > 0;)
        status = read_term(form, &lowest, in, readable);
    return status == CREASE_OK ? next_line(in) : status;
}

/* Reads a hidden layer, or else the outputs. */
static crease_status read_layer(crease_net *net, cursor *in, bool hidden)
{
    slong count = 0;
    crease_status status = hidden
                               ? read_count(&count, in, "layer", 1, CREASE_CERTIFICATE_MAX_NEURONS)
                               : read_count(&count, in, "outputs", 0, CREASE_MAX_NEURONS);
    if (status != CREASE_OK)
        return status;
    crease_form *forms = crease_forms_new(count);
    fmpq *slopes = crease_rationals_new(count);
    for (slong i = 0; i < count && status == CREASE_OK; i++)
        status = read_form(forms + i, hidden ? slopes + i : NULL, in, net->dim + net->neurons);
    if (status == CREASE_OK)
        status = hidden ? crease_net_add_layer(net, forms, slopes, count, NULL, in->err)
                        : crease_net_set_outputs(net, forms, count, NULL, in->err);
    crease_forms_free(forms, count);
    crease_rationals_free(slopes, count);
    return status;
}

static crease_status note_domain(crease_net *net, cursor *in)
{
    if (looking_at(in, "unsat")) /* a property with no domain */
        return CREASE_OK;
    if (!looking_at(in, "domain"))
        return expected(in, "domain");
    next_word(in);
    if (looking_at(in, "box"))
        crease_net_note(net, CREASE_NOTE_DROPPED,
                        "the certificate's box and its proof; crease-check reads both");
    else if (looking_at(in, "all"))
        crease_net_note(net, CREASE_NOTE_DROPPED, "the certificate's proof; crease-check reads it");
    else
        return expected(in, "all or box");
    return CREASE_OK;
}

static crease_status read_network(crease_net *net, cursor *in, slong dim)
{
    crease_net result;
    crease_net_init(&result, dim);
    crease_status status = CREASE_OK;
    while (status == CREASE_OK && looking_at(in, "layer"))
        status = read_layer(&result, in, true);
    if (status == CREASE_OK)
        status = read_layer(&result, in, false);
    if (status == CREASE_OK)
        status = note_domain(&result, in);
    if (status == CREASE_OK)
        crease_net_swap(net, &result);
    crease_net_clear(&result);
    return status;
}

crease_status crease_read_certificate(crease_net *net, const crease_source *source,
                                      crease_error *err)
{
    cursor in = {.at = (const char *)source->bytes, .line = 1, .err = err};
    slong version = 0, dim = 0;
    next_word(&in);
    skip_empty_lines(&in);
    crease_status status =
        read_count(&version, &in, CREASE_CERTIFICATE_MAGIC, 1, CERTIFICATE_OF_PROPERTY);
    if (status == CREASE_ELIMIT)
        return crease_fail(err, CREASE_EUNSUPPORTED,
                           "a certificate of version %ld; crease reads 1 and %d", version,
                           CERTIFICATE_OF_PROPERTY);
    if (status == CREASE_OK)
        status = read_count(&dim, &in, "inputs", 1, CREASE_CERTIFICATE_MAX_INPUTS);
    if (status == CREASE_OK)
        status = read_network(net, &in, dim);
    return status == CREASE_OK ? status : crease_fail_at(err, status, "line %ld", in.line);
}
