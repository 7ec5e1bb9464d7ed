/* What the programs' main functions use, beside cli.h. */
#ifndef CREASE_CLI_FRAME_H
#define CREASE_CLI_FRAME_H

#include "cli/cli.h"

/* Runs the command that argv names, out of a list that ends with NULL. Returns the exit status. */
int cli_main(const char *program, const cli_command *const *commands, int argc, char **argv);

/* Option number `index` of a command, its own options first, or NULL past the last. */
const cli_option *cli_option_at(const cli_command *command, int index);

/* Whether word is an option of command whose value is the next word. */
bool cli_takes_next_word(const cli_command *command, const char *word);

/* Fills the operands and settings of args, which cli_args_clear releases, from words. */
int cli_parse(cli_args *args, int count, char **words);
void cli_args_clear(cli_args *args);

void cli_help_program(const char *program, const cli_command *const *commands);
void cli_help_command(const char *program, const cli_command *command);
void cli_help_man_page(const char *program, const cli_command *const *commands);

/* Makes SIGINT and SIGTERM set run's stop flag, and on a terminal gives it a progress line. */
void cli_watch(crease_run *run);

/* Erases the progress line, if one is showing. */
void cli_erase_progress(void);

#endif
