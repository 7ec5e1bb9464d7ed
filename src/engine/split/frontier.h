/* A count in progress: what has been counted, and the subtrees that remain. Threads, ranks and
 * checkpoints all exchange work in this one form. */
#ifndef CREASE_ENGINE_SPLIT_FRONTIER_H
#define CREASE_ENGINE_SPLIT_FRONTIER_H

#include <crease/engine.h>

#include "engine/split/plan.h"

/* A path from the root; see worker.h. */
typedef struct {
    uint8_t *turns;
    slong length;
} split_task;

typedef struct {
    crease_counts counts;
    split_task *tasks;
    slong count, capacity;
} split_frontier;

/* A frontier starts with nothing counted and nothing to do. */
void crease_frontier_init(split_frontier *frontier, const split_plan *plan);
void crease_frontier_clear(split_frontier *frontier);

/* Adds the whole of plan's job. */
void crease_frontier_start(split_frontier *frontier, const split_plan *plan);

/* Adds the task at a path, whose pending turns count as positive, and returns its own turns. */
uint8_t *crease_frontier_add(split_frontier *frontier, const uint8_t *path, slong length);

/* Removes a longest task; working depth first keeps the frontier small however often it is paused.
 * The caller frees its turns with flint_free. */
split_task crease_frontier_take(split_frontier *frontier);

/* The same for any one of its tasks. */
split_task crease_frontier_remove(split_frontier *frontier, const split_task *task);

/* Moves a shortest task of `from`, likely its largest, to frontier. */
void crease_frontier_steal(split_frontier *frontier, split_frontier *from);

/* Adds the counts and copies of the tasks of `from`. */
void crease_frontier_merge(split_frontier *frontier, const split_frontier *from);

/* The frontier as lines of text, which the caller frees with flint_free. */
char *crease_frontier_text(const split_frontier *frontier);

/* Adds what such a text holds. Returns false, with frontier unspecified, unless it fits plan. */
bool crease_frontier_parse(split_frontier *frontier, const split_plan *plan, const char *text);

/* estimate.c: a running estimate of the size of the whole job, from random paths. */
typedef struct split_estimate split_estimate;
split_estimate *crease_estimate_new(const split_plan *plan);
void crease_estimate_free(split_estimate *estimate);

/* Reports progress to run, if it listens. Samples more paths in a small share of the time. */
void crease_estimate_report(split_estimate *estimate, const crease_run *run, double regions_done);

/* pool.c: counts on frontier with the run of options, until it is empty or `seconds` have passed;
 * some work is done however few they are. estimate may be NULL. Fails with CREASE_ESTOPPED, after
 * which the frontier can still be resumed, or with CREASE_ELIMIT if a region has too many vertices.
 */
crease_status crease_frontier_advance(split_frontier *frontier, const split_plan *plan,
                                      const crease_count_options *options, split_estimate *estimate,
                                      double seconds, crease_error *err);

#endif
