/* Rank 0. Its main thread does all the talking, while another counts like any rank. */
#include "mpi/ranks.h"

#include <pthread.h>
#include <time.h>

#include <mpi.h>

#include "cli/cli.h"

typedef struct {
    pthread_mutex_t lock; /* of board and going */
    crease_board *board;
    bool going;
    crease_counter *counter;
    const crease_run *run;
} coordinator;

static void *count_here(void *context)
{
    coordinator *self = context;
    pthread_mutex_lock(&self->lock);
    while (self->going) {
        char *order = crease_board_lend(self->board, 0), *answer = NULL;
        pthread_mutex_unlock(&self->lock);
        crease_error err = {""};
        crease_status status = CREASE_OK;
        if (order)
            status = crease_counter_obey(&answer, self->counter, order, self->run, &err);
        else
            nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
        pthread_mutex_lock(&self->lock);
        if (order)
            crease_board_settle(self->board, 0, status, answer ? answer : err.message);
        flint_free(order);
        flint_free(answer);
    }
    pthread_mutex_unlock(&self->lock);
    flint_cleanup();
    return NULL;
}

static void talk(coordinator *self, int ranks)
{
    while (self->going) {
        mpi_message answer;
        bool answered = mpi_receive(&answer);
        pthread_mutex_lock(&self->lock);
        if (answered) {
            crease_board_settle(self->board, answer.sender, (crease_status)answer.tag, answer.text);
            flint_free(answer.text);
        }
        self->going = crease_board_tend(self->board);
        for (int rank = 1; rank < ranks; rank++) {
            char *order = crease_board_lend(self->board, rank);
            if (order)
                mpi_send(rank, ORDER_COUNT, order);
            flint_free(order);
        }
        pthread_mutex_unlock(&self->lock);
    }
}

/* If rank 0 cannot count, the others do it all. */
static void coordinate(crease_board *board, int ranks, const crease_run *run)
{
    char *job = crease_format("%d\n%s", crease_run_threads(run), crease_board_job(board));
    for (int rank = 1; rank < ranks; rank++)
        mpi_send(rank, ORDER_JOB, job);
    flint_free(job);
    coordinator self = {
        .lock = PTHREAD_MUTEX_INITIALIZER, .board = board, .going = true, .run = run};
    pthread_t thread;
    bool counting = crease_counter_new(&self.counter, crease_board_job(board), NULL) == CREASE_OK &&
                    pthread_create(&thread, NULL, count_here, &self) == 0;
    talk(&self, ranks);
    if (counting)
        pthread_join(thread, NULL);
    crease_counter_free(self.counter);
}

crease_status mpi_count(crease_counts *counts, const crease_net *net,
                        const crease_count_options *options, crease_error *err)
{
    int ranks = 1;
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    crease_engine engine = crease_count_engine(net, options);
    if (engine == CREASE_ENGINE_SIMPLEX && ranks > 1 && !options->checkpoint)
        cli_message("the simplex engine runs on rank 0 alone");
    if (engine != CREASE_ENGINE_SPLIT || ranks == 1)
        return crease_count(counts, net, options, err);

    crease_board *board = NULL;
    crease_status status = crease_board_open(&board, net, options, ranks, err);
    if (status != CREASE_OK)
        return status;
    coordinate(board, ranks, options->run);
    return crease_board_close(counts, board, err);
}
