/* The extremes of a network's function: its range, its Lipschitz constant, its difference from
 * another network, and the distance to another class. Each is found by branch and bound, on a
 * closed box or on R^d, and neither it nor its witness depends on the threads.
 *
 * Each function replaces the extremes that it is given, which are initialised. It fails with
 * CREASE_ESHAPE if the box has another dimension or the network has no outputs, with CREASE_EINPUT
 * on a reversed range, as crease_walk does, and with CREASE_ESTOPPED. The bounds hold whatever the
 * status. For a function of the outputs, see crease_net_of. */
#ifndef CREASE_EXTREME_H
#define CREASE_EXTREME_H

#include <crease/engine.h>

CREASE_BEGIN_DECLS

typedef enum { CREASE_NORM_1, CREASE_NORM_2, CREASE_NORM_INF } crease_norm;

/* Zeroed options, or NULL, take all of R^d with one thread. */
typedef struct {
    const crease_box *box; /* closed; it may fix every input */
    crease_engine engine;
    const crease_run *run;
} crease_extreme_options;

/* `value`, unless `infinite` is -1 or 1. */
typedef struct {
    int infinite;
    fmpq_t value;
} crease_limit;

typedef struct {
    crease_limit lower, upper; /* proved */
    slong dim;

    /* An input that attains the lower bound of a maximum, or the upper bound of a minimum; NULL if
     * none is known. If the extreme is infinite, the function goes to it linearly along the ray
     * from `point` in `direction`, which is otherwise NULL. */
    fmpq *point, *direction;
} crease_extreme;

/* An extreme starts with infinite bounds and no point. */
void crease_extreme_init(crease_extreme *extreme);
void crease_extreme_clear(crease_extreme *extreme);

/* Whether the two bounds are equal. */
bool crease_extreme_is_exact(const crease_extreme *extreme);

/* The least and the greatest value of each output; both arrays have net->outputs entries. */
crease_status crease_range(crease_extreme *least, crease_extreme *greatest, const crease_net *net,
                           const crease_extreme_options *options, crease_error *err);

/* The least L with |y(a) - y(b)| <= L |a - b| on the domain, in the same norm on both sides. It is
 * exact if it is rational; for the 2-norm it may instead lie between two neighbouring numbers of
 * 128 bits. The point is inside a region whose Jacobian's norm is within the bounds. */
crease_status crease_lipschitz(crease_extreme *constant, const crease_net *net, crease_norm norm,
                               const crease_extreme_options *options, crease_error *err);

/* The largest difference between two networks in any output, which is 0 exactly if they are one
 * function on the domain. If it is not, they differ at the point. Fails with CREASE_ESHAPE unless
 * they have the same numbers of inputs and outputs. */
crease_status crease_difference(crease_extreme *largest, const crease_net *a, const crease_net *b,
                                const crease_extreme_options *options, crease_error *err);

/* The max-norm distance from `at` to the nearest point of the domain where another class ties with
 * that of `at` or wins; see classes.h. A single output ties where it is 0. If there is no such
 * point the distance is infinite. Fails with CREASE_EINPUT if `at` is outside the box. */
crease_status crease_radius(crease_extreme *distance, const crease_net *net, const fmpq *at,
                            const crease_extreme_options *options, crease_error *err);

CREASE_END_DECLS

#endif
