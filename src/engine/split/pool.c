/* Threads that share a frontier. An idle one is given the shallowest side that a busy one has still
 * to walk. To pause, each hands back all its sides, so no work is lost or repeated.
 *
 * When records are to be delivered in order, a thread takes the earliest task, and hands all its
 * sides back once it has made a parcel's worth. The threads so stay close together. */
#include "engine/split/pool.h"

#include <limits.h>
#include <pthread.h>

#include <flint/fmpz_vec.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/threads.h"
#include "engine/counts.h"
#include "engine/split/outbox.h"
#include "engine/split/trace.h"

/* Vertices handled between polls: about a tenth of a millisecond. */
enum { POLL_CREDIT = 1 << 14 };

/* The walk nests one level for each neuron that cuts or touches a cone. */
enum { STACK_PER_NEURON = 2048, MAX_STACK = 1 << 29 };

/* A thread runs ahead by about one parcel for each level of the tree. */
enum { PARCELS_PER_THREAD = 16 };

typedef struct {
    split_frontier *frontier;
    const split_plan *plan;
    const crease_run *run;
    split_estimate *estimate;
    double deadline, regions_before;
    const crease_walk_options *consumer; /* NULL for a count */
    crease_scene *scene;                 /* for a walk that shows its cones */
    const crease_tree_goal *goal;        /* for one that writes a certificate */
    int threads;
    bool ordered; /* records go through the outbox */

    pthread_mutex_t lock, report_lock;
    pthread_cond_t changed;
    int busy;
    crease_status status;
    crease_error err;
    bool skipped;
    atomic_int hungry; /* waiting threads, less the tasks that wait for them */
    int waiting;
    atomic_bool pausing;
    _Atomic uint64_t regions; /* for the progress line only */

    split_task *running; /* per thread; without turns if it has none */
    split_outbox outbox;
    bool delivering;
} pool;

typedef struct {
    split_worker worker; /* first, so that poll can find the rest */
    crease_cursor cursor;
    split_trace trace;
    pool *pool;
    split_task *task;
    size_t posted; /* bytes, in this task */
} member;

/* Call one of these with the lock held after any change to the tasks or to the waiting threads. */
static void note_hunger(pool *shared)
{
    atomic_store(&shared->hungry,
                 shared->waiting - (int)FLINT_MIN(shared->frontier->count, INT_MAX));
}

static void announce(pool *shared)
{
    note_hunger(shared);
    pthread_cond_broadcast(&shared->changed);
}

/* Call with the lock held. The first failure is the one that is reported. */
static void note_failure(pool *shared, crease_status status, const crease_error *err)
{
    if (status == CREASE_OK || shared->status != CREASE_OK)
        return;
    shared->status = status;
    shared->err = *err;
    atomic_store(&shared->pausing, true);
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

static const split_task *earliest(const split_task *tasks, slong count, const split_task *found)
{
    for (const split_task *task = tasks; task < tasks + count; task++)
        if (task->turns && (!found || crease_task_precedes(task, found)))
            found = task;
    return found;
}

static const split_task *earliest_waiting(const pool *shared)
{
    return earliest(shared->frontier->tasks, shared->frontier->count, NULL);
}

/* Call with the lock held. Delivers what no unfinished task precedes, unless another thread is
 * doing so. */
static void drain_outbox(pool *shared, crease_error *err)
{
    crease_parcel parcel;
    while (
        !shared->delivering && shared->status == CREASE_OK && shared->outbox.count > 0 &&
        crease_outbox_take(&parcel, &shared->outbox,
                           earliest(shared->running, shared->threads, earliest_waiting(shared)))) {
        shared->delivering = true;
        pthread_mutex_unlock(&shared->lock);
        crease_status status = crease_parcel_deliver(&parcel, shared->consumer, err);
        flint_free(parcel.words);
        pthread_mutex_lock(&shared->lock);
        shared->delivering = false;
        note_failure(shared, status, err);
        announce(shared);
    }
}

static void send_records(member *self)
{
    pool *shared = self->pool;
    crease_parcel *parcel = shared->goal ? crease_trace_parcel(&self->trace) : &self->cursor.parcel;
    crease_error *err = &self->worker.err;
    if (parcel->length == 0 || self->worker.status != CREASE_OK)
        return;
    if (!shared->ordered) {
        self->worker.status = crease_parcel_deliver(parcel, shared->consumer, err);
        return;
    }
    self->posted += crease_parcel_bytes(parcel);
    pthread_mutex_lock(&shared->lock);
    crease_outbox_post(&shared->outbox, self->task, parcel);
    drain_outbox(shared, err);
    pthread_mutex_unlock(&shared->lock);
}

static void report_progress(pool *shared, uint64_t regions)
{
    regions += atomic_fetch_add(&shared->regions, regions);
    if (pthread_mutex_trylock(&shared->report_lock) != 0)
        return;
    if (shared->estimate)
        crease_estimate_report(shared->estimate, shared->run,
                               shared->regions_before + (double)regions);
    else
        crease_run_report(shared->run, "regions", regions, -1);
    pthread_mutex_unlock(&shared->report_lock);
}

static void check_in(member *self)
{
    pool *shared = self->pool;
    uint64_t regions = crease_worker_flush(&self->worker);
    if (shared->estimate || (shared->consumer && shared->run && shared->run->progress))
        report_progress(shared, regions);
    send_records(self);
    if (self->worker.status != CREASE_OK || crease_run_stopped(shared->run) ||
        crease_seconds() >= shared->deadline)
        atomic_store(&shared->pausing, true);
    self->worker.credit = POLL_CREDIT;
}

static bool poll_pool(split_worker *worker)
{
    member *self = (member *)worker;
    check_in(self);
    bool leaving = atomic_load(&self->pool->pausing) || self->posted >= SPLIT_PARCEL_BYTES;
    if (leaving || atomic_load(&self->pool->hungry) > 0)
        give_away(self->pool, worker, leaving);
    return !leaving;
}

/* With a full outbox, only the task that all its records wait for may start. */
static bool may_start(const pool *shared)
{
    if (shared->frontier->count == 0)
        return false;
    if (shared->outbox.bytes <= (size_t)shared->threads * PARCELS_PER_THREAD * SPLIT_PARCEL_BYTES)
        return true;
    const split_task *next = earliest_waiting(shared);
    return !shared->delivering && earliest(shared->running, shared->threads, next) == next;
}

/* Call with the lock held. Returns false when there is nothing more to do. */
static bool await_task(pool *shared)
{
    while (!atomic_load(&shared->pausing) && !may_start(shared) && shared->busy > 0) {
        shared->waiting++;
        note_hunger(shared);
        pthread_cond_wait(&shared->changed, &shared->lock);
        shared->waiting--;
    }
    return !atomic_load(&shared->pausing) && shared->frontier->count > 0;
}

/* Call with the lock held. */
static void do_task(member *self)
{
    pool *shared = self->pool;
    split_frontier *frontier = shared->frontier;
    *self->task = shared->ordered ? crease_frontier_remove(frontier, earliest_waiting(shared))
                                  : crease_frontier_take(frontier);
    self->posted = 0;
    shared->busy++;
    announce(shared);
    pthread_mutex_unlock(&shared->lock);
    crease_worker_walk(&self->worker, self->task->turns, self->task->length);
    check_in(self);
    pthread_mutex_lock(&shared->lock);
    note_failure(shared, self->worker.status, &self->worker.err);
    flint_free(self->task->turns);
    self->task->turns = NULL;
    drain_outbox(shared, &self->worker.err);
    shared->busy--;
}

static void work(void *context, int number)
{
    pool *shared = context;
    member self = {.pool = shared, .task = shared->running + number};
    split_worker *worker = &self.worker;
    if (shared->scene)
        crease_cursor_init(&self.cursor, shared->scene, number,
                           crease_split_guide(&shared->plan->space), worker);
    crease_worker_init(worker, shared->plan, shared->scene ? &self.cursor : NULL);
    if (shared->goal)
        crease_trace_init(&self.trace, worker, shared->goal, shared->run);
    worker->consumer = shared->consumer;
    worker->poll = poll_pool;
    worker->credit = POLL_CREDIT;

    pthread_mutex_lock(&shared->lock);
    worker->counts.generic &= shared->frontier->counts.generic; /* which spares the checks */
    while (await_task(shared))
        do_task(&self);
    crease_counts_add(&shared->frontier->counts, &worker->counts);
    shared->skipped |= worker->skipped;
    announce(shared);
    pthread_mutex_unlock(&shared->lock);
    crease_worker_clear(worker);
    if (shared->scene)
        crease_cursor_clear(&self.cursor);
    if (shared->goal)
        crease_trace_clear(&self.trace);
}

static crease_status run_pool(pool *shared, crease_error *err)
{
    shared->threads = crease_run_threads(shared->run);
    shared->ordered = shared->threads > 1 && shared->consumer && shared->consumer->deliver;
    shared->regions_before = fmpz_get_d(shared->frontier->counts.regions);
    shared->lock = shared->report_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    shared->changed = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
    shared->running = crease_alloc(shared->threads, sizeof(split_task));
    atomic_store(&shared->pausing, crease_run_stopped(shared->run));
    slong stack = FLINT_MIN(shared->plan->space.net.neurons * STACK_PER_NEURON, MAX_STACK);
    bool ran = crease_in_parallel_deep(shared->threads, (size_t)stack, work, shared);
    crease_outbox_clear(&shared->outbox);
    flint_free(shared->running);
    if (!ran)
        return crease_fail(err, CREASE_ELIMIT, "cannot start a thread with %ld bytes of stack",
                           stack);
    if (shared->status != CREASE_OK)
        return crease_fail(err, shared->status, "%s",
                           *shared->err.message ? shared->err.message
                                                : "a callback ended the walk");
    if (shared->frontier->count > 0 && crease_run_stopped(shared->run))
        return crease_fail(err, CREASE_ESTOPPED, "stopped before the count was complete");
    return CREASE_OK;
}

crease_status crease_frontier_advance(split_frontier *frontier, const split_plan *plan,
                                      const crease_count_options *options, split_estimate *estimate,
                                      double seconds, crease_error *err)
{
    pool shared = {.frontier = frontier,
                   .plan = plan,
                   .run = options->run,
                   .estimate = estimate,
                   .deadline = crease_seconds() + seconds};
    return run_pool(&shared, err);
}

crease_status crease_split_walk(crease_counts *counts, crease_scene *scene,
                                const crease_walk_options *options, crease_error *err)
{
    split_plan plan;
    crease_status status =
        crease_plan_init(&plan, scene->domain.net, scene->domain.box, options->cells, err);
    if (status == CREASE_OK) {
        split_frontier frontier;
        crease_frontier_init(&frontier, &plan);
        crease_frontier_start(&frontier, &plan);
        frontier.counts.generic = counts != NULL;
        bool estimated = options->run && options->run->progress && !options->enter;
        pool shared = {.frontier = &frontier,
                       .plan = &plan,
                       .run = options->run,
                       .estimate = estimated ? crease_estimate_new(&plan) : NULL,
                       .deadline = INFINITY,
                       .consumer = options,
                       .scene = scene};
        status = run_pool(&shared, err);
        if (counts) {
            crease_counts_add(counts, &frontier.counts);
            counts->complete = status == CREASE_OK && !shared.skipped;
        }
        crease_estimate_free(shared.estimate);
        crease_frontier_clear(&frontier);
    }
    crease_plan_clear(&plan);
    return status;
}

crease_status crease_split_trace(fmpz *leaves, const crease_tree_goal *goal,
                                 const crease_walk_options *options, crease_error *err)
{
    split_plan plan;
    crease_status status = crease_plan_init_for_trace(&plan, goal->net, goal->box, err);
    if (status == CREASE_OK && !crease_trace_fits(&plan.space, goal))
        status = CREASE_EUNSUPPORTED;
    if (status == CREASE_OK) {
        split_frontier frontier;
        crease_frontier_init(&frontier, &plan);
        crease_frontier_start(&frontier, &plan);
        pool shared = {.frontier = &frontier,
                       .plan = &plan,
                       .run = options->run,
                       .deadline = INFINITY,
                       .consumer = options,
                       .goal = goal};
        status = run_pool(&shared, err);
        _fmpz_vec_add(leaves, leaves, frontier.counts.cells, frontier.counts.cell_count);
        crease_frontier_clear(&frontier);
    }
    crease_plan_clear(&plan);
    return status;
}
