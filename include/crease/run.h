/* Control of a long computation. A zeroed crease_run, or NULL, means one thread and no more. */
#ifndef CREASE_RUN_H
#define CREASE_RUN_H

#include <stdbool.h>
#include <stdint.h>

#include <crease/status.h>

/* The two have one layout. */
#ifdef __cplusplus
#include <atomic>
typedef std::atomic<int> crease_stop_flag;
#else
#include <stdatomic.h>
typedef atomic_int crease_stop_flag;
#endif

CREASE_BEGIN_DECLS

#define CREASE_MAX_THREADS 1024

typedef struct {
    int threads;
    /* Once another thread or a signal handler makes this non-zero, the work ends soon, with
     * CREASE_ESTOPPED. */
    const crease_stop_flag *stop;
    /* Called often, never by two threads at once, with the number of `unit` ("regions") done and
     * an estimate of the share of the work that this is, negative when there is none. */
    void (*progress)(void *context, const char *unit, uint64_t done, double share);
    void *context;
} crease_run;

/* The number of threads to use, from 1 to CREASE_MAX_THREADS. */
int crease_run_threads(const crease_run *run);

/* Whether a stop has been requested. */
bool crease_run_stopped(const crease_run *run);

/* Passes progress on to run's callback, if it has one. */
void crease_run_report(const crease_run *run, const char *unit, uint64_t done, double share);

/* Seconds on a clock that never goes back. */
double crease_seconds(void);

CREASE_END_DECLS

#endif
