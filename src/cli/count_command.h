/* The count command, which crease and crease-mpi run with different counters. */
#ifndef CREASE_CLI_COUNT_COMMAND_H
#define CREASE_CLI_COUNT_COMMAND_H

#include "cli/cli.h"

/* Has the contract of crease_count. */
typedef crease_status (*cli_counter)(crease_counts *counts, const crease_net *net,
                                     const crease_count_options *options, crease_error *err);

int cli_run_count(const cli_args *args, cli_counter counter);

typedef struct {
    const cli_args *args;
    cli_counter counter;
    crease_count_options options; /* all but the box */
} cli_count_job;

/* Counts on the model's domain. path is for messages. */
int cli_count_model(crease_counts *counts, const cli_count_job *job, const cli_model *model,
                    const char *path);

/* count_rows.c: counts every model round every centre. `first` is NULL, or the first model. */
int cli_count_rows(const cli_count_job *job, cli_model *first);

extern const cli_command cli_command_count;

#endif
