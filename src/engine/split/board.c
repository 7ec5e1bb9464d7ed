/* Who holds which subtrees. The job's frontier has all the counts and the spare tasks. A loan has
 * the tasks that a worker held when it last answered, so the two together are always a checkpoint.
 *
 * A job's text is "CELLS BOX\n" and the network as JSON. An order is "MILLISECONDS\n" and a
 * frontier, and its answer is a frontier. */
#include <crease/share.h>

#include <stdlib.h>

#include "base/fail.h"
#include "base/memory.h"
#include "engine/counts.h"
#include "engine/split/job.h"
#include "network/domain.h"

struct crease_board {
    crease_domain domain;
    crease_count_options options; /* on the free inputs */
    split_job job;
    char *job_text;
    int workers, working;
    bool *is_working;
    split_frontier *loans;
    double saved_at;
    crease_status status;
    crease_error err;
};

crease_engine crease_count_engine(const crease_net *net, const crease_count_options *options)
{
    crease_count_options own = options ? *options : (crease_count_options){0};
    crease_domain domain;
    crease_engine engine = CREASE_ENGINE_AUTO;
    if (crease_domain_init(&domain, net, own.box, NULL) == CREASE_OK &&
        (unsigned)own.engine <= CREASE_ENGINE_SIMPLEX) {
        own.box = domain.box;
        engine = crease_count_uses_simplex(domain.net, &own) ? CREASE_ENGINE_SIMPLEX
                                                             : CREASE_ENGINE_SPLIT;
    }
    crease_domain_clear(&domain);
    return engine;
}

static crease_status describe_job(crease_board *board, crease_error *err)
{
    char *box = crease_box_text(board->domain.box);
    size_t size = 0;
    FILE *stream = crease_allocated(open_memstream(&board->job_text, &size));
    fprintf(stream, "%d %s\n", board->options.cells, box);
    crease_status status = crease_net_write_json(stream, board->domain.net, err);
    fclose(stream);
    flint_free(box);
    return status;
}

static void free_board(crease_board *board)
{
    for (int worker = 0; worker < board->workers; worker++)
        crease_frontier_clear(board->loans + worker);
    flint_free(board->loans);
    flint_free(board->is_working);
    free(board->job_text);
    crease_job_close(&board->job);
    crease_domain_clear(&board->domain);
    flint_free(board);
}

crease_status crease_board_open(crease_board **board, const crease_net *net,
                                const crease_count_options *options, int workers, crease_error *err)
{
    CREASE_REQUIRE(board, err);
    *board = NULL;
    CREASE_REQUIRE(workers > 0, err);
    crease_board *made = crease_alloc(1, sizeof *made);
    made->options = options ? *options : made->options;
    crease_status status = crease_domain_init(&made->domain, net, made->options.box, err);
    if (status == CREASE_OK &&
        (made->options.visit || crease_count_engine(net, options) != CREASE_ENGINE_SPLIT))
        status = crease_fail(err, CREASE_EUNSUPPORTED,
                             "only a plain count by the split engine can be shared");
    if (status != CREASE_OK) {
        crease_domain_clear(&made->domain);
        flint_free(made);
        return status;
    }
    made->options.box = made->domain.box;
    status = crease_job_open(&made->job, made->domain.net, &made->options, err);
    if (status == CREASE_OK)
        status = describe_job(made, err);
    if (status != CREASE_OK) {
        free_board(made);
        return status;
    }
    made->workers = workers;
    made->is_working = crease_alloc(workers, sizeof(bool));
    made->loans = crease_alloc(workers, sizeof(split_frontier));
    for (int worker = 0; worker < workers; worker++)
        crease_frontier_init(made->loans + worker, &made->job.plan);
    made->saved_at = crease_seconds();
    *board = made;
    return CREASE_OK;
}

const char *crease_board_job(const crease_board *board)
{
    return board ? board->job_text : NULL;
}

static bool has_worker(const crease_board *board, int worker)
{
    return board && worker >= 0 && worker < board->workers;
}

/* A worker answers soon while spare tasks are short, since its answer is where they come from. */
char *crease_board_lend(crease_board *board, int worker)
{
    if (!has_worker(board, worker) || board->status != CREASE_OK || board->is_working[worker])
        return NULL;
    split_frontier *spare = &board->job.frontier, *loan = board->loans + worker;
    if (loan->count + spare->count == 0)
        return NULL;
    for (slong share = loan->count ? 0 : 1 + spare->count / (2 * (slong)board->workers); share > 0;
         share--)
        crease_frontier_steal(loan, spare);
    double seconds = FLINT_MIN(board->job.interval, spare->count < board->workers ? 0.02 : 0.5);
    board->is_working[worker] = true;
    board->working++;
    char *tasks = crease_frontier_text(loan);
    char *order = crease_format("%d\n%s", (int)(1000 * seconds), tasks);
    flint_free(tasks);
    return order;
}

/* Records why the work must end. An error outranks a stop. */
static void halt(crease_board *board, crease_status status, const char *message)
{
    if (status != CREASE_OK && (board->status == CREASE_OK || board->status == CREASE_ESTOPPED))
        board->status = crease_fail(&board->err, status, "%s", message);
}

static const char stopped[] = "stopped before the count was complete";

/* Returns false, leaving the loan as it was, unless answer is a frontier. */
static bool replace_loan(crease_board *board, split_frontier *loan, const char *answer)
{
    split_frontier result, *spare = &board->job.frontier;
    crease_frontier_init(&result, &board->job.plan);
    bool valid = answer && crease_frontier_parse(&result, &board->job.plan, answer);
    crease_frontier_clear(valid ? loan : &result);
    if (valid) {
        *loan = result;
        crease_counts_add(&spare->counts, &loan->counts);
        crease_counts_reset(&loan->counts, spare->counts.cell_count);
    }
    return valid;
}

void crease_board_settle(crease_board *board, int worker, crease_status status, const char *text)
{
    if (!has_worker(board, worker) || !board->is_working[worker])
        return;
    split_frontier *spare = &board->job.frontier, *loan = board->loans + worker;
    if (status != CREASE_OK && status != CREASE_ESTOPPED)
        halt(board, status, text ? text : "a worker failed");
    else if (!replace_loan(board, loan, text))
        halt(board, CREASE_EINPUT, "a worker's answer does not fit the count");
    else
        halt(board, status, stopped);
    for (slong surplus = loan->count / 2; surplus > 0 && spare->count < 2 * (slong)board->workers;
         surplus--)
        crease_frontier_steal(spare, loan);
    board->is_working[worker] = false;
    board->working--;
}

static slong tasks_left(const crease_board *board)
{
    slong tasks = board->job.frontier.count;
    for (int worker = 0; worker < board->workers; worker++)
        tasks += board->loans[worker].count;
    return tasks;
}

static void save(crease_board *board)
{
    split_frontier whole;
    crease_frontier_init(&whole, &board->job.plan);
    crease_frontier_merge(&whole, &board->job.frontier);
    for (int worker = 0; worker < board->workers; worker++)
        crease_frontier_merge(&whole, board->loans + worker);
    crease_error err = {""};
    crease_status status = crease_job_save(&board->job, &whole, &err);
    halt(board, status, err.message);
    if (board->status == CREASE_OK)
        board->err = err;
    crease_frontier_clear(&whole);
    board->saved_at = crease_seconds();
}

bool crease_board_tend(crease_board *board)
{
    if (!board)
        return false;
    /* A launcher that asks for a stop may not wait for the workers' answers. */
    bool stopping = board->status == CREASE_OK && crease_run_stopped(board->options.run);
    if (stopping)
        halt(board, CREASE_ESTOPPED, stopped);
    bool done = board->working == 0 && (board->status != CREASE_OK || tasks_left(board) == 0);
    if (board->job.checkpoint &&
        (done || stopping || crease_seconds() - board->saved_at > board->job.interval))
        save(board);
    if (board->job.estimate)
        crease_estimate_report(board->job.estimate, board->options.run,
                               fmpz_get_d(board->job.frontier.counts.regions));
    return !done;
}

crease_status crease_board_close(crease_counts *counts, crease_board *board, crease_error *err)
{
    CREASE_REQUIRE(board, err);
    if (tasks_left(board) > 0)
        halt(board, CREASE_ESTOPPED, stopped);
    crease_status status = board->status;
    if (counts) {
        crease_counts_reset(counts, board->job.frontier.counts.cell_count);
        crease_counts_add(counts, &board->job.frontier.counts);
        counts->complete = status == CREASE_OK;
    }
    if (err)
        *err = board->err;
    free_board(board);
    return status;
}
