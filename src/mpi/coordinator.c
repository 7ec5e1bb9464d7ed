/* Rank 0. Its main thread does all the talking, while another counts like any rank. */
#include "mpi/ranks.h"

#include <pthread.h>
#include <stdlib.h>
#include <time.h>

#include <mpi.h>

#include "base/memory.h"
#include "base/threads.h"
#include "cli/cli.h"
#include "engine/counts.h"
#include "mpi/board.h"

typedef struct {
    mpi_board board;
    pthread_mutex_t lock;
    const crease_count_options *options;
} coordinator;

static bool has_result(crease_status status)
{
    return status == CREASE_OK || status == CREASE_ESTOPPED;
}

static void count_here(coordinator *self)
{
    mpi_board *board = &self->board;
    pthread_mutex_lock(&self->lock);
    while (!mpi_board_done(board)) {
        double seconds = 0;
        split_frontier mine;
        crease_frontier_init(&mine, &board->job->plan);
        bool lent = mpi_board_lend(board, 0, &seconds);
        crease_frontier_merge(&mine, board->loans);
        pthread_mutex_unlock(&self->lock);
        crease_error err;
        crease_status status = CREASE_OK;
        if (lent)
            status = crease_frontier_advance(&mine, &board->job->plan, self->options, NULL, seconds,
                                             &err);
        else
            nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
        pthread_mutex_lock(&self->lock);
        if (lent)
            mpi_board_settle(board, 0, has_result(status) ? &mine : NULL);
        mpi_board_halt(board, status, err.message);
        crease_frontier_clear(&mine);
    }
    pthread_mutex_unlock(&self->lock);
}

static void send_orders(mpi_board *board)
{
    for (int rank = 1; rank < board->ranks; rank++) {
        double seconds = 0;
        if (!mpi_board_lend(board, rank, &seconds))
            continue;
        char *loan = crease_frontier_text(board->loans + rank);
        char *order = crease_format("%g\n%s", seconds, loan);
        mpi_send(rank, ORDER_COUNT, order);
        flint_free(order);
        flint_free(loan);
    }
}

static void take_answer(mpi_board *board, const mpi_message *answer)
{
    crease_status status = (crease_status)answer->tag;
    split_frontier result;
    crease_frontier_init(&result, &board->job->plan);
    if (has_result(status) && !crease_frontier_parse(&result, &board->job->plan, answer->text))
        status = CREASE_EINPUT;
    mpi_board_settle(board, answer->sender, has_result(status) ? &result : NULL);
    mpi_board_halt(board, status, answer->text);
    crease_frontier_clear(&result);
}

static void talk(coordinator *self)
{
    mpi_board *board = &self->board;
    const crease_count_options *options = self->options;
    double saved = crease_seconds();
    for (bool done = false; !done;) {
        mpi_message answer;
        bool answered = mpi_receive(&answer);
        pthread_mutex_lock(&self->lock);
        if (answered) {
            take_answer(board, &answer);
            flint_free(answer.text);
        }
        /* A launcher that asks us to stop may not wait for the other ranks' answers. */
        bool stopping = board->status == CREASE_OK && crease_run_stopped(options->run);
        if (stopping)
            mpi_board_halt(board, CREASE_ESTOPPED, "stopped before the count was complete");
        send_orders(board);
        done = mpi_board_done(board);
        if (done || stopping || crease_seconds() - saved > options->checkpoint_seconds) {
            mpi_board_save(board);
            saved = crease_seconds();
        }
        double regions = fmpz_get_d(board->job->frontier.counts.regions);
        pthread_mutex_unlock(&self->lock);
        if (board->job->estimate)
            crease_estimate_report(board->job->estimate, options->run, regions);
    }
}

static void talk_or_count(void *context, int worker)
{
    (worker == 0 ? talk : count_here)(context);
}

static crease_status send_job(int ranks, const crease_net *net, const crease_count_options *options,
                              crease_error *err)
{
    char *order = NULL, *box = options->box ? crease_box_text(options->box) : crease_format("all");
    size_t size = 0;
    FILE *stream = open_memstream(&order, &size);
    fprintf(stream, "%d %d %s\n", crease_run_threads(options->run), options->cells, box);
    crease_status status = crease_net_write_json(stream, net, err);
    fclose(stream);
    for (int rank = 1; rank < ranks && status == CREASE_OK; rank++)
        mpi_send(rank, ORDER_JOB, order);
    free(order);
    flint_free(box);
    return status;
}

crease_status mpi_count(crease_counts *counts, const crease_net *net,
                        const crease_count_options *options, crease_error *err)
{
    int ranks = 1;
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    bool simplex = crease_count_uses_simplex(net, options);
    if (simplex && ranks > 1 && !options->checkpoint)
        cli_message("the simplex engine runs on rank 0 alone");
    if (simplex || ranks == 1)
        return crease_count(counts, net, options, err);

    split_job job;
    crease_status status = crease_job_open(&job, net, options, err);
    if (status == CREASE_OK)
        status = send_job(ranks, net, options, err);
    if (status == CREASE_OK) {
        coordinator self = {.lock = PTHREAD_MUTEX_INITIALIZER, .options = options};
        mpi_board_init(&self.board, &job, ranks, FLINT_MIN(options->checkpoint_seconds, 0.5), err);
        crease_in_parallel(2, talk_or_count, &self);
        status = self.board.status;
        mpi_board_clear(&self.board);
    }
    crease_counts_reset(counts, job.frontier.counts.cell_count);
    crease_counts_add(counts, &job.frontier.counts);
    counts->complete = status == CREASE_OK;
    crease_job_close(&job);
    return status;
}
