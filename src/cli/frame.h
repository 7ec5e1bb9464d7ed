/* What the commands' hosts use, beside cli.h. */
#ifndef CREASE_CLI_FRAME_H
#define CREASE_CLI_FRAME_H

#include "cli/cli.h"

/* Runs the command that argv names, out of a list that ends with NULL. Returns the exit status. */
int cli_main(const char *program, const cli_command *const *commands, int argc, char **argv);

/* run.c: runs args->command on the words that follow its name, and returns the exit status. The
 * caller has set args->console, and the run's stop flag and progress. */
int cli_run(cli_args *args, int count, char **words);

/* The command of that name, or NULL. */
const cli_command *cli_find_command(const cli_command *const *commands, const char *name);

/* commands.c: those of the program crease, and then NULL. */
extern const cli_command *const cli_commands[];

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

/* sink.c: from the first to the second, no sink replaces a file that the command reads. */
void cli_guard_inputs(const cli_args *args);
void cli_forget_files(void);

/* For crease_on_read, since only the readers know of some inputs, such as a model's external data.
 * After the read, the second says whether such an input is one of the command's outputs. */
void cli_observe_read(const char *path);
bool cli_read_an_output(void);

/* spelling.c: sets the running command. */
void cli_spell_for(const cli_command *command);

/* progress.c: on a terminal, gives run a progress line. */
void cli_show_progress(crease_run *run);

/* output.c: prints a line. Names from a model file do not reach the terminal as control codes. */
void cli_print_and_free(FILE *stream, char *text);

#endif
