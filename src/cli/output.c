/* Messages, and the parts that reports share. */
#include "cli/frame.h"

#include <ctype.h>

void cli_print_and_free(FILE *stream, char *text)
{
    for (char *at = text; *at; at++)
        if (iscntrl((unsigned char)*at) && *at != '\n')
            *at = '?';
    fprintf(stream, "%s\n", text);
    flint_free(text);
}

void cli_message(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = crease_vformat(format, arguments);
    va_end(arguments);
    cli_host_message(text);
    flint_free(text);
}

int cli_check(crease_status status, const crease_error *err)
{
    cli_erase_progress();
    if (status == CREASE_ESTOPPED)
        cli_answer_stop();
    if (status == CREASE_OK)
        return CLI_DONE;
    return status == CREASE_ESTOPPED ? CLI_STOPPED : cli_fail("%s", err->message);
}

int cli_check_file(crease_status status, const char *path, const crease_error *err)
{
    bool failed = status != CREASE_OK && status != CREASE_ESTOPPED;
    return failed && path ? cli_fail("%s: %s", path, err->message) : cli_check(status, err);
}

void cli_print_json(const cli_args *args, json_t *report, const crease_net *net)
{
    cli_erase_progress();
    cli_answer_stop();
    if (net)
        json_object_set_new(report, "notes", crease_json_notes(net));
    json_dumpf(report, args->out, 0);
    fputc('\n', args->out);
    json_decref(report);
}

json_t *cli_json_number(const cli_args *args, const fmpq_t value)
{
    json_t *rounded = cli_value(args, "float") ? json_real(crease_number_get_double(value)) : NULL;
    return rounded ? rounded : crease_json_rational(value);
}

json_t *cli_json_numbers(const cli_args *args, const fmpq *values, slong count)
{
    json_t *list = json_array();
    for (slong i = 0; i < count; i++)
        json_array_append_new(list, cli_json_number(args, values + i));
    return list;
}

json_t *cli_json_bound(const cli_args *args, const fmpq *value, mpfr_rnd_t direction)
{
    if (!value)
        return json_string("inf");
    json_t *rounded =
        cli_value(args, "float") ? json_real(crease_number_round(value, direction)) : NULL;
    return rounded ? rounded : crease_json_rational(value);
}

const char *cli_bound_text(char text[CLI_BOUND_LENGTH], const fmpq *value, mpfr_rnd_t direction)
{
    MPFR_DECL_INIT(number, 53);
    if (value)
        fmpq_get_mpfr(number, value, direction);
    else
        mpfr_set_inf(number, 1);
    mpfr_snprintf(text, CLI_BOUND_LENGTH, "%.12R*g", direction, number);
    return text;
}

void cli_print_line(const cli_args *args, const char *label, const char *format, ...)
{
    cli_erase_progress();
    cli_answer_stop();
    fprintf(args->out, "%-16s ", label);
    va_list arguments;
    va_start(arguments, format);
    cli_print_and_free(args->out, crease_vformat(format, arguments));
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
