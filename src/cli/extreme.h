/* What range, lipschitz, diff and radius share: the report of an extreme. */
#ifndef CREASE_CLI_EXTREME_H
#define CREASE_CLI_EXTREME_H

#include "cli/cli.h"

/* The exact value, as a number or "inf" or "-inf", or else {"lower", "upper"}. */
json_t *cli_extreme_json(const cli_args *args, const crease_extreme *extreme);

/* {"lower", "upper", "point", "complete"}. */
json_t *cli_bounds_json(const cli_args *args, const crease_extreme *extreme, int status);

/* A list of numbers, or null for NULL. */
json_t *cli_point_json(const cli_args *args, const fmpq *point, slong dim);

/* The lines that start a report which ended with this status. */
void cli_begin_report(const cli_args *args, const crease_net *net, int status);

/* The lines for the value and for its witness. */
void cli_print_extreme(const cli_args *args, const char *label, const crease_extreme *extreme);

/* Coordinates as --at takes them. Nothing is printed for NULL. */
void cli_print_point(const cli_args *args, const char *label, const fmpq *point, slong dim);

enum { CLI_EXTREME = CLI_MODEL | CLI_STOPPABLE | CLI_REPORT };

#endif
