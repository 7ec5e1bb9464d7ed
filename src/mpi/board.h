/* Who holds which subtrees. The job's frontier has all the counts and the spare tasks. A loan has
 * the tasks that a rank held when it last answered, so the two together are always a checkpoint. */
#ifndef CREASE_MPI_BOARD_H
#define CREASE_MPI_BOARD_H

#include "engine/split/job.h"

typedef struct {
    split_job *job;
    int ranks;
    int working; /* ranks that have not answered yet */
    bool *is_working;
    split_frontier *loans;
    double longest_turn; /* seconds */
    crease_status status;
    crease_error *err;
} mpi_board;

void mpi_board_init(mpi_board *board, split_job *job, int ranks, double longest_turn,
                    crease_error *err);
void mpi_board_clear(mpi_board *board);

/* Sets an idle rank working on board->loans[rank] for *seconds. Returns false if there is nothing
 * for it now. */
bool mpi_board_lend(mpi_board *board, int rank, double *seconds);

/* Takes back what a rank's loan has become, or with NULL leaves it as it was. */
void mpi_board_settle(mpi_board *board, int rank, const split_frontier *result);

/* Records why the work must end. An error outranks a stop. */
void mpi_board_halt(mpi_board *board, crease_status status, const char *message);

/* Whether no rank works, and none will. */
bool mpi_board_done(const mpi_board *board);

/* Writes the job's checkpoint, and halts if that fails. */
void mpi_board_save(mpi_board *board);

#endif
