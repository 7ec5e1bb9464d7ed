/* A network seen from other inputs. Notes and origins carry over, and result may be net. */
#ifndef CREASE_NETWORK_RESTRICT_H
#define CREASE_NETWORK_RESTRICT_H

#include <crease/net.h>

/* Sets result to net with input j replaced by inputs[j], a form in `dim` new inputs. */
void crease_net_compose(crease_net *result, const crease_net *net, const crease_form *inputs,
                        slong dim);

/* Sets result to what follows hidden layer `layer`, counted from 1, with that layer's outputs as
 * its inputs. Fails with CREASE_EUNSUPPORTED if a skip connection passes over the layer. */
crease_status crease_net_from_layer(crease_net *result, const crease_net *net, slong layer,
                                    crease_error *err);

/* Sets result to t -> net(p_0 + t_1 (p_1 - p_0) + ... + t_k (p_k - p_0)) for count = k + 1 points,
 * net->dim entries apart. Fails with CREASE_EINPUT unless k >= 1 and they are affinely
 * independent. */
crease_status crease_net_slice(crease_net *result, const crease_net *net, const fmpq *points,
                               slong count, crease_error *err);

/* The part of that check which needs no points. */
crease_status crease_slice_check_count(slong count, slong dim, crease_error *err);

/* Writes the t at which that slice passes through `point`, or returns false if it does not. */
bool crease_slice_coordinates(fmpq *t, const fmpq *point, const fmpq *points, slong count,
                              slong dim);

#endif
