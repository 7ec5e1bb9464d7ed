/* The files that a command writes, none of which may be one that it reads. Reading is observed with
 * no context, hence the state for each thread. */
#include "cli/frame.h"

#include <libgen.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A file under any of its names. One that does not exist yet is a name in a folder. */
typedef struct {
    dev_t device;
    ino_t inode;
    char *name; /* "" if the file exists */
    char *path;
    bool written;
} file_use;

static _Thread_local file_use *uses;
static _Thread_local slong use_count, use_capacity;
static _Thread_local bool guarding, read_an_output;

/* Returns false for what holds nothing to lose, such as a pipe. */
static bool identify(file_use *use, const char *path)
{
    struct stat about;
    char *folder = crease_format("%s", path), *name = crease_format("%s", path);
    bool exists = stat(path, &about) == 0;
    bool known = exists ? S_ISREG(about.st_mode) : stat(dirname(folder), &about) == 0;
    if (known)
        *use = (file_use){.device = about.st_dev,
                          .inode = about.st_ino,
                          .name = crease_format("%s", exists ? "" : basename(name)),
                          .path = crease_format("%s", path)};
    flint_free(folder);
    flint_free(name);
    return known;
}

/* Records a use, and returns false after a message if it clashes with an earlier one. */
static bool claim(const char *path, bool written)
{
    file_use use;
    if (!identify(&use, path))
        return true;
    use.written = written;
    bool clash = false;
    for (const file_use *other = uses; !clash && other < uses + use_count; other++) {
        clash = (written || other->written) && other->device == use.device &&
                other->inode == use.inode && strcmp(other->name, use.name) == 0;
        if (clash && written && other->written)
            cli_message("%s and %s are the same file; name another for one", other->path, path);
        else if (clash)
            cli_message("%s: the output would replace the input %s; name another file",
                        written ? path : other->path, written ? other->path : path);
    }
    uses = crease_reserve(uses, &use_capacity, use_count + 1, sizeof(file_use));
    uses[use_count++] = use;
    return !clash;
}

void cli_observe_read(const char *path)
{
    read_an_output |= guarding && !claim(path, false);
}

bool cli_read_an_output(void)
{
    return read_an_output;
}

void cli_guard_inputs(const cli_args *args)
{
    static const char *const naming_inputs[] = {"checkpoint", "points", "labels", "slice", "start",
                                                "box",        "around", "at",     "from",  "to"};
    for (int i = 0; i < args->operand_count; i++)
        claim(args->operands[i], false);
    for (size_t i = 0; i < sizeof naming_inputs / sizeof naming_inputs[0]; i++)
        if (cli_value(args, naming_inputs[i]))
            claim(cli_value(args, naming_inputs[i]), false);
    guarding = true;
}

static void forget(file_use *use)
{
    flint_free(use->name);
    flint_free(use->path);
    *use = uses[--use_count];
}

void cli_forget_files(void)
{
    guarding = read_an_output = false;
    while (use_count > 0)
        forget(uses);
    flint_free(uses);
    uses = NULL;
    use_capacity = 0;
}

static bool is_file(const char *path, const struct stat *file)
{
    struct stat about;
    return stat(path, &about) == 0 && about.st_dev == file->st_dev && about.st_ino == file->st_ino;
}

/* A device such as /dev/null is simply written to, even if standard output leads there too. */
bool cli_is_standard_output(const char *path)
{
    struct stat output;
    return !path || strcmp(path, "-") == 0 ||
           (fstat(STDOUT_FILENO, &output) == 0 && is_file(path, &output) &&
            !S_ISCHR(output.st_mode));
}

int cli_sink_open(cli_sink *sink, const char *path)
{
    *sink = (cli_sink){.path = path};
    crease_error err;
    if (!claim(path, true) ||
        cli_check(crease_output_open(&sink->output, path, &err), &err) != CLI_DONE)
        return CLI_BAD;
    sink->stream = crease_output_stream(sink->output);
    return CLI_DONE;
}

int cli_sink_commit(cli_sink *sink)
{
    crease_error err;
    fflush(stdout); /* which the sink may lead to as well */
    int status =
        read_an_output ? CLI_BAD : cli_check(crease_output_commit(sink->output, &err), &err);
    cli_sink_discard(sink);
    return status;
}

void cli_sink_discard(cli_sink *sink)
{
    for (slong i = 0; sink->output && i < use_count; i++)
        if (uses[i].written && strcmp(uses[i].path, sink->path) == 0)
            forget(uses + i--); /* its inode may become another file's */
    crease_output_free(sink->output);
    *sink = (cli_sink){0};
}
