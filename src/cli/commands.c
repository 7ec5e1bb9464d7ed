/* The build writes commands.inc from the COMMANDS of the Makefile. */
#include "cli/frame.h"

#define COMMAND(name) extern const cli_command cli_command_##name;
#include "cli/commands.inc"
#undef COMMAND

const cli_command *const cli_commands[] = {
#define COMMAND(name) &cli_command_##name,
#include "cli/commands.inc"
    NULL};
