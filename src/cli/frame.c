/* From argv to a command's exit status. */
#include "cli/frame.h"

#include <errno.h>
#include <sched.h>
#include <string.h>

static const cli_command *find_command(const cli_command *const *commands, const char *name)
{
    while (*commands && strcmp((*commands)->name, name) != 0)
        commands++;
    return *commands;
}

/* Options may come before the command, so its place is the first word that names a command and is
 * not the value of one of that command's options. Returns 0 if there is none. */
static int command_place(const cli_command *const *commands, int argc, char **argv)
{
    for (int at = 1; at < argc; at++) {
        const cli_command *command = find_command(commands, argv[at]);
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

static int read_threads(cli_args *args)
{
    cpu_set_t cores;
    long threads = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
    int status = cli_integer(&threads, args, "threads", 1, CREASE_MAX_THREADS);
    args->run.threads = (int)threads;
    return status;
}

/* A command that has a --time-limit of its own gives it its own meaning. */
static int read_time_limit(const cli_args *args)
{
    double seconds = 0;
    for (int i = 0; i < args->setting_count; i++) {
        if (args->settings[i].option != cli_time_options)
            continue;
        if (cli_seconds(&seconds, args, "time-limit") != CLI_DONE)
            return CLI_BAD;
        cli_limit_time(seconds);
    }
    return CLI_DONE;
}

static int run_with_report(cli_args *args)
{
    const char *path = args->command->common & CLI_REPORT ? cli_value(args, "output") : NULL;
    args->json = cli_value(args, "json") || (path && crease_path_has_extension(path, ".json"));
    if (!path || strcmp(path, "-") == 0)
        return args->command->run(args);

    cli_sink sink;
    if (cli_sink_open(&sink, path) != CLI_DONE)
        return CLI_BAD;
    args->out = sink.stream;
    args->report = &sink;
    int status = args->command->run(args);
    if (status != CLI_BAD && sink.stream && cli_sink_commit(&sink) != CLI_DONE)
        status = CLI_BAD;
    cli_sink_discard(&sink);
    args->report = NULL;
    return status;
}

static int run_command(const cli_command *command, int count, char **words)
{
    cli_args args = {.command = command, .out = stdout};
    cli_spell_for(command);
    int status = cli_parse(&args, count, words);
    if (status == CLI_DONE)
        status = read_threads(&args);
    bool stoppable = command->common & CLI_STOPPABLE;
    cli_watch(&args.run, stoppable);
    if (stoppable)
        cli_show_progress(&args.run);
    cli_guard_inputs(&args);
    if (status == CLI_DONE)
        status = read_time_limit(&args);
    if (status == CLI_DONE)
        status = run_with_report(&args);
    cli_answer_stop();
    cli_erase_progress();
    cli_forget_files();
    cli_args_clear(&args);
    return status;
}

static int dispatch(const char *program, const cli_command *const *commands, int argc, char **argv)
{
    int place = command_place(commands, argc, argv);
    const cli_command *command = place ? find_command(commands, argv[place]) : NULL;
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
