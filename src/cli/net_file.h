/* -o FILE.json, for the commands that make a network. */
#ifndef CREASE_CLI_NET_FILE_H
#define CREASE_CLI_NET_FILE_H

#include "cli/cli.h"

/* Opens the file, if one was named, so that a bad path is refused before any work. The sink is
 * otherwise left without a stream. End with cli_sink_discard whatever the result. */
int cli_net_file_open(cli_sink *sink, const cli_args *args);

/* Writes net and commits the file. A sink without a stream stands for standard output. */
int cli_net_file_write(cli_sink *sink, const crease_net *net);

#endif
