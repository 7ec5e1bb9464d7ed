/* Running out of memory without ending the interpreter. GMP and FLINT cannot go on after a failed
 * allocation, so the thread that met it never does: it sleeps for ever with what it holds, and its
 * call is reported as failed. The allocators are the process's, hence the file-level state. */
#include "python/call.h"

#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

static pthread_mutex_t running_lock = PTHREAD_MUTEX_INITIALIZER;
static python_call *running;

/* A call's workers are known by the name that they inherit from its thread. Anybody else who uses
 * GMP or FLINT in this process gets their usual abort. */
static void on_out_of_memory(void)
{
    char name[16] = "";
    prctl(PR_GET_NAME, name);
    pthread_mutex_lock(&running_lock);
    python_call *call = running;
    while (call && strcmp(call->thread_name, name) != 0)
        call = call->next_running;
    if (!call)
        abort();
    call->stop = 1;
    python_announce(call, PYTHON_OUT_OF_MEMORY);
    pthread_mutex_unlock(&running_lock);
    for (;;)
        pause();
}

typedef struct {
    void *(*allocate)(size_t);
    void *(*reallocate)(void *, size_t, size_t);
    void (*release)(void *, size_t);
} gmp_allocator;

static void lock_running(void)
{
    pthread_mutex_lock(&running_lock);
}

static void unlock_running(void)
{
    pthread_mutex_unlock(&running_lock);
}

/* crease's allocators and GMP's default ones are both malloc's, so either frees the other's blocks.
 * Those that another package has installed, as Sage does, stay. */
__attribute__((constructor)) static void install(void)
{
    gmp_allocator found, usual;
    mp_get_memory_functions(&found.allocate, &found.reallocate, &found.release);
    mp_set_memory_functions(NULL, NULL, NULL);
    mp_get_memory_functions(&usual.allocate, &usual.reallocate, &usual.release);
    crease_on_out_of_memory(on_out_of_memory);
    if (found.allocate != usual.allocate)
        mp_set_memory_functions(found.allocate, found.reallocate, found.release);
    pthread_atfork(lock_running, unlock_running, unlock_running);
}

void python_watch_memory(python_call *call)
{
    static unsigned serial;
    lock_running();
    snprintf(call->thread_name, sizeof call->thread_name, "crease-%x", serial++);
    call->next_running = running;
    running = call;
    unlock_running();
    prctl(PR_SET_NAME, call->thread_name);
}

void python_forget_memory(python_call *call)
{
    lock_running();
    python_call **link = &running;
    while (*link != call)
        link = &(*link)->next_running;
    *link = call->next_running;
    unlock_running();
}
