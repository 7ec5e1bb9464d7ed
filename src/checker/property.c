/* Reads the domain of a count, or the parts of a property. */
#include "checker.h"

#include <stdlib.h>

static bool read_box(struct part *part, struct checker *checker)
{
    struct network *net = &checker->net;
    struct reader *in = &checker->in;
    part->bounds = new_array(2 * net->inputs, sizeof *part->bounds);
    part->walls.first = net->function_count;
    for (size_t i = 0; i < net->inputs; i++) {
        mpq_ptr low = part->bounds[part->bound_count++], high = part->bounds[part->bound_count++];
        mpq_inits(low, high, NULL);
        if (!take_rational(low, in) || !take_rational(high, in))
            return false;
        if (checker->is_closed && mpq_equal(low, high))
            continue;
        if (mpq_cmp(low, high) >= 0)
            return reject(in, "the box is empty in input %zu", i);
        add_wall(net, i, low, 1);
        add_wall(net, i, high, -1);
    }
    part->walls.end = net->function_count;
    return true;
}

/* Starts a new part. */
bool read_domain(struct checker *checker)
{
    struct reader *in = &checker->in;
    checker->parts = reserve(checker->parts, &checker->part_room, checker->part_count + 1,
                             sizeof *checker->parts);
    struct part *part = &checker->parts[checker->part_count++];
    *part = (struct part){0};
    if (!take_keyword(in, "domain"))
        return false;
    if (looking_at(in, "all"))
        return next_word(in) && next_line(in);
    return take_keyword(in, "box") && read_box(part, checker) && next_line(in);
}

static bool read_case(struct part *part, struct network *net, struct reader *in)
{
    size_t count = 0;
    if (!take_keyword(in, "case") ||
        !take_size(&count, in, 0, MAX_CONDITIONS, "a number of conditions") || !next_line(in))
        return false;
    part->cases = reserve(part->cases, &part->case_room, part->case_count + 1, sizeof *part->cases);
    part->cases[part->case_count++] =
        (struct span){net->function_count, net->function_count + count};
    for (; count > 0; count--) {
        bool is_strict = looking_at(in, ">");
        if (!take_keyword(in, is_strict ? ">" : ">=") || !read_condition(net, in, is_strict))
            return false;
    }
    return true;
}

bool read_property(struct checker *checker)
{
    struct network *net = &checker->net;
    struct reader *in = &checker->in;
    if (net->output_count > MAX_NEURONS ||
        net->output_count * net->inputs > MAX_INPUTS_TIMES_NEURONS)
        return reject(in, "the limits are %d outputs, and %d for inputs times outputs", MAX_NEURONS,
                      MAX_INPUTS_TIMES_NEURONS);
    while (looking_at(in, "domain")) {
        if (!read_domain(checker))
            return false;
        do {
            if (!read_case(&checker->parts[checker->part_count - 1], net, in))
                return false;
        } while (looking_at(in, "case"));
    }
    return take_keyword(in, "unsat") && next_line(in);
}

void part_clear(struct part *part)
{
    for (size_t b = 0; b < part->bound_count; b++)
        mpq_clear(part->bounds[b]);
    free(part->bounds);
    free(part->cases);
}
