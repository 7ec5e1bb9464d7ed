/* Networks made from other networks by small changes. */
#ifndef CREASE_ANALYSIS_CLAIMS_EDIT_H
#define CREASE_ANALYSIS_CLAIMS_EDIT_H

#include <crease/net.h>

/* Rows are the neurons' forms, then the outputs'. The outputs count as layer net->layers. */
crease_form *crease_net_row(const crease_net *net, slong row);

/* The signals from .. to - 1 are a layer's inputs: the whole of the layer before it, and of every
 * layer back to the earliest that it reads. */
typedef struct {
    slong from, to;
} crease_signal_range;

crease_signal_range crease_layer_signals(const crease_net *net, slong layer);

/* Sets result to the layers from `layer` on, in which all that they read of the earlier ones is a
 * free input. */
void crease_net_tail(crease_net *result, const crease_net *net, slong layer);

/* Sets result to net without an input or a neuron, whose value becomes 0. */
void crease_net_drop_signal(crease_net *result, const crease_net *net, slong signal);

/* The weight of a signal, which may be absent or become zero. Signal -1 stands for the bias. */
void crease_form_get_weight(fmpq_t weight, const crease_form *form, slong signal);
void crease_form_set_weight(crease_form *form, slong signal, const fmpq_t weight);

/* The largest magnitude among the weights and the bias. */
void crease_form_height(fmpq_t height, const crease_form *form);

#endif
