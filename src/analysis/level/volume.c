/* Volumes as sums over the regions, and over the nodes on which f keeps its sign. Every sum is
 * exact, so its order does not matter. */
#include <crease/volume.h>

#include <math.h>
#include <string.h>

#include "analysis/level/level.h"
#include "base/fail.h"
#include "base/memory.h"
#include "exact/binary.h"

enum { SETS = CREASE_ABOVE + 1 };

/* A job of this many parts, each with so short a denominator, is redone exactly unasked. */
enum { SMALL_PARTS = 5000, SHORT_BITS = 256 };

/* Bounds are summed in steps of about 2^-GRID_BITS of the box, and reported in coarser ones. */
enum { GRID_BITS = 128, REPORTED_BITS = 64 };

struct crease_volumes {
    fmpq lower[SETS], upper[SETS];
};

/* A sum of fractions, as partial sums of 2^k terms each. Adding like to like keeps the time near
 * linear in the size of the result. */
typedef struct {
    uint64_t terms;
    fmpq partial[64];
} pairwise_sum;

typedef struct {
    fmpz steps[SETS]; /* lower bounds */
    pairwise_sum sums[SETS];
    slong parts[SETS];
} tally;

typedef enum { BY_BALLS, EXACT_IF_SHORT, EXACT } method;

typedef struct {
    crease_level level;
    method method;
    fmpq_t whole;
    slong grid; /* a step is 2^grid */
    tally *tallies;
} gauge;

/* Consumes term. */
static void add_pairwise(pairwise_sum *sum, fmpq_t term)
{
    int k = 0;
    for (; sum->terms >> k & 1; k++) {
        fmpq_add(term, term, sum->partial + k);
        fmpq_zero(sum->partial + k);
    }
    fmpq_swap(sum->partial + k, term);
    sum->terms++;
}

static crease_status add_exactly(pairwise_sum *sum, const gauge *g, crease_cursor *cursor,
                                 crease_error *err)
{
    fmpq_t volume;
    fmpq_init(volume);
    crease_status status = crease_cursor_exact_volume(volume, cursor, err);
    if (g->method == EXACT_IF_SHORT && fmpz_bits(fmpq_denref(volume)) > SHORT_BITS)
        status = CREASE_ELIMIT;
    if (status == CREASE_OK)
        add_pairwise(sum, volume);
    fmpq_clear(volume);
    return status;
}

/* Adds a lower bound that falls short by at most 2^-48 of the volume, and one step. A ball whose
 * radius is within 2^-50 of its middle stays above that middle times 1 - 2^-49, however the product
 * is rounded; the test of the exponent keeps it clear of underflow. */
static crease_status add_steps(fmpz_t steps, const gauge *g, crease_cursor *cursor,
                               crease_error *err)
{
    crease_ball ball;
    crease_status status = crease_cursor_volume(&ball, cursor, err);
    if (status != CREASE_OK)
        return status;
    fmpq_t volume;
    fmpq_init(volume);
    if (ball.radius <= ball.middle * 0x1p-50 && ball.middle > 0x1p-900 && isfinite(ball.middle))
        crease_number_set_double(volume, ball.middle * (1 - 0x1p-49));
    else
        status = crease_cursor_exact_volume(volume, cursor, err);
    crease_shift(volume, -g->grid);
    fmpz_fdiv_q(fmpq_numref(volume), fmpq_numref(volume), fmpq_denref(volume));
    fmpz_add(steps, steps, fmpq_numref(volume));
    fmpq_clear(volume);
    return status;
}

static crease_status add_part(gauge *g, crease_cursor *cursor, int sign, crease_error *err)
{
    tally *own = g->tallies + crease_cursor_worker(cursor);
    const int set = CREASE_LEVEL + sign;
    crease_status status = g->method == BY_BALLS ? add_steps(own->steps + set, g, cursor, err)
                                                 : add_exactly(own->sums + set, g, cursor, err);
    own->parts[set] += status == CREASE_OK;
    return status;
}

static crease_choice enter(void *context, crease_cursor *cursor)
{
    gauge *g = context;
    int sign = crease_prove_sign_repeatably(g->level.pruner, cursor);
    return sign && add_part(g, cursor, sign, NULL) == CREASE_OK ? CREASE_SKIP : CREASE_DESCEND;
}

static crease_status leaf(void *context, crease_cursor *cursor, crease_error *err)
{
    gauge *g = context;
    return add_part(g, cursor, crease_level_sign(&g->level, crease_cursor_signs(cursor)), err);
}

/* Moves a set's sums from the tallies to `lower`, and returns its number of parts. */
static slong gather(fmpq_t lower, gauge *g, int set)
{
    slong parts = 0;
    fmpq_zero(lower);
    for (tally *own = g->tallies; own < g->tallies + g->level.workers; own++) {
        fmpz_add(fmpq_numref(lower), fmpq_numref(lower), own->steps + set);
        fmpz_clear(own->steps + set);
        parts += own->parts[set];
    }
    fmpz_fdiv_q_2exp(fmpq_numref(lower), fmpq_numref(lower), GRID_BITS - REPORTED_BITS);
    crease_shift(lower, g->grid + GRID_BITS - REPORTED_BITS);
    for (int k = 0; k < 64; k++)
        for (tally *own = g->tallies; own < g->tallies + g->level.workers; own++) {
            if (own->sums[set].terms >> k & 1)
                fmpq_add(lower, lower, own->sums[set].partial + k);
            fmpq_clear(own->sums[set].partial + k);
        }
    return parts;
}

/* Whatever is not proved to belong to a set may belong to any. But once the walk is complete, a set
 * without parts has no volume, and one with all of them has the box's. */
static crease_status measure(crease_volumes *volumes, slong *total, gauge *g, method how,
                             crease_error *err)
{
    g->method = how;
    g->tallies = crease_alloc(g->level.workers, sizeof(tally));
    crease_status status = crease_level_walk(
        &g->level, (crease_walk_options){.enter = enter, .leaf = leaf, .context = g}, err);
    slong parts[SETS];
    fmpq_t unknown;
    fmpq_init(unknown);
    fmpq_set(unknown, g->whole);
    *total = 0;
    for (int set = 0; set < SETS; set++) {
        *total += parts[set] = gather(volumes->lower + set, g, set);
        fmpq_sub(unknown, unknown, volumes->lower + set);
    }
    for (int set = 0; set < SETS; set++) {
        fmpq_add(volumes->upper + set, volumes->lower + set, unknown);
        if (status == CREASE_OK && parts[set] == 0)
            fmpq_zero(volumes->upper + set);
        if (status == CREASE_OK && parts[set] == *total)
            fmpq_set(volumes->lower + set, g->whole);
    }
    fmpq_clear(unknown);
    flint_free(g->tallies);
    return status;
}

static crease_volumes *new_volumes(void)
{
    crease_volumes *volumes = crease_alloc(1, sizeof *volumes);
    for (int set = 0; set < SETS; set++) {
        fmpq_init(volumes->lower + set);
        fmpq_init(volumes->upper + set);
    }
    return volumes;
}

static void sharpen(crease_volumes **volumes, gauge *g)
{
    crease_volumes *exact = new_volumes();
    slong parts;
    bool better = measure(exact, &parts, g, EXACT_IF_SHORT, NULL) == CREASE_OK;
    for (int set = 0; set < SETS; set++)
        better &= fmpz_bits(fmpq_denref(exact->lower + set)) <= SHORT_BITS;
    crease_volumes_free(better ? *volumes : exact);
    if (better)
        *volumes = exact;
}

static void measure_box(gauge *g)
{
    const crease_box *box = g->level.domain.box;
    fmpq_t side;
    fmpq_init(side);
    fmpq_one(g->whole);
    for (slong j = 0; j < box->dim; j++) {
        fmpq_sub(side, box->high + j, box->low + j);
        fmpq_mul(g->whole, g->whole, side);
    }
    fmpq_clear(side);
    g->grid = crease_magnitude(g->whole) - GRID_BITS;
}

crease_status crease_volumes_new(crease_volumes **volumes, const crease_net *net,
                                 const crease_level_options *options, bool exact, crease_error *err)
{
    CREASE_REQUIRE(volumes, err);
    *volumes = NULL;
    if (!options || !options->box)
        return crease_fail(err, CREASE_EINPUT, "volumes need a box, such as `box=-1:1`");
    gauge g;
    fmpq_init(g.whole);
    slong parts = 0;
    crease_status status = crease_level_init(&g.level, net, options, LEVEL_LEAD_PER_CLASS, err);
    if (status == CREASE_OK) {
        measure_box(&g);
        *volumes = new_volumes();
        status = measure(*volumes, &parts, &g, exact ? EXACT : BY_BALLS, err);
    }
    if (status == CREASE_OK && !exact && parts <= SMALL_PARTS)
        sharpen(volumes, &g);
    if (status != CREASE_OK && status != CREASE_ESTOPPED) {
        crease_volumes_free(*volumes);
        *volumes = NULL;
    }
    fmpq_clear(g.whole);
    crease_level_clear(&g.level);
    return status;
}

void crease_volumes_free(crease_volumes *volumes)
{
    for (int set = 0; volumes && set < SETS; set++) {
        fmpq_clear(volumes->lower + set);
        fmpq_clear(volumes->upper + set);
    }
    flint_free(volumes);
}

const fmpq *crease_volumes_lower(const crease_volumes *volumes, crease_level_set set)
{
    return volumes && (unsigned)set < SETS ? volumes->lower + set : NULL;
}

const fmpq *crease_volumes_upper(const crease_volumes *volumes, crease_level_set set)
{
    return volumes && (unsigned)set < SETS ? volumes->upper + set : NULL;
}
