/* The crease program. The build writes commands.inc from the COMMANDS of the Makefile. */
#include "cli/frame.h"

#define COMMAND(name) extern const cli_command cli_command_##name;
#include "cli/commands.inc"
#undef COMMAND

static const cli_command *const commands[] = {
#define COMMAND(name) &cli_command_##name,
#include "cli/commands.inc"
    NULL};

int main(int argc, char **argv)
{
    return cli_main("crease", commands, argc, argv);
}
