/* What topology, surface and volume share: each reports on one function, or on every class. */
#ifndef CREASE_CLI_LEVEL_H
#define CREASE_CLI_LEVEL_H

#include "cli/cli.h"

typedef struct {
    const cli_args *args;
    const cli_model *model;
    crease_level_options options;
    slong class_number; /* -1 unless the command is going through the classes */
    json_t *report;     /* to fill; NULL if lines of text are to be printed instead */
    bool *started;      /* whether the text has its first line */
    void *context;
} cli_level_job;

/* Loads the model, calls analyse for each function, and prints the JSON. analyse returns an exit
 * status; once the run is stopped it is still called, to report what little is known. */
int cli_run_level(const cli_args *args, int (*analyse)(const cli_level_job *job), void *context);

/* The exit status for an analysis that ended so. Unless that is CLI_BAD, begins its report. */
int cli_level_begin(const cli_level_job *job, crease_status status, const crease_error *err);

/* Reports an enclosure under `name`. A NULL upper bound is infinite. */
void cli_level_enclosure(const cli_level_job *job, const char *name, const fmpq *lower,
                         const fmpq *upper);

enum { CLI_LEVEL = CLI_MODEL | CLI_STOPPABLE | CLI_CLASSES | CLI_OWN_FUNCTION };

#endif
