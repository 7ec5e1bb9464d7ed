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
    size_t memory;
} cli_count_job;

/* Counts on the model's domain. path is for messages. */
int cli_count_model(crease_counts *counts, const cli_count_job *job, const cli_model *model,
                    const char *path);

/* count_pieces.c */

typedef struct {
    bool asked;
    slong affine_maps, pieces; /* 0 unless they are known */
} cli_pieces;

/* Does --pieces, if that was given, after a count that ended with `status`. Returns the new one. */
int cli_count_pieces(cli_pieces *result, const cli_count_job *job, const cli_model *model,
                     const char *path, int status);

/* Adds the fields to a count's report, and returns that. */
json_t *cli_with_pieces(json_t *report, const cli_pieces *result);
void cli_print_pieces(const cli_args *args, const cli_pieces *result);

/* count_rows.c: counts every model round every centre. `first` is NULL, or the first model. */
int cli_count_rows(const cli_count_job *job, cli_model *first);

extern const cli_command cli_command_count;

#endif
