/* The exact network.
 *
 * A signal is an input or a neuron's output: signal s < dim is input s, and signal dim + i is the
 * output of neuron i. Neuron i computes z = pre[i](signals), reading only inputs and earlier
 * layers, and outputs z if z > 0, else slope[i] * z.
 *
 * A function without a status does nothing when given a NULL that it cannot use.
 *
 * Read the fields freely; change them only through the functions here. */
#ifndef CREASE_NET_H
#define CREASE_NET_H

#include <crease/number.h>

CREASE_BEGIN_DECLS

#define CREASE_MAX_INPUTS 1000000
#define CREASE_MAX_NEURONS 1000000
#define CREASE_MAX_LAYERS 10000

/* bias + sum of weight[k] * signal[k]. Signals increase strictly and no weight is zero. */
typedef struct {
    slong length, capacity;
    slong *signal;
    fmpq *weight;
    fmpq_t bias;
} crease_form;

typedef enum { CREASE_NOTE_ASSUMED, CREASE_NOTE_DROPPED, CREASE_NOTE_ROUNDED } crease_note_kind;

/* Something that a reader assumed, dropped or rounded on the way to the exact network. */
typedef struct {
    crease_note_kind kind;
    char *text;
} crease_note;

typedef struct {
    slong dim, neurons, outputs;
    slong layers;     /* hidden layers */
    slong *first;     /* layer l holds neurons first[l] .. first[l + 1] - 1 */
    crease_form *pre; /* one per neuron */
    fmpq *slope;      /* one per neuron */
    crease_form *out; /* one per output */
    char **origin;    /* where layer l came from, or NULL; entry `layers` is for the outputs */
    slong note_count;
    crease_note *notes;
} crease_net;

/* A form starts as the constant 0. */
void crease_form_init(crease_form *form);
void crease_form_clear(crease_form *form);
void crease_form_set(crease_form *form, const crease_form *from);

/* An array of `count` zero forms, and its release. */
crease_form *crease_forms_new(slong count);
void crease_forms_free(crease_form *forms, slong count);

/* Adds weight * signal, where signal exceeds every signal in form. A zero weight adds nothing.
 * No network accepts a form whose signals were pushed out of order. */
void crease_form_push(crease_form *form, slong signal, const fmpq_t weight);

/* Sets result to form with each signal s replaced by values[s]. Result may be form itself.
 * Time: O(t log t) for t terms in the values used. */
void crease_form_substitute(crease_form *result, const crease_form *form,
                            const crease_form *values);

/* Sets value, which is none of the signals, to form at the given signals. */
void crease_form_eval(fmpq_t value, const crease_form *form, const fmpq *signals);

/* A network starts with `dim` inputs and nothing else. Functions that produce a network take an
 * initialised one, of any dim, and replace it only when they succeed. */
void crease_net_init(crease_net *net, slong dim);
void crease_net_clear(crease_net *net);
void crease_net_swap(crease_net *a, crease_net *b);

/* Makes result a copy of net, with its origins and notes. */
void crease_net_copy(crease_net *result, const crease_net *net);

/* Appends a hidden layer of width >= 1, copying pre, slope and origin, which may be net's own.
 * slope may be NULL for ReLU and origin may be NULL. Fails with CREASE_ESHAPE if a form reads a
 * signal that does not exist yet and with CREASE_ELIMIT past the limits above; net is then
 * unchanged. */
crease_status crease_net_add_layer(crease_net *net, const crease_form *pre, const fmpq *slope,
                                   slong width, const char *origin, crease_error *err);

/* Replaces the outputs by copies of `count` forms. Fails as crease_net_add_layer does. */
crease_status crease_net_set_outputs(crease_net *net, const crease_form *out, slong count,
                                     const char *origin, crease_error *err);

/* Records a note, formatted as by printf, unless the same one is there already. */
void crease_net_note(crease_net *net, crease_note_kind kind, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* "assumed", "dropped" or "rounded", and "unknown" for another value. */
const char *crease_note_kind_name(crease_note_kind kind);

/* The number of neurons in hidden layer `layer`, and the layer of a neuron, both from 0. Where
 * there is no such layer or neuron they are 0 and -1. */
slong crease_net_width(const crease_net *net, slong layer);
slong crease_net_layer_of(const crease_net *net, slong neuron);

/* Evaluates the network at `point` (dim entries). Writes the outputs, the sign of each neuron as
 * -1, 0 or 1, and all dim + neurons signals; each of the three may be NULL. */
void crease_net_eval(fmpq *output, int8_t *signs, fmpq *signals, const crease_net *net,
                     const fmpq *point);

/* Signs as text, such as "+-0". The caller frees it with flint_free. */
char *crease_signs_text(const int8_t *signs, slong count);

/* Sets result to net with its outputs as one more hidden layer, of slope 1, so that their zero
 * sets cut too while the function stays the same. Result may be net. Fails with CREASE_ELIMIT. */
crease_status crease_net_with_output(crease_net *result, const crease_net *net, crease_error *err);

/* Sets result to the first `neurons` neurons of net, or all that it has, with no outputs. Result
 * may be net. */
void crease_net_prefix(crease_net *result, const crease_net *net, slong neurons);

/* Writes the SHA-256 of the network as 64 hexadecimal digits and a NUL. It covers the layers,
 * forms, slopes and outputs, and neither origins nor notes. */
void crease_net_fingerprint(char hex[65], const crease_net *net);

/* Writes net in crease's JSON format, from which it is read back unchanged. Fails with CREASE_EIO,
 * or with CREASE_ELIMIT if the result would be too large to read back. */
crease_status crease_net_write_json(FILE *stream, const crease_net *net, crease_error *err);

CREASE_END_DECLS

#endif
