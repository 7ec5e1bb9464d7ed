/* Threads that share a frontier. An idle one is given the shallowest side that a busy one has still
 * to walk. To pause, each hands back all its sides, so no work is lost or repeated. */
#include "engine/split/frontier.h"

#include <limits.h>
#include <pthread.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/threads.h"
#include "engine/counts.h"
#include "engine/split/worker.h"

/* Vertices handled between polls: about a tenth of a millisecond. */
enum { POLL_CREDIT = 1 << 14 };

/* The walk nests one level for each neuron that cuts or touches a cone. */
enum { STACK_PER_NEURON = 2048, MAX_STACK = 1 << 29 };

typedef struct {
    split_frontier *frontier;
    const split_plan *plan;
    const crease_count_options *options;
    split_estimate *estimate;
    double deadline, regions_before;

    pthread_mutex_t lock, report_lock;
    pthread_cond_t changed;
    int busy;
    crease_status status;
    atomic_int hungry; /* waiting threads, less the tasks that wait for them */
    int waiting;
    atomic_bool pausing;
    _Atomic uint64_t regions; /* for the progress line only */
} pool;

typedef struct {
    split_worker worker; /* first, so that poll can find the rest */
    pool *pool;
} member;

/* Call with the lock held after any change to the tasks or to the waiting threads. */
static void announce(pool *shared)
{
    atomic_store(&shared->hungry,
                 shared->waiting - (int)FLINT_MIN(shared->frontier->count, INT_MAX));
    pthread_cond_broadcast(&shared->changed);
}

/* Hands back the shallowest pending side or, if `all`, every one and the current node too. */
static void give_away(pool *shared, split_worker *worker, bool all)
{
    pthread_mutex_lock(&shared->lock);
    if (all)
        crease_frontier_add(shared->frontier, worker->path, worker->depth);
    for (slong depth = worker->fixed; depth < worker->depth; depth++) {
        if (worker->path[depth] != TURN_PENDING)
            continue;
        worker->path[depth] = TURN_POSITIVE;
        crease_frontier_add(shared->frontier, worker->path, depth + 1)[depth] = TURN_NEGATIVE;
        if (!all)
            break;
    }
    announce(shared);
    pthread_mutex_unlock(&shared->lock);
}

static void check_in(pool *shared, split_worker *worker)
{
    const crease_run *run = shared->options->run;
    uint64_t regions = crease_worker_flush(worker);
    if (shared->estimate) {
        regions += atomic_fetch_add(&shared->regions, regions);
        if (pthread_mutex_trylock(&shared->report_lock) == 0) {
            crease_estimate_report(shared->estimate, run, shared->regions_before + (double)regions);
            pthread_mutex_unlock(&shared->report_lock);
        }
    }
    if (crease_run_stopped(run) || crease_seconds() >= shared->deadline)
        atomic_store(&shared->pausing, true);
    worker->credit = POLL_CREDIT;
}

static bool poll_pool(split_worker *worker)
{
    pool *shared = ((member *)worker)->pool;
    check_in(shared, worker);
    bool pausing = atomic_load(&shared->pausing);
    if (pausing || atomic_load(&shared->hungry) > 0)
        give_away(shared, worker, pausing);
    return !pausing;
}

/* Call with the lock held. Returns false when there is nothing more to do. */
static bool await_task(pool *shared)
{
    while (!atomic_load(&shared->pausing) && shared->frontier->count == 0 && shared->busy > 0) {
        atomic_store(&shared->hungry, ++shared->waiting);
        pthread_cond_wait(&shared->changed, &shared->lock);
        shared->waiting--;
    }
    return !atomic_load(&shared->pausing) && shared->frontier->count > 0;
}

static void work(void *context, int number)
{
    pool *shared = context;
    member self = {.pool = shared};
    split_worker *worker = &self.worker;
    crease_worker_init(worker, shared->plan, shared->options->visit);
    worker->context = shared->options->context;
    worker->number = number;
    worker->poll = poll_pool;
    worker->credit = POLL_CREDIT;

    pthread_mutex_lock(&shared->lock);
    while (await_task(shared)) {
        split_task task = crease_frontier_take(shared->frontier);
        shared->busy++;
        announce(shared);
        pthread_mutex_unlock(&shared->lock);
        crease_worker_walk(worker, task.turns, task.length);
        flint_free(task.turns);
        check_in(shared, worker);
        pthread_mutex_lock(&shared->lock);
        shared->busy--;
        if (worker->status != CREASE_OK) {
            shared->status = worker->status;
            atomic_store(&shared->pausing, true);
        }
    }
    crease_counts_add(&shared->frontier->counts, &worker->counts);
    announce(shared);
    pthread_mutex_unlock(&shared->lock);
    crease_worker_clear(worker);
}

crease_status crease_frontier_advance(split_frontier *frontier, const split_plan *plan,
                                      const crease_count_options *options, split_estimate *estimate,
                                      double seconds, crease_error *err)
{
    pool shared = {.frontier = frontier,
                   .plan = plan,
                   .options = options,
                   .estimate = estimate,
                   .deadline = crease_seconds() + seconds,
                   .regions_before = fmpz_get_d(frontier->counts.regions),
                   .lock = PTHREAD_MUTEX_INITIALIZER,
                   .report_lock = PTHREAD_MUTEX_INITIALIZER,
                   .changed = PTHREAD_COND_INITIALIZER,
                   .pausing = crease_run_stopped(options->run)};
    slong stack = FLINT_MIN(plan->space.net.neurons * STACK_PER_NEURON, MAX_STACK);
    if (!crease_in_parallel_deep(crease_run_threads(options->run), (size_t)stack, work, &shared))
        return crease_fail(err, CREASE_ELIMIT, "cannot start a thread with %ld bytes of stack",
                           stack);
    if (shared.status == CREASE_ELIMIT)
        return crease_fail(err, CREASE_ELIMIT,
                           "regions need more than the split engine's limit of %d vertices; the "
                           "simplex engine has none",
                           SPLIT_MAX_PROBES);
    if (shared.status != CREASE_OK || (frontier->count > 0 && crease_run_stopped(options->run)))
        return crease_fail(err, CREASE_ESTOPPED, "stopped before the count was complete");
    return CREASE_OK;
}
