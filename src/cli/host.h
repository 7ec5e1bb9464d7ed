/* What the commands ask of whatever runs them. A program answers with the terminal and its files,
 * in terminal.c, ending.c and progress.c. The Python package answers in src/python/host.c, for
 * several commands at once, each of which may ask only from its own thread. */
#ifndef CREASE_CLI_HOST_H
#define CREASE_CLI_HOST_H

#include <crease/crease.h>

/* Shows the user a message. */
void cli_host_message(const char *text);

/* As crease_net_read, but a name need not be a file's. */
crease_status cli_host_read_net(crease_net *net, const char *name,
                                const crease_read_options *options, crease_error *err);

/* Results that a report only summarises, for a host that keeps a copy. The first says if it did. */
bool cli_offer_net(const crease_net *net);
void cli_offer_graph(const crease_graph *graph);
void cli_offer_mesh(const crease_mesh *mesh);

/* The file that holds the commands, beside which crease-check is looked for. */
const char *cli_host_file(void);

/* Sets the run's stop flag after so many seconds, as SIGINT does. */
void cli_limit_time(double seconds);

/* Says that the work has ended, so that a stop leaves time to write the result. */
void cli_answer_stop(void);

/* For work that answers a stop at once, but may need long to write what it has found. */
void cli_allow_slow_writing(void);

/* Erases the progress line, if one is showing. */
void cli_erase_progress(void);

#endif
