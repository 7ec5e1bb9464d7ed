/* Running crease-hdf5 on a file in memory. Nothing here changes the state of the host process. */
#include <config.h>

#include "formats/keras/keras.h"

#include "base/fail.h"

#ifdef HAVE_HDF5

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/memory.h"
#include "formats/keras/libexec.h"

static const char program[] = "crease-hdf5";

/* The folder of the library or the program that holds this code, for free(); or NULL. In a build
 * tree, Libtool keeps those one level down. */
static char *own_folder(void)
{
    Dl_info about;
    struct link_map *object = NULL;
    bool in_library =
        dladdr1(program, &about, (void **)&object, RTLD_DL_LINKMAP) && *object->l_name;
    char *path = realpath(in_library ? object->l_name : "/proc/self/exe", NULL);
    if (!path)
        return NULL;
    *strrchr(path, '/') = 0;
    char *last = strrchr(path, '/');
    if (last && strcmp(last, "/.libs") == 0)
        *last = 0;
    return path;
}

/* Its path in the build tree, in an installed tree that may have moved, or else on PATH. */
static char *find_program(void)
{
    char *folder = own_folder(), *path = NULL;
    const char *const places[][2] = {
        {folder, ""}, {folder, "/../libexec/crease"}, {CREASE_LIBEXEC, ""}};
    for (size_t k = folder ? 0 : 2; !path && k < 3; k++) {
        path = crease_format("%s%s/%s", places[k][0], places[k][1], program);
        if (access(path, X_OK) != 0) {
            flint_free(path);
            path = NULL;
        }
    }
    free(folder);
    return path ? path : crease_format("%s", program);
}

/* Starts it with `channel` for its input and output. Returns 0 or an errno. */
static int start(pid_t *child, int channel)
{
    posix_spawn_file_actions_t actions;
    int fault = posix_spawn_file_actions_init(&actions);
    if (fault)
        return fault;
    posix_spawn_file_actions_adddup2(&actions, channel, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, channel, STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    char *arguments[] = {find_program(), NULL};
    fault = posix_spawnp(child, arguments[0], &actions, NULL, arguments, environ);
    flint_free(arguments[0]);
    posix_spawn_file_actions_destroy(&actions);
    return fault;
}

/* A socket, unlike a pipe, can be written without the risk of SIGPIPE. */
static void send_all(int channel, const crease_source *source)
{
    for (size_t done = 0; done < source->size;) {
        ssize_t sent = send(channel, source->bytes + done, source->size - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            break;
        done += (size_t)FLINT_MAX(sent, 0);
    }
    shutdown(channel, SHUT_WR);
}

/* Stops at a size that the limits keep any sound listing below. */
static unsigned char *receive_all(size_t *size, int channel)
{
    enum { BLOCK = 1 << 16 };
    unsigned char *bytes = NULL;
    slong capacity = 0;
    for (*size = 0; *size < 3 * CREASE_MAX_HDF5_BYTES;) {
        bytes = crease_reserve(bytes, &capacity, (slong)*size + BLOCK, 1);
        ssize_t got = recv(channel, bytes + *size, BLOCK, 0);
        if (got == 0 || (got < 0 && errno != EINTR))
            break;
        *size += (size_t)FLINT_MAX(got, 0);
    }
    return bytes;
}

crease_status crease_hdf5_read(crease_hdf5 *file, const crease_source *source, crease_error *err)
{
    if (source->size > CREASE_MAX_HDF5_BYTES)
        return crease_fail(err, CREASE_ELIMIT, "HDF5 data larger than the limit of %zu bytes",
                           CREASE_MAX_HDF5_BYTES);
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return crease_fail(err, CREASE_EIO, "cannot run %s: %s", program, strerror(errno));
    pid_t child = 0;
    int fault = start(&child, ends[1]);
    close(ends[1]);
    if (fault) {
        close(ends[0]);
        return crease_fail(err, CREASE_EIO, "cannot run %s/%s, which reads Keras files: %s",
                           CREASE_LIBEXEC, program, strerror(fault));
    }
    send_all(ends[0], source);
    size_t size = 0;
    unsigned char *listing = receive_all(&size, ends[0]);
    close(ends[0]);
    /* The listing tells whether it is whole, since the host may reap children itself. */
    while (waitpid(child, NULL, 0) < 0 && errno == EINTR)
        continue;
    crease_state_keep(&file->stored, listing);
    return crease_hdf5_parse(file, listing, size, err);
}

#else

crease_status crease_hdf5_read(crease_hdf5 *file, const crease_source *source, crease_error *err)
{
    (void)file;
    (void)source;
    return crease_fail(err, CREASE_EUNSUPPORTED,
                       "this build has no HDF5, which Keras files need; install it and build "
                       "again, or export the model to ONNX");
}

#endif
