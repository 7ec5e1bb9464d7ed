/* Random networks, the hunt for counterexamples, and climbing towards extreme networks.
 * For a given seed, every result is the same on every machine and for every number of threads.
 * Only `err`, a box and a run may be NULL; any other NULL, or an unknown enumerator, gives
 * CREASE_EINPUT. */
#ifndef CREASE_SEARCH_H
#define CREASE_SEARCH_H

#include <crease/bounds.h>
#include <crease/claims.h>

CREASE_BEGIN_DECLS

#define CREASE_MAX_RANDOM_WEIGHTS 10000000

/* Except for small integers, weights are multiples of 2^-24. */
typedef enum {
    CREASE_GAUSSIAN,        /* standard normal */
    CREASE_PYTORCH,         /* uniform within 1 / sqrt(inputs of the layer), as in nn.Linear */
    CREASE_SMALL_INTEGERS,  /* uniform from -3 to 3 */
    CREASE_ZERO_BIASES,     /* Gaussian weights and no biases */
    CREASE_NEARLY_PARALLEL, /* Gaussian, but half the neurons are slightly moved copies */
    CREASE_FAMILIES
} crease_family;

/* Two families that are constructed, not drawn: see crease_net_cube. They are numbered after
 * CREASE_FAMILIES, and a set of families with that bit, such as ~0, has neither. */
#define CREASE_CUBE ((crease_family)(CREASE_FAMILIES + 1))
#define CREASE_CUBE_PLAIN ((crease_family)(CREASE_FAMILIES + 2))
#define CREASE_FAMILY_END (CREASE_FAMILIES + 3)
#define CREASE_MAX_CUBE_ORDER 64

/* Replaces net by a network whose graph is the cube of dimension `order`: it has that many abs
 * neurons, with skips. If `plain`, it is a ReLU network of order + 1 layers without skips, which
 * has that graph on the positive orthant. docs/degree.md says for which orders this is known.
 * Fails with CREASE_EINPUT if dim < 3 or order < 1, and with CREASE_ELIMIT if either is past
 * CREASE_MAX_CUBE_ORDER. */
crease_status crease_net_cube(crease_net *net, slong dim, slong order, bool plain,
                              crease_error *err);

/* Such as "zero-biases", or "unknown". The string is static. */
const char *crease_family_name(crease_family family);

/* Dense ReLU networks with one output. Each size is uniform from its value in `least` to that in
 * `most`, which have equally many layers. The cube families take one width, as their order. */
typedef struct {
    crease_architecture least, most;
    unsigned families; /* bit f for family f; each network takes one of them. 0 is Gaussian */
    uint64_t seed;
} crease_sampler;

/* Replaces net by the sampler's network number `trial`. Fails with CREASE_EINPUT if a shape is not
 * valid, with CREASE_ESHAPE if `least` is not within `most`, and with CREASE_ELIMIT if the largest
 * shape has more weights than the limit above, or is past those of a network. With a cube among
 * the families, it also fails as crease_net_cube does. */
crease_status crease_net_random(crease_net *net, const crease_sampler *sampler, slong trial,
                                crease_error *err);

typedef struct {
    crease_sampler sampler;
    slong trials;
    const crease_box *box; /* needs `least` and `most` to have its number of inputs */
    slong budget;          /* as for crease_verify */
    const crease_run *run;
} crease_search_options;

/* A counterexample is a network on which one of `claims` fails and none of `assumed` does. */
typedef struct {
    crease_claim_set claims, assumed;
} crease_conjecture;

typedef struct {
    slong trials; /* trials 1 .. trials were made; if one was a counterexample, it is the last */
    slong undecided, skipped; /* of them: over budget, and not applicable or not as assumed */
    bool found;
    crease_claim claim; /* the one that fails */
} crease_search_result;

/* Tries networks 1, 2, ... and puts the first counterexample, if there is one, in net. Fails as
 * crease_net_random and crease_verify do; after CREASE_ESTOPPED the result covers the trials done.
 */
crease_status crease_search(crease_search_result *result, crease_net *net,
                            const crease_conjecture *conjecture,
                            const crease_search_options *options, crease_error *err);

/* Replaces net, on which claim fails, by a network of no more neurons and with integer weights on
 * which it still fails. What is `assumed`, and the paper's assumptions that held, still hold. The
 * result is locally smallest, not the smallest there is. Fails as crease_verify does on a bad box,
 * with CREASE_EINPUT if net is no counterexample, and with CREASE_ESTOPPED, leaving one. */
crease_status crease_shrink(crease_net *net, crease_claim claim, crease_claim_set assumed,
                            const crease_search_options *options, crease_error *err);

typedef enum { CREASE_AVERAGE_DEGREE, CREASE_REGIONS, CREASE_DIAMETER } crease_objective;

/* Climbs from net through options->trials changes of its weights, and replaces it by the best
 * network met, rounded to integers. Sets the objective's first and best values and the trials made.
 * Of the sampler only the seed is used. Fails as crease_graph_build does; after CREASE_ESTOPPED net
 * is the best so far, and if the stop came before it was measured, *trials is -1. */
crease_status crease_maximise(fmpq_t first, fmpq_t best, slong *trials, crease_net *net,
                              crease_objective objective, const crease_search_options *options,
                              crease_error *err);

/* The same three for a conjecture or an objective of the caller's own. They call it on the caller's
 * thread, which may end the work by setting the run's stop flag, and use neither box nor budget. */

/* Whether a network is a counterexample. */
typedef struct {
    bool (*holds)(const void *context, const crease_net *net);
    const void *context;
} crease_net_test;

/* Sets value, or returns false if the network has none. */
typedef struct {
    bool (*measure)(fmpq_t value, const void *context, const crease_net *net);
    const void *context;
} crease_net_measure;

/* Of the result it sets only `trials` and `found`. */
crease_status crease_search_by(crease_search_result *result, crease_net *net,
                               const crease_net_test *test, const crease_search_options *options,
                               crease_error *err);

/* net must pass the test, and still does afterwards. It keeps its number of layers and the
 * sampler's least number of inputs, and a row that fails the test as integers stays as it is. */
crease_status crease_shrink_by(crease_net *net, const crease_net_test *test,
                               const crease_search_options *options, crease_error *err);

/* Fails with CREASE_EINPUT if the first network has no value. */
crease_status crease_maximise_by(fmpq_t first, fmpq_t best, slong *trials, crease_net *net,
                                 const crease_net_measure *objective,
                                 const crease_search_options *options, crease_error *err);

CREASE_END_DECLS

#endif
