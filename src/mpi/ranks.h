/* Rank 0 reads the command line and the model, coordinates, counts like the others and reports.
 * Messages are text. Each order to count is answered, with a crease_status as the tag. */
#ifndef CREASE_MPI_RANKS_H
#define CREASE_MPI_RANKS_H

#include <crease/crease.h>

enum {
    ORDER_JOB,   /* "THREADS\n", then a board's job */
    ORDER_COUNT, /* a board's order; the reply is the answer, or the message of a failure */
    ORDER_LEAVE
};

typedef struct {
    int sender, tag;
    char *text; /* to be freed with flint_free */
} mpi_message;

/* messages.c */

void mpi_send(int rank, int tag, const char *text);

/* Takes a waiting message. If there is none, sleeps briefly and returns false: MPI's own waiting
 * spins on a core that could be counting. */
bool mpi_receive(mpi_message *message);

/* rank.c: obeys rank 0 until told to leave. */
void mpi_serve(void);

/* coordinator.c: crease_count, over all ranks. */
crease_status mpi_count(crease_counts *counts, const crease_net *net,
                        const crease_count_options *options, crease_error *err);

#endif
