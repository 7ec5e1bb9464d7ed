/* Measuring many model files, for `table` and for the charts of `plot`. */
#ifndef CREASE_CLI_STUDY_H
#define CREASE_CLI_STUDY_H

#include "cli/frame.h"
#include "report/measure.h"

/* The options that cli_study_init reads, for a command's list. */
/* clang-format off */
#define CLI_STUDY_OPTIONS                                                                          \
    {"searches", "N", "Breadth-first searches for each diameter (default: by its size)"},          \
    {"time-limit", "S", "Search for each diameter for S seconds at most"},                        \
    {"cache", "DIR", "Remember finished networks in DIR (default: ~/.cache/crease)"},              \
    {"no-cache", NULL, "Neither use nor store remembered results"}
/* clang-format on */

typedef struct cli_study {
    const cli_args *args;
    crease_measure_options options;
    crease_cache cache;
    char *cache_folder;
    slong limit; /* if positive, regions are not enumerated: `extend` is to count this many */
    /* If set, called for each measured network while its model is at hand. Returns a status. */
    int (*extend)(struct cli_study *study, crease_measurement *measurement, const cli_model *model);
    slong count;
    crease_measurement *measurements;
    json_t *left_out; /* the names of the files that gave no measurement */
} cli_study;

/* Clear study whatever the result. */
int cli_study_init(cli_study *study, const cli_args *args, bool diameters);
void cli_study_clear(cli_study *study);

/* Measures every file. A bad one is reported and left out, and the others are still measured.
 * Returns the gravest status that any file gave. */
int cli_study_run(cli_study *study, const char *const *paths, int count);

/* Whether the option's name is in a list such as " output json ". */
bool cli_option_among(const cli_option *option, const char *names);

/* study_certify.c */

/* Makes sure that the --certify folder holds a certificate of the model which crease-check accepts
 * with the measured counts, and names it in the measurement. */
int cli_study_certify(cli_study *study, crease_measurement *measurement, const cli_model *model);

#endif
