#include "cli/extreme.h"

/* A longer fraction is shown as a decimal in text. */
enum { MAX_SHOWN_BITS = 64 };

static const fmpq *finite_value(const crease_limit *limit)
{
    return limit->infinite ? NULL : limit->value;
}

static json_t *limit_json(const cli_args *args, const crease_limit *limit, mpfr_rnd_t direction)
{
    return limit->infinite ? json_string(limit->infinite < 0 ? "-inf" : "inf")
                           : cli_json_bound(args, limit->value, direction);
}

static json_t *enclosure_json(const cli_args *args, const crease_extreme *extreme)
{
    return json_pack("{s:o, s:o}", "lower", limit_json(args, &extreme->lower, MPFR_RNDD), "upper",
                     limit_json(args, &extreme->upper, MPFR_RNDU));
}

json_t *cli_extreme_json(const cli_args *args, const crease_extreme *extreme)
{
    return crease_extreme_is_exact(extreme) ? limit_json(args, &extreme->lower, MPFR_RNDN)
                                            : enclosure_json(args, extreme);
}

json_t *cli_point_json(const cli_args *args, const fmpq *point, slong dim)
{
    return point ? cli_json_numbers(args, point, dim) : json_null();
}

json_t *cli_bounds_json(const cli_args *args, const crease_extreme *extreme, int status)
{
    json_t *report = enclosure_json(args, extreme);
    json_object_set_new(report, "point", cli_point_json(args, extreme->point, extreme->dim));
    json_object_set_new(report, "complete", json_boolean(status != CLI_STOPPED));
    return report;
}

void cli_begin_report(const cli_args *args, const crease_net *net, int status)
{
    cli_print_shape(args, net);
    if (status == CLI_STOPPED)
        cli_print_line(args, "incomplete", "stopped early; this is what was proved");
}

static bool is_short(const fmpq_t value)
{
    return fmpq_height_bits(value) <= MAX_SHOWN_BITS;
}

void cli_print_point(const cli_args *args, const char *label, const fmpq *point, slong dim)
{
    if (!point)
        return;
    bool exact = true;
    for (slong j = 0; j < dim; j++)
        exact &= is_short(point + j);
    fprintf(args->out, "%-16s %s", label, exact ? "" : "about ");
    for (slong j = 0; j < dim; j++) {
        char text[CLI_BOUND_LENGTH];
        fputs(j ? "," : "", args->out);
        if (exact)
            fmpq_fprint(args->out, point + j);
        else
            fputs(cli_bound_text(text, point + j, MPFR_RNDN), args->out);
    }
    fputc('\n', args->out);
}

static const char *limit_text(char *text, const crease_limit *limit, mpfr_rnd_t direction)
{
    return limit->infinite < 0 ? "-inf" : cli_bound_text(text, finite_value(limit), direction);
}

/* An extreme may be tiny, so it gets significant digits and not decimal places. */
static void print_fraction(const cli_args *args, const char *label, const fmpq *value)
{
    char *exact = fmpq_get_str(NULL, 10, value), decimal[CLI_BOUND_LENGTH];
    if (fmpz_is_one(fmpq_denref(value)))
        cli_print_line(args, label, "%s", exact);
    else
        cli_print_line(args, label, "%s (%s)", exact, cli_bound_text(decimal, value, MPFR_RNDN));
    flint_free(exact);
}

void cli_print_extreme(const cli_args *args, const char *label, const crease_extreme *extreme)
{
    char low[CLI_BOUND_LENGTH], high[CLI_BOUND_LENGTH];
    const crease_limit *lower = &extreme->lower;
    if (!crease_extreme_is_exact(extreme))
        cli_print_line(args, label, "%s to %s", limit_text(low, lower, MPFR_RNDD),
                       limit_text(high, &extreme->upper, MPFR_RNDU));
    else if (lower->infinite)
        cli_print_line(args, label, "%s", limit_text(low, lower, MPFR_RNDN));
    else if (is_short(lower->value))
        print_fraction(args, label, lower->value);
    else
        cli_print_line(args, label, "about %s; --json has the fraction",
                       limit_text(low, lower, MPFR_RNDN));
    cli_print_point(args, extreme->direction ? "  from" : "  at", extreme->point, extreme->dim);
    cli_print_point(args, "  in direction", extreme->direction, extreme->dim);
}
