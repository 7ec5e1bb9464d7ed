#include "mpi/board.h"

#include "base/fail.h"
#include "base/memory.h"
#include "engine/counts.h"

void mpi_board_init(mpi_board *board, split_job *job, int ranks, double longest_turn,
                    crease_error *err)
{
    *board = (mpi_board){.job = job,
                         .ranks = ranks,
                         .is_working = crease_alloc(ranks, sizeof(bool)),
                         .loans = crease_alloc(ranks, sizeof(split_frontier)),
                         .longest_turn = longest_turn,
                         .err = err};
    for (int rank = 0; rank < ranks; rank++)
        crease_frontier_init(board->loans + rank, &job->plan);
}

void mpi_board_clear(mpi_board *board)
{
    for (int rank = 0; rank < board->ranks; rank++)
        crease_frontier_clear(board->loans + rank);
    flint_free(board->loans);
    flint_free(board->is_working);
}

/* A rank answers soon while spare tasks are short, since its answer is where they come from. */
bool mpi_board_lend(mpi_board *board, int rank, double *seconds)
{
    split_frontier *spare = &board->job->frontier, *loan = board->loans + rank;
    if (board->status != CREASE_OK || board->is_working[rank] || loan->count + spare->count == 0)
        return false;
    for (slong share = loan->count ? 0 : 1 + spare->count / (2 * board->ranks); share > 0; share--)
        crease_frontier_steal(loan, spare);
    *seconds =
        spare->count < board->ranks ? FLINT_MIN(board->longest_turn, 0.02) : board->longest_turn;
    board->is_working[rank] = true;
    board->working++;
    return true;
}

void mpi_board_settle(mpi_board *board, int rank, const split_frontier *result)
{
    split_frontier *spare = &board->job->frontier, *loan = board->loans + rank;
    if (result) {
        crease_frontier_clear(loan);
        crease_frontier_init(loan, &board->job->plan);
        crease_frontier_merge(loan, result);
        crease_counts_add(&spare->counts, &loan->counts);
        crease_counts_reset(&loan->counts, spare->counts.cell_count);
    }
    for (slong surplus = loan->count / 2; surplus > 0 && spare->count < 2 * board->ranks; surplus--)
        crease_frontier_steal(spare, loan);
    board->is_working[rank] = false;
    board->working--;
}

void mpi_board_halt(mpi_board *board, crease_status status, const char *message)
{
    if (status != CREASE_OK && (board->status == CREASE_OK || board->status == CREASE_ESTOPPED))
        board->status = crease_fail(board->err, status, "%s", message);
}

bool mpi_board_done(const mpi_board *board)
{
    if (board->working > 0)
        return false;
    slong tasks = board->job->frontier.count;
    for (int rank = 0; rank < board->ranks; rank++)
        tasks += board->loans[rank].count;
    return tasks == 0 || board->status != CREASE_OK;
}

void mpi_board_save(mpi_board *board)
{
    if (!board->job->checkpoint)
        return;
    split_frontier whole;
    crease_frontier_init(&whole, &board->job->plan);
    crease_frontier_merge(&whole, &board->job->frontier);
    for (int rank = 0; rank < board->ranks; rank++)
        crease_frontier_merge(&whole, board->loans + rank);
    crease_error err;
    mpi_board_halt(board, crease_job_save(board->job, &whole, &err), err.message);
    crease_frontier_clear(&whole);
}
