/* The depth-first walk: sift out a batch, cut by its lanes, and repeat in each piece. */
#ifndef CREASE_ENGINE_SPLIT_KERNEL_DESCEND_H
#define CREASE_ENGINE_SPLIT_KERNEL_DESCEND_H

#include "engine/split/kernel/cut.h"
#include "engine/split/kernel/sift.h"
#include "engine/split/kernel/tally.h"

static void cut_and_descend(split_worker *worker, split_batch *batch, const split_cone *cone,
                            unsigned cutting);
static void open_batch(split_worker *worker, const split_cone *cone, const split_batch *before);

/* `open` holds the lanes whose signs were not settled above this cone. */
INLINE void descend(split_worker *worker, split_batch *batch, const split_cone *cone, unsigned open)
{
    unsigned cutting = crossing_lanes(cone->seen);
    unsigned settling = open & ~without_first(cutting);
    if (UNLIKELY(batch->zero_lanes & settling) && worker->counts.generic)
        crease_split_check_generic(worker, cone, batch->zero_lanes & settling);
    if (cutting) {
        const unsigned later = without_first(cutting);
        const bool ending = batch->final && !without_first(later) && cone->words == 1 &&
                            worker->depth >= worker->fixed;
        const bool tallied =
            ending && (later ? !worker->plan->cells && tally_last_two_cuts(worker, cone, cutting)
                             : tally_last_cut(worker, batch, cone, lowest_bit(cutting)));
        if (!tallied)
            cut_and_descend(worker, batch, cone, cutting);
    } else if (batch->final) {
        tally_region(worker, cone);
    } else {
        open_batch(worker, cone, batch);
    }
}

/* Walks one side, or both unless the second is given away meanwhile. */
INLINE void enter_sides(split_worker *worker, split_batch *batch, const split_cone *side,
                        unsigned open, slong slot)
{
    const slong depth = worker->depth;
    const bool cells = worker->plan->cells, was_owned = cells && set_has(worker->owned, slot);
    const int facing = cells ? crease_split_facing(worker, worker->slot_neuron[slot]) : 0;
    int turn = TURN_POSITIVE;
    if (UNLIKELY(depth < worker->fixed))
        turn = crease_worker_turn(worker, side[0].count, side[1].count);
    else
        worker->path[depth] = TURN_PENDING;
    worker->depth = depth + 1;
    for (;;) {
        if (cells)
            set_put(worker->owned, slot, turn == facing);
        if (UNLIKELY(worker->cursor)) /* the batch records its signs only when it ends */
            worker->signs[worker->slot_neuron[slot]] = turn == TURN_POSITIVE ? 1 : -1;
        descend(worker, batch, side + turn, open);
        if (worker->path[depth] != TURN_PENDING)
            break;
        worker->path[depth] = turn = TURN_NEGATIVE;
    }
    worker->depth = depth;
    if (cells)
        set_put(worker->owned, slot, was_owned);
}

static void cut_and_descend(split_worker *worker, split_batch *batch, const split_cone *cone,
                            unsigned cutting)
{
    worker->credit -= cone->count;
    if (UNLIKELY(worker->credit < 0) && worker->depth > worker->fixed && !worker->poll(worker))
        return;
    if (UNLIKELY(worker->cursor) && !crease_split_enter(worker, cone, batch))
        return;
    const crease_arena mark = worker->arena;
    const slong top = worker->top;
    const int lane = lowest_bit(cutting);
    const uint64_t free_slots = ~(cone->facets | worker->wall_slots);
    const bool narrow = cone->words == 1 && free_slots;
    split_cone wide, side[2];
    slong slot = 0;
    if (UNLIKELY(!narrow)) {
        wide = *cone;
        slot = crease_cone_free_slot(&wide, &worker->arena, worker->plan->space.walls);
    } else {
        slot = lowest_bit(free_slots);
    }
    const int32_t previous = worker->slot_neuron[slot]; /* a cone further up may still hold it */
    worker->slot_neuron[slot] = batch->lanes.neurons[lane];
    if (narrow ? cut_words(side, worker, batch, cone, lane, slot, 1)
               : cut_wide(side, worker, batch, &wide, lane, slot))
        enter_sides(worker, batch, side, without_first(cutting), slot);
    worker->slot_neuron[slot] = previous;
    worker->top = top;
    worker->arena = mark;
}

/* Goes on with a cone on which every lane of the batch `before` has one sign. */
static void open_batch(split_worker *worker, const split_cone *cone, const split_batch *before)
{
    record_signs(worker->signs, before->lanes.neurons, positive_lanes(cone->seen),
                 negative_lanes(cone->seen), first_lanes(before->lanes.count));
    if (!worker_reserve(worker, cone->count))
        return;
    const crease_arena mark = worker->arena;
    const slong top = worker->top;
    split_batch batch;
    batch.rest = before->rest;
    batch.layer = before->layer;
    batch.layers = before->layers;
    batch.fold_below = before->fold_below;
    batch.sifted_at = before->sifted_at;
    split_cone tagged;
    if (sift(&tagged, worker, &batch, cone)) {
        descend(worker, &batch, &tagged, first_lanes(batch.lanes.count));
        if (UNLIKELY(batch.zero_lanes))
            forget_zeros(worker, &batch, cone);
        if (UNLIKELY(batch.dead_count))
            crease_fold_mark_dead(worker, &batch, cone, false);
    } else {
        tally_region(worker, cone);
    }
    worker->top = top;
    worker->arena = mark;
}

static void enter_root(split_worker *worker, const split_cone *cone)
{
    const split_plan *plan = worker->plan;
    const crease_net *net = &plan->space.net;
    split_batch start = {.layer = -1};
    if (net->layers > 0)
        start = (split_batch){.rest = {worker->rows + plan->lead * plan->stride, plan->neuron_at,
                                       net->first[1] - plan->space.basis_count}};
    start.sifted_at = -1;
    start.layers = plan->layers;
    start.fold_below = FOLD_MAX_OPEN;
    open_batch(worker, cone, &start);
}

static void walk_tree(split_worker *worker)
{
    make_first_layer(worker);
    crease_split_roots(worker, enter_root);
}

#endif
