/* Reads the network and its domain, and restates the network in integers. */
#include "checker.h"

#include <stdlib.h>

static struct term *new_term(struct network *net)
{
    net->terms = reserve(net->terms, &net->term_room, net->term_count + 1, sizeof *net->terms);
    struct term *term = &net->terms[net->term_count++];
    term->signal = 0;
    mpq_init(term->weight);
    return term;
}

/* The rest of a line: a bias, then weights on signals below `readable`, in increasing order. */
static bool read_terms(struct network *net, struct reader *in, size_t readable)
{
    if (!take_rational(new_term(net)->weight, in))
        return false;
    for (size_t lowest = 0; !looking_at(in, "");) {
        struct term *term = new_term(net);
        size_t signal = 0;
        if (!take_term(&signal, term->weight, in))
            return false;
        if (signal < lowest || signal >= readable)
            return reject(in, "signal %zu is out of order, or not from an earlier layer", signal);
        term->signal = lowest = signal + 1;
    }
    return next_line(in);
}

/* Divides each weight by the scale of its signal, and multiplies all by their least common
 * denominator L. The terms then sum to L z, which has the sign of the preactivation z. With slope
 * p/q, the walk takes q L z or p L z as the output: the true one times the scale q L. */
static void clear_denominators(struct network *net, struct neuron *neuron)
{
    mpq_t factor;
    mpq_init(factor);
    mpz_set_ui(neuron->scale, 1);
    for (size_t t = neuron->first_term; t < neuron->end_term; t++) {
        struct term *term = &net->terms[t];
        if (term->signal > net->inputs) {
            mpq_set_z(factor, net->neurons[term->signal - net->inputs - 1].scale);
            mpq_div(term->weight, term->weight, factor);
        }
        mpz_lcm(neuron->scale, neuron->scale, mpq_denref(term->weight));
    }
    mpq_set_z(factor, neuron->scale);
    for (size_t t = neuron->first_term; t < neuron->end_term; t++)
        mpq_mul(net->terms[t].weight, net->terms[t].weight, factor);
    mpz_mul(neuron->scale, neuron->scale, mpq_denref(neuron->slope));
    mpq_clear(factor);
}

static bool read_neuron(struct network *net, struct reader *in, size_t readable)
{
    struct neuron *neuron = &net->neurons[net->neuron_count++];
    mpq_init(neuron->slope);
    mpz_init(neuron->scale);
    neuron->first_term = net->term_count;
    if (!take_rational(neuron->slope, in) || !read_terms(net, in, readable))
        return false;
    neuron->end_term = net->term_count;
    clear_denominators(net, neuron);
    return true;
}

static bool read_layer(struct network *net, struct reader *in)
{
    size_t width = 0, readable = net->inputs + net->neuron_count;
    if (!take_size(&width, in, 1, MAX_NEURONS, "the layer's width"))
        return false;
    size_t total = net->neuron_count + width;
    if (total > MAX_NEURONS || total * net->inputs > MAX_INPUTS_TIMES_NEURONS)
        return reject(in, "the limits are %d neurons, and %d for inputs times neurons", MAX_NEURONS,
                      MAX_INPUTS_TIMES_NEURONS);
    net->widths = reserve(net->widths, &net->layer_room, net->layer_count + 1, sizeof *net->widths);
    net->widths[net->layer_count++] = width;
    net->neurons = reserve(net->neurons, &net->neuron_room, total, sizeof *net->neurons);
    if (!next_line(in))
        return false;
    while (net->neuron_count < total)
        if (!read_neuron(net, in, readable))
            return false;
    return true;
}

/* The outputs cut nothing. They are in the file for the sake of the fingerprint. */
static bool read_outputs(struct network *net, struct reader *in)
{
    uintmax_t count = 0;
    if (!take_keyword(in, "outputs") ||
        !take_count(&count, in, 0, MAX_COUNT, "the number of outputs") || !next_line(in))
        return false;
    for (; count > 0; count--)
        if (!read_terms(net, in, net->inputs + net->neuron_count))
            return false;
    return true;
}

static bool read_domain(struct network *net, struct reader *in)
{
    if (!take_keyword(in, "domain"))
        return false;
    if (looking_at(in, "all"))
        return next_word(in) && next_line(in);
    if (!take_keyword(in, "box"))
        return false;
    net->bounds = new_array(2 * net->inputs, sizeof *net->bounds);
    for (size_t i = 0; i < net->inputs; i++) {
        mpq_ptr low = net->bounds[net->bound_count++], high = net->bounds[net->bound_count++];
        mpq_inits(low, high, NULL);
        if (!take_rational(low, in) || !take_rational(high, in))
            return false;
        if (mpq_cmp(low, high) >= 0)
            return reject(in, "the box is empty in input %zu", i);
    }
    return next_line(in);
}

bool read_network(struct network *net, struct reader *in)
{
    if (!take_keyword(in, "inputs") ||
        !take_size(&net->inputs, in, 1, MAX_INPUTS, "the number of inputs") || !next_line(in))
        return false;
    while (looking_at(in, "layer"))
        if (!next_word(in) || !read_layer(net, in))
            return false;
    return read_outputs(net, in) && read_domain(net, in);
}

void network_clear(struct network *net)
{
    for (size_t j = 0; j < net->neuron_count; j++) {
        mpq_clear(net->neurons[j].slope);
        mpz_clear(net->neurons[j].scale);
    }
    for (size_t t = 0; t < net->term_count; t++)
        mpq_clear(net->terms[t].weight);
    for (size_t i = 0; i < net->bound_count; i++)
        mpq_clear(net->bounds[i]);
    free(net->widths);
    free(net->neurons);
    free(net->terms);
    free(net->bounds);
}
