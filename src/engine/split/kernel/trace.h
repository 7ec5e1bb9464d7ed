/* The descent that writes a certificate; see engine/split/trace.h. */
#ifndef CREASE_ENGINE_SPLIT_KERNEL_TRACE_H
#define CREASE_ENGINE_SPLIT_KERNEL_TRACE_H

#include "engine/split/kernel/cut.h"
#include "engine/split/kernel/sift.h"
#include "engine/split/trace.h"

/* For each lane, the vertices at which the balls allow it to be nearest to zero. */
typedef struct {
    uint8_t *candidates; /* per vertex, as a set of lanes */
    unsigned several;    /* the lanes that have more than one */
    unsigned tied;       /* those of them that are known to be the same at all of theirs */
    unsigned touching;   /* those that vanish at some vertex */
} least_vertices;

/* Factors that bound 1 / t at a finite vertex from below and above, where t is the coordinate that
 * multiplies the biases. They have room for their own roundings and for those of their use. */
INLINE void bound_distance(double *low, double *high, const split_worker *worker, uint64_t tag)
{
    *low = 1 - 0x1p-48;
    *high = 1 + 0x1p-48;
    if (!worker->far_walls)
        return;
    const double *ball = worker_ball(worker, worker_vertex(worker, tag));
    const double t = ball[0], radius = ball[worker->padded];
    *low /= fabs(t) + radius + SPLIT_TINY;
    *high /= t - radius > 0 ? t - radius : 0;
}

static void find_least(least_vertices *least, split_worker *worker, const split_cone *cone,
                       slong layer, unsigned asked)
{
    double *low = arena_take(&worker->arena, (size_t)cone->count * sizeof(double)), high = 0;
    slong *finite = arena_take(&worker->arena, (size_t)cone->count * sizeof(slong)), count = 0;
    uint64_t signed_everywhere = ALL_LANES;
    for (slong v = 0; v < cone->count; v++) {
        signed_everywhere &= cone->tag[v] | cone->tag[v] >> TAG_NEGATIVE;
        least->candidates[v] = 0;
        finite[count] = v;
        count += !(cone->tag[v] & worker->far_walls);
    }
    lanes ceiling = lanes_all(INFINITY);
    for (slong k = 0; k < count; k++) {
        const split_probe *probe = worker->probes + tag_probe(cone->tag[finite[k]]);
        bound_distance(low + k, &high, worker, cone->tag[finite[k]]);
        const lanes most =
            lanes_add(lanes_abs(lanes_load(probe->value)), lanes_load(probe->radius));
        ceiling = lanes_min(ceiling, lanes_mul(most, lanes_all(high)));
    }
    unsigned once = 0, several = 0;
    for (slong k = 0; k < count; k++) {
        const split_probe *probe = worker->probes + tag_probe(cone->tag[finite[k]]);
        const lanes floor =
            lanes_sub(lanes_abs(lanes_load(probe->value)), lanes_load(probe->radius));
        const unsigned here = asked & ~lanes_greater(lanes_mul(floor, lanes_all(low[k])), ceiling);
        least->candidates[finite[k]] = (uint8_t)here;
        several |= once & here;
        once |= here;
    }
    least->several = several;
    least->tied = 0;
    for (; several; several = without_first(several))
        if (crease_trace_is_tie(worker, cone, lowest_bit(several), layer, least->candidates))
            least->tied |= several & -several;
    least->touching = asked & ~(unsigned)signed_everywhere;
}

/* Finds the least vertices of the lanes `asked`, solving afresh those that are too close to call.
 */
static void compare_vertices(least_vertices *least, split_worker *worker, const split_batch *batch,
                             const split_cone *cone, unsigned asked)
{
    least->candidates = arena_take(&worker->arena, (size_t)cone->count);
    find_least(least, worker, cone, batch->layer, asked);
    const unsigned open = least->several & ~least->tied;
    if (!UNLIKELY(open))
        return;
    for (slong v = 0; v < cone->count; v++) {
        if (!(least->candidates[v] & open))
            continue;
        const slong vertex = worker_vertex(worker, cone->tag[v]);
        if (worker->state[vertex] == VERTEX_INTERPOLATED)
            solve_vertex(worker, vertex, cone->on + v * cone->words, cone->words);
        evaluate_again(worker, batch->lanes.rows, tag_probe(cone->tag[v]));
    }
    find_least(least, worker, cone, batch->layer, asked);
}

/* As crease_trace_name_least, which this is a shortcut to. */
INLINE slong name_least(split_worker *worker, const split_batch *batch, const split_cone *cone,
                        const least_vertices *least, int lane)
{
    if (!UNLIKELY((least->several | least->touching) >> lane & 1)) {
        const uint64_t *on = cone->on;
        for (const uint8_t *lanes_here = least->candidates; !(*lanes_here >> lane & 1);
             lanes_here++)
            on += cone->words;
        if (!UNLIKELY(set_size(on, cone->words) >= worker->size)) {
            worker->trace->names[0] = 0;
            trace_name_slots(worker->trace->names + 1, worker->trace, on, cone->words);
            return worker->size;
        }
    }
    return crease_trace_name_least(worker, cone, lane, batch->lanes.neurons[lane],
                                   least->candidates, least->tied >> lane & 1);
}

/* Decides lanes that do not cut the cone. */
OUT_OF_LINE void keep_lanes(split_worker *worker, const split_batch *batch, const split_cone *cone,
                            unsigned kept)
{
    split_trace *trace = worker->trace;
    const crease_arena mark = worker->arena;
    const bool writing = trace_is_writing(worker);
    least_vertices least;
    if (writing)
        compare_vertices(&least, worker, batch, cone, kept & lanes_with_sign(cone->seen));
    for (; kept; kept &= kept - 1) {
        const int lane = lowest_bit(kept), neuron = batch->lanes.neurons[lane];
        const int sign = (int)(positive_lanes(cone->seen) >> lane & 1) -
                         (int)(negative_lanes(cone->seen) >> lane & 1);
        worker->signs[neuron] = sign > 0 ? 1 : -1; /* as in the format, 0 passes on what - does */
        if (writing && sign == 0)
            crease_steps_keep(&trace->steps, neuron, 0, trace->vanishing, trace->codimension);
        else if (writing)
            crease_steps_keep(&trace->steps, neuron, sign, trace->names,
                              name_least(worker, batch, cone, &least, lane));
    }
    worker->credit -= cone->count;
    worker->arena = mark;
}

/* The witnesses are simple if possible, and then have the shortest names. */
OUT_OF_LINE void write_split(split_worker *worker, const split_cone *cone, int lane, slong neuron)
{
    split_trace *trace = worker->trace;
    const slong dim = trace->steps.goal->net->dim, rank = worker->size - 1, words = cone->words;
    for (int side = 0; side < 2 && trace->steps.goal->cases == 0; side++) {
        const uint64_t bit = tag_side(lane, side ? TURN_POSITIVE : TURN_NEGATIVE);
        uint64_t best = 0;
        for (slong v = 0; v < cone->count; v++) {
            const uint64_t *on = cone->on + v * words;
            const bool simple = (words == 1 ? bit_count(*on) : set_size(on, words)) == rank;
            const uint64_t merit =
                1 + (uint64_t)(simple << 7 | bit_count(*on & trace->short_slots));
            const uint64_t bid = cone->tag[v] & bit ? merit << 32 | (uint32_t)~v : 0;
            best = bid > best ? bid : best;
        }
        const uint64_t *on = cone->on + (uint32_t)~best * words;
        slong *names = trace->names + side * dim;
        if (set_size(on, words) == rank)
            trace_name_slots(names, trace, on, words);
        else
            crease_trace_name_basis(names, worker, on, words);
        for (slong k = rank; k < dim; k++)
            names[k] = 1 + trace->columns[k];
    }
    crease_steps_split(&trace->steps, neuron, trace->names);
}

INLINE void write_leaf(split_worker *worker, slong codimension)
{
    crease_steps_start_leaf(&worker->trace->steps);
    crease_steps_end_leaf(&worker->trace->steps);
    worker->codimensions[codimension]++;
    worker->degrees[0] += codimension == 0; /* for the progress line */
}

/* The lane that divides the vertices most evenly. The others then miss larger cells, and their
 * signs are proved less often. A byte counts each lane, so only the first 255 vertices have a say.
 */
INLINE int most_even_lane(const split_cone *cone, unsigned cutting)
{
    int best = lowest_bit(cutting);
    if (!without_first(without_first(cutting)))
        return best;
    uint64_t positive = 0, negative = 0, most = 0;
    for (slong v = 0; v < FLINT_MIN(cone->count, UINT8_MAX); v++) {
        positive += bits_to_bytes(positive_lanes(cone->tag[v]));
        negative += bits_to_bytes(negative_lanes(cone->tag[v]));
    }
    for (; cutting; cutting = without_first(cutting)) {
        const int lane = lowest_bit(cutting);
        const uint64_t pairs = (positive >> 8 * lane & 0xFF) * (negative >> 8 * lane & 0xFF);
        best = pairs > most ? lane : best;
        most = pairs > most ? pairs : most;
    }
    return best;
}

static void trace_cone(split_worker *worker, const split_cone *cone, split_list open, slong layer);

/* `open` holds the lanes whose signs were not settled above this cone. */
static void trace_batch(split_worker *worker, split_batch *batch, const split_cone *cone,
                        unsigned open)
{
    split_trace *trace = worker->trace;
    const unsigned cutting = open & crossing_lanes(cone->seen);
    if (open != cutting)
        keep_lanes(worker, batch, cone, open & ~cutting);
    if (!cutting) {
        trace_cone(worker, cone, batch->rest, batch->layer);
        return;
    }
    const int lane = most_even_lane(cone, cutting);
    worker->credit -= cone->count;
    if (trace_is_writing(worker))
        write_split(worker, cone, lane, batch->lanes.neurons[lane]);
    if (!without_first(cutting) && batch->rest.count == 0 &&
        batch->layer == worker->plan->space.net.layers - 1) { /* leaves need no vertices */
        write_leaf(worker, trace->codimension);
        if (trace_has_middle(trace))
            write_leaf(worker, trace->codimension + 1);
        write_leaf(worker, trace->codimension);
        return;
    }
    const crease_arena mark = worker->arena;
    const slong top = worker->top;
    const uint64_t free_slots = ~(cone->facets | worker->wall_slots);
    split_cone whole = *cone, side[2], middle;
    const slong slot = cone->words == 1 && free_slots
                           ? lowest_bit(free_slots)
                           : crease_cone_free_slot(&whole, &worker->arena, (int)trace->walls);
    split_fork fork;
    crease_fork_start(&fork, worker, batch->lanes.neurons[lane], slot);
    cut_wide(side, worker, batch, &whole, lane, slot); /* if it fails, there is no next child */
    while (crease_fork_next(&fork, worker)) {
        const split_cone *child = side + (fork.sign > 0 ? TURN_POSITIVE : TURN_NEGATIVE);
        if (fork.sign == 0)
            crease_trace_face(&middle, child, slot, &worker->arena);
        trace_batch(worker, batch, fork.sign == 0 ? &middle : child, cutting ^ 1U << lane);
    }
    worker->top = top;
    worker->arena = mark;
}

/* A batch that marked zeros at the vertices of a cone, which must forget them when it is left. */
typedef struct marking_batch {
    split_batch batch;
    struct marking_batch *next;
} marking_batch;

/* A cone, while the neurons that are open on it are looked at. */
typedef struct {
    const split_cone *cone;
    slong top;      /* where there is room for a probe of each vertex */
    cone_points at; /* void once the worker grows */
    marking_batch *marks;
    split_batch batch;
    split_cone tagged; /* with the batch's signs */
    unsigned open;     /* the lanes that the batch is to decide */
} survey;

/* Makes the batch block b of a list, and finds its signs. Its probes replace the last block's. */
INLINE void survey_block(survey *self, split_worker *worker, split_list list, slong b, int size)
{
    split_batch *batch = &self->batch;
    worker->top = self->top;
    batch->lanes = (split_list){list.rows + b * (size + 1) * LANES, list.neurons + b * LANES,
                                FLINT_MIN(list.count - b * LANES, LANES)};
    batch->zero_lanes = 0;
    probe_batch(&self->tagged, worker, batch, self->cone, &self->at, size);
}

INLINE void remember_marks(survey *self, split_worker *worker)
{
    if (UNLIKELY(self->batch.zero_lanes)) {
        marking_batch *marks = arena_take(&worker->arena, sizeof *marks);
        *marks = (marking_batch){self->batch, self->marks};
        self->marks = marks;
    }
}

/* Decides the neurons of a list that miss the cone, and returns the others. */
INLINE split_list keep_misses(survey *self, split_worker *worker, split_list list, int size)
{
    const slong stride = (size + 1) * LANES, blocks = whole_lanes(list.count) / LANES;
    double *rows = arena_take(&worker->arena, (size_t)(blocks * stride) * sizeof(double));
    int32_t *neurons = arena_take(&worker->arena, (size_t)list.count * sizeof(int32_t));
    slong count = 0;
    for (slong b = 0; b < blocks; b++) {
        survey_block(self, worker, list, b, size);
        const split_list *block = &self->batch.lanes;
        const unsigned all = first_lanes(block->count), cutting = crossing_lanes(self->tagged.seen);
        if (cutting != all)
            keep_lanes(worker, &self->batch, &self->tagged, all & ~cutting);
        remember_marks(self, worker);
        for (unsigned left = cutting; left; left &= left - 1, count++) {
            double *to = rows + count / LANES * stride + count % LANES;
            if (count % LANES == 0)
                EACH_BELOW (k, size + 1)
                    lanes_store(to + k * LANES, lanes_all(0));
            EACH_BELOW (k, size + 1)
                to[k * LANES] = block->rows[k * LANES + lowest_bit(left)];
            neurons[count] = block->neurons[lowest_bit(left)];
        }
    }
    return (split_list){rows, neurons, count};
}

/* Goes through the layers until a batch is ready, or returns false if every neuron is decided.
 * Each neuron is to be proved on the largest cell that it misses, so if more cut the cone than a
 * batch holds, only the last is taken, and the rest are looked at again in each child. */
INLINE bool survey_sized(survey *self, split_worker *worker, split_list list, int size)
{
    const slong last = goal_layers(worker->trace->steps.goal) - 1;
    self->at.points = arena_take(&worker->arena, (size_t)self->cone->count * sizeof(double *));
    if (UNLIKELY(collect_points(&self->at, worker, self->cone, size)))
        solve_stale_vertices(&self->at, worker, self->cone);
    do {
        if (list.count == 0 && self->batch.layer == last)
            return false;
        if (list.count == 0)
            list = enter_layer(worker, &self->batch, NULL, size);
        if (list.count > LANES)
            list = keep_misses(self, worker, list, size);
    } while (list.count == 0);
    const slong end = list.count - 1;
    self->batch.rest = (split_list){list.rows, list.neurons, end < LANES ? 0 : end};
    self->open = end < LANES ? first_lanes(list.count) : 1U << end % LANES;
    survey_block(self, worker, list, end / LANES, size);
    return true;
}

OUT_OF_LINE bool survey_cone(survey *self, split_worker *worker, split_list list)
{
    return worker->size == 5   ? survey_sized(self, worker, list, 5)
           : worker->size == 6 ? survey_sized(self, worker, list, 6)
                               : survey_sized(self, worker, list, worker->size);
}

/* Finds, for each case that has one, a condition that is negative on the closed cone. Then -1 is a
 * sum of it and of the rows that show so. A list is its length and then its rows. */
static void find_failing_conditions(slong *lists, survey *self, split_worker *worker)
{
    split_trace *trace = worker->trace;
    const crease_tree_goal *goal = trace->steps.goal;
    const split_list list = enter_layer(worker, &self->batch, NULL, worker->size);
    for (slong b = 0; b * LANES < list.count; b++) {
        survey_block(self, worker, list, b, worker->size);
        unsigned failing = negative_lanes(self->tagged.seen) & ~positive_lanes(self->tagged.seen);
        for (slong v = 0; v < self->tagged.count; v++)
            if (!(self->tagged.tag[v] & worker->far_walls))
                failing &= negative_lanes(self->tagged.tag[v]);
        least_vertices least;
        compare_vertices(&least, worker, &self->batch, &self->tagged, failing);
        for (; failing; failing &= failing - 1) {
            const slong neuron = self->batch.lanes.neurons[lowest_bit(failing)];
            const slong number = goal->case_of[neuron - goal->first[0]];
            slong *found = lists + number * (worker->size + 1);
            if (found[0] > 0)
                continue;
            found[0] = name_least(worker, &self->batch, &self->tagged, &least, lowest_bit(failing));
            memcpy(found + 1, trace->names + 1, (size_t)(found[0] - 1) * sizeof(slong));
            found[found[0]] = trace->next_row + neuron - goal->first[number];
        }
    }
}

OUT_OF_LINE void refute_cases(survey *self, split_worker *worker)
{
    crease_steps *steps = &worker->trace->steps;
    const size_t bytes = (size_t)(steps->goal->cases * (worker->size + 1)) * sizeof(slong);
    slong *lists = memset(arena_take(&worker->arena, bytes), 0, bytes);
    find_failing_conditions(lists, self, worker);
    crease_steps_start_leaf(steps);
    for (slong c = 0; c < steps->goal->cases && worker->status == CREASE_OK; c++) {
        const slong *found = lists + c * (worker->size + 1);
        if (found[0] > 0)
            crease_steps_refute(steps, c, 0, found + 1, found[0]);
        else
            crease_trace_solve_case(worker, self->cone, c);
    }
    crease_steps_end_leaf(steps);
    worker->degrees[0]++;
}

/* Goes on with a cone on which all the neurons of `layer` but the `open` ones are decided. */
static void trace_cone(split_worker *worker, const split_cone *cone, split_list open, slong layer)
{
    if (open.count == 0 && layer == worker->plan->space.net.layers - 1) {
        write_leaf(worker, worker->trace->codimension);
        return;
    }
    if (!worker_reserve(worker, cone->count))
        return;
    const crease_arena mark = worker->arena;
    survey self;
    self.top = worker->top;
    self.cone = cone;
    self.marks = NULL;
    self.batch.layer = layer;
    self.batch.layers = worker->plan->layers;
    self.batch.final = false;
    if (survey_cone(&self, worker, open)) {
        trace_batch(worker, &self.batch, &self.tagged, self.open);
        remember_marks(&self, worker);
    } else if (worker->trace->steps.goal->cases > 0) {
        refute_cases(&self, worker);
    } else {
        write_leaf(worker, worker->trace->codimension);
    }
    for (; UNLIKELY(self.marks); self.marks = self.marks->next)
        forget_zeros(worker, &self.marks->batch, cone);
    worker->top = self.top;
    worker->arena = mark;
}

static void trace_root(split_worker *worker, const split_cone *cone)
{
    const split_plan *plan = worker->plan;
    const split_list open = {worker->rows + plan->lead * plan->stride, plan->neuron_at,
                             plan->space.net.first[1] - plan->space.basis_count};
    trace_cone(worker, cone, open, 0);
}

static void trace_tree(split_worker *worker)
{
    make_first_layer(worker);
    crease_trace_roots(worker, trace_root);
}

#endif
