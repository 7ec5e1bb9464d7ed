/* The count command, which crease and crease-mpi run with different counters. */
#ifndef CREASE_CLI_COUNT_COMMAND_H
#define CREASE_CLI_COUNT_COMMAND_H

#include "cli/cli.h"

/* Has the contract of crease_count. */
typedef crease_status (*cli_counter)(crease_counts *counts, const crease_net *net,
                                     const crease_count_options *options, crease_error *err);

int cli_run_count(const cli_args *args, cli_counter counter);

extern const cli_command cli_command_count;

#endif
