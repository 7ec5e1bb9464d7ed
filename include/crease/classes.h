/* The boundaries between a classifier's classes, as creases.
 *
 * The class of a point is the number of its largest output, and the least such number if several
 * are equal. A single output is a logit: class 1 where it is positive, and else class 0. With the
 * classes cutting, a cell is a non-empty set of all the points with one sign sequence and one set
 * of largest outputs. A tie between outputs that lose is no crease.
 *
 * With one or two outputs these are the cells of a network. With more they are not: three classes
 * can meet along three rays, and a neuron cannot end halfway. Each class then has a network of its
 * own, whose regions include those of that class, with their true facets and faces. */
#ifndef CREASE_CLASSES_H
#define CREASE_CLASSES_H

#include <crease/net.h>

CREASE_BEGIN_DECLS

/* The class that these outputs choose, or -1 if there are none. */
slong crease_class_of(const fmpq *outputs, slong count);

/* The number of networks that hold the regions: 1 for up to two outputs, else one for each. */
slong crease_class_net_count(const crease_net *net);

/* Sets result, which may be net, to network number k of those. It has net's outputs, and one more
 * layer, of slope 1: the logit, or Y_k - Y_j for each other output j in order. Fails with
 * CREASE_ESHAPE if there is no such network, and with CREASE_ELIMIT. */
crease_status crease_class_net(crease_net *result, const crease_net *net, slong k,
                               crease_error *err);

/* The class of the cell of that network, `class_net`, that has these signs; or -1 if the cell is to
 * be left out, since another network holds its points. Each cell is kept by exactly one. */
slong crease_class_of_signs(const crease_net *class_net, slong k, const int8_t *signs);

CREASE_END_DECLS

#endif
