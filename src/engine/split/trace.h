/* A walk that writes a certificate's tree.
 *
 * It cuts cones as a count does, but also enters the cell between the two sides of a cut, which is
 * a facet of either. The vertices are the evidence. One on each side witnesses a split. A neuron
 * that keeps its sign is a sum of row 0 and of the facets through the vertex where it is least.
 * Every choice rests on exact facts, so the text depends on neither the threads nor the machine.
 *
 * A child is named by one turn for itself and each child before it; the last needs none of its
 * own. A task writes the steps that follow its last turn. */
#ifndef CREASE_ENGINE_SPLIT_TRACE_H
#define CREASE_ENGINE_SPLIT_TRACE_H

#include "engine/split/worker.h"
#include "formats/certificate_steps.h"

struct split_trace {
    crease_steps steps;
    crease_parcel parcel;
    const crease_run *run;
    slong next_row;
    slong *slot_row;      /* the number of each slot's row */
    uint64_t short_slots; /* those of the first 64 whose number is one digit */
    slong *vanishing, codimension;
    slong *columns; /* the inputs: first one for each basis neuron, then those left free */
    slong *names;   /* room for two lists */
    bool *is_waist; /* per layer: no later neuron reads anything before it */
    slong walls;
    fmpz *wall_rows;
    void (*enter)(split_worker *, const split_cone *);
    crease_farkas_solver solver;
};

enum { BEFORE_CHILDREN = -2 };

/* One split, while its children are walked. */
typedef struct {
    slong neuron, slot, depth, outer_row;
    int32_t outer_neuron; /* a cone further up may still hold the slot */
    int sign;             /* of the current child */
} split_fork;

/* Whether the split engine can write for a goal with this space. */
bool crease_trace_fits(const split_space *space, const crease_tree_goal *goal);

/* Makes the worker write, and count no more. */
void crease_trace_init(split_trace *trace, split_worker *worker, const crease_tree_goal *goal,
                       const crease_run *run);
void crease_trace_clear(split_trace *trace);

/* Moves the text so far into a record of the trace's parcel, and returns that. */
crease_parcel *crease_trace_parcel(split_trace *trace);

/* Walks the splits by the basis neurons, and passes each starting cone to `enter`. */
void crease_trace_roots(split_worker *worker, void (*enter)(split_worker *, const split_cone *));

/* Gives a neuron its slot and its row. Each call of `next` then enters a child, or returns false
 * when this worker has no more of them, and undoes the start. */
void crease_fork_start(split_fork *fork, split_worker *worker, slong neuron, slong slot);
bool crease_fork_next(split_fork *fork, split_worker *worker);

/* The face of cone that lies on a slot. */
void crease_trace_face(split_cone *face, const split_cone *cone, slong slot, crease_arena *arena);

/* Writes independent rows of a degenerate vertex, as many as meet in it. */
void crease_trace_name_basis(slong *names, split_worker *worker, const uint64_t *on, slong words);

/* Whether a lane of this layer has one value at all its candidates, for a reason that needs no
 * arithmetic: the facets that they share fix every live neuron of some earlier layer, which is a
 * waist. Bit `lane` of candidates[v] marks them, and they are finite. */
bool crease_trace_is_tie(split_worker *worker, const split_cone *cone, int lane, slong layer,
                         const uint8_t *candidates);

/* Writes the rows that show a lane's sign on the cone into trace->names, and returns how many.
 * Row 0 is the first, unless the lane vanishes at a finite vertex. The candidates must include each
 * finite vertex at which the lane is nearest to zero and, if `tied`, no other. */
slong crease_trace_name_least(split_worker *worker, const split_cone *cone, int lane, slong neuron,
                              const uint8_t *candidates, bool tied);

/* Refutes a case by the facets of the cone, or ends the walk. */
void crease_trace_solve_case(split_worker *worker, const split_cone *cone, slong number);

static inline bool trace_is_writing(const split_worker *worker)
{
    return worker->depth >= worker->fixed;
}

static inline bool trace_has_middle(const split_trace *trace)
{
    const crease_tree_goal *goal = trace->steps.goal;
    return goal->net->dim - trace->codimension > goal->min_dim;
}

/* Writes the rows of the slots in `on`, and returns the end of the list. */
static inline slong *trace_name_slots(slong *names, const split_trace *trace, const uint64_t *on,
                                      slong words)
{
    for (slong k = 0; k < words; k++)
        for (uint64_t left = on[k]; left; left &= left - 1)
            *names++ = trace->slot_row[64 * k + lowest_bit(left)];
    return names;
}

#endif
