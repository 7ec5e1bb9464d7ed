/* Threads. */
#ifndef CREASE_BASE_THREADS_H
#define CREASE_BASE_THREADS_H

#include <stddef.h>

#include <crease/run.h>

/* Runs work(context, worker) for worker = 0 .. threads - 1 at once, worker 0 on the calling
 * thread, and returns when all have. If the system refuses a thread, that worker and the later
 * ones never run: hand out work on demand, not by worker number. */
void crease_in_parallel(int threads, void (*work)(void *context, int worker), void *context);

/* The same for work that may need `stack` bytes of stack; if that is much, every worker gets a new
 * thread. Returns false if none could run. */
bool crease_in_parallel_deep(int threads, size_t stack, void (*work)(void *context, int worker),
                             void *context);

#endif
