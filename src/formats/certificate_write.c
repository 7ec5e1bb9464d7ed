#include "formats/certificate.h"

#include <crease/certificate.h>

#include "base/fail.h"
#include "network/canonical.h"
#include "network/rows.h"

/* The margin leaves room for a signal's number, the sign and the slash in one word. */
static crease_status numbers_fit(const fmpq *values, slong count, crease_error *err)
{
    const int most = CREASE_MAX_NUMBER_LENGTH - 10;
    for (slong i = 0; i < count; i++)
        if (fmpz_sizeinbase(fmpq_numref(values + i), 10) +
                fmpz_sizeinbase(fmpq_denref(values + i), 10) >
            (size_t)most)
            return crease_fail(err, CREASE_ELIMIT,
                               "a certificate holds numbers of at most %d digits", most);
    return CREASE_OK;
}

crease_status crease_certificate_fits_form(const crease_form *form, crease_error *err)
{
    crease_status status = numbers_fit(form->bias, 1, err);
    return status == CREASE_OK ? numbers_fit(form->weight, form->length, err) : status;
}

crease_status crease_certificate_fits_box(const crease_box *box, crease_error *err)
{
    crease_status status = box ? numbers_fit(box->low, box->dim, err) : CREASE_OK;
    return box && status == CREASE_OK ? numbers_fit(box->high, box->dim, err) : status;
}

crease_status crease_certificate_fits(const crease_net *net, int version, crease_error *err)
{
    if (net->dim < 1 || net->dim > CREASE_CERTIFICATE_MAX_INPUTS)
        return crease_fail(err, CREASE_ELIMIT, "a certificate holds 1 to %d inputs, not %ld",
                           CREASE_CERTIFICATE_MAX_INPUTS, net->dim);
    slong most = FLINT_MIN(CREASE_CERTIFICATE_MAX_NEURONS,
                           CREASE_CERTIFICATE_MAX_INPUTS_TIMES_NEURONS / net->dim);
    const bool by_outputs = version == CERTIFICATE_OF_PROPERTY && net->outputs > net->neurons;
    const slong count = by_outputs ? net->outputs : net->neurons;
    if (count > most)
        return crease_fail(err, CREASE_ELIMIT,
                           "with %ld inputs a certificate holds at most %ld %s, not %ld", net->dim,
                           most, by_outputs ? "outputs" : "neurons", count);
    crease_status status = CREASE_OK;
    for (slong i = 0; i < net->neurons && status == CREASE_OK; i++)
        status = numbers_fit(net->slope + i, 1, err);
    for (slong i = 0; i < net->neurons + net->outputs && status == CREASE_OK; i++)
        status = crease_certificate_fits_form(crease_row_form(net, i), err);
    return status;
}

void crease_write_certificate_network(FILE *stream, const crease_net *net, int version)
{
    fprintf(stream, "%s %d\n", CREASE_CERTIFICATE_MAGIC, version);
    crease_net_write_canonical(stream, net);
}

void crease_write_certificate_domain(FILE *stream, const crease_box *box)
{
    fputs(box ? "domain box" : "domain all", stream);
    for (slong j = 0; box && j < 2 * box->dim; j++) {
        fputc(' ', stream);
        fmpq_fprint(stream, (j % 2 ? box->high : box->low) + j / 2);
    }
    fputc('\n', stream);
}
