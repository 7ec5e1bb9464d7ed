/* How evenly a count would divide over 1,000 ranks. Cuts the tree of splits at a depth, counts the
 * regions of each subtree, and hands the subtrees in order to whichever rank has least so far.
 * Real ranks also cut their subtrees further on demand, which this leaves out. */
#include <stdlib.h>

#include <crease/read.h>

#include "engine/split/frontier.h"
#include "engine/split/worker.h"

enum { RANKS = 1000 };

typedef struct {
    split_worker worker; /* first, so that cut_here can find the rest */
    split_frontier subtrees;
    slong depth;
} cutter;

static bool cut_here(split_worker *worker)
{
    cutter *self = (cutter *)worker;
    if (worker->depth < self->depth)
        return true;
    crease_frontier_add(&self->subtrees, worker->path, worker->depth);
    return false;
}

static void report(const split_plan *plan, slong depth)
{
    cutter self = {.depth = depth};
    split_worker *worker = &self.worker;
    crease_frontier_init(&self.subtrees, plan);
    crease_worker_init(worker, plan, NULL);
    worker->poll = cut_here;
    worker->credit = -1;
    crease_worker_walk(worker, NULL, 0);
    /* A region that is finished above the cut is a subtree of one, and these spread evenly. */
    uint64_t above = crease_worker_flush(worker), total = above, largest = 0, busiest = 0;
    uint64_t load[RANKS];
    for (int rank = 0; rank < RANKS; rank++)
        load[rank] = (above + (uint64_t)rank) / RANKS;
    for (slong t = 0; t < self.subtrees.count; t++) {
        worker->credit = WORD_MAX;
        crease_worker_walk(worker, self.subtrees.tasks[t].turns, self.subtrees.tasks[t].length);
        uint64_t size = crease_worker_flush(worker), *idlest = load;
        for (int rank = 1; rank < RANKS; rank++)
            idlest = load[rank] < *idlest ? load + rank : idlest;
        *idlest += size;
        total += size;
        largest = FLINT_MAX(largest, size);
        busiest = FLINT_MAX(busiest, *idlest);
    }
    printf("%6ld %9ld %12.0f %10.0f %9.1f%%\n", depth, self.subtrees.count + (slong)above,
           (double)total, (double)largest, 100 * (double)total / RANKS / (double)busiest);
    crease_worker_clear(worker);
    crease_frontier_clear(&self.subtrees);
}

int main(int argc, char **argv)
{
    crease_net net;
    split_plan plan;
    crease_error err = {"usage: subtrees MODEL DEPTH..."};
    crease_net_init(&net, 0);
    if (argc < 3 || crease_net_read(&net, argv[1], NULL, &err) != CREASE_OK ||
        crease_plan_init(&plan, &net, NULL, false, &err) != CREASE_OK) {
        fprintf(stderr, "%s\n", err.message);
        return 2;
    }
    printf(" depth  subtrees      regions    largest efficiency\n");
    for (int at = 2; at < argc; at++)
        report(&plan, strtol(argv[at], NULL, 10));
    crease_plan_clear(&plan);
    crease_net_clear(&net);
    return 0;
}
