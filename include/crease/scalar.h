/* A scalar function f of a network's outputs, which are Y_0, Y_1, ... as in VNN-LIB. It is linear,
 * or it is the margin of a class K: Y_K less the largest other output. */
#ifndef CREASE_SCALAR_H
#define CREASE_SCALAR_H

#include <crease/net.h>

CREASE_BEGIN_DECLS

/* Never changes. Wherever a function takes one to apply, NULL is Y_0 if there is one output, and
 * fails with CREASE_EAMBIGUOUS if there are more. */
typedef struct crease_scalar crease_scalar;

/* Each of the next three sets *f to a new function, or to NULL on failure. */

/* Reads "class=K", or a linear expression such as "Y_0 - 2*(Y_1 + 1/2)", in any letter case. Fails
 * with CREASE_EINPUT, naming the place. */
crease_status crease_scalar_parse(crease_scalar **f, const char *text, crease_error *err);

/* Copies form, in which signal k is Y_k. */
crease_status crease_scalar_linear(crease_scalar **f, const crease_form *form, crease_error *err);
crease_status crease_scalar_margin(crease_scalar **f, slong class_number, crease_error *err);

void crease_scalar_free(crease_scalar *f);

/* The form of a linear f, which lives as long as f, or else NULL. */
const crease_form *crease_scalar_form(const crease_scalar *f);

/* The K of a margin, or else -1. */
slong crease_scalar_class(const crease_scalar *f);

/* Sets value, which is none of the outputs, to f of them. Fails with CREASE_ESHAPE if f reads an
 * output that is not there. */
crease_status crease_scalar_eval(fmpq_t value, const crease_scalar *f, const fmpq *outputs,
                                 slong count, crease_error *err);

/* Sets result, which may be net, to the network whose one output is f. For a margin among m > 2
 * outputs it has m - 2 more neurons, in layers that take the maximum of the others in pairs, and
 * those cut like any neuron. Fails as crease_scalar_eval does, and with CREASE_ELIMIT. */
crease_status crease_net_of(crease_net *result, const crease_net *net, const crease_scalar *f,
                            crease_error *err);

/* The same with f as one last neuron, so that f = 0 cuts and a cell's last sign is that of f. */
crease_status crease_net_with_level(crease_net *result, const crease_net *net,
                                    const crease_scalar *f, crease_error *err);

CREASE_END_DECLS

#endif
