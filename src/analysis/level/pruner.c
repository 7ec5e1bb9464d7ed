/* A relaxation costs as much as several regions. So its bands are handed down the tree, and it is
 * redone only where they neither prove the sign nor show that a proof is unlikely. */
#include "analysis/level/pruner.h"

#include <math.h>
#include <string.h>

#include "analysis/relax/relax.h"
#include "base/memory.h"

/* f is taken to change sign if a band's middle passes zero by this share of its slack each way. */
#define LIKELY_SHARE 0.2

enum { SYMBOLS = 20 };

typedef struct {
    char *bands; /* for each lineage, one for each lead */
    slong capacity;
    char apart[64]; /* no two threads write to one cache line */
} stack;

struct crease_pruner {
    crease_net net; /* with the leads as its outputs */
    crease_relaxation *relaxation;
    int workers;
    stack *stacks;
};

crease_pruner *crease_pruner_new(const crease_net *net, int workers)
{
    const slong first = net->first[net->layers - 1];
    crease_pruner *pruner = crease_alloc(1, sizeof *pruner);
    crease_net_init(&pruner->net, 0);
    crease_net_prefix(&pruner->net, net, first);
    crease_net_set_outputs(&pruner->net, net->pre + first, net->neurons - first, NULL, NULL);
    pruner->relaxation = crease_relaxation_new(&pruner->net, workers, SYMBOLS);
    pruner->workers = workers;
    pruner->stacks = crease_alloc(workers, sizeof(stack));
    return pruner;
}

void crease_pruner_free(crease_pruner *pruner)
{
    if (!pruner)
        return;
    for (int w = 0; w < pruner->workers; w++)
        flint_free(pruner->stacks[w].bands);
    flint_free(pruner->stacks);
    crease_relaxation_free(pruner->relaxation);
    crease_net_clear(&pruner->net);
    flint_free(pruner);
}

/* A sole lead that is about to cut has both signs. */
static bool is_hopeless(const crease_pruner *pruner, const crease_cursor *cursor)
{
    return !pruner ||
           (pruner->net.outputs == 1 && crease_cursor_settled(cursor) == pruner->net.neurons);
}

static void take_least(crease_interval *least, double low, double high)
{
    least->low = low < least->low ? low : least->low;
    least->high = high < least->high ? high : least->high;
}

static int sign_of(crease_interval range)
{
    return (range.low > 0) - (range.high < 0);
}

static crease_band *band_at(const crease_pruner *pruner, char *bands, slong lead)
{
    return (crease_band *)(bands + (size_t)lead * crease_band_size(pruner->net.dim));
}

/* Writes the bands too, unless that is NULL. */
static int relax(crease_pruner *pruner, crease_cursor *cursor, const crease_ball *vertices,
                 slong count, char *bands)
{
    const int worker = crease_cursor_worker(cursor);
    const crease_interval *ranges =
        crease_relax_hull(pruner->relaxation, worker, vertices, count, crease_cursor_signs(cursor),
                          crease_cursor_settled(cursor));
    if (!ranges)
        return 0;
    ranges += pruner->net.neurons;
    crease_interval least = {INFINITY, INFINITY};
    for (slong k = 0; k < pruner->net.outputs; k++) {
        take_least(&least, ranges[k].low, ranges[k].high);
        if (bands)
            crease_relax_band(band_at(pruner, bands, k), pruner->relaxation, worker, k);
    }
    return sign_of(least);
}

int crease_prove_sign_repeatably(crease_pruner *pruner, crease_cursor *cursor)
{
    const crease_ball *vertices;
    slong count;
    if (is_hopeless(pruner, cursor) || !crease_cursor_region(cursor)->bounded ||
        crease_cursor_generators(&vertices, &count, cursor, CREASE_VERTICES, NULL) != CREASE_OK)
        return 0;
    return relax(pruner, cursor, vertices, count, NULL);
}

/* The node's place on the stack, with its parent's bands, or with ones that say nothing. */
static char *inherit(crease_pruner *pruner, crease_cursor *cursor)
{
    stack *own = pruner->stacks + crease_cursor_worker(cursor);
    const slong lineage = crease_cursor_lineage(cursor);
    const size_t size = (size_t)pruner->net.outputs * crease_band_size(pruner->net.dim);
    own->bands = crease_reserve(own->bands, &own->capacity, lineage + 1, size);
    char *bands = own->bands + (size_t)lineage * size;
    if (lineage > 0)
        return memcpy(bands, bands - size, size);
    for (slong k = 0; k < pruner->net.outputs; k++)
        band_at(pruner, bands, k)->slack = INFINITY;
    return bands;
}

int crease_prove_sign(crease_pruner *pruner, crease_cursor *cursor)
{
    if (is_hopeless(pruner, cursor))
        return 0;
    char *bands = inherit(pruner, cursor);
    const crease_ball *vertices;
    slong count;
    /* A node with a band lies in one that was bounded. */
    if ((isinf(band_at(pruner, bands, 0)->slack) && !crease_cursor_region(cursor)->bounded) ||
        crease_cursor_rough_vertices(&vertices, &count, cursor, NULL) != CREASE_OK)
        return 0;
    crease_interval proved = {INFINITY, INFINITY}, likely = proved;
    for (slong k = 0; k < pruner->net.outputs; k++) {
        const crease_band *band = band_at(pruner, bands, k);
        const crease_interval range = crease_band_range(band, pruner->net.dim, vertices, count);
        const double inward = (1 + LIKELY_SHARE) * band->slack;
        take_least(&proved, range.low, range.high);
        take_least(&likely, range.low + inward, range.high - inward);
    }
    if (sign_of(proved) != 0 || (likely.low < 0 && likely.high > 0))
        return sign_of(proved);
    return relax(pruner, cursor, vertices, count, bands);
}
