/* A reason, without arithmetic, why a form is a combination of a few rows.
 *
 * A layer is a waist if no later neuron or output reads anything before it. Its live neurons are
 * those that are decided and pass something on. Their forms and the constant's span a space that
 * holds all the later forms. If that many independent rows lie in the space, they span it too. */
#include "checker.h"

/* The first signal that a function reads, other than the constant. */
static size_t first_source(const struct network *net, const struct function *function)
{
    size_t term = function->first_term + 1;
    return term < function->end_term ? net->rough_terms[term].signal : NOWHERE;
}

bool *find_waists(const struct network *net)
{
    bool *is_waist = new_array(net->layer_count + 1, sizeof *is_waist);
    size_t later = net->neuron_count + net->output_count, end = net->neuron_count;
    size_t earliest = NOWHERE;
    for (size_t layer = net->layer_count; layer-- > 0;) {
        for (; later > end; later--)
            if (earliest > first_source(net, &net->functions[later - 1]))
                earliest = first_source(net, &net->functions[later - 1]);
        end -= net->widths[layer];
        is_waist[layer] = earliest >= 1 + net->inputs + end;
    }
    return is_waist;
}

static bool is_live(const struct path *path, size_t place)
{
    return place != NOWHERE &&
           (path->entries[place].sign > 0 || mpq_sgn(path->entries[place].function->slope) != 0);
}

/* Whether the form at a place lies in the space of a waist. A wall or a condition counts as later,
 * but may read an input. */
static bool lies_behind(const struct path *path, size_t place, struct span waist)
{
    const struct network *net = path->net;
    const struct function *function = path->entries[place].function;
    if (!function)
        return place == 0;
    size_t number = (size_t)(function - net->functions);
    return number < waist.end ? number >= waist.first && is_live(path, place)
                              : first_source(net, function) >= 1 + net->inputs + waist.first;
}

/* Whether the form at `place` is a combination of the named rows, provided they are independent. */
bool spans_a_waist(const struct evidence *evidence, const struct path *path, size_t place)
{
    const struct network *net = path->net;
    struct span waist = {0, 0};
    for (size_t layer = 0; layer < net->layer_count; layer++) {
        waist = (struct span){waist.end, waist.end + net->widths[layer]};
        size_t needed = 1, named = 0;
        if (!path->is_waist[layer] || !lies_behind(path, place, waist))
            continue;
        for (size_t j = waist.first; j < waist.end && needed <= evidence->name_count; j++)
            needed += is_live(path, path->places[1 + net->inputs + j]);
        for (size_t k = 0; k < evidence->name_count && needed <= evidence->name_count; k++)
            named += lies_behind(path, path->rows[evidence->names[k]].place, waist);
        if (named >= needed)
            return true;
    }
    return false;
}
