/* What the programs' main functions use, beside cli.h. */
#ifndef CREASE_CLI_FRAME_H
#define CREASE_CLI_FRAME_H

#include "cli/cli.h"

/* Runs the command that argv names, out of a list that ends with NULL. Returns the exit status. */
int cli_main(const char *program, const cli_command *const *commands, int argc, char **argv);

/* Option number `index` of a command, its own options first, or NULL past the last. */
const cli_option *cli_option_at(const cli_command *command, int index);

/* --time-limit, for a stoppable command that has none of its own. */
extern const cli_option cli_time_options[];

/* Whether word is an option of command whose value is the next word. */
bool cli_takes_next_word(const cli_command *command, const char *word);

/* Fills the operands and settings of args, which cli_args_clear releases, from words. */
int cli_parse(cli_args *args, int count, char **words);
void cli_args_clear(cli_args *args);

void cli_help_program(const char *program, const cli_command *const *commands);
void cli_help_command(const char *program, const cli_command *command);
void cli_help_man_page(const char *program, const cli_command *const *commands);

/* domain.c: the part of a model that --box and --around set. */
int cli_read_domain(cli_model *model, const cli_args *args, const char *path);
void cli_domain_clear(cli_model *model);

/* model_points.c: each sets *points, which the caller frees whatever the result. */

/* The points of --slice as they stand in their file, for a network of `dim` inputs. */
int cli_slice_points(crease_points **points, slong dim, const cli_args *args);

/* As cli_point, but if `several`, FILE may hold any number. */
int cli_given_points(crease_points **points, bool several, const cli_model *model,
                     const cli_args *args, const char *name);

/* ending.c */

/* Sees to it that a signal or a lack of memory leaves no unfinished file. If the work is stoppable,
 * SIGINT and SIGTERM set run's stop flag, and end the program only if that goes unanswered. */
void cli_watch(crease_run *run, bool stoppable);

/* Acts as SIGINT does after so many seconds. */
void cli_limit_time(double seconds);

/* Says that the work has ended, so that a stop leaves time to write the result. */
void cli_answer_stop(void);

/* Removes unfinished files, prints message as it is and exits. Safe in a signal handler. */
_Noreturn void cli_end_now(int status, const char *message);

/* sink.c: from the first to the second, no sink replaces a file that the command reads. */
void cli_guard_inputs(const cli_args *args);
void cli_forget_files(void);

/* spelling.c: sets the running command. */
void cli_spell_for(const cli_command *command);

/* progress.c */

/* On a terminal, gives run a progress line. */
void cli_show_progress(crease_run *run);

/* Erases the progress line, if one is showing. */
void cli_erase_progress(void);

#endif
