/* Reads the network, and restates each of its linear functions in integers and in doubles. */
#include "checker.h"

#include <stdlib.h>

static struct function *new_function(struct network *net)
{
    net->functions = reserve(net->functions, &net->function_room, net->function_count + 1,
                             sizeof *net->functions);
    struct function *function = &net->functions[net->function_count++];
    *function = (struct function){.first_term = net->term_count};
    mpq_init(function->slope);
    mpq_set_ui(function->slope, 1, 1);
    mpz_init_set_ui(function->scale, 1);
    return function;
}

static struct term *new_term(struct network *net)
{
    net->terms = reserve(net->terms, &net->term_room, net->term_count + 1, sizeof *net->terms);
    struct term *term = &net->terms[net->term_count++];
    term->signal = 0;
    mpq_init(term->weight);
    mpz_inits(term->factor[0], term->factor[1], NULL);
    return term;
}

/* A term's factor on the true preactivation of its signal or, if `scaled`, on that in integers. */
static void find_factor(mpq_t factor, const struct network *net, const struct term *term,
                        int positive, bool scaled)
{
    mpq_set(factor, term->weight);
    if (term->signal <= net->inputs)
        return;
    const struct function *source = &net->functions[term->signal - net->inputs - 1];
    if (!positive)
        mpq_mul(factor, factor, source->slope);
    if (scaled) {
        mpz_mul(mpq_denref(factor), mpq_denref(factor), source->scale);
        mpq_canonicalize(factor);
    }
}

/* The scale is the least common denominator of the scaled factors, and multiplies them all. */
static void clear_denominators(struct network *net, struct function *function)
{
    function->end_term = net->term_count;
    net->rough_terms =
        reserve(net->rough_terms, &net->rough_room, net->term_count, sizeof *net->rough_terms);
    mpq_t factor;
    mpq_init(factor);
    for (size_t t = function->first_term; t < function->end_term; t++)
        for (int positive = 0; positive < 2; positive++) {
            find_factor(factor, net, &net->terms[t], positive, true);
            mpz_lcm(function->scale, function->scale, mpq_denref(factor));
        }
    for (size_t t = function->first_term; t < function->end_term; t++)
        for (int positive = 0; positive < 2; positive++) {
            struct term *term = &net->terms[t];
            find_factor(factor, net, term, positive, true);
            mpz_divexact(term->factor[positive], function->scale, mpq_denref(factor));
            mpz_mul(term->factor[positive], term->factor[positive], mpq_numref(factor));
            find_factor(factor, net, term, positive, false);
            net->rough_terms[t].signal = term->signal;
            net->rough_terms[t].factor[positive] = rough_number(factor);
        }
    mpq_clear(factor);
}

/* The rest of a line: a bias, then weights in increasing order of their signals. Those are the
 * inputs, and the functions of `readable`. */
static bool read_terms(struct network *net, struct reader *in, struct function *function,
                       struct span readable)
{
    if (!take_rational(new_term(net)->weight, in))
        return false;
    for (size_t lowest = 0; !looking_at(in, "");) {
        struct term *term = new_term(net);
        size_t signal = 0;
        if (!take_term(&signal, term->weight, in))
            return false;
        if (signal < lowest || signal >= net->inputs + readable.end)
            return reject(in, "signal %zu is out of order, or not from an earlier layer", signal);
        if (signal >= net->inputs && signal < net->inputs + readable.first)
            return reject(in, "signal %zu is a neuron, and no input or output", signal);
        term->signal = lowest = signal + 1;
    }
    clear_denominators(net, function);
    return next_line(in);
}

static bool read_layer(struct network *net, struct reader *in)
{
    size_t width = 0;
    if (!take_size(&width, in, 1, MAX_NEURONS, "the layer's width"))
        return false;
    size_t total = net->neuron_count + width;
    if (total > MAX_NEURONS || total * net->inputs > MAX_INPUTS_TIMES_NEURONS)
        return reject(in, "the limits are %d neurons, and %d for inputs times neurons", MAX_NEURONS,
                      MAX_INPUTS_TIMES_NEURONS);
    net->widths = reserve(net->widths, &net->layer_room, net->layer_count + 1, sizeof *net->widths);
    net->widths[net->layer_count++] = width;
    if (!next_line(in))
        return false;
    while (net->function_count < total) {
        struct function *neuron = new_function(net);
        if (!take_rational(neuron->slope, in) ||
            !read_terms(net, in, neuron, (struct span){0, net->neuron_count}))
            return false;
    }
    net->neuron_count = total;
    return true;
}

static bool read_outputs(struct network *net, struct reader *in)
{
    uintmax_t count = 0;
    if (!take_keyword(in, "outputs") ||
        !take_count(&count, in, 0, MAX_COUNT, "the number of outputs") || !next_line(in))
        return false;
    for (; net->output_count < count; net->output_count++)
        if (!read_terms(net, in, new_function(net), (struct span){0, net->neuron_count}))
            return false;
    return true;
}

bool read_network(struct network *net, struct reader *in)
{
    if (!take_keyword(in, "inputs") ||
        !take_size(&net->inputs, in, 1, MAX_INPUTS, "the number of inputs") || !next_line(in))
        return false;
    while (looking_at(in, "layer"))
        if (!next_word(in) || !read_layer(net, in))
            return false;
    return read_outputs(net, in);
}

bool read_condition(struct network *net, struct reader *in, bool is_strict)
{
    struct function *condition = new_function(net);
    condition->is_strict = is_strict;
    struct span outputs = {net->neuron_count, net->neuron_count + net->output_count};
    return read_terms(net, in, condition, outputs);
}

/* Appends the function side * (x_input - bound). */
void add_wall(struct network *net, size_t input, mpq_srcptr bound, int side)
{
    struct function *wall = new_function(net);
    (side > 0 ? mpq_neg : mpq_set)(new_term(net)->weight, bound);
    struct term *term = new_term(net);
    term->signal = 1 + input;
    mpq_set_si(term->weight, side, 1);
    clear_denominators(net, wall);
}

void network_clear(struct network *net)
{
    for (size_t j = 0; j < net->function_count; j++) {
        mpq_clear(net->functions[j].slope);
        mpz_clear(net->functions[j].scale);
    }
    for (size_t t = 0; t < net->term_count; t++) {
        mpq_clear(net->terms[t].weight);
        mpz_clears(net->terms[t].factor[0], net->terms[t].factor[1], NULL);
    }
    free(net->widths);
    free(net->functions);
    free(net->terms);
    free(net->rough_terms);
}
