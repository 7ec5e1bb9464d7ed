/* From argv to a command's exit status. */
#include "cli/frame.h"

#include <errno.h>
#include <string.h>

/* Options may come before the command, so its place is the first word that names a command and is
 * not the value of one of that command's options. Returns 0 if there is none. */
static int command_place(const cli_command *const *commands, int argc, char **argv)
{
    for (int at = 1; at < argc; at++) {
        const cli_command *command = cli_find_command(commands, argv[at]);
        if (command && !(at > 1 && cli_takes_next_word(command, argv[at - 1])))
            return at;
        if (argv[at][0] != '-' && (at == 1 || argv[at - 1][0] != '-') &&
            strcmp(argv[at], "help") != 0)
            break;
    }
    return 0;
}

static bool asks_for_help(int argc, char **argv)
{
    for (int at = 1; at < argc && strcmp(argv[at], "--") != 0; at++)
        if (strcmp(argv[at], "--help") == 0 || strcmp(argv[at], "-h") == 0)
            return true;
    return argc > 1 && strcmp(argv[1], "help") == 0;
}

static int run_command(const cli_command *command, int count, char **words)
{
    cli_args args = {.command = command, .console = stdout};
    bool stoppable = command->common & CLI_STOPPABLE;
    cli_spell_for(command);
    crease_on_read(cli_observe_read);
    cli_watch(&args.run, stoppable);
    if (stoppable)
        cli_show_progress(&args.run);
    return cli_run(&args, count, words);
}

static int dispatch(const char *program, const cli_command *const *commands, int argc, char **argv)
{
    int place = command_place(commands, argc, argv);
    const cli_command *command = place ? cli_find_command(commands, argv[place]) : NULL;
    if (argc == 2 && strcmp(argv[1], "--version") == 0) {
        printf("%s %s\n", program, crease_version());
    } else if (argc == 2 && strcmp(argv[1], "--man") == 0) {
        cli_help_man_page(program, commands);
    } else if (asks_for_help(argc, argv)) {
        if (command)
            cli_help_command(program, command);
        else
            cli_help_program(program, commands);
    } else if (command) {
        memmove(argv + 2, argv + 1, (size_t)(place - 1) * sizeof(char *));
        return run_command(command, argc - 2, argv + 2);
    } else {
        return argc > 1 ? cli_fail("\"%s\" is not a command; see %s --help", argv[1], program)
                        : cli_fail("no command given; see %s --help", program);
    }
    return CLI_DONE;
}

int cli_main(const char *program, const cli_command *const *commands, int argc, char **argv)
{
    int status = dispatch(program, commands, argc, argv);
    if ((fflush(stdout) != 0 || ferror(stdout)) && status != CLI_BAD)
        status = cli_fail("cannot write to standard output: %s", strerror(errno));
    flint_cleanup();
    return status;
}
