/* Knuth's estimate of the size of a tree. It feeds the progress line, and never a result. */
#include "engine/split/frontier.h"

#include "base/memory.h"
#include "base/threads.h"
#include "engine/split/worker.h"

struct split_estimate {
    split_worker scout;
    crease_rng dice;
    double started, spent, reported; /* seconds */
    double total, samples;
};

split_estimate *crease_estimate_new(const split_plan *plan)
{
    split_estimate *estimate = crease_alloc(1, sizeof(split_estimate));
    crease_worker_init(&estimate->scout, plan, NULL);
    estimate->started = estimate->reported = crease_seconds();
    return estimate;
}

void crease_estimate_free(split_estimate *estimate)
{
    if (estimate)
        crease_worker_clear(&estimate->scout);
    flint_free(estimate);
}

void crease_estimate_report(split_estimate *estimate, const crease_run *run, double regions_done)
{
    double now = crease_seconds();
    if (now - estimate->reported < 0.05)
        return;
    estimate->reported = now;
    while (estimate->spent < 0.02 * (estimate->reported - estimate->started)) {
        estimate->total += crease_worker_sample(&estimate->scout, &estimate->dice);
        estimate->samples++;
        double before = now;
        now = crease_seconds();
        estimate->spent += now - before;
    }
    double share = regions_done * estimate->samples / estimate->total;
    crease_run_report(run, "regions", regions_done < 0x1p64 ? (uint64_t)regions_done : UINT64_MAX,
                      share < 0.99 ? share : 0.99);
}
