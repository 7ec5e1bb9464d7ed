/* Messages, and the parts that reports share. */
#include "cli/frame.h"

#include <ctype.h>

#include "base/memory.h"

/* Names from a model file must not reach the terminal as control codes. */
static void print_harmless(FILE *stream, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));

static void print_harmless(FILE *stream, const char *format, va_list arguments)
{
    char *text = crease_vformat(format, arguments);
    for (char *at = text; *at; at++)
        if (iscntrl((unsigned char)*at) && *at != '\n')
            *at = '?';
    fprintf(stream, "%s\n", text);
    flint_free(text);
}

void cli_message(const char *format, ...)
{
    cli_erase_progress();
    fputs("crease: ", stderr);
    va_list arguments;
    va_start(arguments, format);
    print_harmless(stderr, format, arguments);
    va_end(arguments);
}

int cli_check(crease_status status, const crease_error *err)
{
    cli_erase_progress();
    if (status == CREASE_OK)
        return CLI_DONE;
    return status == CREASE_ESTOPPED ? CLI_STOPPED : cli_fail("%s", err->message);
}

void cli_print_json(const cli_args *args, json_t *report, const crease_net *net)
{
    cli_erase_progress();
    if (net)
        json_object_set_new(report, "notes", crease_json_notes(net));
    json_dumpf(report, args->out, 0);
    fputc('\n', args->out);
    json_decref(report);
}

void cli_print_line(const cli_args *args, const char *label, const char *format, ...)
{
    cli_erase_progress();
    fprintf(args->out, "%-16s ", label);
    va_list arguments;
    va_start(arguments, format);
    print_harmless(args->out, format, arguments);
    va_end(arguments);
}

void cli_print_integer(const cli_args *args, const char *label, const fmpz_t value)
{
    char *text = fmpz_get_str(NULL, 10, value);
    cli_print_line(args, label, "%s", text);
    flint_free(text);
}

void cli_print_rational(const cli_args *args, const char *label, const fmpq_t value)
{
    char *exact = fmpq_get_str(NULL, 10, value), *decimal = crease_number_decimal(value, 4);
    if (fmpz_is_one(fmpq_denref(value)))
        cli_print_line(args, label, "%s", exact);
    else
        cli_print_line(args, label, "%s (%s)", exact, decimal);
    flint_free(exact);
    flint_free(decimal);
}

void cli_print_shape(const cli_args *args, const crease_net *net)
{
    cli_erase_progress();
    fprintf(args->out, "%-16s %ld", "network", net->dim);
    for (slong l = 0; l < net->layers; l++)
        fprintf(args->out, "-%ld", crease_net_width(net, l));
    fprintf(args->out, "-%ld\n", net->outputs);
}

void cli_print_notes(const cli_args *args, const crease_net *net)
{
    for (slong i = 0; i < net->note_count; i++)
        if (net->notes[i].kind != CREASE_NOTE_ASSUMED)
            cli_print_line(args, crease_note_kind_name(net->notes[i].kind), "%s",
                           net->notes[i].text);
}
