#include "engine/simplex/flood.h"

#include "base/fail.h"
#include "base/memory.h"
#include "base/packed.h"
#include "base/table.h"
#include "base/threads.h"
#include "engine/simplex/space.h"

/* What examining a region found: its neighbours that were not in the table. */
typedef struct {
    bool examined;
    slong count, capacity;
    uint64_t *keys;
} finding;

/* The table doubles as the queue: regions from `done` on are still to be visited. */
typedef struct {
    const crease_flood *walk;
    slong neurons, room;
    crease_table table;
    bool overflowed;
    slong done, batch, distance, level_end;
    atomic_long taken;
    atomic_bool refused;
    finding *findings;
    crease_probe **probes;
} search;

static void find_neighbours(finding *found, const search *s, const crease_step *step, int8_t *signs)
{
    slong words = s->table.words;
    found->count = 0;
    found->keys = crease_reserve(found->keys, &found->capacity, step->region->degree * words,
                                 sizeof(uint64_t));
    for (slong f = 0; !s->overflowed && f < step->region->degree; f++) {
        uint64_t *key = found->keys + found->count * words;
        crease_probe_cross(signs, step->probe, f);
        crease_pack(key, signs, s->neurons);
        found->count += crease_table_find(&s->table, key) < 0;
    }
}

static void work(void *context, int worker)
{
    search *s = context;
    const crease_flood *walk = s->walk;
    if (!s->probes[worker])
        s->probes[worker] = crease_probe_new(walk->space);
    int8_t *signs = crease_alloc(s->neurons, 1);
    crease_step step = {.distance = s->distance, .worker = worker, .probe = s->probes[worker]};
    while (!crease_run_stopped(walk->run) && !atomic_load(&s->refused) &&
           (step.slot = atomic_fetch_add(&s->taken, 1)) < s->batch) {
        finding *found = s->findings + step.slot;
        step.number = s->done + step.slot;
        crease_unpack(signs, crease_table_key(&s->table, step.number), s->neurons);
        step.region = crease_probe_load_until(step.probe, signs, walk->run);
        if (!step.region)
            break;
        find_neighbours(found, s, &step, signs);
        found->examined = walk->examine(walk->context, &step);
        if (!found->examined)
            atomic_store(&s->refused, true);
    }
    flint_free(signs);
}

static void enqueue(search *s, const finding *found)
{
    for (slong k = 0; k < found->count; k++) {
        const uint64_t *key = found->keys + k * s->table.words;
        if (s->table.count < s->room)
            crease_table_insert(&s->table, key);
        else
            s->overflowed |= crease_table_find(&s->table, key) < 0;
    }
}

/* Once a region brings fewer than one new one, the rest is about a geometric series. */
static double share_done(const search *s, slong discovered)
{
    double growth = (double)discovered / (double)s->batch, total = -1;
    if (growth < 1)
        total = (double)s->done + (double)(s->table.count - s->done) / (1 - growth);
    if (s->walk->limit && (total < 0 || total > (double)s->walk->limit))
        total = (double)s->walk->limit;
    return total > 0 ? (double)s->done / total : -1;
}

/* Visits some regions of one distance, and returns whether all of them were delivered. */
static bool run_batch(search *s)
{
    const crease_flood *walk = s->walk;
    if (s->done == s->level_end) {
        s->distance++;
        s->level_end = s->table.count;
    }
    s->batch = FLINT_MIN(s->level_end - s->done, walk->batch ? walk->batch : CREASE_FLOOD_SLOTS);
    atomic_store(&s->taken, 0);
    for (slong slot = 0; slot < s->batch; slot++)
        s->findings[slot].examined = false;
    crease_in_parallel((int)FLINT_MIN(crease_run_threads(walk->run), s->batch), work, s);

    slong known = s->table.count;
    for (slong slot = 0; slot < s->batch; slot++, s->done++) {
        if (!s->findings[slot].examined || (walk->deliver && !walk->deliver(walk->context, slot)))
            return false;
        enqueue(s, s->findings + slot);
    }
    crease_run_report(walk->run, "regions", (uint64_t)s->done,
                      share_done(s, s->table.count - known));
    return true;
}

static void enqueue_start(search *s)
{
    int8_t *signs = crease_alloc(s->neurons, 1);
    uint64_t *key = crease_alloc(s->table.words, sizeof(uint64_t));
    crease_space_locate(signs, s->walk->space, s->walk->from);
    crease_pack(key, signs, s->neurons);
    crease_table_insert(&s->table, key);
    flint_free(signs);
    flint_free(key);
}

crease_status crease_flood_run(slong *visited, const crease_flood *walk, crease_error *err)
{
    int threads = crease_run_threads(walk->run);
    search s = {.walk = walk,
                .neurons = walk->space->net->neurons,
                .room = walk->limit ? FLINT_MIN(walk->limit, CREASE_MAX_TABLE) : CREASE_MAX_TABLE,
                .level_end = 1,
                .findings = crease_alloc(CREASE_FLOOD_SLOTS, sizeof(finding)),
                .probes = crease_alloc(threads, sizeof(crease_probe *))};
    crease_table_init(&s.table, crease_packed_words(s.neurons));
    enqueue_start(&s);
    bool going = true;
    while (going && s.done < s.table.count)
        going = run_batch(&s);
    *visited = s.done;

    for (int worker = 0; worker < threads; worker++)
        crease_probe_free(s.probes[worker]);
    for (slong slot = 0; slot < CREASE_FLOOD_SLOTS; slot++)
        flint_free(s.findings[slot].keys);
    flint_free(s.probes);
    flint_free(s.findings);
    crease_table_clear(&s.table);
    if (s.overflowed && s.room != walk->limit)
        return crease_fail(err, CREASE_ELIMIT, "a search cannot hold more than %d regions",
                           CREASE_MAX_TABLE);
    if (!going || s.overflowed)
        return crease_fail(err, CREASE_ESTOPPED, "stopped after %ld regions", s.done);
    return CREASE_OK;
}
