/* Writing down what a check found. */
#include "analysis/claims/evidence.h"

#include <string.h>

#include "analysis/claims/witness.h"
#include "base/memory.h"

static char *argument_text(char kind, va_list *arguments)
{
    if (kind == 'l')
        return crease_format("%ld", va_arg(*arguments, slong));
    if (kind == 's')
        return crease_format("%s", va_arg(*arguments, const char *));
    return kind == 'Z' ? fmpz_get_str(NULL, 10, va_arg(*arguments, const fmpz *))
                       : fmpq_get_str(NULL, 10, va_arg(*arguments, const fmpq *));
}

void crease_conclude(crease_finding *finding, crease_standing standing, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = crease_alloc(1, 1);
    while (*format) {
        int plain = (int)strcspn(format, "%");
        char *argument = format[plain] ? argument_text(format[plain + 1], &arguments) : NULL;
        char *longer = crease_format("%s%.*s%s", text, plain, format, argument ? argument : "");
        format += plain + (!argument ? 0 : format[plain + 1] == 'l' ? 3 : 2);
        flint_free(argument);
        flint_free(text);
        text = longer;
    }
    va_end(arguments);
    flint_free(finding->detail);
    finding->detail = text;
    finding->standing = standing;
}

bool crease_went_well(crease_finding *finding, crease_status status, const crease_error *err)
{
    if (status != CREASE_OK)
        crease_conclude(finding, CREASE_UNDECIDED, "%s",
                        status == CREASE_ESTOPPED ? "stopped" : err->message);
    return status == CREASE_OK;
}

void crease_blame_neuron(crease_finding *finding, slong neuron)
{
    finding->neurons =
        flint_realloc(finding->neurons, (size_t)(finding->neuron_count + 1) * sizeof(slong));
    finding->neurons[finding->neuron_count++] = neuron;
}

void crease_restore_inputs(crease_witness *witness, const crease_evidence *e)
{
    slong free_dim = e->net->dim, fixed = e->whole.whole_net->dim - free_dim;
    fmpq *point = crease_rationals_new(witness->dim + fixed);
    crease_domain_embed(point, &e->whole, witness->point);
    for (slong j = free_dim; j < witness->dim; j++)
        fmpq_swap(point + fixed + j, witness->point + j);
    crease_rationals_free(witness->point, witness->dim);
    witness->point = point;
    witness->dim += fixed;
}

void crease_show_cell(crease_finding *finding, const crease_evidence *e, const int8_t *signs)
{
    crease_witness *witness = finding->cells + finding->cell_count;
    if (crease_find_cell(witness, signs, WORD_MAX, e->net, &e->domain) >= 0) {
        crease_restore_inputs(witness, e);
        finding->cell_count++;
    }
}
