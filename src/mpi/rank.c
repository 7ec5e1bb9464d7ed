/* A rank other than 0. It needs no file, and prints nothing. */
#include "mpi/ranks.h"

#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "cli/frame.h"
#include "engine/split/frontier.h"
#include "formats/native.h"

typedef struct {
    crease_run run;
    split_plan plan;
    bool planned;
    crease_status status;
    crease_error err;
} rank_state;

static void accept_job(rank_state *rank, char *text)
{
    char *json = strchr(text, '\n');
    *json++ = 0;
    rank->run.threads = (int)strtol(text, &text, 10);
    bool cells = strtol(text, &text, 10) != 0, boxed = strcmp(text, " all") != 0;
    crease_net net;
    crease_net_init(&net, 0);
    crease_source source = {"rank 0", (unsigned char *)json, strlen(json)};
    rank->status = crease_read_native(&net, &source, &rank->err);
    crease_box box;
    crease_box_init(&box, net.dim);
    if (rank->status == CREASE_OK && boxed)
        rank->status = crease_box_parse(&box, text, &rank->err);
    rank->planned = rank->status == CREASE_OK;
    if (rank->planned)
        rank->status = crease_plan_init(&rank->plan, &net, boxed ? &box : NULL, cells, &rank->err);
    crease_box_clear(&box);
    crease_net_clear(&net);
}

static void count_for_a_while(rank_state *rank, char *text)
{
    double seconds = strtod(text, &text);
    split_frontier frontier;
    crease_frontier_init(&frontier, &rank->plan);
    if (rank->status == CREASE_OK && !crease_frontier_parse(&frontier, &rank->plan, text + 1))
        rank->status = crease_fail(&rank->err, CREASE_EINPUT, "the ranks run different releases");
    if (rank->status == CREASE_OK)
        rank->status = crease_frontier_advance(&frontier, &rank->plan,
                                               &(crease_count_options){.run = &rank->run}, NULL,
                                               seconds, &rank->err);
    char *answer = rank->status == CREASE_OK || rank->status == CREASE_ESTOPPED
                       ? crease_frontier_text(&frontier)
                       : crease_format("%s", rank->err.message);
    mpi_send(0, (int)rank->status, answer);
    flint_free(answer);
    crease_frontier_clear(&frontier);
}

void mpi_serve(void)
{
    rank_state rank = {0};
    cli_watch(&rank.run, true);
    for (mpi_message order = {0}; order.tag != ORDER_LEAVE;) {
        if (!mpi_receive(&order))
            continue;
        if (order.tag == ORDER_JOB)
            accept_job(&rank, order.text);
        else if (order.tag == ORDER_COUNT)
            count_for_a_while(&rank, order.text);
        flint_free(order.text);
    }
    if (rank.planned)
        crease_plan_clear(&rank.plan);
}
