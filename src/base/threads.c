#include "base/threads.h"

#include <pthread.h>
#include <time.h>

#include "base/memory.h"

typedef struct {
    pthread_t thread;
    void (*work)(void *context, int worker);
    void *context;
    int worker;
} launch;

static void *run_worker(void *argument)
{
    const launch *self = argument;
    self->work(self->context, self->worker);
    flint_cleanup();
    return NULL;
}

bool crease_in_parallel_deep(int threads, size_t stack, void (*work)(void *context, int worker),
                             void *context)
{
    const size_t ordinary_stack = (size_t)1 << 21;
    const int on_caller = stack <= ordinary_stack;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    if (!on_caller)
        pthread_attr_setstacksize(&attributes, stack + 2 * ordinary_stack);
    launch *launches = crease_alloc(threads, sizeof(launch));
    int started = on_caller;
    for (; started < threads; started++) {
        launch *next = launches + started;
        *next = (launch){.work = work, .context = context, .worker = started};
        if (pthread_create(&next->thread, &attributes, run_worker, next) != 0)
            break;
    }
    if (on_caller)
        work(context, 0);
    for (int i = on_caller; i < started; i++)
        pthread_join(launches[i].thread, NULL);
    flint_free(launches);
    pthread_attr_destroy(&attributes);
    return started > 0;
}

void crease_in_parallel(int threads, void (*work)(void *context, int worker), void *context)
{
    crease_in_parallel_deep(threads, 0, work, context);
}

double crease_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

int crease_run_threads(const crease_run *run)
{
    return run && run->threads > 1 ? FLINT_MIN(run->threads, CREASE_MAX_THREADS) : 1;
}

bool crease_run_stopped(const crease_run *run)
{
    return run && run->stop && atomic_load_explicit(run->stop, memory_order_relaxed);
}

void crease_run_report(const crease_run *run, const char *unit, uint64_t done, double share)
{
    if (run && run->progress)
        run->progress(run->context, unit, done, share);
}
