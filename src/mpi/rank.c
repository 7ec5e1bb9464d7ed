/* A rank other than 0. It needs no file, and prints nothing. */
#include "mpi/ranks.h"

#include <stdlib.h>

#include "cli/frame.h"

typedef struct {
    crease_run run;
    crease_counter *counter;
    crease_status status;
    crease_error err;
} rank_state;

static void accept_job(rank_state *rank, char *text)
{
    rank->run.threads = (int)strtol(text, &text, 10);
    crease_counter_free(rank->counter);
    rank->status = crease_counter_new(&rank->counter, text + 1, &rank->err);
}

static void obey(rank_state *rank, const char *order)
{
    char *answer = NULL;
    if (rank->counter)
        rank->status = crease_counter_obey(&answer, rank->counter, order, &rank->run, &rank->err);
    mpi_send(0, (int)rank->status, answer ? answer : rank->err.message);
    flint_free(answer);
}

void mpi_serve(void)
{
    rank_state rank = {0};
    cli_watch(&rank.run, true);
    for (mpi_message order = {0}; order.tag != ORDER_LEAVE;) {
        cli_answer_stop(); /* rank 0 says when to leave */
        if (!mpi_receive(&order))
            continue;
        if (order.tag == ORDER_JOB)
            accept_job(&rank, order.text);
        else if (order.tag == ORDER_COUNT)
            obey(&rank, order.text);
        flint_free(order.text);
    }
    crease_counter_free(rank.counter);
}
