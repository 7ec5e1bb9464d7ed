/* All of a trace that needs no vectors: its rows, its forks, and what only integers can decide. */
#include "engine/split/trace.h"

#include <string.h>

#include <flint/fmpq_mat.h>
#include <flint/fmpz_vec.h>

#include "base/fail.h"
#include "base/memory.h"
#include "exact/echelon.h"

/* A huge cube's walls are no rows. The basis must be of neurons, and not of conditions. */
bool crease_trace_fits(const split_space *space, const crease_tree_goal *goal)
{
    return goal_layers(goal) > 0 && !space_is_huge(space);
}

/* Orders the inputs so that the first k basis neurons are independent on the first k inputs. */
static void order_columns(slong *columns, const split_space *space, const crease_net *net)
{
    fmpq_mat_t rows;
    fmpq_mat_init(rows, space->basis_count, net->dim);
    for (slong j = 0; j < net->dim; j++)
        columns[j] = j;
    for (int b = 0; b < space->basis_count; b++) {
        const crease_form *form = net->pre + space->basis[b];
        for (slong k = 0; k < form->length; k++)
            fmpq_set(fmpq_mat_entry(rows, b, form->signal[k]), form->weight + k);
    }
    fmpq_t factor;
    fmpq_init(factor);
    for (int b = 0; b < space->basis_count; b++) {
        slong at = b;
        while (fmpq_is_zero(fmpq_mat_entry(rows, b, columns[at])))
            at++;
        const slong pivot = columns[at];
        columns[at] = columns[b];
        columns[b] = pivot;
        for (int later = b + 1; later < space->basis_count; later++) {
            fmpq_div(factor, fmpq_mat_entry(rows, later, pivot), fmpq_mat_entry(rows, b, pivot));
            for (slong j = 0; j < net->dim; j++)
                fmpq_submul(fmpq_mat_entry(rows, later, j), factor, fmpq_mat_entry(rows, b, j));
        }
    }
    fmpq_clear(factor);
    fmpq_mat_clear(rows);
}

static bool *find_waists(const crease_net *net)
{
    bool *is_waist = crease_alloc(net->layers, sizeof(bool));
    slong earliest = WORD_MAX;
    for (slong l = net->layers - 1; l >= 0; l--) {
        is_waist[l] = earliest >= net->dim + net->first[l];
        for (slong i = net->first[l]; i < net->first[l + 1]; i++)
            if (net->pre[i].length > 0)
                earliest = FLINT_MIN(earliest, net->pre[i].signal[0]);
    }
    return is_waist;
}

static void set_slot_row(split_trace *trace, slong slot, slong row)
{
    trace->slot_row[slot] = row;
    if (slot < 64)
        set_put(&trace->short_slots, slot, row < 10);
}

void crease_trace_init(split_trace *trace, split_worker *worker, const crease_tree_goal *goal,
                       const crease_run *run)
{
    const split_space *space = &worker->plan->space;
    const slong dim = goal->net->dim, slots = space->walls + goal->net->neurons + 128;
    *trace = (split_trace){.steps.goal = goal,
                           .run = run,
                           .next_row = goal_first_wall(goal) + (goal->box ? space->walls : 0),
                           .slot_row = crease_alloc(slots, sizeof(slong)),
                           .vanishing = crease_alloc(dim, sizeof(slong)),
                           .columns = crease_alloc(dim, sizeof(slong)),
                           .names = crease_alloc(2 * dim + 2, sizeof(slong)),
                           .is_waist = find_waists(&space->net),
                           .walls = space->walls,
                           .wall_rows = crease_integers_new((slong)space->walls * space->size)};
    crease_farkas_init(&trace->solver, space->size, slots);
    order_columns(trace->columns, space, goal->net);
    for (slong wall = 0; wall < space->walls; wall++) {
        set_slot_row(trace, wall, goal->box ? goal_first_wall(goal) + wall : 0);
        for (int k = 0; k < space->size; k++)
            fmpz_set_si(trace->wall_rows + wall * space->size + k,
                        wall_coefficient(worker, wall, k));
    }
    worker->trace = trace;
}

void crease_trace_clear(split_trace *trace)
{
    flint_free(trace->steps.text);
    flint_free(trace->parcel.words);
    flint_free(trace->slot_row);
    flint_free(trace->vanishing);
    flint_free(trace->columns);
    flint_free(trace->names);
    flint_free(trace->is_waist);
    crease_integers_free(trace->wall_rows, trace->walls * trace->solver.cell.size);
    crease_farkas_clear(&trace->solver);
}

crease_parcel *crease_trace_parcel(split_trace *trace)
{
    const size_t length = (size_t)trace->steps.length;
    if (length > 0)
        memcpy(crease_parcel_add(&trace->parcel, length), trace->steps.text, length);
    trace->steps.length = 0;
    return &trace->parcel;
}

void crease_fork_start(split_fork *fork, split_worker *worker, slong neuron, slong slot)
{
    split_trace *trace = worker->trace;
    *fork = (split_fork){.neuron = neuron,
                         .slot = slot,
                         .depth = worker->depth,
                         .outer_row = trace->slot_row[slot],
                         .outer_neuron = worker->slot_neuron[slot],
                         .sign = BEFORE_CHILDREN};
    worker->slot_neuron[slot] = (int32_t)neuron;
    set_slot_row(trace, slot, trace->next_row++);
}

/* Whether the turn at the current depth leads to the child at hand, rather than to a later one. */
static bool take_turn(split_worker *worker)
{
    const slong depth = worker->depth++;
    if (depth >= worker->fixed)
        worker->path[depth] = TURN_PENDING;
    return worker->path[depth] != TURN_NEGATIVE;
}

/* Leaves the current child for the next that is this worker's, if there is one. */
static bool advance(split_fork *fork, split_worker *worker)
{
    split_trace *trace = worker->trace;
    trace->codimension -= fork->sign == 0;
    if (worker->status != CREASE_OK)
        return false;
    if (fork->sign != BEFORE_CHILDREN) {
        uint8_t *turn = worker->path + worker->depth - 1;
        if (fork->sign > 0 || *turn != TURN_PENDING)
            return false;
        *turn = TURN_NEGATIVE;
    }
    do
        fork->sign += fork->sign == -1 && !trace_has_middle(trace) ? 2 : 1;
    while (fork->sign <= 0 && !take_turn(worker));
    if (fork->sign == 0)
        trace->vanishing[trace->codimension++] = trace->slot_row[fork->slot];
    /* As in the format, the output on the middle child is that of the negative one. */
    worker->signs[fork->neuron] = fork->sign > 0 ? 1 : -1;
    return true;
}

bool crease_fork_next(split_fork *fork, split_worker *worker)
{
    while (advance(fork, worker))
        if (worker->credit >= 0 || worker->depth <= worker->fixed || worker->poll(worker))
            return true;
    worker->depth = fork->depth;
    worker->slot_neuron[fork->slot] = fork->outer_neuron;
    set_slot_row(worker->trace, fork->slot, fork->outer_row);
    worker->trace->next_row--;
    return false;
}

void crease_trace_face(split_cone *face, const split_cone *cone, slong slot, crease_arena *arena)
{
    const slong words = cone->words;
    cone_init(face, arena, cone->count, words);
    for (slong v = 0; v < cone->count; v++) {
        const uint64_t *on = cone->on + v * words;
        if (!set_has(on, slot))
            continue;
        for (slong k = 0; k < words; k++)
            face->on[face->count * words + k] = on[k];
        face->facets |= on[0];
        face->seen |= face->tag[face->count++] = cone->tag[v];
    }
}

static bool is_vanishing(const split_trace *trace, slong slot)
{
    for (slong k = 0; k < trace->codimension; k++)
        if (trace->vanishing[k] == trace->slot_row[slot])
            return true;
    return false;
}

/* The witness of a basis neuron is a direction in which the earlier ones stay the same. */
static void write_basis_split(split_worker *worker, int b)
{
    split_trace *trace = worker->trace;
    const slong dim = trace->steps.goal->net->dim;
    for (slong k = 0; k < dim; k++)
        trace->names[k] = trace->names[dim + k] =
            k <= b ? trace->slot_row[k] : 1 + trace->columns[k];
    crease_steps_split(&trace->steps, worker->plan->space.basis[b], trace->names);
}

static void enter_face_of_root(split_worker *worker, const split_cone *root)
{
    split_cone cone = *root;
    for (slong slot = 1; slot <= worker->plan->space.basis_count; slot++) {
        if (is_vanishing(worker->trace, slot)) {
            const split_cone whole = cone;
            crease_trace_face(&cone, &whole, slot, &worker->arena);
        }
    }
    worker->trace->enter(worker, &cone);
}

static void fork_basis(split_worker *worker, int b)
{
    const split_space *space = &worker->plan->space;
    if (b == space->basis_count) {
        crease_split_root(worker, enter_face_of_root);
        return;
    }
    if (trace_is_writing(worker))
        write_basis_split(worker, b);
    split_fork fork;
    crease_fork_start(&fork, worker, space->basis[b], space->walls + b);
    while (crease_fork_next(&fork, worker))
        fork_basis(worker, b + 1);
}

void crease_trace_roots(split_worker *worker, void (*enter)(split_worker *, const split_cone *))
{
    worker->trace->enter = enter;
    fork_basis(worker, 0);
}

static const fmpz *exact_slot_row(split_worker *worker, slong slot)
{
    return slot < worker->trace->walls ? worker->trace->wall_rows + slot * worker->size
                                       : crease_split_exact_row(worker, worker->slot_neuron[slot]);
}

void crease_trace_name_basis(slong *names, split_worker *worker, const uint64_t *on, slong words)
{
    crease_echelon form;
    crease_echelon_init(&form, worker->size);
    for (slong slot = -1; form.rank < worker->size - 1;) {
        slot = set_next(on, words, slot + 1);
        _fmpz_vec_set(crease_echelon_next_row(&form), exact_slot_row(worker, slot), worker->size);
        names[form.rank] = worker->trace->slot_row[slot];
        crease_echelon_add(&form);
    }
    crease_echelon_clear(&form);
}

/* Makes the solver's cell that of these slots. */
static void load_slots(split_worker *worker, const uint64_t *slots, slong words)
{
    split_trace *trace = worker->trace;
    trace->solver.cell.count = worker->size;
    for (slong slot = -1; (slot = set_next(slots, words, slot + 1)) >= 0;)
        crease_farkas_add(&trace->solver, exact_slot_row(worker, slot),
                          slot < trace->walls ? 1 : worker->signs[worker->slot_neuron[slot]],
                          is_vanishing(trace, slot) ? CREASE_ROW_VANISHING : CREASE_ROW_POSITIVE,
                          trace->slot_row[slot]);
}

/* The size of a neuron at a finite vertex, times a factor that is the same for all vertices. */
static void exact_size(fmpq_t size, split_worker *worker, const split_cone *cone, slong v,
                       slong neuron)
{
    const slong vertex = worker_vertex(worker, cone->tag[v]);
    if (worker->state[vertex] != VERTEX_EXACT)
        crease_split_make_exact(worker, vertex, cone->on + v * cone->words, cone->words);
    _fmpz_vec_dot(fmpq_numref(size), crease_split_exact_row(worker, neuron), worker->exact[vertex],
                  worker->size);
    fmpz_abs(fmpq_numref(size), fmpq_numref(size));
    fmpz_set(fmpq_denref(size), worker->exact[vertex]);
}

static slong list_candidates(slong *list, const split_cone *cone, int lane,
                             const uint8_t *candidates)
{
    slong count = 0;
    for (slong v = 0; v < cone->count; v++) {
        list[count] = v;
        count += candidates[v] >> lane & 1;
    }
    return count;
}

/* Sets `common` to the facets that hold all the listed vertices. Returns whether one of those is
 * simple, which makes the facets independent. */
static bool find_common(uint64_t *common, const split_worker *worker, const split_cone *cone,
                        const slong *list, slong count)
{
    const slong words = cone->words;
    bool independent = false;
    for (slong j = 0; j < words; j++)
        common[j] = UINT64_MAX;
    for (slong k = 0; k < count; k++) {
        independent |= set_size(cone->on + list[k] * words, words) == worker->size - 1;
        for (slong j = 0; j < words; j++)
            common[j] &= cone->on[list[k] * words + j];
    }
    return independent;
}

/* Whether a slot's row is a function of the live neurons of a waist. */
static bool lies_behind(const split_worker *worker, slong slot, slong waist)
{
    const slong *first = worker->plan->space.net.first + waist, neuron = worker->slot_neuron[slot];
    return slot >= worker->trace->walls &&
           (neuron >= first[1] || (neuron >= first[0] && worker_passes_on(worker, neuron)));
}

/* The last waist before `layer` whose live neurons are fixed by these independent facets, or -1. */
static slong fixed_waist(const split_worker *worker, const uint64_t *slots, slong words,
                         slong layer)
{
    const slong *first = worker->plan->space.net.first;
    while (--layer >= 0) {
        slong spare = worker->trace->is_waist[layer] ? 0 : -worker->size;
        for (slong slot = -1; (slot = set_next(slots, words, slot + 1)) >= 0;)
            spare += lies_behind(worker, slot, layer);
        for (slong i = first[layer]; i < first[layer + 1] && spare >= 0; i++)
            spare -= worker_passes_on(worker, i);
        if (spare >= 0)
            break;
    }
    return layer;
}

/* Drops the rows that a neuron of `layer` does not need, since the others fix a waist before it. */
static void drop_unneeded(uint64_t *slots, const split_worker *worker, slong words, slong layer)
{
    const slong waist = fixed_waist(worker, slots, words, layer);
    for (slong slot = -1; waist >= 0 && (slot = set_next(slots, words, slot + 1)) >= 0;)
        set_put(slots, slot, lies_behind(worker, slot, waist));
}

bool crease_trace_is_tie(split_worker *worker, const split_cone *cone, int lane, slong layer,
                         const uint8_t *candidates)
{
    const crease_arena mark = worker->arena;
    slong *list = arena_take(&worker->arena, (size_t)cone->count * sizeof(slong));
    uint64_t *common = arena_take(&worker->arena, (size_t)cone->words * sizeof(uint64_t));
    const slong count = list_candidates(list, cone, lane, candidates);
    const bool tied = find_common(common, worker, cone, list, count) &&
                      fixed_waist(worker, common, cone->words, layer) >= 0;
    worker->arena = mark;
    return tied;
}

/* Lists the finite vertices at which a lane is nearest to zero, and returns how many. */
static slong list_least(slong *least, split_worker *worker, const split_cone *cone, int lane,
                        slong neuron, const uint8_t *candidates, bool all_tied)
{
    slong count = 0, tied = 0;
    for (slong v = 0; v < cone->count; v++)
        if (!(cone->tag[v] & (tag_lane(lane) | worker->far_walls)))
            least[count++] = v;
    if (count > 0)
        return count;
    count = list_candidates(least, cone, lane, candidates);
    if (count == 1 || all_tied)
        return count;
    fmpq_t best, size;
    fmpq_init(best);
    fmpq_init(size);
    for (slong k = 0; k < count; k++) {
        exact_size(size, worker, cone, least[k], neuron);
        const int order = k == 0 ? -1 : fmpq_cmp(size, best);
        if (order < 0) {
            fmpq_swap(best, size);
            tied = 0;
        }
        if (order <= 0)
            least[tied++] = least[k];
    }
    fmpq_clear(best);
    fmpq_clear(size);
    return tied;
}

/* The lane is least on a face, and only the facets that hold all of that face have a multiplier.
 * They are independent if some vertex of it is simple, and otherwise the solver picks from them. */
slong crease_trace_name_least(split_worker *worker, const split_cone *cone, int lane, slong neuron,
                              const uint8_t *candidates, bool tied)
{
    split_trace *trace = worker->trace;
    const crease_arena mark = worker->arena;
    const slong words = cone->words;
    slong *face = arena_take(&worker->arena, (size_t)cone->count * sizeof(slong));
    slong count = list_least(face, worker, cone, lane, neuron, candidates, tied);
    const bool touches = !(cone->tag[face[0]] & tag_lane(lane));
    for (slong v = 0; v < cone->count; v++)
        if (cone->tag[v] & worker->far_walls && !(cone->tag[v] & tag_lane(lane)))
            face[count++] = v;
    uint64_t *common = arena_take(&worker->arena, (size_t)words * sizeof(uint64_t));
    trace->names[0] = 0;
    if (find_common(common, worker, cone, face, count)) {
        if (trace->codimension > 0) /* a vanishing row holds every face, needed or not */
            drop_unneeded(common, worker, words, worker->plan->layer_of[neuron]);
        count = trace_name_slots(trace->names + !touches, trace, common, words) - trace->names;
    } else {
        load_slots(worker, common, words);
        crease_farkas_bounds(&trace->solver, crease_split_exact_row(worker, neuron),
                             cone->seen & tag_side(lane, TURN_POSITIVE) ? 1 : -1, NULL);
        count = trace->solver.found.name_count;
        memcpy(trace->names, trace->solver.found.basis, (size_t)count * sizeof(slong));
    }
    worker->arena = mark;
    return count;
}

void crease_trace_solve_case(split_worker *worker, const split_cone *cone, slong number)
{
    split_trace *trace = worker->trace;
    const crease_tree_goal *goal = trace->steps.goal;
    for (slong i = goal->first[number]; i < goal->first[number + 1]; i++)
        crease_split_exact_row(worker, i);
    load_slots(worker, crease_cone_facets(cone, &worker->arena), cone->words);
    const crease_status status =
        crease_steps_solve_case(&trace->steps, number, &trace->solver, trace->next_row,
                                worker->exact_rows, trace->run, &worker->err);
    if (status != CREASE_OK)
        crease_worker_abandon(worker, status);
    worker->credit -= 16 * worker->size;
}
