#include "report/referee.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/memory.h"

#define CHECKER "crease-check"

typedef struct {
    pid_t child;
    FILE *output;
} referee;

static crease_status start(referee *self, int input, const crease_study_options *options,
                           crease_error *err)
{
    self->output = tmpfile();
    if (!self->output)
        return crease_fail(err, CREASE_EIO,
                           "cannot make a temporary file for " CHECKER "'s report");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(self->output), STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    char *words[] = {crease_format("%s", options->checker ? options->checker : CHECKER), "-",
                     "--json", NULL};
    int failure = posix_spawnp(&self->child, words[0], &actions, NULL, words, environ);
    posix_spawn_file_actions_destroy(&actions);
    flint_free(words[0]);
    if (!failure)
        return CREASE_OK;
    fclose(self->output);
    return crease_fail(err, CREASE_EIO, "cannot run %s: %s",
                       options->checker ? options->checker : CHECKER " from PATH",
                       strerror(failure));
}

/* Returns the child's wait status. A stop is passed on, since a signal may reach only us. */
static int await(pid_t child, const crease_run *run)
{
    int status = -1;
    for (useconds_t pause = 500; waitpid(child, &status, WNOHANG) == 0;
         pause = FLINT_MIN(2 * pause, 50000)) {
        if (crease_run_stopped(run))
            kill(child, SIGTERM);
        usleep(pause);
    }
    return status;
}

static crease_status finish(json_t **report, referee *self, const crease_run *run,
                            crease_error *err)
{
    int ended = await(self->child, run);
    rewind(self->output);
    *report = json_loadf(self->output, 0, NULL);
    fclose(self->output);
    if (*report && WIFEXITED(ended) && WEXITSTATUS(ended) <= 1) /* accepted or rejected */
        return CREASE_OK;
    return crease_run_stopped(run)
               ? crease_fail(err, CREASE_ESTOPPED, "stopped")
               : crease_fail(err, CREASE_EIO, CHECKER " ended without a verdict");
}

crease_status crease_referee_file(json_t **report, FILE *certificate,
                                  const crease_study_options *options, crease_error *err)
{
    referee self = {0};
    *report = NULL;
    lseek(fileno(certificate), 0, SEEK_SET);
    crease_status status = start(&self, fileno(certificate), options, err);
    return status == CREASE_OK ? finish(report, &self, options->run, err) : status;
}

/* A checker that rejects reads no further. A socket, unlike a pipe, then raises no SIGPIPE. */
static ssize_t send_all(void *socket, const char *bytes, size_t size)
{
    size_t sent = 0;
    while (sent < size) {
        ssize_t more = send(*(int *)socket, bytes + sent, size - sent, MSG_NOSIGNAL);
        if (more < 0 && errno != EINTR)
            break;
        sent += more > 0 ? (size_t)more : 0;
    }
    return (ssize_t)sent;
}

crease_status crease_referee_stream(json_t **report, crease_certificate_writer *write,
                                    void *context, const crease_study_options *options,
                                    crease_error *err)
{
    int ends[2];
    *report = NULL;
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return crease_fail(err, CREASE_EIO, "cannot connect to " CHECKER ": %s", strerror(errno));
    referee self = {0};
    crease_status status = start(&self, ends[0], options, err);
    close(ends[0]);
    if (status != CREASE_OK) {
        close(ends[1]);
        return status;
    }
    FILE *stream =
        crease_allocated(fopencookie(ends + 1, "w", (cookie_io_functions_t){.write = send_all}));
    status = write(stream, context, err);
    fclose(stream);
    close(ends[1]);
    /* If the checker left early, it is the one to say why. */
    const bool is_decided = status != CREASE_OK && status != CREASE_EIO;
    crease_status verdict = finish(report, &self, options->run, is_decided ? NULL : err);
    return is_decided ? status : verdict;
}
