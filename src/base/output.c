/* Files written whole or not at all. */
#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/memory.h"

/* Long writes at round offsets cost a file system far less than stdio's own. */
enum { FILE_BUFFER_BYTES = 1 << 18 };

struct crease_output {
    FILE *stream;
    char *path;
    char *temporary; /* NULL when the destination is written directly */
    char *buffer;    /* of the temporary file */
    crease_output *next;
};

/* The outputs whose temporary files exist. A signal handler may take the lock, so whoever holds it
 * has signals blocked, and allocates nothing. */
static crease_output *unfinished;
static atomic_flag unfinished_lock = ATOMIC_FLAG_INIT;

static void lock(sigset_t *before)
{
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, before);
    while (atomic_flag_test_and_set(&unfinished_lock))
        poll(NULL, 0, 1);
}

static void unlock(const sigset_t *before)
{
    atomic_flag_clear(&unfinished_lock);
    pthread_sigmask(SIG_SETMASK, before, NULL);
}

void crease_abandon_outputs(void)
{
    lock(NULL);
    for (const crease_output *output = unfinished; output; output = output->next)
        unlink(output->temporary);
}

/* Not mkstemp, whose files are private whatever the umask says. */
static int open_temporary(crease_output *output)
{
    for (int attempt = 0;; attempt++) {
        char *name = crease_format("%s.%ld-%d.part", output->path, (long)getpid(), attempt);
        sigset_t signals;
        lock(&signals);
        int descriptor = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666), cause = errno;
        if (descriptor >= 0) {
            output->temporary = name;
            output->next = unfinished;
            unfinished = output;
        }
        unlock(&signals);
        if (descriptor >= 0)
            return descriptor;
        flint_free(name);
        errno = cause;
        if (cause != EEXIST)
            return -1;
    }
}

/* Moves the temporary file into place, or else removes it. Returns whether it was moved. */
static bool end_temporary(crease_output *output, bool keep)
{
    sigset_t signals;
    lock(&signals);
    keep =
        keep && fsync(fileno(output->stream)) == 0 && rename(output->temporary, output->path) == 0;
    int cause = errno;
    if (!keep)
        unlink(output->temporary);
    crease_output **link = &unfinished;
    while (*link != output)
        link = &(*link)->next;
    *link = output->next;
    unlock(&signals);
    flint_free(output->temporary);
    output->temporary = NULL;
    errno = cause;
    return keep;
}

/* The descriptor that path reaches through /dev/fd, as /dev/stdout does, or -1. Replacing or
 * opening that file anew would lose what its owner has written. */
static int descriptor_named(const char *path)
{
    enum { MAX_LINKS = 40 };
    struct stat descriptors, about;
    char at[2 * PATH_MAX], target[PATH_MAX];
    if (stat("/dev/fd", &descriptors) != 0 || snprintf(at, PATH_MAX, "%s", path) >= PATH_MAX)
        return -1;
    for (int links = 0; links < MAX_LINKS; links++) {
        ssize_t length = readlink(at, target, sizeof target - 1);
        if (length < 0)
            break;
        target[length] = 0;
        char *name = strrchr(at, '/') ? strrchr(at, '/') + 1 : at;
        int number = (int)strtol(name, NULL, 10);
        memcpy(name, ".", 2);
        if (stat(at, &about) == 0 && about.st_dev == descriptors.st_dev &&
            about.st_ino == descriptors.st_ino)
            return number;
        memcpy(target[0] == '/' ? at : name, target, (size_t)length + 1);
    }
    return -1;
}

static int open_destination(crease_output *output, const char *path)
{
    struct stat about;
    int given = descriptor_named(path);
    bool exists = stat(path, &about) == 0,
         direct = given >= 0 || (exists && !S_ISREG(about.st_mode));
    char *target = exists && !direct ? realpath(path, NULL) : NULL;
    output->path = crease_format("%s", target ? target : path);
    free(target);
    if (direct)
        return given >= 0 ? fcntl(given, F_DUPFD_CLOEXEC, 0) : open(path, O_WRONLY | O_CLOEXEC);
    int descriptor = open_temporary(output);
    if (exists && descriptor >= 0)
        fchmod(descriptor, about.st_mode & 0777);
    return descriptor;
}

static crease_status fail_to_write(crease_error *err, const char *path)
{
    return crease_fail(err, CREASE_EIO, "%s: cannot write: %s", path, strerror(errno));
}

crease_status crease_output_open(crease_output **output, const char *path, crease_error *err)
{
    if (output)
        *output = NULL;
    CREASE_REQUIRE(output && path, err);
    crease_output *opened = crease_alloc(1, sizeof *opened);
    int descriptor = open_destination(opened, path);
    opened->stream = descriptor < 0 ? NULL : fdopen(descriptor, "wb");
    if (opened->stream && opened->temporary) {
        opened->buffer = flint_malloc(FILE_BUFFER_BYTES);
        setvbuf(opened->stream, opened->buffer, _IOFBF, FILE_BUFFER_BYTES);
    }
    if (opened->stream) {
        *output = opened;
        return CREASE_OK;
    }
    crease_status status = fail_to_write(err, path);
    if (descriptor >= 0)
        close(descriptor);
    crease_output_free(opened);
    return status;
}

FILE *crease_output_stream(const crease_output *output)
{
    return output ? output->stream : NULL;
}

crease_status crease_output_commit(crease_output *output, crease_error *err)
{
    CREASE_REQUIRE(output && output->stream, err);
    bool written = fflush(output->stream) == 0 && !ferror(output->stream);
    if (output->temporary)
        written = end_temporary(output, written);
    crease_status status = written ? CREASE_OK : fail_to_write(err, output->path);
    fclose(output->stream);
    output->stream = NULL;
    return status;
}

void crease_output_free(crease_output *output)
{
    if (!output)
        return;
    if (output->temporary)
        end_temporary(output, false);
    if (output->stream)
        fclose(output->stream);
    flint_free(output->buffer);
    flint_free(output->path);
    flint_free(output);
}

static void (*read_observer)(const char *path);

void crease_on_read(void (*observer)(const char *path))
{
    read_observer = observer;
}

void crease_announce_read(const char *path)
{
    if (read_observer)
        read_observer(path);
}

bool crease_path_has_extension(const char *path, const char *extension)
{
    if (!path || !extension)
        return false;
    size_t length = strlen(path), tail = strlen(extension);
    return length >= tail && strcasecmp(path + length - tail, extension) == 0;
}
