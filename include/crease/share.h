/* One count shared out among processes, as crease-mpi does it. A board lends subtrees to workers
 * and takes back what they become. All that passes between them is text, which the caller carries.
 * Neither a board nor a worker may be used by two threads at once. */
#ifndef CREASE_SHARE_H
#define CREASE_SHARE_H

#include <crease/engine.h>

CREASE_BEGIN_DECLS

/* The engine that crease_count uses for this job, or CREASE_ENGINE_AUTO if it refuses the job.
 * Only the split engine's counts can be shared. options may be NULL. */
crease_engine crease_count_engine(const crease_net *net, const crease_count_options *options);

typedef struct crease_board crease_board;

/* Sets *board, to NULL on failure, for workers numbered from 0, and starts or resumes any
 * checkpoint. What options points to is borrowed. Fails as crease_count does, and with
 * CREASE_EUNSUPPORTED if the job has a visitor or is not the split engine's. */
crease_status crease_board_open(crease_board **board, const crease_net *net,
                                const crease_count_options *options, int workers,
                                crease_error *err);

/* The text for crease_counter_new, which lives as long as the board. */
const char *crease_board_job(const crease_board *board);

/* An order for an idle worker, to be freed with flint_free, or NULL if there is none for it now. */
char *crease_board_lend(crease_board *board, int worker);

/* Takes what crease_counter_obey gave that worker: its answer or, after a failure, the message. A
 * failure ends the count. Does nothing unless the worker has an order. */
void crease_board_settle(crease_board *board, int worker, crease_status status, const char *text);

/* Call this often: it heeds the stop flag, keeps the checkpoint and reports progress. Returns false
 * once no worker has an order, and none will get one. */
bool crease_board_tend(crease_board *board);

/* Replaces counts, frees board, and returns what crease_count would have. */
crease_status crease_board_close(crease_counts *counts, crease_board *board, crease_error *err);

/* A worker's side. */
typedef struct crease_counter crease_counter;

/* Sets *counter, to NULL on failure. Fails with CREASE_EINPUT unless job is a board's. */
crease_status crease_counter_new(crease_counter **counter, const char *job, crease_error *err);
void crease_counter_free(crease_counter *counter);

/* Counts for half a second at most, and sets *answer, which is freed with flint_free. There is one
 * after CREASE_ESTOPPED too, and it is NULL after any other failure. */
crease_status crease_counter_obey(char **answer, crease_counter *counter, const char *order,
                                  const crease_run *run, crease_error *err);

CREASE_END_DECLS

#endif
