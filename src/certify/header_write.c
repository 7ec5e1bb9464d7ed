#include "certify/header.h"

#include <crease/certify.h>

#include "base/fail.h"

/* The margin leaves room for a signal's number, the sign and the slash in one word. */
static bool number_fits(const fmpq_t value)
{
    return fmpz_sizeinbase(fmpq_numref(value), 10) + fmpz_sizeinbase(fmpq_denref(value), 10) <=
           CREASE_MAX_NUMBER_LENGTH - 10;
}

static bool numbers_fit(const fmpq *values, slong count)
{
    for (slong i = 0; i < count; i++)
        if (!number_fits(values + i))
            return false;
    return true;
}

static bool forms_fit(const crease_form *forms, slong count)
{
    for (slong i = 0; i < count; i++)
        if (!number_fits(forms[i].bias) || !numbers_fit(forms[i].weight, forms[i].length))
            return false;
    return true;
}

crease_status crease_certificate_fits(const crease_net *net, const crease_box *box,
                                      crease_error *err)
{
    if (net->dim < 1 || net->dim > CREASE_CERTIFICATE_MAX_INPUTS)
        return crease_fail(err, CREASE_ELIMIT, "a certificate holds 1 to %d inputs, not %ld",
                           CREASE_CERTIFICATE_MAX_INPUTS, net->dim);
    slong most = FLINT_MIN(CREASE_CERTIFICATE_MAX_NEURONS,
                           CREASE_CERTIFICATE_MAX_INPUTS_TIMES_NEURONS / net->dim);
    if (net->neurons > most)
        return crease_fail(err, CREASE_ELIMIT,
                           "with %ld inputs a certificate holds at most %ld neurons, not %ld",
                           net->dim, most, net->neurons);
    if (!numbers_fit(net->slope, net->neurons) || !forms_fit(net->pre, net->neurons) ||
        !forms_fit(net->out, net->outputs) ||
        (box && !(numbers_fit(box->low, box->dim) && numbers_fit(box->high, box->dim))))
        return crease_fail(err, CREASE_ELIMIT, "a certificate holds numbers of at most %d digits",
                           CREASE_MAX_NUMBER_LENGTH - 10);
    return CREASE_OK;
}

static void write_number(FILE *stream, const char *before, const fmpq_t value, const char *after)
{
    fputs(before, stream);
    fmpq_fprint(stream, value);
    fputs(after, stream);
}

static void write_form(FILE *stream, const crease_form *form)
{
    fmpq_fprint(stream, form->bias);
    for (slong k = 0; k < form->length; k++) {
        fprintf(stream, " %ld:", form->signal[k]);
        fmpq_fprint(stream, form->weight + k);
    }
    fputc('\n', stream);
}

/* This is the text whose SHA-256 is the fingerprint. */
static void write_network(FILE *stream, const crease_net *net)
{
    fprintf(stream, "inputs %ld\n", net->dim);
    for (slong l = 0; l < net->layers; l++) {
        fprintf(stream, "layer %ld\n", crease_net_width(net, l));
        for (slong i = net->first[l]; i < net->first[l + 1]; i++) {
            write_number(stream, "", net->slope + i, " ");
            write_form(stream, net->pre + i);
        }
    }
    fprintf(stream, "outputs %ld\n", net->outputs);
    for (slong i = 0; i < net->outputs; i++)
        write_form(stream, net->out + i);
}

void crease_write_certificate_header(FILE *stream, const crease_net *net, const crease_box *box,
                                     slong min_dim)
{
    fprintf(stream, "%s %d\n", CREASE_CERTIFICATE_MAGIC, CREASE_CERTIFICATE_VERSION);
    write_network(stream, net);
    fputs(box ? "domain box" : "domain all", stream);
    for (slong j = 0; box && j < box->dim; j++) {
        write_number(stream, " ", box->low + j, " ");
        fmpq_fprint(stream, box->high + j);
    }
    fprintf(stream, "\nmin-dim %ld\n", min_dim);
}
