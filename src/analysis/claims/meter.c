/* Each region has a fixed price, so whether their sum passes a limit does not depend on their
 * order. How often an engine falls back on integers does depend on the machine. In its place, a
 * sample of the regions, chosen by their signs, is tested for being too thin for doubles. */
#include "analysis/claims/meter.h"

#include <math.h>

#include <crease/walk.h>

#include "analysis/claims/forward.h"
#include "analysis/graph/capped.h"
#include "base/fail.h"
#include "base/memory.h"
#include "base/rng.h"
#include "cell/cursor.h"
#include "engine/counts.h"

enum {
    SET_UP_STEPS = 1000,     /* for each weight, before a walk starts */
    SAMPLED_VERTICES = 4096, /* about one region is tested for every so many vertices */
    LONGEST_GAP = 64,        /* in regions, between tests */
    SMALL_DIM = 5,           /* up to here, no region is too large to finish */
    LARGE_NODE = 4096        /* vertices */
};

/* A region is thin if doubles leave a sign open this near its centre, relatively. */
#define THIN 0x1p-44

typedef struct {
    crease_forward forward;
    crease_ball *centre;
} tester;

typedef struct {
    const crease_net *net;
    bool simplex;
    double weights, limbs, cut_dim;
    crease_allowance allowed;
    tester *testers; /* per thread */
    atomic_long regions, steps, thin_regions;
} meter;

slong crease_cut_dim(const crease_net *net)
{
    slong readers = 0;
    for (slong i = 0; i < net->neurons; i++)
        readers += net->pre[i].length > 0 && net->pre[i].signal[0] < net->dim;
    return FLINT_MIN(net->dim, readers);
}

/* The split engine finds faces from the generators, which too many inputs rule out. */
crease_engine crease_engine_for_faces(const crease_net *net)
{
    return net->dim > CREASE_MAX_LINE_DIM ? CREASE_ENGINE_SIMPLEX : CREASE_ENGINE_AUTO;
}

slong crease_set_up_steps(const crease_net *net, slong layer)
{
    slong weights = 0;
    for (slong i = net->first[layer]; i < net->neurons; i++)
        weights += net->pre[i].length + 1;
    return SET_UP_STEPS * weights;
}

/* Counts the weights, and estimates the length of the last layer's integers. */
static void measure_net(meter *m)
{
    const crease_net *net = m->net;
    for (slong l = 0; l < net->layers; l++) {
        flint_bitcnt_t bits = 0;
        for (const crease_form *form = net->pre + net->first[l];
             form < net->pre + net->first[l + 1]; form++) {
            m->weights += (double)form->length + 1;
            for (slong k = 0; k < form->length; k++)
                bits = FLINT_MAX(bits, fmpq_height_bits(form->weight + k));
        }
        m->limbs += (double)bits / FLINT_BITS;
    }
    m->cut_dim = (double)crease_cut_dim(net);
}

/* Returns whether the walk may go on. */
static bool charge(meter *m, double steps)
{
    slong whole = (slong)fmin(steps, 0x1p50);
    return atomic_fetch_add(&m->steps, whole) + whole <= m->allowed.steps;
}

/* Every vertex meets some neurons, and edges are sought among pairs. */
static double split_steps(const meter *m, double vertices)
{
    return vertices * (60 + (double)m->net->neurons / 8 + vertices / 16);
}

/* Every vertex is solved for, and meets every neuron. */
static double integer_steps(const meter *m, double vertices)
{
    double size = m->cut_dim + 1;
    return vertices * (10 * (double)m->net->neurons * m->limbs + 125 * size * size);
}

/* Exact rows, a linear program for each facet, and more where facets outnumber the dimensions. */
static double simplex_steps(const meter *m, double degree)
{
    double dim = (double)m->net->dim, excess = fmax(0, degree - m->cut_dim);
    return 10 * m->weights * fmin(dim, 64) + 500 * (degree + 1) * (dim + (double)m->net->neurons) +
           300 * excess * excess * excess * excess;
}

static bool is_thin(meter *m, crease_cursor *cursor)
{
    tester *t = m->testers + crease_cursor_worker(cursor);
    slong dim = m->net->dim;
    crease_hull hull;
    if (crease_hull_read(&hull, cursor, dim, NULL) != CREASE_OK)
        return false;
    if (!t->centre) {
        t->centre = crease_alloc(dim, sizeof(crease_ball));
        crease_forward_init(&t->forward, m->net);
    }
    crease_hull_point(t->centre, &hull, NULL, hull.vertex_count + hull.ray_count);
    double size = 0;
    for (slong j = 0; j < dim; j++)
        size = fmax(size, fabs(t->centre[j].middle));
    for (slong j = 0; j < dim; j++)
        t->centre[j].radius += THIN * (1 + size);
    return !crease_forward_rough(&t->forward, t->centre, NULL);
}

static uint64_t hash_signs(const int8_t *signs, slong neurons)
{
    uint64_t hash = 0, word = 0;
    for (slong i = 0; i < neurons; i++) {
        word = word << 1 | (signs[i] > 0);
        if (i % 64 == 63)
            hash = crease_mix(hash ^ word);
    }
    return crease_mix(hash + word + 1);
}

static double region_steps(meter *m, crease_cursor *cursor)
{
    if (m->simplex)
        return simplex_steps(m, (double)crease_cursor_region(cursor)->degree);
    slong vertices = cursor_size(cursor);
    slong gap = FLINT_MIN(LONGEST_GAP, SAMPLED_VERTICES / (vertices + 1) + 1);
    double steps = split_steps(m, (double)vertices);
    if (hash_signs(crease_cursor_signs(cursor), m->net->neurons) % (ulong)gap == 0 &&
        is_thin(m, cursor)) {
        m->thin_regions += gap;
        steps += (double)gap * integer_steps(m, (double)vertices);
    }
    return steps;
}

static crease_status pay_for_region(void *context, crease_cursor *cursor, crease_error *err)
{
    meter *m = context;
    (void)err;
    return ++m->regions <= m->allowed.regions && charge(m, region_steps(m, cursor)) ? CREASE_OK
                                                                                    : CREASE_ELIMIT;
}

/* In many dimensions the way to the first region can be longer than any allowance. */
static crease_choice pay_for_large_node(void *context, crease_cursor *cursor)
{
    double vertices = (double)cursor_size(cursor);
    return vertices < LARGE_NODE || charge(context, split_steps(context, vertices)) ? CREASE_DESCEND
                                                                                    : CREASE_STOP;
}

static crease_bill make_bill(const meter *m, const crease_counts *counts)
{
    double thin = fmin(1, (double)m->thin_regions / (double)m->regions);
    double in_doubles = 400 + (double)(30 * m->net->dim + 10 * m->net->neurons) + m->weights / 2;
    double in_integers = 4000 + m->weights * (15 + m->limbs * (m->cut_dim + 1));
    double program = 500 * (double)(m->net->dim + m->net->neurons);
    bool by_programs = m->simplex || crease_engine_for_faces(m->net) == CREASE_ENGINE_SIMPLEX;
    bool settle = counts->generic && !by_programs;
    return (crease_bill){.steps = m->steps,
                         .cell_steps = in_doubles + (settle ? thin : 1) * in_integers +
                                       (by_programs ? program : 0),
                         .tally_steps = 10 + (m->simplex ? program : 0),
                         .doubles_may_settle = settle};
}

static crease_status walk_metered(crease_counts *counts, meter *m,
                                  const crease_count_options *options, crease_error *err)
{
    int threads = crease_run_threads(options->run);
    m->testers = crease_alloc(threads, sizeof(tester));
    crease_walk_options walk = {.box = options->box,
                                .run = options->run,
                                .cells = options->cells,
                                .enter = m->cut_dim > SMALL_DIM ? pay_for_large_node : NULL,
                                .leaf = pay_for_region,
                                .context = m};
    crease_status status = crease_walk(counts, m->net, &walk, err);
    for (tester *t = m->testers; t < m->testers + threads; t++) {
        if (t->centre)
            crease_forward_clear(&t->forward);
        flint_free(t->centre);
    }
    flint_free(m->testers);
    return status;
}

crease_status crease_count_metered(crease_counts *counts, crease_bill *bill, const crease_net *net,
                                   const crease_count_options *options, crease_allowance allowed,
                                   crease_error *err)
{
    meter m = {.net = net, .simplex = crease_count_uses_simplex(net, options), .allowed = allowed};
    measure_net(&m);
    *bill = (crease_bill){.steps = crease_set_up_steps(net, 0)};
    if (!options->box && crease_surely_exceeds(net, allowed.regions))
        return crease_fail(err, CREASE_ELIMIT, "more than %ld regions", allowed.regions);
    crease_status status =
        charge(&m, (double)bill->steps) ? walk_metered(counts, &m, options, err) : CREASE_OK;
    bill->steps = allowed.steps;
    /* Which limit is passed first does depend on the order. */
    if (m.regions > allowed.regions || m.steps > allowed.steps)
        return crease_fail(err, CREASE_ELIMIT, "more than %ld regions, or too costly ones",
                           allowed.regions);
    if (status == CREASE_OK)
        *bill = make_bill(&m, counts);
    return status;
}
