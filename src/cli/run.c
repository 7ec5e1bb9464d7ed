/* Running one command, under the options that all have. */
#include "cli/frame.h"

#include <sched.h>
#include <string.h>

const cli_command *cli_find_command(const cli_command *const *commands, const char *name)
{
    while (*commands && strcmp((*commands)->name, name) != 0)
        commands++;
    return *commands;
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

int cli_run(cli_args *args, int count, char **words)
{
    args->out = args->console;
    int status = cli_parse(args, count, words);
    if (status == CLI_DONE)
        status = read_threads(args);
    cli_guard_inputs(args);
    if (status == CLI_DONE)
        status = read_time_limit(args);
    if (status == CLI_DONE)
        status = run_with_report(args);
    cli_answer_stop();
    cli_erase_progress();
    cli_forget_files();
    cli_args_clear(args);
    return status;
}
