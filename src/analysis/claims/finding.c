/* Writing down what a check found. */
#include "analysis/claims/evidence.h"

#include <string.h>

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

void crease_show_cell(crease_finding *finding, crease_evidence *e, const int8_t *signs)
{
    crease_witness *witness = finding->cells + finding->cell_count;
    if (crease_need(e, CREASE_PART_GRAPH, NULL) &&
        crease_find_cell(witness, signs, &e->graph, e->net, &e->domain) >= 0)
        finding->cell_count++;
}
