/* Deciding a property, for the network over the reals. */
#ifndef CREASE_PROVE_H
#define CREASE_PROVE_H

#include <crease/engine.h>
#include <crease/property.h>

CREASE_BEGIN_DECLS

/* Zeroed options, or NULL, use one thread. */
typedef struct {
    crease_engine engine;
    const crease_run *run;
} crease_prove_options;

/* Sets *found to whether some input has the property, and if so writes one to `input`, which has
 * net->dim entries. It does not depend on the threads, and it is made of binary32 numbers if
 * rounding the first one found to those keeps the property.
 *
 * Fails with CREASE_ESHAPE if the property is for another network, as crease_walk does, and with
 * CREASE_ESTOPPED. Nothing is then known. */
crease_status crease_prove(bool *found, fmpq *input, const crease_net *net,
                           const crease_property *property, const crease_prove_options *options,
                           crease_error *err);

/* Whether `input` has the property once each entry is rounded to the nearest binary32 number. The
 * network is still evaluated exactly. */
bool crease_property_holds_in_binary32(const crease_property *property, const crease_net *net,
                                       const fmpq *input);

CREASE_END_DECLS

#endif
