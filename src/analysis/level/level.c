#include "analysis/level/level.h"

#include <crease/classes.h>

#include "base/bits.h"

/* Past this many inputs a region's vertices cost more than what they could save. */
enum { MAX_VERTEX_DIM = 9 };

const char *crease_level_set_name(crease_level_set set)
{
    static const char *const names[] = {"below", "level", "above"};
    return (unsigned)set <= CREASE_ABOVE ? names[set] : "unknown";
}

crease_status crease_level_init(crease_level *level, const crease_net *net,
                                const crease_level_options *options, crease_level_kind kind,
                                crease_error *err)
{
    *level = (crease_level){.options = options ? *options : (crease_level_options){0}};
    level->workers = crease_run_threads(level->options.run);
    crease_net_init(&level->net, 0);
    crease_status status = crease_domain_init(&level->domain, net, level->options.box, err);
    if (status != CREASE_OK)
        return status;
    net = level->domain.net;
    const slong class_number = crease_scalar_class(level->options.of);
    if (kind == LEVEL_LEAD_PER_CLASS && net->outputs > 2 && class_number >= 0 &&
        class_number < net->outputs)
        status = crease_class_net(&level->net, net, class_number, err);
    else
        status = crease_net_with_level(&level->net, net, level->options.of, err);
    if (status == CREASE_OK)
        status = crease_net_set_outputs(&level->net, NULL, 0, NULL, err);
    if (status != CREASE_OK)
        return status;
    level->first_lead = level->net.first[level->net.layers - 1];
    if (net->dim <= MAX_VERTEX_DIM)
        level->pruner = crease_pruner_new(&level->net, level->workers);
    return CREASE_OK;
}

void crease_level_clear(crease_level *level)
{
    crease_pruner_free(level->pruner);
    crease_net_clear(&level->net);
    crease_domain_clear(&level->domain);
}

crease_status crease_level_walk(const crease_level *level, crease_walk_options consumer,
                                crease_error *err)
{
    consumer.box = level->domain.box;
    consumer.engine = level->options.engine;
    consumer.run = level->options.run;
    return crease_walk(NULL, &level->net, &consumer, err);
}

/* A lead keeps one weak sign on the closure, so if it vanishes there it does at a vertex. */
bool crease_level_may_touch(const crease_level *level, crease_cursor *cursor)
{
    slong count;
    if (level->net.dim > MAX_VERTEX_DIM ||
        crease_cursor_generators(NULL, &count, cursor, CREASE_VERTICES, NULL) != CREASE_OK)
        return true;
    const slong words = (level->net.neurons + 63) / 64;
    for (slong v = 0; v < count; v++)
        if (set_next(crease_cursor_zeros(cursor, v), words, level->first_lead) >= 0)
            return true;
    return false;
}
