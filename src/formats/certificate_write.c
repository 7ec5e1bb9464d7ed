#include "formats/certificate.h"

#include <crease/certificate.h>

#include "base/fail.h"
#include "network/canonical.h"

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

void crease_write_certificate_header(FILE *stream, const crease_net *net, const crease_box *box,
                                     slong min_dim)
{
    fprintf(stream, "%s %d\n", CREASE_CERTIFICATE_MAGIC, CREASE_CERTIFICATE_VERSION);
    crease_net_write_canonical(stream, net);
    fputs(box ? "domain box" : "domain all", stream);
    for (slong j = 0; box && j < 2 * box->dim; j++) {
        fputc(' ', stream);
        fmpq_fprint(stream, (j % 2 ? box->high : box->low) + j / 2);
    }
    fprintf(stream, "\nmin-dim %ld\n", min_dim);
}
