/* Measuring many model files, for `table` and for the charts of `plot`. */
#ifndef CREASE_CLI_STUDY_H
#define CREASE_CLI_STUDY_H

#include "cli/frame.h"

/* The options that cli_study_init reads, for a command's list. */
/* clang-format off */
#define CLI_STUDY_OPTIONS                                                                          \
    {"searches", "N", "Breadth-first searches for each diameter (default: by its size)"},          \
    {"cache", "DIR", "Remember finished networks in DIR (default: ~/.cache/crease)"},              \
    {"no-cache", NULL, "Neither use nor store remembered results"}
/* clang-format on */

typedef struct {
    const cli_args *args;
    crease_study *study;
    char *cache, *checker;
} cli_study;

/* Reads those options, and --time-limit, --certify and --limit, to complete `options`. Clear study
 * whatever the result. */
int cli_study_init(cli_study *study, const cli_args *args, crease_study_options options);
void cli_study_clear(cli_study *study);

/* Measures every file, with any --points. A bad one is reported and left out, and the others are
 * still measured. Returns the gravest status that any file gave. */
int cli_study_run(cli_study *study, const char *const *paths, int count);

/* Whether the option's name is in a list such as " output json ". */
bool cli_option_among(const cli_option *option, const char *names);

#endif
